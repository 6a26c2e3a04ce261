//! Which of this machine's files may be looked at on a caller's behalf.
//!
//! A supervisor reads the scripts, folders and links that a command line names, and what it finds goes into a decision that
//! the caller sees. So for a caller in a box it must look at nothing that the box does not show.

use super::paths;
use crate::model::{AbsolutePath, Act, Result};
use std::{
    os::fd::OwnedFd,
    path::{Path, PathBuf},
    sync::Arc,
};

type Shows = dyn Fn(&Path) -> bool + Send + Sync;

/// The files that a caller can see. By default, all that this process can.
#[derive(Clone, Default)]
pub struct View {
    shows: Option<Arc<Shows>>,
    is_imaginary: bool,
}

/// A file or folder that is in view. Its path goes on leading to it, whatever links are changed meanwhile.
pub struct Seen {
    pub path: PathBuf,
    _held_open: Option<OwnedFd>,
}

impl View {
    /// The view of a caller who can see only the paths that `shows` picks.
    pub fn limited_to(shows: impl Fn(&Path) -> bool + Send + Sync + 'static) -> Self {
        Self {
            shows: Some(Arc::new(shows)),
            is_imaginary: false,
        }
    }

    /// The view from a machine that has no files, links or accounts.
    pub fn imaginary() -> Self {
        Self {
            is_imaginary: true,
            ..Self::limited_to(|_| false)
        }
    }

    /// Whether even this machine's accounts and settings are out of view.
    pub fn is_imaginary(&self) -> bool {
        self.is_imaginary
    }

    /// Whether a path that has no link in it is in view.
    pub fn shows(&self, path: &Path) -> bool {
        self.shows.as_ref().is_none_or(|shows| shows(path))
    }

    /// Where a path leads, by the links that are in view.
    pub fn resolve(&self, path: &Path) -> Result<AbsolutePath> {
        paths::resolve_following(path, |link| self.shows(link))
    }

    /// An action at an absolute path, under each name by which that path is judged.
    pub fn locate(&self, act: Act, written: &Path) -> Result<Act> {
        let (path, spelled) = (self.resolve(written)?, paths::absolute(written)?);
        let in_main = if self.shows(path.as_path()) {
            paths::in_main(&path)
        } else {
            None
        };
        Ok(Act {
            spelled: Some(spelled).filter(|spelled| *spelled != path),
            path: Some(path),
            in_main,
            ..act
        })
    }

    /// What a path leads to, unless that is out of view.
    pub fn look_at(&self, path: &Path) -> Option<Seen> {
        match &self.shows {
            Some(_) if self.is_imaginary => None,
            None => Some(Seen {
                path: path.into(),
                _held_open: None,
            }),
            Some(_) => self.hold_open(self.resolve(path).ok()?.as_path()),
        }
    }

    /// The kernel says what was really opened, so a link that is swapped in at the last instant gains nothing.
    #[cfg(target_os = "linux")]
    fn hold_open(&self, real: &Path) -> Option<Seen> {
        use rustix::fs::{Mode, OFlags, open};
        use std::os::fd::AsRawFd;

        let held = open(real, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()?;
        let path = PathBuf::from(format!("/proc/self/fd/{}", held.as_raw_fd()));
        let is_shown = self.shows(real) && self.shows(&path.read_link().ok()?);
        is_shown.then_some(Seen {
            path,
            _held_open: Some(held),
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn hold_open(&self, _: &Path) -> Option<Seen> {
        None
    }

    /// Whether git may be asked about a folder: it is in view, and so is the repository that its `.git` leads to.
    pub fn shows_repository_of(&self, folder: &Path) -> bool {
        if self.shows.is_none() {
            return true;
        }
        let Some(folder) = self
            .resolve(folder)
            .ok()
            .filter(|real| self.shows(real.as_path()))
        else {
            return false;
        };
        let Some(top) = paths::checkout(folder.as_path()) else {
            return true;
        };
        match self.look_at(&top.join(".git")) {
            Some(data) if data.path.is_file() => {
                super::reading::read_text(&data.path).is_ok_and(|pointer| {
                    self.look_at(&top.join(pointer.trim().trim_start_matches("gitdir: ")))
                        .is_some()
                })
            }
            seen => seen.is_some(),
        }
    }
}
