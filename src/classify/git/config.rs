//! A repository's settings, as git lists them.

use crate::model::covers;

/// Keys and values in the order that git reads them. Sections and names are in lower case.
#[derive(Default)]
pub struct GitConfig(pub Vec<(String, String)>);

impl GitConfig {
    /// Every value of a key.
    pub fn all(&self, key: &str) -> Vec<&str> {
        self.0
            .iter()
            .filter(|(name, _)| name == key)
            .map(|(_, value)| &**value)
            .collect()
    }

    /// The last value of a key, which is the one that holds.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).last().copied()
    }

    /// Whether a key is set to anything but one of git's words for false.
    pub fn is_on(&self, key: &str) -> bool {
        self.get(key)
            .is_some_and(|value| !["false", "no", "off", "0"].contains(&&*value.to_lowercase()))
    }

    /// Each key that a pattern with `*` matches, with its value.
    pub fn matching<'a>(&'a self, pattern: &'a str) -> impl Iterator<Item = &'a (String, String)> {
        self.0.iter().filter(move |(key, _)| covers(pattern, key))
    }
}
