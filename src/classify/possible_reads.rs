//! Files that a command may read, though no rule says so: those among its arguments, and those
//! whose name is written inside a computed word. Each is recorded as a read, so that exclusions see
//! it. These reads only add to a line's other actions, and never replace one.

use super::{
    record::Reach,
    shell::word::{WILDCARDS, Word},
    walker::Walker,
};
use std::path::{Path, PathBuf};

/// Past this many matches, a wildcard among the arguments is judged as a read of its whole folder.
const MAX_LISTED_MATCHES: usize = 200;
/// What stands around a file's name inside an argument, as in `--file=a`, `id=x,src=a` or `@a`.
const SEPARATORS: [char; 4] = ['=', ',', ':', '@'];

/// Which paths count as read.
#[derive(Clone, Copy, PartialEq)]
enum Counted {
    Always,
    IfItExists,
}

impl Walker<'_> {
    /// A program that is not known to only read may open any file that an argument names.
    pub fn record_files_among(&mut self, arguments: &[Word]) {
        for argument in arguments {
            let Some(readings) = argument.readings() else {
                self.give_up();
                continue;
            };
            for name in readings.iter().flat_map(names_in_argument) {
                // Where the folder is computed, there is no telling whether the file exists.
                let has_computed_folder = name.starts_computed() && name.text.contains('/');
                let counted = if has_computed_folder {
                    Counted::Always
                } else {
                    Counted::IfItExists
                };
                self.record_reading(&name.with_ranges_as_wildcards(), counted);
            }
        }
    }

    /// Records a read of each path that a word is, or may be by what the line writes out.
    pub fn record_possible_paths(&mut self, word: &Word) {
        let Some(readings) = word.readings() else {
            return self.give_up();
        };
        for reading in readings {
            // Each number gives another file, and they are too many to judge.
            if reading.has_unlisted_range() {
                self.give_up();
            }
            self.record_reading(&reading, Counted::Always);
        }
    }

    /// Judges what is left of a word without its computed parts, such as `.env` for `$DIR/.env`.
    fn record_reading(&mut self, reading: &Word, counted: Counted) {
        let name = reading.written_parts();
        let names_no_file = name.chars().all(|c| matches!(c, '/' | '*'));
        // A search's results have been judged as all of the folder that it searches.
        if !reading.is_known() && (names_no_file || reading.is_search_result) {
            return;
        }
        let has_wildcard = reading.has_wildcard && name.contains(WILDCARDS);
        let relative_name = if reading.starts_computed() {
            name.trim_start_matches('/')
        } else {
            &name
        };
        if relative_name.is_empty() {
            return;
        }
        for folder in self.possible_folders() {
            self.record_possible_read(&folder.join(relative_name), has_wildcard, counted);
        }
        // The computed start may also be the home, or nothing at all.
        if reading.starts_computed() && name.starts_with('/') {
            for top in self.setting.home.into_iter().chain([Path::new("/")]) {
                self.record_possible_read(
                    &top.join(relative_name),
                    has_wildcard,
                    Counted::IfItExists,
                );
            }
        }
    }

    /// Where the working directory cannot be told, each folder that the shell has been in is tried.
    pub fn possible_folders(&self) -> Vec<PathBuf> {
        let mut folders: Vec<PathBuf> = self.scope.folders.iter().flatten().cloned().collect();
        if self.scope.folders.contains(&None) {
            folders.extend(self.visited_folders.iter().cloned());
        }
        folders
    }

    fn record_possible_read(&mut self, path: &Path, has_wildcard: bool, counted: Counted) {
        // A loop gives the same arguments again and again, and each is looked for only once.
        if counted == Counted::IfItExists
            && !self
                .work
                .paths_tried
                .insert((path.to_owned(), has_wildcard))
        {
            return;
        }
        if has_wildcard {
            let mut matches = self.wildcard_matches(path);
            matches.retain(|matched| !self.changes.files.contains_key(matched));
            if matches.len() > MAX_LISTED_MATCHES || self.changes.wildcard_options {
                return self.record_on_folder_of("fs.read", path, &matches, Reach::Itself);
            }
            for matched in matches {
                self.record_read_unless_judged(&matched, counted);
            }
        }
        self.record_read_unless_judged(path, counted);
    }

    /// Exclusions see an act of any kind, so a path that has one needs no read as well.
    fn record_read_unless_judged(&mut self, path: &Path, counted: Counted) {
        if self.changes.files.contains_key(path) {
            return;
        }
        if counted == Counted::IfItExists
            && !(self.charge_for_looks(1) && self.setting.machine.exists(path))
        {
            return;
        }
        let Some(read) = self.act_at("fs.read", path, Reach::Itself) else {
            return self.give_up();
        };
        let is_judged = self
            .acts
            .iter()
            .any(|act| act.path == read.path && act.spelled == read.spelled);
        if !is_judged {
            self.record(read);
        }
    }
}

/// The argument itself, and each part of it that may be a file's name.
fn names_in_argument(argument: &Word) -> Vec<Word> {
    let mut names = vec![argument.clone()];
    let text = &argument.text;
    if let Some((key, value)) = text.split_once('=')
        && !key.contains(char::is_whitespace)
    {
        names.push(argument.with_text(value));
    }
    // Text with blanks in it is a sentence or code, and not a list of names.
    if text.contains(char::is_whitespace) {
        return names;
    }
    if text.contains(SEPARATORS) && !text.contains("://") {
        names.extend(text.split(SEPARATORS).map(|part| argument.with_text(part)));
    }
    if let Some((_, path)) = text.split_once("file://") {
        names.push(argument.with_text(path));
    }
    let is_short_option = text.starts_with('-') && !text.starts_with("--");
    if is_short_option && let Some(attached_value) = text.get(2..) {
        names.push(argument.with_text(attached_value));
    }
    names
}
