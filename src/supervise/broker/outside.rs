//! Git outside the box. It runs in a staging repository with the user's own config, and never with the asset's.

use super::{detached, remotes::Route};
use crate::host::{Latch, file_with, programs};
use anyhow::{Context, Result, bail};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};
use std::{
    fs::File,
    io::{Read, Seek},
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Command, ExitStatus},
    thread,
    time::Duration,
};

/// What the real remote is called in a staging repository.
pub const REMOTE: &str = "delegation-remote";
const MAX_OUTPUT_BYTES: u64 = 128 << 20;
const SETTINGS: [(&str, &str); 7] = [
    ("core.hooksPath", "/dev/null"),
    ("core.fsmonitor", "false"),
    ("maintenance.auto", "false"),
    ("gc.autoDetach", "false"),
    ("push.pushOption", ""),
    ("uploadpack.allowFilter", "true"),
    ("uploadpack.allowAnySHA1InWant", "true"),
];
/// Of the user's variables for git, only these are kept. Others name a repository, or make git print a credential.
const KEPT_VARIABLES: [&str; 7] = [
    "GIT_SSH",
    "GIT_SSL",
    "GIT_HTTP",
    "GIT_PROXY",
    "GIT_ASKPASS",
    "GIT_CONFIG_",
    "GIT_ALLOW_PROTOCOL",
];

/// Git, for one staging repository and its remote.
#[derive(Clone)]
pub struct Git<'a> {
    pub program: PathBuf,
    pub repository: PathBuf,
    pub route: &'a Route,
    /// The folder that has the objects of a push which has not been allowed yet.
    pub quarantine: Option<PathBuf>,
    /// Whether the run has ended, which ends whatever git is doing.
    pub is_over: &'a (dyn Fn() -> bool + Sync),
}

/// What came of a command.
pub struct Ran {
    pub status: ExitStatus,
    pub printed: String,
    /// What it wrote to stderr, fit to be shown in the box.
    pub complaints: String,
}

impl Git<'_> {
    /// A git that stays on this machine.
    pub fn local(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.process_group(0);
        self.configure(command)
    }

    /// A git that talks to the remote, with the user's credentials.
    pub fn remote(&self) -> Command {
        let mut command = self.configure(detached::command(&self.program));
        let url = &self.route.url;
        // The user's rewrites have been applied. The longest match wins, so these two keep them from applying again.
        let address = [
            (format!("remote.{REMOTE}.url"), url.clone()),
            (format!("url.{url}.insteadOf"), url.clone()),
            (format!("url.{url}.pushInsteadOf"), url.clone()),
        ];
        let own = SETTINGS.map(|(key, value)| (key.into(), value.into()));
        set_config(
            &mut command,
            self.route.settings.iter().chain(&address).chain(&own),
        );
        command
    }

    fn configure(&self, mut command: Command) -> Command {
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("GIT_") && !KEPT_VARIABLES.iter().any(|kept| text.starts_with(kept))
            {
                command.env_remove(name);
            }
        }
        command
            .current_dir(&self.repository)
            .env("PATH", programs::trusted_path())
            .env("GIT_DIR", &self.repository)
            .env("GIT_NO_REPLACE_OBJECTS", "1")
            .env("GIT_TERMINAL_PROMPT", "0");
        if let Some(quarantine) = &self.quarantine {
            // The list is split at colons, and a relative path has none.
            command
                .env("GIT_OBJECT_DIRECTORY", quarantine)
                .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", "objects");
        }
        let own = SETTINGS.map(|(key, value)| (key.into(), value.into()));
        set_config(&mut command, &own);
        command
    }

    /// What a command prints, given this input. If it fails, the error has git's words.
    pub fn output(&self, command: &mut Command, input: &[u8]) -> Result<String> {
        self.run(command.stdin(file_with(input)?))?.checked()
    }

    /// Runs a command whose stdin is set. Files take its output, since a connection that ssh keeps would hold a pipe open.
    pub fn run(&self, command: &mut Command) -> Result<Ran> {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        Ok(Ran {
            status: self.wait_for(command)?,
            printed: text_of(stdout)?,
            complaints: self.route.without_login(&text_of(stderr)?),
        })
    }

    /// Runs a command whose streams are all set.
    pub fn wait_for(&self, command: &mut Command) -> Result<ExitStatus> {
        let mut child = command.spawn().context("cannot start git")?;
        let pid = Pid::from_child(&child);
        let ended = &Latch::default();
        let is_over = self.is_over;
        let end_with_the_run = move || {
            // Git is asked first, so that it removes its locks from a remote on this machine.
            let mut signals = [Signal::TERM; 3].into_iter();
            while !ended.is_set_within(Duration::from_millis(100)) {
                if is_over() {
                    let signal = signals.next().unwrap_or(Signal::KILL);
                    let _ = kill_process_group(pid, signal);
                    let _ = kill_process(pid, signal);
                }
            }
        };
        thread::scope(|scope| {
            if thread::Builder::new()
                .spawn_scoped(scope, end_with_the_run)
                .is_err()
            {
                let _ = kill_process(pid, Signal::KILL);
            }
            // It is collected only below, so until then its id is no other process's.
            let exited = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            let _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), exited));
            ended.set();
        });
        Ok(child.wait()?)
    }
}

impl Ran {
    /// What it printed, if it succeeded.
    pub fn checked(self) -> Result<String> {
        if !self.status.success() {
            bail!(
                "git ended with {}\n{}",
                self.status,
                self.complaints.trim_end()
            );
        }
        Ok(self.printed)
    }
}

/// Settings go in variables, since other users can read a command line. They follow those that the user has there.
fn set_config<'a>(command: &mut Command, settings: impl IntoIterator<Item = &'a (String, String)>) {
    let users = std::env::var("GIT_CONFIG_COUNT").ok();
    let mut count: usize = users.and_then(|count| count.parse().ok()).unwrap_or(0);
    for (key, value) in settings {
        command.env(format!("GIT_CONFIG_KEY_{count}"), key);
        command.env(format!("GIT_CONFIG_VALUE_{count}"), value);
        count = count.saturating_add(1);
    }
    command.env("GIT_CONFIG_COUNT", count.to_string());
}

fn text_of(mut file: File) -> Result<String> {
    if file.metadata()?.len() > MAX_OUTPUT_BYTES {
        bail!("git printed over {} MiB", MAX_OUTPUT_BYTES >> 20);
    }
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
