//! What an agent asks to do, and the record of the answer.

use super::{
    AbsolutePath, ActionId, Blast, Class, Destination, Digest, Disposition, GrantId, InRun,
    IntentId, Level, PrincipalRef, ProposalId, PushedRef, Result, RuleId, RunId, ShortText, Spend,
    StepRecord, TaskId, TaskRefs, Usd, ids::text_type, is_default, text,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::{BTreeMap, BTreeSet};

/// The most acts that one request can hold.
pub const MAX_ACTS: usize = 1000;
/// The longest command that is read.
pub const MAX_COMMAND_BYTES: usize = 256 << 10;

fn is_name(text: &str) -> bool {
    (1..=128).contains(&text.len())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._:/@+-".contains(c))
}

text_type!(
    /// The name of a value that a request gives with `--context`.
    ContextKey,
    "1 to 128 of A-Z, a-z, 0-9 and ._:/@+-",
    |text| is_name(&text).then_some(text)
);
text_type!(
    /// The caller's own id for a request, which the log keeps.
    TraceId,
    "1 to 128 of A-Z, a-z, 0-9 and ._:/@+-",
    |text| is_name(&text).then_some(text)
);
text_type!(
    /// The program that a command runs.
    Program,
    "a program's name",
    |text| is_name(&text).then_some(text)
);

/// One action in one place. A request can hold several, as a command line does.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Act {
    pub action: ActionId,
    /// With every link followed. An action without one lies in no asset.
    pub path: Option<AbsolutePath>,
    /// The path as it was written, if a link took it elsewhere. Exclusions see both.
    pub spelled: Option<AbsolutePath>,
    /// For a path in a linked worktree, the same path in the main checkout.
    pub in_main: Option<AbsolutePath>,
    pub destination: Option<Destination>,
    pub program: Option<Program>,
    /// Whether it reaches everything under its path.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recursive: bool,
    /// Whether it stands in a loop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeated: bool,
    /// Whether it was found by following a script.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_script: bool,
    /// Whether reading the command gave up here at one of its own limits, so that anything may lie behind it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unexamined: bool,
    /// Whether the command chooses a destination of its own that could not be told. No flag can name it instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub destination_unknown: bool,
    /// Whether the command computes the end of the path that it destroys, as `rm -r build/$X` does. `path` is then the
    /// folder before that part, which `..` could leave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub path_computed: bool,
    /// For a push, what it changes at the remote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refs: Vec<PushedRef>,
    /// Whether a push has options for the remote. Their text is in the command.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_push_options: bool,
    /// What keeps its effect from lasting. Only the word of the grant's own supervisor counts for this.
    pub contained: Option<Containment>,
}

/// What keeps an act's effect from lasting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Containment {
    /// A snapshot has all that it destroys, apart from build products.
    Snapshot,
    /// It touches only temporary files that the run made.
    OwnFiles,
    /// It is an unknown program that runs in a box.
    Box,
    /// It can leave the box only through a door, such as the network gate, which asks about it and charges it.
    Door,
}

impl Act {
    /// An act that has no place yet. A delete is taken to reach everything under its path.
    pub fn new(action: ActionId) -> Self {
        let recursive = &*action == "fs.delete";
        Self {
            action,
            path: None,
            spelled: None,
            in_main: None,
            destination: None,
            program: None,
            recursive,
            repeated: false,
            in_script: false,
            unexamined: false,
            destination_unknown: false,
            path_computed: false,
            refs: Vec::new(),
            has_push_options: false,
            contained: None,
        }
    }

    /// The act in a few hundred bytes: a path or destination that is longer is left out.
    pub fn abridged(&self) -> Self {
        const MAX_BYTES: usize = 256;
        Self {
            path: self.path.clone().filter(|path| path.len() <= MAX_BYTES),
            destination: self
                .destination
                .clone()
                .filter(|destination| destination.len() <= MAX_BYTES),
            program: self.program.clone(),
            recursive: self.recursive,
            ..Self::new(self.action.clone())
        }
    }

    /// Whether it is part of a push whose objects have arrived.
    pub fn has_object_ids(&self) -> bool {
        self.refs.iter().any(PushedRef::has_ids)
    }

    /// Each name of its path.
    pub fn paths(&self) -> impl Iterator<Item = &AbsolutePath> {
        self.path.iter().chain(&self.spelled).chain(&self.in_main)
    }

    /// Whether it happens in `folder`, or in one of that repository's worktrees.
    pub fn is_in(&self, folder: &AbsolutePath) -> bool {
        self.path
            .iter()
            .chain(&self.in_main)
            .any(|path| folder.encloses(path))
    }
}

/// What an agent asks to do.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub acts: Vec<Act>,
    /// The action that the caller says the command carries out.
    pub declared: Option<ActionId>,
    pub command: Option<String>,
    pub context: BTreeMap<ContextKey, ShortText>,
    pub cost_usd: Option<Usd>,
    pub refs: TaskRefs,
    /// What `~` stands for on the caller's machine.
    pub homes: Vec<AbsolutePath>,
}

/// A request with digests in place of its text. It is what the log keeps, and what an approval admits.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequestRecord {
    pub acts: Vec<Act>,
    pub command_sha256: Option<Digest>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub context_sha256: BTreeMap<ContextKey, Digest>,
    pub cost_usd: Option<Usd>,
}

impl Request {
    /// The request as the log keeps it.
    pub fn record(&self) -> RequestRecord {
        RequestRecord {
            acts: self.acts.clone(),
            command_sha256: self.command.as_ref().map(Digest::of),
            context_sha256: self
                .context
                .iter()
                .map(|(key, value)| (key.clone(), Digest::of(&**value)))
                .collect(),
            cost_usd: self.cost_usd,
        }
    }
}

impl RequestRecord {
    /// The digest by which this exact request, made under this grant, is found again.
    pub fn under(&self, grant_id: &GrantId) -> Result<Digest> {
        Digest::of_json(&(grant_id, self))
    }
}

/// What makes two actions similar.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ActKind {
    pub action: ActionId,
    pub destination: Option<Destination>,
    /// Set only for an unknown command.
    pub program: Option<Program>,
    /// Set only for a delete.
    pub path: Option<AbsolutePath>,
    /// Set only for a push.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub refs: BTreeSet<PushedRef>,
}

impl std::fmt::Display for ActKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.action)?;
        if let Some(program) = &self.program {
            write!(f, " ({program})")?;
        }
        if let Some(path) = &self.path {
            write!(f, " of {path}")?;
        }
        if let Some(destination) = &self.destination {
            write!(f, " to {destination}")?;
        }
        if !self.refs.is_empty() {
            // Plain refs come first, so that none seems to share the word "deleting" before it.
            let mut refs = Vec::from_iter(&self.refs);
            refs.sort_by_key(|pushed| pushed.may_drop_commits());
            write!(f, " ({})", text::list(refs))?;
        }
        Ok(())
    }
}

/// Each rule that admitted a request, with the places in that request of the acts that it covered.
pub type RuleUses = BTreeMap<RuleId, BTreeSet<usize>>;

/// The entry for one decision.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decided {
    #[serialize_always]
    pub grant_id: Option<GrantId>,
    pub action: ActionId,
    pub class: Class,
    pub blast_radius: Blast,
    pub decision: Disposition,
    pub reason: String,
    pub trace_id: TraceId,
    pub principal_ref: Option<PrincipalRef>,
    pub level: Option<Level>,
    pub task_ref: Option<TaskId>,
    pub run_ref: Option<RunId>,
    /// The proposal that it waits on, or that admitted or refused it.
    pub proposal_id: Option<ProposalId>,
    /// The standing rules that admitted it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: RuleUses,
    #[serde(flatten)]
    pub within: InRun,
    pub request: RequestRecord,
    /// Which of the request's acts decided it. Left out when only one has this action, and in format 1.
    pub act_index: Option<usize>,
    /// The digest of the command as it is kept, with its secrets hidden.
    pub text_sha256: Option<Digest>,
    /// The digest of the harness's id for the call, if it came through a hook.
    pub call_sha256: Option<Digest>,
    /// The rest is set only when an action was begun, and not merely checked.
    pub intent_id: Option<IntentId>,
    pub spent: Option<Spend>,
    /// How many uses it took of an approval of similar actions, where that is more than one.
    pub uses: Option<u32>,
    pub once_sha256: Option<Digest>,
    pub record: Option<StepRecord>,
}

impl Decided {
    /// The acts that may have decided it. There are several only in an entry of format 1, which does not say which did.
    pub fn possible_acts(&self) -> Vec<&Act> {
        let acts = self.request.acts.iter();
        match self.act_index {
            Some(_) => Vec::from_iter(self.act()),
            None => acts.filter(|act| act.action == self.action).collect(),
        }
    }

    /// The act that decided it, or else the first that may have.
    pub fn act(&self) -> Option<&Act> {
        let acts = &self.request.acts;
        match self.act_index {
            Some(index) => acts.get(index),
            None => acts.iter().find(|act| act.action == self.action),
        }
    }
}
