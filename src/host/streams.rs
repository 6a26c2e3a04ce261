//! Looking at a pipe or a socket without reading it, and passing on what comes through one.

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::{
    io::{self, BufReader, Read, Write},
    os::fd::AsFd,
    time::Duration,
};

/// Waits that long for something to read, which may be the stream's end. A signal cuts the wait short.
pub fn is_readable_within(stream: impl AsFd, time: Duration) -> bool {
    has_event(stream, PollFlags::IN, time)
}

/// Whether the far end is closed. One that has only finished writing is not.
pub fn has_hung_up(stream: impl AsFd) -> bool {
    // Asked about no event, `poll` reports only a hang-up or an error.
    has_event(stream, PollFlags::empty(), Duration::ZERO)
}

fn has_event(stream: impl AsFd, events: PollFlags, time: Duration) -> bool {
    let time = Timespec::try_from(time).ok();
    matches!(
        poll(&mut [PollFd::new(&stream, events)], time.as_ref()),
        Ok(1..)
    )
}

/// Passes bytes on as they come, until they end.
///
/// Given two descriptors, `io::copy` would splice. That keeps a pipe locked while it waits, so that the program at the other
/// end could neither read what has come nor close it. Trait objects hide the descriptors.
pub fn pass_on(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<()> {
    io::copy(&mut BufReader::with_capacity(64 << 10, from), to)?;
    Ok(())
}
