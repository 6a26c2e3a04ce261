//! `start` with no terminal: its grant, its socket, its scratch folder, and how it ends.

use crate::world::*;
use rustix::process::{Pid, Signal, kill_process};
use std::{fs, os::unix::process::ExitStatusExt, path::Path, process::Child};

pub const SEND: &str = "delegation exec --action message.send --destination ops -- touch sent";

impl World {
    /// The line that starts a shell script under `start`, with no box.
    pub fn start_line(&self, flags: &str, script: &str) -> String {
        format!(
            "start --unconfined {flags} -- sh -c {}",
            shlex::try_quote(script).unwrap()
        )
    }

    pub fn start(&self, flags: &str, script: &str) -> Ran {
        self.run(&self.start_line(flags, script))
    }

    /// Starts a command that has a process in a session of its own, and returns once it is at work.
    fn start_sleeper(&self, flags: &str) -> (Child, String) {
        let _ = fs::remove_file(self.cwd.join("pid"));
        let script = "setsid sh -c 'trap \"\" TERM HUP; echo $$ > pid; exec sleep 600' & wait";
        (
            self.spawn(&self.start_line(flags, script)),
            self.written("pid"),
        )
    }

    pub fn only_grant(&self) -> Value {
        self.json(&format!("grant show {}", self.ok("grant list -q")))
    }
}

fn is_gone(pid: &str) -> Option<()> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    (stat.is_empty() || stat.contains(") Z")).then_some(())
}

#[test]
fn it_passes_on_the_output_and_status_and_ends_the_grant_and_its_proposals() {
    let world = World::new();
    let ran = world.start(
        "--run-id run_first",
        &format!("echo out; {SEND}; echo $?; exit 3"),
    );
    assert_eq!((ran.exit, &*ran.out), (3, "out\n75\n"), "{ran:?}");
    assert!(
        ran.err.contains("delegation proposal approve prop_"),
        "{ran:?}"
    );
    let grant = world.only_grant();
    assert_eq!(
        (&grant["status"], &grant["terms"]["ttl_seconds"]),
        (&json!("revoked"), &json!(8 * 3600))
    );
    assert_eq!(grant["terms"]["max_actions"], 0);
    assert_eq!(world.ok("proposal list -q --status waiting_approval"), "");
    assert_eq!(world.state("run_first"), "failed command_failed");
    assert_eq!(fs::read_dir(&world.cwd).unwrap().count(), 0);
    world.ok("audit verify");

    assert_eq!(world.run("start --unconfined -- no-such-program").exit, 127);
    let status = world
        .command(&world.start_line("-q", "kill -TERM $$"))
        .status()
        .unwrap();
    assert_eq!(status.signal(), Some(15));
}

#[test]
fn with_no_terminal_it_sets_nothing_up_and_says_how_to() {
    let world = World::empty();
    let ran = world.start("", "touch ran");
    assert!(
        ran.exit == 77 && ran.err.contains("once in a terminal"),
        "{ran:?}"
    );
    assert!(!world.cwd.join("ran").exists() && !world.ledger().exists());
}

#[test]
fn a_call_waits_for_an_answer_from_elsewhere_and_then_goes_on() {
    let world = World::new();
    let child = world.spawn(&world.start_line("--wait 1m", SEND));
    world.ok(&format!("proposal approve {}", world.waiting_action()));
    assert_eq!(finish(child).exit, 0);
    assert!(world.cwd.join("sent").exists());
}

#[test]
fn the_socket_serves_a_bearer_and_never_signs() {
    let world = World::new();
    let script = format!(
        "{SEND}; id=$(delegation proposal list -q --status waiting_approval)
        for line in \"proposal approve $id\" 'grant mint' 'audit export' 'backup copy.db' 'resume' 'check -- ls' status; do
            delegation $line >/dev/null; printf '%s ' $(($? == 0))
        done"
    );
    assert_eq!(world.start("", &script).out, "0 0 0 0 0 1 1 ");
    assert_eq!(world.ok("grant list -q").lines().count(), 1);
}

#[test]
fn only_the_supervisors_word_makes_an_act_undoable() {
    let world = World::new();
    let (server, agent) = (world.serve(), world.mint(""));
    let act =
        json!({ "action": "fs.delete", "path": world.path("site/a"), "contained": "snapshot" });
    let answer = server
        .send(
            &agent,
            "POST check",
            &json!({ "acts": [act], "supervisor": "guess" }),
        )
        .1;
    assert_eq!(answer["reason"], "needs_approval");
}

#[test]
fn temporary_files_of_its_own_need_no_question_and_others_stay() {
    let world = World::new();
    let theirs = tempfile::tempdir_in("/tmp").unwrap();
    let theirs = theirs.path().display();
    fs::write(format!("{theirs}/old"), "").unwrap();
    let script = format!(
        "echo $TMPDIR > scratch; try() {{ delegation exec -q -- sh -c \"$1\"; printf '%s ' $?; }}
        try 'mkdir $TMPDIR/a && echo x > $TMPDIR/a/b'; try 'rm -rf $TMPDIR/a'
        try 'mkdir {theirs}/new && touch {theirs}/new/b'; try 'rm -rf {theirs}/new'
        try 'echo x > {theirs}/old'; try 'rm -rf {theirs}'; try 'touch ~/notes'
        TMPDIR={theirs} delegation exec -q -- sh -c 'rm -rf $TMPDIR'; echo $?"
    );
    let ran = world.start("", &script);
    assert_eq!(ran.out, "0 0 0 0 77 77 77 77\n", "{ran:?}");
    assert!(!Path::new(&world.written("scratch")).exists());
}

#[test]
fn a_revoke_a_stop_or_expiry_ends_every_process() {
    for (flags, command) in [("", "grant revoke"), ("", "stop"), ("--ttl 3s", "")] {
        let world = World::new();
        let (child, pid) = world.start_sleeper(flags);
        match command {
            "grant revoke" => world.ok(&format!("{command} {}", world.ok("grant list -q"))),
            "stop" => world.ok(command),
            _ => String::new(),
        };
        assert_ne!(finish(child).exit, 0);
        eventually(|| is_gone(&pid));
    }
}

#[test]
fn a_killed_supervisor_takes_its_command_along_and_the_next_start_ends_its_grant() {
    let world = World::new();
    let (mut child, pid) = world.start_sleeper("");
    let grant = world.ok("grant list -q");
    kill_process(Pid::from_child(&child), Signal::KILL).unwrap();
    child.wait().unwrap();
    eventually(|| is_gone(&pid));
    let warnings = || world.json("status")["warnings"].to_string();
    eventually(|| {
        warnings()
            .contains(&format!("grant revoke {grant}"))
            .then_some(())
    });
    assert_eq!(world.start("", "true").exit, 0);
    assert!(!warnings().contains(&grant));
    assert_eq!(
        world.json(&format!("grant show {grant}"))["status"],
        "revoked"
    );
}

#[test]
fn a_harness_that_is_not_installed_is_refused_before_anything_is_minted() {
    let world = World::new();
    let ran = world.run("start --unconfined -- ./claude");
    assert!(
        ran.exit == 2 && ran.err.contains("not installed"),
        "{ran:?}"
    );
    assert_eq!(world.ok("grant list -q"), "");
}

#[test]
fn inside_a_run_it_makes_a_sub_grant_that_ends_with_its_command() {
    let world = World::new();
    let script = "delegation start --level attended -- true; echo $?
        delegation start --exclude '*.key' -- sh -c 'delegation check -q -- cat a.key; echo $?'
        delegation start --level full -- true; echo $?; delegation grant list -q --status active | wc -l";
    world.write("site/a.key", "");
    let ran = world.start(
        "",
        &script.replace("-- cat a.key", "--action fs.read --asset a.key"),
    );
    assert_eq!(
        ran.out.split_whitespace().collect::<Vec<_>>(),
        ["0", "77", "77", "1"],
        "{ran:?}"
    );
}

#[test]
fn nothing_sent_to_the_socket_keeps_it_from_answering() {
    use std::{io::Write, os::unix::net::UnixStream};
    let world = World::new();
    let script = "echo $DELEGATION_SUPERVISOR > socket; until [ -e go ]; do sleep 0.05; done; delegation check -q -- ls";
    let child = world.spawn(&world.start_line("", script));
    let socket = world.written("socket");
    let raw_check = json!({ "bearer": null, "message": { "Call": {
        "method": "POST", "path": "/api/v1/delegation/actions", "fields": { "action": "fs.read", "asset": "/" },
    }}});
    for message in [
        vec![0xff, b'\n'],
        vec![b'['; 18 << 20],
        format!("{raw_check}\n").into_bytes(),
    ] {
        let mut stream = UnixStream::connect(&socket).unwrap();
        let _ = stream.write_all(&message);
        let answer: Value = serde_json::Deserializer::from_reader(stream)
            .into_iter()
            .next()
            .unwrap()
            .unwrap();
        assert!(answer["Err"]["hint"].is_string(), "{answer}");
    }
    let idle: Vec<_> = (0..20)
        .map(|_| UnixStream::connect(&socket).unwrap())
        .collect();
    world.write("site/go", "");
    assert_eq!(finish(child).exit, 0);
    drop(idle);
}

#[test]
fn losing_a_file_that_no_snapshot_holds_asks_and_is_told() {
    let world = World::new();
    world.sh("git init -q; echo big > .gitignore; touch small");
    fs::File::create(world.cwd.join("big"))
        .unwrap()
        .set_len(40 << 20)
        .unwrap();
    let script = "for line in 'rm big' 'cp small big' 'mv big $TMPDIR' 'rm small' 'touch new'; do
        delegation exec -q -- sh -c \"$line\"; printf '%s ' $?; done; rm big";
    let ran = world.start("", script);
    assert_eq!(ran.out, "75 75 75 0 0 ");
    assert!(
        ran.err.contains("LOST") && ran.err.contains("site/big is no longer"),
        "{ran:?}"
    );
}

#[test]
fn the_supervisor_runs_no_program_that_the_command_could_have_written() {
    let world = World::new();
    let ran = world.path("ran");
    world.write("site/bin/git", format!("#!/bin/sh\necho $0 $* >> {ran}\n"));
    world.sh(&format!(
        "chmod +x bin/git; git init -q nested; cd nested; touch a; git add a
        git config core.fsmonitor {}; git remote add origin https://example.com/a",
        world.path("site/bin/git")
    ));
    let world = world.with(
        "PATH",
        format!(
            "{}:bin:{}",
            world.path("site/bin"),
            world.variable("PATH").unwrap()
        ),
    );
    let told = world.start("", "delegation check -- git -C nested push origin :0:a :a:b main; delegation check -- rm -r nested");
    assert!(
        told.out.contains("git.push") && told.out.contains("fs.delete"),
        "{told:?}"
    );
    assert_eq!(fs::read_to_string(ran).ok(), None);
}
