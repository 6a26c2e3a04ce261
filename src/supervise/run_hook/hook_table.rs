//! The hook's entry for each event, in the shape that a harness's settings take.

use crate::{
    host::harness::{Harness, SKILL_COMMAND},
    model::{Code, Explain, Result},
};
use serde_json::{Value, json};

/// The name by which Gemini CLI lists the hook, and by which its settings could disable it.
pub const GEMINI_NAME: &str = "delegation-run";

/// A call may wait for a person who is away, and two harnesses run it once the hook is out of time.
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
}

impl EventHook {
    /// The element of the event's list in JSON settings, around the harness's own form of the hook.
    pub fn group(&self, hook: Value) -> Value {
        match self.matcher {
            Some(matcher) => json!({ "matcher": matcher, "hooks": [hook] }),
            None => json!({ "hooks": [hook] }),
        }
    }

    /// Whether the event comes before a call, so that the hook's answer decides it.
    pub fn decides(&self) -> bool {
        comes_before_a_call(self.event)
    }
}

/// The hook for each of a harness's events.
pub fn for_every_event(harness: Harness, command: &str) -> Result<Vec<EventHook>> {
    let blocking = blocking_on_failure(command)?;
    let hook_for = |event: &&'static str| {
        let matcher = match (*event, harness) {
            ("SessionStart", _) => None,
            (_, Harness::Gemini) => Some(".*"),
            (_, Harness::Claude | Harness::Codex) => Some("*"),
        };
        let (command, seconds) = if comes_before_a_call(event) {
            (blocking.clone(), SECONDS_TO_DECIDE)
        } else {
            (command.to_owned(), SECONDS_TO_RECORD)
        };
        EventHook {
            event,
            matcher,
            command,
            seconds,
        }
    };
    Ok(harness.events().iter().map(hook_for).collect())
}

fn comes_before_a_call(event: &str) -> bool {
    ["PreToolUse", SKILL_COMMAND, "BeforeTool"].contains(&event)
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
