//! Paths as the file system will follow them, and the repositories that hold them.

use crate::model::*;
use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

pub fn working_directory() -> Result<PathBuf> {
    std::env::current_dir().explain(Code::Invalid, "cannot read the working directory", "change to one that exists")
}

pub fn user_home() -> Option<PathBuf> {
    std::env::home_dir().map(|home| home.canonicalize().unwrap_or(home))
}

pub fn absolute(path: &Path) -> Result<AbsolutePath> {
    let text = path.to_str().ok_or("its name is not UTF-8");
    text.and_then(str::parse).explain(Code::Invalid, path.display(), "use another path")
}

/// A folder that exists, with links followed.
pub fn asset(path: &Path) -> Result<AbsolutePath> {
    let hint = "pass a folder that exists as --asset";
    let real = path.canonicalize().explain(Code::Invalid, format_args!("asset {}", path.display()), hint)?;
    Code::Invalid.unless(real.is_dir(), format_args!("asset {} is not a folder", path.display()), hint)?;
    absolute(&real)
}

/// The top of the checkout that holds `path`.
pub fn checkout(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The main checkout of a linked worktree. It must point back, or any folder could claim to be one.
pub fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let pointer = |file: &Path| {
        let text = super::read_text(Some(file).filter(|file| file.is_file())?).ok()?;
        file.parent()?.join(text.trim().trim_start_matches("gitdir: ")).canonicalize().ok()
    };
    let data = pointer(&worktree.join(".git"))?;
    let main = data.ancestors().nth(3)?;
    let linked =
        data.parent()? == main.join(".git/worktrees") && pointer(&data.join("gitdir"))? == worktree.join(".git");
    linked.then(|| main.to_owned())
}

/// The repository that holds the working directory, else that directory.
pub fn default_asset() -> Result<PathBuf> {
    let here = working_directory()?;
    let top = checkout(&here).filter(|top| Some(*top) != user_home().as_deref());
    Ok(top.map_or_else(|| here.clone(), |top| main_checkout(top).unwrap_or_else(|| top.to_owned())))
}

/// What a git command prints, if it succeeds.
pub fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    let output = git.arg("-C").arg(folder).args(arguments).stdin(Stdio::null()).stderr(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// An asset's name in every clone: its repository's remote, `#`, and its path in the checkout.
pub fn origin(asset: &Path) -> Option<String> {
    let top = checkout(asset)?;
    let remotes = git(top, &["remote"])?;
    let remote = remotes.lines().find(|name| *name == "origin").or(remotes.lines().next())?;
    let url: Destination = git(top, &["remote", "get-url", "--", remote])?.parse().ok()?;
    Some(format!("{url}#{}", asset.strip_prefix(top).ok()?.display()))
}
