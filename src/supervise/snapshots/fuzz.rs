//! What has to hold of the reading of a snapshot, on any input. `src/fuzz.rs` runs these.

pub use super::record::Record;
use super::{
    index::{decode, encode},
    listing::Listing,
    repository::packed_ref,
    tree::{escaped, read_entry, read_note},
};
use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Component, Path},
};

/// An index that is read can be written, and read again.
pub fn index(bytes: &[u8]) -> Option<()> {
    let (tree, listing) = decode(bytes)?;
    assert!(decode(&encode(&tree, &listing)) == Some((tree, listing)));
    Some(())
}

/// The input is a line of a tree, of its notes or of `packed-refs`. An undo writes to its path, so that never leads out of its root.
pub fn paths(line: &[u8]) -> Option<()> {
    let in_tree = read_entry(line).map(|(key, _)| key);
    let in_notes = read_note(line, &Listing::new()).map(|(key, _)| key);
    let in_refs = packed_ref(line).map(|(_, name)| name.to_vec());
    for key in [&in_tree, &in_notes, &in_refs].into_iter().flatten() {
        let mut parts = Path::new(OsStr::from_bytes(key)).components();
        assert!(parts.all(|part| matches!(part, Component::Normal(_))));
    }

    // Any such path comes back from a tree as it went in.
    let key = in_tree.or(in_notes).or(in_refs)?;
    let head = format!("100644 blob {}\t", "a".repeat(40));
    let stored = read_entry(&[head.as_bytes(), &escaped(&key)].concat());
    assert_eq!(stored.map(|(key, _)| key), Some(key));
    Some(())
}
