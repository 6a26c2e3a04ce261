//! Runs a lent MCP server in its box, with the relay between it and its stand-in.
//!
//! `running.rs` runs it like any tool, and takes the far end of a socket pair for the stand-in. So all that the
//! real stand-in sends passes the relay, and all that the server prints has been masked before the relay reads it.

use super::{
    frames,
    running::{self, Streams},
    second_box::SecondBox,
};
use crate::{
    decide::permit::Permit,
    supervise::{
        child::Ended,
        wrap::{Authority, Side, Wrapped, relay},
    },
};
use std::{
    io::{self, BufReader, PipeWriter, Write},
    os::unix::net::UnixStream,
    thread,
};

/// Runs the server until it ends, its stand-in has gone, or `may_go_on` says no. After an error, it has not run.
pub fn run_server(
    second: &SecondBox,
    permit: &Permit,
    authority: &impl Authority,
    stand_in: &Streams,
    may_go_on: &(dyn Fn() -> bool + Sync),
) -> anyhow::Result<Ended> {
    stand_in.link.set_read_timeout(None)?;
    let (ours, servers) = UnixStream::pair()?;
    let ((output, to_output), (answers, to_answers)) = (io::pipe()?, io::pipe()?);
    let client = Side {
        from: stand_in.link.try_clone()?.into(),
        to: to_answers.into(),
    };
    let server = Side {
        from: output.into(),
        to: ours.try_clone()?.into(),
    };
    stand_in.send(frames::WANTS_INPUT, &[]);

    thread::scope(|scope| {
        // Dropping this, however the server ends or fails to start, ends each of the threads in turn.
        let servers = servers;
        thread::Builder::new().spawn_scoped(scope, || unpack(&ours, to_output, stand_in))?;
        thread::Builder::new().spawn_scoped(scope, || {
            stand_in.send_masked(answers, frames::OUTPUT, &[]);
        })?;
        thread::Builder::new().spawn_scoped(scope, || {
            let wrapped = Wrapped {
                name: &second.loan.name,
                streams: server,
                has_ended: &|| false,
            };
            relay(authority, client, wrapped);
        })?;
        running::run(
            second,
            permit,
            &second.loan.tool.args,
            &Streams::new(&servers, true),
            &|| may_go_on() && !stand_in.has_gone(),
        )
    })
}

/// The server's output goes to the relay, and its errors straight to the stand-in.
fn unpack(link: &UnixStream, mut to_relay: PipeWriter, stand_in: &Streams) {
    let mut incoming = BufReader::new(link);
    while let Ok((kind, bytes)) = frames::receive(&mut incoming) {
        if kind == frames::ERRORS {
            stand_in.send(kind, &bytes);
        } else if kind == frames::OUTPUT {
            // A relay that has stopped has closed the server's input, and the rest is dropped.
            let _ = to_relay.write_all(&bytes);
        }
    }
}
