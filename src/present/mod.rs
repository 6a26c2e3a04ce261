//! What people and agents read. Each thing is described once, as data, and then drawn as text or as a page.

mod acts;
pub mod agent;
mod card;
pub mod changes;
pub mod confinement;
pub mod consent;
pub mod console;
pub mod decision;
pub mod entry;
pub mod grant;
pub mod hook_reply;
mod lane;
mod names;
mod output;
pub mod policy;
pub mod principal;
pub mod proposal;
pub mod provenance;
mod push;
mod push_question;
pub mod question;
pub mod quorum;
pub mod report;
pub mod rule;
pub mod run;
pub mod status;
mod story;
mod table;
pub mod undo;
pub mod verification;
mod workload;

pub use card::Card;
pub use names::Names;
pub use output::Output;
pub use table::Table;
