//! Runs a permitted call in its box, behind a gate of its own, and passes its streams on.

use super::{frames, mask::Mask, second_box::SecondBox};
use crate::{
    client::POLL,
    decide::permit::Permit,
    host::{
        Latch, lock,
        streams::{has_hung_up, pass_on},
    },
    model::ProposalId,
    supervise::{
        child::Ended,
        gate::{Authority, Endpoint, Gate, Published, Refusal},
        monitor::{DoorPlan, Launch, Monitor, Order, Processes, Report},
    },
};
use anyhow::Context;
use signal_hook::consts::SIGTERM;
use std::{
    collections::BTreeSet,
    ffi::OsString,
    io::{self, PipeReader, Read},
    net::Shutdown,
    os::unix::net::UnixStream,
    sync::Mutex,
    thread,
    time::Duration,
};

/// The way to the stand-in.
pub struct Streams<'a> {
    pub(super) link: &'a UnixStream,
    wants_input: bool,
    /// Held while a frame is sent.
    turn: Mutex<()>,
}

/// What the threads of one call share.
struct Running<'a> {
    streams: &'a Streams<'a>,
    processes: &'a Processes,
    over: Latch,
    refused: Mutex<BTreeSet<String>>,
}

impl<'a> Streams<'a> {
    /// The streams of the stand-in at the other end of `link`.
    pub fn new(link: &'a UnixStream, wants_input: bool) -> Self {
        Self {
            link,
            wants_input,
            turn: Mutex::default(),
        }
    }

    /// Tells the stand-in how the tool ended.
    pub fn end(&self, ended: Ended) {
        self.send(
            frames::ENDED,
            &serde_json::to_vec(&ended).unwrap_or_default(),
        );
    }

    /// A stand-in that has gone needs nothing more, and the watch ends its tool.
    pub(super) fn send(&self, kind: u8, bytes: &[u8]) {
        let _turn = lock(&self.turn);
        let _ = frames::send(self.link, kind, bytes);
    }

    /// The end of its input is not its end, so only a hang-up counts.
    pub fn has_gone(&self) -> bool {
        has_hung_up(self.link)
    }

    /// Sends all that comes from a pipe as frames of this kind, without the secrets.
    pub(super) fn send_masked(&self, mut from: PipeReader, kind: u8, secrets: &[String]) {
        let mut mask = Mask::new(secrets);
        let mut piece = vec![0; 64 << 10];
        loop {
            let count = match from.read(&mut piece) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.unwrap_or(0),
            };
            self.send(kind, &mask.pass(piece.get(..count).unwrap_or_default()));
            if count == 0 {
                return;
            }
        }
    }
}

/// Runs the tool to its end. It is ended once its stand-in has gone or `may_go_on` says no. After an error, it has not run.
pub fn run(
    second: &SecondBox,
    permit: &Permit,
    arguments: &[String],
    streams: &Streams,
    may_go_on: &(dyn Fn() -> bool + Sync),
) -> anyhow::Result<Ended> {
    streams.link.set_read_timeout(None)?;
    let ((input, mut to_input), (output, to_output), (errors, to_errors)) =
        (io::pipe()?, io::pipe()?, io::pipe()?);
    let mut command = second.command();
    command.stdin(input).stdout(to_output).stderr(to_errors);
    let terms = second.terms();
    let launch = Launch {
        permit: permit.clone(),
        words: words_of(second, arguments),
        doors: Some(DoorPlan::of(&terms)),
    };
    let secrets = &second.loan.secrets;
    let mut monitor = match Monitor::start(command, &second.folder.listener, &launch) {
        Ok(monitor) => monitor,
        Err(error) => {
            // What bubblewrap wrote before it ended says why.
            streams.send_masked(errors, frames::ERRORS, secrets);
            return Err(error);
        }
    };
    let doors = monitor.doors.take();
    let running = Running {
        streams,
        processes: &monitor.processes,
        over: Latch::default(),
        refused: Mutex::default(),
    };
    let keep_gate = || {
        let kept = doors.context("it has no doors").and_then(|doors| {
            Ok(
                Gate::open(&terms, Default::default(), doors, Published::default())?
                    .attend(&running)?,
            )
        });
        if let Err(error) = kept {
            running.tell(&format!("the lent tool's gate failed: {error}"));
            running.processes.kill();
        }
    };
    let pass_input = move || {
        if streams.wants_input {
            streams.send(frames::WANTS_INPUT, &[]);
            // The tool may end without reading it all.
            let _ = pass_on(&mut &*streams.link, &mut to_input);
        }
    };
    let reported = thread::scope(|scope| {
        let start =
            |duty: Box<dyn FnOnce() + Send>| thread::Builder::new().spawn_scoped(scope, duty);
        let passing = [
            start(Box::new(|| {
                streams.send_masked(output, frames::OUTPUT, secrets)
            })),
            start(Box::new(|| {
                streams.send_masked(errors, frames::ERRORS, secrets)
            })),
        ];
        let others = [
            start(Box::new(keep_gate)),
            start(Box::new(pass_input)),
            start(Box::new(|| running.watch(may_go_on))),
        ];
        let all_started = passing.iter().chain(&others).all(Result::is_ok);
        let reported = all_started.then(|| running.wait()).flatten();
        if reported.is_none() {
            running.processes.kill();
        }
        for thread in passing.into_iter().flatten() {
            let _ = thread.join();
        }
        running.set_over();
        reported
    });
    for host in lock(&running.refused).iter() {
        running.tell(&format!(
            "{host} is not one of the hosts of {}; the person can add it in tools.toml",
            second.loan.name
        ));
    }
    Ok(monitor.finish(reported))
}

fn words_of(second: &SecondBox, arguments: &[String]) -> Vec<OsString> {
    let added = second
        .loan
        .tool
        .add
        .iter()
        .filter(|word| !arguments.contains(word));
    let mut words = vec![second.loan.program.clone().into()];
    words.extend(arguments.iter().chain(added).map(OsString::from));
    words
}

impl Running<'_> {
    fn wait(&self) -> Option<Ended> {
        self.processes
            .reports()
            .ok()?
            .find_map(|report| match report {
                Report::Ended(ended) => Some(ended),
                Report::Suspended => None,
            })
    }

    fn watch(&self, may_go_on: &dyn Fn() -> bool) {
        while !self.is_over_within(POLL) {
            if !may_go_on() {
                self.processes.kill();
                // A stand-in that is frozen reads nothing, and must not keep the call open.
                let _ = self.streams.link.shutdown(Shutdown::Both);
                return;
            }
            if self.streams.has_gone() {
                // Without `/proc`, the monitor cannot find the processes that it is told to end.
                self.processes.order(&Order::SignalJob(SIGTERM));
                return self.processes.end();
            }
        }
    }

    fn set_over(&self) {
        self.over.set();
        // This ends the wait for input.
        let _ = self.streams.link.shutdown(Shutdown::Read);
    }

    fn tell(&self, message: &str) {
        self.streams.send(
            frames::ERRORS,
            format!("delegation: {message}\n").as_bytes(),
        );
    }
}

/// The call has been judged, so its tool's hosts need no more. No other host is ever admitted, or asked about.
impl Authority for Running<'_> {
    fn judge(&self, endpoint: &Endpoint, is_listed: bool) -> Result<(), Refusal> {
        if is_listed {
            return Ok(());
        }
        self.record(endpoint);
        Err(Refusal::for_the_run(
            "it is not one of the lent tool's hosts",
            false,
        ))
    }

    fn record(&self, endpoint: &Endpoint) {
        lock(&self.refused).insert(endpoint.to_string());
    }

    fn is_settled(&self, _: &ProposalId) -> bool {
        true
    }

    fn is_grant_usable(&self) -> bool {
        !self.is_held()
    }

    fn is_held(&self) -> bool {
        self.processes.was_forced()
    }

    fn is_over_within(&self, time: Duration) -> bool {
        self.over.is_set_within(time)
    }
}
