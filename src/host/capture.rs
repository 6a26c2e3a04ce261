//! Reading what a program prints, within limits of time and size. A repository that an agent has written can make git print
//! without end, or wait for ever on a pipe in place of one of its files.

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

/// What a program printed.
pub struct Captured {
    pub bytes: Vec<u8>,
    /// Whether there was more than was asked for. The program was then ended.
    pub is_cut: bool,
}

impl Captured {
    /// All that it printed. Output that was cut is an error.
    pub fn whole(self) -> io::Result<Vec<u8>> {
        if self.is_cut {
            return Err(io::Error::other("it printed too much"));
        }
        Ok(self.bytes)
    }
}

/// Runs a program with this input. It is an error if it fails, or if it is still printing when the time is up.
pub fn capture(
    command: &mut Command,
    input: &[u8],
    max_bytes: usize,
    time: Duration,
) -> io::Result<Captured> {
    let stdin = match input {
        [] => Stdio::null(),
        _ => file_with(input)?.into(),
    };
    let mut child = command
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let printed = read_within(&mut child, max_bytes as u64 + 1, time);
    let is_whole = printed.as_ref().is_ok_and(|bytes| bytes.len() <= max_bytes);
    if !is_whole {
        // It may have ended by itself meanwhile.
        let _ = child.kill();
    }
    let status = child.wait()?;
    if is_whole && !status.success() {
        return Err(io::Error::other(format!("it ended with {status}")));
    }
    Ok(Captured {
        bytes: printed?,
        is_cut: !is_whole,
    })
}

fn read_within(child: &mut Child, max_bytes: u64, time: Duration) -> io::Result<Vec<u8>> {
    let stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let (tell, told) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let read = stdout.take(max_bytes).read_to_end(&mut bytes);
        tell.send(read.map(|_| bytes))
    })?;
    told.recv_timeout(time)
        .map_err(|_| io::ErrorKind::TimedOut)?
}

/// A nameless file with these bytes, for a program's input. Unlike a pipe, it needs no thread to fill it.
pub fn file_with(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::{Command, Duration, capture};

    #[test]
    fn a_program_gives_all_it_prints_or_is_cut_off_or_fails() {
        let (long, short) = (Duration::from_secs(60), Duration::from_millis(50));
        for (script, time, expected) in [
            ("cat", long, Some((&b"four"[..], false))),
            ("exec yes", long, Some((b"y\ny\ny", true))),
            ("cat; exit 1", long, None),
            ("exec sleep 600", short, None),
        ] {
            let mut shell = Command::new("sh");
            let captured = capture(shell.args(["-c", script]), b"four", 4, time).ok();
            let found = captured.as_ref().map(|it| (&it.bytes[..], it.is_cut));
            assert_eq!(found, expected, "{script}");
        }
    }
}
