//! The git repositories in a snapshot: their refs, and which of their files are this checkout's to restore.

use super::{
    layout::{Layout, REPOSITORY},
    listing::{Key, Listing, is_at_or_under, join, name, parent, under, within},
    objects::Objects,
    walk::is_work,
};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// Each ref's value, by its path from the repository's folder, whether it is loose or packed.
pub type Refs = BTreeMap<Key, String>;

/// How an undo treats a file in a repository's folder.
#[derive(PartialEq, Eq)]
pub enum Role {
    /// Restored like any file.
    Plain,
    /// History is put back if it is missing and never removed, since later commits may rest on it.
    History,
    /// A cache, another worktree's file, or a ref, which is restored by its value instead.
    Untouched,
}

/// One repository, as one checkout sees it over one run.
pub struct Repository {
    pub folder: Key,
    /// The folder of this checkout's own HEAD and index, if it is a linked worktree.
    worktree: Option<Key>,
    /// The refs that other worktrees were using.
    foreign: BTreeSet<Key>,
    has_other_worktrees: bool,
}

/// The folder of each repository in a listing, outer ones first.
pub fn folders(listing: &Listing) -> BTreeSet<Key> {
    let heads = listing
        .keys()
        .filter(|key| name(key) == b"HEAD" && !is_work(key));
    let folders = heads.filter_map(|head| parent(head));
    folders
        .filter(|folder| {
            listing.contains_key(&join(folder, "objects"))
                && listing.contains_key(&join(folder, "refs"))
        })
        .map(<[u8]>::to_vec)
        .collect()
}

fn contents(objects: &mut Objects, listing: &Listing, key: &[u8]) -> Result<Vec<u8>> {
    match listing.get(key).and_then(|entry| entry.item.blob()) {
        Some(blob) => objects.read(blob),
        None => Ok(Vec::new()),
    }
}

fn value(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim().to_owned()
}

/// The value and the name on a line of `packed-refs`, if the line has a ref that stays within `refs/`.
pub fn packed_ref(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut halves = line.trim_ascii_end().splitn(2, |byte| *byte == b' ');
    let (id, name) = (halves.next()?, halves.next()?);
    let leads_out = name
        .split(|byte| *byte == b'/')
        .any(|part| part.is_empty() || part.starts_with(b"."));
    (name.starts_with(b"refs/") && !leads_out).then_some((id, name))
}

impl Repository {
    /// Reads what other worktrees did between the first of `listings` and each of the others.
    pub fn read(
        layout: &Layout,
        folder: &[u8],
        objects: &mut Objects,
        listings: &[&Listing],
    ) -> Result<Self> {
        let worktree = layout
            .worktree
            .as_ref()
            .filter(|_| folder == REPOSITORY)
            .map(|name| join(b"worktrees", name));
        let mut repository = Self {
            folder: folder.to_vec(),
            worktree,
            foreign: BTreeSet::new(),
            has_other_worktrees: false,
        };
        let Some(first) = listings.first() else {
            return Ok(repository);
        };
        for listing in listings {
            for other in repository.other_worktrees(listing) {
                repository.has_other_worktrees = true;
                let head = contents(objects, listing, &join(&other, "HEAD"))?;
                repository
                    .foreign
                    .extend(head.trim_ascii().strip_prefix(b"ref: ").map(<[u8]>::to_vec));
                for rebase in ["rebase-merge/head-name", "rebase-apply/head-name"] {
                    repository.foreign.insert(
                        contents(objects, listing, &join(&other, rebase))?
                            .trim_ascii()
                            .to_vec(),
                    );
                }
                let log = lines_added(objects, first, listing, &join(&other, "logs/HEAD"))?;
                let moves = log.lines().filter_map(|line| {
                    line.split_once("\tcheckout: moving from ")?
                        .1
                        .split_once(" to ")
                });
                repository.foreign.extend(
                    moves
                        .flat_map(|(from, to)| [from, to])
                        .map(|branch| join(b"refs/heads", branch)),
                );
            }
            // All worktrees share one stash, and each entry names the branch that it was made on.
            let stashes = lines_added(objects, first, listing, &join(folder, "logs/refs/stash"))?;
            let mut branches = stashes.lines().filter_map(|line| {
                line.split_once('\t')?
                    .1
                    .split_once(':')?
                    .0
                    .rsplit(' ')
                    .next()
            });
            if branches.any(|branch| repository.foreign.contains(&join(b"refs/heads", branch))) {
                repository.foreign.insert(b"refs/stash".to_vec());
            }
        }
        Ok(repository)
    }

    /// The folder that has each other worktree's HEAD.
    fn other_worktrees(&self, listing: &Listing) -> Vec<Key> {
        let all = join(&self.folder, "worktrees");
        let own = self.worktree.as_ref().map(|own| join(&self.folder, own));
        let linked = under(listing, &all)
            .map(|(key, _)| key)
            .filter(|key| parent(key) == Some(&all) && Some(*key) != own.as_ref());
        let main = self.worktree.as_ref().map(|_| self.folder.clone());
        linked.cloned().chain(main).collect()
    }

    /// This checkout's HEAD, and every ref but the remote-tracking ones and those of other worktrees.
    pub fn refs(&self, objects: &mut Objects, listing: &Listing) -> Result<Refs> {
        let mut refs = Refs::new();
        let packed = contents(objects, listing, &join(&self.folder, "packed-refs"))?;
        for (id, name) in packed.split(|byte| *byte == b'\n').filter_map(packed_ref) {
            if self.owns_ref(name) {
                refs.insert(name.to_vec(), value(id));
            }
        }
        let head = join(&self.folder, self.head());
        for (key, entry) in
            under(listing, &join(&self.folder, "refs")).chain(listing.get_key_value(&head))
        {
            if let (Some(name), Some(blob)) = (within(key, &self.folder), entry.item.blob())
                && self.owns_ref(name)
            {
                refs.insert(name.to_vec(), value(&objects.read(blob)?));
            }
        }
        Ok(refs)
    }

    fn head(&self) -> Key {
        self.worktree
            .as_ref()
            .map_or(b"HEAD".to_vec(), |own| join(own, "HEAD"))
    }

    fn owns_ref(&self, name: &[u8]) -> bool {
        let is_remote =
            is_at_or_under(name, b"refs/remotes") || is_at_or_under(name, b"refs/prefetch");
        let is_main_checkouts = self.worktree.is_some()
            && (name.starts_with(b"refs/bisect/") || name.starts_with(b"refs/worktree/"));
        !is_remote
            && !is_main_checkouts
            && !self.foreign.contains(name)
            && !self::name(name).starts_with(b".")
    }

    /// How to treat a path, which is given from the repository's folder.
    pub fn role(&self, path: &[u8]) -> Role {
        let is_in = |folder: &str| is_at_or_under(path, folder.as_bytes());
        let is_cache = path.starts_with(b"objects/pack/multi-pack-index")
            || path.starts_with(b"objects/info/commit-graph")
            || is_in("objects/info/packs")
            || is_in("FETCH_HEAD");
        if is_cache || is_in("refs") || is_in("packed-refs") || path == self.head() {
            return Role::Untouched;
        }
        if is_in("objects") || is_in("lfs") || is_in("shallow") {
            return Role::History;
        }
        let is_ours =
            if let Some(name) = within(path, b"logs").filter(|name| name.starts_with(b"refs/")) {
                self.owns_ref(name)
            } else if let Some(own) = &self.worktree {
                is_at_or_under(path, own)
            } else if is_in("reftable") {
                !self.has_other_worktrees
            } else {
                !is_in("worktrees")
            };
        if is_ours {
            Role::Plain
        } else {
            Role::Untouched
        }
    }
}

/// The lines of a log that `later` has and `first` has not.
fn lines_added(
    objects: &mut Objects,
    first: &Listing,
    later: &Listing,
    key: &[u8],
) -> Result<String> {
    let (before, after) = (
        value(&contents(objects, first, key)?),
        value(&contents(objects, later, key)?),
    );
    let known: BTreeSet<_> = before.lines().collect();
    Ok(after
        .lines()
        .filter(|line| !known.contains(line))
        .collect::<Vec<_>>()
        .join("\n"))
}
