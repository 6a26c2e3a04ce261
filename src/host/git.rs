//! Asking git about one of the user's repositories, with the user's own settings. Nothing here changes a repository.

use super::{capture::capture, git_config, paths, programs, read_text, variable, view::View};
use crate::model::Destination;
use std::{
    cell::RefCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

const MAX_BYTES: usize = 16 << 20;
const PATIENCE: Duration = Duration::from_secs(10);
const NO_FETCHING: [(&str, &str); 2] = [("GIT_ALLOW_PROTOCOL", ""), ("GIT_NO_LAZY_FETCH", "1")];

/// The hooks that everyday work runs. They stand for the folder where hooks are kept at the top of a checkout.
const HOOKS: &str = "pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge post-checkout \
    pre-rebase post-rewrite pre-push pre-auto-gc reference-transaction post-index-change applypatch-msg pre-applypatch \
    post-applypatch";

/// The folder that git runs in, and its arguments.
type Question = (PathBuf, Vec<String>);

/// Git, with the answers that it has given so far. Each question is asked once, since starting git is the slowest part of a check.
pub struct Git {
    view: View,
    answers: RefCell<BTreeMap<Question, Option<String>>>,
}

/// One line of git's settings.
pub struct Setting {
    /// The file that it was read from, as git names it.
    file: Option<PathBuf>,
    /// Its section and name, such as `core.hookspath`.
    pub key: String,
    /// Its value, which is `true` for a key that stands alone.
    pub value: String,
}

impl Git {
    /// Git, for the repositories that are in view.
    pub fn new(view: View) -> Self {
        Self {
            view,
            answers: RefCell::default(),
        }
    }

    /// What git prints, if it succeeds and prints anything.
    pub fn ask(&self, folder: &Path, arguments: &[&str]) -> Option<String> {
        let question = (
            folder.to_owned(),
            arguments
                .iter()
                .map(|argument| (*argument).to_owned())
                .collect(),
        );
        let ask = || {
            if !self.view.shows_repository_of(folder) {
                return None;
            }
            ask_git(folder, arguments).filter(|answer| !answer.is_empty())
        };
        self.answers
            .borrow_mut()
            .entry(question)
            .or_insert_with(ask)
            .clone()
    }

    /// Every setting that holds in a folder, in the order that git reads them.
    pub fn settings(&self, folder: &Path) -> Vec<Setting> {
        let listing = self
            .ask(folder, &["config", "--list", "--show-origin", "-z"])
            .unwrap_or_default();
        let (mut fields, mut settings) = (listing.split('\0'), Vec::new());
        while let (Some(origin), Some(entry)) = (fields.next(), fields.next()) {
            let (key, value) = git_config::entry(entry);
            let file = origin.strip_prefix("file:").map(PathBuf::from);
            settings.push(Setting {
                file,
                key: key.into(),
                value: value.unwrap_or("true").into(),
            });
        }
        settings
    }

    /// The folder of hooks that the settings name, and the files that they include, whether or not those exist yet.
    pub fn steering_paths(&self, checkout: &Path) -> Vec<PathBuf> {
        let mut paths: Vec<_> = variable("GIT_CONFIG_GLOBAL")
            .map(PathBuf::from)
            .into_iter()
            .collect();
        if !may_point_elsewhere(checkout) {
            return paths;
        }
        for Setting { file, key, value } in self.settings(checkout) {
            if key == "core.hookspath" {
                let folder = checkout.join(with_home(&value));
                if paths::resolve(&folder).is_ok_and(|folder| checkout.starts_with(&*folder)) {
                    paths.extend(HOOKS.split_whitespace().map(|hook| folder.join(hook)));
                } else {
                    paths.push(folder);
                }
            } else if key.starts_with("include") && key.ends_with(".path") {
                let includer = checkout.join(file.unwrap_or_default());
                paths.push(includer.with_file_name("").join(with_home(&value)));
            }
        }
        paths
    }
}

/// What a git command prints in a folder, if it succeeds.
pub fn ask_git(folder: &Path, arguments: &[&str]) -> Option<String> {
    printed_by(git_in(folder)?.args(arguments))
}

/// The same with none of the user's or the system's settings, which is how git in a box sees that folder.
pub fn ask_git_without_user_settings(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = git_in(folder)?;
    git.env_clear()
        .envs(NO_FETCHING)
        .env("GIT_CONFIG_NOSYSTEM", "1");
    printed_by(git.args(["-c", "safe.directory=*"]).args(arguments))
}

fn git_in(folder: &Path) -> Option<Command> {
    // An agent can write in the checkout, so a `git` that lies there is not run.
    let top = paths::absolute(paths::checkout(folder).unwrap_or(folder)).ok();
    let writable = Vec::from_iter(top.filter(|top| &**top != "/"));
    let mut git = Command::new(programs::find("git", &writable)?);
    // Even a question can make git run a program that the repository names: to watch its files, or to fetch a missing object.
    git.args(["-c", "core.fsmonitor=false"]).envs(NO_FETCHING);
    git.arg("-C").arg(folder);
    Some(git)
}

fn printed_by(git: &mut Command) -> Option<String> {
    let printed = capture(git, b"", MAX_BYTES, PATIENCE).ok()?.whole().ok()?;
    Some(String::from_utf8_lossy(&printed).trim().to_owned())
}

/// An asset's name in every clone: its repository's remote, `#`, and its path in the checkout.
pub fn name_in_every_clone(asset: &Path) -> Option<String> {
    let top = paths::checkout(asset)?;
    let remotes = ask_git(top, &["remote"])?;
    let origin = remotes.lines().find(|name| *name == "origin");
    let remote = origin.or(remotes.lines().next())?;
    let url: Destination = ask_git(top, &["remote", "get-url", "--", remote])?
        .parse()
        .ok()?;
    Some(format!("{url}#{}", asset.strip_prefix(top).ok()?.display()))
}

fn with_home(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// A quick look at the usual files, which spares most edits the cost of starting git. Any doubt counts as yes.
fn may_point_elsewhere(checkout: &Path) -> bool {
    let is_moved =
        std::env::vars_os().any(|(name, _)| name.to_string_lossy().starts_with("GIT_CONFIG"));
    if is_moved || !checkout.join(".git").is_dir() {
        return true;
    }
    let user_folder =
        variable("XDG_CONFIG_HOME").map_or_else(|| with_home("~/.config"), PathBuf::from);
    let files = [
        checkout.join(".git/config"),
        checkout.join(".git/config.worktree"),
        checkout.join(".git/commondir"),
        with_home("~/.gitconfig"),
        user_folder.join("git/config"),
        "/etc/gitconfig".into(),
    ];
    files.iter().filter(|file| file.is_file()).any(|file| {
        let points = |text: String| {
            ["hookspath", "include"]
                .iter()
                .any(|key| text.to_lowercase().contains(key))
        };
        file.ends_with("commondir") || read_text(file).map_or(true, points)
    })
}
