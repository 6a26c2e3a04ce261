//! Grants that no key signs: those of a CI job, and those of a token.

use super::{office::*, *};
use crate::decide::{
    approval,
    workloads::{self, SignedClaims},
};

const ISSUER: &str = "https://ci.example.com";
const LISTED: &str = "workloads = [
    { issuer = 'https://ci.example.com', audience = 'delegation', claims = { ref = 'main' }, consent = 'dcons_daily_work' },
    { issuer = 'https://ci.example.com', audience = 'delegation', claims = { email = 'ci' }, consent = 'dcons_another_one' },
]";

/// A mint by a job whose token is fresh at noon.
fn asked_by_job(id: &str, claims: Value, grant: Value) -> Value {
    let now = noon().timestamp().as_second();
    let usual = json!({ "ref": "main", "jti": id, "iat": now.to_string(), "exp": format!("{}.5", now + 1) });
    let job = json!({ "issuer": ISSUER, "audience": "delegation", "claims": with(&usual, claims) });
    with(
        &mint(&format!("dgrnt_of_a_job_{id}"), grant),
        json!({ "workload": job }),
    )
}

#[test]
fn a_token_is_recognised_by_its_issuer_its_audience_and_its_claims() {
    let office = Office::new(LISTED);
    let (main, both) = (
        json!({ "ref": "main", "email": "ann" }),
        json!({ "ref": "main", "email": "ci" }),
    );
    let another = Some("dcons_another_one");
    #[rustfmt::skip]
    let cases = [
        (ISSUER, "delegation", &main, None, Ok((CONSENT, json!({ "ref": "main" })))),
        (ISSUER, "delegation", &both, another, Ok(("dcons_another_one", both.clone()))),
        (ISSUER, "delegation", &both, None, Err("several workloads")),
        (ISSUER, "delegation", &main, another, Err("does not have that consent")),
        (ISSUER, "delegation", &json!({ "ref": "fork" }), None, Err("claims are not those")),
        (ISSUER, "other", &main, None, Err("issuer and audience")),
        ("https://other.example.com", "delegation", &main, None, Err("issuer and audience")),
    ];
    for (issuer, audience, claims, asked, expected) in cases {
        let token = SignedClaims {
            issuer: issuer.parse().unwrap(),
            audiences: vec![audience.into()],
            claims: read(claims),
        };
        assert_eq!(
            workloads::check_issuer(office.state(), &token.issuer).is_ok(),
            issuer == ISSUER
        );
        let asked = asked.map(|id| id.parse().unwrap());
        let found = workloads::recognise(office.state(), &token, asked.as_ref());
        match expected {
            Ok(expected) => {
                let (consent, job) = found.unwrap();
                assert_eq!((&*consent, json!(job.claims)), expected);
            }
            Err(why) => says(found, why, claims),
        }
    }
    let of_a_member =
        json!({ "intent": "policy_change", "member": "@bob", "policy": policy(LISTED) });
    says(
        office.admits(&of_a_member),
        "only the org's policy",
        "a member's",
    );
}

#[test]
fn a_job_asks_once_with_a_fresh_token_under_its_own_consent() {
    let mut office = Office::new(LISTED);
    let at = |later: i64| (noon().timestamp().as_second() + later).to_string();
    const UNLISTED: &str = "none of the policy's workloads";
    #[rustfmt::skip]
    let cases = [
        ("a", json!({ "iat": at(60) }), json!({}), "ok"),
        ("b", json!({ "jti": "a" }), json!({}), "exchanged already"),
        ("c", json!({ "iat": at(61) }), json!({}), "not valid yet"),
        ("d", json!({ "nbf": at(61) }), json!({}), "not valid yet"),
        ("e", json!({ "exp": at(0) }), json!({}), "it has expired"),
        ("f", json!({ "exp": "soon" }), json!({}), "no time in `exp`"),
        ("g", json!({ "ref": "fork" }), json!({}), UNLISTED),
        ("h", json!({}), json!({ "consent_id": "dcons_another_one" }), UNLISTED),
        ("i", json!({}), json!({ "parent_grant_id": GRANT }), UNLISTED),
    ];
    for (id, claims, grant, expected) in cases {
        says(
            office.try_to_file(&asked_by_job(id, claims, grant)),
            expected,
            id,
        );
    }
}

#[test]
fn a_job_or_a_token_approves_no_elevation_and_no_box_beyond_its_consent() {
    let mut office = Office::new(LISTED);
    let token = "dtok_that_mints";
    office.approve(json!({ "intent": "token_issue", "token_id": token, "principal_ref": "@ann", "secret_sha256": Digest::of(""), "ttl_seconds": 60, "mint": CONSENT }), "ann");
    let by = |proof| with(&json!({ "type": "proposal.approved", "by": "@ann" }), proof);
    #[rustfmt::skip]
    let cases = [
        (json!({}), None, true),
        (json!({ "confinement": { "usual_hosts": ["pypi.org"] } }), None, true),
        (json!({ "confinement": { "usual_hosts": ["example.com"] } }), Some("--allow-host example.com"), false),
        (json!({ "confinement": { "read": ["/etc"] } }), Some("--read /etc"), false),
        (json!({ "level": "scoped" }), None, false),
    ];
    for (number, (grant, beyond, is_approved)) in cases.into_iter().enumerate() {
        let terms = super::grant(grant.clone(), None).grant.terms.clone();
        assert_eq!(
            approval::beyond_consent(&terms, &office.row(CONSENT)).as_deref(),
            beyond
        );
        for (kind, proof) in [
            ("job", json!({ "minted_for": ISSUER })),
            ("token", json!({ "minted_with": token })),
        ] {
            let id = office.file(&asked_by_job(
                &format!("{kind}{number}"),
                json!({}),
                grant.clone(),
            ));
            let expected = if is_approved {
                "ok"
            } else {
                "cannot approve that"
            };
            says(
                office.settle(&id, by(proof)),
                expected,
                format_args!("{kind} {grant}"),
            );
        }
    }
    let id = office.file(&asked_by_job("last", json!({}), json!({})));
    says(
        office.settle(
            &id,
            by(json!({ "minted_for": "https://other.example.com" })),
        ),
        "cannot approve that",
        "issuer",
    );
    office.set_policy("");
    says(
        office.settle(&id, by(json!({ "minted_for": ISSUER }))),
        "none of the policy's",
        "unlisted since",
    );
}
