//! The tools that can be lent: the built-in ones, and those of the user's `tools.toml`.

use super::tool::Tool;
use crate::{
    host::{self, toml_text},
    model::{Code, Result, ToolName, text},
};
use std::{collections::BTreeMap, path::Path};

/// Each tool, by its name.
pub type Catalogue = BTreeMap<ToolName, Tool>;

/// The tools that need no file.
pub fn built_in() -> Result<Catalogue> {
    toml_text::parse(include_str!("tools.toml"), "the built-in tools", None)
}

/// All the tools. A table in the file that has a built-in tool's name adds to that tool.
pub fn read(file: &Path) -> Result<Catalogue> {
    let mut tools = built_in()?;
    if !host::is_present(file) {
        return Ok(tools);
    }
    let users: Catalogue = toml_text::parse(&host::read_text(file)?, file.display(), None)?;
    for (name, tool) in users {
        match tools.get_mut(&name) {
            Some(_) if tool.has_more_than_extends() => {
                return Err(Code::Invalid.because(
                    format!(
                        "{}: [{name}] is built in, so it can only be added to",
                        file.display()
                    ),
                    "keep to program, read, env, settings, set, hosts, deny and ask",
                ));
            }
            Some(known) => known.extend(tool),
            None => {
                tools.insert(name, tool);
            }
        }
    }
    Ok(tools)
}

/// Takes one tool out.
pub fn take(tools: &mut Catalogue, name: &ToolName, file: &Path) -> Result<Tool> {
    tools.remove(name).ok_or_else(|| {
        let hint = match text::nearest(name, tools.keys().map(|known| &**known)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("add a [{name}] table to {}", file.display()),
        };
        Code::Invalid.because(format!("no tool called {name} can be lent"), hint)
    })
}
