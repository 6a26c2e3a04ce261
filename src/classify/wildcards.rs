//! The files that a wildcard matches. Where its exact meaning is in doubt, more are taken, never fewer.

use super::{limits::MAX_MATCHES, walk::Walker};
use crate::model::Glob;
use std::path::{Path, PathBuf};
use wildmatch::WildMatch;

/// Reading this many names from a folder costs about one look at a file.
const NAMES_PER_LOOK: usize = 32;

/// One component of a path, with a wildcard in it.
struct NamePattern {
    /// Set if the glob library reads the pattern as the shell does.
    exact: Option<Glob>,
    /// Matches all that the shell would, and perhaps more.
    loose: WildMatch,
    matches_hidden: bool,
}

impl NamePattern {
    fn new(pattern: &str) -> Self {
        let is_read_alike = !["{", "}", "\\", "[:", "[=", "[."]
            .iter()
            .any(|syntax| pattern.contains(syntax));
        let without_sets = match pattern.split_once('[') {
            Some((before, rest)) => format!(
                "{before}*{}",
                rest.rsplit_once(']').map_or(rest, |(_, after)| after)
            ),
            None => pattern.to_owned(),
        };
        Self {
            exact: Some(Glob::new(pattern)).filter(|glob| is_read_alike && glob.is_wild()),
            loose: WildMatch::new(&without_sets.replace('?', "*")),
            matches_hidden: pattern.starts_with('.'),
        }
    }

    fn matches(&self, name: &str) -> bool {
        if name.starts_with('.') && !self.matches_hidden {
            return false;
        }
        match &self.exact {
            // The library counts bytes where the shell counts characters.
            Some(exact) if name.is_ascii() => exact.matches(name),
            _ => self.loose.matches(name),
        }
    }
}

impl Walker<'_> {
    pub fn matches(&mut self, pattern: &Path) -> Vec<PathBuf> {
        self.multiplied = true;
        let mut paths = vec![PathBuf::new()];
        for name in pattern {
            let text = name.to_string_lossy();
            paths = match text.contains(['*', '?', '[']) {
                true => self.matches_in(&paths, &NamePattern::new(&text)),
                false => paths.iter().map(|folder| folder.join(name)).collect(),
            };
        }
        paths
    }

    fn matches_in(&mut self, folders: &[PathBuf], pattern: &NamePattern) -> Vec<PathBuf> {
        let mut matches = Vec::new();
        for folder in folders {
            if !self.may_look(1) {
                break;
            }
            let names = self.setting.machine.list(folder).unwrap_or_default();
            if !self.may_look(names.len() / NAMES_PER_LOOK) {
                break;
            }
            let matching = names
                .iter()
                .filter(|name| pattern.matches(&name.to_string_lossy()));
            matches.extend(matching.map(|name| folder.join(name)));
            if matches.len() > MAX_MATCHES {
                self.give_up();
                matches.truncate(MAX_MATCHES);
                break;
            }
        }
        matches
    }
}
