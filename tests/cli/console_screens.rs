//! The console's Now, run and Policy screens, in Chromium.

use crate::{browser::*, receiver::Receiver, world::*};

impl Browser {
    /// Checks a page on a phone and on a desktop. Both windows are tall, so that a picture has all of it.
    fn check_at_both_widths(&self, name: &str) {
        for (size, (width, _)) in [("phone", PHONE), ("desktop", DESKTOP)] {
            self.resize((width, 2400));
            self.check(&format!("{name}-{size}"));
        }
    }

    fn text_of(&self, id: &str) -> String {
        self.run(&format!("return document.getElementById('{id}').innerText"))
            .text()
    }

    fn focus(&self, selector: &str) {
        self.run(&format!("document.querySelector('{selector}').focus()"));
    }
}

#[test_with::executable(chromedriver, bwrap, curl)]
#[test]
fn a_person_reads_a_run_revokes_what_is_live_and_narrows_their_policy() {
    let world = World::new();
    // The run's one host is a server of the test's own.
    let decoy = Receiver::start();
    let port = url::Url::parse(&decoy.url).unwrap().port().unwrap();
    let script = format!(
        "delegation exec -- touch notes.txt; printf '<b>bold\\342\\200\\256\\n' > notes.txt; curl -s -d x localhost:{port}; curl -s http://unlisted.test/
        delegation exec -- cat ~/.ssh/decoy; delegation exec --action service.deploy --destination prod/web -- true; true"
    );
    world.ok(&world.boxed_line(
        &format!("--objective '<i>Tidy the notes' --allow-host localhost:{port}"),
        &script,
    ));

    let agent = world.mint("--max-actions 300");
    let asked = agent.asks("action begin -- 'rm -rf out'");
    let sign = world.exits(&format!("proposal approve {asked} --always"), 75)["hint"].text();
    world.ok(sign.strip_prefix("delegation ").unwrap());
    let worker = agent
        .leased("run_long", "--max-actions 200", "10m")
        .keyless();
    let server = world.serve();
    for _ in 0..105 {
        server.send(&worker, "POST check", &json!({ "action": "shell.read" }));
    }
    let asked = worker.asks("action begin -- 'npm publish'");
    world.ok(&format!(
        "proposal reject {asked} --reason 'not before review'"
    ));

    // Otherwise `console` would give a link to that server, which shows no diffs.
    drop(server);
    let (console, browser) = (world.console(), Browser::start(&world, PHONE));
    browser.open(&console.url);
    browser.tap("Now");
    browser.see("Recent runs");
    let runs = browser.text_of("runs");
    assert!(
        runs.contains("200 actions left") && runs.contains("no box") && !runs.contains("Tidy"),
        "{runs}"
    );
    assert!(browser.text_of("grants").contains("300 actions left"));
    browser.check_at_both_widths("now");

    browser.tap("<i>Tidy the notes");
    let shown = browser.see("+<b>bold\\u{202e}");
    for expected in [
        "fs.write at",
        "succeeded",
        "excluded",
        "service.deploy to prod/web",
        "withdrawn, because its run ended",
        "1 added",
    ] {
        assert!(shown.contains(expected), "{expected} is not in {shown}");
    }
    let hosts = browser.text_of("hosts");
    assert!(
        hosts.contains(&format!("localhost:{port}")) && hosts.contains("let through"),
        "{hosts}"
    );
    assert!(
        hosts.contains("unlisted.test") && hosts.contains("not reached"),
        "{hosts}"
    );
    browser.check_at_both_widths("run");

    browser.go("/console/runs/run_long");
    browser.see("who said: \"not before review\"");
    assert!(browser.text_of("questions").contains("npm publish"));
    let first = browser.text_of("timeline").matches("shell.read").count();
    browser.tap("Later");
    browser.see("Earlier");
    assert!(
        first < 100 && first + browser.text_of("timeline").matches("shell.read").count() == 105
    );

    browser.tap("Policy");
    browser.fill("command", &format!("touch a{ENTER}"));
    browser.see("Allowed: fs.write");
    let entries = world.log().len();
    browser.fill("deny", "fs.write");
    browser.tap("Deny it");
    browser.see("Denied: fs.write");
    assert!(
        browser
            .text_of("refused")
            .contains("In the member policy, fs.write is on the deny list")
    );
    assert_eq!(world.log().len(), entries + 1);
    assert_eq!(agent.decides("check -- 'touch a'"), "denied");
    browser.check_at_both_widths("policy");

    browser.tap("Now");
    browser.see("Recent runs");
    for (list, once_revoked) in [
        ("rules", "No standing rule is in force"),
        ("runs", "No grant is live"),
    ] {
        browser.focus(&format!("#{list} .revoke summary"));
        browser.press(&format!("{ENTER}{TAB}{ENTER}"));
        browser.see(once_revoked);
    }
    assert_eq!(agent.decides("check --action fs.read"), "revoked");
}

#[test_with::executable(chromedriver)]
#[test]
fn on_a_server_a_member_sees_only_their_own_and_none_of_its_files_and_an_auditor_has_no_buttons() {
    let admin = World::new();
    let (member, auditor) = (
        admin.colleague("member", "--label member"),
        admin.colleague("auditor", "--role auditor"),
    );
    let founder = admin.json("principal list")["principals"][0]["principal_ref"].text();
    let rule = format!(
        "[groups]\nrelease = ['{founder}']\n[[approvals]]\nactions = ['service.deploy']\nby = 'release'\n"
    );
    admin.apply(&format!("{}\n{rule}", admin.ok("policy show")), "");
    admin.mint("").leased("run_of_admin", "", "10m");
    let script = admin.write("decoy.sh", "npm publish");
    let link = admin.path("decoy-link");
    std::os::unix::fs::symlink("/decoy-target", &link).unwrap();
    let (server, browser) = (admin.serve(), Browser::start(&admin, DESKTOP));
    let sign_in = |who: &World| {
        let (_, link) = server.send(&who.with_token(""), "POST /console/links", &json!({}));
        browser.open(&link["url"].text());
        browser.see("Nothing waits");
    };

    sign_in(&member);
    browser.go("/console/now");
    assert!(!browser.see("No grant is live").contains("run_of_admin"));
    for address in [
        "/console/runs/run_of_admin".into(),
        format!("/console/policy?person={founder}"),
    ] {
        browser.go(&address);
        browser.see("That cannot be shown");
    }
    let nested = format!("{}true{}", "$(".repeat(1000), ")".repeat(1000));
    for command in [
        format!("sh {script}"),
        format!("cat {link}"),
        format!("git push {link} main"),
        nested,
    ] {
        let query = String::from_iter(url::form_urlencoded::byte_serialize(command.as_bytes()));
        browser.go(&format!("/console/policy?command={query}"));
        let answer = browser.text_of("tried");
        assert!(
            !answer.is_empty()
                && !answer.contains("package.publish")
                && !answer.contains("decoy-target"),
            "{answer}"
        );
    }
    assert!(
        browser
            .text_of("asked")
            .contains("service.deploy takes 1 of release, by approval rule 1")
    );

    browser.post(
        "goog/cdp/execute",
        json!({ "cmd": "Network.clearBrowserCookies", "params": {} }),
    );
    sign_in(&auditor);
    for (address, text) in [
        ("now", "run_of_admin"),
        ("runs/run_of_admin", "machine where it ran"),
        (&format!("policy?person={founder}"), "agent_coder_01"),
    ] {
        browser.go(&format!("/console/{address}"));
        browser.see(text);
        assert_eq!(
            browser.run("return document.querySelectorAll('form[data-call]').length"),
            0
        );
    }
    browser.check_at_both_widths("auditor");
}
