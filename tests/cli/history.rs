//! History in the console, as a real browser draws it.

use crate::{
    browser::{Browser, DESKTOP, ENTER, PHONE, TAB},
    world::*,
};

/// The entries' numbers, as `audit list -q` prints them.
fn seqs(browser: &Browser) -> String {
    let script = "return [...document.querySelectorAll('.entries .seq')].map((it) => it.text.slice(1)).reverse().join('\\n')";
    browser.run(script).text()
}

#[test_with::executable(chromedriver)]
#[test]
fn history_gives_the_rows_of_audit_list_and_the_chain_behind_each() {
    let world = World::new();
    let member = world.colleague("member", "--label member");
    let agent = world.mint("--max-actions 0");
    agent.race(STEP, 45);
    let worker = agent.leased("run_a", "", "10m");
    let proposal = worker.asks("action begin -- rm -r build");
    world.ok(&format!("proposal approve {proposal}"));
    worker.ok("action begin -- rm -r build");
    agent.exits("check -- touch '/<img src=x>\u{202e}'", 77);

    let console = world.console();
    let browser = Browser::start(&world, DESKTOP);
    browser.open(&console.url);
    browser.tap("History");
    browser.see("/<img src=x>\\u{202e}");
    let newest = world.json("audit list --limit 50");
    assert_eq!(seqs(&browser), world.ok("audit list -q --limit 50"));
    browser.check("history");
    browser.tap("Older");
    browser.see("Newest");
    assert_eq!(
        seqs(&browser),
        world.ok(&format!("audit list -q --cursor {}", newest["next_cursor"]))
    );

    let of_grant = format!("grant_id={}&action=fs.delete", agent.grant);
    for query in [
        "decision=deny",
        "run_ref=run_a",
        "principal=member",
        "agent=agent_coder_01&decision=allow",
        "until=2020-01-01",
        &of_grant,
    ] {
        browser.go(&format!("/console/history?{query}"));
        let flags = format!("--{query}")
            .replace('&', " --")
            .replace("_id=", "-id=")
            .replace("_ref=", "-ref=");
        assert_eq!(
            seqs(&browser),
            world.ok(&format!("audit list -q {flags}")),
            "{query}"
        );
    }
    browser.check("history-filters");
    for (query, refusal) in [("since=soon", "`since`"), ("after=3", "no filter `after`")] {
        browser.go(&format!("/console/history?{query}"));
        browser.see(refusal);
    }

    // By keyboard, from the search box to the newest entry that it finds.
    browser.resize(PHONE);
    browser.go("/console/history");
    browser.fill("grep", &format!("RM -r{ENTER}"));
    browser.see("Clear");
    assert_eq!(seqs(&browser), world.ok("audit list -q --grep 'rm -r'"));
    browser.check("history-phone");
    browser.fill("grep", "");
    browser.press(&format!("{}{ENTER}", TAB.repeat(5)));
    let page = browser.see("The chain of authority");
    assert!(
        page.contains("consented that agent_coder_01")
            && page.contains(&format!("once, in {proposal}")),
        "{page}"
    );
    let links =
        browser.run("return [...document.querySelectorAll('.links a')].map((it) => it.pathname)");
    assert_eq!(
        links,
        json!([
            format!("/console/proposals/{proposal}"),
            "/console/runs/run_a",
            "/console/history"
        ])
    );
    browser.check("entry-phone");
    browser.resize(DESKTOP);
    browser.check("entry");

    let entry = browser.run("return location.pathname").text();
    browser.open("about:blank");
    let link = member.ok("console -q");
    browser.open(&link);
    eventually(|| {
        let own = member.ok("principal whoami -q");
        let script = "return document.body?.dataset.principal ?? ''";
        (browser.run(script) == own).then_some(())
    });
    browser.go("/console/history");
    assert_eq!(seqs(&browser), world.ok("audit list -q --principal member"));
    browser.go(&entry);
    assert!(!browser.see("no such entry").contains("rm -r"));
}
