//! `proposal`: what waits for a signature.

use super::{approve::Approve, example::example};
use crate::{
    cli::invocation::{Exit, Invocation},
    client::POLL,
    host::terminal::{self, Reader},
    model::{ProposalStatus, text},
    ops::{
        Paging,
        filter::Filter,
        proposals::{List, Reject, Show},
    },
    present::proposal,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Sign one proposal, or go through all that wait
    #[command(after_help = example!("delegation proposal approve", "delegation proposal approve prop_7h2k9q4m1c8d --similar --for 1h --max 30", "delegation proposal approve prop_7h2k9q4m1c8d --always --for 7d"))]
    Approve(Approve),
    /// Turn a proposal down
    #[command(after_help = example!("delegation proposal reject prop_7h2k9q4m1c8d --reason 'not during the freeze'"))]
    Reject(Reject),
    /// List proposals
    #[command(after_help = example!("delegation proposal list --status waiting_approval"))]
    List {
        /// Print each proposal as it starts to wait, and ring the bell; with --json, one on each line
        #[arg(long, conflicts_with = "status")]
        watch: bool,
        #[command(flatten)]
        operation: List,
    },
    /// Show a proposal's card
    #[command(after_help = example!("delegation proposal show prop_7h2k9q4m1c8d"))]
    Show(Show),
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::Approve(approve) => approve.run(invocation),
            Self::Reject(reject) => {
                let rejected = invocation.client.call(reject)?;
                invocation.show(&rejected, None, |names| proposal::outcome(&rejected, names))
            }
            Self::List {
                watch: true,
                operation,
            } => watch(invocation, &operation.filter),
            Self::List {
                watch: false,
                operation,
            } => {
                let list = invocation.client.call(operation)?;
                let table = proposal::table(&list.proposals, &invocation.names_in(&list));
                invocation.show_page(&list, table, list.next_cursor)
            }
            Self::Show(show) => {
                let view = invocation.client.call(show)?;
                invocation.show(&view, None, |names| {
                    proposal::card(&view, names).list("Phrase", &view.confirmation)
                })
            }
        }
    }
}

/// Prints each proposal as it starts to wait.
fn watch(invocation: &mut Invocation, filter: &Filter) -> Exit {
    let mut seen = Vec::new();
    loop {
        let list = List {
            status: Some(ProposalStatus::Waiting),
            filter: filter.clone(),
            paging: Paging::newest(1000),
        };
        let waiting = invocation.client.call(list)?.proposals;
        for new in waiting
            .iter()
            .filter(|one| !seen.contains(&one.about.proposal_id))
        {
            let line = if invocation.output.json {
                text::json(new)?
            } else {
                text::visible(proposal::row(new, &invocation.names_in(new)).join("  "))
            };
            terminal::ring();
            if terminal::print_line(line.as_bytes())? == Reader::Gone {
                return Ok(0);
            }
        }
        seen = waiting
            .into_iter()
            .map(|one| one.about.proposal_id)
            .collect();
        std::thread::sleep(POLL);
    }
}
