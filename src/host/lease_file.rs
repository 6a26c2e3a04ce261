//! The private file from which a supervised command reads its lease bearer.

use super::home::Home;
use crate::model::*;
use std::{
    fs::{self, DirBuilder, File},
    io::Write,
    os::unix::fs::DirBuilderExt,
    path::PathBuf,
};

pub struct LeaseFile {
    folder: PathBuf,
    /// A supervisor holds its folder locked for as long as it lives.
    lock: Option<File>,
}

impl LeaseFile {
    pub fn of(home: &Home, run_id: &RunId) -> Self {
        Self { folder: home.folder().join("runs").join(&**run_id), lock: None }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join("bearer")
    }

    pub fn claim(mut self) -> Result<Self> {
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&self.folder);
        let lock = made.and_then(|()| File::open(&self.folder)).and_then(|folder| folder.lock().map(|()| folder));
        self.lock = Some(lock.explain(Code::Unavailable, self.folder.display(), "check DELEGATION_HOME")?);
        Ok(self)
    }

    pub fn is_claimed(&self) -> bool {
        File::open(&self.folder).is_ok_and(|folder| folder.try_lock().is_err())
    }

    /// Replaces the bearer at one stroke, if a command may be reading it.
    pub fn hand_over(&self, bearer: &Secret) -> Result<()> {
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
            writeln!(draft, "{}", bearer.reveal())?;
            draft.persist(self.path()).map(drop).map_err(|failure| failure.error)
        };
        let written = if self.folder.exists() { write() } else { Ok(()) };
        written.explain(Code::Unavailable, self.path().display(), "check the free space")
    }
}

impl Drop for LeaseFile {
    fn drop(&mut self) {
        if self.lock.is_some() {
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}
