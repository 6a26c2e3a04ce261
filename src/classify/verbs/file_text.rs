//! The text of a file that the line runs, which an earlier command of the line may have written.

use crate::classify::{paths::tidied, shell::word::Word, walker::Walker};

/// What a file will hold when the line comes to use it.
pub enum FileText {
    /// This text, which is on the disk or which the line writes.
    Known(String),
    /// Text that the line writes, and that cannot be told.
    Rewritten,
    /// The file's name is computed, or it is missing or cannot be read.
    Unavailable,
}

impl Walker<'_> {
    /// What a file holds at this point of the line.
    pub fn text_of(&self, file: &Word) -> FileText {
        let Some(path) = self.literal_path_of(file) else {
            return FileText::Unavailable;
        };
        let mut written = self.changes.files.iter();
        match written.rfind(|(written, _)| tidied(written) == path) {
            Some((_, Some(text))) => FileText::Known(text.clone()),
            Some((_, None)) => FileText::Rewritten,
            None => self
                .setting
                .machine
                .read(&path)
                .map_or(FileText::Unavailable, FileText::Known),
        }
    }
}
