//! The server as a boundary, and as a process that fails.

use crate::{hooks, world::*};
use rustix::process::Signal;
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    sync::Mutex,
};

#[test]
fn a_member_joins_works_and_leaves_with_no_ledger_of_their_own() {
    let world = World::registered();
    let (server, newcomer) = (world.serve(), world.colleague("member", ""));
    let (admin, member) = (
        world.remote(&server).with_token(""),
        newcomer.remote(&server).with_token(""),
    );
    member.ok("agent identity register --kind user_owned --agent-id agent_members_own --approve");
    let approver = admin.ok("principal whoami -q");
    member.ok(&format!(
        "consent propose --delegate-agent-id agent_members_own --approver {approver} --approve"
    ));
    let job = member.mint("").keyless();
    let held = job
        .spawn("exec --wait 1m --action message.send --destination ops@example.com -- echo sent");
    let id = admin.waiting();
    member.refused(
        &format!("proposal approve {id}"),
        "DELEGATION_PRINCIPAL_MISMATCH",
    );
    admin.ok(&format!("proposal approve {id}"));
    assert_eq!(finish(held).out, "sent\n");
    assert_eq!(
        hooks::before(&job, "claude", "Bash", json!({ "command": "ls" })),
        ""
    );
    assert_eq!(
        member.ok("run start --mode remote -- delegation exec -- echo ran"),
        "ran"
    );

    assert_eq!(admin.ok("audit export"), world.ok("audit export"));
    assert_eq!(
        admin.json("audit verify")["head"],
        world.json("audit verify")["head"]
    );
    member.refused("audit export", "DELEGATION_PRINCIPAL_MISMATCH");
    admin.ok(&format!(
        "principal remove {} --approve",
        member.ok("principal whoami -q")
    ));
    assert_eq!(job.decides("check --action fs.read"), "revoked");
    member.refused("status", "unauthenticated");
    assert!(!world.root.join("laptop/default/ledger.db").exists());
}

#[test]
fn a_revoke_or_a_stop_on_either_side_binds_the_other() {
    let world = World::new();
    let (server, [first, second, third]) = (world.serve(), [(); 3].map(|()| world.mint("")));
    assert_eq!(
        first.remote(&server).decides("check --action fs.read"),
        "allowed"
    );
    world.ok(&format!("grant revoke {}", first.grant));
    assert_eq!(
        first.remote(&server).decides("check --action fs.read"),
        "revoked"
    );
    second
        .remote(&server)
        .ok(&format!("grant revoke {}", second.grant));
    assert_eq!(second.decides("check --action fs.read"), "revoked");

    let stop = world.write("laptop/STOP", "");
    assert_eq!(
        third.remote(&server).exits("check --action fs.read", 69)["reason"],
        "kill_switch"
    );
    std::fs::remove_file(stop).unwrap();
    world.write("home/STOP", "");
    assert_eq!(
        third.remote(&server).exits("check --action fs.read", 69)["reason"],
        "kill_switch"
    );
    assert_eq!(server.send(&third, "GET /v1/grants", &Value::Null).0, 423);
}

#[test]
fn another_user_acts_through_the_socket_and_cannot_read_the_ledger() {
    let agent = World::new().mint("");
    let server = agent.serve_on(&format!("unix:{}", agent.path("socket")));
    agent.sh(&format!(
        "chmod 755 ..; chmod 777 . ../user; cp {BINARY} ../delegation"
    ));
    let other = agent.remote(&server).keyless();
    let mode = |name: &str| {
        agent
            .root
            .join(name)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(
        ["socket", "home", "home/default", "home/default/ledger.db"].map(mode),
        [0o666, 0o700, 0o700, 0o600]
    );
    // Only root can become another user. Anybody else shuts themselves out of the home instead.
    let is_root = rustix::process::geteuid().is_root();
    let as_other = |script: &str| {
        let mut shell = other.program("sh");
        if is_root {
            shell.uid(65534).gid(65534);
        }
        Ran::from(shell.args(["-c", script]).output().unwrap())
    };
    let made = as_other("../delegation exec -- touch made");
    assert!(
        made.exit == 0 && agent.cwd.join("made").exists(),
        "{made:?}"
    );
    assert_eq!(agent.entries("action.finished").len(), 1);
    if !is_root {
        agent.sh("chmod 0 ../home");
    }
    let read = as_other("cat ../home/default/ledger.db");
    let listed = as_other("DELEGATION_URL= DELEGATION_HOME=../home ../delegation grant list");
    agent.sh("chmod 700 ../home");
    assert!(read.err.contains("Permission denied"));
    assert_eq!(listed.exit, 74);
}

#[test]
fn a_server_that_hangs_or_is_down_denies() {
    let world = World::new().mint("");
    for address in [
        "127.0.0.1:0".to_owned(),
        format!("unix:{}", world.path("socket")),
    ] {
        let server = world.serve_on(&address);
        let agent = world.remote(&server);
        for signal in [Signal::STOP, Signal::KILL] {
            server.signal(signal);
            let exec = agent.spawn("exec -- touch made");
            let hook = hooks::hook(
                &agent,
                "claude",
                &hooks::call(&agent, "PreToolUse", "Bash", json!({ "command": "ls" })),
            );
            assert_eq!((finish(exec).exit, hook.exit), (74, 2), "{hook:?}");
            assert!(!agent.cwd.join("made").exists());
        }
    }
}

#[test]
fn killing_it_under_load_loses_nothing_that_it_acknowledged() {
    let (agent, acknowledged) = (World::new().mint("--max-actions 0"), Mutex::new(Vec::new()));
    let step = json!({ "action": "advance_step", "evidence_refs": ["a:b"] });
    for round in 1..=3 {
        let server = agent.serve();
        std::thread::scope(|scope| {
            for _ in 0..16 {
                scope.spawn(|| {
                    while let Some((status, record)) = server.try_send(&agent, "POST audit", &step)
                    {
                        assert_eq!(status, 201);
                        acknowledged.lock().unwrap().push(record["audit_id"].text());
                    }
                });
            }
            eventually(|| (acknowledged.lock().unwrap().len() > round * 200).then_some(()));
            server.signal(Signal::KILL);
        });
    }
    let log = agent.ok("audit export");
    assert_eq!(
        acknowledged
            .lock()
            .unwrap()
            .iter()
            .find(|id| !log.contains(*id)),
        None
    );
    agent.ok("audit verify");
}

#[test]
fn requests_that_share_a_commit_keep_a_cap_and_a_clean_stop_leaves_one_file() {
    let agent = World::new().mint("--max-actions 20");
    let (mut server, step) = (
        agent.serve(),
        json!({ "action": "advance_step", "evidence_refs": ["a:b"] }),
    );
    let accepted = std::thread::scope(|scope| {
        let sent: Vec<_> = (0..64)
            .map(|_| scope.spawn(|| server.send(&agent, "POST audit", &step).0))
            .collect();
        sent.into_iter()
            .map(|sent| sent.join().unwrap())
            .filter(|status| *status == 201)
            .count()
    });
    assert_eq!(accepted, 20);
    server.signal(Signal::TERM);
    assert!(server.child.wait().unwrap().success());
    assert!(!agent.ledger().with_extension("db-wal").exists());
    assert_eq!(agent.entries("step.refused").len(), 44);
}

#[test]
fn bad_requests_and_unsafe_addresses_are_refused() {
    let world = World::new().with_token("");
    let server = world.serve();
    for (route, body, status, cause) in [
        (
            "POST grants",
            json!({ "max_action": 1 }),
            400,
            "no field `max_action`",
        ),
        (
            "POST grants",
            json!({ "principal_ref": "x" }),
            400,
            "no field `principal_ref`",
        ),
        (
            "POST grants",
            json!({ "ttl_seconds": "1h" }),
            400,
            "ttl_seconds",
        ),
        ("POST grants", json!([]), 400, "the body"),
        ("GET grants?limit=10001", Value::Null, 400, "10000"),
        ("GET grants?limit=1&limit=2", Value::Null, 400, "twice"),
        ("GET grant", Value::Null, 404, "no such route"),
        ("PUT grants", Value::Null, 405, "no such method"),
    ] {
        let (given, error) = server.send(&world, route, &body);
        assert!(
            given == status && error["error"].text().contains(cause),
            "{route}: {given} {error}"
        );
    }
    let raw = |rest: String| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        write!(
            stream,
            "POST /api/v1/delegation/check HTTP/1.1\r\nX-Delegation-Bearer: x\r\n{rest}"
        )
        .unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    };
    assert_eq!(
        raw(format!(
            "Content-Length: 9999999\r\n\r\n{}",
            " ".repeat((1 << 20) + 1)
        )),
        "413"
    );
    assert_eq!(raw(format!("Long: {}", "x".repeat(32 << 10))), "431");
    assert_eq!(raw("Content-Length: 2\r\n\r\n{".into()), "408");
    world.refused("serve --listen 0.0.0.0:0", "invalid_input");
    world
        .with("DELEGATION_URL", "http://ledger.invalid")
        .refused("status", "invalid_input");
}

#[test]
fn a_member_who_stopped_their_own_machine_is_told_how_to_go_on() {
    let world = World::new();
    let (address, newcomer) = (
        format!("unix:{}", world.path("socket")),
        world.colleague("member", ""),
    );
    let member = newcomer.remote(&world.serve_on(&address));
    member.refused("stop", "unavailable");
    let _server = world.serve_on(&address);
    let (member, remedy) = (
        member.with_token(""),
        format!("rm {}", world.path("laptop/STOP")),
    );
    for line in ["check --action fs.read", "resume", "doctor", "status"] {
        assert!(
            finish(member.spawn(&format!("--json {line}")))
                .out
                .contains(&remedy),
            "{line}"
        );
    }
    member.sh(&remedy);
    assert_eq!(member.json("status")["halted"], false);
}

#[test]
fn a_refused_resume_names_no_proposal() {
    let world = World::new();
    let (server, member) = (world.serve(), world.colleague("member", ""));
    world.ok("stop");
    for member in [member.clone(), member.remote(&server).with_token("")] {
        let error = member.exits("resume", 77);
        assert!(
            error["error"].text().contains("only an admin")
                && error["hint"].text().contains("the same command")
        );
        assert!(!error.to_string().contains("prop_"), "{error}");
    }
}

#[test]
fn rest_errors_name_fields_and_the_command_line_keeps_its_flags() {
    let world = World::new().with_token("--mint dcons_daily_work");
    let (server, agent) = (world.serve(), world.mint(""));
    let unpaired = json!({ "flow_id": "flow_deploy" });
    for (who, route, body, told) in [
        (
            &world,
            "GET grants?limit=10001",
            Value::Null,
            "`limit` is from 1 to 10000 / page on with `cursor`",
        ),
        (
            &world,
            "POST grants",
            json!({ "ttl_seconds": 0 }),
            "pass `ttl_seconds` 3600",
        ),
        (
            &world,
            "POST grants",
            unpaired,
            "pass both `flow_id` and `flow_version`",
        ),
        (
            &world,
            "POST grants",
            json!({ "actions": ["git.push"] }),
            "takes no `actions` or `destinations`",
        ),
        (
            &agent,
            "POST actions/dint_00009999/finish",
            json!({ "outcome": "failed" }),
            "list --decision allow",
        ),
        (
            &World::empty(),
            "GET grants",
            Value::Null,
            "Authorization: Bearer",
        ),
    ] {
        let error = server.send(who, route, &body).1;
        assert!(
            format!("{} / {}", error["error"].text(), error["hint"].text()).contains(told),
            "{error}"
        );
    }
    for line in ["grant list --limit 10001", "grant mint --action git.push"] {
        assert_eq!(world.remote(&server).exits(line, 2), world.exits(line, 2));
    }
}

#[test]
fn doctor_passes_a_server_whose_key_is_offline() {
    let world = World::new();
    world.sh("mv ../home/key ../offline");
    assert_eq!(world.json("doctor")["ok"], true);
    world.keyless().exits("doctor", 77);
}

#[test]
fn a_wait_outlasts_a_restart_but_not_its_last_approver() {
    let world = World::registered();
    let (approver, address) = (
        world.colleague("approver", ""),
        format!("unix:{}", world.path("socket")),
    );
    let named = approver.ok("principal whoami -q");
    world.ok(&format!(
        "consent propose --delegate-agent-id agent_coder_01 --approver {named} --approve"
    ));
    let server = world.serve_on(&address);
    let job = world.remote(&server).with_token("").keyless();
    let mut held = job.spawn(&format!("grant mint -q --wait 5m {PUSH}"));
    let mut told = BufReader::new(held.stderr.as_mut().unwrap()).lines();
    told.find(|line| line.as_ref().unwrap().starts_with("waiting"))
        .unwrap()
        .unwrap();
    drop(server);
    std::thread::sleep(std::time::Duration::from_millis(500));
    let (_server, id) = (world.serve_on(&address), world.waiting());
    let phrase = world.json(&format!("proposal show {id}"))["confirmation"].text();
    approver.ok(&format!("proposal approve {id} --confirm '{phrase}'"));
    assert_eq!(finish(held).exit, 0);

    world.ok(&format!("principal remove {named} --approve"));
    assert!(
        job.exits(&format!("grant mint --wait 5m {PUSH}"), 75)
            .to_string()
            .contains("has been removed")
    );
}

#[test]
fn the_example_workflow_fetches_the_history_that_it_pushes() {
    let workflow =
        std::fs::read_to_string(format!("{PROJECT}/examples/release-workflow.yml")).unwrap();
    assert!(workflow.contains("fetch-depth: 0"));
}
