//! Prints a command's result in the form that its flags ask for.

use super::table::Table;
use crate::{
    host::terminal,
    model::{Error, Result, text},
};
use serde::Serialize;
use std::fmt::Display;

/// How results are printed.
#[derive(Clone, Copy, Default)]
pub struct Output {
    /// Print one JSON document.
    pub json: bool,
    /// Print only an id or a secret.
    pub quiet: bool,
    /// A child owns stdout, so results go to stderr.
    pub to_stderr: bool,
}

impl Output {
    /// Whether it prints text for a person.
    pub fn is_for_a_person(self) -> bool {
        !self.json && !self.quiet
    }

    /// Prints a result: as JSON, as the bare `id`, or for a person.
    pub fn result<T: Display>(
        self,
        document: &impl Serialize,
        id: Option<&str>,
        for_a_person: impl FnOnce() -> T,
    ) -> Result<()> {
        if self.json {
            self.print(&text::json(document)?)
        } else if !self.quiet {
            self.print(&for_a_person().to_string())
        } else if let Some(id) = id {
            self.print(id)
        } else {
            Ok(())
        }
    }

    /// Prints one page of a list, and says how to get the next.
    pub fn page(
        self,
        document: &impl Serialize,
        table: Table,
        next_cursor: Option<u64>,
    ) -> Result<()> {
        self.result(document, table.ids().as_deref(), || table)?;
        if let Some(cursor) = next_cursor
            && !self.json
        {
            terminal::tell("more", format!("for older ones, add --cursor {cursor}"));
        }
        Ok(())
    }

    /// Tells a person the next step.
    pub fn next(self, command: impl Display) {
        if self.is_for_a_person() {
            terminal::tell("next", command);
        }
    }

    /// Reports an error, and gives the status to exit with.
    pub fn fail(self, error: &Error) -> u8 {
        let printed_json =
            self.json && text::json(error).and_then(|json| self.print(&json)).is_ok();
        if !printed_json {
            terminal::tell("error", format!("{error} [{}]", error.code.as_str()));
            terminal::tell("hint", &error.hint);
        }
        error.code.exit()
    }

    fn print(self, text: &str) -> Result<()> {
        if self.to_stderr {
            terminal::say(text);
            return Ok(());
        }
        terminal::print(text)
    }
}
