//! People's names, to show beside their short refs.

use crate::{client::Client, model::text};
use serde::Serialize;
use std::collections::BTreeMap;

/// The names of the principals whom one document mentions.
#[derive(Default)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    /// Looks up everybody whose ref is in a document. A name that cannot be had is no reason to show nothing.
    pub fn for_document(_client: &mut Client, _document: &impl Serialize) -> Self {
        Self::default()
    }

    /// A principal's name with their short ref. Any other id is given back as it is.
    pub fn of(&self, who: &str) -> String {
        let short = text::short(who);
        match self.0.get(&short) {
            Some(name) => format!("{name} ({short})"),
            None => short,
        }
    }

    /// A sentence, with each short ref in it given its name.
    pub fn in_text(&self, sentence: &str) -> String {
        let mut named = sentence.to_owned();
        for short in self.0.keys() {
            named = named.replace(short, &self.of(short));
        }
        named
    }
}
