//! Running git on objects that an agent wrote, within limits of time and size.

use crate::host::capture;
use std::{
    process::Command,
    time::{Duration, Instant},
};

/// The options under which a diff runs no program, and hides no change.
pub const PLAIN_DIFF: [&str; 6] = [
    "-r",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--no-color",
    "--ignore-submodules=none",
];

/// Pushed attributes could make a file count as binary, which would keep it out of the diff.
const SETTINGS: [&str; 4] = [
    "attr.tree=",
    "core.attributesFile=/dev/null",
    "core.quotePath=false",
    "i18n.logOutputEncoding=UTF-8",
];

/// Git, for one preview.
pub struct Git<'a> {
    command: &'a dyn Fn() -> Command,
    deadline: Instant,
}

/// What git printed.
pub struct Printed {
    pub text: String,
    /// Whether there was more than was asked for.
    pub is_cut: bool,
}

/// Git failed, or the time was up.
pub struct Unreadable;

impl<'a> Git<'a> {
    /// All its calls together end within `time`.
    pub fn new(command: &'a dyn Fn() -> Command, time: Duration) -> Self {
        Self {
            command,
            deadline: Instant::now() + time,
        }
    }

    /// Runs git with `input`, and reads up to `max_bytes` of what it prints.
    pub fn read(
        &self,
        arguments: &[&str],
        input: &str,
        max_bytes: usize,
    ) -> Result<Printed, Unreadable> {
        let time_left = self.deadline.checked_duration_since(Instant::now());
        let time_left = time_left.ok_or(Unreadable)?;
        let captured = capture(
            &mut self.prepared(arguments),
            input.as_bytes(),
            max_bytes,
            time_left,
        );
        let captured = captured.map_err(|_| Unreadable)?;
        Ok(Printed {
            text: String::from_utf8_lossy(&captured.bytes).into_owned(),
            is_cut: captured.is_cut,
        })
    }

    fn prepared(&self, arguments: &[&str]) -> Command {
        let mut git = (self.command)();
        for setting in SETTINGS {
            git.args(["-c", setting]);
        }
        // A pushed ref under refs/replace/ would show one commit in place of another.
        git.env("GIT_NO_REPLACE_OBJECTS", "1")
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ATTR_NOSYSTEM", "1")
            .env_remove("GIT_ATTR_SOURCE")
            .env_remove("GIT_DIFF_OPTS")
            .args(arguments);
        git
    }
}
