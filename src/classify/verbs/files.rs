//! Programs whose effect on files takes more than a selector to find.

use crate::classify::{
    paths::tidied, record::Reach, rules::call::Call, shell::word::Word, walker::Walker,
};

impl Walker<'_> {
    /// Removing a named file is a write. Removing by wildcard or by search is a delete.
    pub fn record_removal(&mut self, files: &[Word]) {
        for file in files {
            if file.has_wildcard || file.is_search_result {
                self.record_on_files("fs.delete", file, Reach::Itself);
            } else {
                self.record_write(file);
            }
        }
    }

    /// Records a write to each file that `cp` or `mv` makes.
    pub fn record_copy(&mut self, operands: &[Word], call: &Call) {
        for copy in self.files_made_by_copying(operands, call) {
            self.record_write(&copy);
        }
    }

    /// Records a write to each link that `ln` makes, and remembers that it is a link.
    pub fn record_link(&mut self, operands: &[Word], call: &Call) {
        let mut operands = operands.to_vec();
        // With one operand, the link is made in the working directory.
        if operands.len() == 1 && target_folder_option(call).is_none() {
            operands.push(Word::literal("."));
        }
        for link in self.files_made_by_copying(&operands, call) {
            self.record_write(&link);
            for path in self.known_paths_of(&link) {
                self.changes.links.push(tidied(&path));
            }
        }
    }

    /// For each source, the target, or the source's name inside the target if that is a folder.
    fn files_made_by_copying(&self, operands: &[Word], call: &Call) -> Vec<Word> {
        let by_option = target_folder_option(call);
        let (target, sources) = match (&by_option, operands) {
            (Some(folder), sources) => (folder, sources),
            (None, [sources @ .., target]) => (target, sources),
            (None, []) => return Vec::new(),
        };
        let is_folder = sources.len() > 1
            || by_option.is_some()
            || target.text.ends_with(['/', '.'])
            || self
                .known_paths_of(target)
                .iter()
                .any(|path| self.setting.machine.is_folder(path));
        if !is_folder {
            return vec![target.clone(); sources.len()];
        }
        let inside_target = |source: &Word| {
            let mut components = source.text.trim_end_matches('/').rsplit(['/', ':']);
            let name = components.next().unwrap_or_default();
            source.with_text(&format!("{}/{name}", target.text))
        };
        sources.iter().map(inside_target).collect()
    }

    /// Records `chmod` and its like. They leave a file's text alone, so a script can still be
    /// followed afterwards.
    pub fn record_mode_change(&mut self, files: &[Word], call: &Call) {
        let reach = if call.arguments.has("-R|--recursive") {
            Reach::Recursive
        } else {
            Reach::Itself
        };
        let texts_before = self.changes.files.clone();
        for file in files {
            self.record_on_files("fs.write", file, reach);
        }
        self.changes.files = texts_before;
    }

    /// Records the files in dd's `if=` and `of=`.
    pub fn record_dd(&mut self, operands: &[Word]) {
        for input in operands.iter().filter_map(|word| word.strip_prefix("if=")) {
            self.record_read(&input);
        }
        for output in operands.iter().filter_map(|word| word.strip_prefix("of=")) {
            self.record_write(&output);
        }
    }

    /// A container can write to all of a folder that is mounted as `folder:inside`.
    pub fn record_mounts(&mut self, mounts: &[Word]) {
        for mount in mounts {
            let Some((source, _)) = mount.text.split_once(':') else {
                continue;
            };
            let source = mount.with_text(source);
            let is_named_volume = source.is_known() && !source.text.contains(['/', '.']);
            if !is_named_volume {
                self.record_on_files("fs.write", &source, Reach::Recursive);
            }
        }
    }
}

fn target_folder_option(call: &Call) -> Option<Word> {
    // To rsync, `-t` means that times are kept.
    if call.name == "rsync" {
        return None;
    }
    call.arguments
        .values("-t|--target-directory")
        .into_iter()
        .next()
}
