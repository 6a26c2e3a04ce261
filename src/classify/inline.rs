//! Code in another language, given on the line. It is not parsed: this is a guess at whether it rewrites an agent's files.

use super::{expand::Word, guard::steers_an_agent, walk::Walker};

const WRITING: &str = "write dump( append unlink remove rename rmtree rmsync copyfile shutil.copy shutil.move \
    os.replace file_put_contents";
/// These have a word for writing in them, but change no file.
const PRINTING: &str =
    "stdout.write stderr.write stdout.buffer.write fwrite(stdout removeprefix removesuffix";
/// Calls whose first argument is a file that they only read.
const READING: &str = "readfilesync( readfile( readtextfile( readtextfilesync( createreadstream( existssync( require( \
    .read( .readlines( .foreach( file_get_contents( exists( isfile( getsize(";
const QUOTES: [char; 3] = ['\'', '"', '`'];

impl Walker<'_> {
    pub fn inline(&mut self, code: &Word) {
        let mut effects = code.text.to_lowercase();
        for printing in PRINTING.split_whitespace() {
            effects = effects.replace(printing, "");
        }
        let writes = WRITING
            .split_whitespace()
            .any(|verb| effects.contains(verb));
        let pieces: Vec<_> = code.text.split(QUOTES).chain(["", ""]).collect();
        for &[before, path, after, next] in pieces.array_windows() {
            if path.contains(char::is_whitespace) || !steers_an_agent(path) {
                continue;
            }
            let changes = match usage(before, after, next) {
                Usage::Read => false,
                Usage::Written => true,
                Usage::Unclear => writes,
            };
            if changes {
                self.at("fs.write", &Word::plain(path), false);
            }
        }
    }
}

enum Usage {
    Read,
    Written,
    Unclear,
}

/// What is done with a quoted path, going by the code on each side of it and by the next quoted text.
fn usage(before: &str, after: &str, next_string: &str) -> Usage {
    let before = before.trim_end().to_lowercase();
    let after: String = after.split_whitespace().collect();
    if READING
        .split_whitespace()
        .any(|call| before.ends_with(call))
        || after.starts_with(").read")
    {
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
