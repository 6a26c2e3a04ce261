//! The user's settings for git and for package managers, with only what holds no credential: an identity, mirrors and certificates.
//!
//! They are read from the home and from variables, and never from the project, which the agent can write.

use crate::{
    host::{self, git_config, paths},
    model::{AbsolutePath, HostPattern},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};
use url::Url;

/// Variables that name a mirror. They are passed on without the user and password in any address.
pub const MIRROR_VARIABLES: [&str; 12] = [
    "NPM_CONFIG_REGISTRY",
    "npm_config_registry",
    "YARN_NPM_REGISTRY_SERVER",
    "COREPACK_NPM_REGISTRY",
    "PIP_INDEX_URL",
    "PIP_EXTRA_INDEX_URL",
    "UV_DEFAULT_INDEX",
    "UV_INDEX",
    "UV_INDEX_URL",
    "UV_EXTRA_INDEX_URL",
    "GOPROXY",
    "GOSUMDB",
];
const GIT_KEYS: &str = r"^(user\.(name|email)|init\.defaultbranch|pull\.(rebase|ff)|push\.(default|autosetupremote|followtags)|fetch\.prune|core\.autocrlf|merge\.conflictstyle)$";

/// One file of settings, as the box gets it.
pub struct SettingsFile {
    pub name: &'static str,
    pub found_by: FoundBy,
    pub text: String,
    /// The certificate files that it names.
    pub certificates: Vec<String>,
}

/// How a program in the box finds a file of settings.
#[derive(Clone, Copy)]
pub enum FoundBy {
    Variable(&'static str),
    /// Cargo looks in each folder above the project, and so at the root.
    Path(&'static str),
}

/// The settings for the box. `writable` is what it will be able to change.
pub fn without_credentials(home: &Path, writable: &[AbsolutePath]) -> Vec<SettingsFile> {
    let mut files = package_managers(home);
    let text = git_identity(home, writable);
    files.push(SettingsFile {
        name: "gitconfig",
        found_by: FoundBy::Variable("GIT_CONFIG_SYSTEM"),
        text,
        certificates: Vec::new(),
    });
    files
}

/// The hosts of the mirrors that the user has set up.
pub fn mirror_hosts() -> BTreeSet<HostPattern> {
    let home = paths::user_home().unwrap_or_default();
    let mut texts: Vec<String> = package_managers(&home)
        .into_iter()
        .map(|file| file.text)
        .collect();
    texts.extend(
        MIRROR_VARIABLES
            .iter()
            .filter_map(|name| host::variable(name)),
    );
    let addresses = texts.iter().flat_map(|text| addresses_in(text));
    addresses
        .filter_map(|url| HostPattern::of_url(&url))
        .collect()
}

/// A text, without the user and password of any address in it.
pub fn without_logins(text: &str) -> String {
    let mut pieces = text.split("://");
    let mut before = pieces.next().unwrap_or_default();
    let mut cleaned = before.to_owned();
    for piece in pieces {
        // An SSH address needs its user, and has no password.
        let is_ssh = before.ends_with("ssh");
        // A password may have any other character, even one that parts the addresses in a list.
        let ends_host = |c: char| c.is_whitespace() || "/?#".contains(c);
        let authority = piece.trim_start_matches('/').split(ends_host).next();
        let login = authority.and_then(|it| it.rsplit_once('@'));
        cleaned += "://";
        match login {
            Some((login, _host)) if !is_ssh => {
                cleaned += &piece.replacen(&format!("{login}@"), "", 1)
            }
            Some(_) | None => cleaned += piece,
        }
        before = piece;
    }
    cleaned
}

fn addresses_in(text: &str) -> impl Iterator<Item = Url> {
    let words = text.split(|c: char| c.is_whitespace() || "\"',|".contains(c));
    words.filter_map(|word| {
        let written = word.get(word.find("http://").or_else(|| word.find("https://"))?..)?;
        Url::parse(written).ok()
    })
}

fn package_managers(home: &Path) -> Vec<SettingsFile> {
    let config = host::variable("XDG_CONFIG_HOME").map_or(home.join(".config"), Into::into);
    let cargo = host::variable("CARGO_HOME").map_or(home.join(".cargo"), Into::into);
    let read = |file: &Path| host::read_text(file).unwrap_or_default();
    let pip = [
        Path::new("/etc/pip.conf"),
        &home.join(".pip/pip.conf"),
        &config.join("pip/pip.conf"),
    ]
    .map(read);
    let pip_keys = ["index-url", "extra-index-url", "trusted-host", "cert"];
    let files = [
        lines(
            "npmrc",
            "NPM_CONFIG_GLOBALCONFIG",
            "",
            &read(&home.join(".npmrc")),
            &["registry", "cafile", "strict-ssl"],
        ),
        lines(
            "pip.conf",
            "PIP_CONFIG_FILE",
            "[global]\n",
            &pip.join("\n"),
            &pip_keys,
        ),
        lines(
            "goenv",
            "GOENV",
            "",
            &read(&config.join("go/env")),
            &["GOPROXY", "GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GOFLAGS"],
        ),
        tables(
            "uv.toml",
            FoundBy::Variable("UV_CONFIG_FILE"),
            &read(&config.join("uv/uv.toml")),
        ),
        tables(
            "cargo.toml",
            FoundBy::Path("/.cargo/config.toml"),
            &read(&cargo.join("config.toml")),
        ),
    ];
    files.into_iter().flatten().collect()
}

/// A file of `key = value` lines, with only these keys. The last value of each holds.
pub(super) fn lines(
    name: &'static str,
    variable: &'static str,
    heading: &str,
    text: &str,
    keys: &[&str],
) -> Option<SettingsFile> {
    let pairs = text
        .lines()
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| (key.trim(), value.trim()));
    let is_kept =
        |key: &str| keys.contains(&key) || (key.starts_with('@') && key.ends_with(":registry"));
    let kept: BTreeMap<_, _> = pairs.filter(|(key, _)| is_kept(key)).collect();
    if kept.is_empty() {
        return None;
    }
    let body: String = kept
        .iter()
        .map(|(key, value)| format!("{key}={}\n", without_logins(value)))
        .collect();
    let certificates = ["cafile", "cert"]
        .iter()
        .filter_map(|key| kept.get(key))
        .map(|path| (*path).into())
        .collect();
    Some(SettingsFile {
        name,
        found_by: FoundBy::Variable(variable),
        text: format!("{heading}{body}"),
        certificates,
    })
}

/// A TOML file, with only its registries and mirrors.
pub(super) fn tables(name: &'static str, found_by: FoundBy, text: &str) -> Option<SettingsFile> {
    let mut table: toml::Table = text.parse().ok()?;
    let cainfo = table
        .get("http")
        .and_then(|http| http.get("cainfo")?.as_str())
        .map(str::to_owned);
    table.retain(|key, _| {
        [
            "source",
            "registries",
            "index",
            "index-url",
            "extra-index-url",
            "native-tls",
        ]
        .contains(&key)
    });
    for (_, registry) in table
        .get_mut("registries")
        .and_then(toml::Value::as_table_mut)
        .into_iter()
        .flatten()
    {
        registry
            .as_table_mut()?
            .retain(|key, _| key == "index" || key == "protocol");
    }
    if let Some(cainfo) = &cainfo {
        table.insert(
            "http".into(),
            toml::Table::from_iter([("cainfo".into(), cainfo.clone().into())]).into(),
        );
    }
    let text = without_logins(&toml::to_string(&table).ok()?);
    (!table.is_empty()).then(|| SettingsFile {
        name,
        found_by,
        text,
        certificates: Vec::from_iter(cainfo),
    })
}

/// The user's name, address and a few habits, as git's own settings have them. Without git there are none.
fn git_identity(home: &Path, writable: &[AbsolutePath]) -> String {
    // Run in the project, git also follows an `includeIf` that gives that project another identity.
    let folder = writable.first().map_or(home, |asset| asset.as_path());
    let question = [
        "config",
        "--global",
        "--includes",
        "--null",
        "--get-regexp",
        GIT_KEYS,
    ];
    let listing = host::ask_git(folder, &question).unwrap_or_default();
    git_config::text(git_config::entries(&listing))
}
