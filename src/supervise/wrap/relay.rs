//! Passes lines between a client and a server. A `tools/call` reaches the server only with a permit.
//!
//! One thread reads each side. A call is decided on a thread of its own, so one that waits for a person holds up nothing.

use super::{
    from_client::{self, Message},
    from_server::Response,
    lines::{Line, Lines, Sink},
    pending::{Begun, Id, Pending, Request},
    replies,
};
use crate::{
    host::{lock, terminal},
    model::{ActionId, Class, IntentId, MAX_ACTS, Outcome, Result},
    ops::{
        actions::{Decision, FindRuledOut},
        outcomes::Finish,
        routes::Routed,
    },
    request::mcp_call::{self, WrappedCall},
};
use std::{
    cell::Cell,
    collections::BTreeSet,
    fmt::Display,
    io::{self, Read},
    os::fd::OwnedFd,
    sync::{Mutex, mpsc},
    thread::{self, Scope},
    time::Duration,
};

const MAX_CLIENT_BYTES: u64 = 16 << 20;
/// A server that sends a longer line is treated as dead. A client's line is searched this far for its id.
const MAX_SERVER_BYTES: u64 = 256 << 20;

/// Who decides the calls and keeps the log.
pub trait Authority: Sync {
    /// Decides a call. It asks `has_gone` now and then, but only once the call has begun to wait.
    fn judge(&self, call: WrappedCall, has_gone: &dyn Fn() -> bool) -> Result<Decision>;

    /// Runs an operation as the same bearer.
    fn call<O: Routed>(&self, operation: O) -> Result<O::Output>;
}

/// The two streams of a client or a server.
pub struct Side {
    pub from: OwnedFd,
    pub to: OwnedFd,
}

/// The server that is wrapped.
pub struct Wrapped<'a> {
    /// Its part of each action's id.
    pub name: &'a str,
    pub streams: Side,
    /// Whether its process has ended. This is asked several times a second.
    pub has_ended: &'a dyn Fn() -> bool,
}

/// Relays until the server's output ends. By then every request has had an answer, and every call an outcome.
pub fn relay(authority: &impl Authority, client: Side, server: Wrapped) {
    let relay = Relay {
        authority,
        name: server.name,
        to_client: Mutex::new(Sink::new(client.to)),
        to_server: Mutex::new(Sink::new(server.streams.to)),
        pending: Mutex::default(),
    };
    thread::scope(|scope| {
        scope.spawn(|| relay.read_client(scope, client.from));
        relay.read_server(Lines::new(server.streams.from, server.has_ended));
        relay.fail_pending();
    });
}

struct Relay<'a, A> {
    authority: &'a A,
    name: &'a str,
    to_client: Mutex<Sink>,
    to_server: Mutex<Sink>,
    pending: Mutex<Pending>,
}

/// A call that the server has not seen.
struct HeldCall {
    id: Id,
    /// Which of the client's lines it is.
    number: u64,
    line: Vec<u8>,
}

impl<A: Authority> Relay<'_, A> {
    fn read_client<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, stream: OwnedFd) {
        let is_over = || lock(&self.pending).is_closed();
        let mut lines = Lines::new(stream, &is_over);
        for number in 0.. {
            match lines.next(MAX_CLIENT_BYTES) {
                Some(Line::Whole(line)) if line.trim_ascii().is_empty() => {}
                Some(Line::Whole(line)) => self.take_from_client(scope, number, line),
                Some(Line::TooLong(start)) => self.refuse_too_long(&start, lines.rest_of_line()),
                None => break,
            }
            if is_over() {
                break;
            }
        }
        // A script closes its end as soon as it has written, and still reads the answers.
        while self.is_an_answer_awaited() {
            thread::sleep(Duration::from_millis(20));
        }
        // An approval that comes after the client has gone must start nothing.
        lock(&self.pending).forget_undecided();
        lock(&self.to_server).close();
    }

    fn is_an_answer_awaited(&self) -> bool {
        let has_undecided = lock(&self.pending).count_undecided() > 0;
        has_undecided && lock(&self.to_client).has_reader()
    }

    fn take_from_client<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        number: u64,
        line: Vec<u8>,
    ) {
        match from_client::read(&line) {
            Ok(Message::Call {
                id,
                tool,
                arguments,
            }) => {
                let call = WrappedCall {
                    server: self.name.into(),
                    tool,
                    arguments,
                };
                self.hold(scope, HeldCall { id, number, line }, call);
            }
            Ok(Message::ListTools(id)) => self.pass_request(id, Request::ListTools, &line),
            Ok(Message::OtherRequest(id)) => self.pass_request(id, Request::Other, &line),
            Ok(Message::Cancel(id)) => {
                let cancelled = lock(&self.pending).take(&id);
                lock(&self.to_server).send(&line);
                if let Some(Request::Call(begun)) = cancelled {
                    self.record(begun.intent_id, Outcome::Unreported);
                }
            }
            Ok(Message::Other) => lock(&self.to_server).send(&line),
            Err(why) => match from_client::ids_in_batch(&line).as_slice() {
                [] => self.refuse(from_client::id_in(line.as_slice()).as_ref(), why),
                ids => self.answer(&replies::batch_not_passed_on(ids, why)),
            },
        }
    }

    fn refuse_too_long(&self, start: &[u8], mut rest: impl Read) {
        let id = from_client::id_in(start.chain(&mut rest).take(MAX_SERVER_BYTES));
        self.refuse(id.as_ref(), "it is longer than 16 MiB");
        // A stream that fails here fails at the next line too.
        let _ = io::copy(&mut rest, &mut io::sink());
    }

    fn pass_request(&self, id: Id, request: Request, line: &[u8]) {
        if self.admit(&id, request) {
            lock(&self.to_server).send(line);
        }
    }

    /// Notes a request, or else refuses it. Says whether it was noted.
    fn admit(&self, id: &Id, request: Request) -> bool {
        let added = lock(&self.pending).add(id.clone(), request);
        if let Err(why) = &added {
            self.refuse(Some(id), why);
        }
        added.is_ok()
    }

    /// Has a call decided. Returns once it is dealt with or has begun to wait, so lines keep their order unless one waits.
    fn hold<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        held: HeldCall,
        call: WrappedCall,
    ) {
        let id = held.id.clone();
        if !self.admit(&id, Request::Undecided(held.number)) {
            return;
        }
        let (turn, turn_ended) = mpsc::channel::<()>();
        let spawned = thread::Builder::new().spawn_scoped(scope, move || {
            let turn = Cell::new(Some(turn));
            let has_gone = || {
                drop(turn.take());
                !lock(&self.pending).awaits_decision(&held.id, held.number)
            };
            match self.authority.judge(call, &has_gone) {
                Ok(decision) => self.carry_out(&held, &decision),
                Err(error) => self.answer_held(&held, &replies::undecided(&held.id, &error)),
            }
        });
        if let Err(error) = spawned {
            lock(&self.pending).take(&id);
            self.refuse(Some(&id), error);
        }
        // Nothing is ever sent. This returns when the sender is dropped.
        let _ = turn_ended.recv();
    }

    /// The only place from which a call reaches the server.
    fn carry_out(&self, held: &HeldCall, decision: &Decision) {
        let Some(intent_id) = decision.permit.as_ref().and_then(|it| it.intent_id()) else {
            return self.answer_held(held, &replies::refusal(&held.id, decision));
        };
        // The stream is locked first, so that a cancellation cannot overtake its call.
        let mut to_server = lock(&self.to_server);
        let mut pending = lock(&self.pending);
        if !to_server.is_open() || !pending.awaits_decision(&held.id, held.number) {
            drop((pending, to_server));
            self.record(intent_id.clone(), Outcome::Failed);
            return self.answer_held(held, &replies::server_ended(&held.id));
        }
        let begun = Begun {
            intent_id: intent_id.clone(),
            class: decision.rating.class,
        };
        pending.begin(held.id.clone(), begun);
        drop(pending);
        to_server.send(&held.line);
    }

    /// A call that was cancelled meanwhile gets no answer.
    fn answer_held(&self, held: &HeldCall, answer: &[u8]) {
        let mut pending = lock(&self.pending);
        if pending.awaits_decision(&held.id, held.number) {
            pending.take(&held.id);
            drop(pending);
            self.answer(answer);
        }
    }

    fn read_server(&self, mut lines: Lines) {
        while let Some(Line::Whole(line)) = lines.next(MAX_SERVER_BYTES) {
            let rewritten = Response::read(&line).and_then(|it| self.take_response(&it));
            self.answer(rewritten.as_ref().map_or(line.as_slice(), String::as_bytes));
        }
    }

    /// Records a call's outcome before the client hears it. Gives the line to send, if that is not the server's own.
    fn take_response(&self, response: &Response) -> Option<String> {
        let request = lock(&self.pending).take_answered(&response.id)?;
        match request {
            Request::Call(begun) => {
                self.record(begun.intent_id, response.outcome());
                None
            }
            Request::ListTools => self.without_ruled_out(response),
            Request::Other | Request::Undecided(_) => None,
        }
    }

    /// With no live bearer or no ledger the list stays whole: clients keep it, and each call will say what is wrong.
    fn without_ruled_out(&self, response: &Response) -> Option<String> {
        let tools = response.tools()?;
        let mut named = Vec::new();
        for tool in &tools {
            if let Ok(action) = mcp_call::action_of(self.name, &tool.name) {
                named.push((action, tool.written));
            }
        }
        let mut ruled_out = BTreeSet::<ActionId>::new();
        for some in named.chunks(MAX_ACTS) {
            let actions = some.iter().map(|(action, _)| action.clone()).collect();
            ruled_out.extend(self.authority.call(FindRuledOut { actions }).ok()?.actions);
        }
        named.retain(|(action, _)| !ruled_out.contains(action));
        if named.len() == tools.len() {
            return None;
        }
        let kept: Vec<&str> = named.into_iter().map(|(_, written)| written).collect();
        response.with_tools(&kept)
    }

    /// An outward call that was cut off may have landed all the same.
    fn fail_pending(&self) {
        let unanswered = lock(&self.pending).close();
        for (id, request) in unanswered {
            if let Request::Call(Begun { intent_id, class }) = request {
                let outcome = match class {
                    Class::Outward => Outcome::Unknown,
                    _ => Outcome::Failed,
                };
                self.record(intent_id, outcome);
            }
            self.answer(&replies::server_ended(&id));
        }
    }

    /// The call is over, so a failure here holds nothing back.
    fn record(&self, intent_id: IntentId, outcome: Outcome) {
        let finish = Finish {
            intent_id,
            outcome,
            exit_status: None,
        };
        if let Err(error) = self.authority.call(finish) {
            terminal::tell("warning", format!("a call's end was not recorded: {error}"));
        }
    }

    fn refuse(&self, id: Option<&Id>, why: impl Display) {
        self.answer(&replies::not_passed_on(id, why));
    }

    fn answer(&self, line: &[u8]) {
        lock(&self.to_client).send(line);
    }
}
