//! The packets of git's protocol, as gitprotocol-common(5) describes them.

use anyhow::{Result, anyhow, bail};
use gix_packetline::{
    Channel, PacketLineRef,
    blocking_io::encode,
    decode::{self, PacketLineOrWantedSize},
};
use std::io::{self, Read, Write};

/// Room for the 100,000 refs that a large fetch may want.
const MAX_SECTION_BYTES: usize = 8 << 20;
const MAX_PIECE_BYTES: usize = 65_000;

/// The packets up to a flush.
#[derive(Default)]
pub struct Section {
    /// Each packet's text, without its final newline.
    pub lines: Vec<String>,
    /// All of it, as it arrived.
    pub bytes: Vec<u8>,
}

/// Reads up to the next flush, and not a byte further, since a pack may follow. The end of the input is an empty section.
pub fn read_section(mut input: impl Read) -> Result<Section> {
    let mut section = Section::default();
    while section.bytes.len() <= MAX_SECTION_BYTES {
        let mut prefix = [0; 4];
        match input.read_exact(&mut prefix) {
            Ok(()) => section.bytes.extend(prefix),
            Err(_) if section.bytes.is_empty() => return Ok(section),
            Err(error) => return Err(error.into()),
        }
        match decode::hex_prefix(&prefix).map_err(|error| anyhow!("{error}"))? {
            PacketLineOrWantedSize::Line(PacketLineRef::Flush) => return Ok(section),
            PacketLineOrWantedSize::Line(_) => {}
            PacketLineOrWantedSize::Wanted(length) => {
                let mut data = vec![0; length.into()];
                input.read_exact(&mut data)?;
                section.bytes.extend(&data);
                let text = String::from_utf8(data)?;
                section
                    .lines
                    .push(text.strip_suffix('\n').unwrap_or(&text).into());
            }
        }
    }
    bail!("git's request is over {} MiB", MAX_SECTION_BYTES >> 20)
}

/// A packet for each line, and then a flush.
pub fn section(lines: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for line in lines {
        encode::text_to_write(line.as_ref(), &mut bytes)?;
    }
    encode::flush_to_write(&mut bytes)?;
    Ok(bytes)
}

/// The answer to a push: what git shows after `remote:`, and then the report.
pub fn send_in_bands(mut output: impl Write, words: &str, report: &[u8]) -> io::Result<()> {
    let mut bytes = Vec::new();
    for (channel, data) in [
        (Channel::Progress, words.as_bytes()),
        (Channel::Data, report),
    ] {
        for piece in data.chunks(MAX_PIECE_BYTES) {
            encode::band_to_write(channel, piece, &mut bytes)?;
        }
    }
    encode::flush_to_write(&mut bytes)?;
    output.write_all(&bytes)
}

/// Ends the exchange. Git shows the message as the remote's error.
pub fn send_error(output: impl Write, message: &str) {
    let start = message.bytes().take(MAX_PIECE_BYTES).collect::<Vec<_>>();
    // A git that has gone needs no reason.
    let _ = encode::error_to_write(&start, output);
}
