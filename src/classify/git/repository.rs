//! The repository as it will be when a push runs. Once the line may have changed what a push
//! depends on, the machine's answers are not used.

use super::config::GitConfig;
use crate::{
    classify::{
        guard::lies_in,
        walker::{Walker, limits::LOOKS_PER_GIT_CALL},
    },
    model::{AbsolutePath, Act, covers},
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// The files from which git takes its settings and its branch.
const GIT_FILES: [&str; 4] = ["*/.git", "*/.git/*", "*gitconfig", "*/git/config"];

/// A repository whose settings the line has not changed.
pub struct Repository {
    /// The folder that git runs in.
    pub folder: PathBuf,
    /// The settings that hold there.
    pub config: GitConfig,
    /// None if no branch is checked out, or the line changes it.
    pub branch: Option<String>,
    is_branch_changed: bool,
}

impl Repository {
    /// The remote of a push that names none, if that can be told.
    pub fn default_remote(&self) -> Option<String> {
        if self.is_branch_changed {
            return self.only_remote();
        }
        let of_branch = |key| {
            self.config
                .get(&format!("branch.{}.{key}", self.branch.as_ref()?))
        };
        let configured = of_branch("pushremote")
            .or(self.config.get("remote.pushdefault"))
            .or(of_branch("remote"));
        Some(configured.unwrap_or("origin").to_owned())
    }

    /// The remote that every branch pushes to, if the settings name no other.
    fn only_remote(&self) -> Option<String> {
        let mut names = BTreeSet::new();
        for (key, _) in self.config.matching("remote.*.*") {
            let (name, _) = key.strip_prefix("remote.")?.rsplit_once('.')?;
            names.insert(name);
        }
        for pattern in ["branch.*remote", "remote.pushdefault"] {
            names.extend(self.config.matching(pattern).map(|(_, name)| &**name));
        }
        match Vec::from_iter(names)[..] {
            [only] => Some(only.to_owned()),
            _ => None,
        }
    }

    /// The ref that a branch tracks, if `push.default` sends the branch there.
    pub fn upstream_for_push(&self, branch: &str) -> Option<&str> {
        match self.config.get("push.default") {
            Some("upstream" | "tracking") => self.config.get(&format!("branch.{branch}.merge")),
            _ => None,
        }
    }

    /// The refspecs that the settings give for a remote.
    pub fn push_rules(&self, remote: &str) -> Vec<&str> {
        self.config.all(&format!("remote.{remote}.push"))
    }
}

impl Walker<'_> {
    /// The repository in the working directory. None if it, or its settings, cannot be told.
    pub fn repository(&mut self) -> Option<Repository> {
        let folder = self.scope.only_folder()?.to_owned();
        if self.changes.push_destination || self.may_have_written_git_files(&folder) {
            return None;
        }
        if !self.charge_for_looks(LOOKS_PER_GIT_CALL) {
            return None;
        }
        let config = self.setting.machine.git_config(&folder);
        let is_branch_changed = self.changes.branch;
        let depends_on_branch = config.matching("includeif.onbranch:*").next().is_some();
        if is_branch_changed && depends_on_branch {
            return None;
        }
        let branch = if is_branch_changed {
            None
        } else {
            self.setting.machine.branch(&folder)
        };
        Some(Repository {
            folder,
            config,
            branch,
            is_branch_changed,
        })
    }

    fn may_have_written_git_files(&mut self, folder: &Path) -> bool {
        if self.changes.files.is_empty() {
            return false;
        }
        if !self.charge_for_looks(self.changes.files.len()) {
            return true;
        }
        let machine = self.setting.machine;
        let configured = match machine.checkout(folder) {
            Some(checkout) => machine.git_steering_paths(&checkout),
            None => Vec::new(),
        };
        self.changes
            .files
            .keys()
            .any(|file| self.may_be_git_file(file, &configured))
    }

    fn may_be_git_file(&self, file: &Path, configured: &[AbsolutePath]) -> bool {
        let write = "fs.write".parse().ok().map(Act::new);
        let Some(located) = write.and_then(|write| self.locate(write, file)) else {
            return true;
        };
        let mut names = located.path.iter().chain(&located.spelled);
        names.any(|name| has_name_of_git_file(name) || lies_in(configured, name))
    }
}

fn has_name_of_git_file(path: &str) -> bool {
    GIT_FILES.iter().any(|pattern| covers(pattern, path)) && !path.ends_with(".lock")
}
