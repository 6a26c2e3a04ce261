//! Where an asset's files and its repository are on this machine.

use super::listing::{Key, is_at_or_under, join, within};
use crate::{
    host::{
        start_of_plain,
        worktrees::{git_folder, shared_repository},
    },
    model::{AbsolutePath, text},
};
use serde::{Deserialize, Serialize};
use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

/// The root, in a snapshot, of the asset's own files.
pub const FILES: &[u8] = b"files";
/// The root of a repository that lies outside the asset, as a linked worktree's does.
pub const REPOSITORY: &[u8] = b"repository";

/// The folders that one asset's snapshots hold. They are fixed before the command starts, so it cannot add one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Layout {
    pub asset: AbsolutePath,
    pub repository: Option<PathBuf>,
    /// If the asset is a linked worktree, the name of its folder in the repository's `worktrees`.
    pub worktree: Option<String>,
}

impl Layout {
    /// Looks for the asset's repository. One outside the asset counts only if it points back.
    pub fn of(asset: &AbsolutePath) -> Self {
        let top = asset.as_path();
        let mut layout = Self {
            asset: asset.clone(),
            repository: None,
            worktree: None,
        };
        let Some(own) = git_folder(top).filter(|own| !own.starts_with(top)) else {
            return layout;
        };
        if let Some(shared) = shared_repository(top) {
            layout.repository = Some(shared);
            layout.worktree = own.file_name().and_then(OsStr::to_str).map(str::to_owned);
        } else if is_submodule_of(&own, top) {
            layout.repository = Some(own);
        }
        layout
    }

    /// The asset's path.
    pub fn top(&self) -> &Path {
        self.asset.as_path()
    }

    /// Each root, and where it is.
    pub fn roots(&self) -> impl Iterator<Item = (&'static [u8], &Path)> {
        let repository = self.repository.as_deref().map(|path| (REPOSITORY, path));
        [(FILES, self.top())].into_iter().chain(repository)
    }

    /// Where a path of a snapshot is on this machine.
    pub fn path(&self, key: &[u8]) -> PathBuf {
        let (root, folder) = match &self.repository {
            Some(repository) if is_at_or_under(key, REPOSITORY) => (REPOSITORY, &**repository),
            _ => (FILES, self.top()),
        };
        match within(key, root) {
            Some(rest) => folder.join(OsStr::from_bytes(rest)),
            None => folder.to_owned(),
        }
    }

    /// What a snapshot calls a path, if it lies in one of the roots.
    pub fn key(&self, path: &Path) -> Option<Key> {
        self.roots().find_map(|(root, folder)| {
            let rest = path.strip_prefix(folder).ok()?.as_os_str().as_bytes();
            Some(if rest.is_empty() {
                root.to_vec()
            } else {
                join(root, rest)
            })
        })
    }

    /// A path as a person would name it: from the asset's top, if it lies there.
    pub fn name(&self, key: &[u8]) -> String {
        match within(key, FILES) {
            Some(rest) => String::from_utf8_lossy(rest).into_owned(),
            None => self.path(key).display().to_string(),
        }
    }

    /// The same name, safe to print.
    pub fn shown(&self, key: &[u8]) -> String {
        text::visible(self.name(key))
    }
}

fn is_submodule_of(repository: &Path, checkout: &Path) -> bool {
    let config = start_of_plain(&repository.join("config")).unwrap_or_default();
    let mut named = config
        .lines()
        .filter_map(|line| line.trim().strip_prefix("worktree = "));
    named.any(|path| {
        repository
            .join(path)
            .canonicalize()
            .is_ok_and(|path| path == checkout)
    })
}
