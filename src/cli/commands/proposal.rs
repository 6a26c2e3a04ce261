use super::example;
use crate::{
    cli::{
        Exit,
        approve::{POLL, confirmed},
        card,
        session::Session,
        terminal,
    },
    host,
    model::{Code, ProposalId, ProposalStatus, Result, Span, Terms, text},
    ops::{
        Paging,
        approvals::{Approve, Similar},
        proposals::{List, ProposalView, Proposals, Reject, Show},
    },
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Sign one proposal, or go through all that wait
    #[command(after_help = example!("delegation proposal approve", "delegation proposal approve prop_7h2k9q4m1c8d --similar --for 1h --max 30"))]
    Approve {
        /// The proposal's id [default: each that waits, in turn]
        proposal_id: Option<ProposalId>,
        /// The phrase on its card, in place of typing it
        #[arg(long, value_name = "PHRASE", requires = "proposal_id")]
        confirm: Option<String>,
        #[command(flatten)]
        similar: Likeness,
    },
    /// Turn a proposal down
    #[command(after_help = example!("delegation proposal reject prop_7h2k9q4m1c8d"))]
    Reject(Reject),
    /// List proposals
    #[command(after_help = example!("delegation proposal list --status waiting_approval"))]
    List {
        /// Print each proposal as it starts to wait, and ring the bell; with --json, one on each line
        #[arg(long, conflicts_with = "status")]
        watch: bool,
        #[command(flatten)]
        op: List,
    },
    /// Show a proposal's card
    #[command(after_help = example!("delegation proposal show prop_7h2k9q4m1c8d"))]
    Show(Show),
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        let out = session.out;
        match self {
            Self::Approve {
                proposal_id: None, ..
            } => inbox(session),
            Self::Approve {
                proposal_id: Some(proposal_id),
                confirm,
                similar,
            } => {
                let proposal = session.call(Show { proposal_id })?;
                terminal::say(&card::proposal(&proposal));
                Code::ProposalClosed.unless(
                    proposal.status == ProposalStatus::Waiting,
                    format_args!(
                        "{} is {} already, and nothing changed",
                        proposal.about.proposal_id, proposal.status
                    ),
                    "delegation proposal list",
                )?;
                let approved = match similar.similar {
                    true => similar.approve(session, &proposal, confirm.as_deref())?,
                    false => session.approve(&proposal, confirm.as_deref())?,
                };
                session.report(&approved)
            }
            Self::Reject(op) => {
                let proposal = session.call(op)?;
                out.result(&proposal, || card::outcome(&proposal))
            }
            Self::List { watch: true, .. } => watch(session),
            Self::List { watch: false, op } => {
                let list = session.call(op)?;
                out.list(
                    &list,
                    list.next_cursor,
                    HEADER,
                    list.proposals.iter().map(row),
                )
            }
            Self::Show(op) => {
                let proposal = session.call(op)?;
                let phrase = proposal
                    .confirmation
                    .iter()
                    .map(|phrase| format!("\n  Phrase    {phrase}"))
                    .collect::<String>();
                out.result(&proposal, || card::proposal(&proposal) + &phrase)
            }
        }
    }
}

#[derive(clap::Args)]
pub struct Likeness {
    /// Also admit more of the same: that grant, action, destination and branch, under that path for a delete, and that program for an unknown command
    #[arg(long, requires = "proposal_id")]
    similar: bool,
    /// How long similar actions are admitted
    #[arg(
        long = "for",
        value_name = "DURATION",
        default_value = "1h",
        requires = "similar"
    )]
    lasts: Span,
    /// How many actions are admitted, this one included
    #[arg(long, value_name = "N", default_value = "30", requires = "similar")]
    max: u32,
}

impl Likeness {
    fn approve(
        &self,
        session: &mut Session,
        proposal: &ProposalView,
        confirm: Option<&str>,
    ) -> Result<ProposalView> {
        let (like, lasts, max) = (proposal.about.proposal_id.clone(), self.lasts, self.max);
        let command = format!("delegation proposal approve {like}");
        let Terms::Action {
            grant_id,
            principal_ref,
            asks: kinds,
            ..
        } = proposal.terms.clone()
        else {
            return Err(Code::Invalid.because("--similar is only for a proposed action", command));
        };
        let terms = Terms::SimilarActions {
            grant_id,
            principal_ref,
            like,
            kinds,
            ttl_seconds: lasts.0,
            max,
        };
        session.may_approve(proposal)?;
        terminal::say(&card::similar(&terms).end());
        let confirm = confirmed(
            &terms,
            confirm,
            &format!("{command} --similar --for {lasts} --max {max}"),
        )?;
        let signed = session.sign(host::fresh()?, &terms)?;
        session.call(Similar {
            terms,
            approval: Approve { signed, confirm },
        })
    }
}

fn watch(session: &mut Session) -> Exit {
    let mut seen = Vec::new();
    loop {
        let now = waiting(session)?.proposals;
        for proposal in now
            .iter()
            .filter(|proposal| !seen.contains(&proposal.about.proposal_id))
        {
            let line = if session.out.json {
                text::json(proposal)?
            } else {
                text::visible(row(proposal).join("  "))
            };
            terminal::ring();
            if !terminal::stream(line.as_bytes())? {
                return Ok(0);
            }
        }
        seen = now
            .into_iter()
            .map(|proposal| proposal.about.proposal_id)
            .collect();
        std::thread::sleep(POLL);
    }
}

const HEADER: [&str; 3] = ["PROPOSAL", "STATUS", "WHAT"];

fn row(proposal: &ProposalView) -> [String; 3] {
    [
        proposal.about.proposal_id.to_string(),
        proposal.status.to_string(),
        card::brief(proposal),
    ]
}

fn waiting(session: &mut Session) -> Result<Proposals> {
    session.call(List {
        status: Some(ProposalStatus::Waiting),
        paging: Paging::newest(1000),
    })
}

/// Shows each card that this key can sign. The key is unlocked once.
fn inbox(session: &mut Session) -> Exit {
    let mut list = waiting(session)?;
    session.key()?;
    let mut mine = std::mem::take(&mut list.proposals);
    mine.retain(|proposal| proposal.blocked.is_none() && session.may_approve(proposal).is_ok());
    Code::Invalid.unless(
        mine.is_empty() || terminal::attended(),
        "going through proposals takes a terminal",
        "name one from `delegation proposal list`",
    )?;
    let mut exit = 0;
    for proposal in mine {
        terminal::say(&card::proposal(&proposal));
        let question = if proposal.confirmation.is_some() {
            "Type its phrase"
        } else {
            "Approve? y"
        };
        let phrase = proposal
            .confirmation
            .iter()
            .map(|phrase| format!(" `{phrase}`"))
            .collect::<String>();
        let answer = terminal::ask(&format!("{question}{phrase}, r to reject, Enter to skip"))?;
        let settled = match (&*answer.to_lowercase(), &proposal.confirmation) {
            ("r" | "reject", _) => session.call(Reject {
                proposal_id: proposal.about.proposal_id.clone(),
            }),
            ("y" | "yes", None) => session.approve(&proposal, None),
            ("", _) | (_, None) => Ok(proposal),
            _ => session.approve(&proposal, Some(&answer)),
        };
        match settled {
            Ok(proposal) => {
                terminal::say(&format!("  {}\n", proposal.status));
                list.proposals.push(proposal);
            }
            Err(error) => exit = terminal::Out::default().fail(&error),
        }
    }
    let outcomes: Vec<_> = list.proposals.iter().map(card::outcome).collect();
    let nothing = if exit == 0 {
        "Nothing waits for you."
    } else {
        "Nothing was settled."
    };
    session.out.result(&list, || {
        if outcomes.is_empty() {
            nothing.into()
        } else {
            outcomes.join("\n")
        }
    })?;
    Ok(exit)
}
