//! What a supervisor sends a stand-in while its call runs: a kind, a length and that many bytes.
//!
//! The stand-in sends only its input, and only after `WANTS_INPUT`. A refusal is the socket's usual answer, in JSON.

use std::io::{self, Read, Write};

pub const WANTS_INPUT: u8 = 0;
pub const OUTPUT: u8 = 1;
pub const ERRORS: u8 = 2;
/// How the tool ended, in JSON.
pub const ENDED: u8 = 3;

/// Sends one frame.
pub fn send(mut link: impl Write, kind: u8, bytes: &[u8]) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    link.write_all(&[&[kind][..], &length.to_be_bytes(), bytes].concat())
}

/// The next frame. What starts as JSON does is the answer, and is read to its end.
pub fn receive(mut link: impl Read) -> io::Result<(u8, Vec<u8>)> {
    let (mut kind, mut length) = ([0], [0; 4]);
    link.read_exact(&mut kind)?;
    if kind == *b"{" {
        let mut answer = kind.to_vec();
        // The connection may be reset once all of the answer has come.
        let _ = link.read_to_end(&mut answer);
        return Ok((b'{', answer));
    }
    link.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_be_bytes(length) as usize];
    link.read_exact(&mut bytes)?;
    Ok((u8::from_be_bytes(kind), bytes))
}
