//! What is noted of one request beside its answer: for its client's memory, for the metrics, and for the server's log.

use super::{metrics::Metrics, worker::Reply};
use crate::{
    client::headers,
    model::{Code, Disposition, Explain, Result, Sighting},
    ops::{Batch, actions::Decision, routes::Route},
};
use axum::http::{HeaderMap, HeaderValue};
use std::{
    any::Any,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

/// One request. The ledger's thread fills it in, before it is known whether the transaction will commit.
pub struct Exchange {
    began: Instant,
    /// None unless the client is a witness.
    seen: Option<HeaderValue>,
    head: OnceLock<Sighting>,
    decision: OnceLock<Disposition>,
    is_unwritten: AtomicBool,
}

impl Exchange {
    pub fn begin(request: &HeaderMap) -> Arc<Self> {
        Arc::new(Self {
            began: Instant::now(),
            seen: request.get(headers::SEEN).cloned(),
            head: OnceLock::new(),
            decision: OnceLock::new(),
            is_unwritten: AtomicBool::new(false),
        })
    }

    /// Runs `operation`, unless the log has lost what this client saw of it. Then nothing is spent or allowed.
    pub fn witnessed(
        &self,
        route: Route,
        batch: &mut Batch,
        operation: impl FnOnce(&mut Batch) -> Result<Result<Reply>>,
    ) -> Result<Result<Reply>> {
        let Some(seen) = &self.seen else {
            return operation(batch);
        };
        match check_log_holds(batch, seen) {
            Ok(()) => {
                let reply = operation(batch);
                let _ = self.head.set(batch.head());
                reply
            }
            // No head goes back, so the client keeps what it saw.
            Err(_) if route.passes_a_broken_log() => operation(batch),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    /// Notes an operation's output, if it is a decision.
    pub fn note(&self, output: &dyn Any) {
        if let Some(decision) = output.downcast_ref::<Decision>() {
            let _ = self.decision.set(decision.answer.decision);
        }
    }

    /// Says that the request is answered although its transaction may never commit, as a stop can be.
    pub fn answered_unwritten(&self) {
        self.is_unwritten.store(true, Ordering::Relaxed);
    }

    /// The head to tell the client of. `code` is the answer's, if that is an error.
    pub fn head(&self, code: Option<Code>) -> Option<HeaderValue> {
        if code.is_some() || self.is_unwritten.load(Ordering::Relaxed) {
            return None;
        }
        HeaderValue::try_from(self.head.get()?.to_string()).ok()
    }

    /// Counts and logs the request. Nothing that its sender wrote goes into either: the route is its pattern.
    pub fn end(&self, metrics: &Metrics, route: Route, status: u16, code: Option<Code>) {
        let took = self.began.elapsed();
        let decision = self.decision.get().copied().filter(|_| code.is_none());
        metrics.count_request(route, status, took, decision);
        let (method, route, code) = (route.method, route.path, code.map(Code::as_str));
        let micros = u64::try_from(took.as_micros()).unwrap_or(u64::MAX);
        if code == Some(Code::VerificationFailed.as_str()) {
            tracing::error!(
                method,
                route,
                status,
                "a client has seen an entry that this log lacks"
            );
        } else if status >= 500 {
            tracing::warn!(method, route, status, code, micros, "request failed");
        } else {
            let decision = decision.map(Disposition::as_str);
            tracing::debug!(method, route, status, code, decision, micros, "request");
        }
    }
}

fn check_log_holds(batch: &Batch, seen: &HeaderValue) -> Result<()> {
    if seen == headers::NOTHING_SEEN {
        return Ok(());
    }
    let seen: Sighting = seen.to_str().unwrap_or_default().parse().explain(
        Code::Invalid,
        headers::SEEN,
        "send what the last answer's x-delegation-head held",
    )?;
    seen.check_precedes(&batch.head())?;
    if !batch.holds(&seen.checkpoint)? {
        return Err(seen.rewritten());
    }
    Ok(())
}
