//! What has to hold of the broker's parsers on any input. `src/fuzz.rs` runs these.
#![allow(clippy::unwrap_used)]

use super::{
    forward::status_of,
    listing::Listing,
    packets::{read_section, section},
    receive::Update,
    remotes::{addresses, brokered_url},
};
use crate::model::Destination;
use std::path::Path;

/// A section keeps exactly the bytes that it took, and its lines can be sent again.
pub fn packets(bytes: &[u8]) -> Option<()> {
    let mut rest = bytes;
    let read = read_section(&mut rest).ok()?;
    read.lines.first()?;
    assert_eq!([&read.bytes, rest].concat(), bytes);
    let sent = section(&read.lines).ok()?;
    assert_eq!(read_section(&*sent).unwrap().lines, read.lines);
    Some(())
}

/// The first line is a push's command, whose name is one ref in a refspec. The rest is what `git push` printed, which answers only for a ref that it names.
pub fn push_command(bytes: &[u8]) -> Option<()> {
    let (command, printed) = str::from_utf8(bytes).ok()?.split_once('\n')?;
    let update = Update::parse(command).ok()?;
    let name = &update.name;
    assert!(name.starts_with("refs/") && !name.contains([':', '*', ' ', '\n', '\0']));
    assert!(command.ends_with(&format!(" {name}")));
    drop(status_of(&update, printed)?);
    assert!(printed.contains(&format!(":{name}\t")));
    Some(())
}

/// Each ref that a push may build on is on a line of what the remote said.
pub fn remote_refs(bytes: &[u8]) -> Option<()> {
    let text = str::from_utf8(bytes).ok()?;
    let tips = Listing::parse(text).tips();
    for (name, id) in &tips {
        assert!(text.lines().any(|line| line == format!("{id}\t{name}")));
    }
    (!tips.is_empty()).then_some(())
}

/// The input is what `git remote --verbose` printed. No address that is brokered names a program, and the signed terms get no password.
pub fn remotes(bytes: &[u8]) -> Option<()> {
    for url in addresses(str::from_utf8(bytes).ok()?).values().flatten() {
        // A local path would be looked up on this machine.
        if url.starts_with("file://") || !url.split('/').next()?.contains(':') {
            return None;
        }
        let brokered = brokered_url(url, Path::new("/nowhere"), &[])?;
        // Git runs `git-remote-NAME` for `NAME::ADDRESS`.
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
        let names_a_helper = brokered.trim_start_matches(is_in_name).starts_with("::");
        assert!(!names_a_helper && !brokered.starts_with('-'));
        let destination: Destination = brokered.parse().ok()?;
        assert!(!destination.split('/').next()?.contains('@'));
    }
    Some(())
}
