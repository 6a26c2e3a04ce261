//! How a harness takes a hook: its events, its settings files and their shape.

use serde_json::{Value, json};

/// How one harness takes a hook.
pub struct HookFormat {
    /// The events whose answer decides a call. The first is the usual one.
    pub before: &'static [&'static str],
    /// The events that say how a call ended.
    pub after: &'static [&'static str],
    pub session_start: &'static str,
    pub layout: Layout,
    /// The file in the project for one person's hook. It is kept out of commits unless it is the shared one too.
    pub local_file: &'static str,
    /// The file in the project for everybody's hook.
    pub shared_file: &'static str,
    /// The file in the user's folder for a hook in every project.
    pub user_file: &'static str,
    /// Other files in the project where `disableAllHooks` counts. It stops a run's own hook too.
    pub project_switches: &'static str,
    /// Other files in the user's folder where it counts, for an installed hook.
    pub user_switches: &'static str,
    /// Whether it also calls a hook that is installed for Claude Code.
    pub calls_claudes_hook: bool,
    /// What it keeps from an installed hook.
    pub blind_spots: &'static str,
    /// What it keeps from a run's own hook, for the start card.
    pub unseen_in_a_run: &'static str,
}

/// The shape of a file that has hooks.
pub enum Layout {
    /// JSON in which each event has groups of hooks. `matcher` is the pattern that fits every tool.
    Groups {
        matcher: &'static str,
        entry: fn(Entry) -> Value,
    },
    /// JSON with a `version`, in which each event has hooks.
    Flat { entry: fn(Entry) -> Value },
    /// A whole file of ours, which the harness loads as a plugin.
    Script(Script),
}

/// What goes into the hook for one event.
pub struct Entry<'a> {
    /// The shell line to run.
    pub command: &'a str,
    /// How long the harness is to wait for it.
    pub seconds: u64,
    /// Whether its answer decides a call.
    pub decides: bool,
}

/// The text of a plugin. It has the hook's command as a JSON string, on a line of its own.
#[derive(Clone, Copy)]
pub struct Script(pub &'static str);

impl HookFormat {
    /// The events that the hook has to be called for.
    pub fn events(&self) -> impl Iterator<Item = &'static str> {
        let of_calls = self.before.iter().chain(self.after).copied();
        of_calls.chain([self.session_start])
    }

    /// The pattern that fits every tool, if the event takes one.
    pub fn matcher(&self, event: &str) -> Option<&'static str> {
        match self.layout {
            Layout::Groups { matcher, .. } if event != self.session_start => Some(matcher),
            Layout::Groups { .. } | Layout::Flat { .. } | Layout::Script(_) => None,
        }
    }

    /// The element of an event's list that runs `command`. A script has no lists, so there it is null.
    pub fn element(&self, event: &str, command: &str, seconds: u64) -> Value {
        let hook = Entry {
            command,
            seconds,
            decides: self.before.contains(&event),
        };
        match (&self.layout, self.matcher(event)) {
            (Layout::Groups { entry, .. }, Some(matcher)) => {
                json!({ "matcher": matcher, "hooks": [entry(hook)] })
            }
            (Layout::Groups { entry, .. }, None) => json!({ "hooks": [entry(hook)] }),
            (Layout::Flat { entry }, _) => entry(hook),
            (Layout::Script(_), _) => Value::Null,
        }
    }
}

impl Script {
    const DECLARATION: &str = "const COMMAND = ";

    /// The plugin that runs `command`.
    pub fn running(self, command: &str) -> String {
        let line_for = |command: &str| format!("{}{};", Self::DECLARATION, json!(command));
        self.0.replacen(&line_for(""), &line_for(command), 1)
    }

    /// The command that a saved plugin runs.
    pub fn command_in(text: &str) -> Option<String> {
        let mut lines = text.lines();
        let value = lines.find_map(|line| line.strip_prefix(Self::DECLARATION))?;
        serde_json::from_str(value.strip_suffix(';')?).ok()
    }
}
