//! `~` and `$HOME`. A line can change what they mean, but they are always judged under the real
//! home too.

use super::word::Word;
use crate::classify::walker::Walker;
use std::path::Path;

impl Walker<'_> {
    /// The value of `$HOME` at this point of the line.
    pub fn home(&self) -> Word {
        let value = self.scope.variable("HOME").cloned();
        let value = value.unwrap_or_else(Word::computed);
        if self.setting.home == Some(Path::new(&value.text)) {
            return value;
        }
        value.into_doubtful_home()
    }

    /// Expands the `~`, `~user` or `~+` that a word starts with.
    pub fn expand_tilde(&mut self, word: &Word) -> Word {
        let Some(rest) = word.text.strip_prefix('~') else {
            return word.clone();
        };
        let user_end = rest.find('/').unwrap_or(rest.len());
        let (user, path) = rest.split_at_checked(user_end).unwrap_or_default();
        let mut expanded = match user {
            "" => self.home(),
            "+" => self.expand_variable("PWD"),
            _ => self.home_of(user).into_doubtful_home(),
        };
        expanded.append(&word.with_text(path));
        expanded
    }

    fn home_of(&mut self, user: &str) -> Word {
        if !self.charge_for_looks(1) {
            return Word::computed();
        }
        match self.setting.machine.account_home(Some(user)) {
            Some(home) => Word::from_path(&home),
            None => Word::computed(),
        }
    }

    /// The word, and if it starts from a doubtful home, the same place under each real one.
    pub fn under_each_home(&self, word: &Word) -> Vec<Word> {
        let mut words = vec![word.clone()];
        let doubtful_home = word.doubtful_home.as_ref();
        let Some(rest) = doubtful_home.and_then(|home| word.text.strip_prefix(home)) else {
            return words;
        };
        let mut homes = Vec::from_iter(self.setting.home.map(Path::to_owned));
        // With HOME unset, the shell falls back on the account's home.
        if !word.is_known() {
            homes.extend(self.setting.machine.account_home(None));
        }
        for home in homes {
            words.push(word.with_text(&format!("{}{rest}", home.to_string_lossy())));
        }
        words
    }
}
