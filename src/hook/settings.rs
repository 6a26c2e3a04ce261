//! Putting the hook into a harness's settings and taking it out, with all else there kept as it is written.

use super::git_exclude::GitExclude;
use crate::{
    host::{self, harness::Harness, paths},
    model::{Code, Explain, Result},
};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
    json,
};
use std::path::{Path, PathBuf};

/// Which of a harness's settings files is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// This project's, in a file that is not committed where the harness has one.
    Local,
    /// This project's committed one.
    Shared,
    /// The user's, for every project.
    User,
}

impl Place {
    /// What `hook install` takes to mean it.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Local => "",
            Self::Shared => " --shared",
            Self::User => " --user",
        }
    }

    fn file(self, harness: Harness) -> Result<PathBuf> {
        let folder = match self {
            Self::User => harness.user_folder()?,
            Self::Local | Self::Shared => {
                let here = paths::working_directory()?;
                paths::checkout(&here)
                    .unwrap_or(&here)
                    .join(format!(".{}", harness.name()))
            }
        };
        Ok(folder.join(match (harness, self) {
            (Harness::Claude, Self::Local) => "settings.local.json",
            (Harness::Claude | Harness::Gemini, _) => "settings.json",
            (Harness::Codex, _) => "hooks.json",
        }))
    }
}

/// One settings file, with its comments and layout.
pub struct Settings {
    harness: Harness,
    pub place: Place,
    pub file: PathBuf,
    document: CstRootNode,
    root: CstObject,
}

impl Settings {
    /// Reads the settings. A file that is not there is an empty one.
    pub fn read(harness: Harness, place: Place) -> Result<Self> {
        let file = place.file(harness)?;
        let text = if file.exists() {
            host::read_text(&file)?
        } else {
            String::new()
        };
        Self::parse(harness, place, file, &text)
    }

    /// The settings in the text of `file`.
    pub fn parse(harness: Harness, place: Place, file: PathBuf, text: &str) -> Result<Self> {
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
            place,
            file,
            document,
            root,
        })
    }

    /// Our hooks for an event.
    fn ours(&self, event: &str) -> Vec<CstNode> {
        let Some(groups) = self
            .root
            .object_value("hooks")
            .and_then(|hooks| hooks.array_value(event))
        else {
            return Vec::new();
        };
        let mark = format!(" hook run {}", self.harness.name());
        let hooks = groups
            .elements()
            .into_iter()
            .filter_map(|group| hooks_of(&group))
            .flatten();
        hooks
            .filter(|hook| command_of(hook).is_some_and(|command| command.contains(&mark)))
            .collect()
    }

    /// The command that runs before each call, if it is installed.
    pub fn command(&self) -> Option<String> {
        command_of(self.ours(self.harness.events().first()?).last()?)
    }

    /// Whether the hook is called for an event.
    pub fn hooks(&self, event: &str) -> bool {
        !self.ours(event).is_empty()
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
        for event in self
            .harness
            .events()
            .iter()
            .filter(|event| self.hooks(event))
        {
            for hook in self.ours(event) {
                remove_with_its_group_if_alone(hook);
            }
            self.remove_if_empty(event);
        }
    }

    fn remove_if_empty(&self, event: &str) {
        let Some(table) = self.root.object_value("hooks") else {
            return;
        };
        if let Some(groups) = table.get(event)
            && groups
                .array_value()
                .is_some_and(|groups| groups.elements().is_empty())
        {
            groups.remove();
        }
        if table.properties().is_empty()
            && let Some(table) = self.root.get("hooks")
        {
            table.remove();
        }
    }

    /// Puts in a hook that runs `command` for each event, in place of any that was ours.
    pub fn install(&self, command: &str) -> Result<()> {
        self.uninstall();
        for event in self.harness.events() {
            let table = self.root.object_value_or_create("hooks");
            let Some(groups) = table.and_then(|table| table.array_value_or_create(event)) else {
                let cause = format!(
                    "{}: its `hooks` is not a table of lists",
                    self.file.display()
                );
                return Err(Code::Invalid.because(cause, "mend the file"));
            };
            groups.append(self.group(event, command));
        }
        Ok(())
    }

    fn group(&self, event: &str, command: &str) -> CstInputValue {
        let hook = match self.harness {
            // Without `onFailure`, Claude Code runs the call when a hook outlasts its time.
            Harness::Claude if event.starts_with("Pre") => {
                json!({ "type": "command", "command": command, "timeout": 10, "onFailure": "block" })
            }
            Harness::Claude | Harness::Codex => {
                json!({ "type": "command", "command": command, "timeout": 10 })
            }
            Harness::Gemini => json!({ "type": "command", "command": command, "timeout": 10_000 }),
        };
        match (event, self.harness) {
            ("SessionStart", _) => json!({ "hooks": [hook] }),
            (_, Harness::Gemini) => json!({ "matcher": ".*", "hooks": [hook] }),
            (_, Harness::Claude | Harness::Codex) => json!({ "matcher": "*", "hooks": [hook] }),
        }
    }

    /// The file's text, as it would be saved.
    pub fn text(&self) -> String {
        self.document.to_string()
    }

    /// Writes the file. One that is a person's own is kept out of commits for as long as it has the hook.
    pub fn save(&self) -> Result<()> {
        host::replace_text(&self.file, &self.text())?;
        let is_personal = self.harness == Harness::Claude && self.place == Place::Local;
        if is_personal
            && let Some(checkout) = paths::checkout(&self.file)
            && let Some(exclude) = GitExclude::of(checkout)?
        {
            if self.command().is_some() {
                exclude.add()?;
            } else if !is_hooked_in_any_worktree(checkout) {
                exclude.remove()?;
            }
        }
        Ok(())
    }
}

/// Whether the harness, started in this folder, would call the hook before a tool call.
pub fn is_installed(harness: Harness) -> Result<bool> {
    let mut is_installed = false;
    for place in [Place::Local, Place::Shared, Place::User] {
        let settings = Settings::read(harness, place)?;
        if settings.turns_hooks_off() {
            return Ok(false);
        }
        if settings.command().is_some() {
            is_installed = true;
        }
    }
    Ok(is_installed)
}

/// Each program that an installed hook names by an absolute path, with where that hook is. Settings that cannot be read name none.
pub fn installed_programs(harness: Harness) -> Vec<(Place, PathBuf)> {
    let program_in = |place: Place| {
        // Opening a FIFO would wait for ever.
        place.file(harness).ok().filter(|file| file.is_file())?;
        let words = shlex::split(&Settings::read(harness, place).ok()?.command()?)?;
        let program = words.iter().take_while(|word| *word != "hook").last()?;
        Some(PathBuf::from(program)).filter(|program| program.is_absolute())
    };
    let mut places = vec![Place::Local, Place::User];
    // Only Claude Code has a committed file apart from the local one.
    if harness == Harness::Claude {
        places.push(Place::Shared);
    }
    places
        .into_iter()
        .filter_map(|place| Some((place, program_in(place)?)))
        .collect()
}

/// A repository's worktrees share one exclude file, so its line stays while any of them needs it.
fn is_hooked_in_any_worktree(checkout: &Path) -> bool {
    let listing = host::ask_git(checkout, &["worktree", "list", "--porcelain"]).unwrap_or_default();
    for worktree in listing
        .lines()
        .filter_map(|line| line.strip_prefix("worktree "))
    {
        let file = Path::new(worktree).join(".claude/settings.local.json");
        if let Ok(text) = host::read_text(&file)
            && let Ok(settings) = Settings::parse(Harness::Claude, Place::Local, file, &text)
            && settings.command().is_some()
        {
            return true;
        }
    }
    false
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
