//! The effects that a table cannot spell out. `dispatch.rs` lists each verb with its function.

mod dispatch;
mod file_text;
mod files;
mod migrations;
mod output;
mod requests;
pub mod scripts;
mod searches;
mod shell_state;
mod tasks;
mod wrappers;
