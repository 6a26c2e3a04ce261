//! Commands that change the working directory or the shell's variables.

use crate::classify::{shell::word::Word, walker::Walker};

impl Walker<'_> {
    /// Runs `cd`, which goes home if it is given no folder.
    pub fn run_cd(&mut self, operands: &[Word]) {
        match operands.first() {
            Some(folder) => self.change_folder(folder),
            None => self.change_folder(&self.home()),
        }
    }

    /// Enters each folder from the one before, as `git -C a -C b` does.
    pub fn enter_folders(&mut self, folders: &[Word]) {
        for folder in folders {
            self.change_folder(folder);
        }
    }

    /// Gives each variable a computed value, which may be any word of the input, as `read` does.
    pub fn assign_from_input(&mut self, names: &[Word]) {
        let input = self.input.text.clone().unwrap_or_default();
        let mut value = Word::one_of(&[input.unquoted()]);
        let may_be_piped_from_file = self.input.piped && self.files_read > 0;
        value.holds_file_contents = self.input.file.is_some() || may_be_piped_from_file;
        for name in names {
            self.assign(&name.text, value.clone());
        }
    }
}
