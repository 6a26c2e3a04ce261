//! The files that a wildcard matches. Where its exact meaning is in doubt, more are taken, never
//! fewer.

use super::word::WILDCARDS;
use crate::{
    classify::walker::{Walker, limits::MAX_MATCHES},
    model::Glob,
};
use std::path::{Path, PathBuf};
use wildmatch::WildMatch;

/// Reading this many names from a folder costs about one look at a file.
const NAMES_PER_LOOK: usize = 32;
/// Syntax that the glob library and the shell read differently.
const READ_DIFFERENTLY: [&str; 6] = ["{", "}", "\\", "[:", "[=", "[."];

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
        let is_read_alike = !READ_DIFFERENTLY
            .iter()
            .any(|syntax| pattern.contains(syntax));
        Self {
            exact: Some(Glob::new(pattern)).filter(|glob| is_read_alike && glob.is_wild()),
            loose: WildMatch::new(&loosened(pattern)),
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

/// The pattern with `*` for each `?`, and for all from its first `[` to its last `]`.
fn loosened(pattern: &str) -> String {
    let pattern = pattern.replace('?', "*");
    let Some((before, rest)) = pattern.split_once('[') else {
        return pattern;
    };
    let after = rest.rsplit(']').next().unwrap_or_default();
    format!("{before}*{after}")
}

impl Walker<'_> {
    /// The paths that an absolute pattern matches.
    pub fn wildcard_matches(&mut self, pattern: &Path) -> Vec<PathBuf> {
        self.work.multiplied = true;
        let mut paths = vec![PathBuf::new()];
        for component in pattern {
            let text = component.to_string_lossy();
            if text.contains(WILDCARDS) {
                paths = self.matches_in(&paths, &NamePattern::new(&text));
            } else {
                paths = paths.iter().map(|folder| folder.join(component)).collect();
            }
        }
        paths
    }

    fn matches_in(&mut self, folders: &[PathBuf], pattern: &NamePattern) -> Vec<PathBuf> {
        let mut matches = Vec::new();
        for folder in folders {
            if !self.charge_for_looks(1) {
                break;
            }
            let names = self.setting.machine.list(folder).unwrap_or_default();
            if !self.charge_for_looks(names.len() / NAMES_PER_LOOK) {
                break;
            }
            for name in names {
                if pattern.matches(&name.to_string_lossy()) {
                    matches.push(folder.join(name));
                }
            }
            if matches.len() > MAX_MATCHES {
                self.give_up();
                matches.truncate(MAX_MATCHES);
                break;
            }
        }
        matches
    }
}
