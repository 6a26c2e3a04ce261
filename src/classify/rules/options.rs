//! Sorting a program's arguments into options and operands, by what its table declares.

use crate::classify::shell::word::Word;
use std::slice::Iter;

/// Options that make a command milder, with their short forms. A later `--no-…` or `…=false` takes
/// one back.
const SOFTENERS: [Softener; 9] = [
    Softener::new("--dry-run", "-n"),
    Softener::new("--dryrun", ""),
    Softener::new("--check", ""),
    Softener::new("--stat", ""),
    Softener::new("--numstat", ""),
    Softener::new("--summary", ""),
    Softener::new("--cached", ""),
    Softener::new("--staged", "-S"),
    Softener::new("--snapshot", ""),
];
const VALUES_FOR_OFF: [&str; 8] = ["false", "f", "0", "no", "off", "none", "null", ""];

/// A program's options and operands.
#[derive(Default)]
pub struct Arguments {
    options: Vec<GivenOption>,
    /// The words that are neither options nor their values.
    pub operands: Vec<Word>,
    /// The words that give a value to an option declared as `=text`, such as a commit's message.
    pub text_values: Vec<Word>,
    /// Whether an undeclared option stands before an early operand, which may be its value.
    pub is_ambiguous: bool,
}

/// How to read an option that the table does not declare.
#[derive(Clone, Copy, PartialEq)]
pub enum UnknownOption {
    /// It stands alone.
    IsSwitch,
    /// The next word is its value, if it stands where that word could be taken for a subcommand.
    TakesValue,
}

struct GivenOption {
    name: String,
    value: Option<Word>,
}

impl Arguments {
    /// Sorts the words. `declared` is the rest of a section's header, whose form the README gives.
    pub fn parse(words: &[Word], declared: &str, unknown_option: UnknownOption) -> Self {
        let parser = Parser {
            declared: declared.split_whitespace().collect(),
            unknown_option,
            rest: words.iter(),
            follows_unknown_option: false,
            parsed: Self::default(),
        };
        let mut arguments = parser.read_all();
        for softener in &SOFTENERS {
            arguments.drop_if_taken_back(softener, words);
        }
        arguments
    }

    /// Whether one of these options, which `|` separates, is given.
    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|option| option.is_one_of(names))
    }

    /// The value from each use of one of these options, which `|` separates.
    pub fn values(&self, names: &str) -> Vec<Word> {
        let uses = self.options.iter().filter(|option| option.is_one_of(names));
        uses.filter_map(|option| option.value.clone()).collect()
    }

    /// Whether any option is given.
    pub fn has_any_option(&self) -> bool {
        !self.options.is_empty()
    }

    /// Drops each use of a softener that comes before the last option which takes it back.
    fn drop_if_taken_back(&mut self, softener: &Softener, words: &[Word]) {
        // npm also takes the value as a word of its own.
        let is_off_by_word = words
            .array_windows()
            .any(|[option, value]| option.text == softener.long && value.text == "false");
        let last_undoing = self
            .options
            .iter()
            .rposition(|option| softener.is_taken_back_by(option));
        let end = match last_undoing {
            _ if is_off_by_word => self.options.len(),
            Some(last) => last + 1,
            None => return,
        };
        let later = self.options.split_off(end);
        self.options.retain(|option| !softener.is_given_by(option));
        self.options.extend(later);
    }
}

impl GivenOption {
    fn is_one_of(&self, names: &str) -> bool {
        names
            .split('|')
            .any(|name| self.name == name || self.abbreviates(name))
    }

    /// `getopt` lets a long option be cut short. Only its last part may be here, so that `--force`
    /// is not taken for `--force-create`.
    fn abbreviates(&self, name: &str) -> bool {
        let Some(left_out) = name.strip_prefix(&self.name) else {
            return false;
        };
        self.name.starts_with("--") && self.name.len() > 4 && !left_out.contains('-')
    }
}

struct Softener {
    long: &'static str,
    short: &'static str,
}

impl Softener {
    const fn new(long: &'static str, short: &'static str) -> Self {
        Self { long, short }
    }

    fn has_long_name(&self, name: &str) -> bool {
        name.len() > 2 && self.long.starts_with(name)
    }

    fn is_given_by(&self, option: &GivenOption) -> bool {
        // With a value, `-n` is another option, such as a namespace.
        self.has_long_name(&option.name) || (option.name == self.short && option.value.is_none())
    }

    fn is_taken_back_by(&self, option: &GivenOption) -> bool {
        if let Some(negated) = option.name.strip_prefix("--no-") {
            return self.has_long_name(&format!("--{negated}"))
                || self.short.strip_prefix('-') == Some(negated);
        }
        let may_be_off = |value: &Word| {
            !value.is_known() || VALUES_FOR_OFF.contains(&&*value.text.to_lowercase())
        };
        self.has_long_name(&option.name) && option.value.as_ref().is_some_and(may_be_off)
    }
}

struct Parser<'a> {
    declared: Vec<&'a str>,
    unknown_option: UnknownOption,
    rest: Iter<'a, Word>,
    /// Whether the last option is undeclared, and so might take the next word as its value.
    follows_unknown_option: bool,
    parsed: Arguments,
}

impl Parser<'_> {
    fn read_all(mut self) -> Arguments {
        let mut may_lack_dash = self.declares("~", "");
        while let Some(word) = self.rest.next() {
            if may_lack_dash && !word.text.starts_with('-') && !word.text.is_empty() {
                self.read_option(&word.with_text(&format!("-{}", word.text)), true);
            } else if word.text == "--" {
                self.add_option("--", None);
                break;
            } else if word.text.starts_with('-') && word.text != "-" {
                self.read_option(word, false);
            } else {
                self.parsed.is_ambiguous |= self.follows_unknown_option;
                self.parsed.operands.push(word.clone());
                if self.have_options_ended() {
                    break;
                }
            }
            may_lack_dash = false;
        }
        self.parsed.operands.extend(self.rest.cloned());
        self.parsed
    }

    fn have_options_ended(&self) -> bool {
        match self.parsed.operands.len() {
            1 => self.declares("^", ""),
            2 => self.declares("^^", ""),
            _ => false,
        }
    }

    /// `lacks_dash` is for a first word such as the `xzf` of `tar xzf a.tgz`.
    fn read_option(&mut self, word: &Word, lacks_dash: bool) {
        let name = word.text.split('=').next().unwrap_or_default();
        let attached = word.after('=');
        let is_declared = self.declares(name, "") || self.takes_value(name);
        // A subcommand is among the first two operands, so a later value cannot hide it.
        self.follows_unknown_option =
            !is_declared && attached.is_none() && self.parsed.operands.len() < 2;
        let is_taken_to_have_value =
            self.follows_unknown_option && self.unknown_option == UnknownOption::TakesValue;

        if self.declares(name, "==") {
            let second_value = self.rest.nth(1).cloned();
            self.add_option(name, second_value);
        } else if attached.is_none() && (self.takes_value(name) || is_taken_to_have_value) {
            let value = self.take_next_as_value(name);
            self.add_option(name, value);
        } else {
            self.note_if_text(name, word);
            self.add_option(name, attached);
            // `-rf` may be one option or two, so it counts as both.
            if !is_declared && !word.text.starts_with("--") {
                self.read_letters(word, lacks_dash);
            }
        }
    }

    /// Reads each letter as an option, up to one that takes the rest of the word as its value.
    fn read_letters(&mut self, word: &Word, lacks_dash: bool) {
        for (position, letter) in word.text.char_indices().skip(1) {
            let name = format!("-{letter}");
            let tail = word
                .text
                .get(position + letter.len_utf8()..)
                .unwrap_or_default();
            let value = if self.takes_value(&name) && (tail.is_empty() || lacks_dash) {
                self.take_next_as_value(&name)
            } else if self.takes_value(&name) || self.declares(&name, "?") {
                self.note_if_text(&name, word);
                Some(word.with_text(tail))
            } else {
                None
            };
            let ends_the_word = value.is_some() && !lacks_dash;
            self.add_option(&name, value);
            if ends_the_word {
                self.follows_unknown_option = false;
                return;
            }
        }
    }

    fn take_next_as_value(&mut self, name: &str) -> Option<Word> {
        let value = self.rest.next()?;
        self.note_if_text(name, value);
        Some(value.clone())
    }

    fn note_if_text(&mut self, name: &str, word: &Word) {
        if self.declares(name, "=text") {
            self.parsed.text_values.push(word.clone());
        }
    }

    fn add_option(&mut self, name: &str, value: Option<Word>) {
        let name = name.to_owned();
        self.parsed.options.push(GivenOption { name, value });
    }

    fn takes_value(&self, name: &str) -> bool {
        self.declares(name, "=") || self.declares(name, "=text")
    }

    fn declares(&self, name: &str, suffix: &str) -> bool {
        let mut tokens = self.declared.iter();
        tokens.any(|token| token.strip_prefix(name) == Some(suffix))
    }
}
