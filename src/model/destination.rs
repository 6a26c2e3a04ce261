//! Where an action lands, in one spelling.

use super::{glob::is_glob, ids::text_type};
use std::path::{Component, Path, PathBuf};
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
    /// The same, for the file system.
    pub fn as_path(&self) -> &Path {
        Path::new(&self.0)
    }

    /// Whether `path` is this one or lies under it.
    pub fn encloses(&self, path: &str) -> bool {
        Path::new(path).starts_with(&self.0)
    }
}

/// Takes `.` and `..` out of a path by its spelling alone.
pub fn tidy(path: &str) -> String {
    let mut tidy = PathBuf::new();
    for component in Path::new(path).components() {
        match component {
            Component::ParentDir => {
                tidy.pop();
            }
            Component::CurDir => {}
            other => tidy.push(other),
        }
    }
    tidy.to_string_lossy().into_owned()
}

/// The one spelling of a destination. A stored one is parsed again when it is read, so text is refused if a second
/// pass would change it once more.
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
        // In a URL the host stays whatever follows. A plain name such as `staging/../prod` could be read either way.
        None if climbs_out_of_first_name(text) => return None,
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

fn climbs_out_of_first_name(text: &str) -> bool {
    let text = text.to_lowercase().replace("%2e", ".").replace("%2f", "/");
    let mut depth = 0;
    text.split('/').skip(1).any(|name| {
        match name {
            ".." => depth -= 1,
            "." | "" => {}
            _ => depth += 1,
        }
        depth < 0
    })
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
            "staging/../prod/web",
            "staging/a/%2e%2e/%2E%2E/prod",
            "https:///x",
            "a\nb",
            &format!("a/{}", "{".repeat(1000)),
        ] {
            assert_eq!(normalise(bad), None, "{bad}");
        }
    }
}
