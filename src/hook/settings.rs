//! The files in which a harness finds an installed hook: finding them, and putting the hook in or taking it out.

use super::{
    git_exclude::GitExclude,
    json_hooks::{JsonHooks, is_our_command},
};
use crate::{
    host::{
        self,
        harness::{Harness, Layout, Script},
        paths,
    },
    model::{Code, Explain, Result},
    supervise::run_hook,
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

    /// The places of a harness that are different files.
    fn all_of(harness: Harness) -> &'static [Self] {
        if has_a_personal_file(harness) {
            &[Self::Local, Self::Shared, Self::User]
        } else {
            &[Self::Local, Self::User]
        }
    }

    fn file(self, harness: Harness) -> Result<PathBuf> {
        let hook = &harness.facts().hook;
        let name = match self {
            Self::User => return Ok(harness.user_folder()?.join(hook.user_file)),
            Self::Local => hook.local_file,
            Self::Shared => hook.shared_file,
        };
        let here = paths::working_directory()?;
        Ok(paths::checkout(&here).unwrap_or(&here).join(name))
    }
}

/// One settings file.
pub struct Settings {
    harness: Harness,
    pub place: Place,
    pub file: PathBuf,
    content: Content,
}

enum Content {
    Json(JsonHooks),
    /// A plugin that is all ours, or else is not ours at all.
    Plugin {
        script: Script,
        text: String,
    },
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

    /// Reads each file in which the harness, started in this folder, could find the hook.
    pub fn read_all(harness: Harness) -> Result<Vec<Self>> {
        let places = Place::all_of(harness).iter();
        places.map(|place| Self::read(harness, *place)).collect()
    }

    /// The settings in the text of `file`.
    pub fn parse(harness: Harness, place: Place, file: PathBuf, text: &str) -> Result<Self> {
        let content = match harness.facts().hook.layout {
            Layout::Script(script) => Content::Plugin {
                script,
                text: text.into(),
            },
            Layout::Groups { .. } | Layout::Flat { .. } => {
                Content::Json(JsonHooks::parse(harness, &file, text)?)
            }
        };
        Ok(Self {
            harness,
            place,
            file,
            content,
        })
    }

    /// The command that runs before each call, if it is installed.
    pub fn command(&self) -> Option<String> {
        match &self.content {
            Content::Json(json) => json.command(self.harness.facts().hook.before.first()?),
            Content::Plugin { text, .. } => {
                Script::command_in(text).filter(|command| is_our_command(self.harness, command))
            }
        }
    }

    /// Whether the hook is called for an event. Of a plugin, that is known only while it is as this program writes it.
    pub fn hooks(&self, event: &str) -> bool {
        match &self.content {
            Content::Json(json) => json.command(event).is_some(),
            Content::Plugin { script, text } => self
                .command()
                .is_some_and(|command| script.running(&command).lines().eq(text.lines())),
        }
    }

    fn turns_hooks_off(&self) -> bool {
        matches!(&self.content, Content::Json(json) if json.turns_hooks_off())
    }

    /// Takes our hooks out.
    pub fn uninstall(&mut self) {
        let is_ours = self.command().is_some();
        match &mut self.content {
            Content::Json(json) => json.uninstall(),
            Content::Plugin { text, .. } if is_ours => text.clear(),
            Content::Plugin { .. } => {}
        }
    }

    /// Puts in a hook that runs `command` for each event, in place of any that was ours.
    pub fn install(&mut self, command: &str) -> Result<()> {
        self.uninstall();
        match &mut self.content {
            Content::Json(json) => json.install(&self.file, command)?,
            Content::Plugin { script, text } if text.is_empty() => *text = script.running(command),
            Content::Plugin { .. } => {
                let cause = format!("{} is not delegation's plugin", self.file.display());
                return Err(Code::Invalid.because(cause, "give that file another name"));
            }
        }
        Ok(())
    }

    /// The file's text, as it would be saved.
    pub fn text(&self) -> String {
        match &self.content {
            Content::Json(json) => json.text(),
            Content::Plugin { text, .. } => text.clone(),
        }
    }

    /// Writes the file, or removes one that was only for the hook and has it no more.
    pub fn save(&self) -> Result<()> {
        let is_spent = match &self.content {
            Content::Json(json) => json.is_spent(),
            Content::Plugin { text, .. } => text.is_empty(),
        };
        // The file that a link leads to would keep the hook.
        if is_spent && !self.file.is_symlink() {
            std::fs::remove_file(&self.file).explain(
                Code::Unavailable,
                format_args!("cannot remove {}", self.file.display()),
                "check its folder's permissions",
            )?;
        } else {
            host::replace_text(&self.file, &self.text())?;
        }
        self.keep_out_of_commits()
    }

    /// Whether the hook names this machine's paths, in a file that colleagues may share.
    pub fn may_be_committed_by_mistake(&self) -> bool {
        self.place == Place::Local && !has_a_personal_file(self.harness)
    }

    /// A file that is a person's own is kept out of commits for as long as it has the hook.
    fn keep_out_of_commits(&self) -> Result<()> {
        let is_personal = self.place == Place::Local && has_a_personal_file(self.harness);
        if is_personal
            && let Some(checkout) = paths::checkout(&self.file)
            && let Some(exclude) = GitExclude::of(checkout, self.harness.facts().hook.local_file)?
        {
            if self.command().is_some() {
                exclude.add()?;
            } else if !is_hooked_in_any_worktree(self.harness, checkout) {
                exclude.remove()?;
            }
        }
        Ok(())
    }
}

fn has_a_personal_file(harness: Harness) -> bool {
    let hook = &harness.facts().hook;
    hook.local_file != hook.shared_file
}

/// A file that keeps the harness from calling an installed hook, if there is one. `all` is from `Settings::read_all`.
pub fn turned_off_in(harness: Harness, all: &[Settings]) -> Result<Option<PathBuf>> {
    if let Some(settings) = all.iter().find(|settings| settings.turns_hooks_off()) {
        return Ok(Some(settings.file.clone()));
    }
    let mut switches = harness.project_switches()?;
    for name in harness.facts().hook.user_switches.split_whitespace() {
        switches.push(harness.user_folder()?.join(name));
    }
    run_hook::first_that_disables_hooks(switches)
}

/// Whether the harness, started in this folder, would call the hook before a tool call.
pub fn is_installed(harness: Harness) -> Result<bool> {
    let all = Settings::read_all(harness)?;
    let has_the_hook = all.iter().any(|settings| settings.command().is_some());
    Ok(has_the_hook && turned_off_in(harness, &all)?.is_none())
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
    Place::all_of(harness)
        .iter()
        .filter_map(|place| Some((*place, program_in(*place)?)))
        .collect()
}

/// A repository's worktrees share one exclude file, so its line stays while any of them needs it.
fn is_hooked_in_any_worktree(harness: Harness, checkout: &Path) -> bool {
    let listing = host::ask_git(checkout, &["worktree", "list", "--porcelain"]).unwrap_or_default();
    for worktree in listing
        .lines()
        .filter_map(|line| line.strip_prefix("worktree "))
    {
        let file = Path::new(worktree).join(harness.facts().hook.local_file);
        if let Ok(text) = host::read_text(&file)
            && let Ok(settings) = Settings::parse(harness, Place::Local, file, &text)
            && settings.command().is_some()
        {
            return true;
        }
    }
    false
}
