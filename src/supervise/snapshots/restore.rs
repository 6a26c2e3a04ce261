//! Carrying out a plan. Each file is replaced at one stroke, and no link is followed.

use super::{
    layout::Layout,
    listing::{Item, Key, Listing, Stamp, join, name},
    objects::Objects,
    opened_folders::OpenedFolders,
    plan::{Plan, RefStep},
    repository::packed_ref,
};
use crate::{host::open_plain, present::changes::Reason};
use anyhow::{Context, Result, ensure};
use std::{
    ffi::OsStr,
    fs::{self, File, Permissions},
    io::{self, Read, Write},
    os::unix::{
        ffi::OsStrExt,
        fs::{OpenOptionsExt, PermissionsExt, symlink},
    },
    path::Path,
};

/// The name of a file that is being written. It is always the same, so the next undo or redo clears what a killed one left.
const DRAFT: &str = ".delegation-undo-draft";

/// Writes to one asset.
pub struct Restorer<'a> {
    layout: &'a Layout,
    /// The snapshot of what is there, which is all that may be replaced.
    now: &'a Listing,
    objects: &'a mut Objects,
    opened: OpenedFolders,
    left: Vec<(Key, Reason)>,
}

/// Carries out a plan, and gives the paths that had to be left after all.
pub fn carry_out(
    layout: &Layout,
    now: &Listing,
    objects: &mut Objects,
    opened: OpenedFolders,
    plan: &Plan,
) -> Result<Vec<(Key, Reason)>> {
    let mut restorer = Restorer {
        layout,
        now,
        objects,
        opened,
        left: Vec::new(),
    };
    let written = restorer.write_all(plan);
    restorer.opened.close()?;
    written?;
    Ok(restorer.left)
}

impl Restorer<'_> {
    /// Refs go last, so that none points at history that is not back yet.
    fn write_all(&mut self, plan: &Plan) -> Result<()> {
        let layout = self.layout;
        for key in self.now.keys().filter(|key| name(key) == DRAFT.as_bytes()) {
            self.clear(key, None).with_context(|| layout.name(key))?;
        }
        for (key, wanted) in plan.paths.iter().rev() {
            self.clear(key, *wanted).with_context(|| layout.name(key))?;
        }
        for (key, wanted) in &plan.paths {
            if let Some(item) = wanted {
                self.put(key, *item).with_context(|| layout.name(key))?;
            }
        }
        let (deletions, others): (Vec<_>, Vec<_>) =
            plan.refs.iter().partition(|step| step.value.is_none());
        for step in deletions.into_iter().chain(others) {
            self.set_ref(step)
                .with_context(|| layout.name(&join(&step.repository, &step.name)))?;
        }
        Ok(())
    }

    /// Removes what is at a path, unless the wanted item can take its place at one stroke.
    fn clear(&mut self, key: &Key, wanted: Option<Item>) -> Result<()> {
        let Some(present) = self.now.get(key).map(|entry| entry.item) else {
            return Ok(());
        };
        if wanted.is_some_and(|wanted| wanted.is_folder() == present.is_folder()) {
            return Ok(());
        }
        let path = self.layout.path(key);
        if !self.open_way_to(&path)? {
            self.left.push((key.clone(), Reason::InTheWay));
        } else if present.is_folder() {
            // A folder that still holds something, such as a build product, stays.
            match fs::remove_dir(&path) {
                Err(error) if error.kind() != io::ErrorKind::DirectoryNotEmpty => {
                    return Err(error.into());
                }
                _ => {}
            }
        } else if self.is_saved(key, &path) {
            remove_if_present(&path)?;
        } else {
            self.left.push((key.clone(), Reason::ChangedSince));
        }
        Ok(())
    }

    fn put(&mut self, key: &Key, item: Item) -> Result<()> {
        let path = self.layout.path(key);
        let is_reachable = self.open_way_to(&path)?;
        let present = match is_reachable {
            true => look_at(&path)?,
            false => None,
        };
        if !is_reachable
            || present
                .as_ref()
                .is_some_and(|file| file.is_dir() != item.is_folder())
        {
            self.left.push((key.clone(), Reason::InTheWay));
            return Ok(());
        }
        if !item.is_folder() && !self.is_saved(key, &path) {
            self.left.push((key.clone(), Reason::ChangedSince));
            return Ok(());
        }
        match item {
            Item::Folder { mode } => {
                if present.is_none() {
                    fs::create_dir(&path)?;
                }
                self.opened.set_mode(&path, mode)?;
            }
            Item::File { mode, blob } => {
                replace(&path, mode, |file| self.objects.copy(blob, file))?
            }
            Item::Link { blob } => {
                let draft = path.with_file_name(DRAFT);
                remove_if_present(&draft)?;
                symlink(OsStr::from_bytes(&self.objects.read(blob)?), &draft)?;
                finish_draft(&draft, fs::rename(&draft, path).map_err(Into::into))?;
            }
            Item::Unstored => self.left.push((key.clone(), Reason::NotStored)),
        }
        Ok(())
    }

    /// Whether replacing a path loses nothing: it is absent, or has not been written since the snapshot of the present.
    fn is_saved(&self, key: &[u8], path: &Path) -> bool {
        let file = match path.symlink_metadata() {
            Ok(file) => Stamp::of(&file),
            Err(error) => return error.kind() == io::ErrorKind::NotFound,
        };
        // Removing one name of a file changes `changed` for its other names, so that is not compared.
        self.now.get(key).is_some_and(|entry| {
            entry.item.blob().is_some()
                && Stamp {
                    changed: file.changed,
                    ..entry.stamp
                } == file
        })
    }

    /// Makes the folders above a path, and the nearest one writable. It says no if any of them is a link or a file.
    fn open_way_to(&mut self, path: &Path) -> Result<bool> {
        let folders: Vec<_> = path.ancestors().skip(1).collect();
        for folder in folders.iter().rev() {
            match look_at(folder)? {
                Some(file) if file.is_dir() => {}
                Some(_) => return Ok(false),
                None => fs::create_dir(folder)?,
            }
        }
        if let Some(&folder) = folders.first()
            && self.layout.key(folder).is_some()
        {
            self.opened.open(folder)?;
        }
        Ok(true)
    }

    fn set_ref(&mut self, step: &RefStep) -> Result<()> {
        let key = join(&step.repository, &step.name);
        let path = self.layout.path(&key);
        if !self.open_way_to(&path)? || (path.is_dir() && fs::remove_dir(&path).is_err()) {
            self.left.push((key, Reason::InTheWay));
            return Ok(());
        }
        if !self.is_saved(&key, &path) {
            self.left.push((key, Reason::ChangedSince));
            return Ok(());
        }
        require_unlocked(&path)?;
        match &step.value {
            Some(value) => replace(&path, 0o644, |file| Ok(writeln!(file, "{value}")?)),
            None => {
                remove_packed_ref(
                    &self.layout.path(&join(&step.repository, "packed-refs")),
                    &step.name,
                )?;
                Ok(remove_if_present(&path)?)
            }
        }
    }
}

fn require_unlocked(path: &Path) -> Result<()> {
    let lock = path.with_added_extension("lock");
    ensure!(
        !lock.exists(),
        "git is at work there, or has left {}",
        lock.display()
    );
    Ok(())
}

/// Takes a ref out of `packed-refs`, with the line after it that says what a tag points at.
fn remove_packed_ref(path: &Path, name: &[u8]) -> Result<()> {
    let mut packed = Vec::new();
    match open_plain(path) {
        Ok(mut file) => file.read_to_end(&mut packed)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(error.into()),
    };
    let (mut kept, mut is_removed) = (Vec::new(), false);
    for line in packed.split_inclusive(|byte| *byte == b'\n') {
        if !line.starts_with(b"^") {
            is_removed = packed_ref(line).is_some_and(|(_, packed_name)| packed_name == name);
        }
        if !is_removed {
            kept.extend_from_slice(line);
        }
    }
    if kept == packed {
        return Ok(());
    }
    require_unlocked(path)?;
    replace(path, 0o644, |file| Ok(file.write_all(&kept)?))
}

/// Writes a draft beside a file, and renames it into place only once it is whole.
fn replace(path: &Path, mode: u32, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let draft = path.with_file_name(DRAFT);
    remove_if_present(&draft)?;
    let mut file = File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(&draft)?;
    let written = fill(&mut file).and_then(|()| {
        file.set_permissions(Permissions::from_mode(mode))?;
        Ok(fs::rename(&draft, path)?)
    });
    finish_draft(&draft, written)
}

/// A draft that did not get into place is removed.
fn finish_draft(draft: &Path, written: Result<()>) -> Result<()> {
    if written.is_err() {
        remove_if_present(draft)?;
    }
    written
}

/// What is at a path. One that cannot be looked at is an error, and is not taken for one that is absent.
fn look_at(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
