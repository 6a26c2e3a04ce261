//! This machine's files and repositories, as the classifier sees them.

use super::place;
use crate::{classify::Machine, model::*};
use std::path::{Path, PathBuf};

pub struct ThisMachine;

impl Machine for ThisMachine {
    fn locate(&self, act: Act, path: &Path) -> Result<Act> {
        place::locate(act, path)
    }

    /// Reading a pipe or a device might never end.
    fn read(&self, file: &Path) -> Option<String> {
        super::read_text(Some(file).filter(|file| file.is_file())?).ok()
    }

    fn list(&self, folder: &Path) -> Option<Vec<String>> {
        let mut names: Vec<_> =
            folder.read_dir().ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        Some(names)
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn checkout(&self, folder: &Path) -> Option<PathBuf> {
        place::checkout(folder).map(Path::to_owned)
    }

    /// Git is asked, as only it knows all its includes and rewrites.
    fn push_urls(&self, folder: &Path, remote: Option<&str>) -> Vec<String> {
        let git = |arguments: &[&str]| place::git(folder, arguments).filter(|answer| !answer.is_empty());
        let usual = || {
            let branch = git(&["branch", "--show-current"]).unwrap_or_default();
            let keys =
                [format!("branch.{branch}.pushRemote"), "remote.pushDefault".into(), format!("branch.{branch}.remote")];
            keys.iter().find_map(|key| git(&["config", key])).unwrap_or("origin".into())
        };
        let remote = remote.map_or_else(usual, str::to_owned);
        let unnamed = || {
            let rewritten = git(&["config", "--get-regexp", r"^url\..*\.pushinsteadof$"]).is_some();
            let is_address = remote.contains(['/', ':']) && !rewritten;
            is_address.then(|| git(&["ls-remote", "--get-url", "--", &remote]).unwrap_or(remote.clone()))
        };
        let urls = git(&["remote", "get-url", "--push", "--all", "--", &remote]).or_else(unnamed).unwrap_or_default();
        let on_this_machine = |url: &str| {
            let path = url
                .strip_prefix("file://")
                .or(Some(url).filter(|url| !url.split('/').next().is_some_and(|first| first.contains(':'))))?;
            Some(place::resolve(&place::checkout(folder).unwrap_or(folder).join(path)).ok()?.to_string())
        };
        urls.lines().map(|url| on_this_machine(url).unwrap_or(url.into())).collect()
    }
}
