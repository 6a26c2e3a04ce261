//! awk, which can run commands and write files.

use crate::classify::{shell::word::Word, walker::Walker};

impl Walker<'_> {
    /// An awk program that may do more than print is unknown code.
    pub fn read_awk_programs(&mut self, programs: &[Word]) {
        if programs.iter().any(may_run_or_write) {
            self.record_unknown_code();
        }
    }
}

fn may_run_or_write(program: &Word) -> bool {
    if program.known_start().is_empty() {
        return true;
    }
    // `||` is no pipe, and the standard error is no file.
    let text = program
        .text
        .replace("||", "")
        .replace("\"/dev/stderr\"", "0");
    let text: String = text.split_whitespace().collect();
    if text.contains("system(") || text.contains("|getline") {
        return true;
    }
    // Outside quotes, only what follows `print` can be redirected.
    let outside_quotes: Vec<&str> = text.split('"').step_by(2).collect();
    outside_quotes
        .join("\"")
        .split("print")
        .skip(1)
        .any(is_redirected)
}

fn is_redirected(after_print: &str) -> bool {
    let statement = after_print.split([';', '}']).next().unwrap_or_default();
    let is_comparison = |right: &str| right.starts_with(|c: char| c.is_ascii_digit() || c == '=');
    statement.contains('|') || !statement.split('>').skip(1).all(is_comparison)
}
