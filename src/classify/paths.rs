//! Recording actions, at the paths that words stand for.

use super::{effects::class, expand::Word, guard, push, walk::Walker};
use crate::model::{
    ADMIN_ACTION, AbsolutePath, Act, Class, Destination, Glob, PushedRef, covers, tidy,
};
use std::path::{Path, PathBuf};

/// Past this many, a wildcard's matches are judged as their folder, but for any that the folder does not speak for.
const MAX_NAMED_MATCHES: usize = 20;

/// Where an action lands. The default is for a command that names no destination.
#[derive(Default)]
pub struct Target {
    pub destination: Option<Destination>,
    /// Whether the command chooses a destination that could not be told.
    pub is_unknown: bool,
    pub refs: Vec<PushedRef>,
}

impl Target {
    pub fn unknown() -> Self {
        Self {
            is_unknown: true,
            ..Self::default()
        }
    }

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
    /// None if the path cannot be named. U+FFFD is what is left of bytes that were not UTF-8.
    pub fn locate(&self, act: Act, path: &Path) -> Option<Act> {
        if path.to_string_lossy().contains(char::REPLACEMENT_CHARACTER) {
            return None;
        }
        self.setting.machine.locate(act, path).ok()
    }

    fn act(&mut self, action: &str, path: &Path, recursive: bool) -> Option<Act> {
        let act = Act {
            program: self.program.clone(),
            in_script: self.in_script,
            recursive,
            repeated: self.repeated && class(action) == Class::Outward,
            ..Act::new(action.parse().ok()?)
        };
        if self.may_look(1) {
            self.locate(act, path)
        } else {
            None
        }
    }

    /// Each outward action is charged, so each is kept. Of others that are alike, one is.
    /// None is an action at a path that could not be examined.
    fn record(&mut self, act: Option<Act>) {
        let Some(act) = act else {
            return self.give_up();
        };
        if (class(&act.action) == Class::Outward && !act.repeated) || !self.acts.contains(&act) {
            self.acts.push(act);
        }
    }

    /// An action in the working directory.
    pub fn here(&mut self, action: &str) {
        self.in_each_folder(action, Target::default());
    }

    pub fn in_each_folder(&mut self, action: &str, mut target: Target) {
        // Every push has a remote and changes some ref, even where the command does not say which.
        if action == "git.push" {
            target.is_unknown = target.destination.is_none();
            if target.refs.is_empty() {
                target.refs.push(push::untold());
            }
        }
        for (index, folder) in self.scope.folders.clone().into_iter().enumerate() {
            if folder.is_none() && !matches!(class(action), Class::Read | Class::Unknown) {
                let unknown = self.act("shell.unknown", self.setting.cwd, false);
                self.record(unknown);
            }
            // It happens once, so in any further folder only the place is judged.
            let action = if index > 0 && class(action) == Class::Outward {
                "shell.build"
            } else {
                action
            };
            let act = self.act(action, folder.as_deref().unwrap_or(self.setting.cwd), false);
            self.record(act.map(|act| Act {
                destination: target.destination.clone(),
                destination_unknown: target.is_unknown && class(action) == Class::Outward,
                refs: if action == "git.push" {
                    target.refs.clone()
                } else {
                    Vec::new()
                },
                ..act
            }));
        }
    }

    /// The absolute paths that a word may stand for, as far as it is known. None is one that cannot be told.
    pub fn paths(&self, word: &Word) -> Vec<Option<PathBuf>> {
        let climbs = word
            .text
            .get(word.start().len()..)
            .is_some_and(|rest| rest.contains("/.."));
        let text = match word.start().rsplit_once('/') {
            _ if word.is_known() => &word.text,
            Some((folder, _)) if !folder.is_empty() && !climbs => folder,
            _ => return vec![None],
        };
        let from = |folder: &Option<PathBuf>| folder.as_ref().map(|folder| folder.join(text));
        if text.starts_with('/') {
            vec![Some(text.into())]
        } else {
            self.scope.folders.iter().map(from).collect()
        }
    }

    /// An action on the file or files that a word names.
    pub fn at(&mut self, action: &str, word: &Word, recursive: bool) {
        if word.text.starts_with("/dev/tcp/") || word.text.starts_with("/dev/udp/") {
            return self.in_each_folder("net.send", Target::unknown());
        }
        let nowhere = [
            "-",
            "/dev/null",
            "/dev/stdin",
            "/dev/stdout",
            "/dev/stderr",
            "/dev/tty",
        ]
        .contains(&&*word.text);
        if nowhere
            || word
                .text
                .strip_prefix("/dev/fd/")
                .is_some_and(|number| number.parse::<u8>().is_ok())
        {
            return;
        }
        if class(action) == Class::Read {
            self.files_read += 1;
        }
        for meaning in self.meanings(word) {
            self.at_each_path(action, &meaning, recursive || !meaning.is_known());
        }
    }

    fn at_each_path(&mut self, action: &str, word: &Word, recursive: bool) {
        let reads = class(action) == Class::Read;
        for path in self.paths(word) {
            match path {
                Some(path) if reads || !self.is_behind_new_link(&path) => {
                    self.at_path(action, &path, word, recursive)
                }
                _ if !reads => self.here("shell.unknown"),
                _ => {
                    self.here("shell.read");
                    // After `popd` or `cd -`, the shell is back in a folder that it has been in.
                    let earlier = if recursive {
                        Default::default()
                    } else {
                        self.visited.clone()
                    };
                    for folder in earlier {
                        self.at_path(action, &folder.join(&word.text), word, false);
                    }
                }
            }
        }
    }

    fn is_behind_new_link(&self, path: &Path) -> bool {
        self.links
            .iter()
            .any(|link| Path::new(&tidy(&path.to_string_lossy())).starts_with(link))
    }

    fn at_path(&mut self, action: &str, path: &Path, word: &Word, recursive: bool) {
        let is_wild = word.glob;
        let matches = if is_wild {
            self.matches(path)
        } else {
            Vec::new()
        };
        let as_folder = matches.len() > MAX_NAMED_MATCHES || (is_wild && self.wide_wildcards);
        let whole = match as_folder {
            true => self.act(
                action,
                &Path::new("/").join(Glob::new(&path.to_string_lossy()).stem()),
                true,
            ),
            false => self.act(action, path, recursive),
        };
        let folder = whole
            .as_ref()
            .and_then(|whole| whole.path.clone())
            .filter(|_| as_folder);
        let configured = if as_folder && class(action) != Class::Read {
            self.configured_steering()
        } else {
            Vec::new()
        };
        for matched in &matches {
            let act = self.act(action, matched, recursive);
            let is_spoken_for = match (&act, &folder) {
                (Some(act), Some(folder)) => self.is_plain_file_of(folder, act, &configured),
                _ => false,
            };
            if !is_spoken_for {
                self.record(act);
            }
        }
        // What a search finds lies under its folder. Any other computed part may hold `..`.
        let is_found = word.found && word.text.chars().count() == word.start().chars().count() + 1;
        let path_computed = class(action) == Class::Destructive && !word.is_known() && !is_found;
        self.record(whole.map(|act| Act {
            path_computed,
            ..act
        }));
        if class(action) != Class::Read {
            self.written.extend(
                matches
                    .into_iter()
                    .chain([path.to_owned()])
                    .map(|path| (path, None)),
            );
        }
    }

    /// Whether judging all of `folder` also judges this act: it lies there, has no other name, and is no graver.
    fn is_plain_file_of(
        &self,
        folder: &AbsolutePath,
        act: &Act,
        configured: &[AbsolutePath],
    ) -> bool {
        let Some(path) = &act.path else { return false };
        let has_one_name = act.spelled.is_none() && act.in_main.is_none();
        let is_graver = guard::lies_in(configured, path)
            || guard::guard(vec![act.clone()], self.setting.own) != [act.clone()];
        folder.encloses(path) && has_one_name && !is_graver
    }

    fn configured_steering(&self) -> Vec<AbsolutePath> {
        let machine = self.setting.machine;
        let of_git = machine
            .checkout(self.setting.cwd)
            .map(|checkout| machine.git_steering_paths(&checkout));
        [machine.harness_folders(), of_git.unwrap_or_default()].concat()
    }

    /// Whether the line has written to a file from which git, in this folder, takes its settings or its branch.
    pub fn wrote_git_settings(&mut self, folder: &Path) -> bool {
        if self.written.is_empty() {
            return false;
        }
        if !self.may_look(self.written.len()) {
            return true;
        }
        let machine = self.setting.machine;
        let configured = machine
            .checkout(folder)
            .map(|top| machine.git_steering_paths(&top))
            .unwrap_or_default();
        let is_gits = |path: &AbsolutePath| {
            let by_name = ["*/.git", "*/.git/*", "*gitconfig", "*/git/config"]
                .iter()
                .any(|name| covers(name, path));
            (by_name && !path.ends_with(".lock")) || guard::lies_in(&configured, path)
        };
        self.written.keys().any(|file| {
            let act = "fs.write"
                .parse()
                .ok()
                .and_then(|action| self.locate(Act::new(action), file));
            act.is_none_or(|act| act.path.iter().chain(&act.spelled).any(is_gits))
        })
    }

    /// A program that can do more than read may do it to any path among its arguments.
    pub fn mentions(&mut self, words: &[Word]) {
        let values = words
            .iter()
            .map(|word| word.with(word.text.rsplit('=').next().unwrap_or_default()));
        let paths: Vec<_> = values
            .flat_map(|word| self.paths(&word))
            .flatten()
            .map(|path| tidy(&path.to_string_lossy()))
            .collect();
        if paths
            .iter()
            .any(|path| self.setting.own.iter().any(|own| own.encloses(path)))
        {
            self.here(ADMIN_ACTION);
        }
    }

    pub fn change_folder(&mut self, to: &Word) {
        let folders: Vec<_> = self
            .meanings(to)
            .iter()
            .flat_map(|to| self.folders_named(to))
            .collect();
        if !folders.iter().all(|folder| {
            folder
                .as_ref()
                .is_some_and(|folder| self.setting.machine.is_folder(folder))
        }) {
            self.may_fail();
        }
        self.scope.folders.clear();
        self.scope.add_folders(&folders);
        self.visited
            .extend(self.scope.folders.iter().flatten().cloned());
    }

    fn folders_named(&mut self, word: &Word) -> Vec<Option<PathBuf>> {
        if !word.is_known() || word.text == "-" || !self.may_look(self.scope.folders.len()) {
            return vec![None];
        }
        let mut folders = Vec::new();
        for path in self.paths(word) {
            match path {
                Some(pattern) if word.glob => {
                    let matches = self.matches(&pattern).into_iter();
                    folders.extend(
                        matches
                            .filter(|path| self.setting.machine.is_folder(path))
                            .map(Some),
                    );
                    // The line itself may have made another folder that matches.
                    if folders.is_empty() || !self.written.is_empty() {
                        folders.push(None);
                    }
                }
                path => folders.push(path),
            }
        }
        // `cd` takes `..` by its spelling, before links are followed.
        folders
            .into_iter()
            .map(|path| path.map(|path| tidy(&path.to_string_lossy()).into()))
            .collect()
    }
}
