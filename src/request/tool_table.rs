//! What one of a harness's tool calls would do, by that harness's table of tools.

use super::{
    mcp_call::McpCall,
    work::{Work, shown},
};
use crate::{
    classify::patched_files,
    host::harness::{Harness, Tool, When, lists},
    model::{Act, Code, Error, Result, text},
};
use serde_json::Value;
use std::{fmt::Display, path::PathBuf};

const UNKNOWN: &str = "shell.unknown";

/// An act, and the path that it is at as the tool was given it.
type Placed = (Act, PathBuf);

/// One call of one tool.
pub struct ToolCall<'a> {
    pub name: &'a str,
    pub input: &'a Value,
    /// An MCP call's server and tool, where they are named apart.
    pub mcp_context: &'a Value,
}

impl ToolCall<'_> {
    /// What the call would do.
    pub fn work(&self, harness: Harness) -> Result<Work> {
        if let Some((server, tool)) = self.mcp_server_and_tool() {
            return Ok(Work::Mcp {
                call: McpCall::new(server, tool, self.input.clone())?,
                program: self.name.parse().ok(),
                shown: shown(self.name, self.input),
            });
        }
        let mut rows = harness.facts().tools.iter();
        let row = rows.find(|row| lists(row.names, self.name) && self.fits(&row.when));
        let acts = match *row.map_or(&Tool::Is(UNKNOWN), |row| &row.tool) {
            Tool::Shell(folders) => {
                let folder = self.texts(folders).into_iter().find(|it| !it.is_empty());
                return Ok(Work::Shell {
                    line: self.command()?,
                    folder: folder.unwrap_or_default().into(),
                });
            }
            Tool::PowerShell => {
                return Ok(Work::PowerShell {
                    line: self.command()?,
                });
            }
            Tool::Reads(fields) => self.at_each("fs.read", self.required(fields)?)?,
            Tool::Writes(fields) => self.at_each("fs.write", self.required(fields)?)?,
            Tool::Lists(fields) => self.at_each("fs.read", self.folders(fields))?,
            Tool::Searches(fields) => self.search_each(self.folders(fields))?,
            Tool::ReadsGlobs(fields) => {
                self.search_each(self.texts(fields).into_iter().map(before_a_wildcard))?
            }
            Tool::Patches(fields) => {
                let files = self.required(fields)?.into_iter().flat_map(patched_files);
                self.at_each("fs.write", files)?
            }
            Tool::Fetches(fields) => self.fetch_each(self.required(fields)?)?,
            Tool::Is(action) => self.at_each(action, [""])?,
            Tool::IsAt(action, path) => self.at_each(action, [path])?,
            Tool::Bookkeeping => self.at_each("shell.read", [""])?,
        };
        Ok(Work::Tool {
            acts: if acts.is_empty() {
                self.at_each(UNKNOWN, [""])?
            } else {
                acts
            },
            shown: shown(self.name, self.input),
        })
    }

    fn mcp_server_and_tool(&self) -> Option<(&str, &str)> {
        let from_context = |name| self.mcp_context.get(name).and_then(Value::as_str);
        let named_apart = from_context("server_name").zip(from_context("tool_name"));
        named_apart.or_else(|| self.name.strip_prefix("mcp__")?.split_once("__"))
    }

    fn fits(&self, when: &When) -> bool {
        match *when {
            When::Always => true,
            When::Set(field) => self.is_set(field),
            When::SetOtherThan(field, text) => self.is_set(field) && self.text(field) != Some(text),
            When::ActionIs(patterns) => self
                .text("action")
                .is_some_and(|action| lists(patterns, action)),
        }
    }

    fn at_each<'a>(
        &self,
        action: &str,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Placed>> {
        let act = self.act(action)?;
        let placed = paths.into_iter().map(|path| (act.clone(), path.into()));
        Ok(placed.collect())
    }

    fn search_each<'a>(&self, folders: impl IntoIterator<Item = &'a str>) -> Result<Vec<Placed>> {
        let mut reads = self.at_each("fs.read", folders)?;
        for (act, _) in &mut reads {
            act.recursive = true;
        }
        Ok(reads)
    }

    fn fetch_each(&self, texts: Vec<&str>) -> Result<Vec<Placed>> {
        let mut fetches = Vec::new();
        let words = texts.into_iter().flat_map(str::split_whitespace);
        for address in words.filter(|word| word.contains("://")) {
            let mut act = self.act("net.fetch")?;
            act.destination = address.parse().ok();
            fetches.push((act, PathBuf::new()));
        }
        Ok(fetches)
    }

    fn act(&self, action: &str) -> Result<Act> {
        let mut act = Act::new(action.parse().map_err(unreadable)?);
        act.program = self.name.parse().ok();
        Ok(act)
    }

    fn command(&self) -> Result<String> {
        let line = self.text("command").ok_or_else(|| self.lacks("command"))?;
        Ok(line.into())
    }

    fn field(&self, name: &str) -> Option<&Value> {
        name.split('/')
            .try_fold(self.input, |value, key| value.get(key))
    }

    fn text(&self, field: &str) -> Option<&str> {
        self.field(field)?.as_str()
    }

    /// All the text in these fields. Each may have one, or a list.
    fn texts(&self, fields: &str) -> Vec<&str> {
        let mut texts = Vec::new();
        for field in fields.split_whitespace() {
            match self.field(field) {
                Some(Value::String(text)) => texts.push(text.as_str()),
                Some(Value::Array(items)) => texts.extend(items.iter().filter_map(Value::as_str)),
                _ => {}
            }
        }
        texts
    }

    fn required(&self, fields: &str) -> Result<Vec<&str>> {
        let texts = self.texts(fields);
        if texts.is_empty() {
            return Err(self.lacks(fields));
        }
        Ok(texts)
    }

    /// The folders in these fields. A tool that is given none, or an empty list, looks in the working one.
    fn folders(&self, fields: &str) -> Vec<&str> {
        let mut folders = self.texts(fields);
        let mut lists = fields
            .split_whitespace()
            .filter_map(|field| self.field(field)?.as_array());
        if folders.is_empty() || lists.any(Vec::is_empty) {
            folders.push(".");
        }
        folders
    }

    fn lacks(&self, fields: &str) -> Error {
        let fields = text::list(fields.split_whitespace());
        unreadable(format!("{} lacks {fields}", self.name))
    }

    /// Anything but a plain no counts, as a harness may take `"true"` or `1` for yes.
    pub fn is_set(&self, option: &str) -> bool {
        self.field(option)
            .is_some_and(|value| !value.is_null() && value != false)
    }
}

/// A glob is judged as a search of the folder before its first wildcard.
fn before_a_wildcard(glob: &str) -> &str {
    glob.split(['*', '?', '{', '[']).next().unwrap_or_default()
}

fn unreadable(cause: impl Display) -> Error {
    Code::Invalid.because(cause, "delegation doctor")
}
