//! What handing over the hook comes to.

use std::ffi::OsString;

/// A harness's command, with the hook for this run.
pub struct Hooked {
    /// The words to run, in place of those that the person gave.
    pub words: Vec<OsString>,
    /// The variables to set for it.
    pub variables: Vec<(String, OsString)>,
    /// Short lines for the start card, on what this harness keeps from its hook.
    pub notes: Vec<String>,
}

impl Hooked {
    /// A command that needs only these words.
    pub fn by_words(words: Vec<OsString>) -> Self {
        Self {
            words,
            variables: Vec::new(),
            notes: Vec::new(),
        }
    }
}
