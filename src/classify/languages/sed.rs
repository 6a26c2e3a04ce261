//! sed. `e` runs a command and `w` writes a file, both as commands and as flags of `s`.

use crate::classify::{shell::word::Word, walker::Walker};
use std::{iter::Peekable, str::Chars};

impl Walker<'_> {
    /// Records the files that sed's scripts name, and any command that they run.
    pub fn read_sed_scripts(&mut self, scripts: &[Word]) {
        for script in scripts {
            self.read_sed_script(&script.text);
        }
    }

    fn read_sed_script(&mut self, script: &str) {
        let mut script = Script(script.chars().peekable());
        while let Some(command) = script.0.next() {
            match command {
                'e' => return self.record_unknown_code(),
                'w' | 'W' => self.record_write(&script.read_file_name()),
                'r' | 'R' => self.record_read(&script.read_file_name()),
                // The others are followed by text in which those letters mean nothing.
                '/' => script.skip_past('/'),
                'a' | 'i' | 'c' | '#' => script.skip_past('\n'),
                's' | 'y' => script.skip_delimited(2),
                '\\' => script.skip_delimited(1),
                ':' | 'b' | 't' | 'T' => script.skip_while(|c| !";\n}".contains(c)),
                _ => {}
            }
        }
    }
}

/// The part of a script that is still to be read.
struct Script<'a>(Peekable<Chars<'a>>);

impl Script<'_> {
    fn read_file_name(&mut self) -> Word {
        Word::literal(self.read_until('\n').trim())
    }

    /// Reads through the next `end` that no backslash quotes, and returns the text before it.
    fn read_until(&mut self, end: char) -> String {
        let mut text = String::new();
        while let Some(c) = self.0.next() {
            match c {
                _ if c == end => break,
                '\\' => text.extend(self.0.next()),
                _ => text.push(c),
            }
        }
        text
    }

    fn skip_past(&mut self, end: char) {
        self.read_until(end);
    }

    /// Skips the parts of `s/a/b/` or `\,a,`, and the harmless flags after them. A flag `e` or `w`
    /// is left, and is then read as that command.
    fn skip_delimited(&mut self, parts: usize) {
        let Some(delimiter) = self.0.next() else {
            return;
        };
        for _ in 0..parts {
            self.skip_past(delimiter);
        }
        self.skip_while(|flag| "gpiImM".contains(flag) || flag.is_ascii_digit());
    }

    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) {
        while self.0.next_if(|c| is_skipped(*c)).is_some() {}
    }
}
