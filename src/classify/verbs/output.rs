//! What a few commands print. It gives `$(…)` a value, and the next stage of a pipeline its input.

use crate::classify::{paths::tidied, rules::call::Call, shell::word::Word, walker::Walker};

impl Walker<'_> {
    /// The output of a command whose rule says `print`. None if it cannot be told.
    pub fn output_of(&self, operands: &[Word], call: &Call) -> Option<Word> {
        match (call.name, operands) {
            ("cat", []) => self.input.text.clone(),
            ("echo", _) => echoed(operands),
            ("pwd", _) => Some(Word::from_path(&tidied(self.scope.only_folder()?))),
            ("git", _) => self.top_of_checkout(),
            ("mktemp", []) => Some(Word::literal("/tmp/tmp.XXXXXXXXXX")),
            ("dirname", [path]) if path.is_known() => Some(parent_of(path)),
            _ => None,
        }
    }

    /// What `git rev-parse --show-toplevel` prints.
    fn top_of_checkout(&self) -> Option<Word> {
        let folder = self.scope.only_folder()?;
        let checkout = self.setting.machine.checkout(folder);
        Some(Word::from_path(&tidied(
            checkout.as_deref().unwrap_or(folder),
        )))
    }
}

fn echoed(words: &[Word]) -> Option<Word> {
    // Shells differ on what `echo` makes of a backslash.
    if words.iter().any(|word| word.text.contains('\\')) {
        return None;
    }
    Some(Word::joined(words, " "))
}

fn parent_of(path: &Word) -> Word {
    match path.text.rsplit_once('/') {
        Some((folder, _)) => path.with_text(folder),
        None => path.with_text("."),
    }
}
