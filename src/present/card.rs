//! A title over labelled rows. Whatever it holds is made safe for a terminal as it goes in.

use crate::{
    host::terminal,
    model::text::{self, visible},
};
use std::fmt::{self, Display};
use textwrap::WordSplitter;

/// The column at which a row's text starts.
const INDENT: usize = 12;

/// A card, as data. `Display` draws it for a terminal.
pub struct Card {
    pub(super) title: String,
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    pub label: String,
    pub lines: Vec<String>,
    pub wraps: bool,
}

impl Card {
    /// A card with no rows yet.
    pub fn new(title: impl Display) -> Self {
        Self {
            title: visible(title),
            rows: Vec::new(),
        }
    }

    /// Adds a row of one line.
    pub fn line(self, label: &str, line: impl Display) -> Self {
        self.lines(label, [line])
    }

    /// Adds a row of several lines. With none, it is left out.
    pub fn lines(self, label: &str, lines: impl IntoIterator<Item = impl Display>) -> Self {
        self.row(label, lines, true)
    }

    /// Adds a row that lists the items on one line. With none, it is left out.
    pub fn list(self, label: &str, items: impl IntoIterator<Item = impl Display>) -> Self {
        self.lines(
            label,
            Some(text::list(items)).filter(|line| !line.is_empty()),
        )
    }

    /// Adds a row with a dash before each item.
    pub fn bullets(self, label: &str, items: impl IntoIterator<Item = impl Display>) -> Self {
        self.lines(label, items.into_iter().map(|item| format!("- {item}")))
    }

    /// Adds a line that is never wrapped, so that it can be copied.
    pub fn unwrapped(self, label: &str, line: impl Display) -> Self {
        self.row(label, [line], false)
    }

    /// Adds text with its own lines and spaces. Each line stands behind a bar, so none can pass for part of the card.
    pub fn verbatim(self, label: &str, text: &str) -> Self {
        self.row(
            label,
            text.split_terminator('\n').map(|line| format!("| {line}")),
            false,
        )
    }

    fn row(
        mut self,
        label: &str,
        lines: impl IntoIterator<Item = impl Display>,
        wraps: bool,
    ) -> Self {
        let lines: Vec<String> = lines.into_iter().map(visible).collect();
        if !lines.is_empty() {
            self.rows.push(Row {
                label: label.into(),
                lines,
                wraps,
            });
        }
        self
    }

    /// Each row's label and text, for a page to draw.
    pub fn into_rows(self) -> Vec<(String, String)> {
        self.rows
            .into_iter()
            .map(|row| (row.label, row.lines.join("\n")))
            .collect()
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = terminal::width().map_or(80, |columns| columns.min(100));
        f.write_str(&self.title)?;
        for row in &self.rows {
            let mut label = &*row.label;
            for line in &row.lines {
                let margin = format!("  {label:<0$}", INDENT - 2);
                if row.wraps {
                    write!(f, "\n{}", wrapped(&margin, line, width))?;
                } else {
                    write!(f, "\n{margin}{line}")?;
                }
                label = "";
            }
        }
        Ok(())
    }
}

/// Wraps at spaces only, so that an id or a path can be copied.
fn wrapped(margin: &str, line: &str, width: u16) -> String {
    let hanging = " ".repeat(if line.starts_with("- ") {
        INDENT + 2
    } else {
        INDENT
    });
    let options = textwrap::Options::new(width.into())
        .initial_indent(margin)
        .subsequent_indent(&hanging)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(line, options)
}
