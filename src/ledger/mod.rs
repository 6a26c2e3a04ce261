//! The SQLite file: all SQL, the chain of lines, and the format's versions.
//!
//! A `Ledger` is an open file, and a `Tx` is one transaction on it. State changes only through `Tx::append`.

mod columns;
mod connection;
mod daily_spend;
mod dead_bearers;
mod file;
mod format;
mod head;
mod history;
mod line_readers;
mod live_file;
mod lock;
mod log;
mod migration;
mod paging;
mod queries;
mod read_only;
mod replacement;
mod replay_state;
mod row_cache;
mod rows;
mod sqlite;
mod table_check;
mod texts;
mod timers;
mod transaction;
mod verifier;

pub use connection::Ledger;
pub use lock::Priority;
pub use log::Search;
pub use paging::{Page, Paging};
pub use queries::Selection;
pub use replacement::{Replacement, clear_leftovers};
pub use replay_state::ReplayState;
pub use timers::Timer;
pub use transaction::Tx;
pub use verifier::{Feed, Verifier};
