//! Fills a policy's templates from an MCP call's arguments. Whatever a server could read in another way is refused.

use crate::model::{Code, Destination, Error, MAX_ACTS, Piece, Result, Template};
use serde_json::{Map, Value};
use std::{fmt::Display, path::PathBuf};

/// No path or destination is longer.
const MAX_VALUE_BYTES: usize = 4096;

/// The paths that a template stands for in this call.
pub fn paths(template: &Template, arguments: &Value) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    // Many servers drop a folder when an absolute path is joined to it.
    for path in fill(template, arguments, |value| !value.starts_with(['/', '~']))? {
        if !is_plain_path(&path) {
            return Err(Code::Invalid.because(
                format_args!("servers differ on where `{path:.200}` leads"),
                "give an absolute path, with no `..` or `\\` in it, and no space or quote at its end",
            ));
        }
        paths.push(path.into());
    }
    Ok(paths)
}

/// A server has a working directory of its own. Some take `..` out before they follow links, and some trim a path's end.
fn is_plain_path(path: &str) -> bool {
    let may_be_trimmed = |c: char| c.is_whitespace() || "\"'\u{feff}".contains(c);
    path.starts_with('/')
        && !path.split('/').any(|name| name == "..")
        && !path.contains(|c: char| c == '\\' || c.is_control())
        && !path.trim_end_matches(['/', '.']).ends_with(may_be_trimmed)
}

/// The destinations that a template stands for in this call.
pub fn destinations(template: &Template, arguments: &Value) -> Result<Vec<Destination>> {
    // Any of these would change or hide the rest of the template, once it is read as an address.
    let stays_in_place = |value: &str| {
        !value.contains(['?', '#', '%'])
            && !value.split('/').any(|name| matches!(name, "" | "." | ".."))
    };
    let mut destinations = Vec::new();
    for text in fill(template, arguments, stays_in_place)? {
        let unreadable = |_| unusable(format_args!("`{text:.200}` is not a destination"));
        destinations.push(text.parse().map_err(unreadable)?);
    }
    Ok(destinations)
}

/// One text for each way to choose from the lists among the arguments.
/// `may_follow` says whether a value can stand after other text.
fn fill(
    template: &Template,
    arguments: &Value,
    may_follow: impl Fn(&str) -> bool,
) -> Result<Vec<String>> {
    let mut texts = vec![String::new()];
    for (place, piece) in template.pieces().into_iter().enumerate() {
        let endings = match piece {
            Piece::Text(text) => vec![text.to_owned()],
            Piece::Argument(name) => {
                let values = values_of(name, arguments)?;
                if place > 0 && !values.iter().all(|value| may_follow(value)) {
                    let cause = format_args!("the argument `{name}` does not fit into {template}");
                    return Err(unusable(cause));
                }
                values
            }
        };
        check_count(texts.len().saturating_mul(endings.len()))?;
        let mut longer = Vec::new();
        for text in &texts {
            longer.extend(endings.iter().map(|ending| format!("{text}{ending}")));
        }
        texts = longer;
    }
    Ok(texts)
}

/// Refuses a call that names more places than one request can hold.
pub fn check_count(places: usize) -> Result<()> {
    let cause = format_args!("a call names at most {MAX_ACTS} places");
    Code::Invalid.unless(places <= MAX_ACTS, cause, "split it")
}

/// The values of the argument with this dotted name. There is at least one.
fn values_of(name: &str, arguments: &Value) -> Result<Vec<String>> {
    let missing = || {
        unusable(format_args!(
            "the policy judges this call by its argument `{name}`, which is missing, empty, too long or not text"
        ))
    };
    let mut found = vec![arguments];
    for key in name.split('.') {
        let mut inner = Vec::new();
        for value in found {
            let object = value.as_object().ok_or_else(missing)?;
            if let Some(other) = look_alike(object, key) {
                let cause = format_args!("a server could take `{other:.64}` for `{key}`");
                return Err(unusable(cause));
            }
            match object.get(key).ok_or_else(missing)? {
                Value::Array(items) if items.is_empty() => return Err(missing()),
                Value::Array(items) => inner.extend(items),
                one => inner.push(one),
            }
            check_count(inner.len())?;
        }
        found = inner;
    }
    let as_text = |value: &Value| match value {
        Value::String(text) if (1..=MAX_VALUE_BYTES).contains(&text.len()) => Ok(text.clone()),
        Value::Number(number) if !number.is_f64() => Ok(number.to_string()),
        _ => Err(missing()),
    };
    found.into_iter().map(as_text).collect()
}

/// Another key of this object that a lenient parser would take for `key`.
pub fn look_alike<'a>(object: &'a Map<String, Value>, key: &str) -> Option<&'a String> {
    // In JavaScript, a copy of the object can inherit any key from `__proto__`.
    let mut others = object.keys().filter(|other| *other != key);
    others.find(|other| reads_as(other, key) || *other == "__proto__")
}

/// Whether two names are one to a parser that ignores letter case and punctuation, or stops at a NUL.
pub fn reads_as(one: &str, other: &str) -> bool {
    letters_of(one).eq(letters_of(other))
}

/// Going through upper case makes `ſ` an `s`, as Go's parser does.
fn letters_of(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .take_while(|c| *c != '\0')
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .filter(|c| c.is_alphanumeric())
}

fn unusable(cause: impl Display) -> Error {
    Code::Invalid.because(cause, "correct the arguments, and call it again")
}

#[cfg(test)]
mod tests {
    use super::{destinations, paths};
    use serde_json::json;

    #[test]
    fn a_template_gives_each_path_or_refuses_the_call() {
        for (template, arguments, expected) in [
            ("{path}", json!({ "path": "/a/b c" }), "/a/b c"),
            ("{paths}", json!({ "paths": ["/a", "/b"] }), "/a,/b"),
            (
                "{f.to}",
                json!({ "f": [{ "to": "/a" }, { "to": "/b" }] }),
                "/a,/b",
            ),
            ("/notes/{n}.md", json!({ "n": 7 }), "/notes/7.md"),
            ("/notes/{n}", json!({ "n": "/etc/passwd" }), "refused"),
            ("{f.to}", json!({ "f": [{ "to": "/a" }, {}] }), "refused"),
            ("{path}", json!({}), "refused"),
            ("{path}", json!(null), "refused"),
            ("{path}", json!({ "path": [] }), "refused"),
            ("{path}", json!({ "path": [["/a"]] }), "refused"),
            ("{path}", json!({ "path": "a" }), "refused"),
            ("{path}", json!({ "path": "~/a" }), "refused"),
            ("{path}", json!({ "path": "/a/link/../b" }), "refused"),
            ("{path}", json!({ "path": "/a/.env " }), "refused"),
            ("{path}", json!({ "path": "/a/.env\"/." }), "refused"),
            ("{path}", json!({ "path": "/a/.env\u{0}x" }), "refused"),
            ("{path}", json!({ "path": "/a", "PATH": "/b" }), "refused"),
            (
                "{paths}",
                json!({ "paths": "/a", "path\u{17f}": "/b" }),
                "refused",
            ),
            ("{paths}", json!({ "paths": vec!["/a"; 1001] }), "refused"),
        ] {
            let found = match paths(&template.parse().unwrap(), &arguments) {
                Ok(paths) => paths
                    .iter()
                    .map(|path| path.display().to_string())
                    .collect(),
                Err(_) => vec!["refused".to_owned()],
            };
            assert_eq!(found.join(","), expected, "{template} {arguments}");
        }
    }

    #[test]
    fn an_argument_cannot_move_or_hide_the_rest_of_a_destination() {
        let template = "github.com/{owner}/{repo}".parse().unwrap();
        let of = |owner, repo| destinations(&template, &json!({ "owner": owner, "repo": repo }));
        assert_eq!(&*of("acme", "site.git").unwrap()[0], "github.com/acme/site");
        for (owner, repo) in [
            ("acme/site#", "prod"),
            ("acme/site?", "prod"),
            ("evil", "../acme/site"),
            ("evil", "%2e%2e/acme/site"),
            ("acme", ""),
            ("acme", "a b"),
        ] {
            assert!(of(owner, repo).is_err(), "{owner} {repo}");
        }
    }
}
