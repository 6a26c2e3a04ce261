//! Looking for files, and reading small ones.

use crate::model::{Code, Explain, Result};
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

const MAX_TEXT_BYTES: u64 = 256 << 10;

/// Anything but a plain "there is no such file" counts: a dangling link, or an error in looking.
pub fn is_present(file: &Path) -> bool {
    !file
        .symlink_metadata()
        .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// A small UTF-8 file, without its byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let name = path.display();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .explain(
            Code::Invalid,
            format_args!("cannot read {name}"),
            "check the path",
        )?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Code::Invalid.because(format!("{name} is over 256 KiB"), "check the path"));
    }
    let text = String::from_utf8(bytes).explain(
        Code::Invalid,
        format_args!("{name} is not UTF-8"),
        "save it as UTF-8",
    )?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
