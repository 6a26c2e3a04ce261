//! Finds the repositories and the steering files in what a box can write. No link is followed.

use crate::{classify::steers_an_agent, host::paths};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeSet, VecDeque},
    fs, io,
    path::{Path, PathBuf},
};

/// Installed packages bring their authors' instructions along, which are not the project's.
const PACKAGE_FOLDERS: [&str; 2] = ["node_modules", "site-packages"];

/// What a box can write.
#[derive(Default, Serialize, Deserialize)]
pub struct Tree {
    pub roots: Vec<PathBuf>,
    /// What lies under the roots and is hidden from the box.
    pub hidden: BTreeSet<PathBuf>,
}

/// What has been found in it.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    /// Each folder that git would take for a repository's own, a worktree's or a submodule's.
    pub git_folders: BTreeSet<PathBuf>,
    /// Each `.git` that is no folder.
    pub pointers: BTreeSet<PathBuf>,
    pub steering: BTreeSet<PathBuf>,
    /// The folders that could not be listed.
    pub unlisted: BTreeSet<PathBuf>,
}

/// Whether git would take a folder for its own. It does so under any name.
pub fn is_git_folder(folder: &Path) -> bool {
    let has = |name| folder.join(name).symlink_metadata().is_ok();
    let is_named =
        folder.ends_with(".git") && folder.symlink_metadata().is_ok_and(|found| found.is_dir());
    is_named || (has("HEAD") && (has("commondir") || (has("objects") && has("refs"))))
}

/// The top of the checkout that holds a path, and the path from there.
pub fn in_checkout(path: &Path) -> Option<(&Path, &str)> {
    let top = paths::checkout(path.parent()?)?;
    Some((top, path.strip_prefix(top).ok()?.to_str()?))
}

impl Tree {
    /// Whether a path is in it.
    pub fn holds(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
            && !path.ancestors().any(|above| self.hidden.contains(above))
    }

    /// Looks at all of it. `enter` is told of each folder before that is listed.
    pub fn search(&self, enter: &mut dyn FnMut(&Path)) -> Findings {
        let mut findings = Findings::default();
        for root in &self.roots {
            self.search_under(root, &mut findings, enter);
        }
        findings
    }

    /// Looks at one folder and all under it, the shallowest first.
    pub fn search_under(&self, top: &Path, findings: &mut Findings, enter: &mut dyn FnMut(&Path)) {
        let mut folders = VecDeque::from([top.to_owned()]);
        while let Some(folder) = folders.pop_front() {
            enter(&folder);
            let entries = match fs::read_dir(&folder) {
                Ok(entries) => entries,
                Err(error) => {
                    if !matches!(
                        error.kind(),
                        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                    ) {
                        findings.unlisted.insert(folder);
                    }
                    continue;
                }
            };
            let may_steer = self.may_hold_steering(&folder);
            for entry in entries.flatten() {
                let path = entry.path();
                if self.hidden.contains(&path) {
                    continue;
                }
                findings.consider(&path);
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push_back(path);
                } else if may_steer && steers_an_agent(&self.below_root(&path).to_string_lossy()) {
                    findings.steering.insert(path);
                }
            }
        }
    }

    /// The folders above a root are not the agent's doing, so their names do not count.
    fn below_root<'a>(&self, path: &'a Path) -> &'a Path {
        self.roots
            .iter()
            .find_map(|root| path.strip_prefix(root).ok())
            .unwrap_or(path)
    }

    fn may_hold_steering(&self, folder: &Path) -> bool {
        let mut names = self.below_root(folder).iter();
        !names.any(|name| PACKAGE_FOLDERS.iter().any(|packages| name == *packages))
            && !folder.iter().any(|name| name == ".git")
    }
}

impl Findings {
    /// Notes a path if it is a repository, points to one, or makes one of the folder that holds it.
    pub fn consider(&mut self, path: &Path) {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return;
        };
        if name == ".git" {
            if is_git_folder(path) && !path.is_symlink() {
                self.git_folders.insert(path.into());
            } else {
                self.pointers.insert(path.into());
            }
        } else if ["HEAD", "commondir", "objects", "refs"]
            .iter()
            .any(|mark| name == *mark)
            && is_git_folder(folder)
        {
            self.git_folders.insert(folder.into());
        }
    }
}
