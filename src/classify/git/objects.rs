//! Files that git reads from its history or its index, as in `git show HEAD:path`.

use crate::classify::{rules::call::Call, shell::word::Word, walker::Walker};

impl Walker<'_> {
    /// Records a read of the path in each `REVISION:PATH`, as if it were in the working tree.
    pub fn record_object_reads(&mut self, names: &[Word], call: &Call) {
        let mut names = names.to_vec();
        // `git cat-file --batch` takes the names from its input.
        if call.arguments.has("--batch|--batch-command")
            && let Some(input) = &self.input.text
        {
            names.extend(input.clone().unquoted().items());
        }
        for name in names {
            let Some(readings) = name.readings() else {
                self.give_up();
                continue;
            };
            for path in readings.iter().flat_map(paths_in_object_name) {
                self.record_object_read(&path);
            }
        }
    }

    /// The path starts at the top of the checkout, unless it starts with `./` or `../`.
    fn record_object_read(&mut self, path: &Word) {
        if path.text.starts_with("./") || path.text.starts_with("../") {
            return self.record_possible_paths(path);
        }
        for folder in self.possible_folders() {
            let top = self.setting.machine.checkout(&folder).unwrap_or(folder);
            self.record_possible_paths(&path.with_text(&format!(
                "{}/{}",
                top.display(),
                path.text
            )));
        }
    }
}

/// A revision can hold colons too, as `:2:path` and `main@{10:30}:path` do, so each is tried.
fn paths_in_object_name(name: &Word) -> Vec<Word> {
    /// This many leave room for a time of day and a zone.
    const MAX_COLONS: usize = 8;
    let after_each_colon = std::iter::successors(name.after(':'), |rest| rest.after(':'));
    after_each_colon.take(MAX_COLONS).collect()
}
