//! What a snapshot holds, in memory.

use std::{collections::BTreeMap, fs::Metadata, os::unix::fs::MetadataExt};

/// A path within a snapshot. It begins with one of the two roots that `Layout` names.
pub type Key = Vec<u8>;
/// The id of a git object, in hex.
pub type ObjectId = [u8; 40];
/// Every path of one snapshot.
pub type Listing = BTreeMap<Key, Entry>;

/// What is at one path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    Folder {
        mode: u32,
    },
    File {
        mode: u32,
        blob: ObjectId,
    },
    Link {
        blob: ObjectId,
    },
    /// Something is there, and neither it nor what lies under it was stored.
    Unstored,
}

/// An item, and how its file looked when it was read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub item: Item,
    pub stamp: Stamp,
    /// Whether the file was old enough that any further write must change its stamp.
    pub is_settled: bool,
}

/// What the system changes whenever a file is written. A program cannot set `changed`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    pub inode: u64,
    /// In nanoseconds since 1970, as `changed` is.
    pub modified: i64,
    pub changed: i64,
}

/// A second, in nanoseconds.
pub const SECOND: i64 = 1_000_000_000;

impl Stamp {
    /// A file's stamp.
    pub fn of(file: &Metadata) -> Self {
        let nanoseconds = |seconds: i64, rest| seconds.saturating_mul(SECOND).saturating_add(rest);
        Self {
            size: file.len(),
            inode: file.ino(),
            modified: nanoseconds(file.mtime(), file.mtime_nsec()),
            changed: nanoseconds(file.ctime(), file.ctime_nsec()),
        }
    }

    /// Whether the file system's clock had moved on from the last write by `now`. Some count only whole seconds.
    pub fn is_settled_at(self, now: i64) -> bool {
        let tick = if self.changed % SECOND == 0 {
            2 * SECOND
        } else {
            SECOND / 50
        };
        self.changed.saturating_add(tick) < now
    }
}

impl Item {
    /// Whether it is a folder.
    pub fn is_folder(self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    /// The object that has a file's bytes or a link's target.
    pub fn blob(self) -> Option<ObjectId> {
        match self {
            Self::File { blob, .. } | Self::Link { blob } => Some(blob),
            Self::Folder { .. } | Self::Unstored => None,
        }
    }
}

impl From<Item> for Entry {
    fn from(item: Item) -> Self {
        Self {
            item,
            stamp: Stamp::default(),
            is_settled: false,
        }
    }
}

/// What a listing has at a path. Under an unstored folder anything may be, so that is unstored too.
pub fn item_at(listing: &Listing, key: &[u8]) -> Option<Item> {
    if let Some(entry) = listing.get(key) {
        return Some(entry.item);
    }
    let nearest = parents(key).find_map(|parent| listing.get(parent))?;
    (nearest.item == Item::Unstored).then_some(Item::Unstored)
}

/// The paths at which two listings differ, in order.
pub fn differing<'a>(one: &'a Listing, other: &'a Listing) -> Vec<&'a Key> {
    let (mut keys, mut others) = (Vec::new(), other.iter().peekable());
    for (key, entry) in one {
        while let Some((only_there, _)) = others.next_if(|(there, _)| *there < key) {
            keys.push(only_there);
        }
        let same_path = others.next_if(|(there, _)| *there == key);
        if same_path.is_none_or(|(_, there)| there.item != entry.item) {
            keys.push(key);
        }
    }
    keys.extend(others.map(|(key, _)| key));
    keys
}

/// Everything under a folder.
pub fn under<'a>(
    listing: &'a Listing,
    folder: &[u8],
) -> impl Iterator<Item = (&'a Key, &'a Entry)> + use<'a> {
    // `0` is the byte after `/`.
    listing.range([folder, b"/"].concat()..[folder, b"0"].concat())
}

/// The folders above a path, nearest first.
pub fn parents(key: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(parent(key), |key| parent(key))
}

/// The folder that holds a path.
pub fn parent(key: &[u8]) -> Option<&[u8]> {
    key.get(..key.iter().rposition(|byte| *byte == b'/')?)
}

/// The last part of a path.
pub fn name(key: &[u8]) -> &[u8] {
    key.rsplit(|byte| *byte == b'/').next().unwrap_or(key)
}

/// A path within a folder.
pub fn join(folder: &[u8], rest: impl AsRef<[u8]>) -> Key {
    [folder, b"/", rest.as_ref()].concat()
}

/// What follows `folder` in a path that lies under it.
pub fn within<'a>(key: &'a [u8], folder: &[u8]) -> Option<&'a [u8]> {
    key.strip_prefix(folder)?.strip_prefix(b"/")
}

/// Whether a path is `folder` or lies under it.
pub fn is_at_or_under(key: &[u8], folder: &[u8]) -> bool {
    key == folder || within(key, folder).is_some()
}
