//! A harness in the box: its variables, its settings and its login.
//!
//! The box has its own version of each of the harness's folders. It is kept beside the private home and mounted in it, so the box
//! can swap neither for a link. The supervisor touches only names directly in those folders, by rename or with
//! `O_NOFOLLOW`, and so follows no link that a box has made.

mod boxed_folder;
mod copies;
mod endpoints;
mod files;
mod installed_hook;
mod login;
mod other_projects;
mod settle;

pub use endpoints::hosts;
pub use installed_hook::note_on_other_program;
pub use settle::{Settled, notes, settle};
