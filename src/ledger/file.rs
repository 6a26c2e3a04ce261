//! The ledger as a file on disk, and whether the write-ahead log beside it is its own.
//!
//! A commit goes to the write-ahead log, and is folded into the file later. Until then the file carries a mark: it is
//! one byte longer than its pages. SQLite ignores that byte, and cuts it off as the last step of a complete fold. So
//! a marked file with no write-ahead log is a copy that lacks commits, and it is refused.

use crate::model::{Code, Error};
use std::{
    fs::{self, File, Metadata},
    io::{self, Write},
    os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

/// Every page size is a multiple of this.
const SMALLEST_PAGE: u64 = 512;
/// The byte of SQLite's header that is 1 in a file that has never had a write-ahead log, such as a backup.
const JOURNAL_MODE_OFFSET: u64 = 18;

/// A device and an inode.
pub type FileId = (u64, u64);

/// Enough about a file to tell that it has been written or replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub id: FileId,
    pub length: u64,
    modified: (i64, i64),
}

impl Stamp {
    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(Self::from)
    }
}

impl From<Metadata> for Stamp {
    fn from(file: Metadata) -> Self {
        Self {
            id: (file.dev(), file.ino()),
            length: file.len(),
            modified: (file.mtime(), file.mtime_nsec()),
        }
    }
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// SQLite keeps the write-ahead log beside the real file, and not beside a link to it.
pub fn wal_path(path: &Path) -> PathBuf {
    let target = if path.is_symlink() {
        path.canonicalize().ok()
    } else {
        None
    };
    with_suffix(target.as_deref().unwrap_or(path), "-wal")
}

fn has_wal(path: &Path) -> bool {
    Stamp::at(&wal_path(path)).is_some_and(|wal| wal.length > 0)
}

/// While this file exists, the ledger and its write-ahead log may not belong together, and nothing opens them.
pub fn replaced_flag(path: &Path) -> PathBuf {
    with_suffix(path, "-replaced")
}

pub fn cannot_use(path: &Path, error: &io::Error) -> Error {
    Code::Unavailable.because(
        format_args!("the ledger is unavailable: {}: {error}", path.display()),
        "check the permissions of the file and its folder, and the free space",
    )
}

/// Every descriptor that this process has of a ledger, apart from SQLite's own. Closing any descriptor of a file drops
/// all the POSIX locks that the process holds on it, so one is closed only when nobody here uses that file any more.
static HANDLES: Mutex<Vec<Handle>> = Mutex::new(Vec::new());

/// An open ledger file. It has to outlive any connection to that file.
#[derive(Clone)]
pub struct Handle {
    file: Arc<File>,
    pub id: FileId,
    writable: bool,
}

/// Why a file cannot be opened together with what lies beside it.
#[derive(Clone, Copy, PartialEq)]
pub enum Mismatch {
    /// Its latest commits are in a write-ahead log that is not here.
    LacksWal,
    /// The write-ahead log that is here was another file's.
    ForeignWal,
}

impl Handle {
    pub fn open(path: &Path, writable: bool) -> io::Result<Self> {
        let mut handles = HANDLES.lock().unwrap_or_else(PoisonError::into_inner);
        let in_use = handles
            .iter()
            .filter(|handle| Arc::strong_count(&handle.file) > 1);
        let in_use: Vec<FileId> = in_use.map(|handle| handle.id).collect();
        handles.retain(|handle| in_use.contains(&handle.id));

        let found = fs::metadata(path)?;
        if !found.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let wanted = (Stamp::from(found).id, writable);
        if let Some(handle) = handles
            .iter()
            .find(|handle| (handle.id, handle.writable) == wanted)
        {
            return Ok(handle.clone());
        }
        let file = File::options().read(true).write(writable).open(path)?;
        let handle = Self {
            id: Stamp::from(file.metadata()?).id,
            file: Arc::new(file),
            writable,
        };
        handles.push(handle.clone());
        Ok(handle)
    }

    pub fn stamp(&self) -> Option<Stamp> {
        self.file.metadata().ok().map(Stamp::from)
    }

    pub fn is_marked(&self) -> bool {
        self.stamp()
            .is_some_and(|stamp| stamp.length > SMALLEST_PAGE && stamp.length % SMALLEST_PAGE == 1)
    }

    /// Puts the mark beyond `page_bytes`, the size that the ledger has with its write-ahead log. A fold that gets only
    /// part of the way then cannot write over it.
    pub fn mark(&self, page_bytes: u64) -> io::Result<()> {
        let length = self.file.metadata()?.len();
        let marked = page_bytes.max(length - length % SMALLEST_PAGE) + 1;
        if marked == length {
            Ok(())
        } else {
            self.file.set_len(marked)
        }
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    fn never_had_wal(&self) -> bool {
        let mut mode = [0];
        self.file
            .read_exact_at(&mut mode, JOURNAL_MODE_OFFSET)
            .is_ok()
            && mode == [1]
    }

    /// A writer at work can cause a false alarm, so an answer is certain only under the write lock.
    pub fn mismatch(&self, path: &Path) -> Option<Mismatch> {
        let has_wal = has_wal(path);
        if !has_wal && self.is_marked() {
            return Some(Mismatch::LacksWal);
        }
        let flagged = replaced_flag(path).exists() && !self.is_back_in_place(path);
        if flagged || (has_wal && self.never_had_wal()) {
            return Some(Mismatch::ForeignWal);
        }
        None
    }

    /// Says that this file has left `path`, and that its write-ahead log is still there.
    pub fn flag_as_moved(&self, path: &Path) -> io::Result<()> {
        fs::write(replaced_flag(path), format!("{:?}", self.stamp()))
    }

    /// Whether this is the very file that was flagged as moved, and is unchanged.
    pub fn is_back_in_place(&self, path: &Path) -> bool {
        fs::read_to_string(replaced_flag(path))
            .is_ok_and(|moved| moved == format!("{:?}", self.stamp()))
    }

    /// Copies the file to a new, private one. With `wal`, that comes along; without it, the mark is left behind.
    pub fn copy_to(&self, target: &Path, wal: Option<&Path>) -> io::Result<()> {
        let create = |path: &Path| {
            File::options()
                .write(true)
                .create_new(true)
                .mode(0o600)
                .open(path)
        };
        let mut copy = create(target)?;
        let mut buffer = vec![0; 1 << 18];
        let mut copied = 0;
        loop {
            let count = self.file.read_at(&mut buffer, copied)?;
            if count == 0 {
                break;
            }
            copy.write_all(buffer.get(..count).unwrap_or_default())?;
            copied += count as u64;
        }
        match wal.filter(|wal| Stamp::at(wal).is_some_and(|wal| wal.length > 0)) {
            Some(wal) => io::copy(&mut File::open(wal)?, &mut create(&wal_path(target))?).map(drop),
            None if self.is_marked() => copy.set_len(copied.saturating_sub(1)),
            None => Ok(()),
        }
    }
}

impl Mismatch {
    pub fn error(self, path: &Path) -> Error {
        let name = path.display();
        match self {
            Self::LacksWal => Code::Unavailable.because(
                format_args!(
                    "{name} was copied while in use, or after a crash, and lacks its latest entries"
                ),
                format_args!(
                    "put its {} beside it, or run: delegation restore BACKUP",
                    wal_path(path).display()
                ),
            ),
            Self::ForeignWal => Code::Unavailable.because(
                format_args!("{name} was replaced while in use, or a restore of it was cut short"),
                "delegation restore FILE, with the copy that should be the ledger",
            ),
        }
    }
}
