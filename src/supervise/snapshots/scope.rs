//! What a diff or an undo is about: which of a run's assets, which paths in them, and what counts as the run's end.

use super::{
    listing::{Key, is_at_or_under},
    record::Record,
};
use crate::{
    host::{home::Home, lease_file::LeaseFile, paths},
    model::{AbsolutePath, Code, Result},
    present::undo::End,
};
use std::path::{Path, PathBuf};

/// The hint for a path that is none of the run's.
pub const NAME_A_LISTED_PATH: &str = "name a path that `delegation run diff --stat` lists";

/// What stands for the end of a run.
pub fn end_of(home: &Home, record: &Record) -> End {
    let mut histories = record
        .assets
        .iter()
        .filter(|history| !history.trees.is_empty());
    if histories.all(|history| history.last.is_some()) {
        End::LastSnapshot
    } else if LeaseFile::of(home, &record.run_id).is_claimed() {
        End::Live
    } else {
        End::Missing
    }
}

/// The assets whose first snapshot failed.
pub fn without_snapshots(record: &Record) -> Vec<AbsolutePath> {
    let failed = record
        .assets
        .iter()
        .filter(|history| history.trees.is_empty());
    failed.map(|history| history.layout.asset.clone()).collect()
}

/// The position of each asset that has snapshots and is asked about, with the paths that are asked about in it.
pub fn chosen_assets(record: &Record, only: &[PathBuf]) -> Result<Vec<(usize, Vec<Key>)>> {
    let mut located = Vec::new();
    for path in only {
        let real = locate(path)?;
        let is_in_an_asset = record
            .assets
            .iter()
            .any(|history| real.starts_with(history.layout.top()));
        let cause = format!(
            "{} is outside the assets of {}",
            path.display(),
            record.run_id
        );
        Code::Invalid.unless(is_in_an_asset, cause, NAME_A_LISTED_PATH)?;
        located.push(real);
    }
    let mut chosen = Vec::new();
    for (position, history) in record.assets.iter().enumerate() {
        let keys: Vec<_> = located
            .iter()
            .filter_map(|path| history.layout.key(path))
            .collect();
        if !history.trees.is_empty() && (only.is_empty() || !keys.is_empty()) {
            chosen.push((position, keys));
        }
    }
    let cause = format!("no snapshot could be made when {} began", record.run_id);
    Code::Unavailable.unless(
        !chosen.is_empty(),
        cause,
        "its start card says why; there is nothing to compare or restore",
    )?;
    Ok(chosen)
}

/// Follows the links above a path, but not the path itself, which may be a link that the run made.
fn locate(path: &Path) -> Result<PathBuf> {
    let whole = paths::working_directory()?.join(path);
    Ok(match (whole.parent(), whole.file_name()) {
        (Some(folder), Some(name)) => paths::resolve(folder)?.as_path().join(name),
        _ => paths::resolve(&whole)?.as_path().to_owned(),
    })
}

/// Whether a path is among those that were asked for.
pub fn is_chosen(only: &[Key], key: &[u8]) -> bool {
    only.is_empty() || only.iter().any(|chosen| is_at_or_under(key, chosen))
}
