//! Runs git so that nothing in a repository can make it start a program, reach a host or wait for ever.

use crate::{
    host::{capture, programs},
    model::AbsolutePath,
};
use anyhow::{Context, Result};
use std::{
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

const PATIENCE: Duration = Duration::from_secs(20);
const MAX_OUTPUT_BYTES: usize = 256 << 20;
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
        let mut command = Command::new(self.0.as_ref().context("git is not installed")?);
        command.env_clear().envs(VARIABLES).current_dir(folder);
        if let Some(above) = folder.parent() {
            command.env("GIT_CEILING_DIRECTORIES", above);
        }
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        capture(command.args(arguments), input, MAX_OUTPUT_BYTES, PATIENCE)
            .and_then(|printed| printed.whole())
            .with_context(|| {
                format!(
                    "`git {}` failed in {}",
                    arguments.join(" "),
                    folder.display()
                )
            })
    }

    /// The same, for a command that prints text.
    pub fn text(&self, folder: &Path, arguments: &[&str], input: &[u8]) -> Result<String> {
        Ok(String::from_utf8(self.run(folder, arguments, input)?)?)
    }
}
