//! The one place where state changes: by an entry of the log. Writing and replaying both come here.

mod approved_terms;
mod changes;
mod entry;
mod keys;

pub use entry::apply;
