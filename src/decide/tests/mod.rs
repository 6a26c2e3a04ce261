//! The authority model, on values built here and on a real log.

mod admission;
mod approvals;
mod budgets;
mod chains;
mod containment;
mod exclusions;
mod forgeries;
mod history;
mod keys;
mod levels;
mod limits;
mod notices;
mod office;
mod passkeys;
mod policy;
mod properties;
mod pushes;
mod quorums;
mod rules;
mod runs;
mod story;
mod verdicts;
mod workloads;

use super::{
    chain::{Chain, Parties},
    gate::Gate,
    policy::Policies,
    verdict::{Facts, Verdict, decide},
};
use crate::model::*;
use serde_json::{Value, json};
use std::sync::Arc;

const ALLOW: &str = "allowed";
const ASK: &str = "needs_approval";
const UNNAMED: &str = "outside_action";
/// A Monday.
const NOON: &str = "2030-01-07T12:00:00Z";
const CODING: &str = include_str!("../../../examples/policies/coding.toml");

fn from<T: serde::de::DeserializeOwned>(mut base: Value, changes: Value) -> T {
    base.as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    serde_json::from_value(base).unwrap()
}

/// A row with some fields changed, at any depth.
fn changed<T: serde::Serialize + serde::de::DeserializeOwned>(row: &T, changes: &Value) -> T {
    fn merge(base: &mut Value, changes: &Value) {
        match changes.as_object() {
            Some(fields) => fields
                .iter()
                .for_each(|(name, value)| merge(&mut base[name], value)),
            None => *base = changes.clone(),
        }
    }
    let mut row = json!(row);
    merge(&mut row, changes);
    serde_json::from_value(row).unwrap()
}

/// Holds a result to being `ok`, or to an error whose code, cause or hint has these words.
#[track_caller]
fn says<T>(result: Result<T>, expected: &str, case: impl std::fmt::Display) {
    let said = result
        .err()
        .map(|error| format!("{} {error}; {}", error.code.as_str(), error.hint));
    assert!(
        said.as_ref()
            .map_or(expected == "ok", |said| expected != "ok"
                && said.contains(expected)),
        "{case}: {said:?}"
    );
}

fn noon() -> Time {
    NOON.parse().unwrap()
}

/// An active run in its first generation, with `changes`.
fn run(changes: Value) -> Run {
    let row = json!({
        "run_id": "run_a", "grant_id": "dgrnt_under_test", "principal_ref": format!("uid_hash:{}", "a".repeat(64)),
        "terms": { "budget": {} }, "state": "active", "generation": 1, "lease_seconds": 1, "attempts": 1,
        "spent": Spend::default(), "reached": [], "marked": false, "evidence_refs": [], "created": NOON, "updated": NOON,
    });
    changed(&from(row, json!({})), &changes)
}

/// A live grant over /work/site, with `terms` changed.
fn grant(terms: Value, parent: Option<Chain>) -> Chain {
    let principal = format!("uid_hash:{}", "a".repeat(64));
    let shared = json!({
        "principal_ref": principal, "scope": "personal", "created": NOON, "consent_id": "dcons_daily_work",
        "delegate_agent_id": "agent_coder_01", "allowed_flow_ids": [], "allowed_task_kinds": [], "allowed_task_ids": [],
        "approvers": [], "proposal_id": "prop_the_consent",
    });
    let key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAILM+rvN+ot98qgEN796jTiQfZfG1KaT0PtFDJ/XFSqti";
    let agent = json!({
        "agent_id": "agent_coder_01", "kind": "user_owned", "scope_ceiling": "personal", "suspended": false, "updated": NOON,
    });
    let parties = Parties {
        consent: from(shared.clone(), json!({})),
        agent: from(shared.clone(), agent),
        principal: from(
            shared.clone(),
            json!({ "public_key": key, "role": "admin" }),
        ),
    };
    let usual = json!({
        "consent_id": "dcons_daily_work", "actor_agent_id": "agent_coder_01", "level": "bounded", "assets": ["/work/site"],
        "origins": {}, "actions": [], "destinations": [], "exclusions": [], "pins": {}, "ttl_seconds": 3600,
        "max_actions": 0, "max_cost_usd": "100",
    });
    let row = json!({
        "grant_id": "dgrnt_under_test", "terms": from::<Value>(usual, terms), "issued_at": NOON, "expires_at": "2031-01-01",
        "elevated": false, "action_count": 0, "external_count": 0, "cost_usd": "0",
    });
    Chain {
        grant: from(shared, row),
        parties,
        token: None,
        signers: Vec::new(),
        parent: parent.map(Arc::new),
        runs: Vec::new(),
        is_lease_bearer: false,
        foreign_run: None,
    }
}

fn policies(org: &str, member: &str) -> Policies {
    let read = |text: &str| (!text.is_empty()).then(|| Arc::new(toml::from_str(text).unwrap()));
    Policies {
        org: read(org),
        member: read(member),
    }
}

fn facts(chain: Chain, policies: Policies) -> Facts {
    let gate = Gate {
        clock: noon(),
        ..Gate::default()
    };
    Facts {
        gate,
        chain: Ok(chain),
        policies,
        duplicate_of: None,
        spent_today: Usd::ZERO,
    }
}

/// In /work/site and toward github.com/acme/site, unless `changes` says otherwise.
fn request(action: &str, changes: Value) -> Request {
    let act = from(
        json!({ "action": action, "path": "/work/site", "destination": "github.com/acme/site" }),
        changes,
    );
    Request {
        acts: vec![act],
        cost_usd: "1".parse().ok(),
        homes: vec!["/home/me".parse().unwrap()],
        ..Request::default()
    }
}

fn verdict(facts: &Facts, request: &Request) -> Verdict {
    decide(facts, request).unwrap()
}

/// The reason for the decision under the coding policy, and a grant with these terms.
fn reason(terms: Value, request: &Request) -> String {
    let facts = facts(grant(terms, None), policies(CODING, ""));
    verdict(&facts, request).answer.reason
}

/// A request with no cost, for a list of acts. Each is in /work/site unless it says otherwise.
fn request_of(acts: &Value) -> Request {
    let acts = acts.as_array().unwrap().iter();
    Request {
        acts: acts
            .map(|act| from(json!({ "path": "/work/site" }), act.clone()))
            .collect(),
        ..Request::default()
    }
}

/// An object with some of its fields replaced.
fn with(base: &Value, changes: Value) -> Value {
    from(base.clone(), changes)
}

/// Holds notices to being one for each of `expected`, with those words in it.
#[track_caller]
fn has_notices(notices: &[String], expected: &[&str]) {
    assert_eq!(notices.len(), expected.len(), "{notices:?}");
    for (notice, words) in notices.iter().zip(expected) {
        assert!(notice.contains(words), "{notice}");
    }
}
