//! The snapshots that a supervisor takes while its run is live.

use super::{
    asset::{Asset, Snapshot},
    coverage, diff,
    layout::Layout,
    packs, prune,
    record::{History, Record},
    store::find_git,
    walk::Gap,
};
use crate::{
    host::{home::Home, paths, worktrees::git_folder},
    model::{self, AbsolutePath, Act, Code, Explain, RunId, text},
    present::changes::Changes,
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// How many paths one line of the start card names.
const PATHS_IN_A_LINE: usize = 3;

/// One live run's snapshots.
pub struct Snapshots {
    home: Home,
    record: Record,
    /// One for each of the record's assets, or the reason why it has no first snapshot.
    assets: Vec<Result<Watched, String>>,
    /// Why the record is not on disk. Without it no snapshot could be found again.
    unsaved: Option<String>,
}

/// An asset that has its first snapshot.
struct Watched {
    asset: Asset,
    first: Snapshot,
    latest: Result<Snapshot, String>,
}

fn reason(error: &anyhow::Error) -> String {
    text::visible(format_args!("{error:#}"))
}

fn watch(home: &Home, layout: Layout, git: &Path, shows_progress: bool) -> anyhow::Result<Watched> {
    let mut asset = Asset::open(home, layout, git)?;
    let first = asset.snapshot(shows_progress)?;
    asset.save_index();
    Ok(Watched {
        asset,
        latest: Ok(first.clone()),
        first,
    })
}

impl Snapshots {
    /// Takes the first snapshot. It never fails: what went wrong becomes the reason why nothing is covered.
    pub fn begin(
        home: &Home,
        run_id: &RunId,
        assets: &[AbsolutePath],
        shows_progress: bool,
    ) -> Self {
        let git = find_git(assets).map_err(|error| reason(&error));
        if let Ok(git) = &git {
            // Pruning only frees space, and is tried again tomorrow.
            let _ = prune::if_due(home, git);
        }
        let record = Record {
            run_id: run_id.clone(),
            began: SystemTime::now(),
            assets: Vec::new(),
        };
        let mut snapshots = Self {
            home: home.clone(),
            record,
            assets: Vec::new(),
            unsaved: None,
        };
        for asset in outermost(assets) {
            let layout = Layout::of(asset);
            let watched = git.clone().and_then(|git| {
                watch(home, layout.clone(), &git, shows_progress).map_err(|error| reason(&error))
            });
            snapshots.record.assets.push(History {
                layout,
                trees: watched
                    .iter()
                    .map(|watched| watched.first.tree.clone())
                    .collect(),
                last: None,
                before_undo: Vec::new(),
                before_redo: Vec::new(),
            });
            snapshots.assets.push(watched);
        }
        snapshots.save();
        snapshots
    }

    /// Short lines for the start card, naming what no snapshot covers (empty if all is covered).
    pub fn uncovered_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (layout, latest) in self.latest() {
            let asset = text::visible(&layout.asset);
            match latest {
                Ok(snapshot) => lines.extend(gap_lines(layout, snapshot)),
                Err(reason) => lines.push(format!("all of {asset}: {reason}")),
            }
            let repository = paths::checkout(layout.top()).and_then(git_folder);
            if repository.is_some_and(|repository| layout.key(&repository).is_none()) {
                lines.push(format!("the repository of {asset}, which lies outside it"));
            }
        }
        lines
    }

    /// The files and folders in the assets that hold data which no snapshot covers (not build products).
    pub fn uncovered_paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (layout, latest) in self.latest() {
            let Ok(snapshot) = latest else {
                paths.push(layout.top().to_owned());
                continue;
            };
            let losses = snapshot.gaps.iter().filter(|(_, gap)| gap.loss().is_some());
            paths.extend(losses.map(|(key, _)| layout.path(key)));
        }
        paths
    }

    /// Whether a plain write or removal could lose data that no snapshot holds. With no snapshot at all, only a removal counts,
    /// or every edit would ask.
    pub fn is_lost_by(&self, path: &Path, is_removal: bool) -> bool {
        let is_reached = |unsaved: &PathBuf| unsaved.starts_with(path) || path.starts_with(unsaved);
        let is_whole_asset = |unsaved: &PathBuf| {
            self.latest()
                .any(|(layout, latest)| latest.is_err() && layout.top() == unsaved)
        };
        path.exists()
            && self
                .uncovered_paths()
                .iter()
                .any(|unsaved| is_reached(unsaved) && (is_removal || !is_whole_asset(unsaved)))
    }

    /// The data that the first snapshot could not hold, and that is no longer in its place.
    pub fn lost_paths(&self) -> Vec<PathBuf> {
        let mut lost = Vec::new();
        for (history, watched) in self.record.assets.iter().zip(&self.assets) {
            let gaps = watched.iter().flat_map(|watched| &watched.first.gaps);
            let unsaved = gaps
                .filter(|(_, gap)| gap.loss().is_some())
                .map(|(key, _)| history.layout.path(key));
            lost.extend(unsaved.filter(|path| path.symlink_metadata().is_err()));
        }
        lost
    }

    /// Takes another, before a destructive or unknown call.
    pub fn take(&mut self) {
        if self.take_each() || self.unsaved.is_some() {
            self.save();
        }
    }

    /// Whether the latest snapshot lets this fs.delete or git.discard be undone. The error says why not, for a card.
    pub fn covers(&self, act: &Act) -> Result<(), String> {
        if !matches!(&*act.action, "fs.delete" | "git.discard") {
            return Err("a snapshot undoes only deletes and discards".into());
        }
        if act.unexamined {
            return Err("the command could not be read to its end".into());
        }
        let Some(path) = act.path.as_ref().filter(|_| !act.path_computed) else {
            return Err("its path is not known until it runs".into());
        };
        let mut assets = self.latest().zip(&self.assets);
        let Some(((layout, latest), watched)) =
            assets.find(|((layout, _), _)| layout.asset.encloses(path))
        else {
            return Err("it is outside the run's assets".into());
        };
        let latest = latest.map_err(|reason| format!("no snapshot could be made: {reason}"))?;
        let (first, path) = (&watched.as_ref()?.first, path.as_path());
        coverage::check(layout, latest, act, path)?;
        coverage::check_moved_data(layout, first, latest, act, path)
    }

    /// Takes the last, and counts what changed while the run was live.
    pub fn finish(&mut self) -> model::Result<Changes> {
        const HINT: &str = "once that is mended, `delegation run diff` compares the first snapshot, if there is one, with the present";
        self.take_each();
        for (history, watched) in self.record.assets.iter_mut().zip(self.assets.iter_mut()) {
            if let Ok(Watched {
                asset,
                latest: Ok(last),
                ..
            }) = watched
            {
                history.last = Some(last.tree.clone());
                asset.save_index();
            }
        }
        self.save();
        let mut changes = Changes::default();
        for ((layout, latest), watched) in self.latest().zip(&self.assets) {
            let last = latest.explain(
                Code::Unavailable,
                format_args!("no last snapshot of {}", layout.asset),
                HINT,
            )?;
            if let Ok(Watched { asset, first, .. }) = watched
                && first.tree != last.tree
            {
                let changed = diff::compare(asset, &first.listing, &last.listing, &[]);
                changes.count(&changed.explain(
                    Code::Unavailable,
                    "cannot compare the snapshots",
                    HINT,
                )?);
            }
        }
        Ok(changes)
    }

    /// Takes a snapshot of each asset, and says whether any is new.
    fn take_each(&mut self) -> bool {
        let mut is_any_new = false;
        for (history, watched) in self.record.assets.iter_mut().zip(&mut self.assets) {
            let Ok(watched) = watched else {
                continue;
            };
            watched.latest = watched
                .asset
                .snapshot(false)
                .map_err(|error| reason(&error));
            if let Ok(snapshot) = &watched.latest
                && history.trees.last() != Some(&snapshot.tree)
            {
                history.trees.push(snapshot.tree.clone());
                is_any_new = true;
                // If this fails, as with a git before 2.32, later snapshots only take longer.
                let _ = packs::merge_if_many(&watched.asset.store);
            }
        }
        is_any_new
    }

    fn save(&mut self) {
        self.unsaved = self
            .record
            .save(&self.home)
            .err()
            .map(|error| reason(&error));
    }

    /// Each asset's latest snapshot, or the reason why there is none to rely on.
    fn latest(&self) -> impl Iterator<Item = (&Layout, Result<&Snapshot, &String>)> {
        self.record
            .assets
            .iter()
            .zip(&self.assets)
            .map(|(history, watched)| {
                let latest = match &self.unsaved {
                    Some(reason) => Err(reason),
                    None => watched.as_ref().and_then(|watched| watched.latest.as_ref()),
                };
                (&history.layout, latest)
            })
    }
}

/// Each asset once, without those that lie in another.
fn outermost(assets: &[AbsolutePath]) -> Vec<&AbsolutePath> {
    let mut sorted: Vec<_> = assets.iter().collect();
    sorted.sort();
    sorted.dedup();
    sorted.retain(|asset| {
        !assets
            .iter()
            .any(|other| other != *asset && other.encloses(asset))
    });
    sorted
}

/// One line for each reason why data was left out.
fn gap_lines(layout: &Layout, snapshot: &Snapshot) -> Vec<String> {
    let mut by_gap: BTreeMap<Gap, Vec<&[u8]>> = BTreeMap::new();
    for (key, gap) in &snapshot.gaps {
        by_gap.entry(*gap).or_default().push(key);
    }
    let line = |(gap, keys): (Gap, Vec<&[u8]>)| {
        let names = text::list(
            keys.iter()
                .take(PATHS_IN_A_LINE)
                .map(|key| layout.shown(key)),
        );
        Some(match keys.len().saturating_sub(PATHS_IN_A_LINE) {
            0 => format!("{names} ({})", gap.loss()?),
            more => format!("{names} and {more} more ({})", gap.loss()?),
        })
    };
    by_gap.into_iter().filter_map(line).collect()
}
