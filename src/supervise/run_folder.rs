//! A run's own temporary folder, which is removed when the run ends, or by a later command if its supervisor is killed.

use crate::{
    host::{HeldFolder, home::Home, lease_file::LeaseFile},
    model::{AbsolutePath, Code, Explain, Result},
};
use anyhow::Context;
use std::{
    fs,
    os::unix::{fs::symlink, net::UnixListener},
    path::{Path, PathBuf},
};

/// How the name of each run's folder starts.
pub const PREFIX: &str = "delegation-run.";
/// A socket's whole path has to fit in about a hundred bytes.
const MAX_PARENT_BYTES: usize = 70;

/// The folder. It holds the supervisor's socket, the scratch folder, a way to this program, and the harness's hook.
pub struct RunFolder {
    folder: HeldFolder,
    /// The socket, which is open before the command starts.
    pub listener: UnixListener,
}

impl RunFolder {
    /// Makes it, outside the assets.
    pub fn new(assets: &[AbsolutePath]) -> Result<Self> {
        let is_fit = |folder: &PathBuf| {
            folder.as_os_str().len() <= MAX_PARENT_BYTES
                && !assets.iter().any(|asset| folder.starts_with(&**asset))
        };
        let parent = std::env::temp_dir()
            .canonicalize()
            .ok()
            .filter(is_fit)
            .unwrap_or("/tmp".into());
        let what = format!("cannot make the run's folder in {}", parent.display());
        Self::make(&parent).explain(Code::Unavailable, what, "check TMPDIR and the free space")
    }

    fn make(parent: &Path) -> anyhow::Result<Self> {
        let folder = HeldFolder::new(&parent.canonicalize()?, PREFIX)?;
        let listener = UnixListener::bind(folder.path().join("socket")).context("cannot listen")?;
        let made = Self { folder, listener };
        for part in [made.scratch(), made.programs(), made.hook()] {
            fs::create_dir(part)?;
        }
        symlink(
            std::env::current_exe().context("cannot find this program")?,
            made.program(),
        )?;
        Ok(made)
    }

    /// Removes the folders of this ledger's killed runs, wherever those were made.
    pub fn remove_abandoned(home: &Home) {
        for abandoned in LeaseFile::abandoned(home) {
            if abandoned.temporary.exists()
                && let Some(parent) = abandoned.temporary.parent()
            {
                HeldFolder::remove_abandoned(parent, PREFIX);
            }
        }
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The supervisor's socket.
    pub fn socket(&self) -> PathBuf {
        self.path().join("socket")
    }

    /// The command's `TMPDIR`.
    pub fn scratch(&self) -> PathBuf {
        self.path().join("tmp")
    }

    /// The folder that is put first on the command's `PATH`.
    pub fn programs(&self) -> PathBuf {
        self.path().join("bin")
    }

    /// This program, in that folder.
    pub fn program(&self) -> PathBuf {
        self.programs().join("delegation")
    }

    /// Where the settings that hand a harness its hook are kept.
    pub fn hook(&self) -> PathBuf {
        self.path().join("hook")
    }
}
