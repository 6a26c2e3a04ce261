//! Finding a program that a supervised command cannot have written.

use super::lock;
use crate::model::AbsolutePath;
use std::{
    ffi::{OsStr, OsString},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard},
};

/// What the command that this process supervises can write.
static DISTRUSTED: Mutex<Vec<AbsolutePath>> = Mutex::new(Vec::new());

/// From now on no program is found under these folders, whoever in this process looks for one.
pub fn distrust(writable: &[AbsolutePath]) {
    distrusted().extend_from_slice(writable);
}

fn distrusted() -> MutexGuard<'static, Vec<AbsolutePath>> {
    lock(&DISTRUSTED)
}

/// The first program of this name on PATH, with links followed. An entry that is relative or under `writable` is
/// ignored, and so is one that leads there.
pub fn find(name: &str, writable: &[AbsolutePath]) -> Option<PathBuf> {
    find_as_named(name, writable)?.canonicalize().ok()
}

/// The same program under the name that it was found by, which matters to one that has several, as rustup does.
/// An absolute path may stand for the name.
pub fn find_as_named(name: &str, writable: &[AbsolutePath]) -> Option<PathBuf> {
    let is_trusted = |program: PathBuf| !is_writable(&program, writable) && is_executable(&program);
    trusted_folders(writable)
        .filter_map(|folder| Some(folder.canonicalize().ok()?.join(name)))
        .find(|named| named.canonicalize().is_ok_and(is_trusted))
}

/// Whether a command with this first word could be started at all, trusted or not.
pub fn exists(program: &OsStr) -> bool {
    if program.as_encoded_bytes().contains(&b'/') {
        return is_executable(Path::new(program));
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| is_executable(&folder.join(program)))
}

/// PATH without those entries, for a program that starts others in its turn.
pub fn trusted_path() -> OsString {
    std::env::join_paths(trusted_folders(&[])).unwrap_or_default()
}

fn trusted_folders(writable: &[AbsolutePath]) -> impl Iterator<Item = PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders: Vec<_> = std::env::split_paths(&path).collect();
    folders.into_iter().filter(|folder| {
        folder.is_absolute()
            && !is_writable(folder, writable)
            && folder
                .canonicalize()
                .is_ok_and(|real| !is_writable(&real, writable))
    })
}

fn is_writable(path: &Path, writable: &[AbsolutePath]) -> bool {
    let distrusted = distrusted();
    let mut folders = writable.iter().chain(distrusted.iter());
    folders.any(|folder| path.starts_with(&**folder))
}

fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
