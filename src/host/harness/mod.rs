//! What is known of each coding agent's harness, as data. Each has a file here with its `Facts`, which the layers above act on.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod facts;
mod gemini;
mod hook_format;
mod known;
mod needs;
mod opencode;
mod replies;
mod tools;
mod user_folder;

pub use claude::SKILL_COMMAND;
pub use hook_format::{Layout, Script};
pub use known::{Harness, agent_id, moved_folders};
pub use needs::{BoxedFolder, LoginFile, Needs, lists};
pub use opencode::OPENCODE_PLUGIN;
pub use replies::Allow;
pub use tools::{Tool, When};
