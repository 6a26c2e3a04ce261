//! What has to hold of the notifiers' settings on any input. `src/fuzz.rs` runs this.
#![allow(clippy::unwrap_used)]

use super::{endpoint, settings::Settings};
use clap::{Args, FromArgMatches};

/// The first line is the webhook's secret, which no error repeats. The others are flags of `serve`.
/// A public address goes into every notice, so it has no login.
pub fn settings(bytes: &[u8]) -> Option<()> {
    let mut lines = str::from_utf8(bytes).ok()?.split('\n');
    if let Err(error) = endpoint::signer(lines.next()?) {
        assert_eq!(error.error, endpoint::signer("").err().unwrap().error);
    }
    let command = Settings::augment_args(clap::Command::new("serve").no_binary_name(true));
    let settings = Settings::from_arg_matches(&command.try_get_matches_from(lines).ok()?).ok()?;
    let address = settings.public_url?;
    assert!(!address.authority().contains('@') && crate::model::is_protected(&address));
    Some(())
}
