//! This machine: its clock, randomness, files, keys and environment.

pub mod child;
mod git;
pub mod harness_folders;
pub mod home;
pub mod keys;
pub mod lease_file;
pub mod machine;
pub mod paths;
pub mod policy_file;
mod stop;
pub mod tree;

use crate::model::{Code, Explain, Fresh, Result, Time};
use std::{fs::File, io::Read, path::Path, sync::mpsc, time::Duration};

pub fn now() -> Time {
    jiff::Timestamp::now().into()
}

pub fn random() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).explain(
        Code::Unavailable,
        "the system gave no random bytes",
        "try again",
    )?;
    Ok(bytes)
}

pub fn fresh<Id: Fresh>() -> Result<Id> {
    Ok(Id::from_random(&random()?))
}

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(|value| value.to_string_lossy().into_owned())
}

/// Anything but a plain "there is no such file" counts: a dangling link, or an error in looking.
fn present(file: &Path) -> bool {
    !file
        .symlink_metadata()
        .is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
}

const MAX_TEXT_BYTES: u64 = 256 << 10;

/// A small UTF-8 file, without its byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let (name, mut bytes) = (path.display(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .explain(
            Code::Invalid,
            format_args!("cannot read {name}"),
            "check the path",
        )?;
    Code::Invalid.unless(
        bytes.len() as u64 <= MAX_TEXT_BYTES,
        format_args!("{name} is over 256 KiB"),
        "check the path",
    )?;
    let text = String::from_utf8(bytes).explain(
        Code::Invalid,
        format_args!("{name} is not UTF-8"),
        "save it as UTF-8",
    )?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Makes a private file that appears whole or not at all, and never replaces one. `fill` is given it empty.
pub fn create_file<T>(path: &Path, fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let cannot = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::AlreadyExists => Code::Conflict.because(
            format_args!("{} exists already", path.display()),
            "choose another name",
        ),
        _ => Code::Unavailable.because(
            format_args!("cannot write {}: {error}", path.display()),
            "check its folder and the free space",
        ),
    };
    let path = std::path::absolute(path).map_err(cannot)?;
    let folder = path.parent().unwrap_or(&path);
    let draft = tempfile::NamedTempFile::new_in(folder).map_err(cannot)?;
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

/// Runs `fill`, and meanwhile tells `progress` how long the file at `path` has become.
pub fn watch_growth<T>(path: &Path, progress: impl Fn(u64) + Send, fill: impl FnOnce() -> T) -> T {
    let (filling, filled) = mpsc::channel::<()>();
    let watch = move || {
        loop {
            progress(path.metadata().map_or(0, |file| file.len()));
            if filled.recv_timeout(Duration::from_millis(100))
                != Err(mpsc::RecvTimeoutError::Timeout)
            {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        // Without a thread there is no progress to show, and the work is done all the same.
        let _ = std::thread::Builder::new().spawn_scoped(scope, watch);
        let result = fill();
        drop(filling);
        result
    })
}

pub fn create_text(path: &Path, text: &str) -> Result<()> {
    create_file(path, |draft| {
        std::fs::write(draft, text).explain(
            Code::Unavailable,
            path.display(),
            "check the free space",
        )
    })
}

/// Replaces a file at one stroke, through any link, keeping its permissions. A new one is private.
pub fn replace_text(path: &Path, text: &str) -> Result<()> {
    let real = std::path::PathBuf::from(&*paths::resolve(&paths::working_directory()?.join(path))?);
    let write = || {
        let folder = real.parent().unwrap_or(&real);
        std::fs::create_dir_all(folder)?;
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        std::fs::write(&draft, text)?;
        real.metadata()
            .iter()
            .try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
        draft
            .persist(&real)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().explain(
        Code::Unavailable,
        format_args!("cannot write {}", path.display()),
        "check its folder and the free space",
    )
}
