use super::example;
use crate::{
    cli::{Exit, card, session::Session, terminal},
    model::*,
    ops::{
        Paging,
        proposals::{List, ProposalView, Proposals, Reject, Show},
    },
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Sign one proposal, or go through all that wait
    #[command(after_help = example!("delegation proposal approve", "delegation proposal approve prop_7h2k9q4m1c8d"))]
    Approve {
        /// The proposal's id [default: each that waits, in turn]
        proposal_id: Option<ProposalId>,
        /// The phrase on its card, in place of typing it
        #[arg(long, value_name = "PHRASE", requires = "proposal_id")]
        confirm: Option<String>,
    },
    /// Turn a proposal down
    #[command(after_help = example!("delegation proposal reject prop_7h2k9q4m1c8d"))]
    Reject(Reject),
    /// List proposals
    #[command(after_help = example!("delegation proposal list --status waiting_approval"))]
    List(List),
    /// Show a proposal's card
    #[command(after_help = example!("delegation proposal show prop_7h2k9q4m1c8d"))]
    Show(Show),
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        let out = session.out;
        match self {
            Self::Approve { proposal_id: None, .. } => inbox(session),
            Self::Approve { proposal_id: Some(proposal_id), confirm } => {
                let proposal = session.call(Show { proposal_id })?;
                terminal::say(&card::proposal(&proposal));
                Code::ProposalClosed.unless(
                    proposal.status == ProposalStatus::Waiting,
                    format_args!("{} is {} already, and nothing changed", proposal.about.proposal_id, proposal.status),
                    "delegation proposal list",
                )?;
                let approved = session.approve(&proposal, confirm.as_deref())?;
                session.report(&approved)
            }
            Self::Reject(op) => {
                let proposal = session.call(op)?;
                out.result(&proposal, || card::outcome(&proposal))
            }
            Self::List(op) => {
                let list = session.call(op)?;
                out.list(&list, list.next_cursor, HEADER, list.proposals.iter().map(row))
            }
            Self::Show(op) => {
                let proposal = session.call(op)?;
                let phrase =
                    proposal.confirmation.iter().map(|phrase| format!("\n  Phrase    {phrase}")).collect::<String>();
                out.result(&proposal, || card::proposal(&proposal) + &phrase)
            }
        }
    }
}

const HEADER: [&str; 3] = ["PROPOSAL", "STATUS", "WHAT"];

fn row(proposal: &ProposalView) -> [String; 3] {
    [proposal.about.proposal_id.to_string(), proposal.status.to_string(), card::summary(&proposal.terms)]
}

fn waiting(session: &mut Session) -> Result<Proposals> {
    session.call(List { status: Some(ProposalStatus::Waiting), paging: Paging::newest(1000) })
}

/// Shows each card that this key can sign. The key is unlocked once.
fn inbox(session: &mut Session) -> Exit {
    let mut list = waiting(session)?;
    session.key()?;
    let mut mine = std::mem::take(&mut list.proposals);
    mine.retain(|proposal| session.may_approve(proposal).is_ok());
    Code::Invalid.unless(
        mine.is_empty() || terminal::attended(),
        "going through proposals takes a terminal",
        "name one from `delegation proposal list`",
    )?;
    let mut exit = 0;
    for proposal in mine {
        terminal::say(&card::proposal(&proposal));
        let question = if proposal.confirmation.is_some() { "Type its phrase" } else { "Approve? y" };
        let phrase = proposal.confirmation.iter().map(|phrase| format!(" `{phrase}`")).collect::<String>();
        let answer = terminal::ask(&format!("{question}{phrase}, r to reject, Enter to skip"))?;
        let settled = match (&*answer.to_lowercase(), &proposal.confirmation) {
            ("r" | "reject", _) => session.call(Reject { proposal_id: proposal.about.proposal_id.clone() }),
            ("y" | "yes", None) => session.approve(&proposal, None),
            ("", _) | (_, None) => Ok(proposal),
            _ => session.approve(&proposal, Some(&answer)),
        };
        match settled {
            Ok(proposal) => list.proposals.push(proposal),
            Err(error) => exit = terminal::Out { json: false, quiet: false }.fail(&error),
        }
    }
    let outcomes: Vec<_> = list.proposals.iter().map(card::outcome).collect();
    let nothing = if exit == 0 { "Nothing waits for you." } else { "Nothing was settled." };
    session.out.result(&list, || if outcomes.is_empty() { nothing.into() } else { outcomes.join("\n") })?;
    Ok(exit)
}
