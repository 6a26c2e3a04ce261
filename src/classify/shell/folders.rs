//! Changing the working directory.

use super::word::Word;
use crate::classify::{paths::tidied, walker::Walker};
use std::path::{Path, PathBuf};

impl Walker<'_> {
    /// Moves the shell to each folder that the word may name.
    pub fn change_folder(&mut self, to: &Word) {
        if !to.is_known() {
            self.record_possible_paths(to);
        }
        let mut folders = Vec::new();
        for word in self.under_each_home(to) {
            folders.extend(self.folders_named_by(&word));
        }
        // A `cd` that fails leaves the shell where it was, and the line may go on from there.
        let machine = self.setting.machine;
        let exists = |folder: &Option<PathBuf>| {
            folder
                .as_ref()
                .is_some_and(|folder| machine.is_folder(folder))
        };
        if !folders.iter().all(exists) {
            self.note_possible_failure();
        }
        self.scope.folders.clear();
        self.scope.add_folders(&folders);
        self.visited_folders
            .extend(self.scope.folders.iter().flatten().cloned());
    }

    fn folders_named_by(&mut self, word: &Word) -> Vec<Option<PathBuf>> {
        if !word.is_known() || word.text == "-" {
            return vec![None];
        }
        if !self.charge_for_looks(self.scope.folders.len()) {
            return vec![None];
        }
        let mut folders = Vec::new();
        for path in self.paths_of(word) {
            match path {
                Some(pattern) if word.has_wildcard => {
                    folders.extend(self.folders_matching(&pattern).into_iter().map(Some));
                    // The line itself may have made another folder that matches.
                    if folders.is_empty() || !self.changes.files.is_empty() {
                        folders.push(None);
                    }
                }
                path => folders.push(path),
            }
        }
        // `cd` takes `..` by its spelling, before links are followed.
        folders
            .iter()
            .map(|folder| folder.as_deref().map(tidied))
            .collect()
    }

    fn folders_matching(&mut self, pattern: &Path) -> Vec<PathBuf> {
        let mut matches = self.wildcard_matches(pattern);
        matches.retain(|path| self.setting.machine.is_folder(path));
        matches
    }
}
