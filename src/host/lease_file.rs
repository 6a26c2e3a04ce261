//! The private file from which a supervised command reads its lease bearer.

use super::{
    home::Home,
    reading::entries_of,
    writing::{make_private_folder, replace_text},
};
use crate::model::{Code, Explain, GrantId, Result, RunId, Secret};
use anyhow::Context;
use rustix::process::{Pid, Signal, kill_process};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

/// One run's bearer file, in a folder of its own.
pub struct LeaseFile {
    folder: PathBuf,
    /// A supervisor keeps its folder locked for as long as it lives.
    lock: Option<File>,
}

impl LeaseFile {
    /// Where a run's file is, whether or not it exists.
    pub fn of(home: &Home, run_id: &RunId) -> Self {
        Self {
            folder: home.folder().join("runs").join(&**run_id),
            lock: None,
        }
    }

    /// The file's path.
    pub fn path(&self) -> PathBuf {
        self.folder.join("bearer")
    }

    /// Makes this process the run's supervisor. The folder is removed when the result is dropped.
    pub fn claim(mut self) -> Result<Self> {
        self.lock = Some(self.make_and_lock().explain(
            Code::Unavailable,
            self.folder.display(),
            "check DELEGATION_HOME",
        )?);
        Ok(self)
    }

    fn make_and_lock(&self) -> anyhow::Result<File> {
        make_private_folder(&self.folder).context("cannot make it")?;
        let folder = File::open(&self.folder)?;
        folder.lock().context("cannot lock it")?;
        fs::write(self.folder.join("pid"), std::process::id().to_string())
            .context("cannot write in it")?;
        Ok(folder)
    }

    /// Writes down what has to be ended and removed if this supervisor is killed.
    pub fn note_leftovers(&self, grant_id: &GrantId, temporary: &Path) -> Result<()> {
        replace_text(
            &self.folder.join("leftovers"),
            &serde_json::to_string(&(grant_id, temporary))?,
        )
    }

    /// The runs whose supervisors noted their leftovers, and were killed.
    pub fn abandoned(home: &Home) -> Vec<Abandoned> {
        let mut abandoned = Vec::new();
        for folder in entries_of(&home.folder().join("runs")) {
            let file = Self {
                folder: folder.clone(),
                lock: None,
            };
            if let Ok(noted) = fs::read(folder.join("leftovers"))
                && let Ok((grant_id, temporary)) = serde_json::from_slice(&noted)
                && !file.is_claimed()
            {
                abandoned.push(Abandoned {
                    grant_id,
                    temporary,
                    folder,
                });
            }
        }
        abandoned
    }

    /// Whether the run's supervisor is alive on this machine.
    pub fn is_claimed(&self) -> bool {
        File::open(&self.folder).is_ok_and(|folder| folder.try_lock().is_err())
    }

    /// A supervisor that is suspended sees no stop file, so each is continued.
    pub fn wake_supervisors(home: &Home) {
        for tenant in entries_of(&home.root) {
            for folder in entries_of(&tenant.join("runs")) {
                if let Some(supervisor) = (Self { folder, lock: None }).live_supervisor() {
                    let _ = kill_process(supervisor, Signal::CONT);
                }
            }
        }
    }

    fn live_supervisor(&self) -> Option<Pid> {
        let pid: i32 = fs::read_to_string(self.folder.join("pid"))
            .ok()?
            .parse()
            .ok()?;
        if pid > 0 && self.is_claimed() {
            Pid::from_raw(pid)
        } else {
            None
        }
    }

    /// Replaces the bearer at one stroke, if a command may be reading it.
    pub fn hand_over(&self, bearer: &Secret) -> Result<()> {
        if !self.folder.exists() {
            return Ok(());
        }
        replace_text(&self.path(), &format!("{}\n", bearer.reveal()))
    }
}

/// What a supervisor that was killed has left behind.
pub struct Abandoned {
    pub grant_id: GrantId,
    /// The run's temporary folder.
    pub temporary: PathBuf,
    folder: PathBuf,
}

impl Abandoned {
    /// Removes the note of it, with its dead bearer. One that cannot be removed does no harm.
    pub fn remove(self) {
        let _ = fs::remove_dir_all(self.folder);
    }
}

impl Drop for LeaseFile {
    fn drop(&mut self) {
        if self.lock.is_some() {
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}
