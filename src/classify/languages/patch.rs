//! Patches, as unified diffs and in Codex's format: which files they change.

use crate::classify::{rules::call::Call, shell::word::Word, walker::Walker};

const CODEX_HEADERS: [&str; 4] = [
    "*** Add File:",
    "*** Update File:",
    "*** Delete File:",
    "*** Move to:",
];
const DIFF_HEADERS: [&str; 3] = ["+++ ", "--- a/", "rename to "];

/// The files that a patch in Codex's format changes.
pub fn patched_files(patch: &str) -> Vec<&str> {
    patch
        .lines()
        .filter_map(|line| after_header(&CODEX_HEADERS, line.trim()))
        .map(str::trim)
        .collect()
}

fn diffed_files(patch: &str) -> Vec<&str> {
    patch
        .lines()
        .filter_map(|line| after_header(&DIFF_HEADERS, line))
        .filter_map(|name_and_time| name_and_time.split('\t').next())
        .map(|name| name.strip_prefix("b/").unwrap_or(name))
        .collect()
}

fn after_header<'a>(headers: &[&str], line: &'a str) -> Option<&'a str> {
    headers.iter().find_map(|header| line.strip_prefix(header))
}

impl Walker<'_> {
    /// Records a write to the working directory, and to each file that the patch names.
    pub fn read_patch(&mut self, files: &[Word], call: &Call) {
        let patch = self.text_of_patch(files.first(), call);
        self.record_action("fs.write");
        for name in diffed_files(&patch)
            .into_iter()
            .chain(patched_files(&patch))
        {
            self.record_write(&Word::literal(name));
        }
    }

    /// The patch is on the standard input, in a file, or else in the operands themselves.
    fn text_of_patch(&mut self, file: Option<&Word>, call: &Call) -> String {
        let machine = self.setting.machine;
        let file = file.or(self.input.file.as_ref());
        let path = file.and_then(|file| self.paths_of(file).last()?.clone());
        if path
            .as_ref()
            .is_some_and(|path| machine.unreadable_start(path).is_some())
        {
            self.give_up();
        }
        if let Some(input) = &self.input.text {
            return input.text.clone();
        }
        match path.and_then(|path| machine.read(&path)) {
            Some(text) => text,
            None => Word::joined(call.rest, "\n").text,
        }
    }
}
