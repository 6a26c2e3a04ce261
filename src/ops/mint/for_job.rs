//! Minting for a CI job. This is all that an OIDC token is good for, and filing the grant uses the token up.

use super::{
    draft::Draft,
    outcome::{MintOutcome, Minted, Waiting},
    request::Mint,
};
use crate::{
    decide::{
        approval,
        workloads::{self, SignedClaims},
    },
    host,
    model::{
        Attribution, Code, Consent, MintTerms, Proof, Result, Secret, State, Terms, Via,
        WorkloadIdentity,
    },
    ops::{
        context::Cx,
        filing,
        grants::GrantView,
        proposals::check_admissible,
        signatures::{self, Approver},
    },
};
use std::sync::Arc;

/// A job whose token is good now, and the one consent that it may ask under.
pub struct Job {
    identity: WorkloadIdentity,
    consent: Arc<Consent>,
}

impl Job {
    /// Holds a token's claims against the policy, the clock and the tokens that were exchanged before.
    pub fn identify(cx: &Cx, token: &SignedClaims, request: &Mint) -> Result<Self> {
        let (consent_id, identity) =
            workloads::recognise(cx.tx, token, request.consent_id.as_ref())?;
        workloads::check_fresh(cx.tx, &identity, cx.now)?;
        let Some(consent) = cx.tx.get::<Consent>(&consent_id)? else {
            return Err(Code::ConsentRequired.because(
                format_args!("this job's workload names {consent_id}, which nobody has given"),
                format_args!(
                    "delegation consent propose --delegate-agent-id AGENT --consent-id {consent_id} --approve"
                ),
            ));
        };
        Ok(Self { identity, consent })
    }

    /// Drafts the grant, and previews or files it.
    pub fn mint(self, cx: &mut Cx, request: Mint) -> Result<Minted> {
        cx.gate.open()?;
        let consent = &self.consent;
        let is_dry_run = request.dry_run;
        let mints_unsigned = true;
        let Draft {
            mut mint,
            bearer,
            notices,
            policies,
        } = Draft::of(cx, request, consent, None, mints_unsigned)?;
        mint.workload = Some(self.identity);

        let outcome = if is_dry_run {
            check_admissible(cx, &Terms::Mint(mint.clone()))?;
            MintOutcome::preview(*mint, &policies)?
        } else {
            file(cx, mint, consent, bearer)?
        };
        Ok(Minted { outcome, notices })
    }
}

/// Files the terms. They take effect at once if a token could approve them, and else wait for signatures.
fn file(
    cx: &mut Cx,
    mint: Box<MintTerms>,
    consent: &Consent,
    bearer: Secret,
) -> Result<MintOutcome> {
    let grant_id = mint.grant_id.clone();
    let needs_signature = !approval::is_for_workload_alone(&mint, consent);
    // The jobs of one consent share a name, and so one quota of waiting proposals.
    let by = Attribution {
        by: consent.terms.consent_id.to_string(),
        via: Via::Workload,
    };
    let job = mint.workload.clone();
    let proposal = filing::file(cx, host::fresh()?, Terms::Mint(mint), by)?;
    let Some(job) = job.filter(|_| !needs_signature) else {
        return Ok(MintOutcome::Waiting(Box::new(Waiting { proposal, bearer })));
    };
    let approver = Approver {
        principal_ref: consent.terms.principal_ref.clone(),
        proof: Proof::Workload {
            minted_for: job.issuer,
        },
    };
    signatures::approve(cx, &proposal.about.proposal_id, approver)?;
    let view = GrantView::load(cx, &grant_id)?;
    Ok(MintOutcome::granted(view, bearer))
}
