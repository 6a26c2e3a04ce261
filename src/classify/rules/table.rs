//! Finding a program's section in the tables, and the rules there that match its arguments.

use super::{
    options::Arguments,
    patterns::{Fit, fit},
};
use crate::model::covers;
use std::sync::LazyLock;

/// The text of each table.
pub const TABLES: [&str; 9] = [
    include_str!("../programs/shell.txt"),
    include_str!("../programs/files.txt"),
    include_str!("../programs/git.txt"),
    include_str!("../programs/languages.txt"),
    include_str!("../programs/packages.txt"),
    include_str!("../programs/network.txt"),
    include_str!("../programs/forges.txt"),
    include_str!("../programs/clouds.txt"),
    include_str!("../programs/databases.txt"),
];

/// Each program's name or pattern, with its section, in the tables' order. The rules stay as text
/// until they are needed, which keeps starting cheap.
static PROGRAMS: LazyLock<Vec<(&str, Section)>> = LazyLock::new(list_programs);

/// What holds for a command that no rule matches.
const UNKNOWN: Rule = Rule {
    pattern: "",
    effects: "shell.unknown",
    operands_taken: 0,
};

/// One section of a table.
#[derive(Clone, Copy)]
pub struct Section {
    /// The options that its header declares.
    pub options: &'static str,
    rules: &'static str,
}

/// A rule that has matched a command.
pub struct Rule {
    pattern: &'static str,
    /// What stands after its `=>`.
    pub effects: &'static str,
    /// How many operands its pattern took, such as a subcommand.
    pub operands_taken: usize,
}

impl Rule {
    /// Whether its pattern has this very word, which makes the word a subcommand.
    pub fn spells_out(&self, word: &str) -> bool {
        self.pattern
            .split([' ', '|'])
            .any(|token| token == word && !token.contains('*'))
    }
}

impl Section {
    /// The first section that names a program.
    pub fn of(program: &str) -> Option<Self> {
        let (_, section) = PROGRAMS.iter().find(|(name, _)| covers(name, program))?;
        Some(*section)
    }

    /// The first ordinary rule that matches, after every `+` rule above it that matches. If no
    /// ordinary rule does, the last one returned says `shell.unknown`.
    pub fn matching_rules(&self, arguments: &Arguments) -> Vec<Rule> {
        let mut matched = Vec::new();
        for (pattern, effects) in self.rules.lines().filter_map(split_rule) {
            let is_additional = pattern.starts_with('+');
            match fit(pattern.trim_start_matches('+'), arguments) {
                Fit::Yes { operands_taken } => {
                    matched.push(Rule {
                        pattern,
                        effects,
                        operands_taken,
                    });
                    if !is_additional {
                        return matched;
                    }
                }
                // This rule may be the one that holds, so a later and milder one must not.
                Fit::CannotTell if !is_additional => break,
                Fit::CannotTell | Fit::No => {}
            }
        }
        matched.push(UNKNOWN);
        matched
    }
}

fn list_programs() -> Vec<(&'static str, Section)> {
    let sections = TABLES.iter().flat_map(|table| table.split("\n[").skip(1));
    let mut programs = Vec::new();
    for (names, section) in sections.filter_map(split_section) {
        programs.extend(names.split(' ').map(|name| (name, section)));
    }
    programs
}

/// The names in a section's header, and the rest of the section.
fn split_section(section: &'static str) -> Option<(&'static str, Section)> {
    let (header, rules) = section.split_once('\n')?;
    let (names, options) = header.rsplit_once(']')?;
    Some((names, Section { options, rules }))
}

/// A line's pattern and its effects, without its example. None if the line is no rule.
fn split_rule(line: &str) -> Option<(&str, &str)> {
    if line.starts_with('#') {
        return None;
    }
    let (pattern, rest) = line.split_once("=> ")?;
    Some((pattern, rest.split("  # ").next()?.trim()))
}
