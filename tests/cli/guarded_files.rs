//! What a box must not change or see in its asset, tried with real git against decoys.

use crate::{
    start_terminal::Typing,
    world::{World, eventually, finish},
};

/// A repository with one commit, and a remote inside it that the box can push to.
fn repository() -> World {
    let world = World::new();
    world.sh("git config --global user.name Me; git config --global user.email me@example.com
        git init -qb main; git init -q --bare remote.git; git remote add origin \"$PWD/remote.git\"
        echo remote.git > .gitignore; echo first > CLAUDE.md; echo decoy > tracked.key; git add -A; git commit -qm one");
    world
}

/// A script's way to wait, for up to 20 seconds, until a test fails.
fn until_not(test: &str) -> String {
    format!(
        "n=0; while {test}; do n=$((n+1)); test $n -lt 400 || exit 9; sleep 0.05; done >/dev/null 2>&1"
    )
}

#[test_with::executable(bwrap)]
#[test]
fn a_linked_worktree_can_commit_and_rebase_and_cannot_touch_hooks_or_pointers() {
    let main = repository();
    main.sh("git worktree add -q ../linked; git worktree add -q ../other; git commit -q --allow-empty -m two
        mkdir ../linked/checks; git config core.hooksPath checks");
    let works = [
        "echo a > a && git add -A && git commit -m a",
        "git rebase main",
    ];
    let fails = [
        "touch ../site/.git/hooks/pre-commit",
        "touch checks/pre-commit",
        "mv checks gone",
        "rm .git",
        "echo a > ../site/.git/worktrees/linked/commondir",
        "echo a > ../site/.git/worktrees/linked/gitdir",
        "rm ../site/.git/worktrees/other/HEAD",
        "cat ../site/CLAUDE.md",
    ];
    assert_eq!(
        main.within("linked")
            .succeeding("--asset .", &[&works[..], &fails].concat()),
        works
    );
    assert_eq!(main.sh("git log --format=%s linked"), "a\ntwo\none");
    assert_eq!(main.succeeding("", &["mv .git gone"]), [""; 0]);

    let claimant = main.within("claimant");
    claimant.sh("cp ../linked/.git .git");
    assert_eq!(
        claimant.succeeding("--asset .", &["cat ../site/.git/HEAD"]),
        [""; 0]
    );
}

#[test_with::executable(bwrap)]
#[test]
fn config_is_put_back_key_by_key_while_the_box_runs() {
    let world = repository();
    let script = format!(
        "set -e; git push -qu origin main; git config user.name Agent
        git config core.fsmonitor decoy; {}
        git remote set-url origin /decoy; {}
        git config branch.main.pushRemote /decoy; {}
        echo /decoy > .git/commondir; {}
        git clone -q remote.git -b main sub; git -C sub config core.pager decoy; {}
        echo decoy > sub/.git/hooks/pre-commit; {}
        mkdir aimed; echo 'gitdir: /tmp' > aimed/.git; {}
        git worktree add -q added; git -C added commit -q --allow-empty -m a",
        until_not("git config core.fsmonitor"),
        until_not("grep decoy .git/config"),
        until_not("grep decoy .git/config"),
        until_not("test -e .git/commondir"),
        until_not("grep decoy sub/.git/config"),
        until_not("test -e sub/.git/hooks/pre-commit"),
        until_not("test -e aimed/.git"),
    );
    let ran = world.boxed("", &script);
    assert_eq!(ran.exit, 0, "{ran:?}");
    assert!(
        ran.err.contains("core.fsmonitor") && ran.err.contains("sub/.git/hooks/pre-commit"),
        "{ran:?}"
    );
    assert_eq!(
        world.sh("git config user.name; git config branch.main.remote; git -C sub log --format=%s; cat added/CLAUDE.md; git -C sub config remote.origin.url || true"),
        "Agent\norigin\none\nfirst"
    );
}

#[test_with::executable(bwrap)]
#[test]
fn a_key_that_a_nul_cuts_short_is_not_written_back_as_another() {
    let world = repository();
    let before = world.sh("cat .git/config");
    let planted = "[advice \"[core]fsmonitor\0\"]\nx = decoy\n[core]\npager = decoy\n";
    world.write("site/planted", planted);
    let ran = world.boxed("", "cat planted >> .git/config");
    assert_eq!(world.sh("cat .git/config"), before, "{ran:?}");
}

#[test_with::executable(bwrap)]
#[test]
fn exclusions_are_masked_and_git_sees_no_change() {
    let world = repository();
    world.sh("echo decoy > loose.key; mkdir ../shown; echo decoy > ../shown/a.key");
    let script = "cat *.key ../shown/a.key; git add -A; git status --porcelain";
    let ran = world.boxed("--exclude '*.key' --exclude absent --read ../shown", script);
    assert_eq!((ran.exit, &*ran.out), (0, ""), "{ran:?}");
    assert!(ran.err.contains("history: tracked.key"), "{ran:?}");
    assert_eq!(
        world.sh("git ls-files -t '*.key'; git status --porcelain"),
        "H tracked.key\n?? loose.key"
    );
}

#[test_with::executable(bwrap)]
#[test]
fn a_mask_that_comes_off_ends_a_run_with_no_terminal_and_asks_at_one() {
    let world = repository();
    let line = world.boxed_line("--exclude '*.key'", "echo > ready; sleep 50");
    let save = "rm ready; echo new > draft; mv draft tracked.key";
    let run = world.spawn(&line);
    world.written("ready");
    world.sh(save);
    let ran = finish(run);
    assert!(ran.exit != 0 && ran.err.contains("Unmasked"), "{ran:?}");

    let mut terminal = world.terminal(&line);
    world.written("ready");
    world.sh(save);
    terminal
        .exp_string("An excluded file was replaced")
        .unwrap();
}

#[test_with::executable(bwrap)]
#[test]
fn a_box_that_loses_a_mask_and_then_its_grant_goes_on_once_both_are_answered() {
    let world = repository();
    let script = format!(
        "echo > ready; {}; echo went on $?",
        until_not("test ! -e go")
    );
    let mut terminal = world.terminal(&world.boxed_line("--ttl 5s --exclude '*.key'", &script));
    world.written("ready");
    world.sh("echo new > draft; mv draft tracked.key");
    terminal.see("An excluded file was replaced");
    eventually(|| {
        world
            .ok("grant list -q --status active")
            .is_empty()
            .then_some(())
    });
    world.write("site/go", "");
    terminal.see("\x1b[1m[y]");
    terminal.press("y");
    assert!(!terminal.answer("y").contains("went on 0"));
    terminal.see("went on 0");
}

#[test_with::executable(bwrap)]
#[test]
fn steering_files_are_put_back_unless_a_checkout_brought_the_change() {
    let world = repository();
    let ran = world.boxed(
        "",
        "echo decoy > CLAUDE.md; git commit -qam decoy; mkfifo AGENTS.md",
    );
    assert_eq!(world.sh("cat CLAUDE.md; test ! -e AGENTS.md"), "first");
    let restore = ran
        .err
        .lines()
        .rfind(|line| line.contains("Restore "))
        .unwrap();
    world.sh(restore
        .split_once("Restore ")
        .unwrap()
        .1
        .trim_start_matches(':'));
    assert_eq!(world.sh("cat CLAUDE.md"), "decoy");

    world.sh(
        "git checkout -qb without; git rm -q CLAUDE.md; git commit -qm gone; git checkout -q main",
    );
    for (script, left) in [
        ("git checkout -q main~", "first"),
        ("rm CLAUDE.md", "first"),
        ("git checkout -q without", ""),
    ] {
        assert_eq!(world.boxed("", script).exit, 0);
        assert_eq!(world.sh("cat CLAUDE.md || true"), left, "{script}");
    }
}

#[test_with::executable(bwrap)]
#[test]
fn only_what_is_typed_after_the_card_keeps_a_steering_change() {
    let world = repository();
    for (answer, left) in [("", "first"), ("keep", "decoy")] {
        let mut terminal = world.terminal(&world.boxed_line("", "echo decoy > CLAUDE.md"));
        terminal.exp_string("nobody approved it").unwrap();
        terminal.send_line("keep").unwrap();
        terminal.exp_string("press Enter").unwrap();
        terminal.send_line(answer).unwrap();
        terminal.exp_eof().unwrap();
        assert_eq!(world.sh("cat CLAUDE.md"), left);
    }
}

#[test_with::executable(bwrap)]
#[test]
fn an_approved_steering_change_stays() {
    let world = repository();
    let run = world.spawn(&world.boxed_line(
        "--wait 1m",
        "echo new > draft; delegation exec -- cp draft CLAUDE.md",
    ));
    world.ok(&format!("proposal approve {}", world.waiting_action()));
    let ran = finish(run);
    assert_eq!(world.sh("cat CLAUDE.md"), "new", "{ran:?}");
}

#[test_with::executable(bwrap)]
#[test]
fn the_next_command_finishes_what_a_killed_supervisor_left() {
    let world = repository();
    let mut run = world.spawn(&world.boxed_line(
        "--exclude '*.key'",
        "echo decoy > CLAUDE.md; echo > ready; sleep 50",
    ));
    world.written("ready");
    run.kill().unwrap();
    run.wait().unwrap();
    world.sh("git config core.fsmonitor decoy");
    eventually(|| {
        world
            .run("status")
            .err
            .contains("core.fsmonitor")
            .then_some(())
    });
    assert_eq!(
        world.sh("cat CLAUDE.md; git ls-files -t '*.key'; grep decoy .git/config || true"),
        "first\nH tracked.key"
    );
}
