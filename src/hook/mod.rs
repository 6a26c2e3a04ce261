//! The hook that a harness calls before and after each tool call, and its place in the harness's settings.

mod call;
mod fail_closed;
mod git_exclude;
mod json_hooks;
pub mod settings;

pub use call::Hook;
