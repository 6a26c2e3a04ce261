//! Undoing a run, and reversing that.

use super::{
    asset::Asset,
    diff::file_change,
    listing::{Key, Listing, is_at_or_under, item_at, join},
    objects::Objects,
    opened_folders::OpenedFolders,
    plan::{Plan, Planner},
    record::Record,
    restore,
    scope::{NAME_A_LISTED_PATH, chosen_assets, end_of, without_snapshots},
    store::{self, IF_STORE_FAILS, Store, find_git},
    tree,
};
use crate::{
    host::{home::Home, lease_file::LeaseFile},
    model::{self, Code, Explain, RunId},
    present::{
        changes::{AssetChanges, Left, RefChange},
        undo::Undone,
    },
};
use anyhow::{Context, Result};
use std::{collections::BTreeSet, fs::File, path::PathBuf};

/// What a person asked to undo.
pub struct Undo {
    /// By default, the latest run in the working directory.
    pub run_id: Option<RunId>,
    /// If it names any paths, only they are restored.
    pub only: Vec<PathBuf>,
    /// Whether to replace what has changed since.
    pub force: bool,
    /// Whether to reverse earlier undos instead.
    pub redo: bool,
}

/// Restores what changed while a run was live. What is there is stored first, so nothing is lost.
pub fn undo(home: &Home, asked: &Undo) -> model::Result<Undone> {
    let run_id = Record::find(home, asked.run_id.as_ref())?.run_id;
    let is_live = LeaseFile::of(home, &run_id).is_claimed();
    Code::Conflict.unless(
        !is_live,
        format!("{run_id} is still live"),
        format!("let it end, or end it with `delegation run close {run_id} --cancel`"),
    )?;
    let _turn = wait_for_turn(home).explain(
        Code::Unavailable,
        "cannot lock the snapshots",
        IF_STORE_FAILS,
    )?;
    // Another undo may have added to the record while this one waited.
    let mut record = Record::find(home, Some(&run_id))?;
    let was_undone = record
        .assets
        .iter()
        .any(|history| !history.before_undo.is_empty());
    Code::Conflict.unless(
        was_undone || !asked.redo,
        format!("{run_id} has not been undone"),
        "leave out --redo to undo it",
    )?;
    let mut undone = Undone::new(run_id, end_of(home, &record), asked.redo);
    undone.without_snapshots = without_snapshots(&record);
    if asked.run_id.is_none() && !was_undone {
        undone.run_before = record.run_before(home)?;
    }
    let chosen = chosen_assets(&record, &asked.only)?;
    for (position, only) in &chosen {
        let unknown = first_unknown_path(home, &record, *position, only);
        // A mistyped path would otherwise read as one with nothing to restore.
        if let Some(path) = unknown.explain(
            Code::Unavailable,
            "cannot read the snapshots",
            IF_STORE_FAILS,
        )? {
            let cause = format!(
                "{path} is neither here nor in the snapshots of {}",
                record.run_id
            );
            return Err(Code::Invalid.because(cause, NAME_A_LISTED_PATH));
        }
    }
    for (position, only) in chosen {
        let changes = undo_asset(home, &mut record, position, &only, asked);
        let hint = "nothing is lost; mend the cause, such as a full disk, and run the same command to finish";
        undone.add(changes.explain(Code::Unavailable, "the undo did not finish", hint)?);
    }
    Ok(undone)
}

/// The first path that is neither on disk nor at an end of the run or of an undo.
fn first_unknown_path(
    home: &Home,
    record: &Record,
    position: usize,
    only: &[Key],
) -> Result<Option<String>> {
    let history = record
        .assets
        .get(position)
        .context("the run has no such asset")?;
    let layout = &history.layout;
    let mut unknown = Vec::from_iter(only);
    unknown.retain(|key| layout.path(key).symlink_metadata().is_err());
    if unknown.is_empty() {
        return Ok(None);
    }
    let store = Store::open(home, &layout.asset, &find_git(&record.asset_paths())?)?;
    let mut objects = Objects::of(&store)?;
    let ends = history.trees.first().into_iter().chain(&history.last);
    for tree in ends.chain(&history.before_undo) {
        let listing = tree::read(&store, &mut objects, tree)?;
        unknown.retain(|key| !listing.keys().any(|held| is_at_or_under(held, key)));
    }
    Ok(unknown.first().map(|key| layout.shown(key)))
}

fn wait_for_turn(home: &Home) -> std::io::Result<File> {
    let lock = File::create(store::snapshots_folder(home).join("undo.lock"))?;
    lock.lock()?;
    Ok(lock)
}

fn undo_asset(
    home: &Home,
    record: &mut Record,
    position: usize,
    only: &[Key],
    asked: &Undo,
) -> Result<AssetChanges> {
    let git = find_git(&record.asset_paths())?;
    let history = record
        .assets
        .get_mut(position)
        .context("the run has no such asset")?;
    let mut asset = Asset::open(home, history.layout.clone(), &git)?;
    let opened = OpenedFolders::begin(&asset.store)?;
    let now = asset
        .snapshot(false)
        .context("cannot store what is there now")?;
    asset.save_index();
    if asked.redo {
        history.before_redo.push(now.tree.clone());
    } else {
        history.before_undo.push(now.tree.clone());
    }

    let mut objects = Objects::of(&asset.store)?;
    let mut read = |tree: &String| tree::read(&asset.store, &mut objects, tree);
    let first = read(
        history
            .trees
            .first()
            .context("the run has no first snapshot")?,
    )?;
    let last = read(history.end().unwrap_or(&now.tree))?;
    let before_undos: Option<Vec<_>> = match asked.redo {
        true => Some(
            history
                .before_undo
                .iter()
                .map(read)
                .collect::<Result<_>>()?,
        ),
        false => None,
    };
    record
        .save(home)
        .context("cannot record what is there now")?;

    let planner = Planner {
        asset: &asset,
        first: &first,
        last: &last,
        now: &now.listing,
        before_undos: before_undos.as_deref(),
        only,
        force: asked.force,
    };
    let mut plan = planner.plan(&mut objects)?;
    let left = restore::carry_out(&asset.layout, &now.listing, &mut objects, opened, &plan)?;
    plan.left.extend(left);
    Ok(report(&asset, &now.listing, plan))
}

fn report(Asset { layout, .. }: &Asset, now: &Listing, mut plan: Plan) -> AssetChanges {
    let mut changes = AssetChanges::new(layout.asset.clone());
    plan.left.sort_by(|one, other| one.0.cmp(&other.0));
    plan.left.dedup_by(|one, other| one.0 == other.0);
    let left: BTreeSet<_> = plan.left.iter().map(|(key, _)| key).collect();
    for (key, wanted) in plan.paths.iter().filter(|(key, _)| !left.contains(key)) {
        changes
            .files
            .extend(file_change(layout, key, item_at(now, key), *wanted));
    }
    for step in plan.refs {
        if !left.contains(&join(&step.repository, &step.name)) {
            changes.refs.push(RefChange {
                repository: layout.name(&step.repository),
                name: String::from_utf8_lossy(&step.name).into_owned(),
                from: step.present,
                to: step.value,
            });
        }
    }
    changes.left = plan
        .left
        .iter()
        .map(|(key, reason)| Left {
            path: layout.name(key),
            reason: *reason,
        })
        .collect();
    changes
}
