//! Loops. A body is walked again until a further turn could show nothing new.

use super::{syntax::source, word::Word};
use crate::classify::walker::{
    Scope, Walker,
    limits::{MAX_LOOP_VALUES, MAX_NESTED_TURNS},
};
use tree_sitter::Node;

/// What one turn of a loop can change for the next.
#[derive(PartialEq)]
struct TurnStart {
    /// Possible values can grow without end, as with `x=$x/a`, so they are left out of this.
    scope: Scope,
    /// How many of the unsettled variables that have been used have a possible value.
    variables_with_choices: usize,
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
        self.work.loop_lengths.push(values.len());
        self.repeat_until_settled(|this| this.walk_each_value(name, &values, body, text));
        self.work.loop_lengths.pop();
    }

    fn loop_values(&mut self, listed: &[Node], text: &str) -> Vec<Word> {
        let outer_lengths = self.work.loop_lengths.iter();
        let turns_left =
            outer_lengths.fold(MAX_NESTED_TURNS, |turns, length| turns / length.max(&1));
        let most_values = turns_left.min(MAX_LOOP_VALUES);
        let mut values = Vec::new();
        for node in listed {
            let room = most_values.saturating_sub(values.len());
            values.extend(self.expand_argument_within(*node, text, room));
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
        let used = self.unsettled_variables_used.iter();
        let with_choices = used.filter(|name| !self.scope.possible_values(name).is_empty());
        TurnStart {
            scope: self.scope.without_possible_values(),
            variables_with_choices: with_choices.count(),
            push_destination_changed: self.changes.push_destination,
            branch_changed: self.changes.branch,
            files_written: self.changes.files.len(),
        }
    }
}
