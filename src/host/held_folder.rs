//! A private temporary folder that does not outlast its process for long, even if that is killed.

use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

const PRIVATE: u32 = 0o700;

/// The folder. It is locked for as long as it is in use, and removed when this is dropped.
pub struct HeldFolder {
    path: PathBuf,
    _lock: File,
}

impl HeldFolder {
    /// Makes one in `parent`, and removes those there that killed processes have left.
    pub fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        Self::remove_abandoned(parent, prefix);
        loop {
            let path = tempfile::Builder::new()
                .prefix(prefix)
                .permissions(Permissions::from_mode(PRIVATE))
                .tempdir_in(parent)?
                .keep();
            // Until it is locked it looks abandoned, so another process may remove it.
            let lock = match File::open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            lock.lock()?;
            if path.try_exists()? {
                return Ok(Self { path, _lock: lock });
            }
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes each folder with this prefix that is this user's own, is private, and is not locked.
    pub fn remove_abandoned(parent: &Path, prefix: &str) {
        let user = rustix::process::geteuid().as_raw();
        let is_ours = |found: fs::Metadata| {
            found.is_dir() && found.uid() == user && found.mode() & 0o777 == PRIVATE
        };
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(prefix)
                && entry.metadata().is_ok_and(is_ours)
                && let Ok(lock) = File::open(entry.path())
                && lock.try_lock().is_ok()
            {
                remove(&entry.path());
            }
        }
    }
}

impl Drop for HeldFolder {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Whatever cannot be removed now is tried again when the next folder is made.
fn remove(top: &Path) {
    if fs::remove_dir_all(top).is_ok() {
        return;
    }
    // A command may have left read-only folders, as Go does. No link is followed.
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(PRIVATE));
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            }
        }
    }
    let _ = fs::remove_dir_all(top);
}
