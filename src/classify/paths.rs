//! Writing down an action on files, at each path that a word may stand for.

use super::{
    guard::{guard, lies_in},
    record::{Reach, Target, class_of},
    shell::word::Word,
    walker::Walker,
};
use crate::model::{ADMIN_ACTION, AbsolutePath, Act, Class, Glob, tidy};
use std::path::{Path, PathBuf};

/// Past this many matches, a wildcard is judged as an action on its whole folder.
const MAX_NAMED_MATCHES: usize = 20;
/// Names that stand for a stream, and not for a file.
const STREAMS: [&str; 6] = [
    "-",
    "/dev/null",
    "/dev/stdin",
    "/dev/stdout",
    "/dev/stderr",
    "/dev/tty",
];

/// The path with `.` and `..` taken out by their spelling. Links are not followed.
pub fn tidied(path: &Path) -> PathBuf {
    tidy(&path.to_string_lossy()).into()
}

/// A computed path is cut back to its folder, so the action reaches further than it was meant to.
fn reach_of(word: &Word, meant: Reach) -> Reach {
    // What a search finds lies under its folder, if nothing follows it.
    let ends_in_result = word.is_search_result
        && word.text.chars().count() == word.known_start().chars().count() + 1;
    if word.is_known() {
        meant
    } else if ends_in_result {
        Reach::Recursive
    } else {
        Reach::Computed
    }
}

impl Walker<'_> {
    /// Records a read of the file that a word names.
    pub fn record_read(&mut self, file: &Word) {
        self.record_on_files("fs.read", file, Reach::Itself);
    }

    /// Records a write to the file that a word names.
    pub fn record_write(&mut self, file: &Word) {
        self.record_on_files("fs.write", file, Reach::Itself);
    }

    /// Records an action on the file or files that a word names.
    pub fn record_on_files(&mut self, action: &str, word: &Word, reach: Reach) {
        // Bash opens a connection for these names.
        if word.text.starts_with("/dev/tcp/") || word.text.starts_with("/dev/udp/") {
            return self.record_toward("net.send", Target::unknown());
        }
        if is_stream(&word.text) {
            return;
        }
        if class_of(action) == Class::Read {
            self.files_read += 1;
        }
        for word in self.under_each_home(word) {
            self.record_on_each_path(action, &word, reach_of(&word, reach));
        }
        if !word.is_known() {
            self.record_possible_paths(word);
        }
    }

    /// The absolute paths that a word may stand for. A computed word gives the folder that it
    /// starts with. None is a path that cannot be told.
    pub fn paths_of(&self, word: &Word) -> Vec<Option<PathBuf>> {
        let Some(text) = known_part_of_path(word) else {
            return vec![None];
        };
        if text.starts_with('/') {
            return vec![Some(text.into())];
        }
        let folders = self.scope.folders.iter();
        folders
            .map(|folder| Some(folder.as_ref()?.join(text)))
            .collect()
    }

    /// Those of `paths_of` that can be told.
    pub fn known_paths_of(&self, word: &Word) -> Vec<PathBuf> {
        self.paths_of(word).into_iter().flatten().collect()
    }

    fn record_on_each_path(&mut self, action: &str, word: &Word, reach: Reach) {
        let is_read = class_of(action) == Class::Read;
        for path in self.paths_of(word) {
            match path {
                Some(path) if is_read || !self.is_behind_new_link(&path) => {
                    self.record_on_path(action, &path, word.has_wildcard, reach);
                }
                None if is_read => self.record_read_in_unknown_folder(action, word, reach),
                _ => self.record_action("shell.unknown"),
            }
        }
    }

    /// After `popd` or `cd -`, the shell is back in a folder that it has been in, so each is tried.
    fn record_read_in_unknown_folder(&mut self, action: &str, word: &Word, reach: Reach) {
        self.record_action("shell.read");
        if reach != Reach::Itself {
            return;
        }
        for folder in self.visited_folders.clone() {
            self.record_on_path(action, &folder.join(&word.text), word.has_wildcard, reach);
        }
    }

    /// A link that the line itself makes does not exist yet, so the machine cannot follow it.
    fn is_behind_new_link(&self, path: &Path) -> bool {
        let links = &self.changes.links;
        links.iter().any(|link| tidied(path).starts_with(link))
    }

    fn record_on_path(&mut self, action: &str, path: &Path, has_wildcard: bool, reach: Reach) {
        let matches = if has_wildcard {
            self.wildcard_matches(path)
        } else {
            Vec::new()
        };
        let may_match_more = has_wildcard && self.changes.wildcard_options;
        if matches.len() > MAX_NAMED_MATCHES || may_match_more {
            self.record_on_folder_of(action, path, &matches, reach);
        } else {
            for matched in &matches {
                self.record_on_exact_path(action, matched, reach);
            }
            // The shell passes on a wildcard that matches nothing as it is written.
            self.record_on_exact_path(action, path, reach);
        }
        if class_of(action) != Class::Read {
            for changed in matches.into_iter().chain([path.to_owned()]) {
                self.changes.files.insert(changed, None);
            }
        }
    }

    fn record_on_exact_path(&mut self, action: &str, path: &Path, reach: Reach) {
        match self.act_at(action, path, reach) {
            Some(act) => self.record(act),
            None => self.give_up(),
        }
    }

    /// Records one recursive act on a wildcard's folder, and an act for each match that judging
    /// the folder would miss.
    pub fn record_on_folder_of(
        &mut self,
        action: &str,
        pattern: &Path,
        matches: &[PathBuf],
        reach: Reach,
    ) {
        let folder = Path::new("/").join(Glob::stem_of(&pattern.to_string_lossy()));
        let on_folder = self.act_at(action, &folder, Reach::Recursive);
        let folder = on_folder.as_ref().and_then(|act| act.path.as_ref());
        let steering = match class_of(action) {
            Class::Read => Vec::new(),
            _ => self.configured_steering_paths(),
        };
        for matched in matches {
            let Some(act) = self.act_at(action, matched, reach) else {
                self.give_up();
                continue;
            };
            if !folder.is_some_and(|folder| self.is_judged_with(folder, &act, &steering)) {
                self.record(act);
            }
        }
        match on_folder {
            Some(act) => self.record(act),
            None => self.give_up(),
        }
    }

    /// Whether judging all of `folder` also judges this act: it lies there, has no other name, and
    /// is no graver.
    fn is_judged_with(&self, folder: &AbsolutePath, act: &Act, steering: &[AbsolutePath]) -> bool {
        let Some(path) = &act.path else { return false };
        let has_one_name = act.spelled.is_none() && act.in_main.is_none();
        let guarded = guard(vec![act.clone()], self.setting.own);
        let is_graver = lies_in(steering, path) || guarded != [act.clone()];
        folder.encloses(path) && has_one_name && !is_graver
    }

    fn configured_steering_paths(&self) -> Vec<AbsolutePath> {
        let machine = self.setting.machine;
        let mut paths = machine.harness_folders();
        if let Some(checkout) = machine.checkout(self.setting.cwd) {
            paths.extend(machine.git_steering_paths(&checkout));
        }
        paths
    }

    /// A program that can do more than read may do it to any path among its arguments, so one that
    /// is given delegation's own files is administering it.
    pub fn guard_own_files_among(&mut self, arguments: &[Word]) {
        let is_own = |path: &PathBuf| {
            let path = tidy(&path.to_string_lossy());
            self.setting.own.iter().any(|own| own.encloses(&path))
        };
        let names_own_file = |argument: &Word| {
            let value = argument.text.rsplit('=').next().unwrap_or_default();
            self.known_paths_of(&argument.with_text(value))
                .iter()
                .any(is_own)
        };
        if arguments.iter().any(names_own_file) {
            self.record_action(ADMIN_ACTION);
        }
    }
}

fn is_stream(name: &str) -> bool {
    let descriptor = name.strip_prefix("/dev/fd/");
    STREAMS.contains(&name) || descriptor.is_some_and(|number| number.parse::<u8>().is_ok())
}

/// The whole path, or the folder before its first computed part. None if it names no folder there,
/// or climbs out of it afterwards.
fn known_part_of_path(word: &Word) -> Option<&str> {
    if word.is_known() {
        return Some(&word.text);
    }
    let start = word.known_start();
    let (folder, _) = start.rsplit_once('/')?;
    let climbs = word.text.strip_prefix(start)?.contains("/..");
    if folder.is_empty() || climbs {
        return None;
    }
    Some(folder)
}
