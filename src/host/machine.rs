//! This machine's files and repositories, as the classifier sees them.

use super::{git::Git, harness, paths, view::View};
use crate::{
    classify::{GitConfig, Machine},
    model::{AbsolutePath, Act, Result},
};
use std::{
    ffi::OsString,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

/// Enough of a file to hold its `#!` line.
const START_BYTES: u64 = 256;

/// The real files and repositories. It remembers what git said, so each request needs its own.
pub struct ThisMachine {
    view: View,
    git: Git,
}

impl Machine for ThisMachine {
    fn locate(&self, act: Act, path: &Path) -> Result<Act> {
        self.view.locate(act, path)
    }

    /// Reading a pipe or a device might never end.
    fn read(&self, file: &Path) -> Option<String> {
        let file = self.view.look_at(file).filter(|file| file.path.is_file())?;
        super::read_text(&file.path).ok()
    }

    fn unreadable_start(&self, file: &Path) -> Option<String> {
        let seen = self.view.look_at(file)?;
        if !seen.path.is_file() || self.read(file).is_some() {
            return None;
        }
        let mut start = Vec::new();
        match File::open(&seen.path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start))
        {
            Ok(_) => Some(String::from_utf8_lossy(&start).into_owned()),
            Err(_) => Some(String::new()),
        }
    }

    fn list(&self, folder: &Path) -> Option<Vec<OsString>> {
        let folder = self.view.look_at(folder)?;
        let mut names: Vec<_> = folder
            .path
            .read_dir()
            .ok()?
            .flatten()
            .map(|entry| entry.file_name())
            .collect();
        names.sort();
        Some(names)
    }

    fn exists(&self, path: &Path) -> bool {
        self.view.look_at(path).is_some() && path.symlink_metadata().is_ok()
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.view
            .look_at(path)
            .is_some_and(|seen| seen.path.is_dir())
    }

    fn checkout(&self, folder: &Path) -> Option<PathBuf> {
        if self.view.is_imaginary() {
            return None;
        }
        paths::checkout(folder)
            .filter(|top| self.view.look_at(top).is_some())
            .map(Path::to_owned)
    }

    fn account_home(&self, user: Option<&str>) -> Option<PathBuf> {
        if self.view.is_imaginary() {
            return None;
        }
        paths::home_of(user)
    }

    fn harness_folders(&self) -> Vec<AbsolutePath> {
        if self.view.is_imaginary() {
            return Vec::new();
        }
        harness::moved_folders()
            .iter()
            .flat_map(|folder| paths::both_names(folder))
            .collect()
    }

    fn git_steering_paths(&self, checkout: &Path) -> Vec<AbsolutePath> {
        self.git
            .steering_paths(checkout)
            .iter()
            .flat_map(|path| paths::both_names(path))
            .collect()
    }

    fn git_config(&self, folder: &Path) -> GitConfig {
        GitConfig(
            self.git
                .settings(folder)
                .into_iter()
                .map(|setting| (setting.key, setting.value))
                .collect(),
        )
    }

    fn branch(&self, folder: &Path) -> Option<String> {
        self.git.ask(folder, &["branch", "--show-current"])
    }

    fn full_ref(&self, folder: &Path, name: &str) -> Option<String> {
        self.git.ask(
            folder,
            &[
                "rev-parse",
                "--verify",
                "--symbolic-full-name",
                "--end-of-options",
                name,
            ],
        )
    }

    /// Git is asked, as only it knows all its includes and rewrites.
    fn push_urls(&self, folder: &Path, remote: &str) -> Vec<String> {
        let of_remote = self.git.ask(
            folder,
            &["remote", "get-url", "--push", "--all", "--", remote],
        );
        let urls = of_remote
            .or_else(|| self.url_of_address(folder, remote))
            .unwrap_or_default();
        if self.view.is_imaginary() {
            return urls.lines().map(str::to_owned).collect();
        }
        urls.lines()
            .map(|url| resolved_if_local(folder, url).unwrap_or(url.into()))
            .collect()
    }
}

impl ThisMachine {
    /// The files and repositories that are in view.
    pub fn new(view: &View) -> Self {
        Self {
            view: view.clone(),
            git: Git::new(view.clone()),
        }
    }

    /// Where a push to an address goes, after git's rewrites. None if that cannot be told.
    fn url_of_address(&self, folder: &Path, address: &str) -> Option<String> {
        // Git has no command that applies `pushInsteadOf` to an address.
        let push_rewrites = ["config", "--get-regexp", r"^url\..*\.pushinsteadof$"];
        if !address.contains(['/', ':']) || self.git.ask(folder, &push_rewrites).is_some() {
            return None;
        }
        let rewritten = self
            .git
            .ask(folder, &["ls-remote", "--get-url", "--", address]);
        Some(rewritten.unwrap_or(address.into()))
    }
}

/// The real path of a remote that is a folder on this machine.
fn resolved_if_local(folder: &Path, url: &str) -> Option<String> {
    let has_host = url
        .split('/')
        .next()
        .is_some_and(|first| first.contains(':'));
    let path = match url.strip_prefix("file://") {
        Some(path) => path,
        None if has_host => return None,
        None => url,
    };
    let top = paths::checkout(folder).unwrap_or(folder);
    Some(paths::resolve(&top.join(path)).ok()?.to_string())
}
