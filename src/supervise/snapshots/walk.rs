//! Finding everything in an asset, and deciding what is left out of its snapshot.

use super::{
    layout::{FILES, Layout},
    listing::{Key, Stamp, join, name, within},
    selection::Selection,
    store::Store,
};
use crate::host::worktrees::{git_folder, shared_repository};
use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressBar;
use std::{
    fs::{self, Metadata},
    io,
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::Path,
    thread,
};

const MAX_PATHS: usize = 1_000_000;
const MAX_BYTES: u64 = 8 << 30;
const MAX_FILE_BYTES: u64 = 2 << 30;
const MAX_IGNORED_BYTES: u64 = 1 << 30;
const MAX_IGNORED_FILE_BYTES: u64 = 32 << 20;
/// Fewer folders than this are not worth a thread.
const FOLDERS_FOR_A_THREAD: usize = 16;

/// Why a path is not stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    BuildProduct,
    /// A socket, a pipe or a device, which holds no data.
    Special,
    LargeIgnored,
    TooMuchIgnored,
    Large,
    Unreadable,
    OtherWorktree,
    LedgerHome,
}

impl Gap {
    /// What to call such paths, if deleting one would lose something.
    pub fn loss(self) -> Option<&'static str> {
        match self {
            Self::BuildProduct | Self::Special => None,
            Self::LargeIgnored => Some("ignored and over 32 MiB"),
            Self::TooMuchIgnored => Some("beyond 1 GiB of ignored files"),
            Self::Large => Some("over 2 GiB"),
            Self::Unreadable => Some("unreadable"),
            Self::OtherWorktree => Some("another worktree"),
            Self::LedgerHome => Some("the ledger's home"),
        }
    }
}

/// What was found at a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Folder,
    File,
    Link,
    LeftOut(Gap),
}

/// One path, before its contents are read.
pub struct Found {
    pub key: Key,
    pub kind: Kind,
    pub mode: u32,
    pub stamp: Stamp,
}

/// One pass over an asset.
pub struct Walk<'a> {
    pub layout: &'a Layout,
    pub store: &'a Store,
    pub selection: &'a mut Selection,
    /// The ledger's home, with links followed.
    pub home: &'a Path,
    pub progress: &'a ProgressBar,
}

impl Walk<'_> {
    /// Everything in the asset and its repository, in order.
    pub fn run(mut self) -> Result<Vec<Found>> {
        self.selection.refresh();
        let mut all = Vec::new();
        let mut level = self.roots()?;
        while !level.is_empty() {
            let mut folders = Vec::new();
            for mut found in level {
                if found.kind == Kind::Folder
                    && let Some(gap) = self.gap_at_folder(&found.key)
                {
                    found.kind = Kind::LeftOut(gap);
                }
                if found.kind == Kind::Folder {
                    folders.push(found)
                } else {
                    all.push(found)
                }
            }
            level = read_folders(self.layout, &mut folders)?;
            all.append(&mut folders);
            self.progress.set_position(all.len() as u64);
            ensure!(
                all.len() + level.len() <= MAX_PATHS,
                "it has over 1,000,000 files"
            );
        }
        self.leave_out_large_files(&mut all);
        ensure!(
            size_of_files(all.iter()) <= MAX_BYTES,
            "it has over 8 GiB to store"
        );
        all.sort_unstable_by(|one, other| one.key.cmp(&other.key));
        Ok(all)
    }

    fn roots(&self) -> Result<Vec<Found>> {
        let mut roots = Vec::new();
        for (key, path) in self.layout.roots() {
            match path.symlink_metadata() {
                Ok(file) => roots.push(found(key.to_vec(), &file)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(anyhow!("cannot read {}: {error}", path.display())),
            }
        }
        Ok(roots)
    }

    fn gap_at_folder(&mut self, key: &[u8]) -> Option<Gap> {
        let path = self.layout.path(key);
        if path == self.home {
            Some(Gap::LedgerHome)
        } else if !is_work(key) {
            None
        } else if self.selection.is_build_product(self.store, &path) {
            Some(Gap::BuildProduct)
        } else if self.is_other_worktree(&path) {
            Some(Gap::OtherWorktree)
        } else {
            None
        }
    }

    /// Another run may be at work in a worktree that lies inside this one.
    fn is_other_worktree(&self, folder: &Path) -> bool {
        let Some(shared) = shared_repository(folder) else {
            return false;
        };
        let own = self
            .layout
            .repository
            .clone()
            .or_else(|| git_folder(self.layout.top()));
        own == Some(shared)
    }

    /// The smallest ignored files are kept first. Whether a file is ignored is asked only if a limit could apply.
    fn leave_out_large_files(&mut self, all: &mut [Found]) {
        let total_may_apply = size_of_files(
            all.iter()
                .filter(|found| within(&found.key, FILES).is_some()),
        ) > MAX_IGNORED_BYTES;
        let mut ignored = Vec::new();
        for file in all.iter_mut().filter(|found| found.kind == Kind::File) {
            let could_matter = total_may_apply || file.stamp.size > MAX_IGNORED_FILE_BYTES;
            if could_matter
                && is_work(&file.key)
                && self
                    .selection
                    .is_ignored(self.store, &self.layout.path(&file.key))
            {
                ignored.push(file);
            } else if file.stamp.size > MAX_FILE_BYTES {
                file.kind = Kind::LeftOut(Gap::Large);
            }
        }
        ignored
            .sort_by(|one, other| (one.stamp.size, &one.key).cmp(&(other.stamp.size, &other.key)));
        let mut total = 0_u64;
        for file in ignored {
            total = total.saturating_add(file.stamp.size);
            if file.stamp.size > MAX_IGNORED_FILE_BYTES {
                file.kind = Kind::LeftOut(Gap::LargeIgnored);
            } else if total > MAX_IGNORED_BYTES {
                file.kind = Kind::LeftOut(Gap::TooMuchIgnored);
            }
        }
    }
}

/// Whether a path lies in the asset, and is no part of a repository's own folder.
pub fn is_work(key: &[u8]) -> bool {
    within(key, FILES)
        .is_some_and(|rest| !rest.split(|byte| *byte == b'/').any(|part| part == b".git"))
}

fn size_of_files<'a>(all: impl Iterator<Item = &'a Found>) -> u64 {
    let files = all.filter(|found| found.kind == Kind::File);
    files.fold(0, |total, file| total.saturating_add(file.stamp.size))
}

/// What these folders hold. Most of a snapshot's time goes here, so the folders are shared among threads.
fn read_folders(layout: &Layout, folders: &mut [Found]) -> Result<Vec<Found>> {
    if folders.len() <= FOLDERS_FOR_A_THREAD {
        return Ok(read_each(layout, folders));
    }
    let threads = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(8);
    let share = folders.len().div_ceil(threads).max(FOLDERS_FOR_A_THREAD);
    thread::scope(|scope| {
        let mut readers = Vec::new();
        for folders in folders.chunks_mut(share) {
            readers
                .push(thread::Builder::new().spawn_scoped(scope, || read_each(layout, folders))?);
        }
        let mut children = Vec::new();
        for reader in readers {
            children.append(&mut reader.join().map_err(|_| anyhow!("a thread failed"))?);
        }
        Ok(children)
    })
}

fn read_each(layout: &Layout, folders: &mut [Found]) -> Vec<Found> {
    let mut children = Vec::new();
    for folder in folders {
        match read_folder(layout, &folder.key) {
            Ok(mut found) => children.append(&mut found),
            Err(_) => folder.kind = Kind::LeftOut(Gap::Unreadable),
        }
    }
    children
}

fn read_folder(layout: &Layout, folder: &[u8]) -> io::Result<Vec<Found>> {
    let mut children = Vec::new();
    for child in fs::read_dir(layout.path(folder))? {
        let child = child?;
        let key = join(folder, child.file_name().as_bytes());
        // One of git's locks, if it came back, would stop git from working.
        if name(&key).ends_with(b".lock") && !is_work(&key) {
            continue;
        }
        match child.metadata() {
            Ok(file) => children.push(found(key, &file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    Ok(children)
}

fn found(key: Key, file: &Metadata) -> Found {
    let kind = match file.file_type() {
        kind if kind.is_file() => Kind::File,
        kind if kind.is_dir() => Kind::Folder,
        kind if kind.is_symlink() => Kind::Link,
        _ => Kind::LeftOut(Gap::Special),
    };
    Found {
        key,
        kind,
        mode: file.mode() & 0o7777,
        stamp: Stamp::of(file),
    }
}
