//! Puts a file back, keeps what it displaces, and tells of both.

use super::files::{self, Content};
use crate::{model::text, present::Card};
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
};

/// Beyond this many copies, a displaced file is renamed where it is, so that a box cannot fill the ledger's disk.
const MAX_COPIES: usize = 200;
const MAX_SHOWN: usize = 20;

/// What the guard of a run did.
#[derive(Default, Serialize)]
pub struct Report {
    /// Each path that was put back.
    put_back: BTreeMap<String, PutBack>,
    /// What could not be checked or put back.
    pub(super) failures: BTreeSet<String>,
    /// The excluded files that were replaced from outside, and so lost their masks.
    pub(super) unmasked: BTreeSet<String>,
}

#[derive(Default, Serialize)]
struct PutBack {
    /// For a config, the keys that were put back.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    keys: BTreeSet<String>,
    /// Where the last version that was displaced is. A file that had been deleted has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    displaced: Option<String>,
}

/// The displaced versions of one run.
pub struct Displaced {
    folder: PathBuf,
    pub report: Report,
}

impl Displaced {
    /// They are kept in this folder, which no box can see.
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            report: Report::default(),
        }
    }

    /// Replaces `found`, which was read at a path, with `wanted`. If the path has changed again, it is left for the next check.
    pub fn put_back(&mut self, path: &Path, found: &Content, wanted: &Content, keys: &[String]) {
        let mut replaced = self.replace(path, found, wanted);
        if replaced.is_err() && files::unlock_parent(path).is_ok() {
            replaced = self.replace(path, found, wanted);
        }
        match replaced {
            Ok(None) => {}
            Ok(Some(done)) => {
                let entry = self
                    .report
                    .put_back
                    .entry(path.display().to_string())
                    .or_default();
                let room = MAX_SHOWN.saturating_sub(entry.keys.len());
                entry.keys.extend(keys.iter().take(room).cloned());
                entry.displaced = done.displaced.or(entry.displaced.take());
            }
            Err(error) => self.fail(format!("{} was not put back: {error}", path.display())),
        }
    }

    /// Notes something that could not be done.
    pub fn fail(&mut self, failure: String) {
        self.report.failures.insert(failure);
    }

    fn replace(
        &self,
        path: &Path,
        found: &Content,
        wanted: &Content,
    ) -> io::Result<Option<PutBack>> {
        if files::read(path) != *found {
            return Ok(None);
        }
        let has_room = self.report.put_back.len() < MAX_COPIES;
        let displaced = match found {
            Content::Missing => None,
            Content::File { .. } | Content::Link(_) if has_room => {
                let copy = self.folder.join(path.strip_prefix("/").unwrap_or(path));
                match files::write(&copy, found) {
                    Ok(()) => Some(copy),
                    Err(_) => Some(files::set_aside(path)?),
                }
            }
            _ => Some(files::set_aside(path)?),
        };
        files::write(path, wanted)?;
        Ok(Some(PutBack {
            keys: BTreeSet::new(),
            displaced: displaced.map(|copy| copy.display().to_string()),
        }))
    }
}

impl Report {
    /// Whether there is nothing to tell.
    pub fn is_empty(&self) -> bool {
        self.put_back.is_empty() && self.failures.is_empty() && self.unmasked.is_empty()
    }

    /// The part of the digest that tells of it.
    pub fn card(&self) -> Card {
        let mut card = Card::new("Guarded files");
        for (path, PutBack { keys, displaced }) in self.put_back.iter().take(MAX_SHOWN) {
            card = card.unwrapped("Put back", path).list("Keys", keys);
            if let Some(copy) = displaced {
                card = card.unwrapped(
                    "Restore",
                    format!("mv {} {}", text::quoted(copy), text::quoted(path)),
                );
            }
        }
        let more = self.put_back.len().saturating_sub(MAX_SHOWN);
        card.lines("And", (more > 0).then(|| format!("{more} more")))
            .lines(
                "Unmasked",
                self.unmasked.iter().take(MAX_SHOWN).map(|path| {
                    format!("{path} is excluded, and was replaced from outside the box")
                }),
            )
            .lines("Failed", self.failures.iter().take(MAX_SHOWN))
    }
}
