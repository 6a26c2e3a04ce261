//! What `start` adds when its command is a harness.

use crate::{
    hook::settings::installed_programs,
    host::harness::Harness,
    model::{Result, text},
    supervise::{
        RunFolder,
        run_hook::{self, Hooked},
        sandbox::{
            Confined, Survey,
            harness::{self, Settled},
        },
    },
};
use std::ffi::OsString;

/// The command with the run's hook, and the start card's notes on it.
pub fn hand_over(
    harness: Harness,
    words: &[OsString],
    folder: &RunFolder,
    is_boxed: bool,
) -> Result<Hooked> {
    let delegation = text::quoted(&folder.program().to_string_lossy()).into_owned();
    let mut hooked = run_hook::hand_over(harness, words, &delegation, &folder.hook(), is_boxed)?;
    if is_boxed {
        hooked.notes.extend(harness::notes(harness));
    } else {
        for owner in harness.hooks_called() {
            for (place, program) in installed_programs(owner) {
                let note = harness::note_on_other_program(owner, &program, place.flag());
                hooked.notes.extend(note);
            }
        }
    }
    Ok(hooked)
}

/// Puts the harness into the box. What it gives is to be kept until the command has ended.
pub fn settle(
    harness: Harness,
    confined: &mut Confined,
    survey: &Survey,
    folder: &RunFolder,
) -> Result<Settled> {
    let installed = harness
        .hooks_called()
        .into_iter()
        .flat_map(installed_programs);
    let programs: Vec<_> = installed.map(|(_, program)| program).collect();
    harness::settle(harness, confined, survey, folder, &programs)
}
