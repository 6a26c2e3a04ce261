//! What git tracks and ignores in an asset, and which folders are build products.

use super::{
    listing::{Item, Listing, Stamp, under},
    store::Store,
};
use crate::host::{start_of_plain, worktrees::git_folder};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::{
    collections::HashMap,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::LazyLock,
};

/// Each build product's name, and whether it counts only if it is ignored.
static BUILD_PRODUCTS: LazyLock<HashMap<&[u8], bool>> = LazyLock::new(|| {
    let lines = include_str!("build_products.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    lines
        .map(|line| match line.strip_suffix(" if-ignored") {
            Some(name) => (name.as_bytes(), true),
            None => (line.as_bytes(), false),
        })
        .collect()
});

/// Whether a folder of this name may be a build product.
pub fn is_build_product_name(name: &[u8]) -> bool {
    BUILD_PRODUCTS.contains_key(name)
}

/// Answers questions about paths. Nothing is read until a question needs it, so most snapshots start no git for this.
#[derive(Default)]
pub struct Selection {
    /// For each index file, its stamp and the paths in it, as the keys of a listing. There are none if it could not be read.
    indexes: HashMap<PathBuf, (Stamp, Option<Listing>)>,
    folders: HashMap<PathBuf, Folder>,
}

/// What one folder says about the paths under it.
struct Folder {
    rules: Gitignore,
    /// If it is the top of a checkout, that checkout's index file.
    index: Option<PathBuf>,
}

impl Selection {
    /// Forgets what may have changed since the last snapshot.
    pub fn refresh(&mut self) {
        self.folders.clear();
        self.indexes.retain(|path, (stamp, _)| {
            path.metadata().is_ok_and(|file| Stamp::of(&file) == *stamp)
        });
    }

    /// Whether a folder is a known build product in which nothing is tracked.
    pub fn is_build_product(&mut self, store: &Store, folder: &Path) -> bool {
        let name = folder.file_name().unwrap_or_default().as_bytes();
        let Some(&only_if_ignored) = BUILD_PRODUCTS.get(name) else {
            return false;
        };
        if only_if_ignored
            && !folder.join("CACHEDIR.TAG").is_file()
            && !self.matches_a_rule(folder, true)
        {
            return false;
        }
        !folder.join(".git").exists() && !self.may_be_tracked(store, folder)
    }

    /// Whether git ignores a file.
    pub fn is_ignored(&mut self, store: &Store, file: &Path) -> bool {
        self.matches_a_rule(file, false) && !self.may_be_tracked(store, file)
    }

    fn matches_a_rule(&mut self, path: &Path, is_folder: bool) -> bool {
        for above in path.ancestors().skip(1) {
            let folder = self.folder(above);
            let relative = path.strip_prefix(above).unwrap_or(path);
            let matched = folder
                .rules
                .matched_path_or_any_parents(relative, is_folder);
            if !matched.is_none() || folder.index.is_some() {
                return matched.is_ignore();
            }
        }
        false
    }

    /// An index that cannot be read may hold anything.
    fn may_be_tracked(&mut self, store: &Store, path: &Path) -> bool {
        let mut above = path.ancestors().skip(1);
        let Some((checkout, index)) =
            above.find_map(|top| Some((top, self.folder(top).index.clone()?)))
        else {
            return false;
        };
        let Ok(file) = index.metadata() else {
            return false;
        };
        let read = || {
            (
                Stamp::of(&file),
                if file.is_file() {
                    tracked_paths(store, &index)
                } else {
                    None
                },
            )
        };
        let (_, Some(tracked)) = self.indexes.entry(index.clone()).or_insert_with(read) else {
            return true;
        };
        let relative = path
            .strip_prefix(checkout)
            .unwrap_or(path)
            .as_os_str()
            .as_bytes();
        tracked.contains_key(relative) || under(tracked, relative).next().is_some()
    }

    fn folder(&mut self, path: &Path) -> &Folder {
        self.folders.entry(path.to_owned()).or_insert_with(|| {
            let git = git_folder(path);
            let excludes = git.iter().map(|git| git.join("info/exclude"));
            let mut rules = GitignoreBuilder::new(".");
            for file in excludes.chain([path.join(".gitignore")]) {
                for line in start_of_plain(&file).unwrap_or_default().lines() {
                    // A rule that cannot be read ignores nothing, so more is stored.
                    let _ = rules.add_line(None, line);
                }
            }
            Folder {
                rules: rules.build().unwrap_or_else(|_| Gitignore::empty()),
                index: git.map(|git| git.join("index")),
            }
        })
    }
}

fn tracked_paths(store: &Store, index: &Path) -> Option<Listing> {
    // The store's git would misread the longer ids of such an index.
    if start_of_plain(&index.with_file_name("config"))
        .is_some_and(|config| config.contains("sha256"))
    {
        return None;
    }
    let paths = store.read_index(index, "--cached").ok()?;
    Some(
        paths
            .split(|byte| *byte == 0)
            .map(|path| (path.to_vec(), Item::Unstored.into()))
            .collect(),
    )
}
