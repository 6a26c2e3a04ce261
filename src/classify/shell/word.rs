//! A word as a program would get it, with the parts that cannot be told marked in its text.

use super::choices::Choices;
use crate::model::MAX_COMMAND_BYTES;
use std::path::Path;

// The markers are private-use characters, so they stay in place when a word is cut or joined.

/// Stands for text that is computed when the line runs.
const COMPUTED: char = '\u{f8f0}';
/// Stands where an expansion splits into several words.
const BREAK: char = '\u{f8f1}';
/// Stands, after `COMPUTED`, where a word grew too long to keep.
const TRUNCATED: char = '\u{f8f2}';

/// Stands, after `COMPUTED`, for any number of a range that is too long to list.
const UNLISTED_RANGE: char = '\u{f8f3}';

/// The characters that make a word a pattern for file names.
pub const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Whether text holds a marker of its own, and so would be misread.
pub fn holds_a_marker(text: &str) -> bool {
    text.contains([COMPUTED, BREAK, TRUNCATED, UNLISTED_RANGE])
}

/// A word after expansion.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// Its text, without quotes and with markers.
    pub text: String,
    /// Whether it has a wildcard outside quotes.
    pub has_wildcard: bool,
    /// Whether it has a brace outside quotes that is still to be expanded.
    pub has_braces: bool,
    /// Whether its computed part is a name that a search such as `find` has found.
    pub is_search_result: bool,
    /// Whether it may hold the contents of a file.
    pub holds_file_contents: bool,
    /// The text in it that stands for a home folder which may not be the real one.
    pub doubtful_home: Option<String>,
    /// What may stand in it from the start of its first computed part to the end of its last.
    pub choices: Choices,
}

impl Word {
    /// A word that is exactly this text.
    pub fn literal(text: &str) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// A word that is exactly this path.
    pub fn from_path(path: &Path) -> Self {
        Self::literal(&path.to_string_lossy())
    }

    /// A word of which nothing can be told.
    pub fn computed() -> Self {
        Self::literal(&COMPUTED.to_string())
    }

    /// A computed word that may have one of these texts.
    pub fn from_choices(choices: Choices) -> Self {
        Self {
            choices,
            ..Self::computed()
        }
    }

    /// A computed word that may be one of these words, or an item of one.
    pub fn one_of(words: &[Self]) -> Self {
        let mut choices = Choices::default();
        for word in words {
            choices.add_all(&word.as_choices());
        }
        Self::from_choices(choices)
    }

    /// Any number of a range that is too long to list.
    pub fn unlisted_range() -> Self {
        Self::literal(&format!("{COMPUTED}{UNLISTED_RANGE}"))
    }

    /// Whatever a search finds under a folder.
    pub fn found_in(folder: &Self) -> Self {
        Self {
            is_search_result: true,
            ..folder.with_text(&format!("{}/{COMPUTED}", folder.text))
        }
    }

    /// Several words as one value, as in `$@`. `items` gives them back.
    pub fn list(words: &[Self]) -> Self {
        Self::joined(words, &BREAK.to_string())
    }

    /// Several words as one, with a separator between them.
    pub fn joined(words: &[Self], separator: &str) -> Self {
        let texts: Vec<&str> = words.iter().map(|word| &*word.text).collect();
        let mut choices = Choices::default();
        for word in words {
            choices.add_all(&word.choices);
        }
        Self {
            text: texts.join(separator),
            choices,
            has_wildcard: words.iter().any(|word| word.has_wildcard),
            has_braces: false,
            is_search_result: words.iter().any(|word| word.is_search_result),
            holds_file_contents: words.iter().any(|word| word.holds_file_contents),
            doubtful_home: words.iter().find_map(|word| word.doubtful_home.clone()),
        }
    }

    /// Other text, such as a part of this word, with all else that is known of this word.
    pub fn with_text(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            doubtful_home: self.doubtful_home.clone(),
            choices: self.choices.clone(),
            ..*self
        }
    }

    /// What follows a prefix, if the word starts with it.
    pub fn strip_prefix(&self, prefix: &str) -> Option<Self> {
        Some(self.with_text(self.text.strip_prefix(prefix)?))
    }

    /// What follows the first separator, if the word has one.
    pub fn after(&self, separator: char) -> Option<Self> {
        let (_, rest) = self.text.split_once(separator)?;
        Some(self.with_text(rest))
    }

    /// The word as an unquoted expansion gives it: a list, split at blanks, with live wildcards.
    pub fn unquoted(mut self) -> Self {
        let split_at_blanks = |text: &str| text.replace([' ', '\t', '\n'], &BREAK.to_string());
        self.has_wildcard |= self.text.contains(WILDCARDS);
        self.text = split_at_blanks(&self.text);
        if self
            .choices
            .texts()
            .any(|choice| choice.contains(char::is_whitespace))
        {
            let unsplit = std::mem::take(&mut self.choices);
            for choice in unsplit.texts() {
                self.choices.add(&split_at_blanks(choice));
            }
        }
        self
    }

    /// The word, marked as standing for a home folder which may not be the real one.
    pub fn into_doubtful_home(self) -> Self {
        Self {
            doubtful_home: Some(self.text.clone()),
            ..self
        }
    }

    /// The words of a list.
    pub fn items(&self) -> Vec<Self> {
        self.text
            .split(BREAK)
            .map(|item| self.with_text(item))
            .collect()
    }

    /// Whether it is a list of more than one word.
    pub fn is_list(&self) -> bool {
        self.text.contains(BREAK)
    }

    /// Whether no part of it is computed.
    pub fn is_known(&self) -> bool {
        !self.text.contains(COMPUTED)
    }

    /// Whether its first character is computed, so that it might be any option or subcommand.
    pub fn starts_computed(&self) -> bool {
        self.text.starts_with(COMPUTED)
    }

    /// Whether it grew too long to keep.
    pub fn is_truncated(&self) -> bool {
        self.text.contains(TRUNCATED)
    }

    /// The text before the first computed part.
    pub fn known_start(&self) -> &str {
        self.text.split(COMPUTED).next().unwrap_or_default()
    }

    /// Whether it holds a number of a range that is too long to list.
    pub fn has_unlisted_range(&self) -> bool {
        self.text.contains(UNLISTED_RANGE)
    }

    /// The word with a wildcard for each such number.
    pub fn with_ranges_as_wildcards(&self) -> Self {
        let mut word = self.with_text(&self.text.replace(&Self::unlisted_range().text, "[-0-9]*"));
        word.has_wildcard |= self.has_unlisted_range();
        word
    }

    /// The text with its computed parts left out.
    pub fn written_parts(&self) -> String {
        self.text.replace([COMPUTED, TRUNCATED, UNLISTED_RANGE], "")
    }

    /// The word as it stands, and with each of its choices filled in. None if those are too many.
    pub fn readings(&self) -> Option<Vec<Self>> {
        let mut readings = vec![self.clone()];
        let Some((start, _, end)) = self.split_around_computed() else {
            return Some(readings);
        };
        if self.choices.has_overflowed() {
            return None;
        }
        for choice in self.choices.texts() {
            let mut filled = Self::literal(&format!("{start}{choice}{end}"));
            filled.has_wildcard = self.has_wildcard || choice.contains(WILDCARDS);
            readings.extend(filled.items());
        }
        Some(readings)
    }

    /// The readings, as the choices of a value that may be this word.
    pub fn as_choices(&self) -> Choices {
        let Some(readings) = self.readings() else {
            return Choices::overflowed();
        };
        // `list="$list $name"` under a condition would double the choices at each turn of a loop.
        // Such a value is kept as its separate names.
        let is_split_at_blanks = !self.choices.is_empty();
        let is_separator = |c: char| c == BREAK || (is_split_at_blanks && c.is_whitespace());
        let mut choices = Choices::default();
        for reading in &readings {
            for text in reading.text.split(is_separator) {
                if text.chars().any(|c| c != COMPUTED) {
                    choices.add(text);
                }
            }
        }
        choices
    }

    /// The text before the first computed part, from there through the last, and after that.
    fn split_around_computed(&self) -> Option<(&str, &str, &str)> {
        let first = self.text.find(COMPUTED)?;
        let last = self.text.rfind(COMPUTED)? + COMPUTED.len_utf8();
        Some((
            self.text.get(..first)?,
            self.text.get(first..last)?,
            self.text.get(last..)?,
        ))
    }

    fn choices_after_appending(&self, more: &Self) -> Choices {
        let Some((more_start, more_middle, _)) = more.split_around_computed() else {
            return self.choices.clone();
        };
        let Some((_, middle, end)) = self.split_around_computed() else {
            return more.choices.clone();
        };
        if self.choices.is_empty() && more.choices.is_empty() {
            return Choices::default();
        }
        // Either side may have none of its choices, and stay computed.
        let (mut left, mut right) = (self.choices.clone(), more.choices.clone());
        left.add(middle);
        right.add(more_middle);
        left.followed_by(&format!("{end}{more_start}"), &right)
    }

    /// Adds another word to the end of this one.
    pub fn append(&mut self, more: &Self) {
        self.choices = self.choices_after_appending(more);
        // A variable that is doubled again and again would fill the memory.
        if self.text.len() + more.text.len() <= MAX_COMMAND_BYTES {
            self.text += &more.text;
        } else {
            self.text.extend([COMPUTED, TRUNCATED]);
        }
        self.has_wildcard |= more.has_wildcard;
        self.has_braces |= more.has_braces;
        self.is_search_result |= more.is_search_result;
        self.holds_file_contents |= more.holds_file_contents;
        if self.doubtful_home.is_none() {
            self.doubtful_home.clone_from(&more.doubtful_home);
        }
    }
}
