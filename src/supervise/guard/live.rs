//! The guard of one box, from before it starts until after it has ended.

use super::{
    displaced::{Displaced, Report},
    files::Content,
    git::Git,
    git_files::{Check, GitFiles},
    layout,
    masks::Masks,
    pins,
    record::{Record, RecordFolder},
    skip_worktree::Skipped,
    steering::{self, Approved, Steering},
    tree::{self, Findings},
    watcher::Watcher,
};
use crate::{
    decide::exclusions::Exclusions,
    host::{home::Home, lock, paths},
    model::{Act, Code, Explain, Result, RunId, text},
    supervise::sandbox::Confined,
};
use anyhow::Context;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::{
    collections::{BTreeMap, BTreeSet},
    net::Shutdown,
    os::unix::net::UnixStream,
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

/// Git's files are checked this often even if nothing was heard, since a write to an open file is not heard.
const ROUND: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 250_000_000,
};

/// Guards the files of one boxed run.
pub struct Guard {
    record: Record,
    folder: RecordFolder,
    git: Git,
    /// The excluded files that git tracks.
    tracked: Vec<String>,
    approved: Mutex<Vec<Approved>>,
    watch: Mutex<Watch>,
    /// Shutting the first end down wakes whoever waits on the second.
    bell: (UnixStream, UnixStream),
}

/// What changes while the box runs.
struct Watch {
    watcher: Watcher,
    masks: Masks,
    found: Findings,
    displaced: Displaced,
    passed: BTreeMap<PathBuf, Content>,
    last_round: Instant,
}

impl Guard {
    /// Adds its mounts to the box's plan, writes down how the guarded files are, and starts to listen.
    pub fn begin(
        confined: &mut Confined,
        exclusions: &Exclusions,
        home: &Home,
        run_id: &RunId,
    ) -> Result<Self> {
        Self::prepare(confined, exclusions, home, run_id).explain(
            Code::Unavailable,
            "the project's files cannot be guarded",
            "see that `git status` works there and that DELEGATION_HOME has room",
        )
    }

    fn prepare(
        confined: &mut Confined,
        exclusions: &Exclusions,
        home: &Home,
        run_id: &RunId,
    ) -> anyhow::Result<Self> {
        let granted: Vec<PathBuf> = confined
            .assets
            .iter()
            .chain(&confined.confinement.write)
            .map(|path| path.as_path().to_owned())
            .collect();
        let common = layout::show_common_folders(&mut confined.plan.mounts, &granted);
        let excluder = exclusions.compile(&paths::homes());
        excluder.check_work(&[])?;
        let masks = Masks::put_on(confined, &excluder);

        let mounts = &mut confined.plan.mounts;
        let tree = layout::writable_tree(mounts, granted.iter().chain(&common));
        let mut watcher = Watcher::start();
        for folder in masks.paths().filter_map(|path| path.parent()) {
            watcher.watch(folder);
        }
        let found = tree.search(&mut |folder| watcher.watch(folder));

        let is_in_shown_checkout =
            |path: &&PathBuf| tree::in_checkout(path).is_some_and(|(top, _)| mounts.shows(top));
        let masked: Vec<&PathBuf> = masks.paths().filter(is_in_shown_checkout).collect();
        let mut checkouts: BTreeSet<PathBuf> = granted
            .iter()
            .filter(|top| top.join(".git").exists())
            .cloned()
            .collect();
        checkouts.extend(
            masked
                .iter()
                .filter_map(|path| Some(tree::in_checkout(path)?.0.into())),
        );
        let pinned = pins::pin(mounts, &checkouts, &found);
        let named = layout::named_by_settings(&tree, &granted, &found);
        for path in &named {
            pins::make_read_only(mounts, path);
        }

        let git = Git::outside(&tree.roots);
        let (skipped, tracked) = Skipped::find(&git, &masked);
        layout::ignore_masks(confined, &masked)?;
        let record = Record {
            git_files: GitFiles::note(&found, pinned, named),
            steering: Steering::note(&git, &tree, &found, &checkouts),
            skipped,
            unlisted: found.unlisted.clone(),
            tree,
        };
        let folder = RecordFolder::create(home, run_id)?;
        folder.save(&record).context("writing down how they are")?;
        record.skipped.set(&git)?;
        let watch = Watch {
            watcher,
            masks,
            found,
            displaced: folder.displaced(),
            passed: BTreeMap::new(),
            last_round: Instant::now(),
        };
        Ok(Self {
            record,
            folder,
            git,
            tracked,
            approved: Mutex::default(),
            watch: Mutex::new(watch),
            bell: UnixStream::pair()?,
        })
    }

    /// What the start card has to say.
    pub fn warnings(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.tracked.is_empty() {
            let more = if self.tracked.len() > 5 {
                " and more"
            } else {
                ""
            };
            lines.push(format!(
                "excluded, but readable through git's history: {}{more}",
                text::list(self.tracked.iter().take(5))
            ));
        }
        if lock(&self.watch).watcher.is_partial {
            lines.push("not every folder can be watched, so git's files are put back later; raise the limits in fs.inotify with sysctl".into());
        }
        lines
    }

    /// Notes the steering files that an allowed action changes.
    pub fn note_allowed(&self, acts: &[Act]) {
        let mut approved = lock(&self.approved);
        let before = approved.len();
        for act in acts.iter().filter(|act| &*act.action == "agent.modify") {
            for path in act.path.iter().chain(&act.spelled) {
                approved.push(Approved {
                    path: path.as_path().to_owned(),
                    is_recursive: act.recursive,
                });
            }
        }
        if approved.len() > before {
            // Without this note, a crash puts an approved change back, and the change is still kept aside.
            let _ = self.folder.save_approved(&approved);
        }
    }

    /// Waits a moment for a change, and gives the excluded paths that have lost their masks.
    pub fn wait(&self) -> Vec<PathBuf> {
        let watch = &mut *lock(&self.watch);
        let mut sources = vec![PollFd::new(&self.bell.1, PollFlags::IN)];
        sources.extend(
            watch
                .watcher
                .descriptor()
                .map(|inotify| PollFd::new(inotify, PollFlags::IN)),
        );
        // An interrupted wait is only a short one.
        let _ = poll(&mut sources, Some(&LONGEST_WAIT));
        let detached = watch.masks.take_detached();
        watch
            .displaced
            .report
            .unmasked
            .extend(detached.iter().map(|path| path.display().to_string()));
        detached
    }

    /// Puts back what has changed among git's files. Says whether all of that could be done.
    #[must_use]
    pub fn mend(&self) -> bool {
        let Watch {
            watcher,
            found,
            displaced,
            passed,
            last_round,
            ..
        } = &mut *lock(&self.watch);
        let Record {
            tree, git_files, ..
        } = &self.record;
        let heard = watcher.take();
        let is_round = last_round.elapsed() >= ROUND;
        let known = found.git_folders.len() + found.pointers.len();
        if heard.has_gaps || (is_round && watcher.is_partial) {
            *found = tree.search(&mut |folder| watcher.watch(folder));
        }
        for folder in heard.new_folders.iter().filter(|folder| tree.holds(folder)) {
            tree.search_under(folder, found, &mut |folder| watcher.watch(folder));
        }
        for path in heard.paths.iter().filter(|path| tree.holds(path)) {
            found.consider(path);
        }
        let has_grown = found.git_folders.len() + found.pointers.len() > known;
        if is_round
            || heard.has_gaps
            || has_grown
            || heard.paths.iter().any(|path| git_files.is_touched_by(path))
        {
            Check {
                files: git_files,
                tree,
                git: &self.git,
                displaced,
                passed,
                is_over: false,
            }
            .mend(found);
        }
        if is_round {
            *last_round = Instant::now();
        }
        displaced.report.failures.is_empty()
    }

    /// Ends the present wait, and every later one, at once.
    pub fn stop_waiting(&self) {
        let _ = self.bell.0.shutdown(Shutdown::Both);
    }

    /// Makes the last check, once the box has ended. `may_ask` allows the card about steering files.
    pub fn finish(&self, may_ask: bool) -> Report {
        let displaced = &mut lock(&self.watch).displaced;
        self.record
            .last_check(&self.folder, displaced, &lock(&self.approved), |changes| {
                may_ask && steering::person_keeps(changes)
            })
    }
}
