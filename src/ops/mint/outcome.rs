//! What a request for a grant comes to.

use crate::{
    decide::{held_back::HeldBack, policy::Policies},
    model::{GrantTerms, MintTerms, Result, Secret, Time, is_default},
    ops::{
        grants::{Authority, GrantRecord, GrantView},
        proposals::ProposalView,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// The answer to a request for a grant.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Minted {
    #[serde(flatten)]
    pub outcome: MintOutcome,
    /// Where less was given than was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

/// Whether the grant exists, waits for a signature, or was only previewed.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum MintOutcome {
    Granted(Box<Granted>),
    Waiting(Box<Waiting>),
    Preview(Box<Preview>),
}

impl MintOutcome {
    /// The outcome of a dry run.
    pub fn preview(mint: MintTerms, policies: &Policies) -> Result<Self> {
        Ok(Self::Preview(Box::new(Preview {
            schema: "delegation.grant_preview/v1".into(),
            confirmation: mint.grant.phrase()?,
            held_back: HeldBack::of(&mint.grant, policies),
            risks_shown: mint.risks_shown,
            terms: mint.grant,
        })))
    }

    /// The outcome for a grant that now exists.
    pub fn granted(view: GrantView, bearer: Secret) -> Self {
        Self::Granted(Box::new(Granted {
            schema: "knowtation.delegation_grant_mint/v0".into(),
            expires_at: view.grant.expires_at,
            grant: view.grant,
            bearer,
            authority: view.authority,
        }))
    }
}

/// A new grant and its bearer, in the form `knowtation.delegation_grant_mint/v0`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Granted {
    pub schema: String,
    pub grant: GrantRecord,
    pub bearer: Secret,
    pub expires_at: Time,
    pub authority: Authority,
}

/// A grant that waits for a signature.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Waiting {
    #[serde(flatten)]
    pub proposal: ProposalView,
    /// Worthless until the proposal is approved.
    pub bearer: Secret,
}

/// What a dry run would have filed.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    pub schema: String,
    pub confirmation: Option<String>,
    pub risks_shown: Vec<String>,
    pub terms: GrantTerms,
    /// What the terms let through and a policy does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held_back: HeldBack,
}
