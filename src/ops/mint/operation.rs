//! Minting: draft the terms, then preview them, delegate them, or file them for approval.

use super::{
    consent,
    draft::Draft,
    for_job::Job,
    outcome::{MintOutcome, Minted, Waiting},
    request::Mint,
};
use crate::{
    decide::{approval, chain::Chain},
    model::{Consent, Error, Event, MintTerms, Proof, Result, Secret, State, StepAction, Terms},
    ops::{
        Access, Credentials, Operation,
        callers::{AnyBearer, Caller, Viewer, check_can_work},
        context::Cx,
        filing,
        grants::GrantView,
        logging::log,
        signatures::{self, Approver},
        steps::{log_refused_step, step_record},
    },
};

/// Whoever asks for a grant.
pub enum Minter {
    /// Asks for a grant that stands directly under a consent.
    Viewer(Viewer),
    /// Asks for a sub-grant. It may be dead, so that its refusal can be logged.
    Parent(Chain),
    /// Asks with an OIDC token.
    Job(Job),
}

impl Caller<Mint> for Minter {
    fn identify(cx: &Cx, credentials: &Credentials, mint: &Mint) -> Result<Self> {
        if mint.parent {
            let AnyBearer(parent) = AnyBearer::identify(cx, credentials, mint)?;
            Ok(Self::Parent(parent))
        } else if let Some(token) = &credentials.job {
            Job::identify(cx, token, mint).map(Self::Job)
        } else {
            Viewer::identify(cx, credentials, mint).map(Self::Viewer)
        }
    }
}

impl Operation for Mint {
    type Caller = Minter;
    type Output = Minted;
    const ACCESS: Access = Access::Propose;
    const OTHER_STATUSES: &[u16] = &[200, 202];

    fn run(self, cx: &mut Cx, minter: Minter) -> Result<Minted> {
        match minter {
            Minter::Viewer(viewer) => {
                cx.gate.open()?;
                self.mint(cx, &viewer, None)
            }
            Minter::Job(job) => job.mint(cx, self),
            Minter::Parent(parent) => {
                let is_dry_run = self.dry_run;
                let minted = self.mint_sub_grant(cx, &parent);
                if let Err(error) = &minted
                    && error.code.is_refusal()
                    && !is_dry_run
                {
                    log_refused_step(cx, &parent, StepAction::MintSubgrant, error.code);
                }
                minted
            }
        }
    }

    fn status(minted: &Minted) -> Option<u16> {
        match minted.outcome {
            MintOutcome::Granted(_) => None,
            MintOutcome::Waiting(_) => Some(202),
            MintOutcome::Preview(_) => Some(200),
        }
    }
}

impl Mint {
    fn mint_sub_grant(self, cx: &mut Cx, parent: &Chain) -> Result<Minted> {
        check_can_work(cx, parent)?;
        self.mint(cx, &Viewer::Bearer(parent.clone()), Some(parent))
    }

    fn mint(self, cx: &mut Cx, viewer: &Viewer, parent: Option<&Chain>) -> Result<Minted> {
        let is_dry_run = self.dry_run;
        let consent = consent::choose(cx, viewer, &self, parent)?;
        let mints_unsigned = match viewer {
            Viewer::Token(token, _) => token.mint.as_ref() == Some(&consent.terms.consent_id),
            Viewer::Local(_) | Viewer::Bearer(_) => false,
        };
        let Draft {
            mint,
            bearer,
            notices,
            policies,
        } = Draft::of(cx, self, &consent, parent, mints_unsigned)?;
        let outcome = if is_dry_run {
            filing::rehearse(cx, viewer, &Terms::Mint(mint.clone()))?;
            MintOutcome::preview(*mint, &policies)?
        } else if let Some(parent) = parent
            && parent.grant.terms.consent_id == mint.grant.consent_id
        {
            delegate(cx, viewer, parent, mint, bearer)?
        } else {
            propose(cx, viewer, mint, bearer)?
        };
        Ok(Minted { outcome, notices })
    }
}

/// Issues a sub-grant under its parent's own consent. Rehearsing proves that it adds nothing, so nobody has to sign.
fn delegate(
    cx: &mut Cx,
    viewer: &Viewer,
    parent: &Chain,
    mint: Box<MintTerms>,
    bearer: Secret,
) -> Result<MintOutcome> {
    filing::rehearse(cx, viewer, &Terms::Mint(mint.clone()))?;
    let grant_id = mint.grant_id;
    let evidence = format!("grant:{grant_id}")
        .parse()
        .map_err(Error::damaged)?;
    let pins = mint.grant.pins.clone();
    let delegated = Event::Delegated {
        grant_id: grant_id.clone(),
        secret_sha256: mint.secret_sha256,
        terms: Box::new(mint.grant),
        record: step_record(cx, parent, StepAction::MintSubgrant, pins, vec![evidence])?,
    };
    log(cx, delegated)?;
    Ok(MintOutcome::granted(
        GrantView::load(cx, &grant_id)?,
        bearer,
    ))
}

/// Files the terms. They wait for a signature, unless the caller's token was signed to mint just such grants.
fn propose(
    cx: &mut Cx,
    viewer: &Viewer,
    mint: Box<MintTerms>,
    bearer: Secret,
) -> Result<MintOutcome> {
    let grant_id = mint.grant_id.clone();
    let principal_ref = mint.principal_ref.clone();
    let consent = cx.tx.need::<Consent>(&mint.grant.consent_id)?;
    let has_consented_box = approval::beyond_consent(&mint.grant, &consent).is_none();
    let proposal = filing::propose(cx, viewer, Terms::Mint(mint))?;
    if let Viewer::Token(token, _) = viewer
        && approval::mints(token, &proposal.terms, cx.now)
        && has_consented_box
    {
        let proof = Proof::Token {
            minted_with: token.token_id.clone(),
        };
        signatures::approve(
            cx,
            &proposal.about.proposal_id,
            Approver {
                principal_ref,
                proof,
            },
        )?;
        return Ok(MintOutcome::granted(
            GrantView::load(cx, &grant_id)?,
            bearer,
        ));
    }
    Ok(MintOutcome::Waiting(Box::new(Waiting { proposal, bearer })))
}
