//! Reads `programs/`, whose README gives the form. The text is searched as it is, so starting costs nothing.

use super::{expand::Word, options::Arguments};

pub const FAMILIES: [&str; 9] = [
    include_str!("programs/shell.txt"),
    include_str!("programs/files.txt"),
    include_str!("programs/git.txt"),
    include_str!("programs/languages.txt"),
    include_str!("programs/packages.txt"),
    include_str!("programs/network.txt"),
    include_str!("programs/forges.txt"),
    include_str!("programs/clouds.txt"),
    include_str!("programs/databases.txt"),
];

#[derive(Clone, Copy)]
pub struct Entry {
    pub options: &'static str,
    rules: &'static str,
}

pub struct Match {
    pub effects: &'static str,
    /// How many operands the rule's words took.
    pub taken: usize,
}

fn one_of(choices: &str, text: &str) -> bool {
    choices
        .split('|')
        .any(|choice| crate::model::covers(choice, text))
}

impl Entry {
    pub fn of(program: &str) -> Option<Self> {
        FAMILIES
            .iter()
            .flat_map(|family| family.split("\n[").skip(1))
            .find_map(|section| {
                let (header, rules) = section.split_once('\n')?;
                let (names, options) = header.rsplit_once(']')?;
                names
                    .split(' ')
                    .any(|name| crate::model::covers(name, program))
                    .then_some(Self { options, rules })
            })
    }

    /// Every `+` rule that matches, and the first of the others. The last is `shell.unknown` if none does.
    pub fn matches(&self, arguments: &Arguments) -> Vec<Match> {
        let mut matched = Vec::new();
        for (pattern, effects) in self
            .rules
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.split_once("=> "))
        {
            let effects = effects.split("  # ").next().unwrap_or_default().trim();
            match (
                pattern.strip_prefix('+'),
                fits(pattern.trim_start_matches('+'), arguments),
            ) {
                (_, Fit::No) | (Some(_), Fit::CannotTell) => {}
                (Some(_), Fit::Yes(taken)) => matched.push(Match { effects, taken }),
                (None, Fit::Yes(taken)) => {
                    matched.push(Match { effects, taken });
                    return matched;
                }
                (None, Fit::CannotTell) => break,
            }
        }
        matched.push(Match {
            effects: "shell.unknown",
            taken: 0,
        });
        matched
    }
}

enum Fit {
    Yes(usize),
    No,
    CannotTell,
}

fn fits(pattern: &str, arguments: &Arguments) -> Fit {
    let (options, words): (Vec<_>, Vec<_>) = pattern
        .split_whitespace()
        .partition(|token| token.starts_with(['-', '!']));
    let holds = |token: &&str| {
        let values = |names| {
            arguments
                .values(names)
                .into_iter()
                .map(|value| value.text.to_lowercase())
        };
        match (
            token.strip_prefix('!'),
            token.split_once("!="),
            token.split_once('='),
        ) {
            (Some("-*"), ..) => !arguments.any_option(),
            (Some(names), ..) => !arguments.has(names),
            (_, Some((names, choices)), _) => values(names).any(|value| !one_of(choices, &value)),
            (_, _, Some((names, choices))) => values(names).any(|value| one_of(choices, &value)),
            _ => arguments.has(token),
        }
    };
    if !options.iter().all(holds) {
        return Fit::No;
    }
    let (mut taken, mut skipping) = (0, false);
    for token in words {
        let rest = arguments.operands.get(taken..).unwrap_or_default();
        let is = |word: &Word| one_of(token, &word.text);
        taken += match (token, rest.first()) {
            ("...", _) | ("$", None) => 0,
            (_, None) | ("$", _) => return Fit::No,
            _ if skipping => match rest.iter().position(is) {
                Some(skipped) => skipped + 1,
                None => return Fit::No,
            },
            (_, Some(word)) if is(word) => 1,
            // A word that cannot be told might be this very subcommand.
            (_, Some(word)) if word.start().is_empty() && !word.is_known() => {
                return Fit::CannotTell;
            }
            _ => return Fit::No,
        };
        skipping = token == "...";
    }
    Fit::Yes(taken)
}
