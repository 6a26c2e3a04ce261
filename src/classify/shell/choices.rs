//! The texts that a computed value may have, as far as the line itself writes them out.

use std::{collections::BTreeSet, rc::Rc};

/// How many texts are kept for one value.
const MAX_TEXTS: usize = 256;
/// How many bytes they may have in all.
const MAX_BYTES: usize = 64 << 10;

/// Some of the texts that a value may have, such as `.env` for `${FILE:-.env}`. It may always have
/// another, so these can only add to what is judged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    texts: Rc<BTreeSet<String>>,
    bytes: usize,
    has_overflowed: bool,
}

impl Choices {
    /// No texts, for a value that has more than are kept.
    pub fn overflowed() -> Self {
        Self {
            has_overflowed: true,
            ..Self::default()
        }
    }

    /// Whether the line writes out no text for the value.
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty() && !self.has_overflowed
    }

    /// Whether there were too many texts to keep. Such a value cannot be examined as a path.
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// Each text.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(String::as_str)
    }

    /// Adds a text.
    pub fn add(&mut self, text: &str) {
        if self.has_overflowed || self.texts.contains(text) {
            return;
        }
        self.bytes += text.len();
        if self.texts.len() >= MAX_TEXTS || self.bytes > MAX_BYTES {
            *self = Self::overflowed();
        } else {
            Rc::make_mut(&mut self.texts).insert(text.to_owned());
        }
    }

    /// Adds each text of another value.
    pub fn add_all(&mut self, other: &Self) {
        if self.is_empty() || other.has_overflowed {
            self.clone_from(other);
        } else if !Rc::ptr_eq(&self.texts, &other.texts) {
            for text in other.texts() {
                self.add(text);
            }
        }
    }

    /// Each of these texts, followed by `between` and each of the other's.
    pub fn followed_by(&self, between: &str, other: &Self) -> Self {
        let count = self.texts.len() * other.texts.len();
        if self.has_overflowed || other.has_overflowed || count > MAX_TEXTS {
            return Self::overflowed();
        }
        let mut joined = Self::default();
        for left in self.texts() {
            for right in other.texts() {
                joined.add(&format!("{left}{between}{right}"));
            }
        }
        joined
    }
}
