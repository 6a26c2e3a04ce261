//! Snapshots of a run's assets, and the diff and the undo that are made from them.
//!
//! Each asset has a bare git repository under the ledger's home, its store. A snapshot is a tree there. This code reads
//! and writes the asset's files itself, and git never runs in the asset, so nothing there can steer git.

mod asset;
mod coverage;
mod diff;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod import;
mod index;
mod layout;
mod listing;
mod live;
mod objects;
mod opened_folders;
mod packs;
mod plan;
mod prune;
mod record;
mod repository;
mod restore;
mod scope;
mod selection;
mod store;
#[cfg(test)]
mod tests;
mod tree;
mod undo;
mod walk;

pub use diff::{diff, diff_up_to};
pub use live::Snapshots;
pub use undo::{Undo, undo};
