//! Programs with a language of their own. Each is read just far enough to see whether it does more
//! than read, and to which files.

mod awk;
mod inline;
pub mod patch;
mod sed;
mod sql;
