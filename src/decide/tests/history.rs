//! Replaying a log, and the state that its entries make.

use super::{story::*, *};
use crate::{
    decide::{
        apply::apply,
        replay::{Anchors, Line, Replay, Verified},
    },
    ledger::ReplayState,
};

/// The first `length` entries, with `changes` to the last.
fn replay(length: u64, changes: &Value, anchors: Anchors) -> Result<Verified> {
    let mut replay = Replay::new(anchors, ReplayState::default());
    let last = text::json(&changed(&entry(length), changes))?;
    let mut lines = LOG.lines().take(length as usize - 1).chain([&*last]);
    lines.try_for_each(|line| replay.feed(&Line::read(line.as_bytes())).map(drop))?;
    replay.finish(false)
}

#[test]
fn a_replay_names_the_entry_at_fault() {
    let created = json!({ "type": "ledger.created", "ledger_id": "ledger_a_second", "vault_id": "a", "format": 1 });
    for (length, changes, expected, seq) in [
        (1, json!({}), "entry 2 is missing", 2),
        (1, json!({ "format": FORMAT + 1 }), "a newer version", 1),
        (
            1,
            json!({ "type": "kill_switch.latched" }),
            "starts with its creation",
            1,
        ),
        (2, created, "starts with its creation", 2),
        (2, json!({ "intent": "resume" }), "misnames its terms", 2),
        (
            3,
            json!({ "seq": 4 }),
            "entry 3 is missing or out of order",
            3,
        ),
        (
            3,
            json!({ "prev": Digest::of("") }),
            "entry 2 was altered",
            2,
        ),
        (3, json!({ "intent": "resume" }), "misnames its proposal", 3),
        (3, json!({ "signature": "none" }), "signature is not for", 3),
        (
            4,
            json!({ "type": "proposal.expired", "proposal_id": "prop_366ubadjkjpc" }),
            "misnames its proposal",
            4,
        ),
        (
            4,
            json!({ "type": "proposal.expired", "proposal_id": "prop_never_filed" }),
            "not among the proposals",
            4,
        ),
        (
            30,
            json!({ "terms": { "consent_id": "dcons_another_one" } }),
            "needs approval",
            30,
        ),
        (
            30,
            json!({ "terms": { "max_actions": 1001 } }),
            "beyond the max_actions",
            30,
        ),
    ] {
        let result = replay(length, &changes, Anchors::default());
        assert_eq!(
            result.as_ref().err().and_then(|error| error.seq),
            Some(seq),
            "{changes}"
        );
        says(result, expected, changes);
    }
}

#[test]
fn anchors_hold_it_to_what_was_kept_elsewhere() {
    let ([founder, member], hash) = (people(), |seq: usize| {
        Digest::of(LOG.lines().nth(seq - 1).unwrap())
    });
    for (seq, hash, trusted, expected) in [
        (5, hash(5), &founder, "ok"),
        (5, hash(5), &member, "not a key that you trust"),
        (4, hash(5), &founder, "entry 4 is not the checkpoint's"),
        (6, hash(6), &founder, "its tail was cut"),
    ] {
        let anchors = Anchors {
            checkpoint: Some(Checkpoint { seq, hash }),
            trusted: vec![trusted.replace("uid_hash:", "key:").parse().unwrap()],
        };
        let result = replay(5, &json!({}), anchors);
        assert!(trusted == &founder || result.as_ref().is_err_and(|error| error.seq == Some(3)));
        assert!(seq < 6 || result.as_ref().is_err_and(|error| error.seq == Some(6)));
        says(result, expected, seq);
    }
    let whole = replay(82, &json!({}), Anchors::default()).unwrap();
    assert_eq!(
        (whole.entries, whole.signatures, whole.anchored),
        (82, 18, false)
    );
}

#[test]
fn an_entry_changes_what_it_is_about() {
    fn row<R: Row>(state: &ReplayState, key: &str) -> Value {
        json!(state.get::<R>(key).unwrap())
    }
    type Read = fn(&ReplayState, &str) -> Value;
    let (none, at) = (|| json!({}), |seq| json!(entry(seq).at));
    let (grant, allowance, intent): (Read, Read, Read) =
        (row::<Grant>, row::<Allowance>, row::<Intent>);
    let (once, similar, agent) = ("prop_c7eebb2vokqo", "prop_47hvkvaq6qme", "agent_coder_01");
    let begun = |proposal: &str| json!({ "proposal_id": proposal, "intent_id": "dint_00000043" });
    let outward = json!({ "spent": { "external_actions": 1 } });
    let Terms::Mint(mint) = terms(28) else {
        unreachable!()
    };
    let Terms::Action {
        request, grant_id, ..
    } = terms(35)
    else {
        unreachable!()
    };
    for (seq, changes, read, key, field, expected) in [
        (
            16,
            none(),
            row::<Agent> as Read,
            agent,
            "suspended",
            json!(true),
        ),
        (18, none(), row::<Agent>, agent, "suspended", json!(false)),
        (
            28,
            none(),
            row::<Credential>,
            &mint.secret_sha256,
            "grant_id",
            json!(GRANT),
        ),
        (
            30,
            none(),
            grant,
            SUB_GRANT,
            "expires_at",
            json!(entry(29).at.plus(28_800)),
        ),
        (
            31,
            json!({ "grant_id": SUB_GRANT }),
            grant,
            GRANT,
            "action_count",
            json!(1),
        ),
        (32, none(), intent, "dint_00000032", "outward", json!(false)),
        (32, outward, intent, "dint_00000032", "outward", json!(true)),
        (33, none(), intent, "dint_00000032", "outward", Value::Null),
        (
            35,
            none(),
            row::<LatestProposal>,
            &request.under(&grant_id).unwrap(),
            "proposal_id",
            json!(once),
        ),
        (43, begun(once), allowance, once, "remaining", Value::Null),
        (
            43,
            begun(similar),
            allowance,
            similar,
            "remaining",
            json!(29),
        ),
        (
            44,
            none(),
            row::<Proposal>,
            "prop_06arlmm94nju",
            "status",
            json!("rejected"),
        ),
        (
            55,
            none(),
            row::<Run>,
            "run_long",
            "spent",
            json!(Spend {
                actions: 1,
                ..Spend::default()
            }),
        ),
        (56, none(), row::<Halt>, KILL_SWITCH, "since", at(56)),
        (59, none(), row::<Halt>, KILL_SWITCH, "since", Value::Null),
        (61, none(), row::<Run>, "run_long", "generation", json!(2)),
        (75, none(), intent, "dint_00000055", "unknown", json!(true)),
    ] {
        let mut state = before(seq, &none());
        apply(&mut state, &changed(&entry(seq), &changes)).unwrap();
        assert_eq!(read(&state, key)[field], expected, "entry {seq}, {field}");
    }
    for (seq, changes) in [
        (49, json!({ "state": "ready" })),
        (
            57,
            json!({ "cause": "recovered", "state": "active", "reason": null }),
        ),
    ] {
        says(
            apply(&mut before(seq, &none()), &changed(&entry(seq), &changes)),
            "cannot make",
            changes,
        );
    }
}

#[test]
fn an_approval_leaves_what_its_terms_do_not_name() {
    let mut state = before(18, &json!({}));
    state
        .update("prop_rp96aei8j9f7", |it: &mut Proposal| {
            it.terms = changed(&it.terms, &json!({ "reactivate": false }))
        })
        .unwrap();
    apply(&mut state, &entry(18)).unwrap();
    assert!(state.need::<Agent>("agent_coder_01").unwrap().suspended);
    // The supervisor is gone in these terms, and the run goes on under their grant.
    let mut state = before(
        61,
        &json!({ "runs": { "grant_id": SUB_GRANT, "terms": { "supervisor_sha256": Digest::of("") } } }),
    );
    apply(&mut state, &entry(61)).unwrap();
    let run = state.need::<Run>("run_long").unwrap();
    assert_eq!(
        (&*run.grant_id, &run.terms.supervisor_sha256),
        (GRANT, &None)
    );
}
