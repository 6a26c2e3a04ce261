//! Watching a server: its metrics and its log, following the ledger's log, and checkpoints.

use crate::{
    receiver::{self, Receiver, SECRET_PATH},
    serving::Server,
    world::*,
};
use rustix::process::Signal;
use std::{
    fs::{self, File},
    process::Stdio,
};

const READ: &str = "check --action fs.read";

fn scrape(server: &Server, token: &str) -> (u16, String) {
    let config = ureq::Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false);
    let request = ureq::Agent::from(config.build()).get(format!("{}/metrics", server.url));
    let mut answer = request
        .header("Authorization", format!("Bearer {token}"))
        .call()
        .unwrap();
    (
        answer.status().as_u16(),
        answer.body_mut().read_to_string().unwrap(),
    )
}

#[test]
fn metrics_and_logs_say_what_happened_and_hold_no_secret() {
    let (receiver, world) = (Receiver::start(), World::new());
    let (agent, admin) = (world.mint(""), world.with_token(""));
    let member = world.colleague("member", "").with_token("");
    let token = admin.variable("DELEGATION_TOKEN").unwrap();
    receiver.answer(500);
    let serve = "serve -q --listen 127.0.0.1:0 --log-format json --log-level debug";
    let stderr = File::create(world.path("stderr")).unwrap();
    let mut server = Server::start(world.posting_to(&receiver).command(serve).stderr(stderr));

    let remote = agent.remote(&server);
    remote.ok(READ);
    remote.exits("check --action fs.write --asset /elsewhere", 77);
    remote.exits(
        "action begin --action git.push --destination github.com/acme/site",
        75,
    );
    for path in [format!("GET grants/{token}?x=chosen"), "GET /chosen".into()] {
        assert_ne!(server.send(&admin, &path, &Value::Null).0, 200);
    }
    let page = eventually(|| {
        Some(scrape(&server, token).1).filter(|page| !page.contains("webhook_failures_total 0"))
    });
    for line in [
        r#"decisions_total{result="allow"} 1"#,
        r#"decisions_total{result="propose"} 1"#,
        r#"decisions_total{result="deny"} 1"#,
        r#"requests_total{method="POST",route="/api/v1/delegation/check",status="200"} 2"#,
        r#"request_duration_seconds_count{method="POST",route="/api/v1/delegation/check"} 2"#,
        "waiting_proposals 1",
        "live_grants 1",
        "halted 0",
        "webhook_backlog 1",
        &format!("log_head {}", world.log().len()),
    ] {
        assert!(
            page.contains(&format!("\ndelegation_{line}\n")),
            "{line}: {page}"
        );
    }
    assert_eq!(scrape(&server, "wrong").0, 401);
    assert_eq!(
        scrape(&server, member.variable("DELEGATION_TOKEN").unwrap()).0,
        403
    );
    world.ok("stop");
    assert!(scrape(&server, token).1.contains("\ndelegation_halted 1\n"));

    server.signal(Signal::TERM);
    server.child.wait().unwrap();
    let log = fs::read_to_string(world.path("stderr")).unwrap();
    let lines: Vec<Value> = log
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(lines.iter().any(|line| line["decision"] == "deny"), "{log}");
    assert!(
        lines.iter().any(|line| line["cause"] == "it answered 500"),
        "{log}"
    );
    assert_eq!(lines.last().unwrap()["message"], "stopped");
    for secret in [
        "dtok_secret_",
        "dgrnt_bearer_",
        "chosen",
        SECRET_PATH,
        &receiver::secret()[6..],
    ] {
        assert!(!log.contains(secret) && !page.contains(secret), "{secret}");
    }
}

#[test]
fn a_follower_misses_and_repeats_nothing_and_stops_at_a_log_that_was_cut() {
    let agent = World::new().mint("").with_token("");
    agent.ok("backup copy.db");
    let address = format!("unix:{}", agent.path("socket"));
    let server = agent.serve_on(&address);
    let follow = |world: &World, after: &str, file: &str| {
        let file = File::options()
            .create(true)
            .append(true)
            .open(agent.path(file));
        let mut command = world.command(&format!("audit export --follow --after {after}"));
        command
            .stdout(file.unwrap())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let catches_up = |file: &str| {
        let whole = agent.ok("audit export") + "\n";
        eventually(|| (fs::read_to_string(agent.path(file)).unwrap() == whole).then_some(()));
    };
    let remote = agent.remote(&server);
    let (local, mut far) = (follow(&agent, "0", "local"), follow(&remote, "0", "far"));
    catches_up("far");
    drop(server);
    agent.ok(READ);
    let _server = agent.serve_on(&address);
    catches_up("far");
    far.kill().unwrap();
    far.wait().unwrap();
    let last = agent.ok("audit checkpoint");
    agent.ok(READ);
    let far = follow(&remote, &last, "far");
    catches_up("far");
    catches_up("local");
    let end = agent.log().len();
    assert_eq!(agent.run(&format!("audit export --after {end}")).out, "");

    agent.ok("restore copy.db");
    for follower in [local, far] {
        assert_eq!(finish(follower).exit, 65);
    }
    agent.ok("resume");
    let refusal = |after| agent.run(&format!("audit export --after {after}")).err;
    assert!(refusal(last).contains("rewritten"));
    assert!(refusal("999".into()).contains("cut"));
}

#[test]
fn a_client_refuses_a_server_that_lost_what_it_saw_and_can_still_revoke_and_stop() {
    let agent = World::new().mint("").with_token("");
    let spare = agent.mint("");
    agent.ok("backup copy.db");
    let server = agent.serve();
    let laptop = agent.remote(&server);
    for _ in 0..5 {
        laptop.ok(READ);
    }
    assert_eq!(laptop.ok("audit witness -q"), agent.ok("audit checkpoint"));

    agent.ok("restore copy.db");
    assert!(
        laptop
            .refused("status", "verification_failed")
            .contains("cut")
    );
    agent.ok("resume");
    for _ in 0..5 {
        agent.ok(READ);
    }
    let head = agent.ok("audit checkpoint");
    let error = laptop.exits("action begin --action fs.write", 65);
    assert!(error["error"].text().contains("rewritten"), "{error}");
    assert!(
        error["hint"]
            .text()
            .ends_with("delegation audit witness --forget")
    );
    assert_eq!(agent.ok("audit checkpoint"), head);

    laptop.ok(&format!("grant revoke {}", spare.grant));
    laptop.ok("stop");
    assert_eq!(agent.entries("grant.revoked").len(), 1);
    laptop.refused("status", "verification_failed");
    laptop.ok("audit witness --forget");
    laptop.ok("grant list");

    agent.sh("rm ../home/default/ledger.db; delegation init -q");
    assert!(
        laptop
            .refused("grant list", "verification_failed")
            .contains("another ledger")
    );
}

#[test]
fn checkpoints_go_to_a_file_a_command_and_the_webhook() {
    let (receiver, agent) = (Receiver::start(), World::new().mint(""));
    let first = agent.ok("audit checkpoint");
    let _server = agent.posting_to(&receiver).serve_on(
        "127.0.0.1:0 --checkpoint-every 1s --checkpoint-file kept --checkpoint-webhook \
         --checkpoint-command 'echo \"$(cat)$DELEGATION_WEBHOOK_SECRET\" > piped'",
    );
    assert_eq!(receiver.notice("log.checkpoint")["checkpoint"], first);
    agent.ok(READ);
    let second = agent.ok("audit checkpoint");
    eventually(|| (agent.written("piped") == second).then_some(()));
    let kept = agent.written("kept");
    assert!(
        kept.starts_with(&first) && kept.ends_with(&second),
        "{kept}"
    );
}
