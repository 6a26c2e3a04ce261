//! Reading TOML that a person wrote. An error gives its line, and the key that was probably meant.

use crate::model::{Code, Result, text};
use serde::de::DeserializeOwned;
use std::fmt::Display;

/// `source` says in an error where the text came from, and `form` where to learn how it is written.
pub fn parse<T: DeserializeOwned>(
    text: &str,
    source: impl Display,
    form: Option<&str>,
) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        // serde names the wrong word, and then the right ones, each in backticks.
        let mut words = error.message().split('`').skip(1).step_by(2);
        let near = words.next().and_then(|wrong| text::nearest(wrong, words));
        let hint = match (near, form) {
            (Some(near), _) => format!("did you mean `{near}`?"),
            (None, Some(form)) => format!("correct that line; {form}"),
            (None, None) => "correct that line".into(),
        };
        let place = line_at(text, source, error.span().map_or(0, |span| span.start));
        Code::Invalid.because(format_args!("{place}: {}", error.message()), hint)
    })
}

/// Names the line that has this byte.
pub fn line_at(text: &str, source: impl Display, offset: usize) -> String {
    let line_ends = text.bytes().take(offset).filter(|byte| *byte == b'\n');
    format!("{source}, line {}", line_ends.count() + 1)
}
