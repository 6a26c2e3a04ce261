//! Prompts, through a real pseudo-terminal.

use crate::world::*;

#[test]
fn only_the_right_phrase_elevates() {
    let world = World::new();
    let phrase = world.ok(&format!("grant mint -q --dry-run {PUSH}"));
    for (typed, granted) in [
        ("yes\r", 0),
        ("\r", 0),
        ("grant sco\x03", 0),
        (&format!("{phrase}\r"), 1),
    ] {
        let mut terminal = world.terminal(&format!("grant mint {PUSH}"));
        let card = terminal.exp_string("To approve, type").unwrap();
        for part in [
            "ELEVATION",
            "git.push",
            "github.com/acme/site",
            "1h",
            "Risks",
            "grant revoke",
            "Always",
        ] {
            assert!(card.contains(part), "{part} is not in {card}");
        }
        assert!(card.lines().count() < 24, "the card is one screen");
        terminal.send(typed).unwrap();
        terminal.flush().unwrap();
        terminal.exp_eof().unwrap();
        assert_eq!(
            world.json("grant list")["grants"].as_array().unwrap().len(),
            granted,
            "{typed}"
        );
    }
}

#[test]
fn a_locked_key_is_unlocked_once_for_the_whole_inbox() {
    let world = World::empty();
    let converse = |line: &str, turns: &[(&str, &str)]| {
        let mut terminal = world.terminal(line);
        for (prompt, answer) in turns {
            terminal.exp_string(prompt).unwrap();
            // A passphrase prompt discards what was typed before it turned echo off.
            std::thread::sleep(std::time::Duration::from_millis(300));
            terminal.send_line(answer).unwrap();
        }
        terminal.exp_eof().unwrap()
    };
    converse(
        "init",
        &[("Passphrase", "open sesame"), ("again", "open sesame")],
    );
    world.refused(
        "agent identity register --kind delegate --approve",
        "waiting_approval",
    );
    world.race("agent identity register --kind delegate", 2);
    assert!(
        converse("principal token", &[("Passphrase", "guess"); 3]).contains("wrong passphrase")
    );
    let turns = [
        ("Approve?", "y"),
        ("Passphrase", "open sesame"),
        ("Approve?", "r"),
        ("Approve?", "y"),
    ];
    converse("proposal approve", &turns);
    assert_eq!(world.ok("agent identity list -q").lines().count(), 2);
    assert_eq!(world.entries("proposal.rejected").len(), 1);
}

#[test]
fn a_backup_shows_its_progress() {
    let shown = World::new().terminal("backup copy.db").exp_eof().unwrap();
    assert!(
        shown.contains("copying") && shown.contains("copied the ledger"),
        "{shown}"
    );
}
