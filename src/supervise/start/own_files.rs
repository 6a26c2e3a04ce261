//! The temporary files that are the run's own to make and to delete.

use crate::{
    host::paths,
    model::Act,
    supervise::run_folder::{PREFIX, RunFolder},
};
use std::{
    fs::Metadata,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::SystemTime,
};
use walkdir::WalkDir;

/// A folder with more in it than this is not looked through, and so is not the run's own.
const MAX_FILES: usize = 200_000;

/// Tells the run's temporary files from everybody else's.
pub struct OwnFiles {
    scratch: PathBuf,
    /// Where `/tmp` really is.
    shared: PathBuf,
    /// When the run began, by the file system's clock. Without that, only the scratch folder is its own.
    began: Option<SystemTime>,
}

impl OwnFiles {
    /// Those of the run whose folder has just been made.
    pub fn new(folder: &RunFolder) -> Self {
        Self {
            scratch: folder.scratch(),
            shared: Path::new("/tmp").canonicalize().unwrap_or("/tmp".into()),
            began: folder
                .path()
                .metadata()
                .and_then(|made| made.created())
                .ok(),
        }
    }

    /// Whether all that an act can touch is in the scratch folder, or is under `/tmp` and new since the run began.
    pub fn include(&self, act: &Act) -> bool {
        let Some(path) = act
            .path
            .as_ref()
            .filter(|_| !act.path_computed && !act.unexamined)
        else {
            return false;
        };
        let path = path.as_path();
        path.starts_with(&self.scratch) || (self.is_temporary(path) && self.is_new(path))
    }

    /// A home, a repository or another run's folder is not temporary, even if it lies under `/tmp`.
    fn is_temporary(&self, path: &Path) -> bool {
        let Some(top) = path
            .strip_prefix(&self.shared)
            .ok()
            .and_then(|below| below.iter().next())
        else {
            return false;
        };
        let is_in_home =
            paths::user_home().is_some_and(|home| home != self.shared && path.starts_with(home));
        let is_in_old_checkout = paths::checkout(path)
            .is_some_and(|top| !top.metadata().is_ok_and(|top| self.was_made_since(&top)));
        !top.to_string_lossy().starts_with(PREFIX) && !is_in_home && !is_in_old_checkout
    }

    fn is_new(&self, path: &Path) -> bool {
        if path
            .symlink_metadata()
            .is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
        {
            return true;
        }
        WalkDir::new(path)
            .into_iter()
            .enumerate()
            .all(|(count, entry)| {
                count < MAX_FILES
                    && entry.is_ok_and(|entry| {
                        entry
                            .path()
                            .symlink_metadata()
                            .is_ok_and(|file| self.was_made_since(&file))
                    })
            })
    }

    /// A file that is moved keeps its time of birth, so an old one cannot be made new.
    fn was_made_since(&self, file: &Metadata) -> bool {
        let is_ours = file.uid() == rustix::process::getuid().as_raw();
        is_ours
            && self
                .began
                .zip(file.created().ok())
                .is_some_and(|(began, born)| born > began)
    }
}
