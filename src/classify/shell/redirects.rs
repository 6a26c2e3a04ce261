//! Redirects and here-documents: the files that they touch, and the input that they give.

use super::{
    syntax::{children, operators},
    word::Word,
};
use crate::classify::walker::{Input, Walker};
use std::path::PathBuf;
use tree_sitter::Node;

/// What reading a command's redirects leaves to be done.
#[derive(Default)]
struct Remaining<'t> {
    /// Redirects that are still to be read. The next one is last.
    redirects: Vec<Node<'t>>,
    /// Arguments that stand after a redirect, as `b` does in `echo a > file b`.
    arguments: Vec<Word>,
    /// The files that the command's output replaces.
    overwritten: Vec<PathBuf>,
    /// What follows a here-document's `<<END` on the same line.
    continuations: Vec<Continuation<'t>>,
}

/// The parser puts the `| b` of `a <<END | b` inside the redirect, and likewise `&& b`.
struct Continuation<'t> {
    heredoc: Node<'t>,
    statement: Node<'t>,
}

impl Walker<'_> {
    /// Records what the redirects do, and calls `walk` with their input in force. `walk` is given
    /// any arguments that stand after them.
    pub fn with_redirects(
        &mut self,
        redirects: &[Node],
        text: &str,
        walk: impl FnOnce(&mut Self, Vec<Word>),
    ) {
        let outer_input = self.input.clone();
        let mut remaining = Remaining::default();
        remaining.redirects.extend(redirects.iter().rev());
        while let Some(redirect) = remaining.redirects.pop() {
            if redirect.kind() == "heredoc_redirect" {
                self.read_heredoc(redirect, text, &mut remaining);
            } else {
                self.read_redirect(redirect, text, &mut remaining);
            }
        }

        self.output = None;
        walk(self, remaining.arguments);

        // The text is kept, since the line may go on to run the file as a script.
        for file in remaining.overwritten {
            let output = self.output.take().filter(Word::is_known);
            self.changes
                .files
                .insert(file, output.map(|output| output.text));
        }
        for continuation in remaining.continuations {
            self.walk_continuation(&continuation, text);
            self.input = outer_input.clone();
        }
        self.input = outer_input;
    }

    fn read_heredoc<'t>(&mut self, heredoc: Node<'t>, text: &str, remaining: &mut Remaining<'t>) {
        let body = self.expand_heredoc(heredoc, text);
        self.input = Input::from_text(Some(body));
        let right_of_list = heredoc.child_by_field_name("right");
        for part in children(heredoc) {
            match part.kind() {
                "file_descriptor" | "heredoc_start" | "heredoc_body" | "heredoc_end"
                | "comment" => {}
                kind if kind.ends_with("_redirect") => remaining.redirects.push(part),
                kind if kind == "pipeline" || Some(part) == right_of_list => {
                    remaining.continuations.push(Continuation {
                        heredoc,
                        statement: part,
                    });
                }
                _ => remaining.arguments.extend(self.expand_argument(part, text)),
            }
        }
    }

    fn read_redirect(&mut self, redirect: Node, text: &str, remaining: &mut Remaining) {
        let mut words = Vec::new();
        for part in children(redirect) {
            if part.kind() != "file_descriptor" {
                words.extend(self.expand_argument(part, text));
            }
        }
        let mut words = words.into_iter();
        let operator = operators(redirect).first().copied().unwrap_or_default();
        // `>&-` closes a descriptor, and takes no word.
        let target = if operator.ends_with('-') {
            None
        } else {
            words.next()
        };
        remaining.arguments.extend(words);

        match (operator, target) {
            ("<<<", string) => self.input = Input::from_text(string),
            (_, None) => {}
            (">&" | "<&", Some(target)) if is_descriptor(&target) => {}
            ("<", Some(file)) => {
                self.record_read(&file);
                self.input = Input::from_file(file);
            }
            (_, Some(file)) => {
                self.record_write(&file);
                if operator == ">" {
                    remaining.overwritten.extend(self.known_paths_of(&file));
                }
            }
        }
    }

    fn walk_continuation(&mut self, continuation: &Continuation, text: &str) {
        let statement = continuation.statement;
        match continuation.heredoc.child_by_field_name("operator") {
            Some(operator) => {
                self.walk_right_of_list(operator.kind() == "||", statement, text, &[])
            }
            None => {
                self.input = Input::from_pipe(self.output.take());
                self.walk_pipeline(&children(statement), text, &[]);
            }
        }
    }
}

fn is_descriptor(word: &Word) -> bool {
    word.text.chars().all(|c| c.is_ascii_digit() || c == '-')
}
