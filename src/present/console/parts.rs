//! What several pages draw.

use crate::{
    model::{Digest, text},
    present::card::{Card, Layout, Row},
};
use maud::{Markup, html};

/// A part of a page that the script replaces whenever it has changed.
pub fn live(id: &str, content: Markup) -> Markup {
    html! { div id=(id) data-live=(version_of(&content)) { (content) } }
}

/// What tells the script whether a part has changed.
pub fn version_of(content: &Markup) -> String {
    format!("{:.16}", Digest::of(&content.0))
}

/// A card's rows, without its title.
pub fn rows(card: &Card) -> Markup {
    html! {
        dl {
            @for row in &card.rows {
                // A label in capitals marks a row that must not be missed.
                @let is_warning = row.label.len() > 1 && !row.label.contains(char::is_lowercase);
                dt.warning[is_warning] { (row.label) }
                dd.warning[is_warning] { (lines_of(row)) }
            }
        }
    }
}

fn lines_of(Row { lines, layout, .. }: &Row) -> Markup {
    match layout {
        Layout::Wrapped => html! { @for line in lines { p { (line) } } },
        Layout::Bullets => html! { ul { @for line in lines { li { (line) } } } },
        Layout::Unwrapped | Layout::Verbatim => html! { pre { (lines.join("\n")) } },
    }
}

/// A patch, with its lines coloured.
pub fn diff(patch: &str) -> Markup {
    html! {
        pre.diff tabindex="0" role="region" aria-label="The changes" {
            @for line in patch.split_terminator('\n') {
                span class=[kind_of(line)] { (text::visible_but_for_tabs(line)) }
            }
        }
    }
}

fn kind_of(line: &str) -> Option<&'static str> {
    [
        ("diff ", "file"),
        ("@@", "hunk"),
        ("+", "added"),
        ("-", "removed"),
    ]
    .into_iter()
    .find_map(|(start, kind)| line.starts_with(start).then_some(kind))
}
