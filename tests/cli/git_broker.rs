//! Git in a box, which reaches its remotes through the supervisor and holds no credential.

use crate::{git_servers::*, start_terminal::Typing, world::*};
use std::process::Child;

const COMMIT: &str = "git commit -q --allow-empty -m";

/// A project whose `origin` is the bare `remote.git`, and a colleague's clone of that.
pub fn project() -> World {
    let world = World::new();
    world.sh("git config --global user.name Dev; git config --global user.email dev@example.com
        git config --global init.defaultBranch main
        git init -q --bare ../remote.git; git -C ../remote.git config receive.advertisePushOptions true
        git init -q; echo a > a; git add a; git commit -qm first
        git remote add origin ../remote.git; git push -qu origin main; git clone -q ../remote.git ../colleague");
    world
}

impl World {
    /// The flags that give an agent its own branches, with their phrase.
    pub fn own_branches(&self, more: &str) -> String {
        let flags = format!("--ref 'refs/heads/agent/*' --no-force {more}");
        let phrase = self.ok(&format!("start -q --dry-run {flags} -- sh"));
        format!("-q {flags} --confirm '{phrase}'")
    }

    pub fn on_remote(&self, name: &str) -> String {
        self.sh(&format!(
            "git -C ../remote.git rev-parse -q --verify {name} || true"
        ))
    }

    pub fn remote_hook(&self, script: &str) {
        let hook = self.write(
            "remote.git/hooks/pre-receive",
            format!("#!/bin/sh\n{script}\n"),
        );
        self.sh(&format!("chmod +x {hook}"));
    }

    /// Starts a script in a box, and returns once its push waits for an answer.
    pub fn pushing(&self, script: &str) -> (Child, String) {
        let child = self.spawn(&self.boxed_line("-q --wait 1m", script));
        (child, self.waiting_action())
    }

    /// Runs a script in a box, and approves the one push that it makes.
    fn approved(&self, script: &str) -> Ran {
        let (child, proposal) = self.pushing(script);
        self.ok(&format!("proposal approve {proposal}"));
        finish(child)
    }

    pub fn begun_pushes(&self) -> Vec<Value> {
        let mut decisions = self.entries("koder.admin.action");
        decisions.retain(|entry| entry["action"] == "git.push" && entry["intent_id"].is_string());
        decisions
    }

    fn outcome_of(&self, begun: &Value) -> String {
        let mut finished = self
            .log()
            .into_iter()
            .filter(|entry| entry["outcome"].is_string());
        let own = finished.rfind(|entry| entry["intent_id"] == begun["intent_id"]);
        own.unwrap()["outcome"].text()
    }
}

#[track_caller]
fn pulls_and_pushes_with_no_credential(world: &World, secret: &str) {
    world.sh(&format!(
        "cd ../colleague; {COMMIT} theirs; git tag -a -m v1 v1; git push -q origin main v1"
    ));
    let script = format!(
        "set -e; git pull -q; git log -1 --format=%s; git tag; git switch -qc agent/fix; {COMMIT} ours
        git push -qu origin HEAD; git rev-parse @{{upstream}}
        env > /tmp/env; git config --list > /tmp/config
        grep -rlF '{secret}' ~ /tmp /run . --exclude-dir=proc --exclude-dir=debug -s || true"
    );
    let ran = world.boxed(&world.own_branches(""), &script);
    assert_eq!(ran.exit, 0, "{ran:?}");
    assert_eq!(
        ran.out,
        format!("theirs\nv1\n{}\n", world.on_remote("agent/fix"))
    );
    assert_eq!(world.sh("git config branch.agent/fix.remote"), "origin");
    let [push] = &world.begun_pushes()[..] else {
        panic!("not one push")
    };
    assert_eq!(world.outcome_of(push), "succeeded");
    world.ok("audit verify");
}

#[test_with::executable(bwrap, "/usr/sbin/sshd")]
#[test]
fn it_works_over_ssh_with_a_key_that_stays_outside() {
    let world = project();
    world.sh(&format!("git remote set-url origin {}", over_ssh(&world)));
    pulls_and_pushes_with_no_credential(&world, &world.sh("sed -n 4p ~/id"));
}

#[test_with::executable(bwrap)]
#[test]
fn it_works_over_http_with_a_helper_that_only_this_project_includes() {
    let world = project();
    let helper =
        format!("[credential]\nhelper = \"!echo username=me; echo password={PASSWORD}; :\"");
    let included = world.write("user/work.gitconfig", helper);
    world.sh(&format!(
        "git config --global includeIf.gitdir:$PWD/.path {included}; git remote set-url origin {}",
        over_http(&world)
    ));
    pulls_and_pushes_with_no_credential(&world, PASSWORD);
}

#[test_with::executable(bwrap)]
#[test]
fn a_token_that_the_user_writes_into_addresses_is_never_shown_or_logged() {
    let world = project();
    let plain = over_http(&world);
    let with_token = plain.replace("//", &format!("//{PASSWORD}@"));
    world.sh(&format!(
        "git remote set-url origin {plain}; git config --global url.{with_token}.insteadOf {plain}"
    ));
    let ran = world.boxed("", "git fetch");
    assert!(ran.err.contains("could not read Password"), "{ran:?}");
    assert!(!(ran.err + &world.ok("audit export")).contains(PASSWORD));
}

#[test_with::executable(bwrap)]
#[test]
fn the_card_shows_the_commits_and_exactly_those_are_pushed() {
    let world = project();
    let script = "mkdir -p .github/workflows; echo x > .github/workflows/ci.yml; git add .; git commit -qm 'Change the build'
        delegation exec -- git push; echo status $?";
    let mut terminal = world.terminal(&world.boxed_line("", script));
    world.waiting_action();
    let shown = world.sh(&format!("git rev-parse HEAD; {COMMIT} later"));
    let card = terminal.answer("y");
    for part in [
        "remote.git",
        "main",
        "Change the build",
        ".github/workflows/ci.yml",
        &shown[..7],
    ] {
        assert!(card.contains(part), "{part}: {card}");
    }
    terminal.see("status 0");
    terminal.see("actions 1, outward 1");
    terminal.exp_eof().unwrap();
    assert_eq!(world.on_remote("main"), shown);
    let digest = world.ok(&format!("run digest {}", world.ok("run list -q")));
    assert!(digest.contains("Done      1 × git.push"), "{digest}");
}

#[test_with::executable(bwrap)]
#[test]
fn ctrl_c_at_the_card_of_a_push_leaves_no_outcome_unknown() {
    let world = project();
    world.sh(&format!("{COMMIT} work"));
    let mut terminal = world.terminal("start -- delegation exec -- git push");
    terminal.see("y approve");
    terminal.send_control('c').unwrap();
    terminal.exp_eof().unwrap();
    let finished = world.entries("action.finished");
    let outcomes = Vec::from_iter(finished.iter().map(|entry| &entry["outcome"]));
    assert_eq!(outcomes, ["failed"]);
}

#[test_with::executable(bwrap)]
#[test]
fn a_push_that_waits_through_a_renewal_has_its_end_recorded() {
    let world = project();
    let script = format!("{COMMIT} more; git push; echo status $?");
    let mut terminal = world.terminal(&world.boxed_line("--ttl 8s", &script));
    terminal.see("the grant has expired, and the command is frozen");
    terminal.answer("y");
    assert!(terminal.answer("y").contains("remote.git"));
    assert!(!terminal.see("status 0").contains("not recorded"));
    terminal.exp_eof().unwrap();
    assert_eq!(world.outcome_of(&world.begun_pushes()[0]), "succeeded");
}

#[test_with::executable(bwrap)]
#[test]
fn a_forced_push_holds_only_while_the_remote_is_where_the_card_said() {
    let world = project();
    let (child, proposal) = world.pushing("git commit -q --amend -m other; git push --force");
    let theirs = world.sh(&format!(
        "cd ../colleague; {COMMIT} theirs; git push -q; git rev-parse HEAD"
    ));
    world.ok(&format!("proposal approve {proposal}"));
    let ran = finish(child);
    assert!(
        ran.exit == 1 && ran.err.contains("the remote has moved"),
        "{ran:?}"
    );
    assert_eq!(world.on_remote("main"), theirs);

    let ran =
        world.approved("git push --force-with-lease; git fetch -q; git push --force-with-lease");
    assert!(ran.exit == 0 && ran.err.contains("stale info"), "{ran:?}");
    assert_eq!(world.on_remote("main"), world.sh("git rev-parse HEAD"));
    let pushed = &world.begun_pushes()[1]["request"]["acts"][0]["refs"][0];
    assert_eq!(
        (&pushed["old"], &pushed["force"]),
        (&json!(theirs), &json!(true))
    );
}

#[test_with::executable(bwrap)]
#[test]
fn an_agents_own_branches_need_no_question_and_all_else_does() {
    let world = project();
    world.sh(&format!("{COMMIT} second; git tag v1"));
    let works = [
        "git push origin HEAD~:refs/heads/agent/a",
        "git push --force origin HEAD:refs/heads/agent/a",
        "git push --dry-run origin main",
        "delegation exec -- git push origin HEAD:refs/heads/agent/b",
    ];
    let fails = [
        "git push origin main",
        "git push origin v1",
        "git push origin HEAD:refs/heads/agent/c main",
        "git push --force origin HEAD~:refs/heads/agent/a",
        "git push origin :agent/a",
    ];
    assert_eq!(
        world.succeeding(&world.own_branches(""), &[&works[..], &fails].concat()),
        works
    );
    let other = "delegation check --action message.send --destination ops";
    assert_eq!(world.boxed(&world.own_branches(""), other).exit, 75);
    assert_eq!(
        world.sh("git -C ../remote.git for-each-ref --format='%(refname:short) %(subject)'"),
        "agent/a second\nagent/b second\nmain first"
    );
}

#[test_with::executable(bwrap)]
#[test]
fn several_refs_options_and_the_remotes_own_refusal_come_through() {
    let world = project();
    world.sh(&format!(
        "git push -q origin main:old; {COMMIT} second; git tag -a -m v1 v1"
    ));
    world.remote_hook("test \"$GIT_PUSH_OPTION_0\" = ticket=7 || { echo name a ticket; exit 1; }");
    let ran = world.approved("git push --atomic origin main v1 :old");
    for part in [
        "remote: name a ticket",
        "main -> main (pre-receive hook declined)",
    ] {
        assert!(ran.exit == 1 && ran.err.contains(part), "{part}: {ran:?}");
    }
    let ran = world.approved("git push --atomic -o ticket=7 origin main v1 :old");
    assert_eq!(ran.exit, 0, "{ran:?}");
    assert_eq!(
        world.sh("git -C ../remote.git show-ref | cut -d' ' -f2; git branch -r --format='%(refname) %(subject)'"),
        "refs/heads/main\nrefs/tags/v1\nrefs/remotes/origin/main second"
    );
}

#[test_with::executable(bwrap)]
#[test]
fn a_push_whose_answer_is_lost_is_logged_as_unknown_and_not_repeated() {
    let world = project();
    world.remote_hook(&format!(
        "echo tried >> {}; kill -9 $PPID",
        world.path("tries")
    ));
    let ran = world.boxed(
        &world.own_branches(""),
        "git push origin HEAD:refs/heads/agent/a",
    );
    assert!(
        ran.exit == 1 && ran.err.contains("result unknown"),
        "{ran:?}"
    );
    assert_eq!(world.outcome_of(&world.begun_pushes()[0]), "unknown");
    assert_eq!(world.sh("cat ../tries"), "tried");
}

#[test_with::executable(bwrap)]
#[test]
fn a_remote_or_a_setting_of_the_agents_own_gets_nothing() {
    let world = project();
    let marker = world.path("ran-outside");
    world.sh(&format!(
        "git init -q --bare ../other.git; git init -q --bare inside.git; git remote add inside inside.git
        git config remote.origin.receivePack 'touch {marker}; git-receive-pack'
        printf '#!/bin/sh\\ntouch {marker} || true' > inside.git/hook; install inside.git/hook inside.git/hooks/pre-receive"
    ));
    let own = "HEAD:refs/heads/agent/a";
    let script = format!(
        "git -c remote.origin.pushurl=../other.git push origin {own}; git push ../other.git {own}
        git push git@example.com:acme/site {own}; git push -q origin {own} && git push -q inside {own}"
    );
    let ran = world.boxed(&world.own_branches(""), &script);
    for part in ["so it gets no credential", "the box has no SSH key"] {
        assert!(ran.exit == 0 && ran.err.contains(part), "{part}: {ran:?}");
    }
    assert_eq!(
        world.sh("git -C ../other.git for-each-ref; ls .. | grep outside || true"),
        ""
    );
}

#[test_with::executable(bwrap)]
#[test]
fn a_shallow_clone_and_a_submodule_reach_their_remotes() {
    let world = project();
    world.sh(&format!(
        "git config --global protocol.file.allow always; git clone -q --bare . ../library.git
        git submodule -q add $PWD/../library.git library; {COMMIT} second; git push -q
        git clone -q --depth 1 --recurse-submodules file://$PWD/../remote.git ../shallow"
    ));
    let script = format!(
        "set -e; {COMMIT} third; git push -q origin HEAD:refs/heads/agent/a; git rev-list --count HEAD
        git fetch -q --unshallow; git rev-list --count HEAD; git -C library push -q origin HEAD:refs/heads/agent/b"
    );
    let shallow = world.within("shallow");
    let flags = shallow.own_branches(&format!("--destination '{}'", world.path("*.git")));
    let ran = shallow.boxed(&flags, &script);
    assert_eq!((ran.exit, &*ran.out), (0, "2\n3\n"), "{ran:?}");
    world.sh("git -C ../remote.git fsck; git -C ../library.git rev-parse --verify agent/b");
}

#[test_with::executable(bwrap, "git-lfs")]
#[test]
fn a_push_that_needs_an_lfs_upload_is_refused_with_the_reason() {
    let world = project();
    world.sh("git lfs install; git lfs track '*.bin'; git add .; git commit -qm track");
    let push = "git push -q origin HEAD:refs/heads/agent/a";
    let script = format!("{push} && echo big > a.bin && git add . && git commit -qm big && {push}");
    let ran = world.boxed(&world.own_branches(""), &script);
    assert!(ran.err.contains("a.bin is kept in Git LFS"), "{ran:?}");
    assert_eq!(world.on_remote("agent/a"), world.sh("git rev-parse HEAD~"));
}
