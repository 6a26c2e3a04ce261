//! Where an asset's files and its repository are on this machine.

use super::listing::{Key, is_at_or_under, join, within};
use crate::model::{AbsolutePath, text};
use rustix::fs::{Mode, OFlags};
use serde::{Deserialize, Serialize};
use std::{
    ffi::OsStr,
    fs::File,
    io::{self, Read},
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
        let top = Path::new(&**asset);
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
        Path::new(&*self.asset)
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

/// The folder that has a checkout's HEAD and index.
pub fn git_folder(checkout: &Path) -> Option<PathBuf> {
    let dot_git = checkout.join(".git");
    if dot_git.is_dir() {
        dot_git.canonicalize().ok()
    } else {
        pointer(&dot_git)
    }
}

/// The repository that a linked worktree shares with others.
pub fn shared_repository(checkout: &Path) -> Option<PathBuf> {
    let own = git_folder(checkout)?;
    let shared = pointer(&own.join("commondir"))?;
    let is_linked = own.parent()? == shared.join("worktrees")
        && pointer(&own.join("gitdir"))? == checkout.join(".git");
    is_linked.then_some(shared)
}

fn is_submodule_of(repository: &Path, checkout: &Path) -> bool {
    let config = small_text(&repository.join("config")).unwrap_or_default();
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

/// Where one of git's one-line files leads.
pub fn pointer(file: &Path) -> Option<PathBuf> {
    let text = small_text(file)?;
    file.parent()?
        .join(text.trim().trim_start_matches("gitdir: "))
        .canonicalize()
        .ok()
}

/// The first mebibyte of a plain file.
pub fn small_text(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    open_plain(path)
        .ok()?
        .take(1 << 20)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Opens a plain file. It follows no link at the end of the path, and never waits on a pipe.
pub fn open_plain(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    if file.metadata()?.is_file() {
        Ok(file)
    } else {
        Err(io::Error::other("it is not a plain file"))
    }
}
