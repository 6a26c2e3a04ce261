//! A request as a caller words it, and how it becomes the one that is decided.

use crate::{
    classify::guard,
    model::{
        AbsolutePath, Act, ActionId, Code, ContextKey, Destination, MAX_ACTS, MAX_COMMAND_BYTES,
        PushPreview, Request, Result, Secret, ShortText, TaskRefs, TraceId, Usd, redact,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

const MAX_CONTEXT_VALUES: usize = 64;

/// What an agent asks to do.
#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ActionRequest {
    /// The action, such as git.push.
    pub action: Option<ActionId>,
    /// The absolute path that it acts on, with links followed.
    pub asset: Option<AbsolutePath>,
    /// Where it sends something, such as github.com/acme/site.
    pub destination: Option<Destination>,
    /// Further actions, judged as one request.
    #[serde(default)]
    pub acts: Vec<Act>,
    /// The command, for an approver to read. It is not classified: only the actions named here are judged.
    pub command: Option<String>,
    /// Values for the policy's conditions.
    #[serde(default)]
    pub context: BTreeMap<ContextKey, ShortText>,
    pub cost_usd: Option<Usd>,
    pub trace_id: Option<TraceId>,
    /// The caller's HOME. `~` in an exclusion stands for this, and for the HOME at the mint.
    pub home: Option<AbsolutePath>,
    /// The home of the caller's account, for which `~` stands too.
    pub account_home: Option<AbsolutePath>,
    /// The secret of the grant's supervisor. Without it, no act counts as `contained`.
    pub supervisor: Option<Secret>,
    /// From the supervisor, what an approver is shown of a push. It is no part of what is decided or logged.
    pub push_preview: Option<PushPreview>,
    /// Include each layer's answer.
    #[serde(default)]
    pub explain: bool,
    #[serde(flatten)]
    pub refs: TaskRefs,
}

impl ActionRequest {
    /// The request to decide. An act on one of `own_paths`, which are the ledger and the keys, becomes an admin's act.
    pub(super) fn resolve(&self, own_paths: &[AbsolutePath]) -> Result<Request> {
        self.check_size()?;
        let acts = self.declared_act().into_iter().chain(self.acts.clone());
        Ok(Request {
            acts: guard(acts.collect(), own_paths),
            declared: self.action.clone(),
            command: self.command.as_deref().map(redact),
            context: self.context.clone(),
            cost_usd: self.cost_usd,
            refs: self.refs.clone(),
            homes: self
                .home
                .iter()
                .chain(&self.account_home)
                .cloned()
                .collect(),
        })
    }

    /// The act that `action` declares, unless it only repeats the name of one that is among `acts`.
    fn declared_act(&self) -> Option<Act> {
        let action = self.action.as_ref()?;
        let names_a_place = self.asset.is_some() || self.destination.is_some();
        let is_among_acts = self.acts.iter().any(|act| act.action == *action);
        if is_among_acts && !names_a_place {
            return None;
        }
        Some(Act {
            path: self.asset.clone(),
            destination: self.destination.clone(),
            ..Act::new(action.clone())
        })
    }

    /// Whether it says what a push really holds. An approver relies on that, so it takes the supervisor's word.
    pub(super) fn describes_a_push(&self) -> bool {
        self.push_preview.is_some() || self.acts.iter().any(Act::has_object_ids)
    }

    fn check_size(&self) -> Result<()> {
        let command_bytes = self.command.as_ref().map_or(0, String::len);
        check_at_most(self.acts.len(), MAX_ACTS, "actions")?;
        check_at_most(self.context.len(), MAX_CONTEXT_VALUES, "context values")?;
        check_at_most(command_bytes, MAX_COMMAND_BYTES, "bytes of command")
    }
}

fn check_at_most(size: usize, limit: usize, what: &str) -> Result<()> {
    Code::Invalid.unless(
        size <= limit,
        format_args!("a request has at most {limit} {what}"),
        "split it",
    )
}
