//! `rule`: the standing rules that `proposal approve --always` makes.

use super::example::example;
use crate::{
    cli::invocation::{Exit, Invocation},
    cli::revoking::{Revoking, revoke_all},
    model::RuleId,
    ops::revocations::RecordKind,
    ops::rules::{List, Revoke},
    present::rule,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List standing rules
    #[command(after_help = example!("delegation rule list --status active"))]
    List(List),
    /// End a standing rule; this takes no key
    #[command(after_help = example!("delegation rule revoke rule_7h2k9q4m1c8d"))]
    Revoke(Revoking<RuleId>),
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::List(list) => {
                let list = invocation.client.call(list)?;
                invocation.show_page(&list, rule::table(&list.rules), list.next_cursor)
            }
            Self::Revoke(Revoking { id: None, whose }) => {
                revoke_all(invocation, RecordKind::Rule, whose)
            }
            Self::Revoke(Revoking {
                id: Some(rule_id), ..
            }) => {
                let revoke = Revoke { rule_id };
                let view = invocation.client.call(revoke)?;
                let rule_id = &view.terms.rule_id;
                invocation.show(&view, None, |_| format!("{rule_id} is {}", view.status))
            }
        }
    }
}
