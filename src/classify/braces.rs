//! Brace expansion: `a{b,c}` is `ab` and `ac`, and `{1..3}` is `1`, `2` and `3`.

use super::limits::{MAX_BRACE_BYTES, MAX_BRACE_WORDS};

/// The words that `text` gives. None if they are too many or too long to list.
pub fn expand(text: &str) -> Option<Vec<String>> {
    let (mut done, mut pending, mut bytes) = (Vec::new(), vec![text.to_owned()], 0);
    while let Some(text) = pending.pop() {
        let Some(Group {
            before,
            choices,
            after,
        }) = first_group(&text)
        else {
            done.push(text);
            continue;
        };
        for choice in choices.iter().rev() {
            bytes += before.len() + choice.len() + after.len();
            if bytes > MAX_BRACE_BYTES || done.len() + pending.len() >= MAX_BRACE_WORDS {
                return None;
            }
            pending.push(format!("{before}{choice}{after}"));
        }
    }
    Some(done)
}

struct Group<'a> {
    before: &'a str,
    choices: Vec<String>,
    after: &'a str,
}

/// The first pair of braces to close that holds a list or a range.
fn first_group(text: &str) -> Option<Group<'_>> {
    // For each brace that is still open: where it stands, and then where its commas do.
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        match (byte, open.last_mut()) {
            (b'{', _) => open.push(vec![at]),
            (b',', Some(marks)) => marks.push(at),
            (b'}', Some(_)) => {
                let mut marks = open.pop()?;
                marks.push(at);
                let parts: Vec<_> = marks
                    .array_windows()
                    .filter_map(|&[from, to]| text.get(from + 1..to))
                    .collect();
                let choices = match parts[..] {
                    [only] => range(only),
                    _ => Some(parts.into_iter().map(str::to_owned).collect()),
                };
                if let Some(choices) = choices {
                    return Some(Group {
                        before: text.get(..*marks.first()?)?,
                        choices,
                        after: text.get(at + 1..)?,
                    });
                }
            }
            _ => {}
        }
    }
    None
}

/// `1..9`, `09..01..2` or `a..f`. A range past the limit is cut one word beyond it, so that `expand` refuses it.
fn range(text: &str) -> Option<Vec<String>> {
    const LONGEST: usize = 64;
    if text.len() > LONGEST {
        return None;
    }
    let (from, rest) = text.split_once("..")?;
    let (to, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let step = step.parse::<i64>().ok()?.saturating_abs().max(1);
    if let ([from], [to]) = (from.as_bytes(), to.as_bytes())
        && from.is_ascii_alphabetic()
        && to.is_ascii_alphabetic()
    {
        let codes =
            count((*from).into(), (*to).into(), step).filter_map(|code| u8::try_from(code).ok());
        return Some(codes.map(|code| char::from(code).to_string()).collect());
    }
    let is_padded = |end: &str| end.len() > 1 && end.trim_start_matches('-').starts_with('0');
    let width = if is_padded(from) || is_padded(to) {
        from.len().max(to.len())
    } else {
        0
    };
    Some(
        count(from.parse().ok()?, to.parse().ok()?, step)
            .map(|number| format!("{number:0width$}"))
            .collect(),
    )
}

fn count(from: i64, to: i64, step: i64) -> impl Iterator<Item = i64> {
    let step = if from <= to { step } else { -step };
    std::iter::successors(Some(from), move |number| number.checked_add(step))
        .take_while(move |number| (from.min(to)..=from.max(to)).contains(number))
        .take(MAX_BRACE_WORDS + 1)
}
