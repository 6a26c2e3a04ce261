//! The read-only folders that an undo makes writable while it works. Each is written down first, so that the next undo can close
//! those that a killed one left open.

use super::store::Store;
use anyhow::{Context, Result};
use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs::{self, File, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

/// What a folder's owner needs in order to change it.
const OPEN: u32 = 0o700;

/// The folders, each with the mode that it gets at the end.
pub struct OpenedFolders {
    /// A file in the store, with a line for each.
    notes: PathBuf,
    modes: BTreeMap<PathBuf, u32>,
}

impl OpenedFolders {
    /// Closes any that were left open, and begins with none.
    pub fn begin(store: &Store) -> Result<Self> {
        let mut folders = Self {
            notes: store.folder.join("opened"),
            modes: BTreeMap::new(),
        };
        let notes = match fs::read_to_string(&folders.notes) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(folders),
            read => read?,
        };
        // A line that is cut short names a folder that was never opened.
        for line in notes.lines() {
            if let Ok((folder, mode)) = serde_json::from_str::<(OsString, u32)>(line) {
                folders.modes.insert(folder.into(), mode);
            }
        }
        folders.close()?;
        Ok(folders)
    }

    /// Gives a folder this mode, but keeps it writable until `close`.
    pub fn set_mode(&mut self, folder: &Path, mode: u32) -> Result<()> {
        if mode & OPEN != OPEN {
            let line = serde_json::to_string(&(folder.as_os_str(), mode))? + "\n";
            let mut notes = File::options()
                .create(true)
                .append(true)
                .open(&self.notes)?;
            notes.write_all(line.as_bytes())?;
        }
        self.modes.insert(folder.to_owned(), mode);
        Ok(fs::set_permissions(
            folder,
            Permissions::from_mode(mode | OPEN),
        )?)
    }

    /// Makes a folder writable until `close`, unless it is so already.
    pub fn open(&mut self, folder: &Path) -> Result<()> {
        let mode = mode_of(folder)?;
        if mode & OPEN == OPEN {
            return Ok(());
        }
        self.set_mode(folder, mode)
    }

    /// Gives each its mode, the innermost first. One that has gone, or has been given another mode since, is left.
    pub fn close(&mut self) -> Result<()> {
        while let Some((folder, mode)) = self.modes.pop_last() {
            close(&folder, mode).with_context(|| folder.display().to_string())?;
        }
        match fs::remove_file(&self.notes) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }
}

fn close(folder: &Path, mode: u32) -> io::Result<()> {
    use io::ErrorKind::{NotADirectory, NotFound};
    let real = match folder.canonicalize() {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(()),
        real => real?,
    };
    if real == folder && real.metadata()?.is_dir() && mode_of(folder)? == mode | OPEN {
        fs::set_permissions(folder, Permissions::from_mode(mode))?;
    }
    Ok(())
}

fn mode_of(folder: &Path) -> io::Result<u32> {
    Ok(folder.metadata()?.permissions().mode() & 0o7777)
}
