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
    /// Without the marks that its layout puts before them.
    pub lines: Vec<String>,
    pub layout: Layout,
}

/// How a row's lines are drawn.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Wrapped,
    Bullets,
    Unwrapped,
    Verbatim,
}

impl Row {
    /// Its lines as plain text has them, each behind its mark.
    fn marked_lines(&self) -> Vec<String> {
        let mark = match self.layout {
            Layout::Wrapped | Layout::Unwrapped => "",
            Layout::Bullets => "- ",
            Layout::Verbatim => "| ",
        };
        Vec::from_iter(self.lines.iter().map(|line| format!("{mark}{line}")))
    }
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
        self.row(label, lines, Layout::Wrapped)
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
        self.row(label, items, Layout::Bullets)
    }

    /// Adds a line that is never wrapped, so that it can be copied.
    pub fn unwrapped(self, label: &str, line: impl Display) -> Self {
        self.row(label, [line], Layout::Unwrapped)
    }

    /// Adds text with its own lines and spaces. Each line stands behind a bar, so none can pass for part of the card.
    pub fn verbatim(self, label: &str, text: &str) -> Self {
        self.row(label, text.split_terminator('\n'), Layout::Verbatim)
    }

    fn row(
        mut self,
        label: &str,
        lines: impl IntoIterator<Item = impl Display>,
        layout: Layout,
    ) -> Self {
        let lines: Vec<String> = lines.into_iter().map(visible).collect();
        if !lines.is_empty() {
            self.rows.push(Row {
                label: label.into(),
                lines,
                layout,
            });
        }
        self
    }

    /// Each row's label and text, for a page to draw.
    pub fn into_rows(self) -> Vec<(String, String)> {
        self.rows
            .into_iter()
            .map(|row| (row.label.clone(), row.marked_lines().join("\n")))
            .collect()
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = terminal::width().map_or(80, |columns| columns.min(100));
        f.write_str(&self.title)?;
        for row in &self.rows {
            let mut label = &*row.label;
            for line in &row.marked_lines() {
                let margin = format!("  {label:<0$}", INDENT - 2);
                match row.layout {
                    Layout::Wrapped | Layout::Bullets => {
                        write!(f, "\n{}", wrapped(&margin, line, width))?
                    }
                    Layout::Unwrapped | Layout::Verbatim => write!(f, "\n{margin}{line}")?,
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
