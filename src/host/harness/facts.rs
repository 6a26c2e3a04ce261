//! One harness's entry in the table. Here and in its parts, a list in a string is of words.

use super::{
    hook_format::HookFormat, needs::Needs, replies::Replies, tools::ToolRow,
    user_folder::UserFolder,
};

/// All that is data about one harness.
pub struct Facts {
    /// What commands, agents' ids and the log call it.
    pub name: &'static str,
    /// What its makers call it.
    pub title: &'static str,
    /// The file name of its program.
    pub program: &'static str,
    /// Where it keeps the user's settings.
    pub folder: UserFolder,
    pub hook: HookFormat,
    pub ways_around: WaysAround,
    pub replies: Replies,
    /// The first row that fits a call holds. A call that none fits is `shell.unknown`.
    pub tools: &'static [ToolRow],
    /// Whether these names, below its folder, lead to a plan or a memory that it writes with its ordinary file tools.
    pub is_note: fn(&[&str]) -> bool,
    pub needs: Needs,
}

/// What `start` refuses, since the harness would then work without the hook.
pub struct WaysAround {
    pub flags_that_skip_hooks: &'static str,
    pub variables_that_skip_hooks: &'static str,
    pub flags_that_leave_the_run: &'static str,
    pub subcommands_that_leave_the_run: &'static str,
}
