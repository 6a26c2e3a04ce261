//! Kills and a full disk at each step of a push from the box.

use crate::{git_broker::project, injection::sample, world::*};
use std::fs;

const PUSH_OWN: &str = "git push -q origin HEAD:refs/heads/agent/a";

/// The git commands that the broker runs for a first push, in order.
const STEPS: [&str; 7] = [
    "init",
    "ls-remote",
    "fetch",
    "index-pack",
    "push",
    "update-ref",
    "gc",
];

/// What is done in place of that command.
const FAULTS: [&str; 4] = [
    "kill -9 $supervisor; exec $git \"$@\"",
    "$git \"$@\"; kill -9 $supervisor",
    // Git dies with its lock files in place.
    "exec strace -o /dev/null -e inject=/^rename:signal=KILL $git \"$@\"",
    // No file can grow any more, but on the remote.
    "prlimit --pid $supervisor --fsize=0:; ulimit -S -f 0
    [ $1 != push ] || set -- \"$@\" --receive-pack='ulimit -S -f unlimited; git-receive-pack'; exec $git \"$@\"",
];

/// A world whose `git` has the fault the first time that the broker gets to that step.
fn with_faulty_git(step: &str, fault: &str) -> World {
    let world = project().with_own_tmp();
    let (git, root) = (world.sh("command -v git"), world.root.display());
    world.write(
        "bin/git",
        format!(
            "#!/bin/sh\ngit={git}
            case $GIT_DIR:$1 in */staging/*:{step}) mkdir {root}/fired 2>/dev/null;; *) false;; esac || exec $git \"$@\"
            supervisor=$(cat {root}/home/default/runs/*/pid)\n{fault}\n"
        ),
    );
    world.sh("chmod +x ../bin/git; git commit -q --allow-empty -m second");
    world.remote_hook(&format!("echo >> {root}/arrivals"));
    let path = format!("{root}/bin:{}", world.variable("PATH").unwrap());
    world.with("PATH", path)
}

#[test_with::executable(strace, bwrap)]
#[test]
fn a_push_arrives_at_most_once_never_unrecorded_and_can_be_made_again() {
    let mut points = Vec::from_iter(
        STEPS
            .iter()
            .flat_map(|step| FAULTS.map(|fault| (*step, fault))),
    );
    let always = [
        ("fetch", FAULTS[2]),
        ("push", FAULTS[1]),
        ("push", FAULTS[3]),
    ];
    points.retain(|point| !always.contains(point));
    for (step, fault) in sample(points, 2).into_iter().chain(always) {
        eprintln!("{step}: {fault}");
        let world = with_faulty_git(step, fault);
        let line = world.boxed_line(&world.own_branches(""), PUSH_OWN);
        let ignoring_the_limit = format!("trap '' XFSZ; exec delegation {line}");
        let ran = Ran::from(
            world
                .program("sh")
                .args(["-c", &ignoring_the_limit])
                .output()
                .unwrap(),
        );
        world.assert_no_process_is_left();
        // A quick run may end before its staging repository is tidied.
        assert!(
            world.root.join("fired").exists() || ["update-ref", "gc"].contains(&step),
            "{ran:?}"
        );

        let has_arrived = !world.on_remote("agent/a").is_empty();
        assert!(has_arrived || ran.exit != 0, "{ran:?}");
        if has_arrived {
            assert!(!ran.err.contains("nothing was sent"), "{ran:?}");
            assert_eq!(world.begun_pushes().len(), 1);
            let ends = world.entries("action.finished");
            assert!(
                ends.iter().all(|end| end["outcome"] != "failed"),
                "{ends:?}"
            );
        }

        world.ok(&line);
        assert_eq!(world.on_remote("agent/a"), world.sh("git rev-parse HEAD"));
        let arrivals = fs::read(world.path("arrivals")).unwrap().len();
        assert!(arrivals <= world.begun_pushes().len());
        assert!(arrivals == 1 || !has_arrived);
        world.ok("audit verify");
        world.assert_nothing_is_left();
    }
}

#[test_with::executable(bwrap)]
#[test]
fn a_connection_that_hangs_ends_with_its_supervisor() {
    let world = project().with_own_tmp();
    let ssh = format!("echo > {}; sleep 600 #", world.path("site/connecting"));
    world.sh(&format!(
        "git remote set-url origin ssh://127.0.0.1/site; git config --global ssh.variant ssh
        git config --global core.sshCommand '{ssh}'"
    ));
    let mut run = world.spawn(&world.boxed_line("", PUSH_OWN));
    world.written("connecting");
    run.kill().unwrap();
    run.wait().unwrap();
    world.assert_no_process_is_left();
}
