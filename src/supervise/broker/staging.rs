//! The bare repository that stands for one remote. It holds only what that remote has had, and is kept between runs.

use super::{
    listing::Listing,
    outside::{Git, REMOTE},
    remotes::Route,
};
use crate::{
    host::{entries_of, home::Home, make_private_folder, programs},
    model::{Digest, ObjectId},
};
use anyhow::{Context, Result};
use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::Path,
    time::Duration,
};

const KEPT_UNUSED: Duration = Duration::from_secs(14 * 24 * 60 * 60);
/// Locked while refs change. Its time is that of the last use.
const LOCK: &str = "in-use";
const UNREACHABLE: &str = "outside the box, git could not read the remote. It cannot prompt there, \
    so the person needs ssh-agent or a credential helper, and the host's key in known_hosts";

/// An open staging repository.
pub struct Staging<'a> {
    pub(super) git: Git<'a>,
    /// Whether it was made just now.
    pub is_new: bool,
}

impl<'a> Staging<'a> {
    /// Opens it, and makes it first if need be.
    pub fn open(
        home: &Home,
        route: &'a Route,
        is_over: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Self> {
        let all = home.folder().join("staging");
        let name = Digest::of(format!("{} {}", route.object_format, route.url));
        let git = Git {
            program: programs::find("git", &[]).context("git is not installed")?,
            repository: all.join(format!("{name:.24}.git")),
            route,
            quarantine: None,
            is_over,
        };
        make_private_folder(&git.repository)?;
        File::create(git.repository.join(LOCK))?;
        remove_unused(&all);

        let is_new = !git.repository.join("objects/pack").exists();
        let staging = Self { git, is_new };
        if is_new {
            let _lock = staging.lock()?;
            let format = format!("--object-format={}", route.object_format);
            let init = ["init", "--quiet", "--bare", "--template=", &format];
            staging.git.output(staging.git.local().args(init), b"")?;
        }
        Ok(staging)
    }

    fn lock(&self) -> Result<File> {
        let file = File::open(self.git.repository.join(LOCK))?;
        file.lock()?;
        self.remove_gits_locks();
        Ok(file)
    }

    /// Git changes refs and settings here only under our lock. So a lock of git's that is there now was left by a git
    /// that was killed, and would fail every later fetch.
    fn remove_gits_locks(&self) {
        for folder in ["", "refs/held"] {
            let entries = fs::read_dir(self.git.repository.join(folder));
            for path in entries.into_iter().flatten().flatten().map(|it| it.path()) {
                if path.extension().is_some_and(|end| end == "lock") {
                    let _ = fs::remove_file(path);
                }
            }
        }
    }

    /// Asks the remote for its refs.
    pub(super) fn list(&self) -> Result<Listing> {
        let mut command = self.git.remote();
        command.args(["ls-remote", "--symref", REMOTE]);
        let text = self.git.output(&mut command, b"").context(UNREACHABLE)?;
        Ok(Listing::parse(&text))
    }

    /// Fetches these objects with all that they lead to, unless that is here already. Each comes with the name that the remote has for it.
    pub(super) fn fill(&self, wanted: &[(&str, &ObjectId)]) -> Result<()> {
        if is_connected(&self.git, wanted.iter().map(|(_, id)| *id)) {
            return Ok(());
        }
        let refspecs: String = holding_refs(wanted)
            .iter()
            .map(|(name, id)| format!("+{id}:{name}\n"))
            .collect();
        let mut command = self.git.remote();
        command.args([
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-prune",
            "--no-write-fetch-head",
        ]);
        command.args(["--update-shallow", "--stdin", REMOTE]);
        let _lock = self.lock()?;
        self.git
            .output(&mut command, refspecs.as_bytes())
            .context(UNREACHABLE)?;
        Ok(())
    }

    /// Keeps a push that the remote has taken, so that the next one need not fetch it back.
    pub(super) fn keep(&self, quarantine: &Path, pushed: &[(&str, &ObjectId)]) -> Result<()> {
        let _lock = self.lock()?;
        let mut files = Vec::new();
        for entry in fs::read_dir(quarantine.join("pack"))? {
            files.push(entry?.file_name());
        }
        // Git finds a pack by its index, so that comes last.
        files.sort_by_key(|name| Path::new(name).extension().is_some_and(|end| end == "idx"));
        for name in files {
            let kept = self.git.repository.join("objects/pack").join(&name);
            fs::rename(quarantine.join("pack").join(&name), kept)?;
        }
        let updates: String = holding_refs(pushed)
            .iter()
            .map(|(name, id)| format!("update {name} {id}\n"))
            .collect();
        let update = ["update-ref", "--stdin"];
        self.git
            .output(self.git.local().args(update), updates.as_bytes())?;
        Ok(())
    }

    /// Packs it, if it has grown untidy. Nothing depends on that succeeding.
    pub fn tidy(&self) {
        let Ok(_lock) = self.lock() else { return };
        let _ = self
            .git
            .output(self.git.local().args(["gc", "--auto", "--quiet"]), b"");
    }
}

/// Whether these objects are there, with all that they lead to.
pub(super) fn is_connected<'a>(git: &Git, ids: impl Iterator<Item = &'a ObjectId>) -> bool {
    let input: String = ids.map(|id| format!("{id}\n")).collect();
    let walk = [
        "rev-list",
        "--objects",
        "--quiet",
        "--stdin",
        "--not",
        "--all",
    ];
    input.is_empty() || git.output(git.local().args(walk), input.as_bytes()).is_ok()
}

/// The refs that keep objects here. A digest stands for each name, since `a` and `a/b` cannot both be refs.
fn holding_refs<'a>(named: &[(&str, &'a ObjectId)]) -> BTreeMap<String, &'a ObjectId> {
    named
        .iter()
        .map(|(name, id)| (format!("refs/held/{:.24}", Digest::of(name)), *id))
        .collect()
}

fn remove_unused(all: &Path) {
    for repository in entries_of(all) {
        let used = repository
            .join(LOCK)
            .metadata()
            .and_then(|lock| lock.modified());
        if used.is_ok_and(|used| used.elapsed().is_ok_and(|age| age > KEPT_UNUSED)) {
            // Whatever is left is tried again the next time.
            let _ = fs::remove_dir_all(repository);
        }
    }
}
