//! One asset's bare repository under the ledger's home, and the only way in which git is started on it.

use crate::{
    host::{Durability, home::Home, make_private_folder, programs, replace_private},
    model::{AbsolutePath, Digest},
};
use anyhow::{Context, Result, ensure};
use std::{
    fs::File,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

/// Small writes stay packed, since unpacking them takes a second process.
const CONFIG: &str = "[core]\nrepositoryformatversion = 0\nbare = true\ncompression = 1\nbigFileThreshold = 8m\n\
    quotePath = false\nprotectNTFS = false\nprotectHFS = false\nhooksPath = /dev/null\nattributesFile = /dev/null\n\
    [fastimport]\nunpackLimit = 0\n[pack]\nwindow = 0\n[repack]\nwriteBitmaps = false\n";

/// The next step when a store cannot be read or written.
pub const IF_STORE_FAILS: &str =
    "check that git is installed and that the ledger's home has free space, then run it again";

/// An open store. It is not pruned while anybody has it open.
pub struct Store {
    pub folder: PathBuf,
    git: PathBuf,
    _lock: File,
}

/// The folder that has every store and every run's record.
pub fn snapshots_folder(home: &Home) -> PathBuf {
    home.folder().join("snapshots")
}

/// Where an asset's store is.
pub fn folder_of(home: &Home, asset: &AbsolutePath) -> PathBuf {
    snapshots_folder(home).join(format!("{:.24}.git", Digest::of(asset.as_bytes())))
}

/// Makes a folder that only its owner can enter.
pub fn make_private(folder: &Path) -> Result<()> {
    make_private_folder(folder).with_context(|| format!("cannot make {}", folder.display()))
}

/// A git that no command in these assets can have written.
pub fn find_git(assets: &[AbsolutePath]) -> Result<PathBuf> {
    programs::find("git", assets).context("git is not on PATH outside the assets")
}

/// Opens the file that guards a store. It lies beside the store, so that it outlasts the store's removal.
fn lock_file(folder: &Path) -> Result<File> {
    File::create(folder.with_extension("lock")).context("cannot write beside the ledger")
}

impl Store {
    /// Opens an asset's store, and makes it if there is none.
    pub fn open(home: &Home, asset: &AbsolutePath, git: &Path) -> Result<Self> {
        let folder = folder_of(home, asset);
        make_private(&snapshots_folder(home))?;
        let lock = lock_file(&folder)?;
        lock.lock_shared().context("cannot lock the store")?;
        // HEAD is written last, so a store that has it is whole. Two runs may make it at once, so neither file is ever half written.
        if !folder
            .join("HEAD")
            .metadata()
            .is_ok_and(|head| head.len() > 0)
        {
            make_private(&folder.join("objects/pack"))?;
            make_private(&folder.join("refs"))?;
            for (name, text) in [("config", CONFIG), ("HEAD", "ref: refs/heads/none\n")] {
                replace_private(&folder.join(name), text, Durability::Unsynced)?;
            }
        }
        Ok(Self {
            folder,
            git: git.to_owned(),
            _lock: lock,
        })
    }

    /// Opens a store and keeps everybody else out, unless somebody has it open.
    pub fn open_alone(folder: &Path, git: &Path) -> Option<Self> {
        let lock = lock_file(folder).ok()?;
        lock.try_lock().ok()?;
        Some(Self {
            folder: folder.to_owned(),
            git: git.to_owned(),
            _lock: lock,
        })
    }

    /// Git on this store, with none of the caller's variables and no config but the store's.
    pub fn git(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.git);
        command
            .args(arguments)
            .current_dir(&self.folder)
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("GIT_DIR", &self.folder)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_ATTR_NOSYSTEM", "1")
            // A Ctrl-C that is meant for the command must not spoil a snapshot.
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// The entries of a checkout's index file, as `git ls-files` prints them with this option.
    pub fn read_index(&self, index: &Path, option: &str) -> Result<Vec<u8>> {
        run(self
            .git(&["ls-files", "-z", option])
            .env("GIT_INDEX_FILE", index))
    }
}

/// What git prints, if it succeeds.
pub fn run(git: &mut Command) -> Result<Vec<u8>> {
    succeeded(git.output().context("cannot start git")?)
}

/// What git printed, or else the first line of its complaint.
pub fn succeeded(output: Output) -> Result<Vec<u8>> {
    let complaint = String::from_utf8_lossy(&output.stderr);
    let cause = complaint
        .lines()
        .next()
        .map_or(output.status.to_string(), str::to_owned);
    ensure!(output.status.success(), "git failed: {cause}");
    Ok(output.stdout)
}
