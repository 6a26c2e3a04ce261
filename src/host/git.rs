//! Asking git about a repository. Each question is asked once, since starting git is the slowest part of a check.

use super::{paths, read_text, variable, view::View};
use std::{
    cell::RefCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// The hooks that everyday work runs. They stand for the folder where hooks are kept at the top of a checkout.
const HOOKS: &str = "pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge post-checkout \
    pre-rebase post-rewrite pre-push pre-auto-gc reference-transaction post-index-change applypatch-msg pre-applypatch \
    post-applypatch";

/// The folder that git runs in, and its arguments.
type Question = (PathBuf, Vec<String>);

/// Git, with the answers that it has given so far.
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
            paths::git(folder, arguments).filter(|answer| !answer.is_empty())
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
            let (key, value) = entry.split_once('\n').unwrap_or((entry, "true"));
            let file = origin.strip_prefix("file:").map(PathBuf::from);
            settings.push(Setting {
                file,
                key: key.into(),
                value: value.into(),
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
