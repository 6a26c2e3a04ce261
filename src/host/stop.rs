//! The kill switch: a file named STOP, in the home or in a tenant's folder.

use super::{home::Home, reading::is_present};
use crate::model::{Code, Explain, Result};
use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::atomic::Ordering,
};

fn touch(file: &Path) -> io::Result<()> {
    if !is_present(file) {
        fs::File::create(file)?;
    }
    Ok(())
}

impl Home {
    fn stop_file(&self, every_tenant: bool) -> PathBuf {
        if every_tenant {
            self.root.join("STOP")
        } else {
            self.folder().join("STOP")
        }
    }

    /// The stop file that applies to this tenant, if there is one.
    pub fn stopped_by(&self) -> Option<PathBuf> {
        [true, false]
            .map(|all| self.stop_file(all))
            .into_iter()
            .find(|file| is_present(file))
    }

    /// Whether the switch is on, whatever the ledger says.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped_in_memory() || self.stopped_by().is_some()
    }

    /// Whether this process remembers a stop that it could not write down.
    pub fn is_stopped_in_memory(&self) -> bool {
        self.stopped_in_memory.load(Ordering::SeqCst)
    }

    /// A server that cannot make the stop file remembers the stop, until the ledger has latched it.
    pub fn set_stopped_in_memory(&self, stopped: bool) {
        self.stopped_in_memory.store(stopped, Ordering::SeqCst);
    }

    /// Whether a stop file would be noticed.
    pub fn can_see_stop_file(&self) -> bool {
        [&self.root, &self.folder()]
            .iter()
            .all(|folder| fs::read_dir(folder).is_ok())
    }

    /// Makes the stop file.
    pub fn stop(&self, every_tenant: bool) -> Result<()> {
        let file = self.stop_file(every_tenant);
        if !self.root.exists() {
            self.create()?;
        }
        touch(&file).explain(
            Code::Unavailable,
            file.display(),
            "revoke instead: delegation grant revoke ID",
        )
    }

    /// Clears the switch for this tenant alone. The others inherit the home's file.
    pub fn unstop(&self) -> Result<()> {
        self.set_stopped_in_memory(false);
        self.remove_stop_files().explain(
            Code::KillSwitch,
            "cannot remove the stop file",
            "remove it, then: delegation resume",
        )
    }

    fn remove_stop_files(&self) -> io::Result<()> {
        if is_present(&self.stop_file(true)) {
            for tenant in fs::read_dir(&self.root)?.flatten() {
                if tenant.path().join("ledger.db").exists() {
                    touch(&tenant.path().join("STOP"))?;
                }
            }
        }
        for file in [self.stop_file(true), self.stop_file(false)] {
            if is_present(&file) {
                fs::remove_file(file)?;
            }
        }
        Ok(())
    }
}
