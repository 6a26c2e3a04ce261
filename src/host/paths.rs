//! Paths as the file system will follow them, and the repositories that hold them.

use crate::model::{AbsolutePath, Code, Destination, Explain, Result};
use nix::unistd::{User, getuid};
use std::{
    io::Read,
    path::{Component, Path, PathBuf},
    process::{ChildStdout, Command, Stdio},
    sync::mpsc,
    time::Duration,
};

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

const MAX_PATH_BYTES: usize = 4096;
const MAX_GIT_BYTES: u64 = 16 << 20;
const GIT_PATIENCE: Duration = Duration::from_secs(10);
const MAX_LINKS: usize = 40;

/// Where the system would arrive, following links and `..` in order. The end need not exist yet.
pub fn resolve(path: &Path) -> Result<AbsolutePath> {
    resolve_following(path, |_| true)
}

/// The same, following only the links that `is_followed` picks.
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
    let path = Path::new(&**path);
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

/// The main checkout of a linked worktree. It must point back, or any folder could claim to be one.
pub fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let pointer = |file: &Path| {
        let text = super::reading::read_text(Some(file).filter(|file| file.is_file())?).ok()?;
        file.parent()?
            .join(text.trim().trim_start_matches("gitdir: "))
            .canonicalize()
            .ok()
    };
    let data = pointer(&worktree.join(".git"))?;
    let main = data.ancestors().nth(3)?;
    let linked = data.parent()? == main.join(".git/worktrees")
        && pointer(&data.join("gitdir"))? == worktree.join(".git");
    linked.then(|| main.to_owned())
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

/// What a git command prints, if it succeeds.
pub fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    // An agent can write in the checkout, so a `git` that lies there is not run.
    let writable = Vec::from_iter(
        absolute(checkout(folder).unwrap_or(folder))
            .ok()
            .filter(|top| &**top != "/"),
    );
    let mut git = Command::new(super::programs::find("git", &writable)?);
    // Even a question can make git run a program that the repository names: to watch its files, or to fetch a missing object.
    git.args(["-c", "core.fsmonitor=false"])
        .env("GIT_ALLOW_PROTOCOL", "")
        .env("GIT_NO_LAZY_FETCH", "1");
    git.arg("-C").arg(folder).args(arguments);
    let mut child = git
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let printed = child.stdout.take().and_then(read_in_time);
    if printed.is_none() {
        let _ = child.kill();
    }
    let status = child.wait().ok()?;
    printed
        .filter(|_| status.success())
        .map(|printed| String::from_utf8_lossy(&printed).trim().to_owned())
}

/// A repository can make git wait for ever, as on a pipe in place of one of its files.
fn read_in_time(stdout: ChildStdout) -> Option<Vec<u8>> {
    let (tell, told) = mpsc::channel();
    let read = move || {
        let mut printed = Vec::new();
        let is_whole = stdout
            .take(MAX_GIT_BYTES)
            .read_to_end(&mut printed)
            .is_ok_and(|count| (count as u64) < MAX_GIT_BYTES);
        let _ = tell.send(is_whole.then_some(printed));
    };
    std::thread::Builder::new().spawn(read).ok()?;
    told.recv_timeout(GIT_PATIENCE).ok()?
}

/// An asset's name in every clone: its repository's remote, `#`, and its path in the checkout.
pub fn origin(asset: &Path) -> Option<String> {
    let top = checkout(asset)?;
    let remotes = git(top, &["remote"])?;
    let remote = remotes
        .lines()
        .find(|name| *name == "origin")
        .or(remotes.lines().next())?;
    let url: Destination = git(top, &["remote", "get-url", "--", remote])?
        .parse()
        .ok()?;
    Some(format!("{url}#{}", asset.strip_prefix(top).ok()?.display()))
}
