//! Where an action lands, in one spelling, and the globs that name such places.

use super::ids::text_type;
use std::{
    collections::HashMap,
    ffi::OsString,
    path::{Component, Path, PathBuf},
};
use url::Url;

text_type!(
    /// A host and path with no scheme, credentials or query; or an absolute path; or a bare name.
    Destination,
    "a destination such as github.com/acme/site",
    |text| normalise(&text)
);
text_type!(
    /// A destination in which `*` stands for any text up to a `/`, and `**` crosses it.
    DestinationPattern,
    "a destination such as github.com/acme/site or github.com/acme/*; the only wildcards are * and **",
    |text| normalise(&text).filter(|pattern| !text.contains(['?', '[', '{']) && is_glob(pattern))
);
text_type!(
    Exclusion,
    "a glob such as '*.pem', secrets/, '~/.ssh' or git.push: at most 256 bytes, with no ../, $VARIABLE or space at its ends",
    |text| {
        let plain = (1..=256).contains(&text.len())
            && !text.chars().any(char::is_control)
            && !text.contains("../")
            && !text.starts_with('$')
            && text.trim() == text;
        (plain && is_glob(&text)).then_some(text)
    }
);
text_type!(
    /// An absolute path with no `.` or `..` in it.
    AbsolutePath,
    "an absolute path of at most 4096 bytes",
    |text| (text.starts_with('/') && text.len() <= 4096 && !text.contains('\0')).then(|| tidy(&text))
);

impl AbsolutePath {
    /// Whether `path` is this one or lies under it.
    pub fn encloses(&self, path: &str) -> bool {
        Path::new(path).starts_with(&self.0)
    }
}

/// A glob in which `*` stops at `/`. Most are plain text, and those are not compiled.
pub struct Glob(String, Option<globset::GlobSet>);

const WILD: [char; 5] = ['*', '?', '[', '{', '\\'];

impl Glob {
    /// The characters that make a text a glob.
    pub const WILDCARDS: [char; 5] = WILD;

    pub fn new(pattern: &str) -> Self {
        let compiled = Some(pattern)
            .filter(|pattern| pattern.contains(WILD))
            .and_then(glob);
        Self(pattern.into(), compiled)
    }

    pub fn matches(&self, text: impl AsRef<Path>) -> bool {
        text.as_ref().as_os_str() == &*self.0
            || self.1.as_ref().is_some_and(|glob| glob.is_match(text))
    }

    pub fn is_wild(&self) -> bool {
        self.1.is_some()
    }

    /// The components before the first that has a wildcard.
    pub fn stem(&self) -> PathBuf {
        Self::stem_of(&self.0)
    }

    /// The stem of a glob that has not been compiled.
    pub fn stem_of(pattern: &str) -> PathBuf {
        pattern
            .split('/')
            .take_while(|component| !component.contains(WILD))
            .collect()
    }
}

/// Many globs that are tried in one pass. Each also matches its own text, so `[id].tsx` is that file too.
pub struct Globs {
    literal: HashMap<OsString, usize>,
    /// None if together they are too large to compile.
    wild: Option<globset::GlobSet>,
    /// For each glob in `wild`, its place among all of them.
    places: Vec<usize>,
}

impl Globs {
    /// Globs in which `*` stops at `/`.
    pub fn of_paths(patterns: impl IntoIterator<Item = String>) -> Self {
        Self::new(patterns, true)
    }

    /// Globs for single names. With no `/` to stop at, most need no regular expression.
    pub fn of_names(patterns: impl IntoIterator<Item = String>) -> Self {
        Self::new(patterns, false)
    }

    fn new(patterns: impl IntoIterator<Item = String>, stops_at_slash: bool) -> Self {
        let (mut literal, mut globs, mut places) = (HashMap::new(), Vec::new(), Vec::new());
        for (place, pattern) in patterns.into_iter().enumerate() {
            if pattern.contains(WILD)
                && let Ok(glob) = globset::GlobBuilder::new(&pattern)
                    .literal_separator(stops_at_slash)
                    .build()
            {
                globs.push(glob);
                places.push(place);
            }
            literal.entry(pattern.into()).or_insert(place);
        }
        Self {
            literal,
            wild: globset::GlobSet::new(globs).ok(),
            places,
        }
    }

    /// Whether all the globs could be compiled together.
    pub fn is_whole(&self) -> bool {
        self.wild.is_some()
    }

    /// Whether any of them matches.
    pub fn any_match(&self, text: &Path) -> bool {
        self.literal.contains_key(text.as_os_str())
            || self.wild.as_ref().is_some_and(|wild| wild.is_match(text))
    }

    /// The place of a glob that matches.
    pub fn first_match(&self, text: &Path) -> Option<usize> {
        if !self.any_match(text) {
            return None;
        }
        let by_wildcard = || self.places.get(*self.wild.as_ref()?.matches(text).first()?);
        self.literal
            .get(text.as_os_str())
            .or_else(by_wildcard)
            .copied()
    }
}

fn glob(pattern: &str) -> Option<globset::GlobSet> {
    globset::GlobSet::new([globset::GlobBuilder::new(pattern)
        .literal_separator(true)
        .build()
        .ok()?])
    .ok()
}

fn is_glob(pattern: &str) -> bool {
    // Stored terms are parsed on every use, and only nested braces can parse and then fail to compile.
    match pattern.matches('{').count() {
        0 | 1 => globset::Glob::new(pattern).is_ok(),
        _ => glob(pattern).is_some(),
    }
}

/// Takes `.` and `..` out of a path by its spelling alone.
pub fn tidy(path: &str) -> String {
    let mut tidy = PathBuf::new();
    for component in Path::new(path).components() {
        match component {
            Component::ParentDir => drop(tidy.pop()),
            Component::CurDir => {}
            other => tidy.push(other),
        }
    }
    tidy.to_string_lossy().into_owned()
}

/// What is stored is read through here again, so a spelling that would change once more is refused.
fn normalise(text: &str) -> Option<String> {
    respell(text).filter(|normal| normal == text || respell(normal).as_ref() == Some(normal))
}

fn respell(text: &str) -> Option<String> {
    let text = text.strip_prefix("file://").unwrap_or(text);
    if text.is_empty() || text.len() > 2048 || text.chars().any(char::is_control) {
        return None;
    }
    if text.starts_with('/') {
        return Some(tidy(text));
    }
    // Programs disagree on where such a URL's host ends.
    if text.contains(['\\', ' ']) {
        return None;
    }
    if !text.trim_start_matches('#').contains(['/', ':', '#', '?']) {
        return Some(text.to_ascii_lowercase());
    }
    let address = match text
        .split_once("://")
        .filter(|(scheme, _)| !scheme.contains(['/', '?', ':', '@']))
    {
        Some((_, address)) => address.to_owned(),
        None => scp_as_address(text).unwrap_or_else(|| text.to_owned()),
    };
    // Reading every scheme as https gives each the same host rules: lower case, punycode, no credentials.
    let mut url = Url::parse(&format!("https://{address}"))
        .ok()
        .filter(|_| !address.starts_with(['.', '/']))?;
    let usual = |port: &u16| {
        matches!(
            (text.split(':').next(), port),
            (Some("ssh"), 22) | (Some("http"), 80)
        )
    };
    let port = url
        .port()
        .filter(|port| !usual(port))
        .map(|port| format!(":{port}"))
        .unwrap_or_default();
    let mut path = url.path().to_owned();
    while let Some(plainer) = plainer(&path) {
        url.set_path(&plainer);
        path = url.path().trim_end_matches('/').to_owned();
    }
    Some(format!(
        "{}{port}{path}",
        url.host_str()?.trim_end_matches('.')
    ))
}

/// A path with one fewer of the spellings that a server reads past: `%61`, `//`, and `/` or `.git` at the end.
fn plainer(path: &str) -> Option<String> {
    let decoded = path.match_indices('%').find_map(|(at, _)| {
        let escape = path.get(at..at + 3)?;
        let plain = char::from(
            *base16ct::mixed::decode_vec(escape.get(1..)?)
                .ok()?
                .first()?,
        );
        (plain.is_ascii_alphanumeric() || "-._~/".contains(plain))
            .then(|| path.replace(escape, &plain.to_string()))
    });
    let stem = path
        .to_ascii_lowercase()
        .strip_suffix(".git")
        .and_then(|stem| path.get(..stem.len()))
        .or(path.strip_suffix('/'));
    decoded
        .or(path.contains("//").then(|| path.replace("//", "/")))
        .or(stem.map(str::to_owned))
}

/// `git@host:acme/site` as `host/acme/site`. `host:8080/x` has a port instead, and `user:password@host` a password.
fn scp_as_address(text: &str) -> Option<String> {
    let (host, path) = text
        .split_once(':')
        .filter(|(host, _)| !host.contains(['/', '[']))?;
    let first = path.split('/').next()?;
    let other = !host.contains('@')
        && (first.parse::<u16>().is_ok() || (first.contains('@') && !host.contains('.')));
    (!other).then(|| format!("{host}/{}", path.trim_start_matches('/')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_destination_gives_the_place_that_it_reaches() {
        for (text, expected) in [
            ("git@github.com:acme/site.git", "github.com/acme/site"),
            (
                "ssh://git@github.com:22/acme/site.git/",
                "github.com/acme/site",
            ),
            (
                "https://me:hunter2@GitHub.com./acme/site?token=1#top",
                "github.com/acme/site",
            ),
            ("me:hunter2@github.com/acme/site", "github.com/acme/site"),
            ("github.com/acme/x/../site", "github.com/acme/site"),
            (
                "https://github.com@evil.example/acme/site",
                "evil.example/acme/site",
            ),
            ("https://evil.example#@github.com/acme/site", "evil.example"),
            (
                "evil.example:x@github.com/acme/site",
                "evil.example/x@github.com/acme/site",
            ),
            ("evil.example/?https://github.com/acme/site", "evil.example"),
            ("https://g\u{456}thub.com/acme", "xn--gthub-n2e.com/acme"),
            ("evil.example#.github.com", "evil.example"),
            (
                "https://github.com//acme/%70rod.GIT",
                "github.com/acme/prod",
            ),
            (
                "github.com/acme/%2e%2e%2fevil%2Fx%20y",
                "github.com/evil/x%20y",
            ),
            ("#General", "#general"),
            ("localhost:8080/hook", "localhost:8080/hook"),
            ("file:///srv/git/../site.git", "/srv/site.git"),
            ("Ops@example.com", "ops@example.com"),
        ] {
            assert_eq!(normalise(text).as_deref(), Some(expected), "{text}");
            assert_eq!(
                normalise(expected).as_deref(),
                Some(expected),
                "{expected} must read back unchanged"
            );
        }
        for bad in [
            "",
            "https://github.com\\@evil.example/",
            "a b",
            "../site",
            "https:///x",
            "a\nb",
            &format!("a/{}", "{".repeat(1000)),
        ] {
            assert_eq!(normalise(bad), None, "{bad}");
        }
    }
}
