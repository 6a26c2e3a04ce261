//! The files that a call's arguments may name. No tool's options are relied on: any part of any argument may be a path.

use crate::model::{Code, Result};
use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

/// A path may start after one of these, as in `--field body=@notes.md` and `file://notes.md`.
const BEFORE: [&str; 7] = ["=", "@", ",", "\"", "'", "file://", "fileb://"];
/// A path may end before one of these, as in `app.zip#Label` and `a.yaml,b.yaml`.
const AFTER: [char; 7] = [',', '#', ';', '"', '\'', '}', ']'];
const MAX_PARTS: usize = 4096;

/// Each part of the arguments that may be a path. Too many to look at are an error.
pub fn parts_of(arguments: &[String]) -> Result<BTreeSet<&str>> {
    let mut parts = BTreeSet::new();
    for argument in arguments {
        let mut starts = vec![0];
        for mark in BEFORE {
            starts.extend(argument.match_indices(mark).map(|(at, _)| at + mark.len()));
        }
        if let Some(letters) = argument.strip_prefix('-') {
            // In `-dFnotes.md`, any of the letters may be the option that takes the rest.
            starts.extend(2..=1 + letters.bytes().take_while(u8::is_ascii_alphabetic).count());
        }
        for rest in starts.into_iter().filter_map(|start| argument.get(start..)) {
            parts.insert(rest);
            parts.extend(rest.split(AFTER).next());
            Code::Invalid.unless(
                parts.len() <= MAX_PARTS,
                "the arguments are too many to search for paths",
                "put long text in a file",
            )?;
        }
    }
    parts.remove("");
    Ok(parts)
}

/// The absolute path that a part stands for. Some tools expand `~` and `~name` themselves.
pub fn absolute(part: &str, folder: &Path, home: &Path) -> PathBuf {
    let (first, rest) = part.split_once('/').unwrap_or((part, ""));
    let is_name = |name: &str| {
        name.chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    if first.strip_prefix('~').is_some_and(is_name) {
        return home.join(rest.trim_start_matches('/'));
    }
    folder.join(part)
}

/// The path with each `..` taken out by its spelling alone, as Go and Python programs often do.
pub fn by_spelling(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

/// Whether a path is in a place, or has the place in it. Some tools expand wildcards themselves, so a name with one may be any name.
pub fn touches(path: &Path, place: &Path) -> bool {
    path.iter().zip(place).all(|(name, wanted)| {
        let name = name.to_string_lossy();
        match name.split_once(['*', '?', '[', '\\']) {
            Some((start, _)) => wanted.to_string_lossy().starts_with(start),
            None => *wanted == *name,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::{Path, absolute, by_spelling, parts_of, touches};

    #[test]
    fn a_place_is_found_however_an_argument_spells_it() {
        for (argument, is_found) in [
            ("~/.aws/credentials", true),
            ("~me//.aws", true),
            ("--body-file=../.aws/credentials", true),
            ("x=@/home/me/.aws/credentials", true),
            ("-dF/home/me/.aws/credentials", true),
            ("a.yaml,/home/me/.aws,b.yaml", true),
            ("Key={Body@=fileb:///home/me/.aws}", true),
            ("/home/*/.a?s/c*#label", true),
            ("/usr/../home", true),
            ("..", true),
            ("notes.md", false),
            ("/repos/a/b/issues?state=open", false),
            ("s3://home/me", false),
            ("~~gone~~ and ../.aws", false),
            (".[] | .name", false),
        ] {
            let arguments = [argument.to_owned()];
            let found = parts_of(&arguments).unwrap().into_iter().any(|part| {
                let path = absolute(part, "/home/me/site".as_ref(), "/home/me".as_ref());
                touches(&by_spelling(&path), Path::new("/home/me/.aws"))
            });
            assert_eq!(found, is_found, "{argument}");
        }
    }
}
