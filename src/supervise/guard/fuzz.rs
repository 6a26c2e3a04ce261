//! What has to hold of the guard's reading of a repository's config, on any input. `src/fuzz.rs` runs this.
#![allow(clippy::unwrap_used)]

pub use super::record::Record;
use super::{
    config::{Circumstances, Config},
    git::Git,
};

/// The input is a config as a box left it. Git reads the file that is put back as exactly what was kept, so no refused key hides in it.
pub fn config(bytes: &[u8]) -> Option<()> {
    let git = Git::outside(&[]);
    let changed = Config::parse(&git, bytes).ok()?;
    let circumstances = Circumstances {
        is_new: true,
        is_over: false,
        is_inside: &|_| false,
    };
    let (kept, _refused) = Config::default().with_allowed_changes(&changed, &circumstances);
    // What a person had there before the run is written out in the same way.
    for config in [kept, changed] {
        assert!(Config::parse(&git, &config.to_bytes()).unwrap() == config);
    }
    Some(())
}
