//! A mint from start to end: the assets on this machine, the card, the phrase, the key, and the wait.

use super::{
    invocation::{Exit, Invocation},
    proposing,
};
use crate::{
    client::announce_proposal,
    decide::{chain, permit::Permit},
    host::{self, paths, terminal},
    model::{AbsolutePath, Code, GrantTerms, Level, ProposalStatus, Result, Span},
    ops::{
        grants,
        mint::{Mint, MintOutcome, Minted, Waiting},
        proposals::ProposalView,
    },
    present::{grant, proposal},
};
use std::path::PathBuf;

// The flags of a command that mints. A doc comment here would replace that command's help.
#[derive(Clone, clap::Args)]
pub struct Minting {
    /// Lifetime, such as 15m or 2h; at most 24h [default: 1h]
    #[arg(long, value_name = "DURATION", conflicts_with = "ttl_seconds")]
    pub ttl: Option<Span>,
    /// A folder that it may change [default: this repository, else this folder]
    #[arg(long, value_name = "DIR")]
    pub asset: Vec<PathBuf>,
    /// An elevation's phrase, in place of typing it; --dry-run prints it
    #[arg(long, value_name = "PHRASE")]
    pub confirm: Option<String>,
    /// If somebody has to approve, wait this long for them
    #[arg(long, value_name = "DURATION")]
    pub wait: Option<Span>,
    #[command(flatten)]
    pub operation: Mint,
}

/// How a mint ended.
pub struct MintResult {
    pub minted: Minted,
    /// There if the grant was signed here and now, with the caller's own key.
    pub signers_permit: Option<Permit>,
}

impl Minting {
    /// Whether any flag is given that only a mint takes. Assets and budgets can also be a run's.
    pub fn asks_for_a_grant(&self) -> bool {
        let Mint {
            max_actions,
            max_external_actions,
            max_cost_usd,
            ..
        } = self.operation;
        let budgets_alone = Mint {
            max_actions,
            max_external_actions,
            max_cost_usd,
            ..Mint::default()
        };
        self.operation != budgets_alone || self.ttl.is_some() || self.confirm.is_some()
    }

    /// Takes what the flags leave out from an earlier grant.
    pub fn fill_in_from(&mut self, old: GrantTerms) {
        let mint = &mut self.operation;
        if mint.level.get_or_insert(old.level).is_elevated() {
            fill_if_empty(&mut mint.actions, old.actions);
            fill_if_empty(&mut mint.destinations, old.destinations);
        }
        fill_if_empty(
            &mut self.asset,
            old.assets.iter().map(|asset| asset.as_path().to_owned()),
        );
        fill_if_empty(&mut mint.refs, old.refs);
        mint.no_force |= old.no_force;
        mint.exclusions.extend(old.exclusions);
        mint.confinement = old.confinement;
        mint.supervisor_sha256 = old.supervisor_sha256;
        if mint.actor_agent_id.is_none() {
            mint.consent_id.get_or_insert(old.consent_id);
        }
        if self.ttl.is_none() {
            mint.ttl_seconds.get_or_insert(old.ttl_seconds);
        }
        mint.max_actions.get_or_insert(old.max_actions);
        mint.max_external_actions = mint.max_external_actions.or(old.max_external_actions);
        mint.max_cost_usd.get_or_insert(old.max_cost_usd);
        // Pins that contradict the old ones replace them.
        if let Ok(pins) = chain::inherit(&old.pins, &mint.pins) {
            mint.pins = pins;
        }
    }

    /// Asks for the grant, and gets it approved if that can be done from here.
    pub fn mint(&self, invocation: &mut Invocation) -> Result<MintResult> {
        let request = self.resolved()?;
        let is_elevated = request.level.is_some_and(Level::is_elevated);
        for asset in &request.assets {
            warn_if_it_encloses_home(asset, request.home.as_ref(), is_elevated);
        }
        let client = &mut invocation.client;
        let source = client.token_source().filter(|_| !request.parent);
        let Minted { outcome, notices } = match &source {
            Some(source) => client.mint_as_job(source, request)?,
            None => client.call(request)?,
        };
        if !invocation.output.json {
            for notice in &notices {
                terminal::tell("notice", notice);
            }
        }
        let (outcome, signers_permit) = match outcome {
            MintOutcome::Waiting(waiting) => self.settle(invocation, *waiting, source.is_some())?,
            settled => (settled, None),
        };
        Ok(MintResult {
            minted: Minted { outcome, notices },
            signers_permit,
        })
    }

    /// The request, with its assets as this machine resolves them.
    pub fn resolved(&self) -> Result<Mint> {
        let mut mint = self.operation.clone();
        mint.ttl_seconds = mint.ttl_seconds.or(self.ttl.map(|ttl| ttl.0));
        mint.assets = self
            .folders()?
            .iter()
            .map(|folder| paths::asset(folder))
            .collect::<Result<_>>()?;
        mint.destinations = mint.destinations.into_iter().map(paths::followed).collect();
        mint.home = paths::caller_home();
        let is_elevated = mint.level.is_some_and(Level::is_elevated);
        for asset in &mint.assets {
            if is_elevated && let Some(origin) = host::name_in_every_clone(asset.as_path()) {
                mint.origins
                    .get_or_insert_default()
                    .insert(asset.clone(), origin);
            }
        }
        Ok(mint)
    }

    /// A sub-grant that names no folder gets its parent's.
    fn folders(&self) -> Result<Vec<PathBuf>> {
        if self.asset.is_empty() && !self.operation.parent {
            return Ok(vec![paths::default_asset()?]);
        }
        Ok(self.asset.clone())
    }

    fn settle(
        &self,
        invocation: &mut Invocation,
        waiting: Waiting,
        is_job: bool,
    ) -> Result<(MintOutcome, Option<Permit>)> {
        let Waiting {
            mut proposal,
            bearer,
        } = waiting;
        let mut permit = None;
        match self.approve(invocation, &proposal, is_job) {
            Ok(approved) => {
                proposal = approved;
                let signer = invocation.signer.principal(&mut invocation.client)?;
                permit =
                    Permit::of_signer(proposal.status, proposal.settled_by.as_deref(), &signer);
            }
            Err(lack)
                if matches!(
                    lack.code,
                    Code::Waiting | Code::KeyUnavailable | Code::PrincipalMismatch
                ) =>
            {
                terminal::tell("not granted yet", lack);
            }
            Err(error) => return Err(error),
        }
        announce_proposal(&invocation.client.home, &proposal);
        if let (ProposalStatus::Waiting, Some(wait)) = (proposal.status, self.wait) {
            let proposal_id = &proposal.about.proposal_id;
            proposal = invocation.client.await_answer(proposal_id, wait)?;
        }

        match (proposal.status, proposal.about.subject.grant_id.clone()) {
            (ProposalStatus::Waiting, _) => Ok((
                MintOutcome::Waiting(Waiting { proposal, bearer }.into()),
                None,
            )),
            (ProposalStatus::Approved, Some(grant_id)) => {
                let grant = invocation.client.call(grants::Show { grant_id })?;
                Ok((MintOutcome::granted(grant, bearer), permit))
            }
            (status, _) => {
                let mut cause = format!("{} was {status}", proposal.about.proposal_id);
                if let Some(reason) = &proposal.rejection.reason {
                    cause += &format!(": {reason:?}");
                }
                Err(Code::GrantDenied.because(cause, "ask its approver, then mint again"))
            }
        }
    }

    fn approve(
        &self,
        invocation: &mut Invocation,
        proposal: &ProposalView,
        is_job: bool,
    ) -> Result<ProposalView> {
        if proposal.confirmation.is_some() {
            proposing::say_card(invocation, proposal);
        }
        // It is the agent that asks for a sub-grant, so a key that happens to lie near is not used.
        if self.operation.parent {
            return Err(Code::Waiting.because("a sub-grant for another agent needs approval", ""));
        }
        if is_job {
            return Err(Code::Waiting.because("a job gets this grant only by a signature", ""));
        }
        invocation
            .signer
            .approve(&mut invocation.client, proposal, self.confirm.as_deref())
    }
}

fn fill_if_empty<T>(given: &mut Vec<T>, old: impl IntoIterator<Item = T>) {
    if given.is_empty() {
        given.extend(old);
    }
}

fn warn_if_it_encloses_home(asset: &AbsolutePath, home: Option<&AbsolutePath>, is_elevated: bool) {
    // A lower level is refused the home itself, so there a notice would say the same twice.
    let will_be_refused = !is_elevated && home == Some(asset);
    if !will_be_refused && home.is_some_and(|home| asset.encloses(home)) {
        terminal::tell("notice", format!("{asset} holds your whole home folder"));
    }
}

/// Prints a grant with its bearer, a proposal that still waits, or a preview.
pub fn show(invocation: &mut Invocation, minted: &Minted) -> Exit {
    match &minted.outcome {
        MintOutcome::Granted(granted) => {
            invocation.show(minted, Some(granted.bearer.reveal()), |_| {
                grant::minted(granted)
            })
        }
        MintOutcome::Waiting(waiting) => {
            let Waiting { proposal, bearer } = &**waiting;
            invocation.show(minted, Some(bearer.reveal()), |names| {
                grant::with_bearer(
                    proposal::outcome(proposal, names),
                    "It is worthless until this is approved",
                    bearer,
                )
            })?;
            let mut next = format!("delegation proposal approve {}", proposal.about.proposal_id);
            if let Some(phrase) = &proposal.confirmation {
                next += &format!(" --confirm '{phrase}'");
            }
            terminal::tell("next", next);
            Ok(Code::Waiting.exit())
        }
        MintOutcome::Preview(preview) => {
            invocation.show(minted, preview.confirmation.as_deref(), |_| {
                grant::proposed(
                    &preview.terms,
                    &preview.held_back,
                    &preview.risks_shown,
                    "ID",
                )
                .list("Phrase", &preview.confirmation)
            })
        }
    }
}
