//! Lists, pipelines, branches and functions. Every branch is walked, whatever its condition.
//!
//! Throughout `shell/`, `text` is the text that was parsed to give a node.

use super::{
    syntax::{children, operators, parse, source},
    word::holds_a_marker,
};
use crate::classify::walker::{Input, Walker};
use tree_sitter::Node;

impl Walker<'_> {
    /// Walks a line or a script as it was written, in which nothing has been expanded yet.
    pub fn walk_source(&mut self, text: &str) {
        if holds_a_marker(text) {
            self.give_up();
        }
        self.walk_text(text);
    }

    /// Parses and walks shell text, which may hold computed parts.
    pub fn walk_text(&mut self, text: &str) {
        self.charge_for_items(text.len());
        if self.is_out_of_steps() {
            return self.give_up();
        }
        let Some(tree) = parse(text) else {
            return self.give_up();
        };
        // The parts that did parse are still walked, since they may hold a reason to refuse.
        if tree.root_node().has_error() || text.contains('\0') {
            self.give_up();
        }
        self.walk_statement(tree.root_node(), text);
    }

    /// Walks a statement of any kind.
    pub fn walk_statement(&mut self, node: Node, text: &str) {
        self.walk_with_redirects(node, text, &[]);
    }

    /// The parser hangs redirects on a whole list or pipeline, but they belong to its last
    /// command, so they are handed down to it.
    fn walk_with_redirects(&mut self, node: Node, text: &str, redirects: &[Node]) {
        self.descend(|this| match (node.kind(), &children(node)[..]) {
            ("redirected_statement", parts) => this.walk_redirected(node, parts, text, redirects),
            ("command", parts) => this.walk_command(parts, text, redirects),
            ("list", [left, .., right]) => {
                this.walk_statement(*left, text);
                this.walk_right_of_list(operators(node).contains(&"||"), *right, text, redirects);
            }
            ("pipeline", parts) => this.walk_pipeline(parts, text, redirects),
            ("negated_command", [inner]) => {
                this.walk_with_redirects(*inner, text, redirects);
                this.join_success_and_failure();
            }
            (_, parts) => this.with_redirects(redirects, text, |this, stray_words| {
                // Only a simple command can take words after a redirect.
                if !stray_words.is_empty() {
                    this.give_up();
                }
                this.walk_compound(node, parts, text);
            }),
        });
    }

    fn walk_redirected(&mut self, node: Node, parts: &[Node], text: &str, outer: &[Node]) {
        let body = node.child_by_field_name("body");
        let own = parts.iter().filter(|part| Some(**part) != body);
        let redirects: Vec<Node> = own.chain(outer).copied().collect();
        match body {
            Some(body) => self.walk_with_redirects(body, text, &redirects),
            None => self.with_redirects(&redirects, text, |this, words| this.run_program(&words)),
        }
    }

    /// Walks what follows a `&&`, or with `is_or` a `||`.
    pub fn walk_right_of_list(&mut self, is_or: bool, right: Node, text: &str, redirects: &[Node]) {
        if !is_or {
            return self.walk_with_redirects(right, text, redirects);
        }
        let on_success = self.scope.clone();
        self.join_success_and_failure();
        self.walk_with_redirects(right, text, redirects);
        let first_word = source(right, text).split(' ').next();
        if matches!(first_word, Some("exit" | "return")) {
            // After `cd a || exit`, the line goes on only if the left side succeeded.
            self.scope = on_success;
            self.scope_on_failure = None;
        } else {
            self.scope.merge(&on_success);
        }
    }

    /// Walks each stage of a pipeline in a subshell, with the output of the stage before.
    pub fn walk_pipeline(&mut self, stages: &[Node], text: &str, redirects: &[Node]) {
        let mut input = self.input.clone();
        for stage in stages.iter().filter(|stage| stage.kind() != "comment") {
            let redirects = if Some(stage) == stages.last() {
                redirects
            } else {
                &[]
            };
            self.in_subshell(|this| {
                this.input = input;
                this.walk_with_redirects(*stage, text, redirects);
            });
            input = Input::from_pipe(self.output.take());
        }
        self.note_possible_failure();
    }

    /// Walks statements that are separated by `;`, `&` or a line's end.
    pub fn walk_sequence(&mut self, statements: &[Node], text: &str) {
        for (index, statement) in statements.iter().enumerate() {
            if index > 0 {
                self.join_success_and_failure();
            }
            let is_in_background = statement
                .next_sibling()
                .is_some_and(|next| next.kind() == "&");
            if is_in_background {
                self.in_subshell(|this| this.walk_statement(*statement, text));
            } else {
                self.walk_statement(*statement, text);
            }
        }
        // Only the last statement's output is remembered, and that is not the whole.
        if statements.len() > 1 {
            self.output = None;
        }
    }

    /// Walks something that may or may not run. Afterwards, only what holds in both cases is kept.
    pub fn walk_optional(&mut self, walk: impl FnOnce(&mut Self)) {
        let if_skipped = self.scope.clone();
        walk(self);
        self.join_success_and_failure();
        self.scope.merge(&if_skipped);
    }

    /// A kind of node that is not listed here leaves the line unexamined.
    fn walk_compound(&mut self, node: Node, parts: &[Node], text: &str) {
        match node.kind() {
            "compound_statement" if source(node, text).starts_with("((") => {
                self.walk_commands_inside(node, text)
            }
            "program" | "compound_statement" | "do_group" | "ERROR" | "variable_assignments" => {
                self.walk_sequence(parts, text)
            }
            "subshell" => self.in_subshell(|this| this.walk_sequence(parts, text)),
            "if_statement" | "elif_clause" | "else_clause" | "case_statement" | "case_item" => {
                self.walk_optional(|this| this.walk_branches(parts, text));
            }
            "while_statement" => self.walk_while(parts, text),
            "for_statement" | "c_style_for_statement" => self.walk_for(node, parts, text),
            "function_definition" => self.walk_function_definition(node, parts, text),
            "variable_assignment" => self.walk_assignment(node, text),
            "declaration_command" | "unset_command" => self.walk_declaration(node, parts, text),
            "file_redirect" | "heredoc_redirect" | "herestring_redirect" => {
                self.with_redirects(&[node], text, |_, _| {})
            }
            "comment" if is_comment_to_bash(node, text) => {}
            "test_command"
            | "word"
            | "string"
            | "raw_string"
            | "number"
            | "concatenation"
            | "extglob_pattern"
            | "simple_expansion"
            | "expansion"
            | "command_substitution" => {
                self.walk_commands_inside(node, text);
                self.note_possible_failure();
            }
            _ => self.give_up(),
        }
    }

    fn walk_branches(&mut self, parts: &[Node], text: &str) {
        let before = self.scope.clone();
        for part in parts {
            // This branch runs where the ones before it did not.
            if matches!(part.kind(), "elif_clause" | "else_clause") {
                self.scope.merge(&before);
            }
            self.walk_statement(*part, text);
            self.join_success_and_failure();
        }
    }

    fn walk_function_definition(&mut self, node: Node, parts: &[Node], text: &str) {
        // The body is walked here too, as the function may be called in a way that is not seen.
        self.in_subshell(|this| {
            this.scope.set_arguments(None);
            for part in parts.iter().skip(1) {
                this.walk_statement(*part, text);
            }
        });
        if let Some(name) = node.child_by_field_name("name")
            && let Some(body) = node.child_by_field_name("body")
        {
            self.scope
                .define_function(source(name, text), source(body, text).to_owned());
        }
    }
}

/// The parser sees a comment in some places where bash sees a `#` inside a word.
fn is_comment_to_bash(comment: Node, text: &str) -> bool {
    let Some(before) = text.get(..comment.start_byte()) else {
        return false;
    };
    before.is_empty() || before.ends_with([' ', '\t', '\n', ';', '&', '|', '('])
}
