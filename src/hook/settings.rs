//! Putting the hook into a harness's settings and taking it out, with all else there kept as it is written.

use super::{Harness, payload::SKILL_COMMAND};
use crate::{
    host::{self, harness_folders},
    model::{Code, Explain, Result},
};
use jsonc_parser::{
    ParseOptions,
    cst::{CstNode, CstObject, CstRootNode},
    json,
};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// This project, in a file that is not committed where the harness has one.
    Local,
    Shared,
    User,
}

impl Harness {
    pub fn settings_file(self, place: Place) -> Result<PathBuf> {
        let folder = match place {
            Place::User => self.user_folder()?,
            Place::Local | Place::Shared => {
                let here = host::paths::working_directory()?;
                host::paths::checkout(&here)
                    .unwrap_or(&here)
                    .join(format!(".{}", self.name()))
            }
        };
        Ok(folder.join(match (self, place) {
            (Self::Claude, Place::Local) => "settings.local.json",
            (Self::Claude | Self::Gemini, _) => "settings.json",
            (Self::Codex, _) => "hooks.json",
        }))
    }

    /// Where it keeps the user's settings.
    pub fn user_folder(self) -> Result<PathBuf> {
        let moved = match self {
            Self::Claude => harness_folders::claude(),
            Self::Codex => harness_folders::codex(),
            Self::Gemini => harness_folders::gemini(),
        };
        let usual = || Some(host::paths::user_home()?.join(format!(".{}", self.name())));
        moved
            .or_else(usual)
            .ok_or_else(|| Code::Invalid.because("there is no home folder", "set HOME"))
    }

    pub fn events(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &[
                "PreToolUse",
                SKILL_COMMAND,
                "PostToolUse",
                "PostToolUseFailure",
                "SessionStart",
            ],
            Self::Codex => &["PreToolUse", "PostToolUse", "SessionStart"],
            Self::Gemini => &["BeforeTool", "AfterTool", "SessionStart"],
        }
    }
}

pub struct Settings {
    harness: Harness,
    pub file: PathBuf,
    document: CstRootNode,
    root: CstObject,
}

impl Settings {
    pub fn read(harness: Harness, file: &Path) -> Result<Self> {
        Self::parse(
            harness,
            file,
            &if file.exists() {
                host::read_text(file)?
            } else {
                String::new()
            },
        )
    }

    pub fn parse(harness: Harness, file: &Path, text: &str) -> Result<Self> {
        let hint = "mend the file; it was left as it is";
        let document = CstRootNode::parse(text, &ParseOptions::default()).explain(
            Code::Invalid,
            file.display(),
            hint,
        )?;
        let root = document
            .object_value_or_create()
            .ok_or("it is not a JSON object")
            .explain(Code::Invalid, file.display(), hint)?;
        Ok(Self {
            harness,
            file: file.to_owned(),
            document,
            root,
        })
    }

    /// Our hooks for an event, each with its command.
    fn ours(&self, event: &str) -> Vec<(CstNode, String)> {
        let groups = self
            .root
            .object_value("hooks")
            .and_then(|hooks| hooks.array_value(event))
            .map(|groups| groups.elements());
        let hooks = groups
            .into_iter()
            .flatten()
            .filter_map(|group| Some(group.as_object()?.array_value("hooks")?.elements()))
            .flatten();
        let command = |hook: &CstNode| {
            hook.as_object()?
                .get("command")?
                .value()?
                .as_string_lit()?
                .decoded_value()
                .ok()
        };
        let mark = format!(" hook run {}", self.harness.name());
        hooks
            .filter_map(|hook| {
                Some((
                    hook.clone(),
                    command(&hook).filter(|command| command.contains(&mark))?,
                ))
            })
            .collect()
    }

    /// The command that runs before each call, if it is installed.
    pub fn command(&self) -> Option<String> {
        self.ours(self.harness.events().first()?)
            .pop()
            .map(|(_, command)| command)
    }

    pub fn hooks(&self, event: &str) -> bool {
        !self.ours(event).is_empty()
    }

    pub fn turns_hooks_off(&self) -> bool {
        let settings = self.root.to_serde_value().unwrap_or_default();
        settings
            .get("disableAllHooks")
            .is_some_and(|off| off == true)
            || settings
                .pointer("/hooksConfig/enabled")
                .is_some_and(|on| on == false)
    }

    pub fn uninstall(&self) {
        let Some(hooks) = self.root.object_value("hooks") else {
            return;
        };
        for event in self
            .harness
            .events()
            .iter()
            .filter(|event| !self.ours(event).is_empty())
        {
            // A group, an event or a table of hooks that held only ours goes with it.
            for (hook, _) in self.ours(event) {
                let alone = hook
                    .parent()
                    .and_then(|list| list.as_array())
                    .is_some_and(|list| list.elements().len() == 1);
                hook.ancestors()
                    .nth(2)
                    .filter(|_| alone)
                    .map_or(hook.clone(), Into::into)
                    .remove();
            }
            hooks
                .get(event)
                .filter(|groups| {
                    groups
                        .array_value()
                        .is_some_and(|it| it.elements().is_empty())
                })
                .into_iter()
                .for_each(|it| it.remove());
            self.root
                .get("hooks")
                .filter(|_| hooks.properties().is_empty())
                .into_iter()
                .for_each(|it| it.remove());
        }
    }

    pub fn install(&self, command: &str) -> Result<()> {
        self.uninstall();
        let (matcher, timeout) = if self.harness == Harness::Gemini {
            (".*", 10_000)
        } else {
            ("*", 10)
        };
        for event in self.harness.events() {
            let groups = self
                .root
                .object_value_or_create("hooks")
                .and_then(|hooks| hooks.array_value_or_create(event));
            let groups = groups
                .ok_or("its `hooks` is not a table of lists")
                .explain(Code::Invalid, self.file.display(), "mend the file")?;
            let hook = json!({ "type": "command", "command": command, "timeout": timeout });
            groups.append(if *event == "SessionStart" {
                json!({ "hooks": [hook] })
            } else {
                json!({ "matcher": matcher, "hooks": [hook] })
            });
        }
        Ok(())
    }

    pub fn text(&self) -> String {
        self.document.to_string()
    }

    pub fn save(&self) -> Result<()> {
        host::replace_text(&self.file, &self.text())
    }
}
