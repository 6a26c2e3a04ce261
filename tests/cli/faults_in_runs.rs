//! Kills and failing disks during a run, its snapshots and its undo, and many runs at once.

use crate::{
    git_broker::project,
    injection::with_each_fault,
    start_terminal::Typing,
    undo::{self, REPOSITORY, STATE, files},
    world::*,
};
use rustix::process::{Pid, Signal, kill_process};
use std::{
    fs,
    io::{Read, Write},
    process::Stdio,
};

const FILES: &str = "mkdir docs locked flip; echo mine | tee docs/notes locked/a flip/a .env; chmod 555 locked; ln -s a link";
const WRECK: &str = "echo run > a; rm -r b docs link flip; echo run > flip; mkdir new; echo run > new/a
    chmod 755 locked; echo run > locked/a; chmod 555 locked; git branch -q topic; git branch -qD old";
const WIPE: &str = "chmod 755 locked; rm -rf .git locked";

fn project_with_files() -> World {
    undo::world(&format!("{REPOSITORY}; git branch old; {FILES}")).with_own_tmp()
}

/// Copies the ledger's home and the project, so that each fault can begin from there.
fn put_aside(world: &World) {
    world.sh("cp -a ../home ../home.0; cp -a ../site ../site.0");
}

fn put_back(world: &World) {
    world.sh("cd ..; chmod -R u+w site; rm -r home site; cp -a home.0 home; cp -a site.0 site");
}

/// The first call of this name in a trace of `line` that has `part` in it, as strace counts it.
fn nth_call(world: &World, name: &str, part: &str, line: &str) -> usize {
    world.under_strace(&format!("trace={name}"), line);
    let trace = fs::read_to_string(world.path("trace")).unwrap();
    let mut calls = trace.lines().filter(|call| call.starts_with(name));
    1 + calls.position(|call| call.contains(part)).unwrap()
}

fn kill(pid: &str) {
    kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
}

#[test_with::executable(strace, bwrap)]
#[test]
fn whatever_a_run_changed_can_be_undone_and_nothing_of_the_run_is_left() {
    let original = project_with_files();
    let before = (files(&original), original.sh(STATE));
    put_aside(&original);
    let prepare = || {
        put_back(&original);
        let script = format!("delegation exec -- rm .env; {WRECK}; echo worked");
        (
            original.clone(),
            original.boxed_line("--run-id run_a", &script),
        )
    };
    with_each_fault(8, prepare, |world, _, ran| {
        world.assert_no_process_is_left();
        // What a snapshot could not read makes a file look changed since.
        let undo = || world.run("run undo --force run_a --json");
        let undone = ran.out.contains("worked").then(undo);
        let after = (files(world), world.sh(STATE));
        if undone.is_some_and(|undone| undone.out.contains("not_stored")) {
            // It has said that some of the run's work may be left. All that was there before is still back.
            let is_back = |(path, file)| after.0.get(path) == Some(file);
            assert!(before.0.iter().all(is_back), "{ran:?}");
            assert!(
                before.1.lines().all(|line| after.1.contains(line)),
                "{ran:?}"
            );
        } else {
            assert_eq!(after, before, "{ran:?}");
        }
        world.ok("start --unconfined -- true");
        world.assert_nothing_is_left();
        world.ok("audit verify");
    });
}

#[test_with::executable(strace)]
#[test]
fn an_undo_never_removes_what_the_first_snapshot_could_not_read() {
    let wrecked = |world: &World| {
        world.start_line("", "echo run > docs/new; git commit -qm run --allow-empty")
    };
    for folder in ["/docs>", "/.git/refs/heads>", "/.git>"] {
        let (rehearsal, world) = (project_with_files(), project_with_files());
        let nth = nth_call(&rehearsal, "getdents64", folder, &wrecked(&rehearsal));
        let fault = format!("inject=getdents64:error=EIO:when={nth}");
        let ran = world.under_strace(&fault, &wrecked(&world));
        assert!(ran.err.contains("(unreadable)"), "{ran:?}");
        let left = &world.exits("run undo --force", 1)["assets"][0]["left"];
        assert_eq!(left[0]["reason"], "not_stored", "{folder}");
        world.sh("cat docs/notes; git rev-parse --verify old; git rev-parse --verify main");
    }
}

#[test_with::executable(strace)]
#[test]
fn an_undo_names_a_folder_that_the_last_snapshot_could_not_read() {
    for folder in ["docs", "new"] {
        let (rehearsal, world) = (project_with_files(), project_with_files());
        let script = format!("mkdir -p {folder}; echo run > {folder}/added");
        rehearsal.under_strace("trace=getdents64", &rehearsal.start_line("", &script));
        let trace = fs::read_to_string(rehearsal.path("trace")).unwrap();
        let calls = Vec::from_iter(trace.lines().filter(|call| call.starts_with("getdents64")));
        let reads_it = |call: &&str| call.contains(&format!("/{folder}>"));
        let nth = 1 + calls.iter().rposition(reads_it).unwrap();
        let fault = format!("inject=getdents64:error=EIO:when={nth}");
        world.under_strace(&fault, &world.start_line("", &script));
        let left = &world.exits("run undo --force", 1)["assets"][0]["left"][0];
        assert_eq!([&left["path"], &left["reason"]], [folder, "not_stored"]);
        world.sh("cat docs/notes");
    }
}

#[test_with::executable(strace)]
#[test]
fn an_undo_is_finished_by_the_next_and_reversed_by_a_redo() {
    for wreck in [WRECK, WIPE] {
        let world = project_with_files();
        let before = (files(&world), world.sh(STATE));
        assert_eq!(world.start("", wreck).exit, 0);
        let after = files(&world);
        put_aside(&world);
        let prepare = || {
            put_back(&world);
            (world.clone(), "run undo".to_owned())
        };
        with_each_fault(12, prepare, |world, line, ran| {
            if ran.exit != 0 {
                world.ok(line);
            }
            assert_eq!((files(world), world.sh(STATE)), before, "{ran:?}");
            world.ok("run undo --redo");
            assert_eq!(files(world), after);
            assert_eq!(world.sh("find . -name '.delegation*'"), "");
            world.assert_nothing_is_left();
        });
    }
}

#[test]
fn a_later_command_clears_a_killed_runs_folder_and_no_other() {
    let world = World::new().with_own_tmp();
    let script = "mkdir -p $TMPDIR/cache/a; chmod 555 $TMPDIR/cache; echo > $0; exec sleep 600";
    let [mut killed, mut live] = ["killed", "live"].map(|name| {
        let run = world.spawn(&format!("{} {name}", world.start_line("", script)));
        world.written(name);
        run
    });
    let sockets = || world.sh("find $TMPDIR -type s | wc -l");
    killed.kill().unwrap();
    finish(killed);
    assert_eq!(sockets(), "2");
    world.ok("status");
    assert_eq!(sockets(), "1");

    // A run's folder is cleared even if its ledger has gone.
    live.kill().unwrap();
    finish(live);
    let other = World::new().with("TMPDIR", world.path("tmp"));
    other.ok("start --unconfined -- true");
    world.assert_nothing_is_left();
}

#[test]
fn no_process_outlives_a_killed_monitor_or_the_supervisor_of_a_frozen_run() {
    let world = World::new().with_own_tmp();
    let script = "trap '' HUP; setsid sleep 600 & echo $PPID > monitor; wait";
    let mut run = world.spawn(&world.start_line("", script));
    kill(&world.written("monitor"));
    run.wait().unwrap();
    world.assert_no_process_is_left();

    let mut terminal = world.terminal(&world.start_line("--ttl 3s", script));
    terminal.see("frozen");
    kill(&world.sh("cat ../home/default/runs/*/pid"));
    world.assert_no_process_is_left();
}

#[test]
fn the_terminal_is_put_back_after_its_supervisor_is_killed() {
    let world = World::new().with_own_tmp();
    let run = world.start_line(
        "",
        "printf '\\033[?1049h\\033[?1000h'; echo drawn; exec sleep 600",
    );
    let mut shell = world.program("sh");
    shell.args([
        "-c",
        &format!("stty -g > before; tty > name; delegation {run}; read line"),
    ]);
    let mut terminal = rexpect::session::spawn_command(shell, Some(60_000)).unwrap();
    terminal.see("drawn");
    let settings = || world.sh("stty -g < $(cat name)");
    assert_ne!(settings(), world.written("before"));
    kill(&world.sh("cat ../home/default/runs/*/pid"));
    terminal.see("\x1b[?1049l");
    assert!(terminal.see("\x1b[?25h").contains("1000"));
    assert_eq!(settings(), world.written("before"));
    terminal.press("\n");
    world.assert_no_process_is_left();
}

#[test_with::executable(bwrap)]
#[test]
fn twenty_boxed_runs_work_at_once_on_one_ledger() {
    let world = project().with_own_tmp();
    // Half of them share one asset, with its store and its staging repository, and half have a clone each.
    let places = Vec::from_iter((0..20).map(|number| {
        if number % 2 == 0 {
            return world.clone();
        }
        world.sh(&format!("git clone -q ../remote.git ../clone{number}"));
        world.within(&format!("clone{number}"))
    }));
    let lines = places.iter().enumerate().map(|(number, place)| {
        place.write(&format!("{}/old{number}", place.cwd.display()), "mine");
        let script = format!(
            "set -e; echo up; read go; delegation exec -- rm old{number}
            git push -q origin HEAD:refs/heads/agent/{number}"
        );
        let flags = format!("--run-id run_{number:02} {}", place.own_branches(""));
        place.command(&place.boxed_line(&flags, &script))
    });
    let mut commands = Vec::from_iter(lines);
    let mut runs = Vec::from_iter(commands.iter_mut().map(|command| {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(Stdio::piped()).spawn().unwrap()
    }));
    // None goes on until all are up. One that never came up is reported below.
    for run in &mut runs {
        let _ = run.stdout.as_mut().unwrap().read_exact(&mut [0; 3]);
    }
    for run in &mut runs {
        let _ = run.stdin.take().unwrap().write_all(b"go\n");
    }
    for ran in runs.into_iter().map(finish) {
        assert_eq!(ran.exit, 0, "{ran:?}");
    }

    assert_eq!(
        world.sh("git -C ../remote.git branch --list 'agent/*' | wc -l"),
        "20"
    );
    assert_eq!(world.begun_pushes().len(), 20);
    for (number, place) in places.iter().enumerate() {
        place.ok(&format!("run undo run_{number:02} -- old{number}"));
        assert_eq!(place.sh(&format!("cat old{number}")), "mine");
    }
    assert_eq!(world.ok("grant list -q --status active"), "");
    world.ok("audit verify");
    world.assert_nothing_is_left();
}
