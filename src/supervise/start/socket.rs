//! The supervisor's socket. It serves what a bearer may do on a server, and never signs.

use super::{
    git_door,
    judge::{self, Caller},
    lending, lent_server,
    state::Run,
};
use crate::{
    client::{
        Client,
        supervisor_socket::{Envelope, Message},
    },
    host::{lock, streams, timeouts},
    model::{Code, Error, Explain, Result},
    ops::{
        Access,
        actions::{Begin, Check},
        routes::{EachRoute, Routed, each_route},
    },
    request::json_shape::Fields,
};
use serde::Serialize;
use serde_json::{Value, value::RawValue};
use std::{
    io::{self, Read, Write},
    os::unix::net::UnixStream,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

/// Calls that wait for a person count among these.
const MAX_CONNECTIONS: usize = 64;
/// Room for a harness's largest payload. Only one message longer than `SMALL_BYTES` is dealt with at a time.
const MAX_BYTES: usize = 17 << 20;
const SMALL_BYTES: usize = 256 << 10;
/// How long a caller has to send its message, and again to take the answer.
const PATIENCE: Duration = Duration::from_secs(5);
/// As much as a main thread has, since reading a command line recurses.
const STACK_BYTES: usize = 8 << 20;

/// What a message is answered with, as JSON.
type Answer = Box<RawValue>;

/// Answers each connection on a thread of its own, until the run is over.
pub fn serve(run: &Run) {
    let open = AtomicUsize::new(0);
    let large_message = Mutex::new(());
    thread::scope(|scope| {
        for stream in run.settings.folder.listener.incoming() {
            if run.is_over_within(Duration::ZERO) {
                return;
            }
            let Ok(stream) = stream else {
                // We are out of descriptors, until a connection ends.
                thread::sleep(Duration::from_millis(20));
                continue;
            };
            if open.load(Ordering::SeqCst) >= MAX_CONNECTIONS {
                let cause = format!("{MAX_CONNECTIONS} calls are under way already");
                reply(
                    &stream,
                    &Err(Code::Unavailable.because(cause, "try again when one has ended")),
                );
                continue;
            }
            open.fetch_add(1, Ordering::SeqCst);
            let (open, large_message) = (&open, &large_message);
            let spawned =
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, move || {
                        reply(&stream, &answer(run, &stream, large_message));
                        open.fetch_sub(1, Ordering::SeqCst);
                    });
            if spawned.is_err() {
                open.fetch_sub(1, Ordering::SeqCst);
            }
        }
    });
}

/// Makes `serve` return, once the run is over.
pub fn stop(run: &Run) {
    // Shutting a listener down ends a wait on Linux, even if the command has removed the socket's file.
    let _ = rustix::net::shutdown(&run.settings.folder.listener, rustix::net::Shutdown::Both);
    let _ = UnixStream::connect(run.settings.folder.socket());
}

fn reply(mut stream: &UnixStream, answer: &Result<Answer>) {
    // A caller that has gone, or does not read, gets no answer.
    let _ = stream.set_write_timeout(Some(PATIENCE));
    let line = serde_json::to_string(answer).unwrap_or_default() + "\n";
    let _ = stream.write_all(line.as_bytes());
}

fn answer(run: &Run, stream: &UnixStream, large_message: &Mutex<()>) -> Result<Answer> {
    let hint = "send one line of JSON, of at most 17 MiB, within 5 s";
    let (line, turn) =
        read_line(stream, large_message).explain(Code::Invalid, "the message", hint)?;
    let Envelope { bearer, message } =
        serde_json::from_slice(&line).explain(Code::Invalid, "the message", hint)?;
    drop(line);
    let caller = Caller {
        bearer: bearer.as_ref(),
        has_gone: &|| has_gone(stream),
    };
    match message {
        Message::HookCalled(call) => {
            as_answer(&run.hooks().is_in_charge(run.settings.harness, call))
        }
        Message::Call {
            method,
            path,
            fields,
        } => run.desk().as_bearer(caller.bearer, |client| {
            let mut dispatch = Dispatch {
                client,
                method: &method,
                path: &path,
                fields,
                answer: Err(not_served()),
            };
            each_route(&mut dispatch);
            dispatch.answer
        }),
        Message::Git(call) => {
            drop(turn);
            git_door::serve(run, caller, &call, stream)?;
            as_answer(&())
        }
        Message::Lent(call) => {
            drop(turn);
            match run.loan(&call.tool).filter(|(loan, _)| loan.tool.mcp) {
                Some(server) => lent_server::serve(run, caller, server, call, stream)?,
                None => lending::serve(run, caller, call, stream)?,
            }
            as_answer(&())
        }
        Message::Judge(attempt) => {
            let ruling = judge::attempt(run, caller, attempt, || drop(turn))?;
            as_answer(&ruling)
        }
    }
}

/// A message, and for a large one the turn that it has taken.
fn read_line<'a>(
    mut stream: &UnixStream,
    large_message: &'a Mutex<()>,
) -> io::Result<(Vec<u8>, Option<MutexGuard<'a, ()>>)> {
    let deadline = Instant::now() + PATIENCE;
    let mut line = Vec::new();
    let mut turn = None;
    let mut piece = [0; 16 << 10];
    while line.last() != Some(&b'\n') {
        if line.len() > MAX_BYTES {
            return Err(io::Error::other("it is too long"));
        }
        if line.len() > SMALL_BYTES && turn.is_none() {
            turn = Some(lock(large_message));
        }
        let left = deadline
            .checked_duration_since(Instant::now())
            .ok_or(io::ErrorKind::TimedOut)?;
        timeouts::limit_reads(stream, Some(left))?;
        match stream.read(&mut piece) {
            Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(count) => line.extend(piece.iter().take(count)),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok((line, turn))
}

/// A caller sends nothing after its message, so anything to read is its end.
fn has_gone(stream: &UnixStream) -> bool {
    streams::is_readable_within(stream, Duration::ZERO)
}

fn as_answer(output: &impl Serialize) -> Result<Answer> {
    Ok(RawValue::from_string(serde_json::to_string(output)?)?)
}

fn unreadable(error: serde_json::Error) -> Error {
    Code::Invalid.because(format_args!("the request: {error}"), "check its fields")
}

fn not_served() -> Error {
    Code::GrantDenied.because(
        "a command in a run cannot do that",
        "ask the person to run it in their own terminal",
    )
}

/// Finds the operation at a route, and runs it.
struct Dispatch<'a> {
    client: &'a mut Client,
    method: &'a str,
    path: &'a str,
    fields: Fields,
    answer: Result<Answer>,
}

impl EachRoute for Dispatch<'_> {
    fn visit<O: Routed>(&mut self) {
        // These two take acts that their caller has resolved, and here nobody's word is taken for a path.
        let takes_acts = O::ROUTE.is::<Check>() || O::ROUTE.is::<Begin>();
        let is_served = !takes_acts && O::ACCESS != Access::Sign;
        if is_served && (O::ROUTE.method, O::ROUTE.path) == (self.method, self.path) {
            self.answer = self.call::<O>();
        }
    }
}

impl Dispatch<'_> {
    fn call<O: Routed>(&mut self) -> Result<Answer> {
        let fields = Value::Object(std::mem::take(&mut self.fields));
        let operation = O::deserialize(&fields).map_err(unreadable)?;
        as_answer(&self.client.call(operation)?)
    }
}
