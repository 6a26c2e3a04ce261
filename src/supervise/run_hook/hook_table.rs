//! The hook's entry for each event, in the shape that a harness's settings take.

use super::settings_file::{self, Table};
use crate::{
    host::harness::Harness,
    model::{Code, Explain, Result},
};
use serde_json::Value;

/// The name by which a harness lists the hook, or the plugin that has it.
pub const NAME: &str = "delegation-run";

/// A call may wait for a person who is away, and some harnesses run it once the hook is out of time.
/// A week is well within the 24 days at which a JavaScript timer overflows and fires at once.
const SECONDS_TO_DECIDE: u64 = 7 * 24 * 60 * 60;

/// The other events wait for nobody.
const SECONDS_TO_RECORD: u64 = 60;

/// The hook, for one event.
pub struct EventHook {
    /// The event's name in the harness's settings.
    pub event: &'static str,
    /// The pattern that fits every tool, if the event is about a tool.
    pub matcher: Option<&'static str>,
    /// The shell line to run.
    pub command: String,
    /// How long the harness is to wait for it.
    pub seconds: u64,
    /// All of that, as the element of the event's list in JSON settings.
    pub element: Value,
}

/// The hook for each of a harness's events.
pub fn for_every_event(harness: Harness, command: &str) -> Result<Vec<EventHook>> {
    let hook = &harness.facts().hook;
    let blocking = blocking_on_failure(command)?;
    let hook_for = |event: &'static str| {
        let (command, seconds) = if hook.before.contains(&event) {
            (blocking.as_str(), SECONDS_TO_DECIDE)
        } else {
            (command, SECONDS_TO_RECORD)
        };
        EventHook {
            event,
            matcher: hook.matcher(event),
            command: command.into(),
            seconds,
            element: hook.element(event, command, seconds),
        }
    };
    Ok(hook.events().map(hook_for).collect())
}

/// Adds the hooks to JSON settings, after any that are there.
pub fn add_to(settings: &mut Table, hooks: &[EventHook]) -> Result<()> {
    let table = settings_file::table_at(settings, "hooks")?;
    for hook in hooks {
        settings_file::list_at(table, hook.event)?.push(hook.element.clone());
    }
    Ok(())
}

/// Only status 2 with text on stderr blocks a call in every harness. This gives both when the hook is missing or is killed.
/// It names its own shell, since a harness may use the person's, which need not be a POSIX one.
fn blocking_on_failure(command: &str) -> Result<String> {
    let script =
        format!("({command}) || {{ echo delegation did not allow this call >&2; exit 2; }}");
    let script = shlex::try_quote(&script).explain(
        Code::Invalid,
        "the hook's command cannot be quoted",
        "install delegation at a plainer path",
    )?;
    Ok(format!("/bin/sh -c {script}"))
}
