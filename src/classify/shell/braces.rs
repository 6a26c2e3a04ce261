//! Brace expansion: `a{b,c}` is `ab` and `ac`, and `{1..3}` is `1`, `2` and `3`.

use super::word::Word;
use crate::classify::walker::limits::{MAX_BRACE_BYTES, MAX_BRACE_WORDS};

/// No range of two 64-bit numbers and a step is written with more characters.
const MAX_RANGE_TEXT: usize = 64;

/// What becomes of a range of numbers.
#[derive(Clone, Copy)]
enum Numbers {
    Listed,
    /// It gives one computed word, which stands for any of them.
    Unlisted,
}

/// The words that a word's braces give. If they are more than `room`, ranges of numbers are left
/// unlisted. None if they are too many or too long even so.
pub fn expand_word(word: &Word, room: usize) -> Option<Vec<Word>> {
    if !word.has_braces {
        return Some(vec![word.clone()]);
    }
    let texts = match expand(&word.text, Numbers::Listed) {
        Some(texts) if texts.len() <= room => texts,
        _ => expand(&word.text, Numbers::Unlisted)?,
    };
    let expanded = |text: &String| Word {
        has_braces: false,
        ..word.with_text(text)
    };
    Some(texts.iter().map(expanded).collect())
}

fn expand(text: &str, numbers: Numbers) -> Option<Vec<String>> {
    let mut done = Vec::new();
    let mut pending = vec![text.to_owned()];
    let mut bytes = 0;
    while let Some(text) = pending.pop() {
        let Some(group) = first_group(&text, numbers) else {
            done.push(text);
            continue;
        };
        for choice in group.choices.iter().rev() {
            bytes += group.before.len() + choice.len() + group.after.len();
            if bytes > MAX_BRACE_BYTES || done.len() + pending.len() >= MAX_BRACE_WORDS {
                return None;
            }
            pending.push(format!("{}{choice}{}", group.before, group.after));
        }
    }
    Some(done)
}

/// One pair of braces, and the text around it.
struct Group<'a> {
    before: &'a str,
    choices: Vec<String>,
    after: &'a str,
}

/// The first pair of braces to close that holds a list or a range.
fn first_group(text: &str, numbers: Numbers) -> Option<Group<'_>> {
    // For each brace that is still open: where it stands, and then where its commas do.
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (position, byte) in text.bytes().enumerate() {
        match (byte, open.last_mut()) {
            (b'{', _) => open.push(vec![position]),
            (b',', Some(marks)) => marks.push(position),
            (b'}', Some(_)) => {
                let mut marks = open.pop()?;
                marks.push(position);
                if let Some(choices) = choices_between(&marks, text, numbers) {
                    return Some(Group {
                        before: text.get(..*marks.first()?)?,
                        choices,
                        after: text.get(position + 1..)?,
                    });
                }
            }
            _ => {}
        }
    }
    None
}

/// `marks` are the positions of two braces and of the commas between them.
fn choices_between(marks: &[usize], text: &str, numbers: Numbers) -> Option<Vec<String>> {
    let parts: Vec<&str> = marks
        .array_windows()
        .filter_map(|&[from, to]| text.get(from + 1..to))
        .collect();
    match parts[..] {
        [only] => range(only, numbers),
        _ => Some(parts.into_iter().map(str::to_owned).collect()),
    }
}

/// The values of `1..9`, `09..01..2` or `a..f`. None if the text is no range.
fn range(text: &str, numbers: Numbers) -> Option<Vec<String>> {
    if text.len() > MAX_RANGE_TEXT {
        return None;
    }
    let (from, rest) = text.split_once("..")?;
    let (to, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let step = step.parse::<i64>().ok()?.saturating_abs().max(1);
    letter_range(from, to, step).or_else(|| number_range(from, to, step, numbers))
}

fn letter_range(from: &str, to: &str, step: i64) -> Option<Vec<String>> {
    let code_of = |end: &str| match end.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(i64::from(*letter)),
        _ => None,
    };
    let codes = count(code_of(from)?, code_of(to)?, step);
    let letters = codes.filter_map(|code| u8::try_from(code).ok());
    Some(
        letters
            .map(|letter| char::from(letter).to_string())
            .collect(),
    )
}

fn number_range(from: &str, to: &str, step: i64, numbers: Numbers) -> Option<Vec<String>> {
    let is_padded = |end: &str| end.len() > 1 && end.trim_start_matches('-').starts_with('0');
    let width = if is_padded(from) || is_padded(to) {
        from.len().max(to.len())
    } else {
        0
    };
    let values = count(from.parse().ok()?, to.parse().ok()?, step);
    Some(match numbers {
        Numbers::Listed => values.map(|number| format!("{number:0width$}")).collect(),
        Numbers::Unlisted => vec![Word::unlisted_range().text],
    })
}

/// It stops one number past the limit, which is enough for `expand` to refuse the range.
fn count(from: i64, to: i64, step: i64) -> impl Iterator<Item = i64> {
    let step = if from <= to { step } else { -step };
    std::iter::successors(Some(from), move |number| number.checked_add(step))
        .take_while(move |number| (from.min(to)..=from.max(to)).contains(number))
        .take(MAX_BRACE_WORDS + 1)
}
