//! Writing down an action: in the working directory, or toward a destination.

use super::{shell::word::Word, walker::Walker};
use crate::model::{Act, Class, Destination, PushedRef, builtin};
use std::path::Path;

/// A ref that a push changes, of which nothing can be told.
pub const UNKNOWN_REF: PushedRef = PushedRef {
    name: None,
    old: None,
    new: None,
    force: false,
    delete: false,
};

/// The class of an action. One that is not built in counts as outward here.
pub fn class_of(action: &str) -> Class {
    builtin(action).map_or(Class::Outward, |builtin| builtin.class)
}

/// Where an outward action lands. The default is for a command that names no destination.
#[derive(Default)]
pub struct Target {
    /// The destination, if the command names one that can be told.
    pub destination: Option<Destination>,
    /// Whether the command chooses a destination that cannot be told.
    pub is_unknown: bool,
    /// For a push, the refs that it changes there.
    pub refs: Vec<PushedRef>,
    /// For a push, whether it has options for the remote.
    pub has_push_options: bool,
}

/// How much an action touches at its path.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The file or folder itself.
    Itself,
    /// Everything under it too.
    Recursive,
    /// Everything under it, and perhaps more: the rest of the path is computed, and may hold `..`.
    Computed,
}

impl Target {
    /// A destination that the command chooses, and that cannot be told.
    pub fn unknown() -> Self {
        Self {
            is_unknown: true,
            ..Self::default()
        }
    }

    /// The destination that a word names. It is unknown if the word is computed, or is no address.
    pub fn named(word: &Word) -> Self {
        match word.text.parse() {
            Ok(destination) if word.is_known() => Self {
                destination: Some(destination),
                ..Self::default()
            },
            _ => Self::unknown(),
        }
    }
}

impl Walker<'_> {
    /// Records an action in the working directory.
    pub fn record_action(&mut self, action: &str) {
        self.record_toward(action, Target::default());
    }

    /// Records that code runs which cannot be told. The act names no program, so that approving
    /// one program never approves this too.
    pub fn record_unknown_code(&mut self) {
        self.program = None;
        self.record_action("shell.unknown");
    }

    /// Records an action toward a target, from each folder that the shell may be in.
    pub fn record_toward(&mut self, action: &str, mut target: Target) {
        // Every push has a remote and changes some ref, even where the command does not say which.
        if action == "git.push" {
            target.is_unknown = target.destination.is_none();
            if target.refs.is_empty() {
                target.refs.push(UNKNOWN_REF);
            }
        }
        let class = class_of(action);
        for (index, folder) in self.scope.folders.clone().iter().enumerate() {
            // A change in a folder that cannot be told may be a change anywhere.
            if folder.is_none() && !matches!(class, Class::Read | Class::Unknown) {
                self.record_in("shell.unknown", self.setting.cwd, &Target::default());
            }
            // An outward action happens once and is charged once. In any further folder, a local
            // action takes its place, so that the folder is still judged.
            let is_charged_already = index > 0 && class == Class::Outward;
            let action = if is_charged_already {
                "shell.build"
            } else {
                action
            };
            self.record_in(
                action,
                folder.as_deref().unwrap_or(self.setting.cwd),
                &target,
            );
        }
    }

    fn record_in(&mut self, action: &str, folder: &Path, target: &Target) {
        let Some(mut act) = self.act_at(action, folder, Reach::Itself) else {
            return self.give_up();
        };
        act.destination.clone_from(&target.destination);
        act.destination_unknown = target.is_unknown && class_of(action) == Class::Outward;
        if action == "git.push" {
            act.refs.clone_from(&target.refs);
            act.has_push_options = target.has_push_options;
        }
        self.record(act);
    }

    /// An act of the current program, not yet recorded. None if the path cannot be examined, and
    /// the caller then has to give up.
    pub fn act_at(&mut self, action: &str, path: &Path, reach: Reach) -> Option<Act> {
        let act = Act {
            program: self.program.clone(),
            in_script: self.in_script,
            recursive: reach != Reach::Itself,
            path_computed: reach == Reach::Computed && class_of(action) == Class::Destructive,
            repeated: self.in_loop && class_of(action) == Class::Outward,
            ..Act::new(action.parse().ok()?)
        };
        if !self.charge_for_looks(1) {
            return None;
        }
        self.locate(act, path)
    }

    /// The act at a path, with links followed. None if the path cannot be named.
    pub fn locate(&self, act: Act, path: &Path) -> Option<Act> {
        // U+FFFD is what is left of bytes that were not UTF-8, so the real name is lost.
        if path.to_string_lossy().contains(char::REPLACEMENT_CHARACTER) {
            return None;
        }
        self.setting.machine.locate(act, path).ok()
    }

    /// Adds an act, unless it has been found already. An outward act outside a loop is added each time, since each is
    /// charged to the grant.
    pub fn record(&mut self, act: Act) {
        if !matches!(&*act.action, "shell.read" | "fs.read") {
            self.actions_beyond_reading += 1;
        }
        let is_charged = class_of(&act.action) == Class::Outward && !act.repeated;
        if is_charged || !self.acts.contains(&act) {
            self.acts.push(act);
        }
    }
}
