use super::*;
use crate::decide::exclusions::Exclusions;

const ALLOW: &str = "allowed";
const ASK: &str = "needs_approval";
const UNNAMED: &str = "outside_action";

fn reason(terms: Value, request: &Request) -> String {
    verdict(&facts(grant(terms, None), policies(CODING, "")), request)
        .answer
        .reason
}

#[test]
fn every_cell_of_the_level_table() {
    let actions = [
        "fs.read",
        "fs.write",
        "fs.delete",
        "shell.unknown",
        "git.push",
        "mission.expand",
        "agent.modify",
    ];
    for (level, unnamed, named) in [
        (
            "attended",
            [ALLOW, ASK, ASK, ASK, ASK, ASK, ASK],
            [ALLOW, ASK, ASK, ASK, ASK, ASK, ASK],
        ),
        (
            "bounded",
            [ALLOW, ALLOW, ASK, ASK, ASK, ASK, ASK],
            [ALLOW, ALLOW, ASK, ASK, ASK, ASK, ASK],
        ),
        (
            "scoped",
            [ALLOW, UNNAMED, UNNAMED, UNNAMED, UNNAMED, UNNAMED, UNNAMED],
            [ALLOW; 7],
        ),
        (
            "operational",
            [ALLOW, UNNAMED, UNNAMED, UNNAMED, UNNAMED, ASK, ASK],
            [ALLOW, ALLOW, ALLOW, ALLOW, ALLOW, ASK, ASK],
        ),
        (
            "full",
            [ALLOW, ALLOW, ASK, ASK, UNNAMED, UNNAMED, UNNAMED],
            [ALLOW; 7],
        ),
    ] {
        let row = |names: &[&str]| {
            let terms =
                json!({ "level": level, "actions": names, "destinations": ["github.com/acme/*"] });
            actions.map(|action| reason(terms.clone(), &request(action, json!({}))))
        };
        assert_eq!(row(&[]), unnamed, "{level}");
        assert_eq!(row(&actions), named, "{level}, named");
        let wild = row(&["*"]);
        assert_eq!(
            (&*wild[1], wild[2..].join(" ")),
            (named[1], unnamed[2..].join(" ")),
            "{level}, wildcard"
        );
    }
}

#[test]
fn a_destination_matches_only_itself() {
    let terms = json!({ "level": "full", "actions": ["git.push"], "destinations": ["github.com/acme/*", "*.acme.dev"] });
    let push = |to: Value| {
        reason(
            terms.clone(),
            &request("git.push", json!({ "destination": to })),
        )
    };
    for near in [
        "git@github.com:acme/site.git",
        "https://GITHUB.com/acme/docs/",
        "api.acme.dev",
    ] {
        assert_eq!(push(json!(near)), ALLOW, "{near}");
    }
    for far in [
        "github.com.evil.example/acme/site",
        "evilgithub.com/acme/site",
        "https://github.com@evil.example/acme/site",
        "github.com/acme-evil/site",
        "github.com/acme/site/deeper",
        "github.com/acme/../evil/site",
        "github.com:8443/acme/site",
        "evil.example/.acme.dev",
        "evil.example?.acme.dev",
    ] {
        assert_eq!(push(json!(far)), "outside_destination", "{far}");
    }
    assert_eq!(push(Value::Null), "outside_destination");
    assert_eq!(
        reason(terms, &request("git.push", json!({ "repeated": true }))),
        ASK
    );
}

#[test]
fn changes_stay_inside_the_assets_or_scratch() {
    let scratch = policies(
        &format!("scratch = ['/tmp']\n{CODING}"),
        "scratch = ['/var']",
    );
    let (some, none) = (
        facts(grant(json!({}), None), scratch.clone()),
        facts(grant(json!({ "assets": [] }), None), scratch),
    );
    for (facts, action, path, expected) in [
        (&some, "fs.write", "/work/site/a/b", ALLOW),
        (&some, "fs.write", "/tmp/a", ALLOW),
        (&some, "fs.read", "/etc/hosts", ALLOW),
        (&some, "agent.modify", "/home/me/.claude", ASK),
        (&some, "fs.write", "/work/site-old", "outside_asset"),
        (&some, "fs.write", "/work/site/../other", "outside_asset"),
        (&some, "fs.write", "/var/a", "outside_asset"),
        (&some, "git.push", "/work", "outside_asset"),
        (&none, "fs.write", "/tmp/a", "outside_asset"),
        (&none, "fs.read", "/tmp/a", ALLOW),
    ] {
        assert_eq!(
            verdict(facts, &request(action, json!({ "path": path })))
                .answer
                .reason,
            expected,
            "{action} {path}"
        );
    }
}

#[test]
fn an_exclusion_covers_what_lies_under_it_and_what_would_reach_it() {
    for (exclusion, act, excluded) in [
        ("fs.read", json!({}), true),
        ("fs.*", json!({}), true),
        ("git.push", json!({ "recursive": true }), false),
        ("github.com/acme", json!({}), true),
        ("https://GitHub.com/Acme/*", json!({}), true),
        (
            "github.com",
            json!({ "destination": "github.com:8443/x" }),
            true,
        ),
        ("github.com/acme/si", json!({}), false),
        ("github.com/acme/prod", json!({ "recursive": true }), false),
        ("secrets", json!({ "path": "/work/site/secrets/a/b" }), true),
        ("secrets/**", json!({ "path": "/work/site/secrets" }), true),
        ("./secrets/", json!({ "recursive": true }), true),
        (
            "secrets/",
            json!({ "path": "/work/site/src", "recursive": true }),
            false,
        ),
        (
            "secrets/",
            json!({ "path": "/work/site/secrets-not" }),
            false,
        ),
        ("*.pem", json!({ "path": "/work/site/deep/KEY.PEM" }), true),
        ("**/*.pem", json!({ "path": "/etc/ssl/key.pem" }), true),
        (
            "conf/*.key",
            json!({ "path": "/work/site/conf/a.key" }),
            true,
        ),
        (
            "conf/*.key",
            json!({ "path": "/work/site/conf/a.txt" }),
            false,
        ),
        ("work", json!({ "path": "/work/site/a" }), false),
        ("/etc", json!({ "spelled": "/etc/hosts" }), true),
        ("~/.gnupg", json!({ "path": "/home/me/.gnupg/key" }), true),
        (
            "~/.gnupg",
            json!({ "path": "/home", "recursive": true }),
            true,
        ),
        ("~/.gnupg", json!({ "path": "/home/me" }), false),
        (
            "conf/key",
            json!({ "path": "/work/site/a/conf/key" }),
            false,
        ),
        (
            "./secrets",
            json!({ "path": "/work/site/a/secrets" }),
            false,
        ),
        ("/", json!({}), true),
        ("/etc", json!({ "path": "/work/site/etc" }), false),
        ("~", json!({ "path": "/work/site/a" }), false),
    ] {
        let reason = reason(
            json!({ "level": "full", "exclusions": [exclusion] }),
            &request("fs.read", act.clone()),
        );
        assert_eq!(
            reason,
            if excluded { "excluded" } else { ALLOW },
            "{exclusion} on {act}"
        );
    }
}

#[test]
fn a_folder_is_searched_only_where_an_exclusion_could_match_in_it() {
    for (exclusion, folder, searched, found) in [
        ("git.push", "/work/site/src", false, "/work/site/git.push"),
        ("*.pem", "/elsewhere", true, "/elsewhere/a/key.pem"),
        ("/etc/ssl", "/etc", true, "/etc/ssl"),
        ("/etc/ssl", "/etc/ssl/certs", false, "/etc/ssl/certs/a"),
        ("/etc/*/key", "/etc/ssl", true, "/etc/ssl/key"),
        ("/etc/*/key", "/var", false, "/etc/ssl/key"),
        // With no word of whose home is meant, anybody's is.
        ("~/.gnupg", "/home", true, "/home/anybody/.gnupg"),
    ] {
        let exclusions = Exclusions::of(
            &grant(json!({ "exclusions": [exclusion] }), None),
            &Policies::default(),
        );
        let excluder = exclusions.compile(&[]);
        assert_eq!(
            excluder.needs_search(folder),
            searched,
            "{exclusion} in {folder}"
        );
        assert!(
            excluder.excludes_found(found) && !excluder.excludes_found("/work/site/other"),
            "{exclusion}"
        );
    }
}

#[test]
fn a_refusal_says_what_would_allow_it() {
    const OUTSIDE: &str = "work inside /work/site, or have the person give you the bearer of a new grant with --asset /srv/app";
    for (action, act, hint) in [
        (
            "git.push",
            json!({ "destination": null }),
            "delegation grant mint --level scoped --action git.push --destination DESTINATION",
        ),
        (
            "fs.write",
            json!({ "destination": null }),
            "delegation grant mint --level scoped --action fs.write",
        ),
        ("fs.write", json!({ "path": "/srv/app/main.rs" }), OUTSIDE),
        ("shell.build", json!({ "path": "/srv/app" }), OUTSIDE),
    ] {
        let facts = facts(
            grant(json!({ "level": "scoped" }), None),
            policies(CODING, ""),
        );
        assert_eq!(
            verdict(&facts, &request(action, act)).answer.hint,
            Some(hint.to_owned())
        );
    }
}

#[test]
fn an_actions_own_name_outranks_a_pattern_and_a_grave_pattern_a_mild_one() {
    let declared = [
        ("desk.note", "read"),
        ("desk.*", "local"),
        ("desk.n*", "destructive"),
    ];
    let declared = declared.map(|(id, class)| {
        format!("actions.'{id}' = {{ class = '{class}', blast_radius = 'low' }}")
    });
    let org = policies(&declared.join("\n"), "");
    let classes = ["desk.note", "desk.nuke", "desk.list", "other.thing"]
        .map(|action| org.rating(action).class);
    assert_eq!(
        classes,
        [
            Class::Read,
            Class::Destructive,
            Class::Local,
            Class::Outward
        ]
    );
}

#[test]
fn every_rule_of_a_policy() {
    const DECLARED: &str = "actions = { 'desk.low' = { class = 'local', blast_radius = 'low' },
        'desk.medium' = { class = 'local', blast_radius = 'medium' }, 'desk.h*' = { class = 'local', blast_radius = 'high' } }";
    let system = |rules: &str| match (rules, rules.contains("max_")) {
        ("", _) => String::new(),
        (_, true) => format!("[systems.desk]\n{}", rules.replace(';', "\n")),
        _ => format!(
            "[systems.desk]\nmax_blast_radius = 'high'\n{}",
            rules.replace(';', "\n")
        ),
    };
    let (all, class) = (
        "allow = ['*']",
        "allow = ['*']; conditions = [{ key = 'class', one_of = ['public'] }]",
    );
    let opted = "allow = ['*']; autonomous = ['high']";
    for (org, member, action, decision, why) in [
        ("", "", "low", "deny", "no [systems.desk]"),
        ("allow = ['medium']", "", "low", "deny", "on no list"),
        (all, "", "low", "allow", "allows"),
        (
            "allow = ['*']; propose = ['low']",
            "",
            "low",
            "propose",
            "org policy proposes",
        ),
        (
            "allow = ['low']; propose = ['low']; deny = ['l*']",
            "",
            "low",
            "deny",
            "deny list",
        ),
        (all, "", "high", "propose", "not autonomous"),
        (all, "", "undeclared", "propose", "not autonomous"),
        (opted, "", "high", "allow", "allows"),
        ("autonomous = ['high']", "", "high", "deny", "on no list"),
        (
            "propose = ['high']; autonomous = ['high']",
            "",
            "high",
            "propose",
            "proposes",
        ),
        (
            "max_blast_radius = 'medium'; allow = ['*']",
            "",
            "medium",
            "allow",
            "allows",
        ),
        (
            "max_blast_radius = 'medium'; allow = ['*']; autonomous = ['high']",
            "",
            "high",
            "deny",
            "ceiling",
        ),
        (
            "max_blast_radius = 'low'; propose = ['*']",
            "",
            "medium",
            "deny",
            "ceiling",
        ),
        (
            "allow = ['*']; conditions = [{ key = 'class', one_of = ['internal'] }]",
            "",
            "low",
            "allow",
            "allows",
        ),
        (class, "", "low", "deny", "fails the condition"),
        (
            "propose = ['*']; conditions = [{ key = 'absent', one_of = ['a'] }]",
            "",
            "low",
            "deny",
            "fails the condition",
        ),
        (
            all,
            "allow = ['medium']",
            "low",
            "deny",
            "member policy, desk.low is on no list",
        ),
        (
            all,
            "propose = ['low']",
            "low",
            "propose",
            "member policy proposes",
        ),
        (
            all,
            "max_blast_radius = 'low'; allow = ['*']",
            "medium",
            "deny",
            "member policy, desk.medium has a medium",
        ),
        (all, class, "low", "deny", "member policy, desk.low fails"),
        (opted, all, "high", "allow", "allows"),
        (all, opted, "high", "propose", "not autonomous"),
        (
            "propose = ['*']",
            all,
            "low",
            "propose",
            "org policy proposes",
        ),
        ("deny = ['low']", all, "low", "deny", "org policy"),
        (
            "deny = ['low']",
            "deny = ['low']",
            "low",
            "deny",
            "org policy",
        ),
        (
            "max_blast_radius = 'low'; allow = ['*']",
            all,
            "medium",
            "deny",
            "ceiling of low",
        ),
        ("", all, "low", "deny", "no [systems.desk]"),
    ] {
        let mut request = request(&format!("desk.{action}"), json!({}));
        request
            .context
            .insert("class".parse().unwrap(), "internal".parse().unwrap());
        let both = policies(
            &format!("{}\n{}", DECLARED.replace('\n', " "), system(org)),
            &system(member),
        );
        let answer = both.answer(&request.acts[0].action, &request, NOON.parse().unwrap());
        assert_eq!(answer.decision.as_str(), decision, "{org} | {member}");
        assert!(
            answer.message.contains(why),
            "{org} | {member}: {}",
            answer.message
        );
    }
    let nothing = verdict(
        &facts(grant(json!({}), None), policies("", CODING)),
        &request("fs.read", json!({})),
    )
    .answer;
    assert_eq!(
        (&*nothing.reason, nothing.code),
        ("denied", Some(Code::PolicyForbidden))
    );
}

#[test]
fn a_window_is_read_in_its_zone_and_may_pass_midnight() {
    for (window, at, open) in [
        (
            "days = ['mon'], from = '09:00', to = '17:00', zone = 'Europe/Paris'",
            "2030-01-07T08:00:00Z",
            true,
        ),
        (
            "days = ['mon'], from = '09:00', to = '17:00', zone = 'Europe/Paris'",
            "2030-01-07T16:00:00Z",
            false,
        ),
        (
            "days = ['mon'], from = '09:00', to = '17:00', zone = 'Europe/Paris'",
            "2030-07-01T07:00:00Z",
            true,
        ),
        ("days = ['tue']", NOON, false),
        ("days = ['tue'], zone = 'Pacific/Auckland'", NOON, true),
        (
            "days = ['mon'], from = '22:00', to = '06:00'",
            "2030-01-08T05:59:00Z",
            true,
        ),
        (
            "days = ['mon'], from = '22:00', to = '06:00'",
            "2030-01-07T05:59:00Z",
            false,
        ),
        ("from = '22:00', to = '06:00'", NOON, false),
        ("from = '12:00', to = '24:00'", "2030-01-07T23:59:59Z", true),
    ] {
        let policy = format!(
            "systems.fs = {{ max_blast_radius = 'low', allow = ['*'], conditions = [{{ {window} }}] }}"
        );
        let request = request("fs.read", json!({}));
        let answer =
            policies(&policy, "").answer(&request.acts[0].action, &request, at.parse().unwrap());
        assert_eq!(
            answer.decision == Disposition::Allow,
            open,
            "{window} at {at}"
        );
    }
}

#[test]
fn a_verdict_is_about_the_act_that_decided_it_or_else_the_gravest() {
    for (actions, expected, why) in [
        (
            ["fs.read", "fs.write"],
            "fs.write",
            "level bounded allows local actions",
        ),
        (
            ["git.push", "fs.read"],
            "git.push",
            "level bounded asks before outward actions",
        ),
    ] {
        let acts = actions
            .iter()
            .flat_map(|action| request(action, json!({})).acts)
            .collect();
        let facts = facts(grant(json!({}), None), policies(CODING, ""));
        let Verdict { act, answer, .. } = verdict(
            &facts,
            &Request {
                acts,
                ..Request::default()
            },
        );
        assert_eq!((&*act.action, &*answer.message), (expected, why));
    }
}

#[test]
fn the_first_layer_that_denies_gives_the_reason() {
    let mut facts = facts(
        grant(
            json!({ "level": "scoped", "exclusions": ["git.push"], "max_cost_usd": 0 }),
            None,
        ),
        policies("", ""),
    );
    let request = request("git.push", json!({ "path": "/elsewhere" }));
    (facts.gate.disabled, facts.gate.halted) = (true, true);
    facts.gate.latest = facts.gate.clock.plus(6);
    fn row(facts: &mut Facts) -> &mut Grant {
        Arc::make_mut(&mut facts.chain.as_mut().unwrap().grant)
    }
    (row(&mut facts).revoked_at, row(&mut facts).expires_at) =
        (NOON.parse().ok(), NOON.parse().unwrap());
    type Mend = fn(&mut Facts);
    let steps: [(&str, Mend); 12] = [
        ("disabled", |facts| facts.gate.disabled = false),
        ("kill_switch", |facts| facts.gate.halted = false),
        ("clock_regressed", |facts| {
            facts.gate.latest = facts.gate.clock.plus(5)
        }),
        ("revoked", |facts| row(facts).revoked_at = None),
        ("expired", |facts| {
            row(facts).expires_at = facts.gate.now().plus(1)
        }),
        ("budget_reached:max_cost_usd", |facts| {
            row(facts).terms.max_cost_usd = "1".parse().unwrap()
        }),
        ("excluded", |facts| row(facts).terms.exclusions.clear()),
        ("denied", |facts| facts.policies = policies(CODING, "")),
        ("outside_asset", |facts| {
            row(facts).terms.assets.extend("/elsewhere".parse())
        }),
        (UNNAMED, |facts| {
            row(facts).terms.actions.extend("git.push".parse())
        }),
        ("outside_destination", |facts| {
            row(facts).terms.destinations.extend("**".parse())
        }),
        (ALLOW, |_| {}),
    ];
    for (expected, mend) in steps {
        assert_eq!(verdict(&facts, &request).answer.reason, expected);
        mend(&mut facts);
    }
}
