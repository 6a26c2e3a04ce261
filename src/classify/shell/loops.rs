//! Loops. A body is walked again until a further turn could show nothing new.

use super::{syntax::source, word::Word};
use crate::classify::walker::{Scope, Walker, limits::MAX_LOOP_VALUES};
use tree_sitter::Node;

/// What one turn of a loop can change for the next.
#[derive(PartialEq)]
struct TurnStart {
    scope: Scope,
    push_destination_changed: bool,
    branch_changed: bool,
    files_written: usize,
}

impl Walker<'_> {
    /// Walks a `while` or an `until` loop.
    pub fn walk_while(&mut self, parts: &[Node], text: &str) {
        self.repeat_until_settled(|this| this.walk_sequence(parts, text));
    }

    /// Walks a `for` or a `select` loop, with each of its values.
    pub fn walk_for(&mut self, node: Node, parts: &[Node], text: &str) {
        let variable = node.child_by_field_name("variable");
        let name = variable.map_or("_", |variable| source(variable, text));
        let body = node.child_by_field_name("body");
        let listed: Vec<Node> = node
            .children_by_field_name("value", &mut node.walk())
            .collect();
        if listed.is_empty() {
            // The head of `for ((…))` can hold substitutions.
            for part in parts.iter().filter(|part| Some(**part) != body) {
                self.walk_commands_inside(*part, text);
            }
        }
        let values = self.loop_values(&listed, text);
        self.repeat_until_settled(|this| this.walk_each_value(name, &values, body, text));
    }

    fn loop_values(&mut self, listed: &[Node], text: &str) -> Vec<Word> {
        let mut values = Vec::new();
        for node in listed {
            values.extend(self.expand_argument(*node, text));
        }
        if values.len() > MAX_LOOP_VALUES {
            self.give_up();
            values.truncate(MAX_LOOP_VALUES);
        }
        if values.is_empty() {
            // With no list, the loop runs over the arguments.
            return self.expand_variable("@").items();
        }
        values
    }

    fn walk_each_value(&mut self, name: &str, values: &[Word], body: Option<Node>, text: &str) {
        for value in values {
            if self.is_out_of_steps() {
                return self.give_up();
            }
            self.assign(name, value.clone());
            if let Some(body) = body {
                self.walk_statement(body, text);
            }
            self.join_success_and_failure();
        }
    }

    fn repeat_until_settled(&mut self, walk_turn: impl Fn(&mut Self)) {
        let was_in_loop = std::mem::replace(&mut self.in_loop, true);
        self.work.multiplied = true;
        let mut is_settled = false;
        // Each turn may add one folder, so there have to be turns enough to reach that limit.
        for _ in 0..=Scope::MAX_FOLDERS {
            let before = self.turn_start();
            self.walk_optional(&walk_turn);
            is_settled = self.turn_start() == before;
            if is_settled {
                break;
            }
        }
        if !is_settled {
            self.give_up();
        }
        self.in_loop = was_in_loop;
    }

    fn turn_start(&self) -> TurnStart {
        TurnStart {
            scope: self.scope.clone(),
            push_destination_changed: self.changes.push_destination,
            branch_changed: self.changes.branch,
            files_written: self.changes.files.len(),
        }
    }
}
