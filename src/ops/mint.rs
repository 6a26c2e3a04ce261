//! Turning a request for a grant into its terms, and filing them.

use super::{
    Access, Caller, Cx, Operation, Paging,
    grants::{Authority, GrantRecord, GrantView},
    proposals::ProposalView,
};
use crate::{
    decide::{
        admit::MAX_TTL_SECONDS,
        approval,
        chain::{self, Chain, Parties},
        outlook::HeldBack,
        policy::Policies,
        risks::risks,
    },
    host,
    ledger::Selection,
    model::{
        AbsolutePath, ActionPattern, AgentId, BEARER_PREFIX, Code, Consent, ConsentId,
        DestinationPattern, Error, Event, Exclusion, GrantId, GrantTerms, Level, Limits, MintTerms,
        Proof, Proposal, ProposalId, Result, Secret, State, Status, StepAction, TaskRefs, Terms,
        Time, Usd, is_default, text,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

const DEFAULT_TTL_SECONDS: u64 = 3600;
const DEFAULT_MAX_ACTIONS: u64 = 1000;

#[skip_serializing_none]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Mint {
    /// The consent to mint under [default: your only active one]
    #[arg(long, value_name = "CONSENT")]
    pub consent_id: Option<ConsentId>,
    /// Mint a narrower sub-grant of the presented bearer's grant; this takes no key
    #[arg(long)]
    #[serde(default)]
    pub parent: bool,
    /// The agent, which must be the consent's
    #[arg(long, value_name = "AGENT")]
    pub actor_agent_id: Option<AgentId>,
    /// How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]
    #[arg(long)]
    pub level: Option<Level>,
    /// Lifetime in seconds, at most 86400 [default: 3600]
    #[arg(long, value_name = "N")]
    pub ttl_seconds: Option<u64>,
    /// The folders that it may change, as absolute paths.
    #[arg(skip)]
    #[serde(default)]
    pub assets: Vec<AbsolutePath>,
    /// For an asset in a repository: its remote, `#`, and its path in the checkout.
    #[arg(skip)]
    #[serde(default)]
    pub origins: BTreeMap<AbsolutePath, String>,
    /// The caller's HOME, for which `~` in an exclusion will always stand; the server's if left out.
    #[arg(skip)]
    pub home: Option<AbsolutePath>,
    /// An action that an elevated grant names, such as git.push
    #[arg(long = "action", value_name = "ID", value_delimiter = ',')]
    #[serde(default)]
    pub actions: Vec<ActionPattern>,
    /// Where its outward actions may go, such as github.com/acme/*
    #[arg(long = "destination", value_name = "GLOB")]
    #[serde(default)]
    pub destinations: Vec<DestinationPattern>,
    /// A path, action or destination to refuse, whatever else allows it
    #[arg(long = "exclude", value_name = "GLOB")]
    #[serde(default, alias = "excludes")]
    pub exclusions: Vec<Exclusion>,
    /// Cap on actions other than reads; 0 is unlimited [default: 1000]
    #[arg(long, value_name = "N")]
    pub max_actions: Option<u64>,
    /// Cap on outward actions
    #[arg(long, value_name = "N")]
    pub max_external_actions: Option<u64>,
    /// Cap on spending, in dollars [default: 0]
    #[arg(long, value_name = "USD")]
    pub max_cost_usd: Option<Usd>,
    /// Show the card and the phrase, and change nothing
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub pins: TaskRefs,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Minted {
    #[serde(flatten)]
    pub outcome: MintOutcome,
    /// Where less was given than was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum MintOutcome {
    Granted(Box<Granted>),
    Waiting(Box<Waiting>),
    Preview(Box<Preview>),
}

/// `knowtation.delegation_grant_mint/v0`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Granted {
    pub schema: String,
    pub grant: GrantRecord,
    pub bearer: Secret,
    pub expires_at: Time,
    pub authority: Authority,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Waiting {
    #[serde(flatten)]
    pub proposal: ProposalView,
    /// Worthless until the proposal is approved.
    pub bearer: Secret,
}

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

impl MintOutcome {
    pub fn granted(view: GrantView, bearer: Secret) -> Self {
        let GrantView {
            grant, authority, ..
        } = view;
        let schema = "knowtation.delegation_grant_mint/v0".into();
        Self::Granted(Box::new(Granted {
            schema,
            expires_at: grant.expires_at,
            grant,
            bearer,
            authority,
        }))
    }
}

impl Operation for Mint {
    type Output = Minted;
    const ACCESS: Access = Access::Propose;
    const OTHER_STATUSES: &[u16] = &[200, 202];

    /// A sub-grant is the bearer's own act, whose refusal is logged.
    fn access(&self) -> Access {
        if self.parent {
            Access::Act
        } else {
            Access::Propose
        }
    }

    fn status(minted: &Minted) -> Option<u16> {
        match minted.outcome {
            MintOutcome::Granted(_) => None,
            MintOutcome::Waiting(_) => Some(202),
            MintOutcome::Preview(_) => Some(200),
        }
    }

    fn run(self, cx: &mut Cx) -> Result<Minted> {
        let asks_for_sub_grant = self.parent && !self.dry_run;
        let minted = self.mint(cx);
        if let Err(refusal) = &minted
            && asks_for_sub_grant
            && refusal.code.is_refusal()
            && let Ok(parent) = cx.bearer()
        {
            cx.log_refused_step(&parent, StepAction::MintSubgrant, refusal.code);
        }
        minted
    }
}

impl Mint {
    fn mint(self, cx: &mut Cx) -> Result<Minted> {
        cx.gate.open()?;
        let parent = self.parent.then(|| cx.working_bearer()).transpose()?;
        if let Some(parent) = &parent {
            cx.caller = Caller::Bearer(parent.clone());
        }
        let (consent, dry_run, mut notices) =
            (self.consent(cx, parent.as_ref())?, self.dry_run, Vec::new());
        let policies = Policies::load(cx.tx, Some(&consent.terms.principal_ref))?;
        let limits = policies.limits();
        let mut grant = self.terms(&consent, parent.as_ref(), &limits)?;
        let ends = [
            (consent.terms.expires_at, "consent"),
            (parent.as_ref().map(|it| it.grant.expires_at), "parent"),
        ];
        cap(&mut grant, &limits, ends, cx.now, &mut notices);
        let (grant_id, bearer) = (
            host::fresh::<GrantId>()?,
            Secret::new(BEARER_PREFIX, host::random()?),
        );
        let principal_ref = consent.terms.principal_ref.clone();
        let terms = Terms::Mint(Box::new(MintTerms {
            grant_id: grant_id.clone(),
            principal_ref: principal_ref.clone(),
            secret_sha256: bearer.digest(),
            risks_shown: risks(&grant),
            grant: grant.clone(),
        }));
        if dry_run {
            cx.rehearse(&terms)?;
            let schema = "delegation.grant_preview/v1".into();
            let held_back = HeldBack::of(&grant, &policies);
            let preview = Preview {
                schema,
                held_back,
                confirmation: grant.phrase()?,
                risks_shown: risks(&grant),
                terms: grant,
            };
            return Ok(Minted {
                outcome: MintOutcome::Preview(preview.into()),
                notices,
            });
        }
        if let Some(parent) =
            parent.filter(|parent| parent.grant.terms.consent_id == grant.consent_id)
        {
            cx.rehearse(&terms)?;
            let evidence = format!("grant:{grant_id}").parse().into_iter().collect();
            let record = cx.record(
                &parent,
                StepAction::MintSubgrant,
                grant.pins.clone(),
                evidence,
            )?;
            cx.log(Event::Delegated {
                grant_id: grant_id.clone(),
                secret_sha256: bearer.digest(),
                terms: grant.into(),
                record,
            })?;
            return Ok(Minted {
                outcome: MintOutcome::granted(cx.grant_view(&cx.chain(&grant_id)?)?, bearer),
                notices,
            });
        }
        let proposal = cx.propose(terms)?;
        let outcome = match &cx.caller {
            Caller::Token(token, _) if approval::mints(token, &proposal.terms, cx.now) => {
                let proof = Proof::Token {
                    minted_with: token.token_id.clone(),
                };
                cx.approve(&proposal.about.proposal_id, principal_ref, proof)?;
                MintOutcome::granted(cx.grant_view(&cx.chain(&grant_id)?)?, bearer)
            }
            _ => MintOutcome::Waiting(Waiting { proposal, bearer }.into()),
        };
        Ok(Minted { outcome, notices })
    }

    fn consent(&self, cx: &Cx, parent: Option<&Chain>) -> Result<Rc<Consent>> {
        let same_agent = |parent: &&Chain| {
            self.actor_agent_id
                .iter()
                .all(|id| *id == parent.grant.terms.actor_agent_id)
        };
        let inherited = parent
            .filter(same_agent)
            .map(|parent| &parent.grant.terms.consent_id);
        let Some(id) = self.consent_id.as_ref().or(inherited) else {
            return self.only_consent(cx);
        };
        if cx.tx.get::<Consent>(id)?.is_none()
            && let Some(Proposal { proposal_id, .. }) = cx.pending(id)?
        {
            return Err(still_waits(id, &proposal_id));
        }
        // A sub-grant can be for any agent that its principal has consented to.
        let sibling = |consent: &Consent| {
            parent.is_some_and(|it| it.grant.principal_ref == consent.terms.principal_ref)
        };
        let consent = cx.find(id, Code::UnknownConsent, |one: &Rc<Consent>| {
            Ok(cx.sees_consent(one) || sibling(one))
        })?;
        Code::PrincipalMismatch.unless(
            cx.caller
                .principal()
                .is_none_or(|me| *me == consent.terms.principal_ref),
            format_args!("consent {id} is another principal's"),
            "use its principal's key, or a consent of your own: delegation consent list",
        )?;
        Ok(consent)
    }

    fn only_consent(&self, cx: &Cx) -> Result<Rc<Consent>> {
        if let Caller::Token(token, _) = &cx.caller
            && let Some(id) = &token.mint
        {
            return cx.consent(id);
        }
        self.actor_agent_id
            .iter()
            .filter(|_| !self.parent)
            .try_for_each(|id| cx.agent(id).map(drop))?;
        let among = cx
            .caller
            .principal()
            .map_or(Selection::All, |me| Selection::With("principal_ref", me));
        let active = cx.tx.page(among, &Paging::newest(2), |consent: Consent| {
            let wanted = self
                .actor_agent_id
                .as_ref()
                .is_none_or(|actor| *actor == consent.terms.delegate_agent_id)
                && (self.parent || cx.sees_consent(&consent))
                && Parties::load(cx.tx, &consent.terms.consent_id)?.status(cx.now)
                    == Status::Active;
            Ok(wanted.then_some(consent))
        })?;
        match <[Consent; 1]>::try_from(active.items) {
            Ok([only]) => Ok(only.into()),
            Err(none) if none.is_empty() => Err(Code::ConsentRequired.because(
                "you have no active consent to mint under",
                "delegation consent propose --delegate-agent-id AGENT --approve",
            )),
            Err(_) => Err(Code::Invalid.because(
                "you have several active consents",
                "pass --consent-id with one from `delegation consent list`",
            )),
        }
    }

    /// What is left out comes from the parent, if there is one, and else from the defaults.
    fn terms(
        self,
        consent: &Consent,
        parent: Option<&Chain>,
        limits: &Limits,
    ) -> Result<GrantTerms> {
        fn or_inherited<T: Ord + Clone>(
            given: Vec<T>,
            inherited: Option<&BTreeSet<T>>,
        ) -> BTreeSet<T> {
            inherited
                .filter(|_| given.is_empty())
                .cloned()
                .unwrap_or_else(|| given.into_iter().collect())
        }
        let above = parent.map(|parent| &parent.grant.terms);
        let level = self
            .level
            .or(above.map(|above| above.level))
            .unwrap_or(Level::Bounded);
        let naming = above.filter(|_| level.is_elevated());
        let pins = chain::inherit(
            &above.map(|above| above.pins.clone()).unwrap_or_default(),
            &self.pins,
        )
        .map_err(|error| Error {
            code: Code::GrantDenied,
            ..error
        })?;
        let ttl = self
            .ttl_seconds
            .or(above.map(|above| above.ttl_seconds))
            .or(limits.default_ttl.map(|ttl| ttl.0));
        Ok(GrantTerms {
            parent_grant_id: parent.map(|parent| parent.grant.grant_id.clone()),
            lease: parent.and_then(Chain::lease),
            consent_id: consent.terms.consent_id.clone(),
            actor_agent_id: self
                .actor_agent_id
                .unwrap_or_else(|| consent.terms.delegate_agent_id.clone()),
            level,
            origins: self
                .origins
                .into_iter()
                .filter(|(asset, _)| self.assets.contains(asset))
                .collect(),
            assets: or_inherited(self.assets, above.map(|above| &above.assets)),
            actions: or_inherited(self.actions, naming.map(|above| &above.actions)),
            destinations: or_inherited(self.destinations, naming.map(|above| &above.destinations)),
            exclusions: above
                .iter()
                .flat_map(|above| above.exclusions.clone())
                .chain(self.exclusions)
                .collect(),
            home: self.home.or_else(host::paths::caller_home),
            pins,
            ttl_seconds: ttl.unwrap_or(DEFAULT_TTL_SECONDS),
            max_actions: self
                .max_actions
                .or(above.map(|above| above.max_actions))
                .unwrap_or(DEFAULT_MAX_ACTIONS),
            max_external_actions: self
                .max_external_actions
                .or(above.and_then(|above| above.max_external_actions)),
            max_cost_usd: self
                .max_cost_usd
                .or(above.map(|above| above.max_cost_usd))
                .unwrap_or(Usd::ZERO),
        })
    }
}

/// Brings terms within the limits, and says so.
fn cap(
    grant: &mut GrantTerms,
    limits: &Limits,
    ends: [(Option<Time>, &str); 2],
    now: Time,
    notices: &mut Vec<String>,
) {
    let longest = limits
        .max_ttl
        .map_or(MAX_TTL_SECONDS, |ttl| ttl.0.min(MAX_TTL_SECONDS));
    if grant.ttl_seconds > longest {
        grant.ttl_seconds = longest;
        notices.push(format!("the lifetime is capped at {longest} s"));
    }
    let end = ends
        .into_iter()
        .filter_map(|(expiry, whose)| Some((expiry?, whose)))
        .min();
    if let Some((expiry, whose)) = end.filter(|(expiry, _)| *expiry < now.plus(grant.ttl_seconds)) {
        notices.push(format!(
            "the lifetime is capped at the {whose}'s expiry, {}",
            expiry.brief()
        ));
    }
    if let Some(most) = limits
        .max_actions
        .map(|most| most.get().into())
        .filter(|most| !(1..=*most).contains(&grant.max_actions))
    {
        grant.max_actions = most;
        notices.push(format!(
            "the policy caps it at {}",
            text::count(most, "action")
        ));
    }
}

fn still_waits(consent: &ConsentId, proposal: &ProposalId) -> Error {
    Code::ConsentRequired.because(
        format_args!("consent {consent} still waits for approval"),
        format_args!("delegation proposal approve {proposal}"),
    )
}
