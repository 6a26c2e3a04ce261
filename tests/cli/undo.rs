//! Snapshots, `run diff` and `run undo`.

use crate::world::{Ran, Text, Value, World, eventually, finish, json};
use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::MetadataExt,
    path::PathBuf,
    time::{Duration, SystemTime},
};

pub const REPOSITORY: &str =
    "git init -q -b main; echo one > a; echo two > b; printf '.env\n*.big\ndist\n' > .gitignore
    git add .; git commit -qm first";
pub const STATE: &str = "git for-each-ref; git symbolic-ref HEAD; git status --porcelain; git stash list; git fsck --no-dangling";

pub fn world(script: &str) -> World {
    let world = World::new();
    world.write(
        "user/.gitconfig",
        "[user]\nname = Ada\nemail = ada@example.com\n",
    );
    world.sh(script);
    world
}

fn start_line(script: &str) -> String {
    format!(
        "start --unconfined -- sh -ec {}",
        shlex::try_quote(script).unwrap()
    )
}

#[track_caller]
fn start(world: &World, script: &str) -> Ran {
    let ran = world.run(&start_line(script));
    assert_eq!(ran.exit, 0, "{ran:?}");
    ran
}

/// The mode and the bytes of everything in the working directory, but for repositories' own folders.
pub fn files(world: &World) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(&world.cwd)
        .into_iter()
        .map(Result::unwrap);
    let paths = entries
        .map(|entry| entry.into_path())
        .filter(|path| !path.iter().any(|part| part == ".git"));
    paths
        .map(|path| {
            let bytes = match path.read_link() {
                Ok(target) => target.into_os_string().into_encoded_bytes(),
                Err(_) => fs::read(&path).unwrap_or_default(),
            };
            let mode = path.symlink_metadata().unwrap().mode();
            (path, (mode, bytes))
        })
        .collect()
}

#[test]
fn undo_restores_bytes_links_and_modes_where_there_is_no_repository_and_redo_reverses_it() {
    let world = world(
        r#"printf 'a\r\n\0' > raw; echo key > secret; chmod 600 secret; ln -s raw link; mkdir empty deep locked %.git
        echo x > deep/x; echo y > locked/y; chmod 555 locked; echo z > %.git/z; echo f > flip; echo odd > "$(printf 'n\377\n"x')""#,
    );
    let before = files(&world);
    start(&world, "chmod 755 locked; rm -r raw link empty deep locked flip n* %.git; chmod 755 secret; mkdir -p flip new/er
        echo in > flip/in; ln -s .. deep; echo n > new/er/n");
    let after = files(&world);
    world.ok("run undo");
    assert_eq!(files(&world), before);
    assert!(world.ok("run undo").contains("is left to restore"));
    world.ok("run undo --redo");
    assert_eq!(files(&world), after);
}

#[test]
fn diff_lists_files_and_refs_and_keeps_names_from_acting_on_the_terminal() {
    let world = world(REPOSITORY);
    start(
        &world,
        r#"echo more >> a; rm b; printf '\033[2J' > "$(printf 'c\033')"; git branch topic"#,
    );
    let diff = world.json("run diff --stat");
    assert_eq!(diff["schema"], "delegation.run_diff/v1");
    assert_eq!(
        diff["changes"],
        json!({"added": 1, "changed": 1, "deleted": 1, "refs": 1})
    );
    let text = world.ok("run diff");
    assert!(
        text.contains("+++ b/a\n") && text.contains("\n+more") && text.contains("refs/heads/topic"),
        "{text}"
    );
    assert!(!text.contains('\x1b') && !text.contains("%.git"), "{text}");
    assert!(!world.ok("run diff --stat").contains("+more"));
    assert!(!world.ok("run diff -- b").contains("+more"));
}

#[test]
fn undo_restores_refs_the_index_and_the_stash_but_not_remote_tracking_refs() {
    let world = world(&format!(
        "{REPOSITORY}; git branch old; git tag -am v1 v1; echo s > a; git stash -q; echo staged > b; git add b"
    ));
    let before = (files(&world), world.sh(STATE));
    start(&world, "git checkout -qb topic; git commit -qam work; git branch -qD old main; git tag -d v1; git stash clear
        git update-ref refs/remotes/origin/topic HEAD; git reflog expire --expire=now --all; git gc -q --prune=now");
    world.sh("touch a; git status");
    world.ok("run undo");
    world.sh("git rev-parse --verify origin/topic; git update-ref -d refs/remotes/origin/topic");
    assert_eq!((files(&world), world.sh(STATE)), before);
}

#[test]
fn a_repository_with_a_submodule_and_a_nested_one_survives_the_removal_of_the_whole_folder() {
    let world = world(&format!(
        "mkdir ../lib; (cd ../lib; {REPOSITORY}); {REPOSITORY}; git -c protocol.file.allow=always submodule -q add ../lib lib
        git commit -qm lib; echo edit > lib/a; echo token > .env; mkdir nested; cd nested; {REPOSITORY}"
    ));
    let state = format!("{STATE}; cd lib; {STATE}; cd ../nested; {STATE}");
    let before = (files(&world), world.sh(&state));
    start(&world, "rm -rf ../site");
    let run = world.within("site").json("run diff --stat")["run_id"].text();
    fs::remove_dir(&world.cwd).unwrap();
    world.within("user").ok(&format!("run undo {run}"));
    assert_eq!((files(&world), world.sh(&state)), before);
}

#[test]
fn a_file_that_changed_since_is_left_unless_forced_and_redo_brings_it_back() {
    let world = world("echo one > a; echo two > b; echo three > c");
    start(&world, "echo run | tee a b c");
    world.refused("run undo --redo", "conflict");
    world.sh("echo mine > a");
    world.ok("run undo -- c");
    assert_eq!(world.sh("cat a b c"), "mine\nrun\nthree");
    assert_eq!(
        world.exits("run undo", 1)["assets"][0]["left"],
        json!([{"path": "a", "reason": "changed_since"}])
    );
    world.ok("run undo --force");
    assert_eq!(world.sh("cat a b c"), "one\ntwo\nthree");
    world.ok("run undo --redo");
    assert_eq!(world.sh("cat a b c"), "mine\nrun\nrun");
    world.refused("run undo -- ../user", "invalid_input");
    world.within("user").refused("run undo", "unknown_run");
}

#[test]
fn undo_never_writes_through_a_link() {
    let world = world("mkdir src ../elsewhere; echo one > src/a");
    start(&world, "rm src/a");
    world.sh("rmdir src; ln -s ../elsewhere src");
    assert_eq!(
        world.exits("run undo --force", 1)["assets"][0]["left"][0]["reason"],
        "in_the_way"
    );
    assert_eq!(world.sh("ls ../elsewhere"), "");
}

#[test]
fn undo_in_one_worktree_leaves_the_work_of_another() {
    let main = world(&format!(
        "{REPOSITORY}; git worktree add -q ../left; git worktree add -q inner"
    ));
    let left = main.within("left");
    let other_work = "echo theirs > a; git commit -qam theirs; git checkout -qb side; git checkout -qb side2; echo s > b; git stash -q";
    start(
        &left,
        &format!("echo ours > a; git commit -qam ours; cd ../site; {other_work}"),
    );
    let theirs = "git rev-parse main side side2 stash; git status --porcelain -b; cat a";
    let before = main.sh(theirs);
    left.ok("run undo");
    assert_eq!(
        left.sh("git log --format=%s; git status --porcelain; cat a"),
        "first\none"
    );
    assert_eq!(main.sh(theirs), before);

    start(
        &main,
        "rm b; cd inner; echo inner > a; git commit -qam inner",
    );
    main.ok("run undo");
    assert_eq!(
        main.sh("cat b; cd inner; git log -1 --format=%s; git status --porcelain; cat a"),
        "two\ninner\ninner"
    );
}

#[test]
fn build_products_and_large_ignored_files_are_not_stored_and_never_removed() {
    let world = world(&format!(
        "{REPOSITORY}; mkdir node_modules dist build .venv; echo x | tee node_modules/x dist/x build/x .venv/x; git add .venv
        truncate -s 33M data.big"
    ));
    let ran = start(
        &world,
        "rm -r node_modules dist build .venv; echo small > data.big",
    );
    assert!(
        ran.err.contains("data.big (ignored and over 32 MiB)"),
        "{ran:?}"
    );
    assert_eq!(
        world.exits("run undo --force", 1)["assets"][0]["left"],
        json!([{"path": "data.big", "reason": "not_stored"}])
    );
    assert_eq!(
        world.sh("ls -A | grep -v git | xargs; cat data.big"),
        ".venv a b build data.big\nsmall"
    );
}

#[test]
fn snapshots_use_no_config_filter_or_git_that_the_command_could_write() {
    let world = world(&format!(
        r#"{REPOSITORY}; mkdir bin node_modules; printf '#!/bin/sh\necho > %s/../ran\n' "$PWD" > bin/spy; chmod +x bin/spy
        echo '* text eol=lf filter=spy diff=spy' > .gitattributes; printf 'one\r\n' > a
        for key in filter.spy.clean filter.spy.smudge diff.spy.textconv core.fsmonitor; do
            git config $key "$PWD/bin/spy"; git config --global $key "$PWD/bin/spy"
        done"#
    ));
    start(&world, "rm a; cp bin/spy bin/git");
    let path = format!(
        "bin:{}:{}",
        world.path("site/bin"),
        world.variable("PATH").unwrap()
    );
    let steered = world
        .with("PATH", path)
        .with("GIT_OBJECT_DIRECTORY", world.path("none"));
    steered.ok("run diff");
    steered.ok("run undo");
    assert_eq!(fs::read(world.cwd.join("a")).unwrap(), b"one\r\n");
    assert!(!world.root.join("ran").exists());
}

#[test]
fn a_live_run_is_refused_and_a_killed_one_is_undone_from_the_present() {
    let world = world("echo one > a");
    let mut supervisor = world.spawn(&start_line(
        "rm a; echo > ready; while [ -e ready ]; do sleep 0.1; done",
    ));
    world.written("ready");
    assert!(world.refused("run undo", "conflict").contains("still live"));
    assert_eq!(world.json("run diff")["end"], "live");
    supervisor.kill().unwrap();
    supervisor.wait().unwrap();
    eventually(|| (world.json("run diff")["end"] == "missing").then_some(()));
    assert!(world.ok("run undo").contains("no final snapshot"));
    assert_eq!(world.sh("ls; cat a"), "a\none");
    finish(supervisor);
}

#[test]
fn an_undo_that_cannot_write_loses_nothing_and_finishes_when_run_again() {
    let world = world("echo one > a; head -c 3000000 /dev/urandom > m; echo last > z");
    let before = files(&world);
    start(&world, "echo run | tee a m z");
    let limited = "trap '' XFSZ; ulimit -f 1000; delegation run undo 2>&1 || echo status $?";
    let said = world.sh(limited);
    assert!(
        said.contains("run the same command") && said.ends_with("status 74"),
        "{said}"
    );
    assert_eq!(world.sh("ls -A | xargs; cat a m z"), "a m z\none\nrun\nrun");
    world.ok("run undo");
    assert_eq!(files(&world), before);
}

#[test]
fn a_run_with_very_many_snapshots_is_still_the_one_that_is_undone() {
    let world = world("echo one > a");
    start(&world, "echo two > a");
    start(&world, "echo three > a");
    let name = format!(
        "home/default/snapshots/runs/{}.json",
        world.json("run diff")["run_id"].text()
    );
    let mut record: Value = serde_json::from_slice(&fs::read(world.path(&name)).unwrap()).unwrap();
    let trees = &mut record["assets"][0]["trees"];
    *trees = json!(vec![trees[0].clone(); 10_000]);
    world.write(&name, record.to_string());
    world.ok("run undo");
    assert_eq!(world.sh("cat a"), "two");
}

#[test]
fn snapshots_are_pruned_after_14_days() {
    let world = world("echo forgotten > a");
    start(&world, "echo kept > a");
    let old = world.json("run diff")["run_id"].text();
    start(&world, "rm a");
    let recent = world.json("run diff")["run_id"].text();
    let is_stored = "git --git-dir ../home/default/snapshots/*.git cat-file -e $(echo forgotten | git hash-object --stdin) && echo yes || echo no";
    assert_eq!(world.sh(is_stored), "yes");
    for name in [format!("runs/{old}.json"), "pruned".into()] {
        let file = fs::File::open(world.root.join("home/default/snapshots").join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(15 * 86400))
            .unwrap();
    }
    start(&world, "true");
    world.refused(&format!("run diff {old}"), "unknown_run");
    assert_eq!(world.sh(is_stored), "no");
    world.ok(&format!("run undo {recent}"));
    assert_eq!(world.sh("cat a"), "kept");
}

#[test]
fn an_undo_that_finds_nothing_refuses_a_mistyped_path_and_points_to_the_run_before() {
    let world = world(REPOSITORY);
    start(&world, "rm a");
    let harmful = world.ok("run list -q");
    let ran = world.run("run undo -- a typo");
    assert!(ran.exit == 2 && ran.err.contains("typo"), "{ran:?}");
    assert!(!world.cwd.join("a").exists());
    assert!(world.ok("run undo -- b").contains("is left to restore"));

    start(&world, "true");
    assert!(
        world
            .ok("run undo")
            .contains(&format!("run diff {harmful}"))
    );
}

#[test]
fn many_snapshots_leave_few_packs_and_each_can_still_be_read() {
    let world = world(REPOSITORY);
    let before = files(&world);
    start(
        &world,
        "for n in $(seq 70); do echo $n > a; mkdir d; delegation exec -q -- rm -r d; done",
    );
    let snapshots = world.ledger().with_file_name("snapshots");
    let in_store = |script: &str| world.sh(&format!("cd {}/*.git; {script}", snapshots.display()));
    let packs: usize = in_store("ls objects/pack/*.pack | wc -l")
        .trim()
        .parse()
        .unwrap();
    assert!(packs < 32, "{packs}");
    let edits = in_store(
        "git fsck --strict --no-dangling; for ref in $(git for-each-ref --format='%(refname)'); do git show $ref:files/a; done | sort -nu",
    );
    let wanted = Vec::from_iter((1..=70).map(|edit| edit.to_string()));
    assert_eq!(Vec::from_iter(edits.lines().skip(1)), wanted);
    world.ok("run undo");
    assert_eq!(files(&world), before);
}
