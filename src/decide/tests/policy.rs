//! The policy layer.

use super::*;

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
