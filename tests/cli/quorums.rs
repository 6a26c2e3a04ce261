//! Approval rules: an action that takes several people, and a policy that guards itself.

use crate::{start_terminal::Typing, verify::relink, world::*};

const SERVICE: &str =
    "[systems.service]\nmax_blast_radius = 'high'\nallow = ['*']\nautonomous = ['deploy']
    [systems.shell]\nmax_blast_radius = 'high'\nallow = ['*']
    [systems.message]\nmax_blast_radius = 'high'\nallow = ['*']\n";
pub const TWO_FOR_PROD: &str =
    "[[approvals]]\nactions = ['service.deploy']\ndestinations = ['prod/**']
    by = 'release'\nquorum = 2\nnot_requester = true\n";
const GUARDED: &str = "[[approvals]]\nchanges = ['policy', 'principals']\nby = 'release'\nquorum = 2\nnot_requester = true\n";
pub const DEPLOY: &str = "action begin --action service.deploy --destination prod/web";
const NAMED: &str = "--level scoped --action service.deploy";
const MISMATCH: &str = "DELEGATION_PRINCIPAL_MISMATCH";

/// An admin, whose agent asks, and two others. All three are in the group.
pub struct Team {
    pub admin: World,
    pub second: World,
    pub third: World,
}

impl Team {
    pub fn new() -> Self {
        let admin = World::new();
        let (second, third) = (
            admin.colleague("second", "--label second"),
            admin.colleague("third", "--label third"),
        );
        admin.apply(SERVICE, "");
        Self {
            admin,
            second,
            third,
        }
    }

    pub fn policy(&self, rules: &str) -> String {
        let refs =
            [&self.admin, &self.second, &self.third].map(|who| who.ok("principal whoami -q"));
        format!("{SERVICE}[groups]\nrelease = {}\n{rules}", json!(refs))
    }

    pub fn under(rules: &str) -> Self {
        let team = Self::new();
        team.admin.apply(&team.policy(rules), "");
        team
    }

    /// The two others sign. The first leaves it waiting.
    #[track_caller]
    fn sign(&self, id: &str) {
        assert_eq!(self.second.sign(id)["status"], "waiting_approval");
        assert_eq!(self.third.sign(id)["status"], "approved");
    }
}

impl World {
    /// Approves a proposal, with its phrase if it has one.
    #[track_caller]
    fn sign(&self, id: &str) -> Value {
        let phrase = self.json(&format!("proposal show {id}"))["confirmation"].clone();
        self.json(&format!(
            "proposal approve {id} --confirm '{}'",
            phrase.as_str().unwrap_or("")
        ))
    }

    /// Signs for the like of a waiting action, by `--similar` or `--always`.
    #[track_caller]
    fn sign_for_more(&self, id: &str, how: &str) -> Value {
        let hint = self.exits(&format!("proposal approve {id} {how}"), 75)["hint"].text();
        self.json(hint.strip_prefix("delegation ").unwrap())
    }
}

#[test]
fn two_others_sign_and_the_action_runs_once() {
    let team = Team::under(TWO_FOR_PROD);
    let agent = team.admin.mint("");
    let id = agent.asks(DEPLOY);
    let approve = format!("proposal approve {id}");
    assert!(
        team.admin
            .refused(&approve, MISMATCH)
            .contains("the requester does not count")
    );
    team.admin
        .colleague("outsider", "")
        .refused(&approve, MISMATCH);

    assert!(
        team.second
            .ok(&approve)
            .ends_with("it needs 1 more of release")
    );
    assert!(
        team.second
            .refused(&approve, MISMATCH)
            .contains("count once")
    );
    assert_eq!(agent.asks(DEPLOY), id);
    let card = team.admin.ok(&format!("proposal show {id}"));
    for row in [
        "Needs     2 of release, by approval rule 1",
        "May sign  third (",
        "Signed    second (",
    ] {
        assert!(card.contains(row), "{card}");
    }

    team.third.ok(&approve);
    assert_eq!(agent.decides(DEPLOY), "approved");
    let again = agent.asks(DEPLOY);
    team.second.sign(&again);
    team.third.ok(&format!("proposal reject {again}"));
    assert_eq!(agent.decides(DEPLOY), "rejected");

    let staging = agent.asks("action begin --action service.deploy --destination staging/web");
    assert_eq!(team.admin.sign(&staging)["status"], "approved");
    team.admin.ok("audit verify");
}

#[test]
fn what_was_signed_before_the_rule_no_longer_counts() {
    let team = Team::new();
    let elevated = team.admin.mint(&format!("{NAMED} --destination '**'"));
    let [once, similar, always] = ["", "", ""].map(|flags| team.admin.mint(flags));
    team.admin.sign(&once.asks(DEPLOY));
    team.admin.sign_for_more(&similar.asks(DEPLOY), "--similar");
    team.admin.sign_for_more(&always.asks(DEPLOY), "--always");
    let check = DEPLOY.replace("action begin", "check");
    let agents = [
        &elevated,
        &elevated.holding(&elevated.json("grant mint --parent")),
        &once,
        &similar,
        &always,
    ];
    agents.iter().for_each(|agent| drop(agent.json(&check)));

    team.admin.apply(&team.policy(TWO_FOR_PROD), "");
    for agent in agents {
        let id = agent.asks(DEPLOY);
        assert_eq!(
            team.admin.json(&format!("proposal show {id}"))["quorums"][0]["needed"],
            2
        );
    }
    for place in ["prod", "PROD/Web", "'*'"] {
        elevated.exits(
            &format!("check --action service.deploy --destination {place}"),
            75,
        );
    }
    elevated.json("check --action service.deploy --destination staging/web");
    team.admin.ok("audit verify");
}

#[test]
fn a_grant_that_names_the_action_takes_the_quorum_in_its_place() {
    let team = Team::under(TWO_FOR_PROD);
    for wider in ["'**'", "'p*/web'", "prod"] {
        let waiting = team
            .admin
            .exits(&format!("grant mint {NAMED} --destination {wider}"), 75);
        assert_eq!(waiting["quorums"][0]["group"], "release", "{wider}");
    }
    team.admin
        .mint(&format!("{NAMED} --destination 'staging/*'"));

    let waiting = team
        .admin
        .exits(&format!("grant mint {NAMED} --destination 'prod/*'"), 75);
    team.sign(&waiting["proposal_id"].text());
    let agent = team
        .admin
        .with("DELEGATION_BEARER", waiting["bearer"].text());
    assert_eq!(agent.decides(DEPLOY), "allowed");
    assert_eq!(
        agent
            .holding(&agent.json("grant mint --parent"))
            .decides(DEPLOY),
        "allowed"
    );

    // What the rule does not bind keeps its own approver.
    let more = team.admin.exits(
        &format!("grant mint {NAMED} --action message.send --destination 'prod/*'"),
        75,
    );
    let id = more["proposal_id"].text();
    team.second.sign(&id);
    assert_eq!(team.third.sign(&id)["status"], "waiting_approval");
    assert_eq!(team.admin.sign(&id)["status"], "approved");
    team.admin.ok("audit verify");
}

#[test]
fn similar_actions_and_a_standing_rule_take_the_quorum_too() {
    let team = Team::under(TWO_FOR_PROD);
    for (how, reason) in [("--similar", "approved"), ("--always", "standing_rule")] {
        let agent = team.admin.mint("");
        let id = agent.asks(DEPLOY);
        team.admin
            .refused(&format!("proposal approve {id} {how}"), MISMATCH);
        let more = team.second.sign_for_more(&id, how);
        assert_eq!(agent.asks(DEPLOY), id);
        assert_eq!(
            team.third.sign(&more["proposal_id"].text())["status"],
            "approved"
        );
        assert_eq!([agent.decides(DEPLOY), agent.decides(DEPLOY)], [reason; 2]);
    }
    team.admin.ok("audit verify");
}

#[test]
fn a_lone_admin_cannot_lift_a_guarded_policy_or_enrol_a_friend() {
    let team = Team::under(&format!("{TWO_FOR_PROD}{GUARDED}"));
    let open = team.admin.write("open.toml", SERVICE);
    team.admin
        .with("DELEGATION_HOME", team.admin.path("friend"))
        .ok("init --no-passphrase");
    let enrol = format!(
        "principal add --public-key {} --approve",
        team.admin.path("friend/key.pub")
    );
    for line in [
        &enrol,
        "policy delete",
        &format!("policy apply {open} --approve"),
    ] {
        assert_eq!(
            team.admin.json(line)["status"],
            "waiting_approval",
            "{line}"
        );
    }
    assert!(
        team.admin
            .run(&format!("-q {enrol}"))
            .err
            .contains("not in force yet")
    );
    let cause = team
        .admin
        .refused("principal remove third", "DELEGATION_POLICY_FORBIDDEN");
    assert!(cause.contains("too few would be left"), "{cause}");

    // A key for a member of the group would be that member's signature. Their own second key is theirs to add, and counts once.
    let add_key = format!(
        "principal key add --public-key {} --approve",
        team.admin.path("friend/key.pub")
    );
    assert_eq!(
        team.admin.json(&format!("{add_key} --principal second"))["status"],
        "waiting_approval"
    );
    assert_eq!(team.second.json(&add_key)["status"], "approved");
    let deploy = team.admin.mint("").asks(DEPLOY);
    team.second.sign(&deploy);
    let second_key = team
        .second
        .with("DELEGATION_KEY", team.admin.path("friend/key"));
    assert!(
        second_key
            .refused(&format!("proposal approve {deploy}"), MISMATCH)
            .contains("count once")
    );

    let id = team.second.json(&format!("policy apply {open}"))["proposal_id"].text();
    assert!(
        team.third
            .refused(&format!("proposal approve {id}"), MISMATCH)
            .contains("an admin signs")
    );
    team.admin.sign(&id);
    team.sign(&id);
    assert!(!team.admin.ok("policy show").contains("approvals"));
    team.admin.ok("audit verify");
}

/// Gives a principal a new key in place of the one that they sign with.
fn replace_key(team: &Team, who: &World) -> World {
    team.admin
        .with("DELEGATION_HOME", who.path("renewed"))
        .ok("init --no-passphrase");
    let (new, keys) = (who.path("renewed/key"), who.json("principal key list"));
    who.ok(&format!(
        "principal key add --public-key {new}.pub --approve"
    ));
    let renewed = who.with("DELEGATION_KEY", new);
    renewed.ok(&format!(
        "principal key remove {}",
        keys["keys"][0]["key_id"].text()
    ));
    renewed
}

#[test]
fn a_signature_stops_counting_when_its_key_is_removed() {
    let team = Team::under(TWO_FOR_PROD);
    let [waits, approved] = ["", ""].map(|flags| team.admin.mint(flags));
    let id = waits.asks(DEPLOY);
    team.second.sign(&id);
    let unused = approved.asks(DEPLOY);
    team.sign(&unused);
    let mint = team
        .admin
        .exits(&format!("grant mint {NAMED} --destination 'prod/*'"), 75);
    team.sign(&mint["proposal_id"].text());
    let named = team.admin.with("DELEGATION_BEARER", mint["bearer"].text());
    let before = team.admin.log().len();
    let uses = [&named, &approved].map(|agent| agent.json(DEPLOY));
    team.sign(&approved.asks(DEPLOY));

    let second = replace_key(&team, &team.second);
    for agent in [&approved, &named] {
        agent.asks(DEPLOY);
    }
    assert_eq!(team.third.sign(&id)["status"], "waiting_approval");
    let log = team.admin.log();
    assert_eq!(second.sign(&id)["status"], "approved");
    assert_eq!(waits.decides(DEPLOY), "approved");
    team.admin.ok("audit verify");

    let mut approved_alone = log.clone();
    approved_alone.last_mut().unwrap()["type"] = json!("proposal.approved");
    let mut used_later = log.clone();
    let mut again = log[before].clone();
    assert_eq!(again["intent_id"], uses[0]["intent_id"]);
    again["intent_id"] = json!(again["intent_id"].text() + "0");
    (again["seq"], again["at"]) = (json!(log.len() + 1), log.last().unwrap()["at"].clone());
    used_later.push(again);
    for (forged, said) in [
        (approved_alone, "short of its quorum"),
        (used_later, "without 2 of release"),
    ] {
        let cause = team
            .admin
            .refused(&relink(&team.admin, &forged), "verification_failed");
        assert!(cause.contains(said), "{cause}");
    }
}

#[test]
fn a_change_starts_again_when_its_requesters_key_is_removed() {
    let team = Team::under(GUARDED);
    let id = team.admin.json("policy delete")["proposal_id"].text();
    team.second.sign(&id);
    let admin = replace_key(&team, &team.admin);
    team.third
        .refused(&format!("proposal approve {id}"), MISMATCH);
    assert_eq!(admin.sign(&id)["status"], "waiting_approval");
    team.sign(&id);
    admin.ok("audit verify");
}

#[test]
fn a_policy_that_could_never_be_met_is_refused() {
    let team = Team::new();
    let stranger = format!("uid_hash:{}", "a".repeat(64));
    let rule = |more: &str| format!("[[approvals]]\nby = 'release'\n{more}\n");
    for (policy, flags, said) in [
        (
            team.policy(&rule("actions = ['*']\nquorum = 4")),
            "",
            "takes 4 members",
        ),
        (
            team.policy(&rule("actions = ['*']\nquorum = 0")),
            "",
            "line",
        ),
        (
            team.policy(&rule("quorum = 2")),
            "",
            "either `actions` or `changes`",
        ),
        (
            team.policy(&rule(
                "changes = ['policy']\nquorum = 3\nnot_requester = true",
            )),
            "",
            "takes 4 members",
        ),
        (rule("actions = ['*']"), "", "no group `release`"),
        (
            format!(
                "groups.release = ['{stranger}']\n{}",
                rule("actions = ['*']")
            ),
            "",
            "has 0 who can sign",
        ),
        (
            team.policy(TWO_FOR_PROD),
            "--member me",
            "only the org's policy",
        ),
    ] {
        let file = team.admin.write("bad.toml", &policy);
        let cause = team
            .admin
            .refused(&format!("policy apply {file} {flags}"), "invalid_input");
        assert!(cause.contains(said), "{policy}: {cause}");
    }
}

#[test]
fn verify_holds_each_approval_and_action_to_the_policy_of_that_moment() {
    let team = Team::under(TWO_FOR_PROD);
    let agent = team.admin.mint("");
    team.sign(&agent.asks(DEPLOY));
    agent.json(DEPLOY);
    let log = team.admin.log();
    team.admin.apply(SERVICE, "");
    team.admin.ok("audit verify");

    let first_signature = log
        .iter()
        .position(|entry| entry["type"] == "proposal.signed")
        .unwrap();
    let mut approved_alone = log[..=first_signature].to_vec();
    approved_alone[first_signature]["type"] = json!("proposal.approved");
    let mut unasked = log.clone();
    unasked
        .last_mut()
        .unwrap()
        .as_object_mut()
        .unwrap()
        .remove("proposal_id");
    for (forged, said) in [
        (approved_alone, "short of its quorum"),
        (unasked, "without 2 of release"),
    ] {
        let cause = team
            .admin
            .refused(&relink(&team.admin, &forged), "verification_failed");
        assert!(cause.contains(said), "{cause}");
    }
}

#[test]
fn a_card_that_needs_other_people_says_whom_it_waits_for() {
    let team = Team::under(TWO_FOR_PROD);
    let script =
        "delegation exec --action service.deploy --destination prod/web -- true; echo status $?";
    let mut terminal = team.admin.terminal(&team.admin.start_line("", script));
    let card = terminal.see("It waits for 2 of release.");
    assert!(
        card.contains("May sign") && card.contains("third ("),
        "{card}"
    );
    team.sign(&team.admin.waiting_action());
    terminal.see("status 0");
    terminal.exp_eof().unwrap();
}
