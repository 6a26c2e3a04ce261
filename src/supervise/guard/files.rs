//! Reads and writes where a box can write too. No link is followed, no FIFO is waited on, and no huge file is read.

use crate::host;
use rustix::fs::{self as sys, AtFlags, FileType, Mode, OFlags, RawMode};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    fs::File,
    io::{self, Write},
    os::{fd::OwnedFd, unix::ffi::OsStringExt},
    path::{Component, Path, PathBuf},
};

/// How the name of something that was set aside begins.
pub const ASIDE: &str = "displaced-";
const MAX_BYTES: u64 = 4 << 20;
/// On Linux a folder is opened even if it cannot be listed, since git does not need to list it either.
#[cfg(target_os = "linux")]
const TO_PASS_THROUGH: OFlags = OFlags::PATH;
#[cfg(not(target_os = "linux"))]
const TO_PASS_THROUGH: OFlags = OFlags::RDONLY;

/// What is at a path.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Missing,
    Folder,
    File {
        bytes: Vec<u8>,
        mode: RawMode,
    },
    Link(PathBuf),
    /// A special, unreadable or huge file, known only by the time of its last change.
    Opaque(i64, i64),
}

/// What was at each of some paths. Any other was missing.
#[derive(Default, Serialize, Deserialize)]
pub struct Originals(pub BTreeMap<PathBuf, Content>);

impl Originals {
    /// Notes what is at a path now.
    pub fn note(&mut self, path: &Path) {
        let content = read(path);
        if content != Content::Missing {
            self.0.insert(path.into(), content);
        }
    }

    /// What was at a path.
    pub fn at(&self, path: &Path) -> &Content {
        self.0.get(path).unwrap_or(&Content::Missing)
    }
}

impl Content {
    /// A file's bytes. Anything else has none.
    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::File { bytes, .. } => Some(bytes),
            Self::Missing | Self::Folder | Self::Link(_) | Self::Opaque(..) => None,
        }
    }
}

/// Opens the folder that holds an absolute path, one name at a time, and gives the last name.
fn open_parent(path: &Path, make_missing: bool) -> io::Result<(OwnedFd, &OsStr)> {
    let (Some(parent), Some(last)) = (path.parent(), path.file_name()) else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let flags = TO_PASS_THROUGH | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let mut folder = sys::open("/", flags, Mode::empty())?;
    for component in parent.components().skip(1) {
        let Component::Normal(name) = component else {
            return Err(io::ErrorKind::InvalidInput.into());
        };
        if make_missing {
            // If this fails and the folder is not there, opening it says so.
            let _ = sys::mkdirat(&folder, name, Mode::from_raw_mode(0o777));
        }
        folder = sys::openat(&folder, name, flags, Mode::empty())?;
    }
    Ok((folder, last))
}

/// What is at a path. One that lies behind a link counts as missing.
pub fn read(path: &Path) -> Content {
    let Ok((folder, name)) = open_parent(path, false) else {
        return Content::Missing;
    };
    let Ok(status) = sys::statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW) else {
        return Content::Missing;
    };
    let content = match FileType::from_raw_mode(status.st_mode) {
        FileType::Directory => Ok(Content::Folder),
        FileType::Symlink => sys::readlinkat(&folder, name, Vec::new())
            .map(|text| Content::Link(OsString::from_vec(text.into_bytes()).into()))
            .map_err(io::Error::from),
        FileType::RegularFile => read_file(&folder, name).map(|bytes| Content::File {
            bytes,
            mode: status.st_mode & 0o777,
        }),
        _ => Err(io::ErrorKind::Unsupported.into()),
    };
    match content {
        Ok(content) => content,
        Err(error) if error.kind() == io::ErrorKind::NotFound => Content::Missing,
        Err(_) => Content::Opaque(status.st_ctime, status.st_ctime_nsec as i64),
    }
}

fn read_file(folder: &OwnedFd, name: &OsStr) -> io::Result<Vec<u8>> {
    host::read_at_most(host::open_plain_in(folder, name.as_ref())?, MAX_BYTES)
}

/// Puts this at a path, at one stroke.
pub fn write(path: &Path, content: &Content) -> io::Result<()> {
    let (folder, name) = open_parent(path, true)?;
    let draft = format!(".delegation-{:016x}", random()?);
    match content {
        Content::File { bytes, mode } => {
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
            let mode = Mode::from_raw_mode(*mode);
            File::from(sys::openat(&folder, &draft, flags, mode)?).write_all(bytes)?;
        }
        Content::Link(text) => sys::symlinkat(text, &folder, &draft)?,
        Content::Missing | Content::Folder => {
            return match sys::unlinkat(&folder, name, AtFlags::empty()) {
                Ok(()) | Err(rustix::io::Errno::NOENT) => Ok(()),
                Err(error) => Err(error.into()),
            };
        }
        Content::Opaque(..) => {
            return Err(io::Error::other(
                "the original was too large or odd to be saved",
            ));
        }
    }
    if let Err(error) = sys::renameat(&folder, &draft, &folder, name) {
        let _ = sys::unlinkat(&folder, &draft, AtFlags::empty());
        return Err(error.into());
    }
    Ok(())
}

/// Gives what is at a path a name beside it that means nothing to git or an agent.
pub fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let (folder, name) = open_parent(path, false)?;
    let aside = format!("{ASIDE}{:016x}", random()?);
    sys::renameat(&folder, name, &folder, &aside)?;
    Ok(path.with_file_name(aside))
}

/// Lets the owner change the folder that holds a path. A box can take that right away.
pub fn unlock_parent(path: &Path) -> io::Result<()> {
    let (folder, _) = open_parent(path, false)?;
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let folder = sys::openat(&folder, ".", flags, Mode::empty())?;
    let mode = Mode::from_raw_mode(sys::fstat(&folder)?.st_mode);
    Ok(sys::fchmod(&folder, mode | Mode::RWXU)?)
}

/// Where a path that is written in a file of `folder` leads, if it exists and is reached with no link on the way.
pub fn leads_to(folder: &Path, written: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for component in folder.join(written).components() {
        match component {
            Component::ParentDir => {
                path.pop();
            }
            other => path.push(other),
        }
        if path.symlink_metadata().ok()?.is_symlink() {
            return None;
        }
    }
    Some(path)
}

fn random() -> io::Result<u64> {
    getrandom::u64().map_err(|error| io::Error::other(error.to_string()))
}
