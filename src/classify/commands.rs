//! One simple command: its assignments, its words and its redirects.

use super::{
    expand::Word,
    walk::{Input, Scope, Walker, children, source},
};
use std::rc::Rc;
use tree_sitter::Node;

/// Variables whose value other programs run as a command.
const RUN: [&str; 12] = [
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
const UNSETTLING: [&str; 15] = [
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

/// In a POSIX shell, an assignment before one of these outlasts it. `read` and its like may set the variable anew.
const KEEPS_ASSIGNMENTS: &str = ": . source eval exec export readonly set shift times trap unset break continue return read mapfile readarray \
    getopts let printf builtin command";

impl Walker<'_> {
    pub fn command(&mut self, parts: &[Node], text: &str, outer: &[Node]) {
        let (mut commands, mut assignments, mut redirects) =
            (vec![Vec::<Word>::new()], Vec::new(), Vec::new());
        let mut end = parts.first().map_or(0, Node::start_byte);
        for part in parts {
            let spelled = source(*part, text);
            let gap = text
                .get(end..part.end_byte() - spelled.trim_start().len())
                .unwrap_or_default();
            end = part.end_byte();
            // The parser reads past a line's end before a backslash, and splits a word at a continuation.
            if gap.replace("\\\n", "").contains('\n') {
                commands.push(Vec::new());
            }
            match (part.kind(), commands.last_mut()) {
                ("variable_assignment", _) => assignments.push(*part),
                (kind, _) if kind.ends_with("_redirect") => redirects.push(*part),
                ("subshell", _) => self.statement(*part, text, &[]),
                (_, words) => words.into_iter().for_each(|words| {
                    let mut new = self.words(*part, text).into_iter();
                    if let Some((last, next)) = words
                        .last_mut()
                        .filter(|_| gap.replace("\\\n", "").is_empty())
                        .and_then(|last| Some((last, new.next()?)))
                    {
                        last.push(&next);
                    }
                    words.extend(new);
                }),
            }
        }
        redirects.extend(outer);
        self.redirected(&redirects, text, |this, more| {
            let (before, failed_earlier) = (this.scope.clone(), this.failed.is_some());
            assignments
                .iter()
                .for_each(|assignment| this.assignment(*assignment, text));
            commands
                .last_mut()
                .into_iter()
                .for_each(|last| last.extend(more.clone()));
            commands.iter().for_each(|words| this.call(words));
            if !assignments.is_empty() {
                this.scope.merge(&before);
            }
            if commands
                .first()
                .and_then(|words| words.first())
                .is_some_and(|name| this.is_program(name))
            {
                let names = assignments
                    .iter()
                    .filter_map(|assignment| assignment.child_by_field_name("name"));
                for name in names {
                    this.restore(source(name, text), &before, failed_earlier);
                }
            }
        });
    }

    /// Whether a command leaves the shell's variables as it found them.
    fn is_program(&self, name: &Word) -> bool {
        let is_function = self.scope.known.contains_key(&format!("{}()", name.text));
        name.is_known()
            && !is_function
            && !KEEPS_ASSIGNMENTS
                .split_whitespace()
                .any(|builtin| builtin == name.text)
    }

    /// Gives a variable its earlier value again. On the way from an earlier failure, it may have had another.
    fn restore(&mut self, name: &str, before: &Scope, failed_earlier: bool) {
        let Some(value) = before.known.get(name) else {
            return;
        };
        Rc::make_mut(&mut self.scope.known).insert(name.into(), value.clone());
        if let Some(failed) = &mut self.failed
            && !failed_earlier
        {
            Rc::make_mut(&mut failed.known).insert(name.into(), value.clone());
        }
    }

    /// A function, or else a program.
    fn call(&mut self, words: &[Word]) {
        let Some((name, arguments)) = words.split_first() else {
            return;
        };
        let key = format!("{}()", name.text);
        // A function is followed once, so what it does when it calls itself is not seen.
        if self.calling.contains(&key) {
            self.give_up();
        }
        let Some(body) = Rc::make_mut(&mut self.scope.known).remove(&key) else {
            return self.run(words);
        };
        let caller = self.scope.known.clone();
        self.bind(Some(arguments));
        self.calling.push(key.clone());
        self.line(&body.text);
        self.calling.pop();
        self.bind(None);
        let known = Rc::make_mut(&mut self.scope.known);
        known.extend(
            caller
                .iter()
                .filter(|(name, _)| is_positional(name))
                .map(|(name, value)| (name.clone(), value.clone())),
        );
        known.insert(key, body);
    }

    /// Sets `$1` and those after it, or forgets them.
    pub fn bind(&mut self, arguments: Option<&[Word]>) {
        let known = Rc::make_mut(&mut self.scope.known);
        known.retain(|name, _| !is_positional(name));
        known.extend(
            (1..)
                .map(|number: u32| number.to_string())
                .zip(arguments.unwrap_or_default().iter().cloned()),
        );
        known.extend(arguments.map(|all| ("@".into(), Word::list(all))));
    }

    /// Does what the redirects do, around `run`, which is given any words that stand after them.
    pub fn redirected(
        &mut self,
        redirects: &[Node],
        text: &str,
        run: impl FnOnce(&mut Self, Vec<Word>),
    ) {
        let (outer, mut words, mut targets, mut after) =
            (self.input.clone(), Vec::new(), Vec::new(), Vec::new());
        let mut pending: Vec<_> = redirects.iter().rev().copied().collect();
        while let Some(redirect) = pending.pop() {
            let parts: Vec<_> = children(redirect)
                .into_iter()
                .filter(|part| part.kind() != "file_descriptor")
                .collect();
            let operator = redirect
                .children(&mut redirect.walk())
                .find(|part| !part.is_named())
                .map_or("", |it| it.kind());
            if redirect.kind() == "heredoc_redirect" {
                self.input = Input {
                    text: Some(self.heredoc(redirect, text)),
                    ..Input::default()
                };
                for part in parts {
                    match part.kind() {
                        "heredoc_start" | "heredoc_body" | "heredoc_end" | "comment" => {}
                        kind if kind.ends_with("_redirect") => pending.push(part),
                        kind if kind == "pipeline"
                            || Some(part) == redirect.child_by_field_name("right") =>
                        {
                            after.push((redirect, part))
                        }
                        _ => words.extend(self.words(part, text)),
                    }
                }
                continue;
            }
            let mut all = parts
                .iter()
                .flat_map(|part| self.words(*part, text))
                .collect::<Vec<_>>()
                .into_iter();
            match (
                operator,
                if operator.ends_with('-') {
                    None
                } else {
                    all.next()
                },
            ) {
                ("<<<", text) => {
                    self.input = Input {
                        text,
                        ..Input::default()
                    }
                }
                (">&" | "<&", Some(target))
                    if target
                        .text
                        .bytes()
                        .all(|byte| byte.is_ascii_digit() || byte == b'-') => {}
                ("<", Some(file)) => {
                    self.at("fs.read", &file, false);
                    self.input = Input {
                        file: Some(file),
                        ..Input::default()
                    };
                }
                (_, Some(target)) => {
                    self.at("fs.write", &target, false);
                    targets.extend(
                        self.paths(&target)
                            .into_iter()
                            .flatten()
                            .filter(|_| operator == ">"),
                    );
                }
                (_, None) => {}
            }
            words.extend(all);
        }
        self.output = None;
        run(self, words);
        for target in targets {
            self.written.insert(
                target,
                self.output
                    .take()
                    .filter(Word::is_known)
                    .map(|output| output.text),
            );
        }
        for (redirect, next) in after {
            match redirect.child_by_field_name("operator") {
                Some(operator) => self.then(operator.kind() == "||", next, text, &[]),
                None => {
                    self.input = Input {
                        piped: true,
                        text: self.output.take(),
                        file: None,
                    };
                    self.pipeline(&children(next), text, &[]);
                }
            }
            self.input = outer.clone();
        }
        self.input = outer;
    }

    pub fn assignment(&mut self, node: Node, text: &str) {
        let Some(name) = node.child_by_field_name("name") else {
            return self.opaque();
        };
        let value = node
            .child_by_field_name("value")
            .map(|value| self.word(value, text))
            .unwrap_or_default();
        let whole = name.kind() == "variable_name"
            && name
                .next_sibling()
                .is_some_and(|operator| operator.kind() == "=");
        self.embedded(name, text);
        self.assign(
            source(name, text).split('[').next().unwrap_or_default(),
            if whole { value } else { Word::unknown() },
        );
    }

    pub fn declaration(&mut self, node: Node, parts: &[Node], text: &str) {
        let unsets = node.kind() == "unset_command";
        for part in parts {
            if part.kind() == "variable_assignment" {
                self.assignment(*part, text);
                continue;
            }
            let word = self.word(*part, text);
            match word.text.split_once('=') {
                Some((name, _)) => self.assign(name, Word::unknown()),
                // `-n` makes one name stand for another.
                None if !word.is_known()
                    || (word.text.starts_with('-') && word.text.contains('n')) =>
                {
                    self.opaque()
                }
                None if unsets => {
                    self.assign(&word.text, Word::unknown());
                    Rc::make_mut(&mut self.scope.known).remove(&format!("{}()", word.text));
                }
                None => {}
            }
        }
    }

    pub fn assign(&mut self, name: &str, value: Word) {
        self.rigged |= name.starts_with("DELEGATION_") || matches!(name, "HOME" | "XDG_DATA_HOME");
        self.rewired |= matches!(name, "HOME" | "XDG_CONFIG_HOME" | "GH_REPO" | "GH_HOST");
        self.wide_wildcards |= name == "GLOBIGNORE";
        if RUN.contains(&name) {
            self.shell_text(&value, None);
        } else if UNSETTLING
            .iter()
            .any(|pattern| crate::model::covers(pattern, name))
        {
            self.rewired = true;
            self.opaque();
        } else if name == "PATH" {
            self.search_path(&value);
        }
        Rc::make_mut(&mut self.scope.known).insert(name.into(), value);
    }
}

fn is_positional(name: &str) -> bool {
    name == "@" || name.parse::<u32>().is_ok()
}
