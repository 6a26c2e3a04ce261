//! The client's requests that have no answer yet. Whoever takes one out of here owes the client its answer.

use crate::model::{Class, IntentId};
use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::Value;
use std::collections::HashMap;

const MAX_REQUESTS: usize = 10_000;
/// Each has a thread, and under `start` one of the supervisor's connections.
const MAX_WAITING_CALLS: usize = 32;
const MAX_ID_BYTES: usize = 256;

/// A request's id, of a kind that a server gives back unchanged.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Id {
    Number(i64),
    Text(String),
}

impl Id {
    /// None for any other value.
    pub fn new(id: &Value) -> Option<Self> {
        match id {
            Value::String(text) if text.len() <= MAX_ID_BYTES => Some(Self::Text(text.clone())),
            _ => id.as_i64().map(Self::Number),
        }
    }
}

/// A call that was allowed, and whose end has to be recorded.
pub struct Begun {
    pub intent_id: IntentId,
    pub class: Class,
}

/// Where a request stands.
pub enum Request {
    /// A call that is being decided, with the number of its line. A cancelled call's id may be used again meanwhile.
    Undecided(u64),
    /// A call that the server has.
    Call(Begun),
    ListTools,
    Other,
}

/// All of them, by id.
#[derive(Default)]
pub struct Pending {
    requests: HashMap<Id, Request>,
    is_closed: bool,
}

impl Pending {
    /// Notes a new request, or says why it cannot be taken.
    pub fn add(&mut self, id: Id, request: Request) -> Result<()> {
        ensure!(!self.is_closed, "the server has ended");
        // The answer to one would be logged as the outcome of the other.
        ensure!(!self.requests.contains_key(&id), "its id is in use");
        ensure!(
            self.requests.len() < MAX_REQUESTS,
            "{MAX_REQUESTS} requests have no answer yet"
        );
        if is_undecided(&request) {
            ensure!(
                self.count_undecided() < MAX_WAITING_CALLS,
                "{MAX_WAITING_CALLS} calls wait for approval already"
            );
        }
        self.requests.insert(id, request);
        Ok(())
    }

    /// Whether the call on that line still waits for its decision.
    pub fn awaits_decision(&self, id: &Id, line: u64) -> bool {
        matches!(self.requests.get(id), Some(Request::Undecided(own)) if *own == line)
    }

    /// Notes that an undecided call goes to the server.
    pub fn begin(&mut self, id: Id, begun: Begun) {
        self.requests.insert(id, Request::Call(begun));
    }

    /// Takes a request out.
    pub fn take(&mut self, id: &Id) -> Option<Request> {
        self.requests.remove(id)
    }

    /// Takes out the request that the server has answered. It cannot answer a call that it has not seen.
    pub fn take_answered(&mut self, id: &Id) -> Option<Request> {
        if self.requests.get(id).is_some_and(is_undecided) {
            return None;
        }
        self.take(id)
    }

    /// How many calls wait for a decision.
    pub fn count_undecided(&self) -> usize {
        self.requests.values().filter(|it| is_undecided(it)).count()
    }

    /// Drops those calls, where nobody is left to answer.
    pub fn forget_undecided(&mut self) {
        self.requests.retain(|_, request| !is_undecided(request));
    }

    /// Takes them all out, and accepts no more.
    pub fn close(&mut self) -> HashMap<Id, Request> {
        self.is_closed = true;
        std::mem::take(&mut self.requests)
    }

    /// Whether the server has ended.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }
}

fn is_undecided(request: &Request) -> bool {
    matches!(request, Request::Undecided(_))
}
