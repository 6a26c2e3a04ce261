//! Backslashes: in ordinary words, and in `$'…'`, where they can spell any file name.

use std::{iter::Peekable, str::Chars};

/// Text with its backslashes taken out.
#[derive(Default)]
pub struct Unescaped {
    /// All of its characters.
    pub text: String,
    /// Only those that no backslash quoted, and that so keep their meaning to the shell.
    pub unquoted: String,
}

/// Removes each backslash that stands before a character which it `can_quote`.
pub fn remove_backslashes(written: &str, can_quote: impl Fn(char) -> bool) -> Unescaped {
    let mut unescaped = Unescaped::default();
    let mut chars = written.chars().peekable();
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && can_quote(*next)) {
            // A quoted line's end only continues the line.
            Some('\n') => {}
            Some(quoted) => unescaped.text.push(quoted),
            None => {
                unescaped.text.push(c);
                unescaped.unquoted.push(c);
            }
        }
    }
    unescaped
}

/// Whether text holds the start of a command substitution that no backslash quotes.
pub fn holds_substitution(written: &str) -> bool {
    if !written.contains(['`', '$']) {
        return false;
    }
    let unquoted = remove_backslashes(written, |_| true).unquoted;
    unquoted.contains('`') || unquoted.contains("$(")
}

/// The value of what stands inside `$'…'`. Bytes that are not UTF-8 become U+FFFD, which no path
/// may hold.
pub fn decode_ansi_c(written: &str) -> String {
    let mut bytes = Vec::new();
    let mut chars = written.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '\\' {
            bytes.extend(c.to_string().bytes());
        } else if let Some(code) = read_number(&mut chars, 8, 3) {
            bytes.push(code as u8);
        } else if let Some(letter) = chars.next() {
            bytes.extend(read_escape(letter, &mut chars));
        }
    }
    // The shell ends the string at a zero byte.
    let before_zero = bytes.split(|byte| *byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(before_zero).into_owned()
}

/// The bytes that a backslash and `letter` stand for. An escape that bash lacks stands for itself.
fn read_escape(letter: char, chars: &mut Peekable<Chars>) -> Vec<u8> {
    let decoded = match letter {
        'a' => Some(vec![0x07]),
        'b' => Some(vec![0x08]),
        'e' | 'E' => Some(vec![0x1b]),
        'f' => Some(vec![0x0c]),
        'n' => Some(vec![b'\n']),
        'r' => Some(vec![b'\r']),
        't' => Some(vec![b'\t']),
        'v' => Some(vec![0x0b]),
        '\\' | '\'' | '"' | '?' => Some(vec![letter as u8]),
        'c' => chars.next().map(|control| vec![control as u8 & 0x1f]),
        'x' => read_number(chars, 16, 2).map(|code| vec![code as u8]),
        'u' => read_number(chars, 16, 4).map(utf8_of),
        'U' => read_number(chars, 16, 8).map(utf8_of),
        _ => None,
    };
    decoded.unwrap_or_else(|| format!("\\{letter}").into_bytes())
}

fn utf8_of(code: u32) -> Vec<u8> {
    let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
    character.to_string().into_bytes()
}

fn read_number(chars: &mut Peekable<Chars>, radix: u32, most_digits: usize) -> Option<u32> {
    let mut digits = String::new();
    while digits.len() < most_digits
        && let Some(digit) = chars.next_if(|c| c.is_digit(radix))
    {
        digits.push(digit);
    }
    u32::from_str_radix(&digits, radix).ok()
}
