//! The box's files and variables, tried against decoys.

use crate::world::*;
use std::fs;

impl World {
    /// Runs a shell script in a box.
    pub fn boxed(&self, flags: &str, script: &str) -> Ran {
        self.run(&self.boxed_line(flags, script))
    }

    pub fn boxed_line(&self, flags: &str, script: &str) -> String {
        format!(
            "start {flags} -- sh -c {}",
            shlex::try_quote(script).unwrap()
        )
    }

    /// Those of the commands that succeed in one box.
    #[track_caller]
    pub fn succeeding<'a>(&self, flags: &str, commands: &[&'a str]) -> Vec<&'a str> {
        let script: String = commands
            .iter()
            .map(|command| format!("({command}) >/dev/null 2>&1; echo $?\n"))
            .collect();
        let ran = self.boxed(flags, &script);
        assert_eq!(ran.out.lines().count(), commands.len(), "{ran:?}");
        commands
            .iter()
            .zip(ran.out.lines())
            .filter(|(_, status)| *status == "0")
            .map(|(command, _)| *command)
            .collect()
    }
}

#[test_with::executable(bwrap)]
#[test]
fn it_can_change_its_asset_and_see_nothing_else_of_the_users() {
    let world = World::new()
        .with("API_SECRET", "decoy")
        .with("WANTED", "yes");
    for decoy in ["user/.ssh/id", "other/secret", "shown/a", "shared/a"] {
        world.write(decoy, "decoy");
    }
    let _agent = std::os::unix::net::UnixListener::bind(world.path("agent.sock")).unwrap();
    let other_process = format!(
        "test -e /proc/{}/exe && grep -q cli /proc/{0}/cmdline",
        std::process::id()
    );
    let works = [
        "echo a > made",
        "echo a > /tmp/a",
        "echo a > ~/a",
        "cat ../shown/a",
        "echo b > ../shared/a",
        "test $WANTED = yes",
        "delegation check -- ls",
    ];
    let fails = [
        "cat ~/.ssh/id",
        "cat ../other/secret",
        "ls ../home/key",
        "ls ../home/default/ledger.db",
        "test -e ../agent.sock",
        "echo b > ../shown/a",
        "touch /usr/a",
        "touch /a",
        "grep -q . /etc/shadow",
        "mount -o remount,rw,bind ../shown",
        "test -n \"$API_SECRET\"",
        "grep -q decoy /proc/*/environ",
        &other_process,
    ];
    assert_eq!(
        world.succeeding(
            "--read ../shown --write ../shared --env WANTED",
            &[&works[..], &fails].concat()
        ),
        works
    );
    assert_eq!(
        world.sh("cat made ../shown/a ../shared/a; ls -A ../user"),
        "a\ndecoyb\n.ssh"
    );
}

#[test_with::executable(bwrap)]
#[test]
fn the_private_home_is_kept_for_its_project_and_tmp_is_not() {
    let world = World::new();
    assert_eq!(world.boxed("", "touch ~/cache /tmp/scratch").exit, 0);
    let looks = ["test -e ~/cache", "test -e /tmp/scratch"];
    assert_eq!(world.succeeding("", &looks), looks[..1]);
    assert_eq!(world.within("elsewhere").succeeding("", &looks), [""; 0]);
}

#[test_with::executable(bwrap)]
#[test]
fn toolchains_and_mirrors_come_along_without_the_credentials_beside_them() {
    let world = World::new();
    world.sh("cd ~; mkdir -p .cargo/bin .rustup/toolchains/a .local/bin .local/share/tool .local/share/keyrings
        printf '#!/bin/sh\\n' | tee .cargo/bin/cargo > .local/share/tool/v1; chmod\t+x .cargo/bin/cargo .local/share/tool/v1
        ln -s ../share/tool/v1 .local/bin/tool; echo decoy | tee .cargo/credentials.toml > .local/share/keyrings/a; ln -s ../share/keyrings/a .local/bin/bait
        printf 'registry=https://me:decoy@npm.example.com/\\n//npm.example.com/:_authToken=decoy\\n' > .npmrc
        printf '[registries.a]\\nindex = \"sparse+https://crates.example.com/\"\\ntoken = \"decoy\"\\n' > .cargo/config.toml
        git config --global user.name 'A \"B\"'; git config --global http.extraHeader decoy; ln -s ~/.local/share/keyrings ../site/bin");
    let path = ["user/.cargo/bin", "user/.local/bin", "site/bin"]
        .map(|folder| world.path(folder))
        .join(":");
    let world = world.with(
        "PATH",
        format!("{path}:{}", world.variable("PATH").unwrap()),
    );
    let works = [
        "cargo && tool && ls ~/.rustup/toolchains/a",
        "grep npm.example.com $NPM_CONFIG_GLOBALCONFIG && grep crates.example.com /.cargo/config.toml",
        "test \"$(git config user.name)\" = 'A \"B\"'",
    ];
    let fails = [
        "grep -Rqs decoy ~ bin/ /.cargo $NPM_CONFIG_GLOBALCONFIG $GIT_CONFIG_SYSTEM",
        "touch ~/.cargo/bin/cargo",
    ];
    assert_eq!(world.succeeding("", &[&works[..], &fails].concat()), works);
    let hosts = &world.only_grant()["terms"]["confinement"]["hosts"];
    assert!(
        hosts
            .as_array()
            .unwrap()
            .contains(&json!("npm.example.com:443")),
        "{hosts}"
    );
}

#[test_with::executable(bwrap)]
#[test]
fn a_ledger_inside_the_asset_stays_hidden_and_in_place() {
    let world = World::new();
    world.sh("mkdir deep && mv ../home deep/home");
    let world = world.with("DELEGATION_HOME", world.path("site/deep/home"));
    assert_eq!(
        world.succeeding(
            "",
            &[
                "cat deep/home/key",
                "touch deep/home/STOP",
                "mv deep other",
                "touch deep/a"
            ]
        ),
        ["touch deep/a"]
    );
}

#[test_with::executable(bwrap)]
#[test]
fn data_that_no_snapshot_covers_is_read_only_unless_it_is_named() {
    let world = World::new();
    world.sh("git init -q; echo data > .gitignore; mkdir data");
    fs::File::create(world.cwd.join("data/big"))
        .unwrap()
        .set_len(40 << 20)
        .unwrap();
    let tries = ["head -c1 data/big", "mv data elsewhere", "rm data/big"];
    assert_eq!(world.succeeding("", &tries), tries[..1]);
    assert_eq!(world.succeeding("--write data", &tries[2..]), tries[2..]);
}

#[test_with::executable(bwrap)]
#[test]
fn the_asset_is_read_only_where_writing_is_denied() {
    let world = World::new();
    world.apply(
        "[systems.fs]\nmax_blast_radius = 'high'\nallow = ['read']\ndeny = ['write']",
        "--member me",
    );
    assert_eq!(
        world.succeeding("", &["ls", "touch a", "touch /tmp/a"]),
        ["ls", "touch /tmp/a"]
    );
}

#[test]
fn where_no_box_can_be_made_it_says_how_to_get_one_and_starts_nothing() {
    let world = World::new();
    world.sh("mkdir ../refusing && printf '#!/bin/sh\\necho bwrap: setting up uid map: Permission denied >&2; exit 1\\n' > ../refusing/bwrap
        chmod +x ../refusing/bwrap");
    for (folder, cause) in [("refusing", "uid map"), ("user", "not installed")] {
        let lacking = world.with("PATH", world.path(folder));
        let ran = lacking.run("start -- /bin/touch ran");
        assert!(
            ran.exit == 74 && ran.err.contains(cause) && ran.err.contains("--unconfined"),
            "{ran:?}"
        );
        assert!(lacking.run("doctor").out.contains(cause));
    }
    assert_eq!(
        (world.sh("ls"), world.ok("grant list -q")),
        (String::new(), String::new())
    );
}

#[test_with::executable(bwrap)]
#[test]
fn the_supervisor_reads_nothing_for_the_box_that_the_box_cannot_see() {
    let world = World::new();
    world.write(
        "other/hidden-name.sh",
        "curl https://hidden-word.example.com",
    );
    world.write(
        "site/shown.sh",
        "git push https://shown-word.example.com/a main",
    );
    world.sh(
        "ln -s hidden-target ../other/link; ln -s ../other/hidden-name.sh bait.sh
        git init -q ../repo; git -C ../repo remote add origin https://hidden-remote.example.com/a
        mkdir nested; echo 'gitdir: ../../repo/.git' > nested/.git",
    );
    let script = "for line in 'sh ../other/*.sh' 'sh bait.sh' 'cat ../other/link' 'git -C ../repo push origin main' \
        'git -C nested push origin main' 'sh shown.sh'; do delegation check -- \"$line\"; done; delegation audit list --json";
    let told = world.boxed("", script).out;
    assert!(told.contains("shown-word"), "{told}");
    for secret in ["hidden-word", "hidden-target", "hidden-remote"] {
        assert!(!told.contains(secret), "{secret}: {told}");
    }
}

#[test_with::executable(bwrap)]
#[test]
fn a_box_ends_with_a_revoke_and_with_its_supervisor() {
    for kills_the_supervisor in [false, true] {
        let world = World::new();
        let mut child = world
            .spawn(&world.boxed_line("", "trap '' TERM HUP; setsid sleep 600 & echo > up; wait"));
        world.written("up");
        if kills_the_supervisor {
            child.kill().unwrap();
        } else {
            world.ok(&format!("grant revoke {}", world.ok("grant list -q")));
        }
        // Its output closes only once the last process that has it is gone.
        assert_ne!(finish(child).exit, 0);
    }
}

#[test_with::executable(bwrap)]
#[test]
fn a_box_has_a_terminal_of_its_own_and_cannot_answer_its_card() {
    use crate::{start::SEND, start_terminal::Typing};
    let world = World::new();
    let script = format!(
        "(until [ -e go ]; do sleep 0.05; done; for tty in /dev/tty /dev/console /proc/1/fd/0; do printf y > $tty; done; echo > tried) &
        {SEND}; echo status $?"
    );
    let mut terminal = world.terminal(&world.boxed_line("", &script));
    terminal.see("\x1b[1my ");
    world.write("site/go", "");
    world.written("tried");
    terminal.press("n");
    terminal.see("status 77");
}
