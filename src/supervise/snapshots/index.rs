//! The store's index: the latest listing with its stamps, so that the next run reads only the files that changed.
//!
//! It is only a cache. One that is missing or cannot be read costs a full snapshot.

use super::{
    listing::{Entry, Item, Listing, ObjectId, Stamp},
    store::Store,
};
use crate::host::{Durability, replace_private};
use anyhow::Result;
use std::fs;

const NAME: &str = "stamps";
const VERSION: &[u8] = b"stamps 1\n";

/// Replaces the index at one stroke.
pub fn write(store: &Store, tree: &str, listing: &Listing) -> Result<()> {
    let bytes = encode(tree, listing);
    Ok(replace_private(
        &store.folder.join(NAME),
        bytes,
        Durability::Unsynced,
    )?)
}

pub(super) fn encode(tree: &str, listing: &Listing) -> Vec<u8> {
    let mut bytes = [VERSION, tree.as_bytes()].concat();
    bytes.extend((listing.len() as u64).to_le_bytes());
    for (key, entry) in listing {
        let Entry {
            item,
            stamp,
            is_settled,
        } = entry;
        let (kind, mode) = match *item {
            Item::Folder { mode } => (b'd', mode),
            Item::File { mode, .. } => (b'f', mode),
            Item::Link { .. } => (b'l', 0),
            Item::Unstored => (b'u', 0),
        };
        bytes.extend_from_slice(&[kind, u8::from(*is_settled)]);
        bytes.extend_from_slice(&mode.to_le_bytes());
        bytes.extend_from_slice(&item.blob().unwrap_or([0; 40]));
        bytes.extend_from_slice(&stamp.size.to_le_bytes());
        bytes.extend_from_slice(&stamp.inode.to_le_bytes());
        bytes.extend_from_slice(&stamp.modified.to_le_bytes());
        bytes.extend_from_slice(&stamp.changed.to_le_bytes());
        bytes.extend_from_slice(&(key.len() as u64).to_le_bytes());
        bytes.extend_from_slice(key);
    }
    bytes
}

/// The latest snapshot's tree and listing.
pub fn read(store: &Store) -> Option<(String, Listing)> {
    decode(&fs::read(store.folder.join(NAME)).ok()?)
}

pub(super) fn decode(bytes: &[u8]) -> Option<(String, Listing)> {
    let rest = &mut bytes.strip_prefix(VERSION)?;
    let tree = String::from_utf8(take::<40>(rest)?.to_vec()).ok()?;
    let mut entries = Vec::new();
    for _ in 0..u64::from_le_bytes(take(rest)?) {
        let entry = read_entry(rest)?;
        let length = usize::try_from(u64::from_le_bytes(take(rest)?)).ok()?;
        entries.push((rest.split_off(..length)?.to_vec(), entry));
    }
    Some((tree, entries.into_iter().collect()))
}

/// Makes the next snapshot a full one.
pub fn forget(store: &Store) {
    let _ = fs::remove_file(store.folder.join(NAME));
}

fn read_entry(rest: &mut &[u8]) -> Option<Entry> {
    let [kind, is_settled] = take(rest)?;
    let mode = u32::from_le_bytes(take(rest)?);
    let blob: ObjectId = take(rest)?;
    let item = match kind {
        b'd' => Item::Folder { mode },
        b'f' => Item::File { mode, blob },
        b'l' => Item::Link { blob },
        b'u' => Item::Unstored,
        _ => return None,
    };
    let stamp = Stamp {
        size: u64::from_le_bytes(take(rest)?),
        inode: u64::from_le_bytes(take(rest)?),
        modified: i64::from_le_bytes(take(rest)?),
        changed: i64::from_le_bytes(take(rest)?),
    };
    Some(Entry {
        item,
        stamp,
        is_settled: is_settled == 1,
    })
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    let (first, others) = rest.split_first_chunk()?;
    *rest = others;
    Some(*first)
}
