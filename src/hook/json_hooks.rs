//! Our hooks in a harness's JSON settings, with all else there kept as it is written.

use crate::{
    host::harness::{Harness, Layout},
    model::{Code, Explain, Result},
};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};
use serde_json::{Value, json};
use std::path::Path;

/// How long a harness waits for an installed hook, which gives up by itself well before.
const SECONDS: u64 = 10;

/// One JSON file, with its comments and layout.
pub struct JsonHooks {
    harness: Harness,
    document: CstRootNode,
    root: CstObject,
}

impl JsonHooks {
    /// The settings in the text of `file`.
    pub fn parse(harness: Harness, file: &Path, text: &str) -> Result<Self> {
        let hint = "mend the file; it was left as it is";
        let document = CstRootNode::parse(text, &ParseOptions::default()).explain(
            Code::Invalid,
            file.display(),
            hint,
        )?;
        let Some(root) = document.object_value_or_create() else {
            return Err(
                Code::Invalid.because(format!("{}: it is not a JSON object", file.display()), hint)
            );
        };
        Ok(Self {
            harness,
            document,
            root,
        })
    }

    fn is_flat(&self) -> bool {
        matches!(self.harness.facts().hook.layout, Layout::Flat { .. })
    }

    /// Our hooks for an event.
    fn ours(&self, event: &str) -> Vec<CstNode> {
        let Some(list) = self
            .root
            .object_value("hooks")
            .and_then(|hooks| hooks.array_value(event))
        else {
            return Vec::new();
        };
        let mut hooks = list.elements();
        if !self.is_flat() {
            hooks = hooks.iter().filter_map(hooks_of).flatten().collect();
        }
        hooks.retain(|hook| {
            command_of(hook).is_some_and(|line| is_our_command(self.harness, &line))
        });
        hooks
    }

    /// Our command for an event, if there is one.
    pub fn command(&self, event: &str) -> Option<String> {
        command_of(self.ours(event).last()?)
    }

    /// Whether the harness would run no hook at all.
    pub fn turns_hooks_off(&self) -> bool {
        let settings = self.root.to_serde_value().unwrap_or_default();
        settings
            .get("disableAllHooks")
            .is_some_and(|off| off == true)
            || settings
                .pointer("/hooksConfig/enabled")
                .is_some_and(|on| on == false)
    }

    /// Takes our hooks out. A group, an event or a table of hooks that held only ours goes with them.
    pub fn uninstall(&self) {
        for event in self.harness.facts().hook.events() {
            let ours = self.ours(event);
            if ours.is_empty() {
                continue;
            }
            for hook in ours {
                if self.is_flat() {
                    hook.remove();
                } else {
                    remove_with_its_group_if_alone(hook);
                }
            }
            self.remove_if_empty(event);
        }
    }

    fn remove_if_empty(&self, event: &str) {
        let Some(table) = self.root.object_value("hooks") else {
            return;
        };
        if let Some(list) = table.get(event)
            && list
                .array_value()
                .is_some_and(|list| list.elements().is_empty())
        {
            list.remove();
        }
        // A flat file is not valid without its table.
        if table.properties().is_empty()
            && !self.is_flat()
            && let Some(table) = self.root.get("hooks")
        {
            table.remove();
        }
    }

    /// Puts in a hook that runs `command` for each event, in place of any that was ours.
    pub fn install(&self, file: &Path, command: &str) -> Result<()> {
        self.uninstall();
        if self.is_flat() && self.root.get("version").is_none() {
            self.root.append("version", to_cst(json!(1)));
        }
        let hook = &self.harness.facts().hook;
        for event in hook.events() {
            let table = self.root.object_value_or_create("hooks");
            let Some(list) = table.and_then(|table| table.array_value_or_create(event)) else {
                let cause = format!("{}: its `hooks` is not a table of lists", file.display());
                return Err(Code::Invalid.because(cause, "mend the file"));
            };
            list.append(to_cst(hook.element(event, command, SECONDS)));
        }
        Ok(())
    }

    /// Whether it is a file for hooks alone that has none left, nor a comment.
    pub fn is_spent(&self) -> bool {
        let plain = serde_json::from_str::<Value>(&self.text());
        self.is_flat() && plain.is_ok_and(|all| all == json!({ "version": 1, "hooks": {} }))
    }

    /// The file's text, as it would be saved.
    pub fn text(&self) -> String {
        self.document.to_string()
    }
}

/// Whether a hook's command is the one that `hook install` writes for this harness.
pub fn is_our_command(harness: Harness, command: &str) -> bool {
    command.contains(&format!(" hook run {}", harness.name()))
}

fn to_cst(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(to_cst).collect()),
        Value::Object(fields) => {
            let fields = fields.into_iter().map(|(key, value)| (key, to_cst(value)));
            CstInputValue::Object(fields.collect())
        }
    }
}

fn hooks_of(group: &CstNode) -> Option<Vec<CstNode>> {
    Some(group.as_object()?.array_value("hooks")?.elements())
}

fn command_of(hook: &CstNode) -> Option<String> {
    hook.as_object()?
        .get("command")?
        .value()?
        .as_string_lit()?
        .decoded_value()
        .ok()
}

fn remove_with_its_group_if_alone(hook: CstNode) {
    let list = hook.parent().and_then(|list| list.as_array());
    let is_alone = list.is_some_and(|list| list.elements().len() == 1);
    // Above a hook are its list, the property that has the list, and the group.
    let group = hook.ancestors().nth(2);
    match group {
        Some(group) if is_alone => CstNode::from(group).remove(),
        _ => hook.remove(),
    }
}
