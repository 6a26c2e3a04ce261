//! A command as one rule sees it, and the selectors by which a rule picks words from it.

use super::{options::Arguments, table::Rule};
use crate::classify::shell::word::Word;

/// A program and its arguments, after a rule has matched them.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The program's name, without its folder.
    pub name: &'a str,
    /// Its arguments, as they were given.
    pub words: &'a [Word],
    /// The same, as options and operands.
    pub arguments: &'a Arguments,
    /// The operands that the rule's pattern took, such as a subcommand.
    pub taken: &'a [Word],
    /// The operands after those.
    pub rest: &'a [Word],
}

impl<'a> Call<'a> {
    /// The command as this rule sees it.
    pub fn new(name: &'a str, words: &'a [Word], arguments: &'a Arguments, rule: &Rule) -> Self {
        let operands = &arguments.operands;
        let (taken, rest) = operands
            .split_at_checked(rule.operands_taken)
            .unwrap_or((operands, &[]));
        Self {
            name,
            words,
            arguments,
            taken,
            rest,
        }
    }

    /// The words that a selector picks. Of several, separated by commas, the first that picks any.
    pub fn select(&self, selectors: &str) -> Vec<Word> {
        let mut picks = selectors
            .split(',')
            .map(|selector| self.select_one(selector));
        picks.find(|words| !words.is_empty()).unwrap_or_default()
    }

    fn select_one(&self, selector: &str) -> Vec<Word> {
        let last = self.rest.len().saturating_sub(1);
        let picked = match selector {
            "all" => Some(self.rest),
            "first" => self.rest.get(..1),
            "second" => self.rest.get(1..2),
            "last" => self.rest.get(last..),
            "tail" => self.rest.get(1..),
            "init" => self.rest.get(..last),
            "word" => self.taken.last().map(std::slice::from_ref),
            options if options.starts_with('-') => return self.arguments.values(options),
            literal => return vec![Word::literal(literal)],
        };
        picked.unwrap_or_default().to_vec()
    }

    /// The words as they were given, options too, from this operand of `rest` on.
    pub fn words_from(&self, operand: &Word) -> &'a [Word] {
        let earlier_uses = self.taken.iter().filter(|taken| *taken == operand).count();
        let position = (0..self.words.len())
            .filter(|position| self.words.get(*position) == Some(operand))
            .filter(|position| !self.is_value_of_option(*position))
            .nth(earlier_uses);
        position
            .and_then(|position| self.words.get(position..))
            .unwrap_or_default()
    }

    /// In `uv run --with twine twine`, the first `twine` is an option's value.
    fn is_value_of_option(&self, position: usize) -> bool {
        match self.words.get(..=position) {
            Some([.., option, word]) => self.arguments.values(&option.text).contains(word),
            _ => false,
        }
    }
}
