//! Hands a harness the hook for one run, through its arguments and variables. Nothing is written into the project or the user's settings.

mod claude;
mod codex;
mod gemini;
mod gemini_home;
mod gemini_trust;
mod hook_table;
mod hooked;
mod opencode;
mod plugin_folder;
mod refusals;
mod settings_file;

pub use gemini::settings_for_the_box as gemini_settings;
pub use hooked::Hooked;
pub use settings_file::{first_that_disables_hooks, parse as parse_settings};

use crate::{
    host::harness::Harness,
    model::{Code, Result},
};
use std::{ffi::OsString, path::Path};

/// Gives the command that runs `words` with the hook, or refuses one that would run without it.
///
/// `words` begins with the program. `delegation` is how a shell there names this program. `folder` is private,
/// empty, outside the project, and removed after the run. In a box, the harness's own sandbox is turned off, since it may not nest.
pub fn hand_over(
    harness: Harness,
    words: &[OsString],
    delegation: &str,
    folder: &Path,
    is_boxed: bool,
) -> Result<Hooked> {
    let Some((program, arguments)) = words.split_first() else {
        return Err(Code::Invalid.because("there is no command", "name one after `--`"));
    };
    refusals::refuse_ways_around(harness, arguments)?;
    let hook_command = &format!(
        "{delegation} hook run {} --of-run || exit 2",
        harness.name()
    );
    let hooks = hook_table::for_every_event(harness, hook_command)?;
    let mut hooked = match harness {
        Harness::Claude => claude::hand_over(arguments, &hooks, folder, is_boxed)?,
        Harness::Codex => codex::hand_over(arguments, &hooks, is_boxed)?,
        Harness::Gemini => gemini::hand_over(arguments, &hooks, folder, is_boxed)?,
        Harness::Copilot => plugin_folder::for_copilot(arguments, &hooks, folder)?,
        Harness::Cursor => plugin_folder::for_cursor(arguments, &hooks, folder, is_boxed)?,
        Harness::Opencode => opencode::hand_over(arguments, hook_command, folder)?,
    };
    hooked.words.insert(0, program.clone());
    let unseen = harness.facts().hook.unseen_in_a_run;
    hooked.notes.insert(0, unseen.into());
    Ok(hooked)
}
