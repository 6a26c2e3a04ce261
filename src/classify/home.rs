//! `~` and `$HOME`. A line can change what they mean, but they are always judged under the real home too.

use super::{expand::Word, walk::Walker};
use std::path::Path;

impl Walker<'_> {
    /// The value of `$HOME` at this point of the line.
    pub fn home(&self) -> Word {
        let value = self
            .scope
            .known
            .get("HOME")
            .cloned()
            .unwrap_or_else(Word::unknown);
        let is_real = self
            .setting
            .home
            .is_some_and(|home| home == Path::new(&value.text));
        if is_real {
            value
        } else {
            value.standing_for_home()
        }
    }

    /// Expands the `~`, `~user` or `~+` that a word starts with.
    pub fn tilde(&mut self, word: &Word) -> Word {
        let Some(rest) = word.text.strip_prefix('~') else {
            return word.clone();
        };
        let (user, path) = rest
            .split_at_checked(rest.find('/').unwrap_or(rest.len()))
            .unwrap_or_default();
        let mut expanded = match user {
            "" => self.home(),
            "+" => self.variable("PWD"),
            _ => {
                let home = if self.may_look(1) {
                    self.setting.machine.account_home(Some(user))
                } else {
                    None
                };
                home.map_or_else(Word::unknown, |home| Word::plain(&home.to_string_lossy()))
                    .standing_for_home()
            }
        };
        expanded.push(&word.with(path));
        expanded
    }

    /// The word, and if it starts from a doubtful home, the same place under each real one.
    pub fn meanings(&self, word: &Word) -> Vec<Word> {
        let mut meanings = vec![word.clone()];
        let Some(rest) = word
            .doubtful_home
            .as_ref()
            .and_then(|home| word.text.strip_prefix(home))
        else {
            return meanings;
        };
        // With HOME unset, the shell falls back on the account's home.
        let account = if word.is_known() {
            None
        } else {
            self.setting.machine.account_home(None)
        };
        for home in self.setting.home.into_iter().chain(account.as_deref()) {
            meanings.push(word.with(&format!("{}{rest}", home.to_string_lossy())));
        }
        meanings
    }
}
