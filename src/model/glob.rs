//! Globs over paths, names and destinations.

use std::{
    cell::RefCell,
    collections::HashMap,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A glob in which `*` stops at `/`. Most are plain text, and those are not compiled.
pub struct Glob {
    text: String,
    compiled: Option<globset::GlobSet>,
}

impl Glob {
    /// The characters that make a text a glob.
    pub const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

    /// A pattern that does not compile matches only its own text.
    pub fn new(pattern: &str) -> Self {
        let compiled = Some(pattern)
            .filter(|pattern| pattern.contains(Self::WILDCARDS))
            .and_then(compile);
        Self {
            text: pattern.into(),
            compiled,
        }
    }

    /// Whether it matches all of `text`.
    pub fn matches(&self, text: impl AsRef<Path>) -> bool {
        text.as_ref().as_os_str() == &*self.text
            || self
                .compiled
                .as_ref()
                .is_some_and(|glob| glob.is_match(text))
    }

    /// Whether it can match anything but its own text.
    pub fn is_wild(&self) -> bool {
        self.compiled.is_some()
    }

    /// The components of a pattern before the first that has a wildcard.
    pub fn stem_of(pattern: &str) -> PathBuf {
        pattern
            .split('/')
            .take_while(|component| !component.contains(Self::WILDCARDS))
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
    /// Whether a pattern is no glob. One that was checked can stop being one in lower case, as `[Z-a]` does.
    lacks_one: bool,
}

/// Some patterns, and whether `*` stops at `/` in them.
type Source = (Vec<String>, bool);

/// These bound the memory that compiled globs can hold on to.
const MAX_KEPT_SETS: usize = 128;
const MAX_KEPT_BYTES: usize = 512;

thread_local! {
    /// Each value follows from its key alone, so this changes no answer.
    static COMPILED: RefCell<HashMap<Source, Arc<Globs>>> = RefCell::default();
}

impl Globs {
    /// Globs in which `*` stops at `/`.
    pub fn of_paths(patterns: impl IntoIterator<Item = String>) -> Arc<Self> {
        Self::shared(Vec::from_iter(patterns), true)
    }

    /// Globs for single names. With no `/` to stop at, most need no regular expression.
    pub fn of_names(patterns: impl IntoIterator<Item = String>) -> Arc<Self> {
        Self::shared(Vec::from_iter(patterns), false)
    }

    /// Compiling takes longer than all the rest of a decision, and a server meets the same few globs in each request.
    fn shared(patterns: Vec<String>, stops_at_slash: bool) -> Arc<Self> {
        let bytes: usize = patterns.iter().map(String::len).sum();
        if bytes > MAX_KEPT_BYTES {
            return Arc::new(Self::new(patterns, stops_at_slash));
        }
        COMPILED.with_borrow_mut(|kept| {
            if kept.len() >= MAX_KEPT_SETS {
                kept.clear();
            }
            let compile =
                |(patterns, _): &Source| Arc::new(Self::new(patterns.clone(), stops_at_slash));
            kept.entry((patterns, stops_at_slash))
                .or_insert_with_key(compile)
                .clone()
        })
    }

    fn new(patterns: impl IntoIterator<Item = String>, stops_at_slash: bool) -> Self {
        let (mut literal, mut globs, mut places) = (HashMap::new(), Vec::new(), Vec::new());
        let mut lacks_one = false;
        for (place, pattern) in patterns.into_iter().enumerate() {
            if pattern.contains(Glob::WILDCARDS) {
                let mut builder = globset::GlobBuilder::new(&pattern);
                match builder.literal_separator(stops_at_slash).build() {
                    Ok(glob) => {
                        globs.push(glob);
                        places.push(place);
                    }
                    Err(_) => lacks_one = true,
                }
            }
            literal.entry(pattern.into()).or_insert(place);
        }
        Self {
            literal,
            wild: globset::GlobSet::new(globs).ok(),
            places,
            lacks_one,
        }
    }

    /// Whether all the globs could be compiled together.
    pub fn is_whole(&self) -> bool {
        self.wild.is_some() && !self.lacks_one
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

fn compile(pattern: &str) -> Option<globset::GlobSet> {
    globset::GlobSet::new([globset::GlobBuilder::new(pattern)
        .literal_separator(true)
        .build()
        .ok()?])
    .ok()
}

/// Whether a pattern compiles.
pub(super) fn is_glob(pattern: &str) -> bool {
    // Stored terms are parsed on every use, and only nested braces can parse and then fail to compile.
    match pattern.matches('{').count() {
        0 | 1 => globset::Glob::new(pattern).is_ok(),
        _ => compile(pattern).is_some(),
    }
}
