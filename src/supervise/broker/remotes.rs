//! The remotes that the assets have before the run begins. The broker knows no others.

use crate::{
    client::supervisor_socket::{Direction, GitCall},
    host::{ask_git, ask_git_without_user_settings, git_config, paths, worktrees},
    model::{AbsolutePath, Destination},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

/// A project with more repositories than this has the broker for the first of them.
const MAX_REPOSITORIES: usize = 50;
const SCHEMES: [&str; 6] = ["ssh", "git+ssh", "ssh+git", "https", "http", "git"];
/// The settings that say how to reach a remote, and as whom.
const TRANSPORT_KEYS: [&str; 4] = ["credential.", "http.", "ssh.", "core.sshcommand"];

/// The assets' repositories and their checked-out submodules.
#[derive(Default)]
pub struct Remotes {
    pub(super) repositories: Vec<Repository>,
    /// What the person should know before the run begins.
    pub warnings: BTreeSet<String>,
}

pub(super) struct Repository {
    /// The git folder that all its worktrees share.
    pub git_folder: PathBuf,
    pub routes: Vec<Route>,
}

/// One address of one remote, for fetching or for pushing.
pub struct Route {
    pub(super) remote_name: String,
    direction: Direction,
    /// The address as git in the box reads it.
    spelled: String,
    /// The address after the user's own rewrites, which may have added a credential.
    pub(super) url: String,
    /// The same with no credential, as the signed terms have it.
    pub destination: Destination,
    /// The top of the checkout whose remote it is.
    pub checkout: AbsolutePath,
    /// `sha1` or `sha256`.
    pub(super) object_format: String,
    /// What the user's own config adds for this repository alone, through an `includeIf`.
    pub(super) settings: Vec<(String, String)>,
    pub(super) uses_lfs: bool,
}

impl Remotes {
    /// Reads each asset's remotes. `writable` is all that the box will be able to change.
    pub fn of(assets: &[AbsolutePath], writable: &[AbsolutePath]) -> Self {
        let mut remotes = Self::default();
        let mut checkouts: Vec<PathBuf> = assets.iter().map(|asset| (&**asset).into()).collect();
        let mut seen = BTreeSet::new();
        while let Some(checkout) = checkouts.pop() {
            if !checkout.join(".git").exists() || !seen.insert(checkout.clone()) {
                continue;
            }
            if seen.len() > MAX_REPOSITORIES {
                remotes.warnings.insert(format!(
                    "git reaches the remotes of only {MAX_REPOSITORIES} repositories and submodules"
                ));
                break;
            }
            remotes.add(&checkout, writable);
            checkouts.extend(submodules(&checkout));
        }
        remotes
    }

    /// Where they lead, for the signed terms.
    pub fn destinations(&self) -> BTreeSet<Destination> {
        let routes = self.repositories.iter().flat_map(|found| &found.routes);
        routes.map(|route| route.destination.clone()).collect()
    }

    /// The route that git in the box asks for, if there was such a one before the run.
    pub fn route(&self, call: &GitCall) -> Option<&Route> {
        let mut routes = self.repositories.get(call.repository)?.routes.iter();
        routes.find(|route| route.direction == call.direction && route.spelled == call.url)
    }

    fn add(&mut self, checkout: &Path, writable: &[AbsolutePath]) -> Option<()> {
        let question = ["remote", "--verbose"];
        let for_the_user = addresses(&ask_git(checkout, &question)?);
        if for_the_user.is_empty() {
            return None;
        }
        // The box has none of the user's rewrites of addresses.
        let for_the_box = addresses(&ask_git_without_user_settings(checkout, &question)?);
        let (git_folder, object_format) = git_folder_and_format(checkout)?;
        let settings = settings_for(checkout);
        let own_settings = ask_git(checkout, &["config", "--local", "--name-only", "--list"])?;
        if own_settings
            .lines()
            .any(|key| key.ends_with(".extraheader"))
        {
            self.warn_of_credential(&git_folder);
        }

        let mut routes = Vec::new();
        for (key, spellings) in for_the_box {
            let urls = for_the_user.get(&key).into_iter().flatten();
            for (spelled, url) in spellings.into_iter().zip(urls) {
                if login_in(&spelled).is_some_and(|login| login.contains(':')) {
                    self.warn_of_credential(&git_folder);
                }
                let Some(url) = brokered_url(url, checkout, writable) else {
                    continue;
                };
                let Ok(destination) = url.parse() else {
                    continue;
                };
                routes.push(Route {
                    remote_name: key.0.clone(),
                    direction: key.1,
                    spelled,
                    url,
                    destination,
                    checkout: paths::absolute(checkout).ok()?,
                    object_format: object_format.clone(),
                    settings: settings.clone(),
                    uses_lfs: git_folder.join("lfs").is_dir(),
                });
            }
        }
        self.repositories.push(Repository { git_folder, routes });
        Some(())
    }

    fn warn_of_credential(&mut self, git_folder: &Path) {
        self.warnings.insert(format!(
            "{}/config seems to hold a credential, which the box can read; move it to a credential helper",
            git_folder.display()
        ));
    }
}

impl Route {
    /// Text that git printed outside, without the credential that the address may hold.
    pub(super) fn without_login(&self, text: &str) -> String {
        match login_in(&self.url) {
            Some(login) => text.replace(&format!("{login}@"), ""),
            None => text.into(),
        }
    }
}

/// What stands before the `@` of an HTTP address.
fn login_in(url: &str) -> Option<&str> {
    let rest = url
        .strip_prefix("https://")
        .or(url.strip_prefix("http://"))?;
    let (login, _host) = rest.split('/').next()?.rsplit_once('@')?;
    Some(login)
}

/// The lines of `git remote --verbose`, by remote and direction.
pub(super) fn addresses(listing: &str) -> BTreeMap<(String, Direction), Vec<String>> {
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, rest) in listing.lines().filter_map(|line| line.split_once('\t')) {
        // A partial clone's filter follows `(fetch)`.
        let (url, direction) = match (rest.strip_suffix(" (push)"), rest.rsplit_once(" (fetch)")) {
            (Some(url), _) => (url, Direction::Push),
            (None, Some((url, _))) => (url, Direction::Fetch),
            (None, None) => continue,
        };
        found
            .entry((name.to_owned(), direction))
            .or_default()
            .push(url.to_owned());
    }
    found
}

fn git_folder_and_format(repository: &Path) -> Option<(PathBuf, String)> {
    let question = ["rev-parse", "--show-object-format", "--git-common-dir"];
    let answer = ask_git(repository, &question)?;
    let (format, folder) = answer.split_once('\n')?;
    Some((repository.join(folder).canonicalize().ok()?, format.into()))
}

/// The staging repository lies elsewhere, so a condition such as `gitdir:~/work/` would not hold for it.
fn settings_for(checkout: &Path) -> Vec<(String, String)> {
    let in_folder = |folder: &Path| {
        ask_git(
            folder,
            &["config", "--global", "--includes", "--list", "-z"],
        )
        .unwrap_or_default()
    };
    let here = in_folder(checkout);
    if !git_config::entries(&here).any(|(key, _)| key.starts_with("includeif.")) {
        return Vec::new();
    }
    let anywhere = in_folder(Path::new("/"));
    let holds_anywhere: Vec<_> = git_config::entries(&anywhere).collect();
    git_config::entries(&here)
        .filter(|entry| !holds_anywhere.contains(entry))
        .filter(|(key, _)| TRANSPORT_KEYS.iter().any(|start| key.starts_with(start)))
        .map(|(key, value)| (key.into(), value.unwrap_or("true").into()))
        .collect()
}

fn submodules(checkout: &Path) -> Vec<PathBuf> {
    if !checkout.join(".gitmodules").is_file() {
        return Vec::new();
    }
    let question = [
        "config",
        "--file=.gitmodules",
        "-z",
        "--get-regexp",
        r"^submodule\..*\.path$",
    ];
    let listing = ask_git(checkout, &question).unwrap_or_default();
    git_config::entries(&listing)
        .filter_map(|(_, path)| checkout.join(path?).canonicalize().ok())
        // An earlier run may have written that file, so it cannot name a repository elsewhere.
        .filter(|path| path.starts_with(checkout))
        .collect()
}

/// The address to use outside the box, unless using it would run a program that the address or the box chooses.
pub(super) fn brokered_url(
    url: &str,
    checkout: &Path,
    writable: &[AbsolutePath],
) -> Option<String> {
    let before_path = url.split('/').next()?;
    // `NAME::ADDRESS` names a helper program. In an IPv6 address, the `::` comes after a `[`.
    let names_a_helper = before_path.split('[').next()?.contains("::");
    if url.starts_with('-') || names_a_helper {
        return None;
    }
    match url.split_once("://") {
        Some(("file", path)) => local_remote(Path::new(path), writable),
        Some((scheme, _)) => SCHEMES.contains(&scheme).then(|| url.into()),
        None if before_path.contains(':') => Some(url.into()),
        None => local_remote(&checkout.join(url), writable),
    }
}

/// Git runs a local remote's hooks. One that the box can write needs no broker, and must not have one.
fn local_remote(path: &Path, writable: &[AbsolutePath]) -> Option<String> {
    let with_suffix = PathBuf::from(format!("{}.git", path.display()));
    let real = path.canonicalize().or(with_suffix.canonicalize()).ok()?;
    let (git_folder, _) = git_folder_and_format(&real)?;
    let is_writable = writable.iter().any(|folder| {
        let folder = folder.as_path();
        real.starts_with(folder)
            || git_folder.starts_with(folder)
            || folder.starts_with(&git_folder)
    });
    // A worktree shares its hooks with the checkout that it was made from.
    let is_shared = writable
        .iter()
        .filter_map(|folder| worktrees::main_checkout(folder.as_path()))
        .any(|main| git_folder.starts_with(main));
    if is_writable || is_shared {
        return None;
    }
    real.into_os_string().into_string().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_names_a_program_is_not_brokered() {
        for (url, is_brokered) in [
            ("git@github.com:acme/site.git", true),
            ("ssh://git@[::1]:2222/site", true),
            ("[::1]:site", true),
            ("https://github.com/acme/site", true),
            ("ext::sh -c id", false),
            ("ext::sh -c id [", false),
            ("hg::https://example.com/site", false),
            ("s3://bucket/site", false),
            ("-oProxyCommand=id:site", false),
            ("no/such/folder", false),
        ] {
            let brokered = brokered_url(url, Path::new("/nowhere"), &[]);
            assert_eq!(brokered.is_some(), is_brokered, "{url}");
        }
    }
}
