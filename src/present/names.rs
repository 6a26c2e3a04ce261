//! People's names, to show beside their short refs.

use crate::{
    client::Client,
    model::{PrincipalRef, Result, text},
    ops::principals::{NameList, ShowNames},
};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const MAX_NAMES: usize = 1000;

/// The names of the principals whom one document mentions, by their short refs.
#[derive(Default)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    /// Looks up everybody whose ref is in a document. A name that cannot be had is no reason to show nothing.
    pub fn for_document(client: &mut Client, document: &impl Serialize) -> Self {
        Self::looked_up(document, |refs| client.call(ShowNames { refs }))
    }

    /// The same, for a caller that has no client.
    pub fn looked_up(
        document: &impl Serialize,
        look_up: impl FnOnce(Vec<String>) -> Result<NameList>,
    ) -> Self {
        let json = serde_json::to_string(document).unwrap_or_default();
        let starts = json
            .match_indices(PrincipalRef::PREFIX)
            .filter_map(|(start, _)| json.get(start..));
        let refs: BTreeSet<String> = starts.map(text::short).collect();
        if refs.is_empty() {
            return Self::default();
        }
        let refs = refs.into_iter().take(MAX_NAMES).collect();
        look_up(refs)
            .map(|list| Self(list.names))
            .unwrap_or_default()
    }

    /// The names of these principals. A short ref that two share gets none, or one could be shown as the other.
    pub fn of_people<'a>(people: impl IntoIterator<Item = (&'a str, Option<&'a String>)>) -> Self {
        let mut names = BTreeMap::new();
        for (who, name) in people {
            names
                .entry(text::short(who))
                .and_modify(|shared| *shared = None)
                .or_insert(name);
        }
        let named = names.into_iter();
        Self(
            named
                .filter_map(|(who, name)| Some((who, name?.clone())))
                .collect(),
        )
    }

    /// A principal's name with their short ref. Any other id is given back as it is.
    pub fn of(&self, who: &str) -> String {
        let short = text::short(who);
        labelled(self.0.get(&short), &short)
    }

    /// A sentence, with each ref in it, short or full, made into a name with a short ref.
    pub fn in_text(&self, sentence: &str) -> String {
        let mut parts = sentence.split(PrincipalRef::PREFIX);
        let mut named = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let after_digits = part.trim_start_matches(|c: char| c.is_ascii_hexdigit());
            let digits = part.strip_suffix(after_digits).unwrap_or_default();
            named += &self.of(&format!("{}{digits}", PrincipalRef::PREFIX));
            named += after_digits;
        }
        named
    }
}

/// An id, after its label if it has one. A label is anybody's words, so it never stands alone.
pub fn labelled(label: Option<&String>, id: &str) -> String {
    match label {
        Some(label) => format!("{} ({id})", text::visible(label)),
        None => id.into(),
    }
}
