//! A project's file counts only as its principal has signed it.

use crate::{start_terminal::Typing, world::*};

const FILE: &str = "site/.delegation.toml";

#[test_with::executable(bwrap)]
#[test]
fn the_projects_file_counts_only_while_it_is_as_it_was_signed() {
    let world = World::new().with("WANTED", "yes");
    for decoy in ["user/notes/a", "data/a", "secret/a"] {
        world.write(decoy, "decoy");
    }
    world.sh("ln -s ../data link");
    let text = "\u{feff}read = ['~/notes', 'link', 'absent']\r\nenv = ['WANTED']\r\nttl = '2h'\r\n";
    world.write(FILE, text);
    let looks = [
        "cat ~/notes/a",
        "cat ../data/a",
        "test $WANTED = yes",
        "cat ../secret/a",
    ];
    assert_eq!(world.succeeding("", &looks), [""; 0]);
    assert!(
        world
            .boxed("", "true")
            .err
            .contains("delegation project approve")
    );

    world.ok("project approve");
    assert_eq!(world.succeeding("", &looks), looks[..3]);
    let lifetime = |flags| {
        world.boxed(flags, "true");
        world.entries("proposal.filed").pop().unwrap()["terms"]["grant"]["ttl_seconds"].clone()
    };
    assert_eq!([lifetime(""), lifetime("--ttl 1m")], [7200, 60]);
    world.write("copy/.delegation.toml", "env = ['WANTED']");
    assert_eq!(world.within("copy").succeeding("", &looks), [""; 0]);

    world.write(FILE, format!("{text}publish = [3000]"));
    assert_eq!(world.succeeding("", &looks), [""; 0]);
    world.write(FILE, text);
    world.sh("rm link; ln -s ../secret link");
    assert_eq!(world.succeeding("", &looks), [""; 0]);
    world.ok("audit verify");
}

#[test]
fn a_projects_file_that_is_wrong_is_named_and_never_waited_for() {
    let world = World::new();
    world.write(FILE, "ttl = '1h'\nunconfined = true\n");
    assert!(
        world
            .refused("project approve", "invalid_input")
            .contains("line 2: unknown field `unconfined`")
    );
    for make in ["mkfifo", "ln -s /dev/zero", "truncate -s 1M"] {
        world.sh(&format!("rm .delegation.toml; {make} .delegation.toml"));
        let ran = world.start("", "true");
        assert!(ran.exit == 0 && ran.err.contains("is ignored"), "{ran:?}");
    }
}

#[test]
fn at_a_terminal_the_projects_file_gets_one_card() {
    let world = World::new();
    world.write(FILE, "exclude = ['*.pem']");
    for (answer, then) in [("n\n", "project approve"), ("y\n", "Never     *.pem")] {
        let mut terminal = world.terminal(&world.start_line("", "true"));
        assert!(terminal.see("Sign it?").contains("*.pem"));
        terminal.press(answer);
        terminal.see(then);
        terminal.exp_eof().unwrap();
    }
    let ran = world.start("", "delegation check -- cat a.pem");
    assert!(ran.exit == 77 && !ran.err.contains("ignored"), "{ran:?}");
}
