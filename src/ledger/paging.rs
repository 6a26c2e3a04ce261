//! Giving a long list a page at a time.

use crate::model::{Code, Result};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::time::Instant;

const DEFAULT_LIMIT: u64 = 100;
const MAX_LIMIT: u64 = 10_000;
/// A search that is out of time stops at a round number, so that its cursor does not point at somebody else's row.
const STOP_AT_MULTIPLES_OF: i64 = 1000;

/// A list gives its newest items, oldest first, and a cursor to those before them.
#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, schemars::JsonSchema, clap::Args)]
#[command(next_help_heading = "Paging")]
pub struct Paging {
    /// Show the newest N, at most 10000 [default: 100]
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,
    /// Go on to older ones, from a list's next_cursor
    #[arg(long)]
    pub cursor: Option<u64>,
}

/// Some of a list's items, oldest first, and the cursor to those before them.
pub struct Page<T> {
    pub items: Vec<T>,
    pub next_cursor: Option<u64>,
}

impl Paging {
    /// The newest `limit` items.
    pub fn newest(limit: u64) -> Self {
        Self {
            limit: Some(limit),
            cursor: None,
        }
    }

    /// As many as one page can hold.
    pub fn most() -> Self {
        Self::newest(MAX_LIMIT)
    }

    pub(super) fn before(&self) -> u64 {
        self.cursor.unwrap_or(u64::MAX)
    }

    /// Reads rows, newest first and each starting with its position, until the page is full.
    pub(super) fn collect<T>(
        &self,
        rows: rusqlite::Rows,
        pick: impl FnMut(&rusqlite::Row) -> Result<Option<T>>,
    ) -> Result<Page<T>> {
        self.collect_until(None, rows, pick)
    }

    /// The same, but soon after `deadline` it gives what it has, and a cursor to the rows that it has not read.
    pub(super) fn collect_until<T>(
        &self,
        deadline: Option<Instant>,
        mut rows: rusqlite::Rows,
        mut pick: impl FnMut(&rusqlite::Row) -> Result<Option<T>>,
    ) -> Result<Page<T>> {
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        if limit == 0 || limit > MAX_LIMIT {
            let cause = format!("--limit is from 1 to {MAX_LIMIT}");
            return Err(Code::Invalid.because(cause, "page on with --cursor"));
        }
        let mut page = Page {
            items: Vec::new(),
            next_cursor: None,
        };
        let mut last = 0;
        let mut stop_below = None;
        while let Some(row) = rows.next()? {
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                let position: i64 = row.get(0)?;
                let floor = *stop_below.get_or_insert(position - position % STOP_AT_MULTIPLES_OF);
                if position < floor {
                    page.next_cursor = u64::try_from(floor).ok();
                    break;
                }
            }
            let Some(item) = pick(row)? else { continue };
            if page.items.len() as u64 == limit {
                page.next_cursor = u64::try_from(last).ok();
                break;
            }
            page.items.push(item);
            last = row.get::<_, i64>(0)?;
        }
        page.items.reverse();
        Ok(page)
    }
}

#[cfg(test)]
mod tests {
    use super::{Instant, Paging};

    #[test]
    fn a_search_that_is_out_of_time_stops_and_its_cursors_miss_nothing() {
        let sql = rusqlite::Connection::open_in_memory().unwrap();
        let down = "WITH RECURSIVE t (n) AS (SELECT min(? - 1, 3500) UNION ALL SELECT n - 1 FROM t WHERE n > 1) SELECT n FROM t";
        let mut select = sql.prepare(down).unwrap();
        let (mut cursor, mut pages) = (Some(9999), Vec::new());
        while let Some(before) = cursor {
            let rows = select.query([before as i64]).unwrap();
            let page = Paging::newest(2).collect_until(Some(Instant::now()), rows, |row| {
                Ok(Some(row.get::<_, i64>(0)?).filter(|n| [3000, 2999, 2500, 2400, 1].contains(n)))
            });
            let page = page.unwrap();
            cursor = page.next_cursor;
            pages.push(page.items);
        }
        assert_eq!(
            pages,
            [vec![3000], vec![2500, 2999], vec![2400], vec![], vec![1]]
        );
    }
}
