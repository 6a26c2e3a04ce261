//! The file system of a box, as a list. Whatever is not on the list is not there.

use std::path::{Path, PathBuf};

/// What appears at one path in the box.
#[derive(Clone, Debug, PartialEq)]
pub enum Mount {
    /// This file or folder of the machine's, which the box cannot change.
    ReadOnly(PathBuf),
    /// This file or folder of the machine's.
    Writable(PathBuf),
    /// A link with this text.
    Link(PathBuf),
    /// A folder with nothing in it, which the box cannot change.
    Empty,
}

/// Each mount with its path in the box. A deeper one covers that part of a shallower one, and a later one replaces one at the same path.
#[derive(Clone, Default)]
pub struct Mounts(Vec<(PathBuf, Mount)>);

impl Mounts {
    /// Puts a mount at a path.
    pub fn put(&mut self, at: impl Into<PathBuf>, mount: Mount) {
        let at = at.into();
        self.0.retain(|(other, _)| *other != at);
        self.0.push((at, mount));
    }

    /// Shows a path of the machine's at its own place, to be read.
    pub fn read_only(&mut self, path: impl AsRef<Path>) {
        self.put(path.as_ref(), Mount::ReadOnly(path.as_ref().into()));
    }

    /// Shows a path of the machine's at its own place, to be changed.
    pub fn writable(&mut self, path: impl AsRef<Path>) {
        self.put(path.as_ref(), Mount::Writable(path.as_ref().into()));
    }

    /// The deepest mount that holds a path of the box.
    fn holding(&self, path: &Path) -> Option<&(PathBuf, Mount)> {
        self.0
            .iter()
            .filter(|(at, _)| path.starts_with(at))
            .max_by_key(|(at, _)| at.as_os_str().len())
    }

    /// Whether the box has the machine's own file at this path.
    pub fn shows(&self, path: &Path) -> bool {
        self.holding(path).is_some_and(|(at, mount)| matches!(mount, Mount::ReadOnly(from) | Mount::Writable(from) if from == at))
    }

    /// Whether the box can change the machine's own file at this path.
    pub fn can_change(&self, path: &Path) -> bool {
        self.holding(path)
            .is_some_and(|(at, mount)| matches!(mount, Mount::Writable(from) if from == at))
    }

    /// Where a path of the box is on this machine: a mount's source, which the box cannot replace, and the path below that.
    pub fn source_of<'a>(&'a self, path: &'a Path) -> Option<(&'a Path, &'a Path)> {
        match self.holding(path)? {
            (at, Mount::ReadOnly(from) | Mount::Writable(from)) => {
                Some((from, path.strip_prefix(at).ok()?))
            }
            (_, Mount::Link(_) | Mount::Empty) => None,
        }
    }

    /// Covers a path that the box would otherwise see. The folders above it are pinned, or the box could rename one and leave the cover behind.
    pub fn cover(&mut self, path: &Path, mount: Mount) {
        if !self.shows(path) {
            return;
        }
        let mut above: Vec<&Path> = path
            .ancestors()
            .skip(1)
            .take_while(|folder| self.can_change(folder))
            .collect();
        above.retain(|folder| !self.0.iter().any(|(at, _)| at == folder));
        for folder in above {
            // A mount point cannot be renamed or removed.
            self.writable(folder);
        }
        self.put(path, mount);
    }

    /// Takes away the mounts below a path, which would show through a cover. Those at `needed` stay.
    pub fn remove_below(&mut self, path: &Path, needed: &[PathBuf]) {
        self.0
            .retain(|(at, _)| at == path || !at.starts_with(path) || needed.contains(at));
    }

    /// The mounts, with each folder before what is mounted in it.
    pub fn in_order(&self) -> Vec<(&Path, &Mount)> {
        let mut ordered: Vec<_> = self
            .0
            .iter()
            .map(|(at, mount)| (at.as_path(), mount))
            .collect();
        ordered.sort_by_key(|(at, _)| *at);
        ordered
    }
}
