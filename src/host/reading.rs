//! Looking for files, and reading small ones.

use crate::model::{Code, Explain, Result};
use rustix::fs::{CWD, Mode, OFlags};
use std::{
    fs::{self, File},
    io::{self, Read},
    os::fd::AsFd,
    path::{Path, PathBuf},
};

const MAX_TEXT_BYTES: u64 = 256 << 10;

/// Anything but a plain "there is no such file" counts: a dangling link, or an error in looking.
pub fn is_present(file: &Path) -> bool {
    !file
        .symlink_metadata()
        .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// The paths in a folder. One that cannot be listed has none.
pub fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// A small UTF-8 file, without its byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let name = path.display();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .explain(
            Code::Invalid,
            format_args!("cannot read {name}"),
            "check the path",
        )?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Code::Invalid.because(format!("{name} is over 256 KiB"), "check the path"));
    }
    let text = String::from_utf8(bytes).explain(
        Code::Invalid,
        format_args!("{name} is not UTF-8"),
        "save it as UTF-8",
    )?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Opens a plain file where an agent could have put anything. It follows no link at the end of the path, and never waits on a pipe.
pub fn open_plain(path: &Path) -> io::Result<File> {
    open_plain_in(CWD, path)
}

/// The same, for a path from a folder that is open.
pub fn open_plain_in(folder: impl AsFd, path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::openat(folder, path, flags, Mode::empty())?);
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    Ok(file)
}

/// The first mebibyte of such a file.
pub fn start_of_plain(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    let mut start = open_plain(path).ok()?.take(1 << 20);
    start.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// All of a file. One that has more than `max_bytes` is an error.
pub fn read_at_most(file: File, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes {
        return Err(io::Error::other("it is too large"));
    }
    Ok(bytes)
}
