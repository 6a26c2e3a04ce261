//! The words in which a harness's tools are described.

/// What the tools of these names do. In a name, `*` stands for any text.
pub struct ToolRow {
    pub names: &'static str,
    pub when: When,
    pub tool: Tool,
}

/// Which of a tool's calls a row is for.
pub enum When {
    Always,
    /// This field is there, and is anything but a plain no.
    Set(&'static str),
    /// This field is set, and is not this text.
    SetOtherThan(&'static str, &'static str),
    /// The field `action` fits one of these patterns.
    ActionIs(&'static str),
}

/// What a tool does. A list is of the input's fields, where `a/b` is one inside another.
///
/// The model writes the input, and may add any field as a decoy. So a list has only fields that the harness itself reads,
/// and where they name files or addresses, each one that is there is judged.
pub enum Tool {
    /// Runs `command` in a POSIX shell, in the folder that the first of these names, if any does.
    Shell(&'static str),
    /// Runs `command` in PowerShell.
    PowerShell,
    Reads(&'static str),
    Writes(&'static str),
    /// Reads the names in these folders, or else in the working one.
    Lists(&'static str),
    /// Reads all that is below these folders, or else below the working one.
    Searches(&'static str),
    /// Reads all that fits these globs.
    ReadsGlobs(&'static str),
    /// Writes the files that these patches name.
    Patches(&'static str),
    /// Fetches each address in these texts.
    Fetches(&'static str),
    /// Is this action, in the working folder.
    Is(&'static str),
    /// Is this action, at this path.
    IsAt(&'static str, &'static str),
    /// Changes nothing outside the harness. A sub-agent's calls come to the hook in their turn.
    Bookkeeping,
}

/// A row for every call of these tools.
pub const fn row(names: &'static str, tool: Tool) -> ToolRow {
    row_when(names, When::Always, tool)
}

/// A row for some of their calls.
pub const fn row_when(names: &'static str, when: When, tool: Tool) -> ToolRow {
    ToolRow { names, when, tool }
}
