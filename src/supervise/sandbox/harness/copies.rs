//! Copies the user's settings, skills and instructions for a box.

use super::files::{self, Leads};
use crate::host::{self, harness::lists};
use anyhow::{Context, ensure};
use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs, io,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

/// No setting or skill has more, so a link has led somewhere that was not meant.
const MAX_FILES: usize = 100_000;

/// A repository's history is not a setting, and a plugin's data may be about other projects.
const LEFT_OUT: [&str; 2] = [".git", "plugins/data"];

/// Makes the copies for one start.
pub struct Copier<'a> {
    /// What the box can write.
    pub writable: &'a [PathBuf],
    /// What the box must not see.
    pub secrets: Vec<&'a Path>,
    /// Where drafts are made, out of the box's reach.
    pub workshop: &'a Path,
}

impl Copier<'_> {
    /// Makes each listed name in `to` what it is in `from`, which may mean taking it away.
    pub fn copy_listed(&self, list: &str, from: &Path, to: &Path) -> anyhow::Result<()> {
        let mut names = names_in(from)?;
        names.extend(names_in(to)?);
        names.retain(|name| lists(list, &name.to_string_lossy()));
        let drafts = tempfile::tempdir_in(self.workshop)?;
        for name in names {
            let (source, draft) = (from.join(&name), drafts.path().join(&name));
            self.copy(&source, &draft, &mut Vec::new(), &mut 0)
                .with_context(|| format!("copying {}", source.display()))?;
            if host::is_present(&draft) {
                files::put(&draft, &to.join(name), self.workshop)?;
            } else {
                files::remove(&to.join(name), self.workshop)?;
            }
        }
        Ok(())
    }

    /// `above` has the folders that are being copied, and `count` is of the files so far.
    fn copy(
        &self,
        source: &Path,
        draft: &Path,
        above: &mut Vec<PathBuf>,
        count: &mut usize,
    ) -> anyhow::Result<()> {
        *count += 1;
        ensure!(*count <= MAX_FILES, "it has over {MAX_FILES} files");
        let real = match files::follow(source, self.writable) {
            Leads::Outside(real) => real,
            // The box follows this link itself, and so finds only what it may see.
            Leads::IntoTheBox(path) => return Ok(symlink(path, draft)?),
            Leads::Nowhere => return Ok(()),
        };
        let is_left_out = LEFT_OUT.iter().any(|end| source.ends_with(end))
            || self.secrets.iter().any(|secret| real.starts_with(secret))
            || above.iter().any(|folder| folder.starts_with(&real));
        if is_left_out {
            return Ok(());
        }
        if real.is_file() {
            fs::copy(&real, draft)?;
        } else if real.is_dir() {
            fs::create_dir(draft)?;
            above.push(real.clone());
            for name in names_in(&real)? {
                self.copy(&real.join(&name), &draft.join(&name), above, count)?;
            }
            above.pop();
        }
        Ok(())
    }
}

/// The names in a folder. One that is not there has none.
pub fn names_in(folder: &Path) -> io::Result<BTreeSet<OsString>> {
    match fs::read_dir(folder) {
        Ok(entries) => entries.map(|entry| Ok(entry?.file_name())).collect(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(BTreeSet::new()),
        Err(error) => Err(error),
    }
}
