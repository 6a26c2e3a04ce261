//! Finds the acts in a command or a tool call, at the paths where they will really happen.

use super::{declaration::Declaration, exclusion_search, harness_notes, powershell, work::Work};
use crate::{
    classify::{Setting, classify, guard, guard_configured},
    host::{harness::Harness, machine::ThisMachine, paths, view::View},
    model::{AbsolutePath, Act, Error, Result},
    ops::actions::{ActionRequest, Briefing},
};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Where a command would run, as its own process sees that.
#[derive(Serialize, Deserialize)]
pub struct Surroundings {
    /// The working directory.
    pub folder: PathBuf,
    /// What `~` and `$HOME` stand for there.
    home: Option<PathBuf>,
    /// What `$TMPDIR` stands for there.
    temporary: Option<PathBuf>,
}

impl Surroundings {
    /// This process's.
    pub fn here() -> Result<Self> {
        let temporary = crate::host::variable("TMPDIR").map(PathBuf::from);
        Ok(Self {
            folder: paths::working_directory()?,
            home: std::env::home_dir(),
            temporary,
        })
    }
}

/// What resolving depends on, besides this machine's files.
pub struct Resolver {
    pub surroundings: Surroundings,
    /// Where delegation keeps its ledgers and key. Any act there is `delegation.admin`.
    pub own_paths: Vec<AbsolutePath>,
    /// The org's own commands, and the grant's exclusions.
    pub briefing: Briefing,
    /// The files that may be looked at for this caller.
    pub view: View,
}

impl Resolver {
    /// The request for a command line, which may be empty, and what flags say about it.
    pub fn command(&self, declaration: Declaration, line: String) -> Result<ActionRequest> {
        let found = if line.is_empty() {
            Vec::new()
        } else {
            self.acts_in(&line, &self.surroundings.folder)?
        };
        let acts = self.guard(declaration.add_to(found, &self.surroundings.folder, &self.view)?);
        let mut request = declaration.into_request(acts)?;
        request.command = Some(line).filter(|line| !line.is_empty());
        self.add_homes_and_excluded_file(request)
    }

    /// The request for one of a harness's tool calls.
    pub fn tool_call(&self, harness: Harness, work: Work) -> Result<ActionRequest> {
        let (acts, shown) = match work {
            Work::Shell { line, folder } => (self.acts_in(&line, &self.absolute(&folder))?, line),
            Work::PowerShell { line } => (self.acts_in_powershell(&line)?, line),
            Work::Tool { acts, shown } => (self.locate(harness, acts)?, shown),
        };
        self.add_homes_and_excluded_file(ActionRequest {
            acts,
            command: Some(shown),
            ..ActionRequest::default()
        })
    }

    /// The acts on a shell line that runs in `folder`.
    pub fn acts_in(&self, line: &str, folder: &Path) -> Result<Vec<Act>> {
        let setting = Setting {
            machine: &ThisMachine::new(&self.view),
            cwd: folder,
            home: self.surroundings.home.as_deref(),
            temporary: self.surroundings.temporary.as_deref(),
            own: &self.own_paths,
            taught: &self.briefing.commands,
        };
        classify(line, &setting)
    }

    fn acts_in_powershell(&self, line: &str) -> Result<Vec<Act>> {
        let mut acts = self.acts_in(&powershell::as_bash(line), &self.surroundings.folder)?;
        if !powershell::reads_as_bash(line) {
            let unknown = Act::new("shell.unknown".parse().map_err(Error::damaged)?);
            acts.push(self.view.locate(
                Act {
                    unexamined: true,
                    ..unknown
                },
                &self.surroundings.folder,
            )?);
        }
        Ok(acts)
    }

    fn locate(&self, harness: Harness, acts: Vec<(Act, PathBuf)>) -> Result<Vec<Act>> {
        let mut located = Vec::new();
        for (act, path) in acts {
            let act = self.view.locate(act, &self.absolute(&path))?;
            located.push(harness_notes::as_bookkeeping(harness, act)?);
        }
        Ok(self.guard(located))
    }

    /// Makes an act graver where its path is delegation's own, or steers an agent or git.
    fn guard(&self, acts: Vec<Act>) -> Vec<Act> {
        guard_configured(
            guard(acts, &self.own_paths),
            &ThisMachine::new(&self.view),
            &self.surroundings.folder,
        )
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        match (path.strip_prefix("~"), &self.surroundings.home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.surroundings.folder.join(path),
        }
    }

    /// Adds what the ledger cannot know: what `~` means here, and any excluded file under a folder that is swept.
    fn add_homes_and_excluded_file(&self, mut request: ActionRequest) -> Result<ActionRequest> {
        request.home = paths::caller_home();
        request.account_home =
            paths::account_home().filter(|home| Some(home) != request.home.as_ref());
        if request.acts.iter().any(|act| act.recursive) {
            let homes: Vec<_> = request
                .home
                .iter()
                .chain(&request.account_home)
                .cloned()
                .collect();
            let excluder = self.briefing.exclusions.compile(&homes);
            let excluded = exclusion_search::first_excluded(&request.acts, &excluder, &self.view)?;
            request.acts.extend(excluded);
        }
        Ok(request)
    }
}
