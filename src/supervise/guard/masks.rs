//! Hides what is excluded from a box, and notices when a mask has come off.

use crate::{
    decide::exclusions::Excluder,
    supervise::sandbox::{Confined, Found, Mount},
};
use std::{
    collections::BTreeMap,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// A file's device, number and birth. A number alone can be given out again.
type Identity = (u64, u64, Option<SystemTime>);

/// What is masked, by its path on this machine.
pub struct Masks(BTreeMap<PathBuf, Option<Identity>>);

fn identity(path: &Path) -> Option<Identity> {
    let file = path.symlink_metadata().ok()?;
    Some((file.dev(), file.ino(), file.created().ok()))
}

impl Masks {
    /// Masks each excluded file and folder that the box would be shown, beyond the system's folders.
    pub fn put_on(confined: &mut Confined, excluder: &Excluder) -> Self {
        let needed = [
            confined.places.run.clone(),
            confined.survey.own_program.clone(),
        ];
        let mut masks = BTreeMap::new();
        for (at, from) in shown(confined, &needed) {
            for excluded in search(&from, excluder) {
                let Some(real) = Found::at(&excluded) else {
                    continue;
                };
                // A toolchain may be shown under another name than its own.
                let path = match real.path.strip_prefix(&from) {
                    Ok(rest) => at.iter().chain(rest).collect(),
                    Err(_) if confined.plan.mounts.shows(&real.path) => real.path.clone(),
                    Err(_) => continue,
                };
                if path.ancestors().any(|above| masks.contains_key(above)) {
                    continue;
                }
                let mask = if real.is_folder {
                    Mount::Empty
                } else {
                    Mount::ReadOnly(confined.places.empty_file())
                };
                confined.plan.mounts.remove_below(&path, &needed);
                if path == real.path {
                    confined.plan.mounts.cover(&path, mask);
                } else {
                    confined.plan.mounts.put(path, mask);
                }
                masks.insert(real.path.clone(), identity(&real.path));
            }
        }
        Self(masks)
    }

    /// The paths that are masked.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    /// The paths at which another file now stands, which the box can see. Each is told of once.
    pub fn take_detached(&mut self) -> Vec<PathBuf> {
        let is_replaced = |path: &PathBuf, masked: &mut Option<Identity>| {
            identity(path).is_some_and(|now| Some(now) != *masked)
        };
        self.0
            .extract_if(.., is_replaced)
            .map(|(path, _)| path)
            .collect()
    }
}

/// The user's files and folders that the box is shown: where each is in the box, and where it is here.
fn shown(confined: &Confined, needed: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
    let survey = confined.survey;
    let mut shown: Vec<(PathBuf, PathBuf)> = Vec::new();
    for (at, mount) in confined.plan.mounts.in_order() {
        let (Mount::ReadOnly(from) | Mount::Writable(from)) = mount else {
            continue;
        };
        let is_users = from == at
            || survey
                .tools
                .iter()
                .any(|(named, real)| named == at && real == from);
        let is_systems = survey.system.iter().any(|(folder, _)| folder == at);
        let is_searched = from == at
            && shown
                .iter()
                .any(|(outer, real)| outer == real && at.starts_with(outer));
        if is_users && !is_systems && !is_searched && !needed.contains(from) {
            shown.push((at.into(), from.clone()));
        }
    }
    shown
}

/// What is excluded at or under a path. A folder in which no exclusion can match is not listed.
fn search(top: &Path, excluder: &Excluder) -> Vec<PathBuf> {
    let (mut excluded, mut waiting) = (Vec::new(), vec![(top.to_owned(), top.is_dir())]);
    while let Some((path, is_folder)) = waiting.pop() {
        let name = path.to_string_lossy();
        if excluder.excludes_found(&name) {
            excluded.push(path);
        } else if is_folder && excluder.needs_search(&name) {
            match path.read_dir() {
                Ok(entries) => waiting.extend(entries.flatten().map(|entry| {
                    (
                        entry.path(),
                        entry.file_type().is_ok_and(|kind| kind.is_dir()),
                    )
                })),
                // What cannot be searched may hold anything.
                Err(_) => excluded.push(path),
            }
        }
    }
    excluded
}
