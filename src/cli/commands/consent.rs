//! `consent`: which agent may be given grants to act for a person.

use super::{example::example, start::BoxLists};
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        proposing::{Proposing, propose},
        revoking::{Revoking, revoke_all},
    },
    client::Client,
    model::{ConsentId, ConsentTerms, Terms, is_default},
    ops::{
        consents::{ConsentRecord, List, Propose, Revoke, Show},
        proposals,
        revocations::RecordKind,
    },
    present::consent,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Propose that an agent may be given grants to act for you
    #[command(after_help = example!("delegation consent propose --delegate-agent-id agent_coder_01 --approve"))]
    Propose(Box<ProposeWithBox>),
    /// List consents
    #[command(after_help = example!("delegation consent list --status active"))]
    List(List),
    /// Show a consent
    #[command(after_help = example!("delegation consent show dcons_daily_work"))]
    Show(Show),
    /// End a consent and every grant under it
    #[command(after_help = example!("delegation consent revoke dcons_daily_work"))]
    Revoke(Revoking<ConsentId>),
}

// The box's flags say what a grant that a token mints may have.
#[derive(clap::Args)]
pub struct ProposeWithBox {
    #[command(flatten)]
    proposing: Proposing<Propose>,
    #[command(flatten)]
    box_lists: BoxLists,
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::Propose(flags) => {
                let Proposing {
                    mut operation,
                    approve,
                } = flags.proposing;
                operation.confinement =
                    Some(flags.box_lists.named()?).filter(|listed| !is_default(listed));
                propose(invocation, operation, approve)
            }
            Self::List(list) => {
                let list = invocation.client.call(list)?;
                invocation.show_page(&list, consent::table(&list.consents), list.next_cursor)
            }
            Self::Show(show) => {
                let record = invocation.client.call(show)?;
                let terms = signed_terms(&mut invocation.client, &record);
                let names = invocation.names_in(&terms);
                invocation.show(&record, None, |_| {
                    consent::card(&record, terms.as_ref(), &names)
                })
            }
            Self::Revoke(Revoking { id: None, whose }) => {
                revoke_all(invocation, RecordKind::Consent, whose)
            }
            Self::Revoke(Revoking {
                id: Some(consent_id),
                ..
            }) => {
                let revoke = Revoke { consent_id };
                let record = invocation.client.call(revoke)?;
                invocation.show(&record, None, |_| {
                    format!(
                        "{} is revoked, with every grant under it",
                        record.consent_id
                    )
                })
            }
        }
    }
}

/// The terms of the proposal that made a consent, if the caller may see it.
fn signed_terms(client: &mut Client, consent: &ConsentRecord) -> Option<ConsentTerms> {
    let proposal_id = consent
        .evidence_ref
        .trim_start_matches("proposal:")
        .parse()
        .ok()?;
    match client.call(proposals::Show { proposal_id }).ok()?.terms {
        Terms::Consent(terms) => Some(terms),
        _ => None,
    }
}
