//! Runs git so that nothing in a repository can make it start a program, reach a host or wait for ever.

use crate::{host::programs, model::AbsolutePath};
use anyhow::{Context, Result, bail};
use std::{
    io::{Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

const PATIENCE: Duration = Duration::from_secs(20);
const MAX_OUTPUT_BYTES: u64 = 256 << 20;
const SETTINGS: [&str; 5] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.commitGraph=false",
    "protocol.allow=never",
    "safe.bareRepository=explicit",
];
const VARIABLES: [(&str, &str); 5] = [
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_NO_REPLACE_OBJECTS", "1"),
    ("GIT_GRAFT_FILE", "/dev/null"),
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_LITERAL_PATHSPECS", "1"),
];

/// A git that the box cannot have written, if there is one.
pub struct Git(Option<PathBuf>);

impl Git {
    /// Looks for it outside what the box can write.
    pub fn outside(writable: &[PathBuf]) -> Self {
        let writable: Vec<AbsolutePath> = writable
            .iter()
            .filter_map(|path| path.to_str()?.parse().ok())
            .collect();
        Self(programs::find("git", &writable))
    }

    /// What git prints in a folder, given this input.
    pub fn run(&self, folder: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut command = Command::new(self.0.as_ref().context("git is not installed")?);
        command.env_clear().envs(VARIABLES).current_dir(folder);
        if let Some(above) = folder.parent() {
            command.env("GIT_CEILING_DIRECTORIES", above);
        }
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        let mut child = command
            .args(arguments)
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let stdout = child.stdout.take().context("git has no output")?;
        let (tell, printed) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut bytes = Vec::new();
            let read = stdout.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes);
            let _ = tell.send(read.map(|_| bytes));
        })?;
        let printed = printed.recv_timeout(PATIENCE);
        if printed.is_err() {
            child.kill()?;
        }
        if !child.wait()?.success() {
            bail!(
                "`git {}` failed in {}",
                arguments.join(" "),
                folder.display()
            );
        }
        Ok(printed??)
    }

    /// The same, for a command that prints text.
    pub fn text(&self, folder: &Path, arguments: &[&str], input: &[u8]) -> Result<String> {
        Ok(String::from_utf8(self.run(folder, arguments, input)?)?)
    }
}
