//! Writing files so that they appear whole or not at all.

use super::{latch::Latch, paths};
use crate::model::{Code, Error, Explain, Result};
use anyhow::Context;
use std::{
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::Path,
    time::Duration,
};
use tempfile::NamedTempFile;

const IF_UNWRITABLE: &str = "check its folder and the free space";

/// Makes a private file that appears whole or not at all, and never replaces one. `fill` is given it empty.
pub fn create_file<T>(path: &Path, fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let cannot = |error| cannot_create(path, &error);
    let path = std::path::absolute(path).map_err(cannot)?;
    let folder = path.parent().unwrap_or(&path);
    let draft = NamedTempFile::new_in(folder).map_err(cannot)?;
    let filled = fill(draft.path())?;
    draft.as_file().sync_all().map_err(cannot)?;
    draft
        .persist_noclobber(&path)
        .map_err(|failure| cannot(failure.error))?;
    File::open(folder)
        .and_then(|folder| folder.sync_all())
        .map_err(cannot)?;
    Ok(filled)
}

fn cannot_create(path: &Path, error: &io::Error) -> Error {
    if error.kind() == io::ErrorKind::AlreadyExists {
        return Code::Conflict.because(
            format!("{} exists already", path.display()),
            "choose another name",
        );
    }
    Code::Unavailable.because(
        format!("cannot write {}: {error}", path.display()),
        IF_UNWRITABLE,
    )
}

/// Makes a private file with this text, and never replaces one.
pub fn create_text(path: &Path, text: &str) -> Result<()> {
    create_file(path, |draft| {
        fs::write(draft, text).explain(Code::Unavailable, path.display(), "check the free space")
    })
}

/// Replaces a file at one stroke, through any link, keeping its permissions. A new one is private.
pub fn replace_text(path: &Path, text: &str) -> Result<()> {
    let real = paths::resolve(&paths::working_directory()?.join(path))?;
    replace(real.as_path(), text).explain(
        Code::Unavailable,
        format_args!("cannot write {}", path.display()),
        IF_UNWRITABLE,
    )
}

fn replace(file: &Path, text: &str) -> anyhow::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).context("making its folder")?;
    let draft = NamedTempFile::new_in(folder).context("making a draft beside it")?;
    fs::write(&draft, text)?;
    if let Ok(old) = file.metadata() {
        draft
            .as_file()
            .set_permissions(old.permissions())
            .context("keeping its permissions")?;
    }
    draft
        .persist(file)
        .map_err(|failure| failure.error)
        .context("putting the draft in its place")?;
    Ok(())
}

/// Makes a folder, and any that is missing above it, for its owner alone. One that exists is left as it is.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)
}

/// Whether a write waits for the disk.
#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    Synced,
    /// A power cut can leave the file as it was, or empty.
    Unsynced,
}

/// Replaces one of this program's own small files at one stroke. It and any folder that it needs are private.
pub fn replace_private(
    file: &Path,
    contents: impl AsRef<[u8]>,
    durability: Durability,
) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    let write = || {
        make_private_folder(folder)?;
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(contents.as_ref())?;
        if durability == Durability::Synced {
            draft.as_file().sync_all()?;
        }
        draft.persist(file)?;
        Ok::<_, io::Error>(())
    };
    write().explain(
        Code::Unavailable,
        format_args!("cannot write {}", file.display()),
        IF_UNWRITABLE,
    )
}

/// Runs `fill`, and meanwhile tells `progress` how long the file at `path` has become.
pub fn watch_growth<T>(path: &Path, progress: impl Fn(u64) + Send, fill: impl FnOnce() -> T) -> T {
    let filled = &Latch::default();
    let watch = move || {
        loop {
            progress(path.metadata().map_or(0, |file| file.len()));
            if filled.is_set_within(Duration::from_millis(100)) {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        // Without a thread there is no progress to show, and the work is done all the same.
        let _ = std::thread::Builder::new().spawn_scoped(scope, watch);
        let result = fill();
        filled.set();
        result
    })
}
