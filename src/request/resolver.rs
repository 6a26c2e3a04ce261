//! Finds the acts in a command or a tool call, at the paths where they will really happen.

use super::{
    declaration::Declaration,
    exclusion_search, harness_notes,
    mcp_call::{McpCall, WrappedCall},
    powershell,
    work::{self, Work},
};
use crate::{
    classify::{Setting, classify, guard, guard_configured},
    host::{harness::Harness, machine::ThisMachine, paths, view::View},
    model::{AbsolutePath, Act, Error, Result, declarations_of},
    ops::actions::{ActionRequest, Briefing},
};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Where a command would run, as its own process sees that.
#[derive(Clone, Serialize, Deserialize)]
pub struct Surroundings {
    /// The working directory.
    pub folder: PathBuf,
    /// What `~` and `$HOME` stand for there.
    home: Option<PathBuf>,
    /// What `$TMPDIR` stands for there.
    temporary: Option<PathBuf>,
}

impl Surroundings {
    /// Those of a command that will never run.
    pub(super) fn imagined(folder: PathBuf, home: PathBuf) -> Self {
        Self {
            folder,
            home: Some(home),
            temporary: None,
        }
    }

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
            Work::Mcp {
                call,
                program,
                shown,
            } => {
                let mut acts = self.acts_of_mcp_call(&call, Some(&self.surroundings.folder))?;
                for act in &mut acts {
                    act.program.clone_from(&program);
                }
                (acts, shown)
            }
        };
        self.add_homes_and_excluded_file(ActionRequest {
            acts,
            command: Some(shown),
            ..ActionRequest::default()
        })
    }

    /// The request for a call to a wrapped server. The wrapper's working directory says nothing about where that acts.
    pub fn wrapped_call(&self, wrapped: &WrappedCall) -> Result<ActionRequest> {
        let call = wrapped.read()?;
        self.add_homes_and_excluded_file(ActionRequest {
            acts: self.acts_of_mcp_call(&call, None)?,
            command: Some(work::shown(&wrapped.tool, &call.exact_arguments)),
            ..ActionRequest::default()
        })
    }

    /// The call is placed in `folder`, unless the policy finds paths among its arguments.
    fn acts_of_mcp_call(&self, call: &McpCall, folder: Option<&Path>) -> Result<Vec<Act>> {
        let mut acts = Vec::new();
        let mut writes = Vec::new();
        for mut found in call.acts(&declarations_of(&self.briefing.actions, &call.action))? {
            // Without the policy, nobody knows what the arguments mean.
            found.act.unexamined = !self.briefing.was_given();
            if let (Some(path), true) = (&found.path, found.may_write) {
                let write = Act::new("fs.write".parse().map_err(Error::damaged)?);
                writes.push(self.view.locate(write, path)?);
            }
            match found.path.as_deref().or(folder) {
                Some(path) => acts.push(self.view.locate(found.act, path)?),
                None => acts.push(found.act),
            }
        }
        // The guard knows only built-in actions. So it is asked about a plain write of each path, and what it makes graver is kept.
        let mut graver = self.guard(writes);
        graver.retain(|act| &*act.action != "fs.write");
        acts.extend(graver);
        Ok(self.guard(acts))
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
