use super::*;
use proptest::{
    prelude::*,
    sample::{select, subsequence},
    test_runner::{Config, RngSeed},
};
use std::sync::LazyLock;

static CODING_POLICIES: LazyLock<Policies> = LazyLock::new(|| policies(CODING, ""));

const ACTIONS: &[&str] = &[
    "fs.read",
    "fs.write",
    "fs.delete",
    "git.write",
    "git.push",
    "git.other",
    "agent.modify",
    ADMIN_ACTION,
];
const PATHS: &[&str] = &[
    "/",
    "/work",
    "/work/site",
    "/work/site/a",
    "/work/site/a/k.pem",
    "/tmp/x",
    "/home/me/.ssh",
];
const PLACES: &[&str] = &[
    "github.com/acme/site",
    "github.com/acme/docs",
    "evil.example",
];
const EXCLUSIONS: &[&str] = &[
    "a",
    "a/",
    "*.pem",
    "git.*",
    "/work/site",
    "~/.ssh",
    "github.com/acme/*",
    "**/k.*",
];

fn some(of: &'static [&'static str]) -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(of, 0..=of.len())
}

fn few(of: &'static [&'static str]) -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(of, 0..=1)
}

prop_compose! {
    fn terms()(
        level in select(&["attended", "bounded", "scoped", "operational", "full"][..]),
        assets in some(PATHS), actions in some(ACTIONS), wild in few(&["*", "git.*"]),
        destinations in some(&["github.com/acme/site", "github.com/*/*", "**"]), exclusions in few(EXCLUSIONS),
    ) -> Value {
        let actions = [actions, wild].concat();
        json!({ "level": level, "assets": assets, "actions": actions, "destinations": destinations, "exclusions": exclusions })
    }
}

prop_compose! {
    fn any_request()(acts in prop::collection::vec((select(ACTIONS), select(PATHS), select(PLACES), any::<bool>()), 1..3)) -> Request {
        let one = |(action, path, to, recursive)| request(action, json!({ "path": path, "destination": to, "recursive": recursive }));
        Request { acts: acts.into_iter().flat_map(|act| one(act).acts).collect(), ..request("fs.read", json!({})) }
    }
}

prop_compose! {
    fn rules()(
        ceiling in select(&["low", "high", "high"][..]), allow in some(&["*", "*e", "w*", "read", "push"]),
        propose in few(&["*", "write", "d*"]), deny in few(&["push", "r*"]), autonomous in some(&["delete", "push"]),
    ) -> Value {
        json!({ "max_blast_radius": ceiling, "allow": allow, "propose": propose, "deny": deny, "autonomous": autonomous })
    }
}

prop_compose! {
    fn policy()(
        systems in prop::collection::btree_map(select(&["fs", "git"][..]), rules(), 0..=2),
        scratch in few(PATHS), exclude in few(EXCLUSIONS), milder in any::<bool>(),
    ) -> Option<Arc<Policy>> {
        let actions = if milder { json!({ "git.o*": { "class": "read", "blast_radius": "low" } }) } else { json!({}) };
        Some(from(json!({ "systems": systems, "scratch": scratch, "exclude": exclude, "actions": actions }), json!({})))
    }
}

fn decision(chain: Chain, policies: &Policies, request: &Request) -> Disposition {
    verdict(&facts(chain, policies.clone()), request)
        .answer
        .decision
}

// Each property is tried on 256 cases. PROPTEST_CASES asks for more.
proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_member_policy_never_widens_the_orgs(terms in terms(), org in policy(), member in policy(), request in any_request()) {
        let (alone, both) = (Policies { org: org.clone(), member: None }, Policies { org, member });
        prop_assert!(decision(grant(terms.clone(), None), &both, &request) >= decision(grant(terms, None), &alone, &request));
    }

    #[test]
    fn the_effective_policy_answers_as_the_two_do(org in policy(), member in policy(), known in select(&ACTIONS[..5])) {
        let (both, request) = (Policies { org, member }, request(known, json!({})));
        let one = Policies { org: Some(both.effective().into()), member: None };
        let answer = |policies: &Policies| policies.answer(&request.acts[0].action, &request, Time::default()).decision;
        prop_assert_eq!(answer(&one), answer(&both));
    }

    #[test]
    fn a_sub_grant_is_never_allowed_what_an_ancestor_is_not(line in prop::collection::vec(terms(), 2..4), request in any_request()) {
        let chain = line.into_iter().fold(None, |parent, terms| Some(grant(terms, parent))).unwrap();
        let coding = CODING_POLICIES.clone();
        for ancestor in chain.links().skip(1) {
            prop_assert!(decision(chain.clone(), &coding, &request) >= decision(ancestor.clone(), &coding, &request));
        }
    }

    #[test]
    fn adding_an_exclusion_never_allows_more(terms in terms(), added in select(EXCLUSIONS), request in any_request()) {
        let (mut more, coding) = (terms.clone(), CODING_POLICIES.clone());
        more["exclusions"].as_array_mut().unwrap().push(added.into());
        prop_assert!(decision(grant(more, None), &coding, &request) >= decision(grant(terms, None), &coding, &request));
    }

    #[test]
    fn no_level_gets_past_the_kill_switch_or_to_the_ledger(terms in terms(), asked in any_request()) {
        let open = "systems.delegation = { max_blast_radius = 'high', allow = ['*'], autonomous = ['admin'] }";
        let admin = decision(grant(terms.clone(), None), &policies(open, ""), &request(ADMIN_ACTION, json!({})));
        prop_assert_eq!(admin, Disposition::Deny);
        let mut facts = facts(grant(terms, None), CODING_POLICIES.clone());
        facts.gate.halted = true;
        prop_assert_eq!(verdict(&facts, &asked).answer.reason, "kill_switch");
    }
}
