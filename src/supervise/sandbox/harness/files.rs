//! Reading and replacing a name that is directly in a folder which a box can write.

use crate::host;
use anyhow::Context;
use serde_json::{Map, Value};
use std::{
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Component, Path, PathBuf},
};

/// A JSON object.
pub type Table = Map<String, Value>;

/// The longest chain of links that Linux follows.
const MAX_LINKS: usize = 40;

/// A plain file's bytes, or none if there is no such name. A link, a FIFO or a larger file is an error.
pub fn read(file: &Path, max_bytes: u64) -> anyhow::Result<Option<Vec<u8>>> {
    match host::open_plain(file) {
        Ok(opened) => Ok(Some(host::read_at_most(opened, max_bytes)?)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// The JSON object in a file, which is read as `read` does.
pub fn read_table(file: &Path, max_bytes: u64) -> anyhow::Result<Option<Table>> {
    let bytes = read(file, max_bytes).with_context(|| file.display().to_string())?;
    let table = bytes.map(|bytes| serde_json::from_slice(&bytes));
    table
        .transpose()
        .with_context(|| file.display().to_string())
}

/// Replaces a name with a private file. It is written in `workshop`, which no box can reach.
pub fn write(target: &Path, bytes: &[u8], workshop: &Path) -> io::Result<()> {
    let drafts = tempfile::tempdir_in(workshop)?;
    let draft = drafts.path().join("draft");
    let mut options = File::options();
    options.write(true).create_new(true).mode(0o600);
    options.open(&draft)?.write_all(bytes)?;
    put(&draft, target, workshop)
}

/// Moves a draft into the place of whatever has that name.
pub fn put(draft: &Path, target: &Path, workshop: &Path) -> io::Result<()> {
    if fs::rename(draft, target).is_ok() {
        return Ok(());
    }
    // A folder is in the way, or the draft is one.
    remove(target, workshop)?;
    fs::rename(draft, target)
}

/// Takes a name away, whatever it is. It is moved out of the box's reach first.
pub fn remove(target: &Path, workshop: &Path) -> io::Result<()> {
    if !host::is_present(target) {
        return Ok(());
    }
    let bin = tempfile::tempdir_in(workshop)?;
    fs::rename(target, bin.path().join("old"))
}

/// Where one of the user's paths leads.
pub enum Leads {
    /// To this path, which has no link in it, and which the box cannot write.
    Outside(PathBuf),
    /// Into something that the box can write. The rest of this path is not followed, since a box may have laid it.
    IntoTheBox(PathBuf),
    /// Round in a circle.
    Nowhere,
}

/// Where one of the user's paths leads, unless that is somewhere that the box can write.
pub fn outside(path: &Path, writable: &[PathBuf]) -> Option<PathBuf> {
    match follow(path, writable) {
        Leads::Outside(real) => Some(real),
        Leads::IntoTheBox(_) | Leads::Nowhere => None,
    }
}

/// Follows the user's links in an absolute path, as far as the first folder that the box can write.
pub fn follow(path: &Path, writable: &[PathBuf]) -> Leads {
    let mut path = path.to_owned();
    'links: for _ in 0..MAX_LINKS {
        let mut real = PathBuf::new();
        let mut parts = path.components();
        while let Some(part) = parts.next() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            if writable.iter().any(|folder| real.starts_with(folder)) {
                real.extend(parts);
                return Leads::IntoTheBox(real);
            }
            if let Ok(text) = real.read_link() {
                real.pop();
                real.push(text);
                real.extend(parts);
                path = real;
                continue 'links;
            }
        }
        return Leads::Outside(real);
    }
    Leads::Nowhere
}
