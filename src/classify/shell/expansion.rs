//! From a word as it is written to the words that a program gets, as far as that can be told.
//! Commands inside a word are walked on the way.

use super::{
    braces, escapes,
    syntax::{children, operators, source},
    word::{WILDCARDS, Word, holds_a_marker},
};
use crate::classify::walker::{Walker, limits::MAX_BRACE_WORDS};
use tree_sitter::Node;

/// The operators of `${name:-word}` and its like, whose word may become the value.
const GIVE_THEIR_WORD: [&str; 6] = [":-", "-", ":=", "=", ":+", "+"];

impl Walker<'_> {
    /// One argument as it is written, which may become several words or none.
    pub fn expand_argument(&mut self, node: Node, text: &str) -> Vec<Word> {
        self.expand_argument_within(node, text, MAX_BRACE_WORDS)
    }

    /// The same, with ranges of numbers left unlisted if they would give more words than `room`.
    pub fn expand_argument_within(&mut self, node: Node, text: &str, room: usize) -> Vec<Word> {
        let written = source(node, text);
        let word = self.expand_word(node, text);
        let Some(expanded) = braces::expand_word(&word, room) else {
            self.give_up();
            return vec![Word::computed()];
        };
        self.work.multiplied |= expanded.len() > 1;
        self.charge_for_items(expanded.len());

        let mut words: Vec<Word> = expanded.iter().flat_map(Word::items).collect();
        let keeps_empty_word = written.contains(['"', '\'']) && !word.is_list();
        if !keeps_empty_word {
            words.retain(|word| !word.text.is_empty());
        }
        // Braces are expanded first, so each choice in `{~/a,~/b}` starts with a `~`.
        if written.trim_start().starts_with('{') {
            for word in &mut words {
                *word = self.expand_tilde(word);
            }
        }
        words
    }

    /// One word, with its braces left as they are and a list left as one value.
    pub fn expand_word(&mut self, node: Node, text: &str) -> Word {
        let mut word = Word::computed();
        self.descend(|this| word = this.expand_unquoted(node, text));
        if word.is_truncated() {
            self.give_up();
        }
        let written = source(node, text).trim_start();
        if written.starts_with('~') {
            return self.expand_tilde(&word);
        }
        // Bash also expands it in an argument that looks like an assignment, such as dd's `if=~/a`.
        if let Some((name, _)) = written.split_once("=~")
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        {
            let value = word.text.get(name.len() + 1..).unwrap_or_default();
            let value = self.expand_tilde(&word.with_text(value));
            return value.with_text(&format!("{name}={}", value.text));
        }
        word
    }

    /// A piece of a word that stands outside quotes.
    fn expand_unquoted(&mut self, node: Node, text: &str) -> Word {
        if let Some(word) = self.expand_text(node, text) {
            return word;
        }
        let value = self.expand_value(node, text);
        // With separators of the line's own choosing, the value could split anywhere.
        let separators = self.scope.variable("IFS");
        if separators.is_some_and(|separators| !separators.text.trim().is_empty()) {
            return Word::one_of(&[value.unquoted()]);
        }
        value.unquoted()
    }

    /// A piece of a word that stands inside double quotes, and so is never split.
    pub fn expand_quoted(&mut self, node: Node, text: &str) -> Word {
        match self.expand_text(node, text) {
            Some(word) => word,
            None => self.expand_value(node, text),
        }
    }

    /// A piece that is written out, with or without quotes. None for a piece of any other kind.
    fn expand_text(&mut self, node: Node, text: &str) -> Option<Word> {
        let written = source(node, text);
        let is_bare = match node.kind() {
            "word" | "number" | "variable_name" => node.named_child_count() == 0,
            kind => kind == "brace_expression",
        };
        if is_bare && !escapes::holds_substitution(written) {
            return Some(bare_word(written));
        }
        match node.kind() {
            "raw_string" => Some(Word::literal(inside_quotes(written, "'"))),
            "ansi_c_string" => Some(self.expand_ansi_c_string(written)),
            "string" => Some(self.expand_double_quotes(node, text)),
            "concatenation" | "command_name" => Some(self.expand_concatenation(node, text)),
            _ => None,
        }
    }

    fn expand_ansi_c_string(&mut self, written: &str) -> Word {
        let decoded = escapes::decode_ansi_c(inside_quotes(written, "$'"));
        if holds_a_marker(&decoded) {
            self.give_up();
        }
        Word::literal(&decoded)
    }

    fn expand_concatenation(&mut self, node: Node, text: &str) -> Word {
        let mut whole = Word::default();
        let mut bytes_in_parts = 0;
        for part in children(node) {
            self.descend(|this| whole.append(&this.expand_unquoted(part, text)));
            bytes_in_parts += part.byte_range().len();
        }
        // Text that the parser put in no part would be missing from the word.
        if bytes_in_parts != source(node, text).len() {
            return Word::computed();
        }
        whole
    }

    /// A piece that stands for a value: a variable, a substitution or arithmetic.
    fn expand_value(&mut self, node: Node, text: &str) -> Word {
        match (node.kind(), &children(node)[..]) {
            ("simple_expansion" | "expansion", [name]) if has_no_operator(node, *name, text) => {
                self.walk_commands_inside(*name, text);
                self.expand_name(*name, text)
            }
            ("expansion", [name, ..]) if source(*name, text) == "HOME" => {
                self.walk_commands_inside(node, text);
                Word::computed().into_doubtful_home()
            }
            ("expansion", [name, rest @ ..]) => self.expand_with_operator(node, *name, rest, text),
            ("array", elements) => self.expand_array(elements, text),
            ("command_substitution", statements) => {
                self.expand_substitution(node, statements, text)
            }
            ("process_substitution", statements) => {
                self.expand_substitution(node, statements, text);
                Word::literal("/dev/fd/63")
            }
            _ => {
                self.walk_commands_inside(node, text);
                Word::computed()
            }
        }
    }

    /// The value of `name` or `name[index]`. Any element of an array may be the one that is meant.
    fn expand_name(&mut self, name: Node, text: &str) -> Word {
        match source(name, text).split_once('[') {
            Some((array, _)) => Word::one_of(&[self.expand_variable(array)]),
            None => self.expand_variable(source(name, text)),
        }
    }

    /// An expansion such as `${name:-word}` or `${name%end}` is computed, and may be the variable's
    /// value or the word.
    fn expand_with_operator(&mut self, node: Node, name: Node, rest: &[Node], text: &str) -> Word {
        let operator = operators(node).get(1).copied().unwrap_or_default();
        let mut values = Vec::new();
        let is_length = source(node, text).trim_start().starts_with("${#");
        if !is_length {
            values.push(self.expand_name(name, text));
        }
        if !GIVE_THEIR_WORD.contains(&operator) {
            self.walk_commands_inside(node, text);
            return Word::one_of(&values);
        }
        self.walk_commands_inside(name, text);
        for word in rest {
            values.push(self.expand_word(*word, text));
        }
        let value = Word::one_of(&values);
        if operator.ends_with('=') {
            self.assign(source(name, text), value.clone());
        }
        value
    }

    fn expand_array(&mut self, elements: &[Node], text: &str) -> Word {
        let mut values = Vec::new();
        for element in elements {
            values.extend(self.expand_argument(*element, text));
        }
        Word::one_of(&values)
    }

    /// Walks the commands of a substitution, and gives their output.
    fn expand_substitution(&mut self, node: Node, statements: &[Node], text: &str) -> Word {
        let written = source(node, text).trim();
        let files_read_before = self.files_read;
        self.in_subshell(|this| {
            for statement in statements {
                this.walk_statement(*statement, text);
            }
            // Inside backticks, a backtick behind a backslash starts another substitution.
            if written.starts_with('`') && written.contains("\\`") {
                this.walk_text(&written.trim_matches('`').replace("\\`", "`"));
            }
        });
        let mut output = match self.output.take() {
            Some(output) if statements.len() == 1 => output,
            _ => Word::computed(),
        };
        output.holds_file_contents |= self.files_read > files_read_before;
        output.with_text(output.text.trim_end_matches('\n'))
    }

    /// Walks the commands inside something whose value is not needed, such as a test.
    pub fn walk_commands_inside(&mut self, node: Node, text: &str) {
        self.descend(|this| match (node.kind(), &children(node)[..]) {
            ("command_substitution" | "process_substitution" | "string", _) => {
                this.expand_quoted(node, text);
            }
            ("command" | "redirected_statement" | "variable_assignment", _) => {
                this.walk_statement(node, text)
            }
            ("raw_string", _) => {}
            // The parser has taken a substitution for plain text.
            (_, []) if escapes::holds_substitution(source(node, text)) => this.give_up(),
            (kind, parts) => {
                for part in parts {
                    this.walk_commands_inside(*part, text);
                }
                if kind == "expansion" {
                    this.record_effects_of_expansion(node, parts, text);
                }
            }
        });
    }

    /// `${name@P}` runs what the variable holds, and `${name:=value}` assigns.
    fn record_effects_of_expansion(&mut self, node: Node, parts: &[Node], text: &str) {
        let operators = operators(node);
        let assigns = operators.contains(&":=") || operators.contains(&"=");
        if operators.contains(&"P") {
            self.record_unknown_code();
        } else if assigns && let Some(name) = parts.first() {
            self.assign(source(*name, text), Word::computed());
        }
    }
}

fn bare_word(written: &str) -> Word {
    let unescaped = escapes::remove_backslashes(written.trim_start(), |_| true);
    Word {
        has_wildcard: unescaped.unquoted.contains(WILDCARDS),
        has_braces: unescaped.unquoted.contains('{'),
        ..Word::literal(&unescaped.text)
    }
}

/// The text between an opening quote and the one character that closes it.
fn inside_quotes<'s>(written: &'s str, opening: &str) -> &'s str {
    let end = written.len().saturating_sub(1);
    written.get(opening.len()..end).unwrap_or_default()
}

/// Whether an expansion is just `$name` or `${name}`.
fn has_no_operator(expansion: Node, name: Node, text: &str) -> bool {
    let inside = source(expansion, text).trim().trim_matches(['$', '{', '}']);
    inside == source(name, text).trim_matches('$')
}
