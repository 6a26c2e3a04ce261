use super::example;
use crate::{
    cli::{Exit, approve::Proposing, card, session::Session, terminal::Card},
    host,
    model::{Status, Terms, Time},
    ops::{
        consents::{ConsentRecord, List, Propose, Revoke, Show},
        proposals::{self, ProposalView},
    },
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Propose that an agent may be given grants to act for you
    #[command(after_help = example!("delegation consent propose --delegate-agent-id agent_coder_01 --approve"))]
    Propose(Proposing<Propose>),
    /// List consents
    #[command(after_help = example!("delegation consent list --status active"))]
    List(List),
    /// Show a consent
    #[command(after_help = example!("delegation consent show dcons_daily_work"))]
    Show(Show),
    /// End a consent and every grant under it
    #[command(after_help = example!("delegation consent revoke dcons_daily_work"))]
    Revoke(Revoke),
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        let out = session.out;
        match self {
            Self::Propose(Proposing { op, approve }) => session.propose(op, approve),
            Self::List(op) => {
                let list = session.call(op)?;
                let rows = list.consents.iter().map(|consent| {
                    let (scope, status) = (consent.scope.as_str(), status(consent).as_str());
                    let expires = consent.expires_at.map_or("-".into(), Time::brief);
                    [
                        &consent.consent_id,
                        &*consent.delegate_agent_id,
                        scope,
                        status,
                        &expires,
                    ]
                    .map(str::to_owned)
                });
                out.list(
                    &list,
                    list.next_cursor,
                    ["CONSENT", "AGENT", "SCOPE", "STATUS", "EXPIRES"],
                    rows,
                )
            }
            Self::Show(op) => {
                let consent = session.call(op)?;
                out.result(&consent, || show(session, &consent))
            }
            Self::Revoke(op) => {
                let consent = session.call(op)?;
                out.result(&consent, || {
                    format!(
                        "{} is revoked, with every grant under it",
                        consent.consent_id
                    )
                })
            }
        }
    }
}

fn status(consent: &ConsentRecord) -> Status {
    Status::of(consent.revoked_at, consent.expires_at, host::now())
}

/// The v0 record has no field for approvers, so the card is drawn from the terms that were signed.
fn show(session: &mut Session, consent: &ConsentRecord) -> String {
    let title = Card::new(format_args!(
        "{} is {}",
        consent.consent_id,
        status(consent)
    ));
    let proposal = consent
        .evidence_ref
        .trim_start_matches("proposal:")
        .parse()
        .ok();
    match proposal.map(|proposal_id| session.call(proposals::Show { proposal_id })) {
        Some(Ok(ProposalView {
            terms: Terms::Consent(terms),
            ..
        })) => card::consent(title, &terms),
        _ => title.line("Agent", &consent.delegate_agent_id),
    }
    .any("Revoked", consent.revoked_at.map(Time::brief))
    .end()
}
