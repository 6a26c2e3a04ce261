//! One simple command: its assignments and words, and the function or program that they call.

use super::{
    syntax::{source, start_after_blanks},
    word::Word,
};
use crate::classify::{
    walker::{Scope, Walker},
    word_lists::is_listed,
};
use tree_sitter::Node;

/// In a POSIX shell, an assignment before one of these outlasts it. `read` and its like may set the
/// variable anew.
const KEEP_ASSIGNMENTS: &str = ": . source eval exec export readonly set shift times trap unset \
    break continue return read mapfile readarray getopts let printf builtin command";

/// What the parser takes for one command, sorted by kind.
#[derive(Default)]
struct Parts<'t> {
    assignments: Vec<Node<'t>>,
    redirects: Vec<Node<'t>>,
    /// The words of the command.
    words: Vec<Word>,
    /// The parser reads past a line's end if the next line starts with a backslash. These are the
    /// words of each command that it has run into the last one in that way.
    earlier_lines: Vec<Vec<Word>>,
}

impl Walker<'_> {
    /// Walks a simple command, with the redirects that follow it.
    pub fn walk_command(&mut self, nodes: &[Node], text: &str, outer_redirects: &[Node]) {
        let mut parts = self.expand_parts(nodes, text);
        let redirects = [&parts.redirects[..], outer_redirects].concat();
        self.with_redirects(&redirects, text, |this, words_after_redirects| {
            parts.words.extend(words_after_redirects);
            let mut commands = parts.earlier_lines;
            commands.push(parts.words);
            this.call_with_assignments(&commands, &parts.assignments, text);
        });
    }

    fn expand_parts<'t>(&mut self, nodes: &[Node<'t>], text: &str) -> Parts<'t> {
        let mut parts = Parts::default();
        let mut previous_end = nodes.first().map_or(0, Node::start_byte);
        for &node in nodes {
            let gap = text.get(previous_end..start_after_blanks(node, text));
            let gap = gap.unwrap_or_default().replace("\\\n", "");
            previous_end = node.end_byte();
            if gap.contains('\n') {
                parts.earlier_lines.push(std::mem::take(&mut parts.words));
            }
            match node.kind() {
                "variable_assignment" => parts.assignments.push(node),
                "subshell" => self.walk_statement(node, text),
                kind if kind.ends_with("_redirect") => parts.redirects.push(node),
                _ => {
                    let mut words = self.expand_argument(node, text).into_iter();
                    // The parser splits a word at a line continuation, and bash does not.
                    if gap.is_empty()
                        && let Some(previous) = parts.words.last_mut()
                        && let Some(continuation) = words.next()
                    {
                        previous.append(&continuation);
                    }
                    parts.words.extend(words);
                }
            }
        }
        parts
    }

    /// Calls the commands with the assignments in force, and then takes those back.
    fn call_with_assignments(&mut self, commands: &[Vec<Word>], assignments: &[Node], text: &str) {
        let before = self.scope.clone();
        let could_fail_before = self.scope_on_failure.is_some();
        let names = assignments
            .iter()
            .filter_map(|assignment| assignment.child_by_field_name("name"));
        let names: Vec<&str> = names.map(|name| source(name, text)).collect();
        for assignment in assignments {
            self.walk_assignment(*assignment, text);
        }
        let values: Vec<Word> = names
            .iter()
            .filter_map(|name| self.scope.variable(name))
            .cloned()
            .collect();
        let actions_before = self.actions_beyond_reading;
        for words in commands {
            self.call_function_or_program(words);
        }
        if assignments.is_empty() {
            return;
        }
        // `ENV_FILE=.env ./start` names a file as plainly as an argument does.
        if self.actions_beyond_reading > actions_before {
            self.record_files_among(&values);
        }
        // An assignment may or may not outlast the command, unless that is an ordinary program.
        self.scope.merge(&before);
        let name = commands.first().and_then(|words| words.first());
        if !name.is_some_and(|name| self.leaves_variables_alone(name)) {
            return;
        }
        for name in names {
            self.restore_variable(name, &before, could_fail_before);
        }
    }

    fn leaves_variables_alone(&self, command: &Word) -> bool {
        let keeps_assignments = is_listed(KEEP_ASSIGNMENTS, &command.text);
        command.is_known() && !self.scope.has_function(&command.text) && !keeps_assignments
    }

    fn restore_variable(&mut self, name: &str, before: &Scope, could_fail_before: bool) {
        let Some(value) = before.variable(name) else {
            return;
        };
        self.scope.set_variable(name, value.clone());
        // On the way from an earlier failure, the variable may have had another value.
        if !could_fail_before && let Some(on_failure) = &mut self.scope_on_failure {
            on_failure.set_variable(name, value.clone());
        }
    }

    fn call_function_or_program(&mut self, words: &[Word]) {
        let Some((name, arguments)) = words.split_first() else {
            return;
        };
        // A function is followed once, so what it does when it calls itself is not seen.
        if self.call_stack.contains(&name.text) {
            self.give_up();
        }
        match self.scope.remove_function(&name.text) {
            Some(body) => {
                self.walk_function_body(&name.text, &body, arguments);
                self.scope.define_function(&name.text, body);
            }
            None => self.run_program(words),
        }
    }

    fn walk_function_body(&mut self, name: &str, body: &str, arguments: &[Word]) {
        let caller = self.scope.clone();
        self.scope.set_arguments(Some(arguments));
        self.call_stack.push(name.to_owned());
        self.walk_text(body);
        self.call_stack.pop();
        self.scope.restore_arguments(&caller);
    }
}
