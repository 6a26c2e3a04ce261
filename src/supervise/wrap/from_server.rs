//! Reads one line of the server's. Whatever is not understood here is passed on as it is.

use super::pending::Id;
use crate::model::Outcome;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, value::RawValue};

/// The server's answer to a request of the client's.
pub struct Response<'a> {
    pub id: Id,
    line: &'a str,
    /// None if the answer is an error.
    result: Option<&'a RawValue>,
}

/// One entry of a page of `tools/list`.
pub struct ListedTool<'a> {
    pub name: String,
    pub written: &'a str,
}

impl<'a> Response<'a> {
    /// None for any other line. The server's own requests have ids too, which are not the client's.
    pub fn read(line: &'a [u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Message<'a> {
            id: Value,
            method: Option<IgnoredAny>,
            #[serde(borrow)]
            result: Option<&'a RawValue>,
        }

        let line = str::from_utf8(line).ok()?;
        let message: Message = serde_json::from_str(line).ok()?;
        if message.method.is_some() {
            return None;
        }
        Some(Self {
            id: Id::new(&message.id)?,
            line,
            result: message.result,
        })
    }

    /// How the call ended, if this answers one.
    pub fn outcome(&self) -> Outcome {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct CallResult {
            is_error: Option<bool>,
            result_type: Option<String>,
            task: Option<IgnoredAny>,
        }

        let Some(result) = self.result_as::<CallResult>() else {
            return Outcome::Failed;
        };
        // The work goes on as a task, or the server wants more input. Neither says how it ends.
        let is_unfinished =
            result.task.is_some() || result.result_type.is_some_and(|kind| kind != "complete");
        if result.is_error == Some(true) {
            Outcome::Failed
        } else if is_unfinished {
            Outcome::Unreported
        } else {
            Outcome::Succeeded
        }
    }

    fn result_as<T: Deserialize<'a>>(&self) -> Option<T> {
        serde_json::from_str(self.result?.get()).ok()
    }

    fn tool_list(&self) -> Option<&'a str> {
        #[derive(Deserialize)]
        struct Page<'a> {
            #[serde(borrow)]
            tools: &'a RawValue,
        }

        Some(self.result_as::<Page>()?.tools.get())
    }

    /// The tools, if this is a page of them.
    pub fn tools(&self) -> Option<Vec<ListedTool<'a>>> {
        #[derive(Deserialize)]
        struct Named {
            name: String,
        }

        let entries: Vec<&RawValue> = serde_json::from_str(self.tool_list()?).ok()?;
        let listed = |entry: &'a RawValue| {
            let named = serde_json::from_str::<Named>(entry.get());
            ListedTool {
                name: named.map(|named| named.name).unwrap_or_default(),
                written: entry.get(),
            }
        };
        Some(entries.into_iter().map(listed).collect())
    }

    /// The line with only these entries in its list of tools, and every other byte as it was.
    pub fn with_tools(&self, kept: &[&str]) -> Option<String> {
        let list = self.tool_list()?;
        // The list is a slice of the line.
        let start = list
            .as_ptr()
            .addr()
            .checked_sub(self.line.as_ptr().addr())?;
        let before = self.line.get(..start)?;
        let after = self.line.get(start + list.len()..)?;
        Some(format!("{before}[{}]{after}", kept.join(",")))
    }
}
