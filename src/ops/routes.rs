//! The one table of operations, from which the server, its client and OpenAPI all come.

use super::{
    Access, Operation, actions, agents, approvals, audit, consents, digest, evidence, grants, halt,
    keys, leases, mint, outcomes, passkeys, policies, principals, projects, proposals, revocations,
    rules, runs, status, steps, tokens,
};

/// Where a server offers an operation.
#[derive(Clone, Copy)]
pub struct Route {
    pub method: &'static str,
    /// Each `{name}` is a field of the request.
    pub path: &'static str,
    pub summary: &'static str,
    pub kind: RouteKind,
    pub access: Access,
}

/// How the server and its client treat a route.
#[derive(Clone, Copy, PartialEq)]
pub enum RouteKind {
    /// Needs a token or a bearer, and answers 200.
    Plain,
    /// Answers 201.
    Creates,
    /// Lets an agent work, so a client's own stop file forbids it.
    Starts,
    /// Both of those.
    CreatesAndStarts,
    /// Needs no token or bearer.
    Open,
    /// Its signature is its credential, which is how a new member gets a first token.
    CreatesBySignature,
}

/// An operation that a server offers.
pub trait Routed: Operation + Send + 'static {
    /// Where it is offered.
    const ROUTE: Route;
}

/// Something to do once for each operation. `visit` is compiled as many times, so it should only hand over to code that is not generic.
pub trait EachRoute {
    /// Does it for the operation `O`.
    fn visit<O: Routed>(&mut self);
}

macro_rules! routes {
    ($($method:ident $path:literal $op:ty, $kind:ident, $summary:literal;)*) => {
        $(impl Routed for $op {
            const ROUTE: Route = Route { method: stringify!($method), path: $path, summary: $summary, kind: RouteKind::$kind, access: <$op>::ACCESS };
        })*

        /// Visits every operation that has a route.
        pub fn each_route(visitor: &mut impl EachRoute) {
            $(visitor.visit::<$op>();)*
        }
    };
}

routes! {
    POST   "/api/v1/agents/identities"                    agents::Register, Creates, "Propose an agent";
    GET    "/api/v1/agents/identities"                    agents::List, Plain, "List agents";
    GET    "/api/v1/agents/identities/{agent_id}"         agents::Show, Plain, "Show an agent";
    PATCH  "/api/v1/agents/identities/{agent_id}"         agents::Update, Creates, "Propose a change to an agent";
    DELETE "/api/v1/agents/identities/{agent_id}"         agents::Revoke, Plain, "Revoke an agent";
    POST   "/api/v1/agents/identities/{agent_id}/suspend" agents::Suspend, Plain, "Suspend an agent";

    POST   "/api/v1/delegation/consents"              consents::Propose, Creates, "Propose a consent";
    GET    "/api/v1/delegation/consents"              consents::List, Plain, "List consents";
    GET    "/api/v1/delegation/consents/{consent_id}" consents::Show, Plain, "Show a consent";
    DELETE "/api/v1/delegation/consents/{consent_id}" consents::Revoke, Plain, "Revoke a consent";

    POST   "/api/v1/delegation/grants"                     mint::Mint, CreatesAndStarts, "Mint a grant; 202 while it waits";
    GET    "/api/v1/delegation/grants"                     grants::List, Plain, "List grants";
    GET    "/api/v1/delegation/grants/{grant_id}"          grants::Show, Plain, "Show a grant";
    DELETE "/api/v1/delegation/grants/{grant_id}"          grants::Revoke, Plain, "Revoke a grant";
    GET    "/api/v1/delegation/grants/{grant_id}/evidence" evidence::GatherEvidence, Plain, "Gather a grant's evidence";
    POST   "/api/v1/delegation/grants/{grant_id}/entries"  evidence::FetchEvidence, Plain, "Fetch some entries of a grant's evidence";
    GET    "/api/v1/delegation/bearer"                     grants::ShowOwn, Plain, "Show the bearer's own grant";
    GET    "/api/v1/delegation/bearer/briefing"            actions::GetBriefing, Plain, "Show the bearer's exclusions, and the org's commands";
    POST   "/api/v1/delegation/bearer/ruled-out"           actions::FindRuledOut, Plain, "Show which of some actions the bearer could never be allowed";

    POST "/api/v1/delegation/check"                      actions::Check, Starts, "Decide and log; authorise nothing";
    POST "/api/v1/delegation/actions"                    actions::Begin, Starts, "Decide, and begin the action if it is allowed";
    POST "/api/v1/delegation/actions/{intent_id}/finish" outcomes::Finish, Plain, "Record how an action ended";
    POST "/api/v1/delegation/calls/{call}/finish"        outcomes::FinishCall, Plain, "Record how a harness's call ended";

    POST "/api/v1/delegation/audit"       steps::Append, CreatesAndStarts, "Record a step";
    GET  "/api/v1/delegation/audit"       audit::List, Plain, "List entries";
    GET  "/api/v1/delegation/audit/{seq}" audit::Why, Plain, "Show who did something, and on whose word";
    POST "/api/v1/delegation/texts"       audit::FetchTexts, Plain, "Fetch kept texts by their digests";
    POST "/api/v1/delegation/texts/erase" audit::Erase, Plain, "Erase the commands of some entries";
    GET  "/api/v1/delegation/checkpoint"  approvals::GetCheckpoint, Open, "Show the ledger's id and head, which a signature covers";

    GET  "/api/v1/delegation/proposals"                       proposals::List, Plain, "List proposals";
    GET  "/api/v1/delegation/proposals/{proposal_id}"         proposals::Show, Plain, "Show a proposal";
    POST "/api/v1/delegation/proposals/{proposal_id}/approve" approvals::Approve, Plain, "Approve, by a signature";
    POST "/api/v1/delegation/proposals/{proposal_id}/reject"  proposals::Reject, Plain, "Reject a proposal";
    POST "/api/v1/delegation/similar"                         approvals::Similar, Creates, "Approve similar actions, by a signature";

    POST   "/api/v1/delegation/rules"           rules::Create, Creates, "Make a standing rule, by a signature";
    GET    "/api/v1/delegation/rules"           rules::List, Plain, "List standing rules";
    DELETE "/api/v1/delegation/rules/{rule_id}" rules::Revoke, Plain, "Revoke a standing rule";

    POST "/api/v1/delegation/projects"        projects::ProposeFile, Creates, "Propose a project's file";
    POST "/api/v1/delegation/projects/signed" projects::ShowSignedFile, Plain, "Show the project's file that is signed for an asset";

    POST   "/api/v1/delegation/principals"                 principals::Add, Creates, "Propose a principal";
    GET    "/api/v1/delegation/principals"                 principals::List, Plain, "List principals";
    DELETE "/api/v1/delegation/principals/{principal_ref}" principals::Remove, Creates, "Propose removing a principal";
    POST   "/api/v1/delegation/keys"                       keys::Add, Creates, "Propose another key for a principal";
    GET    "/api/v1/delegation/keys"                       keys::List, Plain, "List a principal's keys";
    POST   "/api/v1/delegation/passkeys"                   passkeys::Add, Creates, "Propose a passkey for the caller";
    POST   "/api/v1/delegation/keys/remove"                keys::Remove, Creates, "Propose removing a key";
    GET    "/api/v1/delegation/keys/{key_id}/holder"       keys::ShowHolder, Open, "Show the ref that goes with a key";
    POST   "/api/v1/delegation/names"                      principals::ShowNames, Plain, "Show the names behind some refs";
    PUT    "/api/v1/delegation/names"                      principals::Rename, Creates, "Propose a principal's name";
    GET    "/api/v1/delegation/whoami"                     principals::Whoami, Plain, "Show the caller's principal";
    POST   "/api/v1/delegation/tokens"                     tokens::Issue, CreatesBySignature, "Issue a token, by a signature";
    GET    "/api/v1/delegation/tokens"                     tokens::List, Plain, "List tokens";
    DELETE "/api/v1/delegation/tokens/{token_id}"          tokens::Revoke, Plain, "Revoke a token";

    PUT    "/api/v1/delegation/policy" policies::Apply, Creates, "Propose a policy";
    GET    "/api/v1/delegation/policy" policies::Show, Plain, "Show a policy";
    DELETE "/api/v1/delegation/policy" policies::Delete, Creates, "Propose deleting a policy";
    POST   "/api/v1/delegation/policy/narrow" policies::Narrow, Plain, "Narrow the caller's own policy";
    GET    "/v1/grants"                policies::Resolve, Plain, "Show the caller's effective policy, by system";

    POST "/api/v1/delegation/runs"                  runs::Create, CreatesAndStarts, "Create a run";
    GET  "/api/v1/delegation/runs"                  runs::List, Plain, "List runs";
    GET  "/api/v1/delegation/runs/{run_id}"         runs::Show, Plain, "Show a run";
    GET  "/api/v1/delegation/runs/{run_id}/digest"  digest::ShowDigest, Plain, "Show what a run did";
    POST "/api/v1/delegation/runs/{run_id}/acquire" leases::Acquire, Starts, "Take a ready run";
    POST "/api/v1/delegation/runs/{run_id}/close"   runs::Close, Plain, "Complete or cancel a run";
    POST "/api/v1/delegation/recoveries"            runs::Recover, Starts, "Recover a run, by a signature";
    POST "/api/v1/delegation/lease/heartbeat"       leases::Heartbeat, Plain, "Renew the presented lease";
    POST "/api/v1/delegation/lease/release"         leases::Release, Plain, "Give up the presented lease";
    POST "/api/v1/delegation/lease/watch"           leases::Watch, Plain, "Show the presented lease's run";
    POST "/api/v1/delegation/lease/conclude"        leases::Conclude, Plain, "End a supervised attempt";
    POST "/api/v1/delegation/lease/digest"          digest::ShowLeasedDigest, Plain, "Show what the presented lease's run did";
    POST "/api/v1/delegation/lease/shown"           leases::Shown, Plain, "Record that an elevated grant was shown";

    POST "/api/v1/delegation/revocations" revocations::RevokeAll, Plain, "Revoke all that an agent, a principal or a workspace has of one kind";

    GET  "/api/v1/delegation/status" status::ShowStatus, Plain, "Show what is live, and what waits";
    POST "/api/v1/delegation/stop"   halt::Stop, Plain, "Halt all work";
    POST "/api/v1/delegation/resume" halt::Resume, Plain, "Resume, by an admin's signature";
}

impl Route {
    /// Whether it lets an agent work, so that a client's own stop file forbids it.
    pub fn starts_work(self) -> bool {
        matches!(self.kind, RouteKind::Starts | RouteKind::CreatesAndStarts)
    }

    /// Whether a request with neither a token nor a bearer is refused unread.
    pub fn needs_credential(self) -> bool {
        !matches!(self.kind, RouteKind::Open | RouteKind::CreatesBySignature)
    }

    /// Whether the request's fields travel as JSON, and not in the query.
    pub fn has_body(self) -> bool {
        !matches!(self.method, "GET" | "DELETE")
    }

    /// The fields that travel in the path.
    pub fn parameters(self) -> impl Iterator<Item = &'static str> {
        self.path
            .split('/')
            .filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'))
    }

    /// Whether it is carried out on a server whose log has lost what its client saw. It must stay possible to take
    /// authority away there, and for a supervisor to hear of that. The console's own route does not say where the log ends.
    pub fn passes_a_broken_log(self) -> bool {
        self.access.is_urgent() || self.is::<leases::Watch>() || self.path.starts_with("/console/")
    }

    /// Whether it is the route of this operation.
    pub fn is<O: Routed>(self) -> bool {
        (self.method, self.path) == (O::ROUTE.method, O::ROUTE.path)
    }

    /// The status of its usual answer.
    pub fn usual_status(self) -> u16 {
        match self.kind {
            RouteKind::Creates | RouteKind::CreatesAndStarts | RouteKind::CreatesBySignature => 201,
            RouteKind::Plain | RouteKind::Starts | RouteKind::Open => 200,
        }
    }
}
