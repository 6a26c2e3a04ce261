//! A mint from start to end: the assets on this machine, the card, the phrase, the key, and the wait.

use super::{
    Exit, card, describe,
    session::Session,
    terminal::{self, Out},
};
use crate::{
    decide::chain,
    host::paths,
    model::{Code, GrantTerms, Level, ProposalStatus, Result, Secret, Span},
    ops::{
        grants,
        mint::{Mint, MintOutcome, Minted, Waiting},
    },
};
use std::path::{Path, PathBuf};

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
    pub op: Mint,
}

impl Minting {
    /// Whether any flag is given that only a mint takes. Assets and budgets can also be a run's.
    pub fn asks_for_a_grant(&self) -> bool {
        let Mint {
            max_actions,
            max_external_actions,
            max_cost_usd,
            ..
        } = self.op;
        let shared = Mint {
            max_actions,
            max_external_actions,
            max_cost_usd,
            ..Mint::default()
        };
        self.op != shared || self.ttl.is_some() || self.confirm.is_some()
    }

    /// Takes what the flags leave out from an earlier grant.
    pub fn go_on_from(&mut self, old: GrantTerms) {
        fn or<T>(given: &mut Vec<T>, old: impl IntoIterator<Item = T>) {
            if given.is_empty() {
                given.extend(old);
            }
        }
        let op = &mut self.op;
        if op.level.get_or_insert(old.level).is_elevated() {
            or(&mut op.actions, old.actions);
            or(&mut op.destinations, old.destinations);
        }
        or(
            &mut self.asset,
            old.assets.iter().map(|asset| PathBuf::from(&**asset)),
        );
        op.exclusions.extend(old.exclusions);
        op.consent_id = op
            .consent_id
            .take()
            .or(op.actor_agent_id.is_none().then_some(old.consent_id));
        op.ttl_seconds = op
            .ttl_seconds
            .or(self.ttl.is_none().then_some(old.ttl_seconds));
        op.max_actions.get_or_insert(old.max_actions);
        op.max_external_actions = op.max_external_actions.or(old.max_external_actions);
        op.max_cost_usd.get_or_insert(old.max_cost_usd);
        op.pins = chain::inherit(&old.pins, &op.pins).unwrap_or_else(|_| op.pins.clone());
    }

    /// The request, with its assets as this machine resolves them.
    fn request(&self) -> Result<Mint> {
        let mut op = self.op.clone();
        op.ttl_seconds = op.ttl_seconds.or(self.ttl.map(|ttl| ttl.0));
        let folders = if self.asset.is_empty() && !op.parent {
            vec![paths::default_asset()?]
        } else {
            self.asset.clone()
        };
        op.assets = folders
            .iter()
            .map(|folder| paths::asset(folder))
            .collect::<Result<_>>()?;
        op.destinations = op.destinations.into_iter().map(paths::followed).collect();
        op.home = paths::caller_home();
        let level = op.level.unwrap_or(Level::Bounded);
        for asset in &op.assets {
            let folder = Path::new(&**asset);
            if level.is_elevated() {
                op.origins
                    .extend(paths::origin(folder).map(|origin| (asset.clone(), origin)));
            }
            // A lower level is refused the home itself, so there a notice would say the same twice.
            let is_refused = !level.is_elevated() && op.home.as_ref() == Some(asset);
            if !is_refused && op.home.as_ref().is_some_and(|home| asset.encloses(home)) {
                terminal::tell(
                    "notice",
                    format_args!("{asset} holds your whole home folder"),
                );
            }
        }
        Ok(op)
    }

    pub fn mint(&self, session: &mut Session) -> Result<Minted> {
        let Minted { outcome, notices } = session.call(self.request()?)?;
        for notice in &notices {
            terminal::tell("notice", notice);
        }
        let outcome = match outcome {
            MintOutcome::Waiting(waiting) => self.settle(session, *waiting)?,
            settled => settled,
        };
        Ok(Minted { outcome, notices })
    }

    fn settle(
        &self,
        session: &mut Session,
        Waiting {
            mut proposal,
            bearer,
        }: Waiting,
    ) -> Result<MintOutcome> {
        let id = proposal.about.proposal_id.clone();
        if proposal.confirmation.is_some() {
            terminal::say(&card::proposal(&proposal));
        }
        // It is the agent that asks for a sub-grant, so a key that happens to lie near is not used.
        let unasked = Code::Waiting.unless(
            !self.op.parent,
            "a sub-grant for another agent needs approval",
            "",
        );
        match unasked.and_then(|()| session.approve(&proposal, self.confirm.as_deref())) {
            Ok(approved) => proposal = approved,
            Err(lack)
                if matches!(
                    lack.code,
                    Code::Waiting | Code::KeyUnavailable | Code::PrincipalMismatch
                ) =>
            {
                terminal::tell("not granted yet", lack);
                proposal = self
                    .wait
                    .map_or(Ok(proposal), |wait| session.await_answer(&id, wait))?;
            }
            Err(error) => return Err(error),
        }
        match (proposal.status, proposal.about.subject.grant_id.clone()) {
            (ProposalStatus::Waiting, _) => {
                Ok(MintOutcome::Waiting(Waiting { proposal, bearer }.into()))
            }
            (ProposalStatus::Approved, Some(grant_id)) => Ok(MintOutcome::granted(
                session.call(grants::Show { grant_id })?,
                bearer,
            )),
            (status, _) => Err(Code::GrantDenied.because(
                format_args!("{id} was {status}"),
                "ask its approver, then mint again",
            )),
        }
    }
}

impl Minted {
    pub fn print(&self, out: Out) -> Exit {
        let shown_once = |head: String, advice: &str, bearer: &Secret| {
            format!(
                "{head}\nIts bearer is shown once{advice}:\n{}",
                bearer.reveal()
            )
        };
        match &self.outcome {
            MintOutcome::Granted(granted) => {
                out.created(self, Some(granted.bearer.reveal()), || {
                    let (grant, authority) = (&granted.grant, &granted.authority);
                    let card = terminal::Card::new(format_args!(
                        "{}: {} grant for {}",
                        grant.grant_id, authority.level, authority.actor
                    ))
                    .any("In", &authority.scope.assets)
                    .line(
                        "Expires",
                        format_args!(
                            "{} (in {})",
                            grant.expires_at.brief(),
                            describe::left(grant.expires_at)
                        ),
                    )
                    .lines(
                        "Risks",
                        authority.risks_shown.iter().map(|risk| format!("- {risk}")),
                    )
                    .whole(
                        "Revoke",
                        &format!("delegation grant revoke {}", grant.grant_id),
                    );
                    shown_once(
                        card.end(),
                        ". Give it to the agent as DELEGATION_BEARER",
                        &granted.bearer,
                    )
                })
            }
            MintOutcome::Waiting(waiting) => {
                let Waiting { proposal, bearer } = &**waiting;
                out.created(self, Some(bearer.reveal()), || {
                    shown_once(
                        card::outcome(proposal),
                        ", and is worthless until this is approved",
                        bearer,
                    )
                })?;
                let confirm = proposal
                    .confirmation
                    .iter()
                    .map(|phrase| format!(" --confirm '{phrase}'"))
                    .collect::<String>();
                terminal::tell(
                    "next",
                    format_args!(
                        "delegation proposal approve {}{confirm}",
                        proposal.about.proposal_id
                    ),
                );
                Ok(Code::Waiting.exit())
            }
            MintOutcome::Preview(preview) => {
                out.created(self, preview.confirmation.as_deref(), || {
                    card::grant(
                        &preview.terms,
                        &preview.held_back,
                        &preview.risks_shown,
                        "ID",
                    )
                    .any("Phrase", &preview.confirmation)
                    .end()
                })
            }
        }
    }
}
