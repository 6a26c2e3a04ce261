//! Paths as the file system will follow them, and the repositories that hold them.

use super::worktrees::main_checkout;
use crate::model::{AbsolutePath, Code, Explain, Result};
use nix::unistd::{User, getuid};
use std::path::{Component, Path, PathBuf};

const MAX_PATH_BYTES: usize = 4096;
const MAX_LINKS: usize = 40;

/// This process's working directory.
pub fn working_directory() -> Result<PathBuf> {
    std::env::current_dir().explain(
        Code::Invalid,
        "cannot read the working directory",
        "change to one that exists",
    )
}

/// The folder that HOME names, with links followed.
pub fn user_home() -> Option<PathBuf> {
    std::env::home_dir().map(|home| home.canonicalize().unwrap_or(home))
}

/// Where HOME leads. Whoever starts this process chooses it.
pub fn caller_home() -> Option<AbsolutePath> {
    absolute(&user_home()?).ok()
}

/// Where this account's home leads. No variable can move it.
pub fn account_home() -> Option<AbsolutePath> {
    resolve(&home_of(None)?).ok()
}

/// Both of those, for an exclusion's `~` to stand for.
pub fn homes() -> Vec<AbsolutePath> {
    caller_home().into_iter().chain(account_home()).collect()
}

/// The name of the account that runs us, or nothing if the system has none for it.
pub fn login_name() -> String {
    User::from_uid(getuid())
        .ok()
        .flatten()
        .map(|account| account.name)
        .unwrap_or_default()
}

/// The home that the system records for a user, or else for the one who runs us.
pub fn home_of(user: Option<&str>) -> Option<PathBuf> {
    let account = match user {
        Some(name) => User::from_name(name),
        None => User::from_uid(getuid()),
    };
    Some(account.ok()??.dir)
}

/// A path as it is spelled, with no link followed.
pub fn absolute(path: &Path) -> Result<AbsolutePath> {
    let text = path.to_str().ok_or("its name is not UTF-8");
    text.and_then(str::parse)
        .explain(Code::Invalid, path.display(), "use another path")
}

/// Where the system would arrive, following links and `..` in order. The end need not exist yet.
pub fn resolve(path: &Path) -> Result<AbsolutePath> {
    resolve_following(path, |_| true)
}

/// A path as it is spelled, and with its links followed.
pub fn both_names(path: &Path) -> impl Iterator<Item = AbsolutePath> + use<> {
    [absolute(path), resolve(path)].into_iter().flatten()
}

/// Like `resolve`, following only the links that `is_followed` picks.
pub fn resolve_following(path: &Path, is_followed: impl Fn(&Path) -> bool) -> Result<AbsolutePath> {
    let (mut real, mut rest, mut links) = (PathBuf::new(), path.to_owned(), 0);
    loop {
        let mut components = rest.components();
        let Some(next) = components.next() else {
            return absolute(&real);
        };
        match next {
            Component::ParentDir => {
                real.pop();
            }
            Component::CurDir => {}
            other => real.push(other),
        }
        rest = components.as_path().to_owned();
        // The system cannot be asked whether a longer path is a link, though it can follow one there.
        let cause = format_args!("{} leads to a path that is too long", path.display());
        Code::Invalid.unless(
            real.as_os_str().len() < MAX_PATH_BYTES,
            cause,
            "use another path",
        )?;
        if is_followed(&real)
            && let Ok(target) = real.read_link()
        {
            links += 1;
            let cause = format_args!("{} goes through too many links", path.display());
            Code::Invalid.unless(links <= MAX_LINKS, cause, "name the file itself")?;
            real.pop();
            rest = target.join(rest);
        }
    }
}

/// For a path in a linked worktree, the same path in the main checkout.
pub fn in_main(path: &AbsolutePath) -> Option<AbsolutePath> {
    let path = path.as_path();
    let top = checkout(path)?;
    absolute(&main_checkout(top)?.join(path.strip_prefix(top).ok()?)).ok()
}

/// A destination on this machine is a path like any other, so its links are followed too.
pub fn followed<D: std::str::FromStr + std::ops::Deref<Target = str>>(destination: D) -> D {
    let real = Some(Path::new(&*destination))
        .filter(|path| path.is_absolute())
        .and_then(|path| resolve(path).ok());
    real.and_then(|real| real.parse().ok())
        .unwrap_or(destination)
}

/// A folder that exists, with links followed.
pub fn asset(path: &Path) -> Result<AbsolutePath> {
    let hint = "pass a folder that exists as --asset";
    let real = path.canonicalize().explain(
        Code::Invalid,
        format_args!("asset {}", path.display()),
        hint,
    )?;
    Code::Invalid.unless(
        real.is_dir(),
        format_args!("asset {} is not a folder", path.display()),
        hint,
    )?;
    absolute(&real)
}

/// The top of the checkout that holds `path`.
pub fn checkout(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The checkout that holds the working directory, else that directory. A repository of dotfiles is no project.
pub fn this_checkout() -> Result<PathBuf> {
    let here = working_directory()?;
    let top = checkout(&here).filter(|top| Some(*top) != user_home().as_deref());
    Ok(top.unwrap_or(&here).to_owned())
}

/// The same, but for a linked worktree its main checkout, which covers all its worktrees.
pub fn default_asset() -> Result<PathBuf> {
    let top = this_checkout()?;
    Ok(main_checkout(&top).unwrap_or(top))
}
