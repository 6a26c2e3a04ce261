//! The vocabulary: ids, records, events and errors. Nothing here does I/O.

mod approval_rule;
mod box_bounds;
mod box_record;
mod catalogue;
mod checkpoint;
mod confinement;
mod daily_spend;
mod declared_action;
mod defaults;
mod destination;
mod entry_reader;
mod enums;
mod error;
mod event;
mod glob;
mod grant_terms;
mod ids;
pub mod inert_text;
mod key;
mod money;
mod narrowing;
mod passkey;
mod person;
mod policy;
mod project_file;
mod push;
mod push_preview;
mod records;
mod redaction;
mod request;
mod retention;
mod revocation;
mod rule;
mod run;
mod secret;
mod sighting;
mod spend;
mod state;
mod step;
mod subject;
mod tags;
mod task_refs;
mod terms;
pub mod text;
mod time;
mod usual_hosts;
mod workload;

pub use approval_rule::{ApprovalRule, GroupName, Groups};
pub use box_record::BoxRecord;
pub use catalogue::{ADMIN_ACTION, ActionId, ActionPattern, BUILTINS, builtin, covers};
pub use checkpoint::Checkpoint;
pub use confinement::{
    Confinement, HostPattern, LOCALHOST, ToolName, VariableName, canonical_host,
};
pub use daily_spend::DailySpend;
pub use declared_action::{
    DeclaredAction, DeclaredActions, Piece, Rating, Template, Templates, declarations_of,
};
pub use defaults::is_default;
pub use destination::{AbsolutePath, Destination, DestinationPattern, Exclusion, tidy};
pub use enums::{
    AgentKind, AgentStatus, Blast, Budget, Cause, Class, Day, Disposition, Governed, INVARIANTS,
    Layer, Level, Location, Mode, Moment, Outcome, ProposalStatus, Role, RunOperation, RunState,
    Scope, Status, StepAction, Via, Withdrawal,
};
pub use error::{Code, Error, Explain, Result};
pub use event::{Attribution, Entry, Event, FORMAT, MAX_LINE_BYTES, Proof, ProposalRef};
pub use glob::{Glob, Globs};
pub use grant_terms::{GrantTerms, MintTerms};
pub use ids::{
    AgentId, AuditId, ConsentId, Digest, EvidenceRef, FlowId, FlowVersion, Fresh, GrantId,
    IntentId, KeyId, LedgerId, PrincipalRef, ProposalId, PublicKey, RuleId, RunId, ShortText,
    StepId, TaskId, TaskKind, Tenant, TokenId, WorkspaceId, sha256, sorted_json,
};
pub use key::{KeyName, PrincipalKey};
pub use money::Usd;
pub use narrowing::{Narrowing, Restriction};
pub use passkey::{ConsoleOrigin, CredentialId, Passkey};
pub use person::Person;
#[cfg(any(test, fuzzing))]
pub use policy::ClockTime;
pub use policy::{
    BareAction, CommandPattern, Condition, Limits, Policy, Rules, SystemName, Zone, is_listed,
};
pub use project_file::{PROJECT_FILE, ProjectFile};
pub use push::{ObjectId, PushedRef, RefName, RefPattern};
pub use push_preview::{
    ChangedFile, Commit, Commits, Diffstat, PushPreview, PushWarning, PushWarningKind, RefPreview,
};
pub use records::{
    Agent, Allowance, Consent, Credential, Grant, Halt, Handover, IdempotencyKey, Intent,
    KILL_SWITCH, LatestProposal, PolicyInForce, Principal, Proposal, Signature, Token,
};
pub use redaction::{hide_secrets, looks_like_secret, text_to_keep};
pub use request::{
    Act, ActKind, Containment, ContextKey, Decided, MAX_ACTS, MAX_COMMAND_BYTES, Program, Request,
    RequestRecord, RuleUses, TraceId,
};
pub use retention::Retention;
pub use revocation::Revocable;
pub use rule::{MAX_RULE_SECONDS, Rule, RuleTerms, STANDING_RULE};
pub use run::{Budgets, InRun, Lease, Recovery, Run, RunChange, RunDetails, RunTerms};
pub use secret::{BEARER_PREFIX, Secret, TOKEN_PREFIX, contains_secret, redact};
pub use sighting::Sighting;
pub use spend::Spend;
pub use state::{Change, EachTable, Row, State, each_table};
pub use step::StepRecord;
pub use subject::Subject;
pub use tags::Tag;
pub use task_refs::TaskRefs;
pub use terms::{CLOCK_RESET, ConsentTerms, GRANT_MINT, Terms, TokenTerms};
pub use time::{Span, Time};
pub use usual_hosts::{HARNESS_HOSTS, REGISTRIES};
pub use workload::{
    ACTIONS_TOKEN, ACTIONS_URL, Claims, Issuer, OIDC_TOKEN_FILE, SpentToken, Workload,
    WorkloadIdentity, check_workloads, is_loopback, is_protected,
};
