//! The files that steer an agent: which changes nobody approved, and the card that asks about them.

use super::{
    files::{self, Content, Originals},
    git::Git,
    history::History,
    tree::{self, Findings, Tree},
};
use crate::{host::terminal, present::Card};
use rustix::termios::{QueueSelector, tcflush};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

/// What is typed this soon after the card appears was meant for the command.
const ARMING: Duration = Duration::from_secs(1);

/// The steering files, as they were at the start.
#[derive(Serialize, Deserialize)]
pub struct Steering {
    originals: Originals,
    histories: Vec<History>,
}

/// A path for which `agent.modify` was allowed.
#[derive(Serialize, Deserialize)]
pub struct Approved {
    pub path: PathBuf,
    /// Whether the action reached all under it.
    pub is_recursive: bool,
}

/// A change that nobody approved.
pub struct Change<'a> {
    pub path: PathBuf,
    pub found: Content,
    pub original: &'a Content,
}

impl Steering {
    /// Notes how they are now, and the history of these checkouts.
    pub fn note(git: &Git, tree: &Tree, found: &Findings, checkouts: &BTreeSet<PathBuf>) -> Self {
        let mut originals = Originals::default();
        for path in &found.steering {
            originals.note(path);
            // One that is a link steers by what it leads to.
            if let Ok(real) = path.canonicalize()
                && real != *path
                && real.is_file()
                && tree.holds(&real)
            {
                originals.note(&real);
            }
        }
        let histories = checkouts
            .iter()
            .filter_map(|checkout| History::of(git, checkout))
            .collect();
        Self {
            originals,
            histories,
        }
    }

    /// The changes that were neither approved nor brought by a checkout.
    pub fn unapproved(
        &self,
        git: &Git,
        found: &Findings,
        approved: &[Approved],
    ) -> Vec<Change<'_>> {
        let is_approved = |path: &Path| {
            approved
                .iter()
                .any(|one| path == one.path || (one.is_recursive && path.starts_with(&one.path)))
        };
        let paths: BTreeSet<&PathBuf> = self.originals.0.keys().chain(&found.steering).collect();
        let changes = paths.into_iter().map(|path| Change {
            path: path.clone(),
            found: files::read(path),
            original: self.originals.at(path),
        });
        changes
            .filter(|change| {
                change.found != *change.original
                    && !is_approved(&change.path)
                    && !self.came_by_checkout(git, change)
            })
            .collect()
    }

    /// A question that git cannot answer counts as no.
    fn came_by_checkout(&self, git: &Git, change: &Change) -> bool {
        let Some((top, path)) = tree::in_checkout(&change.path) else {
            return false;
        };
        // A worktree that was added inside a checkout has that checkout's history.
        let mut histories = self
            .histories
            .iter()
            .filter(|history| top.starts_with(&history.checkout));
        histories.any(|history| {
            let has = |content| history.has(git, path, content).unwrap_or(false);
            if change.found == Content::Missing {
                has(change.original) && history.rests_on_commits_without(git, path).unwrap_or(false)
            } else {
                has(&change.found)
            }
        })
    }
}

/// Shows the card, and says whether the person keeps the changes. With nobody there, they do not.
pub fn person_keeps(changes: &[Change]) -> bool {
    if !terminal::is_attended() || !terminal::is_in_front() {
        return false;
    }
    let mut card = Card::new("Files that steer an agent have changed, and nobody approved it");
    for change in changes {
        let label = match (change.original, &change.found) {
            (Content::Missing, _) => "Added",
            (_, Content::Missing) => "Deleted",
            _ => "Changed",
        };
        card = card.unwrapped(label, change.path.display());
    }
    terminal::say(card.line(
        "Take care",
        "the next agent here follows them, in a box or not",
    ));
    std::thread::sleep(ARMING);
    if tcflush(io::stdin(), QueueSelector::IFlush).is_err() {
        return false;
    }
    terminal::ask("Type `keep` to keep them, or press Enter to put them back")
        .is_ok_and(|answer| answer == "keep")
}
