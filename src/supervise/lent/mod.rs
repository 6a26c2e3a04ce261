//! Lent tools: a program that the box may use with the person's credential, without ever holding it.
//!
//! Before the run, `catalogue.rs` finds each `tool.rs`, `loan.rs` finds its program and credential, and `stand_in.rs` puts
//! a script in its place. For each call, `rules.rs` and `out_of_bounds.rs` may refuse it, `second_box.rs` plans its box, and
//! `shown_files.rs` adds what it may see. Once `start/lending.rs` has had it judged, `running.rs` runs it, and its output passes `mask.rs`.

mod catalogue;
mod copies;
mod frames;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod loan;
mod mask;
mod mcp_server;
mod named_paths;
mod out_of_bounds;
mod repository;
mod rules;
mod running;
mod second_box;
mod shown_files;
mod stand_in;
mod tool;

pub use loan::{Loan, prepare};
pub use mcp_server::run_server;
pub use rules::Call;
pub use running::{Streams, run};
pub use second_box::SecondBox;
pub use stand_in::{call, put_stand_ins};
