//! Deciding what an undo or a redo changes, and what it leaves. Nothing here writes to the asset.

use super::{
    asset::Asset,
    listing::{Item, Key, Listing, differing, item_at, join, name, parents, under, within},
    objects::Objects,
    repository::{self, Repository, Role},
    scope::is_chosen,
    selection::is_build_product_name,
    walk::is_work,
};
use crate::present::changes::Reason;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// The snapshots that a plan is made from, and what was asked for.
pub struct Planner<'a> {
    pub asset: &'a Asset,
    pub first: &'a Listing,
    pub last: &'a Listing,
    pub now: &'a Listing,
    /// For a redo, what was there before each undo, oldest first.
    pub before_undos: Option<&'a [Listing]>,
    /// Only paths at or under these are changed. If there are none, all are.
    pub only: &'a [Key],
    pub force: bool,
}

/// A ref to set, or to delete if it has no `value`.
pub struct RefStep {
    pub repository: Key,
    pub name: Key,
    pub present: Option<String>,
    pub value: Option<String>,
}

/// What to do.
#[derive(Default)]
pub struct Plan {
    /// What each path is to become.
    pub paths: BTreeMap<Key, Option<Item>>,
    pub refs: Vec<RefStep>,
    pub left: Vec<(Key, Reason)>,
}

/// What a path or a ref should be now, and what it is to become.
struct Move<T> {
    expected: T,
    wanted: T,
}

/// An undo goes from the last snapshot to the first. A redo goes from the first to whatever an undo last replaced.
fn direction<T: PartialEq + Clone>(first: T, last: T, before_undos: Option<Vec<T>>) -> Move<T> {
    match before_undos {
        None => Move {
            expected: last,
            wanted: first,
        },
        Some(values) => Move {
            wanted: values
                .into_iter()
                .rfind(|value| *value != first)
                .unwrap_or(first.clone()),
            expected: first,
        },
    }
}

impl Planner<'_> {
    /// Makes the plan.
    pub fn plan(&self, objects: &mut Objects) -> Result<Plan> {
        let mut plan = Plan::default();
        let (at_first, at_last) = (
            repository::folders(self.first),
            repository::folders(self.last),
        );
        let at_present = repository::folders(self.now);
        let mut lasting = BTreeMap::new();
        let mut kept_whole = BTreeSet::new();
        for folder in at_first.union(&at_last) {
            let has_lasted = at_first.contains(folder) && at_last.contains(folder);
            if has_lasted && at_present.contains(folder) {
                let repository = Repository::read(
                    &self.asset.layout,
                    folder,
                    objects,
                    &[self.first, self.last, self.now],
                )?;
                self.plan_refs(&repository, objects, &mut plan)?;
                lasting.insert(&folder[..], repository);
            } else if has_lasted || (!self.force && self.has_been_used_since(folder)) {
                // Half of a repository is of no use, so one that the run made or removed is changed whole or not at all.
                kept_whole.insert(&folder[..]);
                if is_chosen(self.only, folder) {
                    plan.left.push((
                        folder.clone(),
                        if has_lasted {
                            Reason::RepositoryGone
                        } else {
                            Reason::ChangedSince
                        },
                    ));
                }
            }
        }
        for key in differing(self.first, self.last) {
            let is_kept = kept_whole.contains(&key[..])
                || parents(key).any(|folder| kept_whole.contains(folder));
            if is_kept || !is_chosen(self.only, key) {
                continue;
            }
            let nearest =
                parents(key).find(|folder| at_first.contains(*folder) || at_last.contains(*folder));
            let role =
                nearest.and_then(|folder| Some(lasting.get(folder)?.role(within(key, folder)?)));
            self.plan_path(key, role.unwrap_or(Role::Plain), objects, &mut plan);
        }
        Ok(plan)
    }

    fn move_of(&self, key: &[u8]) -> Move<Option<Item>> {
        let first = item_at(self.first, key);
        let before_undos = self.before_undos.map(|all| {
            let mut items: Vec<_> = all.iter().map(|listing| item_at(listing, key)).collect();
            // What an interrupted undo left half done is not what that undo replaced.
            items.dedup_by(|later, earlier| {
                *earlier != Some(Item::Unstored) && is_as_left(*earlier, first, *later)
            });
            items
        });
        direction(first, item_at(self.last, key), before_undos)
    }

    /// Whether a repository holds something that neither snapshot has. Merely looking at one rewrites its index.
    fn has_been_used_since(&self, folder: &[u8]) -> bool {
        under(self.now, folder).any(|(key, entry)| {
            let Move { expected, wanted } = self.move_of(key);
            let is_draft = name(key).starts_with(b".");
            !entry.item.is_folder()
                && !is_draft
                && name(key) != b"index"
                && ![expected, wanted].contains(&Some(entry.item))
        })
    }

    fn plan_path(&self, key: &Key, role: Role, objects: &mut Objects, plan: &mut Plan) {
        let (Move { expected, wanted }, present) = (self.move_of(key), item_at(self.now, key));
        let last_could_not_read = self.before_undos.is_none() && expected == Some(Item::Unstored);
        let is_folder = role != Role::History && present.is_some_and(Item::is_folder);
        let is_new_ref =
            role == Role::Untouched && wanted.is_none() && present.and_then(Item::blob).is_some();
        if last_could_not_read && (is_folder || is_new_ref) {
            // What the run added here is in no snapshot, so it stays, and the person is told.
            plan.left.push((key.clone(), Reason::NotStored));
        }
        if role == Role::Untouched || present == wanted || expected == wanted {
            return;
        }
        if [present, wanted].contains(&Some(Item::Unstored)) {
            // What is there could not be put back, or what was there is not known. Even `--force` leaves it.
            let was_stored = [expected, wanted]
                .into_iter()
                .flatten()
                .any(|item| item.blob().is_some());
            let is_lost = present.is_none() && is_work(key) && !is_build_product_name(name(key));
            if was_stored || is_lost {
                plan.left.push((key.clone(), Reason::NotStored));
            }
        } else if role == Role::History {
            if present.is_none() {
                plan.paths.insert(key.clone(), wanted);
            }
        } else if self.force
            || is_as_left(expected, wanted, present)
            || self.is_same_index(key, expected, present, objects)
        {
            plan.paths.insert(key.clone(), wanted);
        } else if !self.is_same_index(key, wanted, present, objects) {
            plan.left.push((key.clone(), Reason::ChangedSince));
        }
    }

    /// `git status` rewrites the times in an index. Two that stage the same contents count as the same.
    fn is_same_index(
        &self,
        key: &[u8],
        one: Option<Item>,
        other: Option<Item>,
        objects: &mut Objects,
    ) -> bool {
        if name(key) != b"index" || is_work(key) {
            return false;
        }
        let mut staged = |item: Option<Item>| {
            let bytes = objects.read(item?.blob()?).ok()?;
            let copy = tempfile::NamedTempFile::new_in(&self.asset.store.folder).ok()?;
            std::fs::write(&copy, bytes).ok()?;
            self.asset.store.read_index(copy.path(), "--stage").ok()
        };
        staged(one).is_some_and(|entries| Some(entries) == staged(other))
    }

    fn plan_refs(
        &self,
        repository: &Repository,
        objects: &mut Objects,
        plan: &mut Plan,
    ) -> Result<()> {
        let first = repository.refs(objects, self.first)?;
        let last = repository.refs(objects, self.last)?;
        let now = repository.refs(objects, self.now)?;
        let mut before_undos = Vec::new();
        for listing in self.before_undos.unwrap_or_default() {
            before_undos.push(repository.refs(objects, listing)?);
        }
        for name in first.keys().chain(last.keys()).collect::<BTreeSet<_>>() {
            let key = join(&repository.folder, name);
            let replaced = self
                .before_undos
                .map(|_| before_undos.iter().map(|refs| refs.get(name)).collect());
            let Move { expected, wanted } = direction(first.get(name), last.get(name), replaced);
            let present = now.get(name);
            if first.get(name) == last.get(name)
                || expected == wanted
                || !is_chosen(self.only, &key)
            {
                continue;
            }
            let packed = join(&repository.folder, "packed-refs");
            let is_unread = |listing| {
                [&key, &packed]
                    .into_iter()
                    .any(|file| item_at(listing, file) == Some(Item::Unstored))
            };
            if is_unread(self.first) || is_unread(self.now) {
                plan.left.push((key, Reason::NotStored));
                continue;
            }
            if present == wanted {
                continue;
            }
            if self.force || present == expected {
                plan.refs.push(RefStep {
                    repository: repository.folder.clone(),
                    name: name.clone(),
                    present: present.cloned(),
                    value: wanted.cloned(),
                });
            } else {
                plan.left.push((key, Reason::ChangedSince));
            }
        }
        Ok(())
    }
}

/// Whether a path is as the run left it, or as an interrupted undo would have: gone between being a folder and being a
/// file, or a folder that has yet to get its mode.
fn is_as_left(expected: Option<Item>, wanted: Option<Item>, present: Option<Item>) -> bool {
    match (expected, wanted, present) {
        _ if present == expected => true,
        (Some(expected), Some(wanted), None) => expected.is_folder() != wanted.is_folder(),
        (_, Some(wanted), Some(present)) => wanted.is_folder() && present.is_folder(),
        _ => false,
    }
}
