//! The backslash escapes of `$'…'`, which can spell any file name.

use std::{iter::Peekable, str::Chars};

/// Bytes that are not UTF-8 become U+FFFD, which no path may hold.
pub fn decode(text: &str) -> String {
    let (mut bytes, mut chars) = (Vec::new(), text.chars().peekable());
    while let Some(c) = chars.next() {
        if c != '\\' {
            bytes.extend(c.to_string().bytes());
        } else if let Some(code) = number(&mut chars, 8, 3) {
            bytes.push(code as u8);
        } else if let Some(letter) = chars.next() {
            bytes.extend(escape(letter, &mut chars));
        }
    }
    // The shell ends the string at a zero byte.
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into_owned()
}

fn escape(letter: char, chars: &mut Peekable<Chars>) -> Vec<u8> {
    let character = |code| {
        char::from_u32(code)
            .unwrap_or(char::REPLACEMENT_CHARACTER)
            .to_string()
            .into_bytes()
    };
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
        'x' => number(chars, 16, 2).map(|code| vec![code as u8]),
        'u' => number(chars, 16, 4).map(character),
        'U' => number(chars, 16, 8).map(character),
        _ => None,
    };
    decoded.unwrap_or_else(|| format!("\\{letter}").into_bytes())
}

fn number(chars: &mut Peekable<Chars>, radix: u32, most_digits: usize) -> Option<u32> {
    let digits: String = std::iter::from_fn(|| chars.next_if(|c| c.is_digit(radix)))
        .take(most_digits)
        .collect();
    u32::from_str_radix(&digits, radix).ok()
}
