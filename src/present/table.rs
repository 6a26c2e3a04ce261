//! Rows in columns. They fit a terminal, and in a pipe each row is one line.

use crate::{host::terminal, model::text::visible};
use comfy_table::{ColumnConstraint, ContentArrangement, presets};
use std::fmt::{self, Display};

/// A table, as data. `Display` draws it for a terminal.
pub struct Table {
    header: Option<Vec<&'static str>>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with a heading over each column.
    pub fn new<const N: usize>(
        header: [&'static str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        Self {
            header: Some(header.into()),
            ..Self::headless(rows)
        }
    }

    /// A table with no headings.
    pub fn headless<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Self {
        Self {
            header: None,
            rows: rows
                .into_iter()
                .map(|row| row.map(visible).into())
                .collect(),
        }
    }

    /// The first column, which is the ids, one on each line. None if there are no rows.
    pub fn ids(&self) -> Option<String> {
        let ids: Vec<&str> = self
            .rows
            .iter()
            .filter_map(|row| row.first())
            .map(String::as_str)
            .collect();
        (!ids.is_empty()).then(|| ids.join("\n"))
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table
            .load_style(presets::NOTHING)
            .add_rows(&self.header)
            .add_rows(&self.rows);
        if let Some(width) = terminal::stdout_width() {
            // The last column's padding is trimmed off, so it may overhang.
            table
                .set_content_arrangement(ContentArrangement::Dynamic)
                .set_width(width.saturating_add(2));
        }
        for column in table.column_iter_mut() {
            column.set_padding((0, 2));
        }
        // Only the last column wraps, so that ids stay whole.
        let unwrapped = table.column_count().saturating_sub(1);
        table.set_constraints(vec![ColumnConstraint::ContentWidth; unwrapped]);
        f.write_str(&table.trim_fmt())
    }
}
