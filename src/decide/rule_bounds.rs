//! Which acts a standing rule covers, and which acts no rule can.

use super::similar;
use crate::model::{Act, Class, Rule, RuleTerms, RuleUses, Usd};

/// One act of a request, with its place there and its class.
#[derive(Clone, Copy)]
pub struct Classed<'a> {
    pub index: usize,
    pub act: &'a Act,
    pub class: Class,
}

/// Why no rule can cover this act, if none can.
pub fn why_never(act: &Act, class: Class) -> Option<&'static str> {
    let action = &*act.action;
    if action == "agent.modify" || class == Class::SelfModify {
        return Some("it changes the agent itself");
    }
    if action == "money.spend" {
        return Some("it spends money");
    }
    if act.unexamined {
        return Some("part of it was not examined");
    }
    if act.path_computed {
        return Some("its path is computed");
    }
    if act.repeated {
        return Some("it stands in a loop");
    }
    if act.destination_unknown || (class == Class::Outward && act.destination.is_none()) {
        return Some("its destination cannot be told");
    }
    if class == Class::Unknown && act.program.is_none() {
        return Some("its program cannot be told");
    }
    let is_bound_to_a_path = similar::kind_of(act, class).path.is_some();
    if action == "fs.delete" && !is_bound_to_a_path {
        return Some("its path cannot be told");
    }
    // These acts do not say what they change: `git reset --hard` and `git branch -D` are the same act.
    let may_delete_a_branch = matches!(
        action,
        "git.discard" | "git.write" | "remote.delete" | "repo.merge"
    );
    if may_delete_a_branch && !is_bound_to_a_path {
        return Some("a rule for it would also cover deleting a branch");
    }
    why_never_its_refs(act)
}

fn why_never_its_refs(act: &Act) -> Option<&'static str> {
    const UNTOLD: &str = "its branch cannot be told";
    if &*act.action == "git.push" && act.refs.is_empty() {
        return Some(UNTOLD);
    }
    if act.has_push_options {
        return Some("it has push options");
    }
    for pushed in &act.refs {
        if pushed.delete {
            return Some("it deletes a branch");
        }
        if pushed.force {
            return Some("it is a forced push");
        }
        if pushed.name.as_ref().is_none_or(|name| name.contains('*')) {
            return Some(UNTOLD);
        }
    }
    None
}

/// Whether a request declares a cost, which no rule covers.
pub fn costs_money(cost: Option<Usd>) -> bool {
    cost.is_some_and(|cost| cost > Usd::ZERO)
}

/// Whether a rule with these terms covers the act. One with no path is placed by its grant, in `rule_reach`.
pub fn covers(terms: &RuleTerms, act: &Act, class: Class) -> bool {
    let is_elsewhere = act.path.is_some() && !act.is_in(&terms.asset);
    if is_elsewhere || why_never(act, class).is_some() {
        return false;
    }
    similar::is_within(&similar::kind_of(act, class), &terms.kind)
}

/// The rules that together cover every act that asks, or None if one act is left over.
///
/// `passed_over` are the acts that the level would have stopped, had a declared action not stood in for them. Nobody
/// reads the command under a rule, so each of those has to be a program that one of the rules names.
pub fn cover(rules: &[Rule], asking: &[Classed], passed_over: &[Classed]) -> Option<RuleUses> {
    let mut uses = RuleUses::new();
    for asked in asking {
        let rule = rules
            .iter()
            .find(|rule| covers(&rule.terms, asked.act, asked.class))?;
        let acts = uses.entry(rule.rule_id.clone()).or_default();
        acts.insert(asked.index);
    }
    for carrier in passed_over {
        let program = carrier.act.program.as_ref()?;
        let is_named = rules
            .iter()
            .any(|rule| uses.contains_key(&rule.rule_id) && rule.terms.programs.contains(program));
        if carrier.class != Class::Unknown || !is_named {
            return None;
        }
    }
    if uses.is_empty() { None } else { Some(uses) }
}

#[cfg(test)]
mod tests {
    use super::covers;
    use crate::model::{Act, Class, RuleTerms};
    use serde_json::{Value, json};

    fn with(mut base: Value, change: &Value) -> Value {
        for (name, value) in change.as_object().unwrap() {
            base[name] = value.clone();
        }
        base
    }

    fn is_covered(kind: &Value, change: &Value, class: Class) -> bool {
        let terms: RuleTerms = serde_json::from_value(json!({
            "rule_id": "rule_00000000", "like": "prop_00000000", "grant_id": "dgrnt_00000000",
            "principal_ref": format!("uid_hash:{}", "0".repeat(64)), "consent_id": "dcons_00000000",
            "agent_id": "agent_00000000", "asset": "/site", "kind": kind, "ttl_seconds": 1,
        }))
        .unwrap();
        let act = with(with(json!({ "path": "/site" }), kind), change);
        covers(&terms, &serde_json::from_value::<Act>(act).unwrap(), class)
    }

    #[test]
    fn a_rule_covers_its_own_kind_in_its_own_asset() {
        let push = json!({ "action": "git.push", "destination": "a.com/b", "refs": [{ "name": "refs/heads/t" }] });
        let delete = json!({ "action": "fs.delete", "path": "/site/out" });
        let unknown = json!({ "action": "shell.unknown", "program": "gen" });
        let (push, delete, unknown) = (
            (&push, Class::Outward),
            (&delete, Class::Destructive),
            (&unknown, Class::Unknown),
        );
        for ((kind, class), change, expected) in [
            (push, json!({}), true),
            (push, json!({ "path": "/tree", "in_main": "/site" }), true),
            (push, json!({ "path": "/site2" }), false),
            (push, json!({ "destination": "a.com/c" }), false),
            (push, json!({ "refs": [{ "name": "refs/heads/u" }] }), false),
            (push, json!({ "destination_unknown": true }), false),
            (push, json!({ "unexamined": true }), false),
            (push, json!({ "repeated": true }), false),
            (delete, json!({ "path": "/site/out/a" }), true),
            (delete, json!({ "path": "/site/outer" }), false),
            (delete, json!({ "path": "/site" }), false),
            (delete, json!({ "path_computed": true }), false),
            (unknown, json!({}), true),
            (unknown, json!({ "program": "other" }), false),
        ] {
            assert_eq!(
                is_covered(kind, &change, class),
                expected,
                "{kind} {change}"
            );
        }
    }

    #[test]
    fn some_acts_are_not_covered_even_by_a_rule_that_names_them() {
        let push = |refs| json!({ "action": "git.push", "destination": "a.com/b", "refs": refs });
        for (kind, class) in [
            (
                push(json!([{ "name": "refs/heads/t", "force": true }])),
                Class::Outward,
            ),
            (
                push(json!([{ "name": "refs/heads/t", "delete": true }])),
                Class::Outward,
            ),
            (push(json!([{ "name": "refs/heads/*" }])), Class::Outward),
            (push(json!([{}])), Class::Outward),
            (push(json!([])), Class::Outward),
            (json!({ "action": "message.send" }), Class::Outward),
            (
                json!({ "action": "money.spend", "destination": "a.com" }),
                Class::Outward,
            ),
            (json!({ "action": "agent.modify" }), Class::SelfModify),
            (json!({ "action": "git.discard" }), Class::Destructive),
            (json!({ "action": "git.write" }), Class::Local),
            (
                json!({ "action": "remote.delete", "destination": "a.com" }),
                Class::Outward,
            ),
            (json!({ "action": "shell.unknown" }), Class::Unknown),
        ] {
            assert!(!is_covered(&kind, &json!({}), class), "{kind}");
        }
    }
}
