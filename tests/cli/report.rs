//! The report, as a real browser draws it.

use crate::{
    browser::{Browser, DESKTOP, ENTER, PHONE, TAB},
    quorums::Team,
    world::*,
};
use std::fs;

const HOSTILE: &str =
    "</script><img src=x onerror=\"document.title='owned'\"><!--<script>{script}\u{202e}";

/// The report in a browser.
struct Report<'a>(Browser, &'a World);

impl<'a> Report<'a> {
    fn of(world: &'a World) -> Self {
        let report = Self(Browser::start(world, DESKTOP), world);
        report.open("");
        report
    }

    fn open(&self, filters: &str) {
        self.0.open("about:blank");
        self.0.open(&format!(
            "file://{}#{filters}",
            self.1.cwd.join("r.html").display()
        ));
    }

    /// The text of each element that a selector picks.
    fn texts(&self, selector: &str) -> Vec<String> {
        let script = format!(
            "return [...document.querySelectorAll(`{selector}`)].map((it) => it.textContent)"
        );
        serde_json::from_value(self.0.run(&script)).unwrap()
    }

    fn grants(&self) -> Vec<String> {
        self.texts(".grant h3 code")
    }

    /// The entries' numbers, as `audit list -q` prints them.
    fn seqs(&self) -> String {
        let mut seqs = self.texts(".row > code");
        seqs.reverse();
        seqs.join("\n").replace('#', "")
    }

    fn verdict(&self) -> String {
        self.0.run("const it = document.querySelector('#verdict h2'); return `${it.className} ${it.textContent}`").text()
    }
}

fn data(world: &World) -> Value {
    let page = fs::read_to_string(world.cwd.join("r.html")).unwrap();
    serde_json::from_str(
        page.split("application/json\">")
            .nth(1)
            .unwrap()
            .split("</script>")
            .next()
            .unwrap(),
    )
    .unwrap()
}

/// How many entries `audit list` finds with each decision.
fn decisions(world: &World, filter: &str) -> [usize; 3] {
    ["allow", "propose", "deny"].map(|it| {
        world
            .ok(&format!("audit list -q --decision {it} {filter}"))
            .lines()
            .count()
    })
}

#[test_with::executable(chromedriver)]
#[test]
fn the_tree_and_the_filters_give_what_audit_list_does_and_keep_the_focus() {
    let agent = World::new().mint("");
    let (child, pusher) = (agent.mint("--parent"), agent.mint(PUSH));
    agent.race(STEP, 2);
    assert_eq!(agent.decides("check -- ls"), "allowed");
    assert_eq!(
        child.decides("action begin --action fs.delete --asset build"),
        "needs_approval"
    );
    assert_eq!(pusher.decides("check -- touch notes"), "outside_action");
    agent.ok(&format!("grant revoke {}", agent.grant));
    assert_eq!(
        agent.json("audit report --output r.html")["verification"],
        agent.json("audit verify")
    );
    assert_eq!(data(&agent)[1]["counts"], json!(decisions(&agent, "")));

    let report = Report::of(&agent);
    let browser = &report.0;
    assert_eq!(
        report.grants(),
        [&*pusher.grant, &child.grant, &agent.grant]
    );
    assert_eq!(report.texts("#tree ul ul ul code.revoked"), [&*child.grant]);
    assert_eq!(report.seqs(), agent.ok("audit list -q"));
    for grant in [&pusher.grant, &child.grant, &agent.grant] {
        browser.tap(grant);
        let filter = format!("--grant-id {grant}");
        assert_eq!(report.seqs(), agent.ok(&format!("audit list -q {filter}")));
        let [allowed, asked, denied] = decisions(&agent, &filter);
        assert_eq!(
            report.texts(".timeline > span").join(" "),
            format!("life {allowed} allowed {asked} asked {denied} denied")
        );
        assert_eq!(report.grants(), [&**grant]);
    }

    // The focus is still on the chosen grant, whose sub-grant comes next.
    browser.press(&format!("{TAB}{ENTER}"));
    assert_eq!(report.grants(), [&*child.grant]);
    let looks = browser.run(
        "return [document.activeElement, document.querySelector('#tree button')].map((it) => [it.ariaPressed, getComputedStyle(it).backgroundColor])",
    );
    assert!(
        looks[0][0] == "true" && looks[0][1] != looks[1][1],
        "{looks}"
    );
    browser.check("report-chosen");
    browser.tap("Clear");
    browser.fill("text", "9FC");
    browser.press("EB02");
    assert_eq!(
        browser.run("return document.activeElement.value"),
        "9FCEB02"
    );
    assert_eq!(report.grants(), [&*agent.grant]);

    for (filters, only) in [
        ("lane=asked", &child),
        ("level=elevated", &pusher),
        ("status=active", &pusher),
        ("text=elevated: scoped signed by them", &pusher),
        ("text=handed on by", &child),
    ] {
        report.open(filters);
        assert_eq!(report.grants(), [&*only.grant], "{filters}");
    }
    report.open("lane=denied");
    let (refusal, shown) = (
        agent.ok("audit list -q --decision deny"),
        report.texts(".row > *").join(" "),
    );
    report.open(&format!("text={}", shown.replace('#', "%23")));
    assert_eq!(report.seqs(), refusal);
    report.open("to=2020-01-01");
    assert_eq!((report.grants().len(), &*report.seqs()), (0, ""));
}

#[test_with::executable(chromedriver)]
#[test]
fn each_push_in_an_export_is_tied_to_its_proposal_and_to_those_who_answered() {
    let team = Team::new();
    let rules = "[systems.git]\nmax_blast_radius = 'high'\nallow = ['*']\n[systems.fs]\nmax_blast_radius = 'high'\nallow = ['*']
        [[approvals]]\nactions = ['git.push']\nby = 'release'\nquorum = 2\n";
    team.admin.apply(&team.policy(rules), "");
    let agent = team.admin.mint("");
    agent.sh("git init -q -b main; git remote add origin git@example.com:acme/site.git");
    let lines = [
        "git push origin HEAD:refs/heads/fix",
        "git push -f origin HEAD:refs/heads/main",
    ];
    let [fix, main] =
        lines.map(|line| agent.exits(&format!("action begin -- {line}"), 75)["proposal_id"].text());
    team.second.ok(&format!("proposal approve {fix}"));
    team.third.ok(&format!("proposal approve {fix}"));
    team.admin
        .ok(&format!("proposal reject {main} --reason 'not to main'"));
    let intent = agent.ok(&format!("action begin -q -- {}", lines[0]));
    agent.ok(&format!("action finish {intent} --outcome succeeded"));
    agent.exits(
        "check -- sh -c 'touch /outside; git push origin HEAD:refs/heads/late'",
        77,
    );
    agent.sh("delegation audit export --texts > log.jsonl; delegation audit report -o r.html --file log.jsonl");

    let report = Report::of(&agent);
    report.open("text=git.push&lane=denied");
    report
        .0
        .see("fs.write at /outside, with git.push to example.com/acme/site [late]");
    report.open("text=git.push&lane=asked");
    let asked = report.texts(".row > div");
    let named = |who: &World, name| format!("{name} ({:.21})", who.ok("principal whoami -q"));
    for (row, words) in [
        (0, "[forcing main]".into()),
        (
            0,
            format!("{main} rejected by {}", named(&team.admin, "founder")),
        ),
        (1, "[fix]".into()),
        (
            1,
            format!(
                "{fix} signed toward its quorum by {}",
                named(&team.second, "second")
            ),
        ),
        (1, format!("approved by {}", named(&team.third, "third"))),
    ] {
        assert!(asked[row].contains(&words), "{words} in {asked:?}");
    }
    report.0.tap(&fix);
    assert_eq!(
        report.texts(".row > b"),
        [
            "finished", "allowed", "signed", "signed", "asked", "proposed"
        ]
    );
    report.0.check("report-proposal");

    // On a phone, no word that would fit on a line is split. Paths and ids with a mark in them may break at the mark.
    report.open("");
    report.0.resize(PHONE);
    let split = report.0.run(
        "const split = [], walker = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT), range = new Range();
        while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/(?<=^| )\\w{2,24}(?= |$)/g)) {
          range.setStart(walker.currentNode, word.index); range.setEnd(walker.currentNode, word.index + word[0].length);
          if (range.getClientRects().length > 1) split.push(word[0]);
        }
        return split",
    );
    assert_eq!(split, json!([]));
    report.0.check("report-phone");
    report
        .0
        .run("document.getElementById('entries-title').scrollIntoView()");
    report.0.check("report-phone-entries");
}

#[test_with::executable(chromedriver)]
#[test]
fn hostile_labels_and_paths_stay_text() {
    let (world, quoted) = (World::new(), shlex::try_quote(HOSTILE).unwrap());
    world.ok(&format!(
        "agent identity update agent_coder_01 --label {quoted} --approve"
    ));
    let agent = world.within("<img src=y>").mint("--exclude '<img src=z>'");
    agent.ok(&format!("check --action fs.read --asset {quoted}"));
    world.ok("audit report --output r.html");
    let report = Report::of(&world);
    let label = format!(
        "{} (agent_coder_01)",
        HOSTILE.replace('\u{202e}', "\\u{202e}")
    );
    assert!(report.texts("bdi").contains(&label));
    assert!(
        report
            .texts("dd")
            .iter()
            .any(|line| line.contains("<img src=z>"))
    );
    assert_eq!(report.texts("img"), [""; 0]);
    assert!(!report.texts("main")[0].contains('\u{202e}'));
    report.0.check("report-hostile");
}

#[test_with::executable(chromedriver)]
#[test]
fn only_an_anchored_log_is_green_and_a_forged_entry_is_not_applied() {
    let world = World::new();
    let (agent, other) = (world.mint(""), world.mint(""));
    let early = world.ok("audit checkpoint");
    world.ok(&format!("grant revoke {}", agent.grant));
    let revocation = world.log().len();
    other.ok(STEP);
    let (head, export) = (world.ok("audit checkpoint"), world.ok("audit export"));
    world.ok(&format!("audit report -o r.html --checkpoint {head}"));
    let report = Report::of(&world);
    assert!(report.verdict().starts_with("allowed Verified"));

    world.write("site/edited.jsonl", export.replace("commit:", "forged:"));
    for (flags, exit, verdict, grants) in [
        (String::new(), 0, "asked Unanchored:", 2),
        (
            format!("--checkpoint {early}"),
            0,
            "asked Unanchored after entry",
            2,
        ),
        (
            format!("--checkpoint {head}"),
            65,
            "refused Verification failed",
            0,
        ),
    ] {
        world.exits(
            &format!("audit report -o r.html --file edited.jsonl {flags}"),
            exit,
        );
        report.open("");
        assert!(
            report.verdict().starts_with(verdict),
            "{}",
            report.verdict()
        );
        assert_eq!(report.grants().len(), grants);
    }

    // The forger makes it the other grant that was revoked.
    let forgery = format!(
        "UPDATE log SET line = replace(line, '{}', '{}')",
        agent.grant, other.grant
    );
    for change in [&*forgery, "DELETE FROM log"] {
        world.tamper(&format!("{change} WHERE seq = {revocation}"));
        assert_eq!(world.exits("audit report -o r.html", 65)["seq"], revocation);
        report.open("");
        assert_eq!(report.verdict(), "refused Verification failed");
        assert_eq!(
            report.texts(".grant .badge:last-child"),
            ["active", "active"]
        );
        assert!(report.seqs().ends_with(&format!("\n{}", revocation - 1)));
    }
    report.0.check("report-failed");
}

#[test]
fn it_takes_an_export_and_a_period_and_replaces_only_a_page() {
    let (world, log) = (
        World::empty(),
        format!("'{PROJECT}/tests/formats/1/log.jsonl'"),
    );
    for (period, grants) in [
        ("", 5),
        ("--until 2026-01-05", 0),
        ("--since 2026-01-05T10:20:00Z", 2),
    ] {
        world.ok(&format!(
            "audit report --output r.html --file {log} {period}"
        ));
        assert_eq!(
            data(&world)[1]["grants"].as_array().unwrap().len(),
            grants,
            "{period}"
        );
    }
    world.refused(
        &format!("audit report -o r.html --file {log} --since 2026-01-05 --until 2026-01-05"),
        "invalid_input",
    );
    let kept = world.write("site/evidence.jsonl", "kept");
    world.refused(
        &format!("audit report --output {kept} --file {log}"),
        "conflict",
    );
    assert_eq!(fs::read_to_string(kept).unwrap(), "kept");
}

#[test]
fn a_grant_is_shown_as_blocked_while_it_is_and_ends_only_once() {
    let (world, grants) = (World::new(), |world: &World| {
        data(world)[1]["grants"].clone()
    });
    let (brief, _lasting) = (world.mint("--ttl 1s"), world.mint(""));
    eventually(|| (brief.shown()["status"] == "expired").then_some(()));
    world.sh(
        "delegation agent identity suspend agent_coder_01 && delegation audit report -o r.html",
    );
    assert!(
        grants(&world)[0]["blocked"].text().contains("suspended")
            && grants(&world)[1]["blocked"].is_null()
    );
    world
        .sh("delegation agent identity revoke agent_coder_01 && delegation audit report -o r.html");
    assert_eq!(
        [&grants(&world)[0]["status"], &grants(&world)[1]["status"]],
        ["revoked", "expired"]
    );
}
