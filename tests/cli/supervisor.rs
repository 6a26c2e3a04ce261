//! `run start`.

use crate::world::*;
use rustix::process::{Pid, Signal, kill_process};
use std::process::Child;

/// Tries an edit each time that the file `ask` appears, and writes the exit status to `answer`. It ends when its folder is removed.
const AGENT: &str = "sh -c 'echo $$ > on; until [ -e quit ] || [ ! -e on ]; do
    if [ -e ask ]; then rm ask; delegation exec --action fs.write -- true; echo $? > answer; fi; sleep 0.05; done'";

fn start(world: &World, flags: &str) -> Child {
    let supervisor = world.spawn(&format!("run start --run-id run_a {flags} -- {AGENT}"));
    world.written("on");
    supervisor
}

fn tries(world: &World) -> String {
    world.sh("rm -f answer; touch ask");
    world.written("answer")
}

fn quit(world: &World, supervisor: Child) -> Ran {
    world.sh("touch quit");
    finish(supervisor)
}

fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

#[test]
fn the_child_gets_only_a_lease_and_the_digest_tells_what_it_did() {
    let world = World::new().with("DELEGATION_KEY", "../home/key");
    let script = "env | grep -c -e DELEGATION_KEY -e DELEGATION_BEARER=; ls -l \"$DELEGATION_BEARER_FILE\" | cut -c1-10
        delegation exec --action fs.write -- true; delegation exec --action fs.write --asset .. -- true
        delegation exec --action git.push --destination a.example -- true
        delegation run heartbeat || delegation run close run_a --evidence-refs a:b || echo refused";
    let ran = world.run(&format!(
        "run start --run-id run_a --max-actions 5 -- sh -c '{script}'"
    ));
    assert_eq!(
        (ran.exit, &*ran.out),
        (0, "0\n-rw-------\nrefused\n"),
        "{ran:?}"
    );
    for part in [
        "run_a is complete",
        "actions 1/5",
        "fs.write: succeeded",
        "a.example: waiting_approval",
        "fs.write: outside_asset",
    ] {
        assert!(ran.err.contains(part), "{part} is not in {}", ran.err);
    }
    assert!(!world.root.join("home/default/runs/run_a").exists());
    assert_eq!(
        world.run("run start --run-id run_b -- sh -c 'exit 7'").exit,
        7
    );
    assert_eq!(
        world
            .run("run start --run-id run_c --until 'exit 3' -- true")
            .exit,
        3
    );
    assert_eq!(
        [world.state("run_b"), world.state("run_c")],
        ["failed command_failed"; 2]
    );
}

#[test]
fn an_elevated_run_is_shown_and_logged_whatever_the_flags() {
    let world = World::new();
    assert_eq!(
        world.run(&format!("run start {PUSH} -- touch ran")).exit,
        75
    );
    let phrase = world.ok(&format!("grant mint -q --dry-run {PUSH}"));
    let ran = world.run(&format!(
        "run start -q {PUSH} --confirm '{phrase}' -- test ! -e ran"
    ));
    assert_eq!(
        (ran.exit, ran.err.matches("ELEVATED").count()),
        (0, 2),
        "{ran:?}"
    );
    let evidence = world.json(&format!("audit evidence {}", world.ok("grant list -q")));
    assert_eq!(evidence["shown"].as_array().unwrap().len(), 2);
}

#[test]
fn without_a_key_the_command_itself_is_judged() {
    let world = World::new();
    let token = world.ok("principal token -q --mint dcons_daily_work");
    for starter in [
        world.mint(""),
        world.keyless().with("DELEGATION_TOKEN", token),
    ] {
        let start = starter.spawn("run start --wait 60s -- xyzzy");
        world.ok(&format!("proposal approve {}", world.waiting()));
        assert_eq!(finish(start).exit, 127);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_stop_or_the_time_budget_ends_the_whole_tree_and_nothing_else() {
    for (flags, state) in [
        ("", "halted_kill_switch kill_switch"),
        (
            "--max-duration 3s",
            "failed budget_reached:max_duration_seconds",
        ),
    ] {
        let world = World::new();
        world.write(
            "site/agent",
            "trap '' TERM; (setsid sh -c 'echo $$ > deep; exec sleep 600' &); echo $$ > on; sleep 600",
        );
        let line = format!(
            "sleep 600 >&- 2>&- & echo $! > outside; exec delegation run start --run-id run_a {flags} -- sh agent"
        );
        let mut supervisor = world
            .program("sh")
            .args(["-c", &line])
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        let pids = ["on", "deep", "outside"].map(|name| world.written(name));
        if flags.is_empty() {
            world.sh("touch ../home/STOP");
        }
        assert_eq!(supervisor.wait().unwrap().code(), Some(137));
        let alive = |pid: &String| {
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .is_ok_and(|stat| !stat.contains(") Z"))
        };
        assert_eq!(pids.each_ref().map(alive), [false, false, true]);
        world.sh(&format!("kill {}; rm -f ../home/STOP", pids[2]));
        assert_eq!(world.state("run_a"), state);
        assert_eq!(world.json("status")["halted"], flags.is_empty());
    }
}

#[test]
fn a_live_child_carries_on_once_its_expired_grant_is_renewed() {
    let world = World::new();
    let supervisor = start(&world, "--ttl 2s --lease 4s");
    world.becomes("run_a", "waiting_approval authority_expired");
    assert_eq!(tries(&world), "77");
    world.ok("run recover run_a --ttl 1h");
    let first = world.json("run show run_a")["lease_expires_at"].clone();
    eventually(|| (world.json("run show run_a")["lease_expires_at"] != first).then_some(()));
    assert_eq!(tries(&world), "0");
    assert!(quit(&world, supervisor).err.contains("run_a is complete"));
    assert_eq!(
        world.json("run digest run_a")["authority"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    world.ok("audit verify");
}

#[test]
fn a_suspended_supervisor_takes_its_lease_again_and_a_killed_one_does_not() {
    let world = World::new();
    let mut supervisor = start(&world, "--lease 3s");
    let (log, first) = (
        world.log(),
        world.json("run show run_a")["lease_expires_at"].clone(),
    );
    eventually(|| (world.json("run show run_a")["lease_expires_at"] != first).then_some(()));
    assert_eq!(world.log(), log);
    // Holding the writers' lock makes sure that it is not stopped with that lock in its hand.
    let turn = std::fs::File::open(world.root.join("home/default/write.lock")).unwrap();
    turn.lock().unwrap();
    signal(&supervisor, Signal::STOP);
    std::thread::sleep(std::time::Duration::from_millis(200));
    drop(turn);
    world.becomes("run_a", "failed lease_expired");
    assert_eq!(tries(&world), "77");
    signal(&supervisor, Signal::CONT);
    world.becomes("run_a", "active");
    assert_eq!(tries(&world), "0");
    supervisor.kill().unwrap();
    supervisor.wait().unwrap();
    world.becomes("run_a", "failed lease_expired");
    assert_eq!(tries(&world), "77");
    world.sh("touch quit");
}

#[test]
fn a_full_screen_program_keeps_its_terminal_and_job_control() {
    let world = World::new();
    world.write(
        "site/screen",
        "trap 'echo size $(stty size)' WINCH; trap 'echo interrupted; exit 5' INT; trap 'echo back' CONT; echo drawn
         while :; do if read -t 0; then read key; case $key in z) kill -TSTP $$;; r) stty cols 61;; esac; else sleep 0.05; fi; done",
    );
    let mut shell = world
        .with("PS1", "ready> ")
        .with("TERM", "dumb")
        .program("bash");
    shell.arg("--norc");
    let mut terminal = rexpect::session::spawn_command(shell, Some(60_000)).unwrap();
    for (typed, seen) in [
        ("delegation run start -- bash screen\n", "drawn"),
        ("\x1a", "Stopped"),
        ("fg\n", "back"),
        ("z\n", "Stopped"),
        ("fg\n", "back"),
        ("r\n", " 61"),
        ("\x03", "interrupted"),
        ("", "ready> "),
        ("echo status $?\n", "status 5"),
        ("exit\n", "exit"),
    ] {
        terminal.send(typed).unwrap();
        terminal.flush().unwrap();
        terminal.exp_string(seen).unwrap();
    }
}

#[test]
fn auto_repeats_until_its_gate_passes_and_halts_at_the_first_obstacle() {
    let world = World::new();
    for (id, flags, step, turns, state) in [
        ("run_a", "", "false", 3, "complete"),
        (
            "run_b",
            "--max-attempts 2",
            "true",
            2,
            "failed budget_reached:max_attempts",
        ),
        (
            "run_c",
            "",
            "delegation exec --action fs.write --asset / -- true",
            1,
            "failed action_denied",
        ),
        (
            "run_d",
            "",
            "delegation exec --action git.push -- true",
            1,
            "waiting_approval approval_required",
        ),
    ] {
        let until = format!("--until '[ $(wc -l < {id}) -eq 3 ]'");
        let ran = world.run(&format!(
            "run start --run-id {id} --mode auto {until} {flags} -- sh -c 'echo >> {id}; {step}'"
        ));
        assert_eq!((world.state(id), ran.exit == 0), (state.into(), turns == 3));
        assert_eq!(
            world.json(&format!("run show {id}"))["usage"]["attempts"],
            turns
        );
    }
}

#[test]
fn a_mode_that_lacks_something_starts_nothing_or_waits_its_turn() {
    let world = World::new();
    for (mode, missing) in [
        ("auto", "gate"),
        ("remote", "server"),
        ("continuous", "finite budget"),
    ] {
        let ran = world.run(&format!("run start --mode {mode} -- touch ran"));
        assert!(ran.exit == 2 && ran.err.contains(missing), "{ran:?}");
    }
    assert_eq!(world.ok("grant list -q"), "");
    world.ok("run start --mode continuous --max-duration 1h -- test ! -e ran");
    let first = start(&world, "");
    world
        .within("elsewhere")
        .ok("run start --mode parallel -- true");
    let second = world
        .within("site/part")
        .spawn("run start --run-id run_b --mode parallel -- test -e ../quit");
    world.becomes("run_b", "ready");
    quit(&world, first);
    assert_eq!(finish(second).exit, 0);
}

#[test]
fn cancelling_a_live_run_ends_its_command() {
    let world = World::new();
    let supervisor = start(&world, "");
    world.keyless().ok("run close run_a --cancel");
    assert_eq!(
        (finish(supervisor).exit, world.state("run_a")),
        (143, "cancelled cancelled".into())
    );
}

#[test]
fn a_run_inside_a_run_is_charged_to_it_whatever_its_flags() {
    let world = World::new();
    world.ok("run start --run-id run_a -- delegation run start --ttl 5m -- delegation exec -- touch made");
    assert_eq!(world.json("run show run_a")["usage"]["actions"], 1);
    assert_eq!(world.run("run start --until ' ' -- false").exit, 2);
}

#[test]
fn a_stop_wakes_a_suspended_supervisor() {
    let world = World::new();
    let supervisor = start(&world, "--lease 1h");
    signal(&supervisor, Signal::STOP);
    world.ok("stop");
    assert_eq!(finish(supervisor).exit, 143);
}
