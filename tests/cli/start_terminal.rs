//! `start` at a terminal: its first run, its cards, job control and renewal.

use crate::{start::SEND, world::*};
use rexpect::session::PtySession;

/// The prompt turns bold once a card takes an answer.
const ARMED: &str = "\x1b[1my ";

pub trait Typing {
    fn press(&mut self, keys: &str);
    fn see(&mut self, text: &str) -> String;
    /// Waits for a card, answers it, and returns what it said.
    fn answer(&mut self, key: &str) -> String;
}

impl Typing for PtySession {
    fn press(&mut self, keys: &str) {
        self.send(keys).unwrap();
        self.flush().unwrap();
    }

    #[track_caller]
    fn see(&mut self, text: &str) -> String {
        self.exp_string(text).unwrap()
    }

    #[track_caller]
    fn answer(&mut self, key: &str) -> String {
        let card = self.see(ARMED);
        self.press(key);
        card
    }
}

#[test]
fn in_a_fresh_home_it_sets_everything_up_and_asks_for_the_passphrase_only_first() {
    let world = World::empty();
    let mut terminal = world.terminal(&world.start_line("", &format!("{SEND}; echo status $?")));
    terminal.see("Setting up command");
    for prompt in ["Passphrase for your new key", "again"] {
        terminal.see(prompt);
        terminal.press("open sesame\n");
    }
    terminal.answer("y");
    assert!(!terminal.see("status 0").contains("Passphrase"));
    terminal.see("is complete");
    terminal.exp_eof().unwrap();
    assert_eq!(world.sh("ls -A"), "sent");
    world.ok("audit verify");
}

#[test]
fn one_key_answers_a_card_and_the_call_goes_on() {
    let world = World::new();
    let first = SEND.replace("exec", "exec --context ticket=OPS-7");
    let script = format!("{first}.1; echo first $?; {SEND}.2; echo second $?");
    let mut terminal = world.terminal(&world.start_line("", &script));
    let card = terminal.answer("y");
    for part in [
        "| touch sent.1",
        "Touches   ops",
        "Context   ticket=OPS-7",
        "asks before outward",
        "Undo      no",
        "prop_",
        "\x07",
    ] {
        assert!(card.contains(part), "{part}: {card}");
    }
    terminal.see("first 0");
    terminal.answer("n");
    terminal.see("[rejected]");
    terminal.see("second 77");
    terminal.exp_eof().unwrap();
    assert_eq!(world.sh("ls"), "sent.1");
}

#[test]
fn what_is_meant_for_the_command_reaches_it_and_approves_nothing() {
    let world = World::new();
    let script =
        format!("{SEND} & read a; read b; echo \"$a $b\" > typed; wait $!; echo status $?");
    let mut terminal = world.terminal(&world.start_line("", &script));
    terminal.see(ARMED);
    terminal.press("yes\n");
    terminal.see(ARMED);
    terminal.press("\x1b[200~y\x1b[201~\n");
    assert_eq!(world.written("typed"), "yes \x1b[200~y\x1b[201~");
    world.ok(&format!("proposal reject {}", world.waiting_action()));
    terminal.see("status 77");
}

#[test]
fn a_card_that_is_answered_from_elsewhere_says_how() {
    let world = World::new();
    let mut terminal = world.terminal(&world.start_line("", &format!("{SEND}.1; {SEND}.2")));
    for (answer, said) in [("approve", "approved"), ("reject", "rejected")] {
        terminal.see("y approve");
        world.ok(&format!("proposal {answer} {}", world.waiting_action()));
        terminal.see(&format!("This was {said} by founder"));
    }
}

#[test]
fn questions_queue_and_one_whose_caller_has_gone_is_withdrawn() {
    let world = World::new();
    let script = format!(
        "{SEND}.gone & first=$!; until [ -e go ]; do sleep 0.05; done; echo painted
        {SEND}.1 & {SEND}.2 & kill $first; wait; echo all done"
    );
    let mut terminal = world.terminal(&world.start_line("", &script));
    assert!(terminal.see(ARMED).contains("sent.gone"));
    world.write("site/go", "");
    assert!(!terminal.see("no longer waits").contains("painted"));
    for _ in 0..2 {
        terminal.answer("y");
        terminal.see("You pressed y");
    }
    terminal.see("all done");
    assert_eq!(world.sh("ls sent*"), "sent.1\nsent.2");
}

#[test]
fn job_control_the_size_and_the_terminals_settings_work_as_without_it() {
    let world = World::new();
    world.write(
        "site/screen",
        "trap 'echo size $(stty size)' WINCH; trap 'echo interrupted; exit 5' INT; trap 'echo back' CONT
         stty -echo; printf '\\033[?1049hdrawn\\n'; while :; do sleep 0.05; done",
    );
    let mut shell = world
        .with("PS1", "ready> ")
        .with("TERM", "dumb")
        .program("bash");
    shell.arg("--norc");
    let mut terminal = rexpect::session::spawn_command(shell, Some(60_000)).unwrap();
    terminal.press("tty > name; stty -g > before; delegation start -- bash screen\n");
    terminal.see("drawn");
    world.sh(&format!("stty rows 31 cols 61 < {}", world.written("name")));
    for (typed, seen) in [
        ("", "size 31 61"),
        ("\x1a", "Stopped"),
        ("fg\n", "back"),
        ("\x03", "interrupted"),
        ("", "\x1b[?1049l"),
        ("", "ready> "),
        ("echo status $?; stty -g > after\n", "status 5"),
    ] {
        terminal.press(typed);
        terminal.see(seen);
    }
    assert_eq!(world.written("after"), world.written("before"));
    terminal.press("exit\n");
}

#[test]
fn at_expiry_the_command_is_frozen_until_the_person_renews_or_ends_the_run() {
    let world = World::new();
    let script = "echo $$ > pid; until [ -e go ]; do sleep 0.05; done; delegation exec -- touch later; echo went on $?; sleep 600";
    let mut terminal = world.terminal(&world.start_line("--ttl 4s", script));
    assert!(terminal.see(ARMED).contains("frozen"));
    world.write("site/go", "");
    assert!(world.sh("cat /proc/$(cat pid)/stat").contains(") T "));
    terminal.press("y");
    terminal.see("went on 0");
    terminal.answer("n");
    terminal.exp_eof().unwrap();
    assert_eq!(world.ok("grant list -q").lines().count(), 2);
    assert_eq!(world.ok("grant list -q --status active"), "");
    world.ok("audit verify");
}

#[test]
fn it_warns_ten_minutes_before_the_end_and_can_renew_then() {
    let world = World::new();
    let mut terminal = world.terminal(&world.start_line(
        "--ttl 604s",
        "read line; delegation exec -- true; echo status $?",
    ));
    assert!(terminal.answer("y").contains("the grant ends in"));
    eventually(|| (!world.ok("grant list -q --status revoked").is_empty()).then_some(()));
    terminal.press("\n");
    terminal.see("status 0");
}

#[test]
fn the_lease_from_before_a_renewal_is_still_searched_for_exclusions() {
    let world = World::new();
    world.write("site/deep/server.key", "secret");
    let script = "old=$(cat $DELEGATION_BEARER_FILE); read line; unset DELEGATION_BEARER_FILE; DELEGATION_BEARER=$old delegation exec -- grep -r secret deep; echo status $?";
    let mut terminal = world.terminal(&world.start_line("--ttl 604s --exclude '*.key'", script));
    terminal.answer("y");
    eventually(|| (!world.ok("grant list -q --status revoked").is_empty()).then_some(()));
    terminal.press("\n");
    assert!(terminal.see("status 77").contains("`*.key` excludes"));
}

#[test]
fn a_makes_a_standing_rule_that_outlives_the_run() {
    let world = World::new();
    let mut terminal = world
        .terminal(&world.start_line("--objective 'tell ops'", &format!("{SEND}; echo status $?")));
    assert!(terminal.answer("a").contains("Objective tell ops"));
    terminal.see("To approve, type `");
    let phrase = terminal.see("`");
    terminal.press(&format!("{phrase}\r"));
    terminal.see("status 0");
    terminal.exp_eof().unwrap();
    assert_eq!(world.start("", SEND).exit, 0);
}
