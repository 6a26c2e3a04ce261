//! Setting and reading variables, and what setting certain ones does.

use super::{syntax::source, word::Word};
use crate::{
    classify::walker::Walker,
    model::{ADMIN_ACTION, covers},
};
use tree_sitter::Node;

/// Variables whose value other programs run as a command.
const HOLD_A_COMMAND: [&str; 12] = [
    "PAGER",
    "GIT_PAGER",
    "GH_PAGER",
    "MANPAGER",
    "EDITOR",
    "VISUAL",
    "GIT_EDITOR",
    "GIT_SEQUENCE_EDITOR",
    "GIT_EXTERNAL_DIFF",
    "GIT_ASKPASS",
    "SSH_ASKPASS",
    "PROMPT_COMMAND",
];
/// Variables that change what a later word means, or which code a program loads.
const CHANGE_WHAT_RUNS: [&str; 15] = [
    "LD_PRELOAD",
    "LD_AUDIT",
    "DYLD_*",
    "BASH_ENV",
    "ZDOTDIR",
    "CDPATH",
    "PS4",
    "LESSOPEN",
    "GIT_SSH*",
    "GIT_CONFIG*",
    "GIT_EXEC_PATH",
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_PROXY_COMMAND",
];

impl Walker<'_> {
    /// Walks `name=value`, `name+=value` or `name[index]=value`.
    pub fn walk_assignment(&mut self, node: Node, text: &str) {
        let Some(target) = node.child_by_field_name("name") else {
            return self.record_unknown_code();
        };
        let value = match node.child_by_field_name("value") {
            Some(value) => self.expand_word(value, text),
            None => Word::default(),
        };
        self.walk_commands_inside(target, text);
        let name = without_subscript(source(target, text));
        let is_plain = target
            .next_sibling()
            .is_some_and(|operator| operator.kind() == "=");
        if is_plain && target.kind() == "variable_name" {
            self.assign(name, value);
        } else {
            // The value becomes one more element, or is added to the end of the old one.
            let old = self.expand_variable(name);
            let mut values = vec![old.clone(), value.clone()];
            if old.is_known() {
                let mut lengthened = old;
                lengthened.append(&value);
                values.push(lengthened);
            }
            self.assign(name, Word::one_of(&values));
        }
    }

    /// Walks `export`, `declare`, `local`, `unset` and their like.
    pub fn walk_declaration(&mut self, node: Node, parts: &[Node], text: &str) {
        for part in parts {
            if part.kind() == "variable_assignment" {
                self.walk_assignment(*part, text);
                continue;
            }
            let word = self.expand_word(*part, text);
            // `-n` makes one name stand for another, so a later assignment could set any variable.
            let makes_an_alias = word.text.starts_with('-') && word.text.contains('n');
            if let Some((name, value)) = word.text.split_once('=') {
                self.assign(name, Word::one_of(&[word.with_text(value)]));
            } else if !word.is_known() || makes_an_alias {
                self.record_unknown_code();
            } else if node.kind() == "unset_command" {
                self.assign(&word.text, Word::computed());
                self.scope.remove_function(&word.text);
            }
        }
    }

    /// Sets a variable, and records what that does to the commands after it.
    pub fn assign(&mut self, name: &str, value: Word) {
        if name.starts_with("DELEGATION_") || matches!(name, "HOME" | "XDG_DATA_HOME") {
            self.changes.ledger_or_identity = true;
        }
        if matches!(name, "HOME" | "XDG_CONFIG_HOME" | "GH_REPO" | "GH_HOST") {
            self.changes.push_destination = true;
        }
        if name == "GLOBIGNORE" {
            self.changes.wildcard_options = true;
        }
        if name == "PATH" {
            self.judge_search_path(&value);
        }
        if HOLD_A_COMMAND.contains(&name) {
            self.run_shell_code(&value, &[]);
        }
        if CHANGE_WHAT_RUNS.iter().any(|pattern| covers(pattern, name)) {
            self.changes.push_destination = true;
            self.record_unknown_code();
        }
        self.scope.set_variable(name, value);
    }

    /// The value of `$name`. Asking where the key is counts as administering delegation.
    pub fn expand_variable(&mut self, name: &str) -> Word {
        if name == "DELEGATION_KEY" {
            self.record_action(ADMIN_ACTION);
        }
        if name == "HOME" {
            return self.home();
        }
        if let Some(value) = self.scope.variable(name) {
            return value.clone();
        }
        match (name, self.scope.only_folder()) {
            ("PWD", Some(folder)) => Word::from_path(folder),
            // The path that the line was given is trusted, so one system folder stands for it.
            ("PATH", _) => Word::literal("/usr/bin"),
            // These are numbers, and any one number is judged like another.
            ("$" | "?" | "RANDOM", _) => Word::literal("0"),
            ("*", _) => Word::one_of(&[self.expand_variable("@")]),
            _ => {
                self.unsettled_variables_used.insert(name.to_owned());
                Word::from_choices(self.scope.possible_values(name))
            }
        }
    }
}

fn without_subscript(name: &str) -> &str {
    name.split('[').next().unwrap_or_default()
}
