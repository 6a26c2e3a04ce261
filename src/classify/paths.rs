//! Recording actions, at the paths that words stand for.

use super::{effects::class, expand::Word, walk::Walker};
use crate::model::*;
use std::path::{Path, PathBuf};

const MAX_MATCHES: usize = 2000;
/// Past this many, a wildcard's matches are judged as their folder, but for any that is graver.
const MAX_NAMED_MATCHES: usize = 20;

impl Walker<'_> {
    fn act(&self, action: &str, path: &Path, recursive: bool) -> Option<Act> {
        let act = Act {
            program: self.program.clone(),
            in_script: self.in_script,
            recursive,
            ..Act::new(action.parse().ok()?)
        };
        self.setting
            .machine
            .locate(Act { repeated: self.repeated && class(action) == Class::Outward, ..act }, path)
            .ok()
    }

    /// Each outward action is charged, so each is kept. Of others that are alike, one is.
    fn record(&mut self, act: Option<Act>) {
        let unknown = || Some(Act::new("shell.unknown".parse().ok()?));
        let act = act.or_else(|| self.act("shell.unknown", self.setting.cwd, false)).or_else(unknown);
        let new = |act: &Act| (class(&act.action) == Class::Outward && !act.repeated) || !self.acts.contains(act);
        self.acts.extend(act.filter(new));
    }

    /// An action in the working directory.
    pub fn here(&mut self, action: &str) {
        self.in_each_folder(action, None);
    }

    pub fn in_each_folder(&mut self, action: &str, destination: Option<Destination>) {
        for (index, folder) in self.scope.folders.clone().into_iter().enumerate() {
            if folder.is_none() && !matches!(class(action), Class::Read | Class::Unknown) {
                self.record(None);
            }
            // It happens once, so in any further folder only the place is judged.
            let action = if index > 0 && class(action) == Class::Outward { "shell.build" } else { action };
            let act = self.act(action, folder.as_deref().unwrap_or(self.setting.cwd), false);
            self.record(act.map(|act| Act { destination: destination.clone(), ..act }));
        }
    }

    /// The absolute paths that a word may stand for, as far as it is known. None is one that cannot be told.
    pub fn paths(&self, word: &Word) -> Vec<Option<PathBuf>> {
        let text = match word.start().rsplit_once('/') {
            _ if word.is_known() => &word.text,
            Some((folder, _)) if !folder.is_empty() && !word.text.contains("/..") => folder,
            _ => return vec![None],
        };
        let from = |folder: &Option<PathBuf>| folder.as_ref().map(|folder| folder.join(text));
        if text.starts_with('/') { vec![Some(text.into())] } else { self.scope.folders.iter().map(from).collect() }
    }

    /// An action on the file or files that a word names.
    pub fn at(&mut self, action: &str, word: &Word, recursive: bool) {
        if word.text.starts_with("/dev/tcp/") || word.text.starts_with("/dev/udp/") {
            return self.here("net.send");
        }
        let nowhere = ["-", "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty"].contains(&&*word.text);
        if nowhere || word.text.strip_prefix("/dev/fd/").is_some_and(|number| number.parse::<u8>().is_ok()) {
            return;
        }
        let (reads, recursive) = (class(action) == Class::Read, recursive || !word.is_known());
        for path in self.paths(word) {
            let path = path.filter(|path| {
                reads || !self.links.iter().any(|link| Path::new(&tidy(&path.to_string_lossy())).starts_with(link))
            });
            let Some(path) = path else {
                self.here(if reads { "shell.read" } else { "shell.unknown" });
                continue;
            };
            let matches = if word.glob { self.expand(&path) } else { Vec::new() };
            let many = matches.len() > MAX_NAMED_MATCHES;
            if matches.len() > MAX_MATCHES && !reads {
                self.record(None);
            }
            let folder = Glob::new(&path.to_string_lossy()).stem();
            let whole =
                self.act(action, &if many { Path::new("/").join(folder) } else { path.clone() }, recursive || many);
            for matched in matches.iter().take(MAX_MATCHES) {
                let act = self.act(action, matched, recursive);
                let plain = |act: &Act| {
                    act.spelled.is_none() && super::guard(vec![act.clone()], self.setting.own) == [act.clone()]
                };
                if !many || !act.as_ref().is_some_and(plain) {
                    self.record(act);
                }
            }
            // Text that is no path at all, such as a long pattern, reads nothing.
            if whole.is_some() || !reads {
                self.record(whole);
            }
            if !reads {
                self.written.extend(matches.into_iter().chain([path]).map(|path| (path, None)));
            }
        }
    }

    fn expand(&self, pattern: &Path) -> Vec<PathBuf> {
        pattern.iter().fold(vec![PathBuf::new()], |folders, name| {
            let (name, glob) = (name.to_string_lossy(), Glob::new(&name.to_string_lossy()));
            let within = |folder: &PathBuf| match glob.is_wild() {
                false => vec![folder.join(&*name)],
                true => {
                    let names = self.setting.machine.list(folder).unwrap_or_default().into_iter();
                    names
                        .filter(|it| glob.matches(it) && (name.starts_with('.') || !it.starts_with('.')))
                        .map(|it| folder.join(it))
                        .collect()
                }
            };
            folders.iter().flat_map(within).take(MAX_MATCHES + 1).collect()
        })
    }

    /// A program that can do more than read may do it to any path among its arguments.
    pub fn mentions(&mut self, words: &[Word]) {
        let values = words.iter().map(|word| word.with(word.text.rsplit('=').next().unwrap_or_default()));
        let paths: Vec<_> =
            values.flat_map(|word| self.paths(&word)).flatten().map(|path| tidy(&path.to_string_lossy())).collect();
        if paths.iter().any(|path| self.setting.own.iter().any(|own| own.holds(path))) {
            self.here(ADMIN_ACTION);
        }
    }

    pub fn change_folder(&mut self, to: &Word) {
        let known = to.is_known() && !to.glob && to.text != "-";
        // `cd` takes `..` by its spelling, before links are followed.
        let spelled =
            |path: Option<PathBuf>| path.filter(|_| known).map(|path| PathBuf::from(tidy(&path.to_string_lossy())));
        let folders: Vec<_> = self.paths(to).into_iter().map(spelled).collect();
        if !folders.iter().all(|folder| folder.as_ref().is_some_and(|folder| self.setting.machine.is_folder(folder))) {
            self.may_fail();
        }
        self.scope.folders = folders;
    }
}
