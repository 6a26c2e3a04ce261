//! A command's words as the one line that is judged and shown.

use crate::model::{Code, Result, text};
use std::ffi::OsString;

/// The words as a line that a shell would read back as them.
pub fn from_words(words: &[OsString]) -> Result<String> {
    let mut quoted = Vec::new();
    for word in words {
        let Some(word) = word.to_str() else {
            let cause = "the command is not UTF-8, so nobody could be shown it";
            return Err(Code::Invalid.because(cause, "put it in a script"));
        };
        quoted.push(text::quoted(word));
    }
    Ok(quoted.join(" "))
}

/// For a command that another program will run, a single word is a whole shell line.
pub fn from_words_or_line(words: &[OsString]) -> Result<String> {
    if let [only] = words
        && let Some(line) = only.to_str()
    {
        return Ok(line.into());
    }
    from_words(words)
}
