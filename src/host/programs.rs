//! Finding a program that a supervised command cannot have written.

use crate::model::AbsolutePath;
use std::{
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// What the command that this process supervises can write.
static DISTRUSTED: Mutex<Vec<AbsolutePath>> = Mutex::new(Vec::new());

/// From now on no program is found under these folders, whoever in this process looks for one.
pub fn distrust(writable: &[AbsolutePath]) {
    distrusted().extend_from_slice(writable);
}

fn distrusted() -> MutexGuard<'static, Vec<AbsolutePath>> {
    DISTRUSTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first program of this name on PATH, with links followed. An entry that is relative or under `writable` is
/// ignored, and so is one that leads there.
pub fn find(name: &str, writable: &[AbsolutePath]) -> Option<PathBuf> {
    find_as_named(name, writable)?.canonicalize().ok()
}

/// The same program under the name that it was found by, which matters to one that has several, as rustup does.
/// An absolute path may stand for the name.
pub fn find_as_named(name: &str, writable: &[AbsolutePath]) -> Option<PathBuf> {
    let distrusted = distrusted().clone();
    let is_writable = |path: &Path| {
        let mut folders = writable.iter().chain(&distrusted);
        folders.any(|folder| path.starts_with(&**folder))
    };
    for folder in std::env::split_paths(&std::env::var_os("PATH")?) {
        if folder.is_relative() || is_writable(&folder) {
            continue;
        }
        let (Ok(real_folder), Ok(program)) =
            (folder.canonicalize(), folder.join(name).canonicalize())
        else {
            continue;
        };
        if !is_writable(&real_folder) && !is_writable(&program) && is_executable(&program) {
            return Some(real_folder.join(name));
        }
    }
    None
}

fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
