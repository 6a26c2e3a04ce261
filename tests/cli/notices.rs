//! Hearing that something waits: by a webhook, and on the desktop.

use crate::{
    receiver::{self, Receiver, SECRET_PATH},
    world::*,
};
use rustix::process::Signal;
use std::fs;

const HOSTILE: &str = "<!channel> @here <https://a.example|x> www.a.example";

/// Files an action that waits, and gives its proposal's id.
fn ask(agent: &World, repository: &str) -> String {
    let line = format!("action begin --action git.push --destination github.com/acme/{repository}");
    agent.exits(&line, 75)["proposal_id"].text()
}

#[test]
fn a_server_posts_what_really_waits_and_what_becomes_of_it() {
    let (receiver, world) = (Receiver::start(), World::new());
    let _server = world.posting_to(&receiver).serve();
    let agent = world.mint("");
    let ids = ["one", "two", "three"].map(|repository| ask(&agent, repository));
    world.ok(&format!("proposal approve {}", ids[0]));
    world.ok(&format!("proposal reject {}", ids[1]));
    // Nothing but the server runs from here until the notice has come.
    world.tamper("UPDATE proposals SET expires_at = created WHERE status = 'waiting_approval'");
    assert_eq!(receiver.notice("proposal.expired")["proposal_id"], ids[2]);
    let elevated = world.mint(PUSH);
    world.ok("stop --reason 'looks wrong'");
    world.ok("resume");
    let left = world.json("agent identity register --kind delegate");

    let posts = eventually(|| Some(receiver.posts()).filter(|posts| posts.len() >= 10));
    let kinds: Vec<_> = posts
        .iter()
        .map(|post| post.json()["type"].text())
        .collect();
    assert_eq!(
        kinds.join(" "),
        "proposal.waiting proposal.waiting proposal.waiting proposal.approved proposal.rejected \
         proposal.expired grant.elevated work.stopped work.resumed proposal.waiting"
    );
    assert_eq!(posts[9].json()["data"]["proposal_id"], left["proposal_id"]);
    let waiting = receiver.notice("proposal.waiting");
    assert_eq!(waiting["agent_id"], "agent_coder_01");
    assert!(
        waiting["summary"]
            .text()
            .ends_with("git.push to github.com/acme/one"),
        "{waiting}"
    );
    assert_eq!(
        receiver.notice("grant.elevated")["grant_id"],
        elevated.grant
    );
    assert_eq!(receiver.notice("work.stopped")["reason"], "looks wrong");
}

#[test]
fn a_notice_outlasts_a_failing_receiver_a_kill_and_a_restore_under_one_id() {
    let (receiver, agent) = (Receiver::start(), World::new().mint(""));
    agent.ok("backup copy.db");
    let saved = |name, text: &str| agent.write(name, format!("\u{feff}{text}\r\n"));
    let host = agent
        .with("DELEGATION_WEBHOOK_URL_FILE", saved("url", &receiver.url))
        .with(
            "DELEGATION_WEBHOOK_SECRET_FILE",
            saved("secret", &receiver::secret()),
        );
    receiver.answer(503);
    let server = host.serve();
    let first = ask(&agent.remote(&server), "one");
    eventually(|| (receiver.posts().len() >= 2).then_some(()));
    drop(server);
    let second = ask(&agent, "two");

    receiver.answer(200);
    let delivered = |count| {
        eventually(|| {
            let mut posts = receiver.posts();
            posts.retain(|post| post.status == 200);
            (posts.len() >= count).then_some(posts)
        })
    };
    let mut server = host.serve();
    let posts = delivered(2);
    assert_eq!(
        posts[0].headers["webhook-id"],
        receiver.posts()[0].headers["webhook-id"]
    );
    assert!(posts[0].is_signed());
    server.signal(Signal::TERM);
    assert!(server.child.wait().unwrap().success());

    agent.ok("restore copy.db");
    let _server = host.serve();
    let posts = delivered(3);
    assert_eq!(posts[0].json()["data"]["proposal_id"], first);
    assert_eq!(posts[1].json()["data"]["proposal_id"], second);
    assert_eq!(posts[2].json()["type"], "work.stopped");
}

#[test]
fn other_peoples_text_makes_no_link_and_no_mention_in_slack_or_ntfy() {
    for form in ["slack", "ntfy"] {
        let (receiver, agent) = (Receiver::start(), World::new().mint(""));
        let flags = format!("127.0.0.1:0 --webhook-format {form} --public-url https://d.example");
        let _server = agent.posting_to(&receiver).serve_on(&flags);
        ask(&agent, "site");
        agent.ok(&format!("stop --reason '{HOSTILE}'"));
        let posts = eventually(|| Some(receiver.posts()).filter(|posts| posts.len() >= 2));
        // The one link that is meant to work is the server's own, to the card.
        let whole = format!("{posts:?}").replace("https://d.example/console", "");
        for live in ["github.com", "a.example", "d.example", "@here", "https://"] {
            assert!(!whole.contains(live), "{live}: {whole}");
        }
        assert!(posts[0].body.contains("git.push to github[.]com/acme/site"));
        if form == "slack" {
            let text = &posts[1].json()["blocks"][1]["text"];
            assert_eq!(text["type"], "plain_text");
            assert!(text["text"].text().contains("&lt;!channel&gt; [at]here"));
        } else {
            assert_eq!(posts[1].headers["title"], "All work is halted");
        }
    }
}

#[test]
fn a_webhook_that_could_not_work_is_refused_and_its_settings_are_not_repeated() {
    let world = World::empty();
    let url = format!("http://127.0.0.1:1/{SECRET_PATH}");
    let with_url = world.with("DELEGATION_WEBHOOK_URL", &url);
    for (world, flags, cause) in [
        (&with_url, "", "needs DELEGATION_WEBHOOK_SECRET"),
        (
            &with_url.with("DELEGATION_WEBHOOK_SECRET", SECRET_PATH),
            "",
            "24 to 64 bytes",
        ),
        (
            &world.with("DELEGATION_WEBHOOK_URL", url.replace("http", "ftp")),
            "",
            "not an address",
        ),
        (
            &world.with("DELEGATION_WEBHOOK_URL_FILE", &url),
            "",
            "no readable",
        ),
        (&world, "--checkpoint-webhook", "there is none"),
        (&world, "--checkpoint-every 1m", "nowhere to go"),
        (&world, "--checkpoint-file no/such/file", "no/such/file"),
    ] {
        let error = world.refused(
            &format!("serve --listen 127.0.0.1:0 {flags}"),
            "invalid_input",
        );
        assert!(
            error.contains(cause) && !error.contains(SECRET_PATH),
            "{error}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_desktop_hears_once_of_each_proposal_that_waits() {
    let agent = World::new().mint("");
    let shown = agent.path("site/shown");
    let script = format!(
        "#!/bin/sh\nprintf '%s|' \"$@\" \"$DELEGATION_BEARER\" | tr '\\n' ' ' >> {shown}; echo >> {shown}\n"
    );
    agent.write("bin/notify-send", script);
    agent.write("site/bin/notify-send", "#!/bin/sh\n");
    agent.sh("chmod +x bin/notify-send ../bin/notify-send");
    let path = [
        agent.path("site/bin"),
        agent.path("bin"),
        "/usr/bin:/bin".into(),
    ]
    .join(":");
    let headless = agent.with("PATH", path);
    let desktop = headless.with("DISPLAY", "none");

    ask(&headless, "unseen");
    ask(&desktop.with("DELEGATION_NOTIFY", "off"), "unwanted");
    desktop.mint(PUSH);
    let id = ask(&desktop, "one");
    assert_eq!(
        agent.written("shown"),
        format!(
            "--app-name=delegation|--|delegation: a proposal waits|git.push to github[.]com/acme/one \
             delegation proposal approve {id}||"
        )
    );
    ask(&desktop, "one");
    let left = desktop.json("agent identity register --kind delegate")["proposal_id"].text();
    let all = eventually(|| {
        fs::read_to_string(&shown)
            .ok()
            .filter(|all| all.contains(&left))
    });
    assert_eq!(all.lines().count(), 2, "{all}");
}
