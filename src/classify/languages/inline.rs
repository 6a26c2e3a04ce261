//! Code in another language, given on the line. It is not parsed: this is a guess at whether it
//! rewrites a file that steers an agent.

use crate::classify::{guard::steers_an_agent, shell::word::Word, walker::Walker};

const WRITING: &str = "write dump( append unlink remove rename rmtree rmsync copyfile shutil.copy \
    shutil.move os.replace file_put_contents";
/// These have a word for writing in them, but change no file.
const PRINTING: &str =
    "stdout.write stderr.write stdout.buffer.write fwrite(stdout removeprefix removesuffix";
/// Calls whose first argument is a file that they only read.
const READING: &str = "readfilesync( readfile( readtextfile( readtextfilesync( createreadstream( \
    existssync( require( .read( .readlines( .foreach( file_get_contents( exists( isfile( getsize(";
const QUOTES: [char; 3] = ['\'', '"', '`'];

impl Walker<'_> {
    /// Records the code of `python -c` and its like. Code that is computed is unknown.
    pub fn read_inline_programs(&mut self, programs: &[Word]) {
        if programs.iter().any(Word::starts_computed) {
            return self.record_unknown_code();
        }
        self.record_action("shell.script");
        for code in programs {
            self.read_inline_code(code);
        }
    }

    /// Records a write to each steering file that the code has in quotes and seems to change.
    pub fn read_inline_code(&mut self, code: &Word) {
        // The two empty pieces let the last string in the code have its turn as `path`.
        let pieces: Vec<&str> = code.text.split(QUOTES).chain(["", ""]).collect();
        let may_write = has_word_for_writing(&code.text);
        for &[before, path, after, next_string] in pieces.array_windows() {
            if path.contains(char::is_whitespace) || !steers_an_agent(path) {
                continue;
            }
            let is_changed = match usage(before, after, next_string) {
                Usage::Read => false,
                Usage::Written => true,
                Usage::Unclear => may_write,
            };
            if is_changed {
                self.record_write(&Word::literal(path));
            }
        }
    }
}

fn has_word_for_writing(code: &str) -> bool {
    let mut code = code.to_lowercase();
    for printing in PRINTING.split_whitespace() {
        code = code.replace(printing, "");
    }
    WRITING.split_whitespace().any(|word| code.contains(word))
}

enum Usage {
    Read,
    Written,
    Unclear,
}

/// What is done with a quoted path, going by the code on each side and by the next quoted text.
fn usage(before: &str, after: &str, next_string: &str) -> Usage {
    let before = before.trim_end().to_lowercase();
    let after: String = after.split_whitespace().collect();
    let is_given_to_reader = READING
        .split_whitespace()
        .any(|call| before.ends_with(call));
    if is_given_to_reader || after.starts_with(").read") {
        return Usage::Read;
    }
    if !before.ends_with("open(") {
        return Usage::Unclear;
    }
    match &*after {
        "," | ",mode=" if next_string.contains(['w', 'a', 'x', '+']) => Usage::Written,
        "," | ",mode=" => Usage::Read,
        _ if after.starts_with(')') => Usage::Read,
        _ => Usage::Unclear,
    }
}
