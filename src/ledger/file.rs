//! The ledger as a file on disk, and whether the write-ahead log beside it is its own.
//!
//! A commit goes to the write-ahead log, and is folded into the file later. Until then the file carries a mark: it is
//! one byte longer than its pages. SQLite ignores that byte, and cuts it off as the last step of a complete fold. So
//! a marked file with no write-ahead log is a copy that lacks commits, and it is refused.

use crate::{
    host::lock,
    model::{Code, Error, Result},
};
use rustix::process::{Flock, FlockType, fcntl_getlk};
use std::{
    fs::{self, DirBuilder, File, Metadata},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

/// Every page size is a multiple of this.
const SMALLEST_PAGE: u64 = 512;
/// The byte of SQLite's header that is 1 in a file that has never had a write-ahead log, such as a backup.
const JOURNAL_MODE_OFFSET: u64 = 18;
const USER_VERSION_OFFSET: u64 = 60;
const APPLICATION_ID_OFFSET: u64 = 68;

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
    /// The stamp of the file at `path`, if there is one.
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

/// The path with more text after its name.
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

/// The error for a file of the ledger's that cannot be opened or written.
pub fn cannot_use(path: &Path, error: &io::Error) -> Error {
    Code::Unavailable.because(
        format_args!("the ledger is unavailable: {}: {error}", path.display()),
        "check the permissions of the file and its folder, and the free space",
    )
}

/// Refuses a ledger that has been closed, and still has commits outside its file.
pub fn check_is_whole(path: &Path) -> Result<()> {
    let wal = wal_path(path);
    if wal.exists() {
        let cause = format!("{} could not be folded into its ledger", wal.display());
        return Err(Code::Unavailable.because(cause, "check the disk and its free space"));
    }
    Ok(())
}

/// Makes a new file that only its owner can read.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path)
}

/// Makes a folder that only its owner can enter, in place of any that a killed process left there.
pub fn make_empty_private_folder(folder: &Path) -> io::Result<()> {
    ignore_absent(fs::remove_dir_all(folder))?;
    DirBuilder::new().mode(0o700).create(folder)
}

/// Waits until the names in the file's folder are on disk.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    File::open(path.parent().unwrap_or(path))?.sync_all()
}

/// Counts it as done when there was nothing to remove or move.
pub fn ignore_absent(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

/// What the file's first page says that it is. A write-ahead log may hold a later format.
pub struct Header {
    pub application_id: u32,
    pub format: u32,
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
    /// Opens a file, or shares the descriptor that this process has of it.
    pub fn open(path: &Path, writable: bool) -> io::Result<Self> {
        let mut handles = lock(&HANDLES);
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

    /// The stamp of this very file, wherever it is now.
    pub fn stamp(&self) -> Option<Stamp> {
        self.file.metadata().ok().map(Stamp::from)
    }

    /// Refuses if another file has taken its place. The answer lasts only under the write lock.
    pub fn check_still_at(&self, path: &Path) -> Result<()> {
        if Stamp::at(path).is_none_or(|found| found.id != self.id) {
            let cause = "the ledger was replaced while it was being opened";
            return Err(Code::Unavailable.because(cause, "try again"));
        }
        Ok(())
    }

    /// Reads the header without SQLite, which could change the file or its write-ahead log.
    pub fn header(&self) -> Option<Header> {
        Some(Header {
            application_id: self.number_at(APPLICATION_ID_OFFSET)?,
            format: self.number_at(USER_VERSION_OFFSET)?,
        })
    }

    fn number_at(&self, offset: u64) -> Option<u32> {
        let mut bytes = [0; 4];
        self.file.read_exact_at(&mut bytes, offset).ok()?;
        Some(u32::from_be_bytes(bytes))
    }

    /// A lock that another process holds on the file, as each that has it open through SQLite does.
    pub fn other_user(&self) -> Option<Flock> {
        let whole_file = Flock::from(FlockType::WriteLock);
        fcntl_getlk(&*self.file, &whole_file).ok().flatten()
    }

    /// Whether it carries the mark, and so is not whole without its write-ahead log.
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

    /// Waits until the file's length, and so its mark, is on disk.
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
        let mut copy = create_private(target)?;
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
        if let Some(wal) = wal
            && Stamp::at(wal).is_some_and(|wal| wal.length > 0)
        {
            io::copy(
                &mut File::open(wal)?,
                &mut create_private(&wal_path(target))?,
            )?;
        } else if self.is_marked() {
            copy.set_len(copied.saturating_sub(1))?;
        }
        Ok(())
    }
}

impl Mismatch {
    /// The refusal to open the file at `path`.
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
