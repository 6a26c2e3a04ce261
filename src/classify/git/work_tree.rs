//! Git commands that name files of the working tree.

use crate::classify::{record::Reach, rules::call::Call, shell::word::Word, walker::Walker};
use std::path::Path;

impl Walker<'_> {
    /// `git checkout X` switches to a branch, but discards changes if X is a file.
    pub fn record_checkout(&mut self, operands: &[Word]) {
        match operands.first() {
            Some(operand) if self.may_name_a_file(operand) => {
                self.record_on_files("git.discard", operand, Reach::Itself)
            }
            _ => self.record_action("git.write"),
        }
    }

    fn may_name_a_file(&self, word: &Word) -> bool {
        word.has_wildcard
            || word.is_search_result
            || word.text.ends_with(['.', '/'])
            || has_file_extension(&word.text)
            || self
                .known_paths_of(word)
                .iter()
                .any(|path| self.is_listed_in_its_folder(path))
    }

    fn is_listed_in_its_folder(&self, path: &Path) -> bool {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return false;
        };
        let names = self.setting.machine.list(folder).unwrap_or_default();
        names.iter().any(|listed| listed == name)
    }

    /// Moves the command to the folder of `--work-tree`.
    pub fn enter_work_tree(&mut self, folders: &[Word], call: &Call) {
        // A push takes its repository from the working directory, wherever the files are.
        let is_push = call
            .rest
            .first()
            .is_some_and(|subcommand| subcommand.text == "push");
        if !is_push {
            self.enter_folders(folders);
        }
    }
}

/// The ends of `v1.2` and `1.x` are not extensions, as branches are often named so.
fn has_file_extension(name: &str) -> bool {
    let Some((_, end)) = name.rsplit_once('.') else {
        return false;
    };
    end.starts_with(char::is_alphabetic) && end.chars().all(char::is_alphanumeric) && end != "x"
}
