//! Bash itself: which commands a line can run, and with which words. Start at `statements.rs`.

mod braces;
pub mod choices;
mod commands;
mod escapes;
mod expansion;
mod folders;
mod home;
mod loops;
mod quoting;
mod redirects;
mod statements;
mod syntax;
mod variables;
mod wildcards;
pub mod word;
