//! The private file from which a supervised command reads its lease bearer.

use super::home::Home;
use crate::model::{Code, Explain, Result, RunId, Secret};
use rustix::process::{Pid, Signal, kill_process};
use std::{
    fs::{self, DirBuilder, File},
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
        Self {
            folder: home.folder().join("runs").join(&**run_id),
            lock: None,
        }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join("bearer")
    }

    pub fn claim(mut self) -> Result<Self> {
        let made = DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&self.folder);
        let lock = made
            .and_then(|()| File::open(&self.folder))
            .and_then(|folder| folder.lock().map(|()| folder));
        let lock = lock.and_then(|lock| {
            fs::write(self.folder.join("pid"), std::process::id().to_string()).map(|()| lock)
        });
        self.lock = Some(lock.explain(
            Code::Unavailable,
            self.folder.display(),
            "check DELEGATION_HOME",
        )?);
        Ok(self)
    }

    pub fn is_claimed(&self) -> bool {
        File::open(&self.folder).is_ok_and(|folder| folder.try_lock().is_err())
    }

    /// A supervisor that is suspended sees no stop file, so each is continued.
    pub fn wake_supervisors(home: &Home) {
        let within = |folder: PathBuf| {
            fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
        };
        let files = within(home.root.clone())
            .flat_map(|tenant| within(tenant.join("runs")))
            .map(|folder| Self { folder, lock: None });
        let pids = files.filter(Self::is_claimed).filter_map(|file| {
            fs::read_to_string(file.folder.join("pid"))
                .ok()?
                .parse()
                .ok()
        });
        pids.filter(|pid| *pid > 0)
            .filter_map(Pid::from_raw)
            .for_each(|pid| _ = kill_process(pid, Signal::CONT));
    }

    /// Replaces the bearer at one stroke, if a command may be reading it.
    pub fn hand_over(&self, bearer: &Secret) -> Result<()> {
        if self.folder.exists() {
            super::replace_text(&self.path(), &format!("{}\n", bearer.reveal()))
        } else {
            Ok(())
        }
    }
}

impl Drop for LeaseFile {
    fn drop(&mut self) {
        if self.lock.is_some() {
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}
