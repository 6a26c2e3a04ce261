//! Running git on objects that an agent wrote, within limits of time and size.

use std::{
    io::{Read, Write},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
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
        input: String,
        max_bytes: usize,
    ) -> Result<Printed, Unreadable> {
        let time_left = self.deadline.checked_duration_since(Instant::now());
        let time_left = time_left.ok_or(Unreadable)?;
        let mut child = self.prepared(arguments).spawn().map_err(|_| Unreadable)?;
        let (sender, receiver) = mpsc::channel();
        // A thread that cannot be made drops its pipe, or the sender, and the call then fails below.
        let mut has_input = false;
        if let (Some(mut stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) {
            let write = move || stdin.write_all(input.as_bytes());
            has_input = thread::Builder::new().spawn(write).is_ok();
            let _ = thread::Builder::new().spawn(move || {
                let mut bytes = Vec::new();
                let read = stdout.take(max_bytes as u64 + 1).read_to_end(&mut bytes);
                sender.send(read.map(|_| bytes))
            });
        }

        let bytes = receiver.recv_timeout(time_left).ok().and_then(Result::ok);
        let is_whole = bytes.as_ref().is_some_and(|bytes| bytes.len() <= max_bytes);
        if !is_whole {
            let _ = child.kill();
        }
        let has_succeeded = child.wait().is_ok_and(|status| status.success());
        let bytes = bytes.ok_or(Unreadable)?;
        if !has_input || (is_whole && !has_succeeded) {
            return Err(Unreadable);
        }
        Ok(Printed {
            text: String::from_utf8_lossy(&bytes).into_owned(),
            is_cut: !is_whole,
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
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        git
    }
}
