//! `/console/history`, and an entry's own page.

use crate::{
    http::console::visit::Visit,
    model::{Code, Result},
    ops::audit::{Entries, List, Why},
    present::console::{
        frame::Page,
        history::{self, Query},
    },
    request::json_shape::{Fields, Shape},
};
use maud::html;
use std::time::{Duration, Instant};

const ROWS: u64 = 50;
/// Everybody's pages share one reader. A search that needs longer offers to go on from where it stopped.
const SEARCH_TIME: Duration = Duration::from_millis(400);

pub fn list(visit: &mut Visit) -> Result<Page> {
    let query = &visit.asked.query;
    // No part of this page is live, so the search is not run again each time that the log grows.
    if visit.asked.is_redraw {
        return Ok(history::page(query, html! {}));
    }
    let found = match search(visit, query) {
        Ok(entries) => history::rows(query, &entries, ROWS, &visit.names(&entries))?,
        Err(error) if error.code == Code::Unavailable => return Err(error),
        Err(refusal) => history::refusal(&refusal),
    };
    Ok(history::page(query, found))
}

fn search(visit: &mut Visit, query: &Query) -> Result<Entries> {
    let shape = Shape::of::<List>();
    let mut fields = Fields::new();
    for (name, text) in query {
        Code::Invalid.unless(
            history::takes(name),
            format_args!("there is no filter `{name:.64}`"),
            "use the form",
        )?;
        // A phone's keyboard adds a space after a word, and only in a command can one matter.
        let text = if name == "grep" { text } else { text.trim() };
        fields.insert(name.clone(), shape.typed(name, text));
    }
    let mut list: List = shape.read(fields)?;
    list.paging.limit = Some(ROWS);
    list.deadline = Some(Instant::now() + SEARCH_TIME);
    visit.call(list)
}

pub fn entry(visit: &mut Visit) -> Result<Page> {
    let seq = visit.parameter()?;
    let provenance = visit.call(Why { seq })?;
    history::entry(&provenance, &visit.names(&provenance))
}
