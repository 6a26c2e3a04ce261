use super::{story::*, *};
use crate::decide::{
    approval::{self, Approvers},
    verdict::Approvals,
};

#[test]
fn each_proposal_names_who_may_approve_it() {
    let [founder, member] = people();
    let (named, [me, them]) = (
        json!({ "consents": { "approvers": [member] } }),
        people().map(|who| text::short(&who)),
    );
    for (seq, state, expected) in [
        (4, json!({}), "an admin"),
        (6, json!({}), "an admin"),
        (8, json!({}), &format!("{them} or an admin")),
        (10, json!({}), "an admin"),
        (
            10,
            json!({ "policies": { "signed_by": member } }),
            &format!("{them} or an admin"),
        ),
        (14, json!({}), &me),
        (17, json!({ "agents": { "owner": null } }), "an admin"),
        (26, json!({}), &me),
        (26, named.clone(), &them),
        (28, named.clone(), &me),
        (35, json!({}), &me),
        (35, named.clone(), &them),
        (60, named.clone(), &me),
    ] {
        assert_eq!(
            Approvers::of(&before(seq, &state), &terms(seq))
                .unwrap()
                .to_string(),
            expected,
            "{seq} {state}"
        );
    }
    // The founder is an admin; the member stands in entry 8, and is removed by entry 14.
    let who = [(8, &founder), (8, &member), (14, &member)]
        .map(|(seq, who)| before(seq, &json!({})).need(who).unwrap());
    for (approvers, expected) in [
        (Approvers::Admin, [true, false, false]),
        (Approvers::OneOf(vec![member.clone()]), [false, true, false]),
        (Approvers::AdminOr(member.clone()), [true, true, false]),
        (Approvers::AdminOr(founder.clone()), [true, false, false]),
    ] {
        assert_eq!(
            who.each_ref().map(|who| approvers.include(who)),
            expected,
            "{approvers}"
        );
    }
    let remain = |named: &[&PrincipalRef]| {
        Approvers::OneOf(named.iter().copied().cloned().collect())
            .remain(&before(14, &json!({})))
            .is_ok()
    };
    assert_eq!(
        [remain(&[&member]), remain(&[&member, &founder])],
        [false, true]
    );
}

#[test]
fn a_proof_is_good_only_for_its_proposal_its_log_and_its_signer() {
    let ([founder, member], none) = (people(), || json!({}));
    for (seq, state, changes, expected) in [
        (3, none(), none(), "ok"),
        (
            3,
            json!({ "proposals": { "filed_seq": 1 } }),
            none(),
            "only an admin",
        ),
        (
            5,
            json!({ "principals": { "role": "member" } }),
            none(),
            "only an admin",
        ),
        (5, none(), json!({ "by": member }), "bad_signature"),
        (5, none(), json!({ "message": "another" }), "bad_signature"),
        (
            5,
            json!({ "proposals": { "filed_seq": 5 } }),
            none(),
            "bad_signature",
        ),
        (
            5,
            json!({ "proposals": { "status": "rejected" } }),
            none(),
            "no longer waits",
        ),
        (
            5,
            json!({ "proposals": { "expires_at": entry(5).at } }),
            none(),
            "no longer waits",
        ),
        (22, none(), none(), "ok"),
        (24, none(), none(), "ok"),
        (24, none(), json!({ "by": member }), "this token cannot"),
        (
            24,
            json!({ "tokens": { "mint": null } }),
            none(),
            "this token cannot",
        ),
        (
            24,
            json!({ "tokens": { "expires_at": entry(24).at } }),
            none(),
            "this token cannot",
        ),
        (59, json!({ "halts": { "seq": 57 } }), none(), "ok"),
        (
            59,
            json!({ "halts": { "seq": 58 } }),
            none(),
            "bad_signature",
        ),
    ] {
        let (state, entry) = (before(seq, &state), changed(&entry(seq), &changes));
        let Event::Approved { about, by, proof } = &entry.event else {
            unreachable!()
        };
        let (ledger, proposal) = (
            "ledger_d3lsr9pii56t".parse().unwrap(),
            state.need(&about.proposal_id).unwrap(),
        );
        let check = |hash_at: fn(u64) -> Result<Option<Digest>>| {
            approval::check(
                &state,
                &ledger,
                &proposal,
                (by, proof, Some(&founder)),
                hash_at,
                entry.at,
            )
        };
        says(
            check(|seq| Ok(LOG.lines().nth(seq as usize - 1).map(Digest::of))),
            expected,
            format_args!("{seq} {changes}"),
        );
        assert!(
            check(|_| Ok(None)).is_err() || seq == 24,
            "a signature for another log passed"
        );
    }
    let token = before(24, &none())
        .need::<Token>("dtok_3tga0p4cck87")
        .unwrap();
    assert_eq!(
        [19, 23, 26].map(|seq| approval::mints(&token, &terms(seq), entry(24).at)),
        [false, true, false]
    );
}

#[test]
fn people_answer_what_was_proposed_and_nothing_else() {
    let proposal = before(36, &json!({}))
        .need::<Proposal>("prop_c7eebb2vokqo")
        .unwrap();
    let asked = |status: &str, left| {
        Some(changed(
            &proposal,
            &json!({ "status": status, "expires_at": noon().plus(left) }),
        ))
    };
    let allowance = |id: &str, kinds: Value, left| {
        from(
            json!({ "proposal_id": id, "grant_id": GRANT, "remaining": 1, "expires_at": noon().plus(left) }),
            json!({ "kinds": kinds }),
        )
    };
    let (own, other) = ("prop_c7eebb2vokqo", "prop_another_one");
    let kinds = |action: &str| json!([{ "action": action, "destination": "github.com/acme/site" }]);
    let (once, similar) = (
        |id, left| allowance(id, Value::Null, left),
        || allowance(other, kinds("git.push"), 1),
    );
    let and = |action, act| {
        let push = request("git.push", json!({ "program": "git" }));
        Request {
            acts: [push.acts.clone(), request(action, act).acts].concat(),
            ..push
        }
    };
    let push = || and("fs.read", json!({ "repeated": true }));
    let unknown = request("shell.unknown", json!({ "program": "frob" }));
    let frob = changed(&kinds("shell.unknown")[0], &json!({ "program": "frob" }));
    for (case, (request, asked, allowances, reason, id)) in [
        (push(), None, vec![], "needs_approval", None),
        (
            push(),
            asked("waiting_approval", 1),
            vec![],
            "needs_approval",
            Some(own),
        ),
        (
            push(),
            asked("rejected", 1),
            vec![similar()],
            "rejected",
            Some(own),
        ),
        (push(), asked("rejected", 0), vec![], "needs_approval", None),
        (
            push(),
            asked("approved", 0),
            vec![similar(), once(own, 1)],
            "approved",
            Some(own),
        ),
        (
            push(),
            asked("approved", 1),
            vec![once(own, 0), once(other, 1)],
            "needs_approval",
            None,
        ),
        (push(), None, vec![similar()], "approved", Some(other)),
        (
            and("repo.merge", json!({})),
            None,
            vec![similar()],
            "needs_approval",
            None,
        ),
        (
            and("git.push", json!({ "repeated": true })),
            None,
            vec![similar()],
            "needs_approval",
            None,
        ),
        (
            and("fs.write", json!({ "path": "/etc" })),
            asked("approved", 1),
            vec![once(own, 1)],
            "outside_asset",
            None,
        ),
        (
            unknown.clone(),
            None,
            vec![allowance(other, kinds("shell.unknown"), 1)],
            "needs_approval",
            None,
        ),
        (
            unknown,
            None,
            vec![allowance(other, json!([frob]), 1)],
            "approved",
            Some(other),
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let mut verdict = verdict(
            &facts(grant(json!({}), None), policies(CODING, "")),
            &request,
        );
        verdict
            .consult(&request, noon(), || {
                Ok(Approvals {
                    asked,
                    allowances,
                    rules: Vec::new(),
                })
            })
            .unwrap();
        assert_eq!(
            (&*verdict.answer.reason, verdict.proposal_id.as_deref()),
            (reason, id),
            "case {case}"
        );
        let approves = verdict.answer.hint == Some(format!("delegation proposal approve {own}"));
        assert_eq!(
            approves,
            reason == "needs_approval" && id.is_some(),
            "case {case}"
        );
    }
}
