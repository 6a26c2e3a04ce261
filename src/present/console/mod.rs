//! The console's pages. Each is a function from what operations answered to HTML, which `maud` escapes.
//!
//! Other people's words also go through `text::visible`, so that no control or bidirectional character can act. A `Card` has done that already.

pub mod account;
pub mod forms;
pub mod frame;
pub mod history;
pub mod now;
pub mod parts;
pub mod policy;
mod remaining;
pub mod run;
pub mod run_changes;
pub mod waiting;

/// The console's style sheet.
pub const STYLE: &str = concat!(
    include_str!("../look.css"),
    include_str!("console.css"),
    include_str!("screens.css"),
    include_str!("history.css")
);
/// The console's script.
pub const SCRIPT: &str = include_str!("console.js");
