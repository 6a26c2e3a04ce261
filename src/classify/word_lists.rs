//! Long lists of keywords, which are written as one text with spaces between them.

use crate::model::covers;

/// Whether the word is on the list. In an item of the list, `*` stands for any text.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|item| covers(item, word))
}
