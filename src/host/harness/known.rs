//! The harnesses that there are, and where their files are on this machine.

use super::{claude, codex, copilot, cursor, facts::Facts, gemini, opencode};
use crate::{
    host::paths,
    model::{AgentId, Error, PrincipalRef, Result},
};
use clap::ValueEnum;
use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

/// A program that runs a coding agent, and calls a hook before each of its tool calls.
#[derive(Clone, Copy, PartialEq, ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum Harness {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Opencode,
    Cursor,
}

impl Harness {
    /// Its entry in the table.
    pub fn facts(self) -> &'static Facts {
        match self {
            Self::Claude => &claude::FACTS,
            Self::Codex => &codex::FACTS,
            Self::Gemini => &gemini::FACTS,
            Self::Copilot => &copilot::FACTS,
            Self::Opencode => &opencode::FACTS,
            Self::Cursor => &cursor::FACTS,
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    /// The harness that a command's program is, by its file name.
    pub fn of_program(program: &OsStr) -> Option<Self> {
        let name = Path::new(program).file_name()?;
        Self::all().find(|harness| harness.facts().program == name)
    }

    /// The harness that the log calls by this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|harness| harness.name() == name)
    }

    /// What commands, agents' ids and the log call it.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    /// The agent that `setup` registers for it. Each principal in a ledger has their own.
    pub fn agent(self, owner: &PrincipalRef) -> Result<AgentId> {
        agent_id(self.name(), owner)
    }

    /// Where it keeps the user's settings.
    pub fn user_folder(self) -> Result<PathBuf> {
        self.facts().folder.path()
    }

    /// The harnesses whose installed hooks it calls.
    pub fn hooks_called(self) -> Vec<Self> {
        if self.facts().hook.calls_claudes_hook {
            return vec![self, Self::Claude];
        }
        vec![self]
    }

    /// The files, here and at the top of this checkout, in which the project can turn all of its hooks off.
    pub fn project_switches(self) -> Result<Vec<PathBuf>> {
        let here = paths::working_directory()?;
        let top = paths::checkout(&here).unwrap_or(&here);
        let names = self.facts().hook.project_switches.split_whitespace();
        Ok(names
            .flat_map(|name| [top.join(name), here.join(name)])
            .collect())
    }
}

/// Each harness's folder that a variable has moved.
pub fn moved_folders() -> Vec<PathBuf> {
    Harness::all()
        .filter_map(|harness| harness.facts().folder.moved())
        .collect()
}

/// The id of the agent that is made for a harness or other command of this name.
pub fn agent_id(name: &str, owner: &PrincipalRef) -> Result<AgentId> {
    let id = format!("agent_{name}_{:.8}", owner.trim_start_matches("uid_hash:"));
    id.parse().map_err(Error::damaged)
}

#[cfg(test)]
mod tests {
    use super::Harness;
    use crate::model::{HARNESS_HOSTS, HostPattern};
    use clap::ValueEnum;

    #[test]
    fn each_entry_has_its_name_its_hosts_and_its_settings_first() {
        for harness in Harness::all() {
            let (name, facts) = (harness.name(), harness.facts());
            assert!(Harness::from_str(name, false) == Ok(harness), "{name}");
            let (_, hosts) = HARNESS_HOSTS.iter().find(|(it, _)| *it == name).unwrap();
            for host in *hosts {
                assert!(host.parse::<HostPattern>().unwrap().is_built_in(), "{host}");
            }
            assert_eq!(facts.needs.folders[0].place.usual, facts.folder.usual);
        }
    }
}
