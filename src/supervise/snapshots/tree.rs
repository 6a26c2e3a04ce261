//! How a listing is spelled as a git tree.
//!
//! Files and links are ordinary entries. Git allows no entry named `.git`, so that name gains a `%`. What a tree cannot
//! say is in one more file, `notes`: the folders, the unusual modes, and the paths that were not stored.

use super::{
    listing::{Item, Key, Listing, ObjectId},
    objects::Objects,
    store::{Store, run},
};
use anyhow::{Context, Result};

/// The name of the file of notes, at the top of the tree.
pub const NOTES: &[u8] = b"notes";

/// A path as the tree has it.
pub fn escaped(key: &[u8]) -> Vec<u8> {
    respell(key, |part| [b"%", part].concat())
}

fn unescaped(path: &[u8]) -> Key {
    respell(path, |part| {
        part.strip_prefix(b"%").unwrap_or(part).to_vec()
    })
}

/// Changes each part of a path that is `.git` after any number of `%`.
fn respell(path: &[u8], change: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let parts = path.split(|byte| *byte == b'/').map(|part| {
        let marks = part.iter().take_while(|byte| **byte == b'%').count();
        let is_dot_git = part
            .get(marks..)
            .is_some_and(|rest| rest.eq_ignore_ascii_case(b".git"));
        if is_dot_git {
            change(part)
        } else {
            part.to_vec()
        }
    });
    parts.collect::<Vec<_>>().join(&b'/')
}

/// The mode of an item's entry in the tree, if it has one.
pub fn git_mode(item: Item) -> Option<&'static str> {
    match item {
        Item::File { mode, .. } if mode & 0o100 != 0 => Some("100755"),
        Item::File { .. } => Some("100644"),
        Item::Link { .. } => Some("120000"),
        Item::Folder { .. } | Item::Unstored => None,
    }
}

/// The notes for a listing. Each is a kind and a mode, then a tab, a path and a NUL.
pub fn notes(listing: &Listing) -> Vec<u8> {
    let mut notes = Vec::new();
    for (key, entry) in listing {
        let head = match entry.item {
            Item::Link { .. }
            | Item::File {
                mode: 0o644 | 0o755,
                ..
            } => continue,
            Item::File { mode, .. } => format!("file {mode:o}\t"),
            Item::Folder { mode } => format!("folder {mode:o}\t"),
            Item::Unstored => "unstored 0\t".to_owned(),
        };
        notes.extend_from_slice(head.as_bytes());
        notes.extend_from_slice(key);
        notes.push(0);
    }
    notes
}

/// Reads a snapshot back.
pub fn read(store: &Store, objects: &mut Objects, tree: &str) -> Result<Listing> {
    let entries = run(&mut store.git(&["ls-tree", "-r", "-z", "--end-of-options", tree]))?;
    let mut listing = Listing::new();
    for line in lines(&entries) {
        let (key, item) =
            read_entry(line).context("a snapshot has an entry that cannot be read")?;
        listing.insert(key, item.into());
    }
    let notes = listing.remove(NOTES).and_then(|entry| entry.item.blob());
    for line in lines(&objects.read(notes.context("a snapshot has no notes")?)?) {
        let (key, item) =
            read_note(line, &listing).context("a snapshot has a note that cannot be read")?;
        listing.insert(key, item.into());
    }
    Ok(listing)
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|byte| *byte == 0)
        .filter(|line| !line.is_empty())
}

/// The words before the first tab, and the path after it, which cannot lead out of its root.
fn split(line: &[u8]) -> Option<(Vec<&str>, &[u8])> {
    let mut halves = line.splitn(2, |byte| *byte == b'\t');
    let (words, path) = (str::from_utf8(halves.next()?).ok()?, halves.next()?);
    let leads_out = path
        .split(|byte| *byte == b'/')
        .any(|part| matches!(part, b"" | b"." | b".."));
    (!leads_out).then(|| (words.split(' ').collect(), path))
}

pub(super) fn read_entry(line: &[u8]) -> Option<(Key, Item)> {
    let (words, path) = split(line)?;
    let blob = ObjectId::try_from(words.get(2)?.as_bytes()).ok()?;
    let item = match *words.first()? {
        "100644" => Item::File { mode: 0o644, blob },
        "100755" => Item::File { mode: 0o755, blob },
        "120000" => Item::Link { blob },
        _ => return None,
    };
    Some((unescaped(path), item))
}

pub(super) fn read_note(line: &[u8], listing: &Listing) -> Option<(Key, Item)> {
    let (words, key) = split(line)?;
    let mode = u32::from_str_radix(words.get(1)?, 8).ok()?;
    let item = match *words.first()? {
        "file" => Item::File {
            mode,
            blob: listing.get(key)?.item.blob()?,
        },
        "folder" => Item::Folder { mode },
        "unstored" => Item::Unstored,
        _ => return None,
    };
    Some((key.to_vec(), item))
}
