//! The thread that guards a box's files while it runs.

use super::{renewal, state::Run};
use crate::{
    client::POLL,
    present::Card,
    supervise::{
        console::{Answer, Expects, Question},
        monitor::{Freeze, Processes},
    },
};
use std::path::PathBuf;

/// Puts git's files back until the run is over. If that fails, the run ends.
pub fn guard_files(run: &Run, processes: &Processes) {
    let Some(guard) = &run.settings.guard else {
        return;
    };
    while !run.is_over() {
        let unmasked = guard.wait();
        if !unmasked.is_empty() {
            processes.freeze_if(Freeze::MaskLost, || true);
        }
        if !guard.mend() {
            return processes.kill();
        }
        if unmasked.is_empty() {
            continue;
        }
        if !person_goes_on(run, &unmasked) {
            return processes.kill();
        }
        // A grant that has run out meanwhile keeps the command frozen until it is renewed.
        renewal::hold_if_expired(run, processes);
        processes.thaw(Freeze::MaskLost);
    }
}

/// Wakes that thread, once the run is over.
pub fn stop(run: &Run) {
    if let Some(guard) = &run.settings.guard {
        guard.stop_waiting();
    }
}

fn person_goes_on(run: &Run, unmasked: &[PathBuf]) -> bool {
    let card = Card::new("An excluded file was replaced from outside, so the box can now read it")
        .lines("File", unmasked.iter().map(|path| path.display()))
        .line("Command", "frozen until you answer")
        .line("To hide", "end the run, and start it again");
    let asked = run.questions.ask(Question {
        card: card.to_string(),
        prompt: "[y] go on, with the file readable  [n] end the run".into(),
        expects: Expects::Key(b"yn"),
    });
    loop {
        if let Some(answer) = asked.answer_within(POLL) {
            return answer == Answer::Key(b'y');
        }
    }
}
