//! Closed sets of words. Where a set has an order, later is greater.

macro_rules! words {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema, clap::ValueEnum)]
        pub enum $name { $(#[serde(rename = $word)] #[value(name = $word)] $variant),* }

        impl $name {
            /// The word, as JSON and the command line have it.
            pub fn as_str(self) -> &'static str { match self { $(Self::$variant => $word),* } }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { f.pad(self.as_str()) }
        }
    )*};
}

words! {
    Role { Member = "member", Admin = "admin", Auditor = "auditor" }
    /// A kind of change that an approval rule can bind.
    Governed { Policy = "policy", Principals = "principals" }
    Scope { Personal = "personal", Project = "project", Org = "org" }
    AgentKind { UserOwned = "user_owned", OrgOwned = "org_owned", Delegate = "delegate" }
    AgentStatus { Active = "active", Suspended = "suspended", Revoked = "revoked" }
    Status { Active = "active", Revoked = "revoked", Expired = "expired", Exhausted = "exhausted" }
    ProposalStatus { Waiting = "waiting_approval", Approved = "approved", Rejected = "rejected", Expired = "expired" }
    Level { Attended = "attended", Bounded = "bounded", Scoped = "scoped", Operational = "operational", Full = "full" }
    StepAction {
        AdvanceStep = "advance_step",
        CompleteTask = "complete_task",
        ProposeOutcome = "propose_outcome",
        InvokeTool = "invoke_tool",
        MintSubgrant = "mint_subgrant",
    }
    Location { Local = "local", Hosted = "hosted", Hybrid = "hybrid" }
    /// How a caller was known. `local` proves only that it could open the ledger's file.
    Via { Local = "local", Token = "token", Bearer = "bearer", Key = "key", Workload = "workload" }
    Class {
        Read = "read",
        Local = "local",
        Destructive = "destructive",
        Unknown = "unknown",
        Outward = "outward",
        Strategic = "strategic",
        SelfModify = "self_modify",
    }
    Blast { Low = "low", Medium = "medium", High = "high" }
    Disposition { Allow = "allow", Propose = "propose", Deny = "deny" }
    Layer {
        Gate = "gate",
        Grant = "grant",
        Run = "run",
        Budget = "budget",
        Exclusions = "exclusions",
        Policy = "policy",
        Assets = "assets",
        Level = "level",
        Quorum = "quorum",
        Approval = "approval",
    }
    Budget {
        Duration = "max_duration_seconds",
        Attempts = "max_attempts",
        Actions = "max_actions",
        ExternalActions = "max_external_actions",
        Cost = "max_cost_usd",
    }
    RunState {
        Ready = "ready",
        Active = "active",
        WaitingApproval = "waiting_approval",
        WaitingExternal = "waiting_external",
        Failed = "failed",
        Halted = "halted_kill_switch",
        Complete = "complete",
        Cancelled = "cancelled",
    }
    /// What moves a run. It is the run's reason afterwards.
    Cause {
        Acquired = "acquired",
        Turn = "next_turn",
        Released = "released",
        Retaken = "retaken",
        Recovered = "recovered",
        Expired = "authority_expired",
        Revoked = "authority_revoked",
        KillSwitch = "kill_switch",
        BudgetReached = "budget_reached",
        Lapsed = "lease_expired",
        Unknown = "operation_outcome_unknown",
        ExternalUnknown = "external_operation_outcome_unknown",
        Denied = "action_denied",
        ApprovalRequired = "approval_required",
        CommandFailed = "command_failed",
        CommandEnded = "command_ended",
        Completed = "completed",
        Cancelled = "cancelled",
    }
    RunOperation { Create = "run_create", Acquire = "run_acquire" }
    Mode { Auto = "auto", Parallel = "parallel", Remote = "remote", Continuous = "continuous" }
    /// Why a proposal was taken back with no answer.
    Withdrawal { RunEnded = "run_ended" }
    Moment { Start = "start", Close = "close" }
    Outcome { Succeeded = "succeeded", Failed = "failed", Unknown = "unknown", Ended = "ended", Unreported = "unreported" }
    Day { Mon = "mon", Tue = "tue", Wed = "wed", Thu = "thu", Fri = "fri", Sat = "sat", Sun = "sun" }
}

impl Withdrawal {
    /// What follows "because".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::RunEnded => "its run ended",
        }
    }
}

impl Level {
    /// Whether a grant of this level takes a typed phrase.
    pub fn is_elevated(self) -> bool {
        self >= Self::Scoped
    }
}

/// What no level turns off, by name and in words.
pub const INVARIANTS: [(&str, &str); 8] = [
    ("visible_authority", "authority stays visible"),
    ("audit_log", "decisions are logged"),
    ("evidence_required", "done needs evidence"),
    ("run_ownership", "runs have an owner"),
    ("leases", "writers hold a lease"),
    ("external_kill_switch", "the kill switch works"),
    ("faithful_failure", "failures are reported"),
    ("no_silent_elevation", "nothing widens silently"),
];
