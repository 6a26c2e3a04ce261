//! Makes an MCP call one question and one action, where both the hook and a wrapper see it.
//!
//! Nothing that the hook is told can show that a server is wrapped. So the hook always asks and charges, and the wrapper
//! then takes over the permit for that very call, once. A forged hook call gains only what was decided about it.

use crate::{
    model::{Act, Digest, Result, Secret},
    ops::actions::Decision,
    request::Subject,
};
use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

/// A harness may put a question of its own between the hook and the call.
const KEPT_FOR: Duration = Duration::from_secs(10 * 60);
const MAX_KEPT: usize = 64;

/// Which MCP call a subject is, and who brings it.
pub enum Sighting {
    ByHook(Digest),
    ByWrapper(Digest),
}

impl Sighting {
    /// None for anything but an MCP call. `bearer` is None for the run's own lease.
    pub fn of(subject: &Subject, bearer: Option<&Secret>) -> Result<Option<Self>> {
        let Some(call) = subject.mcp_call()? else {
            return Ok(None);
        };
        let digest = Digest::of_json(&(call.digest()?, bearer.map(Secret::digest)))?;
        Ok(Some(match subject {
            Subject::Wrapped(_) => Self::ByWrapper(digest),
            _ => Self::ByHook(digest),
        }))
    }
}

struct Allowed {
    call: Digest,
    acts: Vec<Act>,
    decision: Decision,
    at: Instant,
}

/// The MCP calls that the hook has allowed lately, and that no wrapper has brought yet.
#[derive(Default)]
pub struct HookedCalls(VecDeque<Allowed>);

impl HookedCalls {
    /// Keeps the hook's decision, if it allowed the call.
    pub fn keep(&mut self, call: Digest, acts: Vec<Act>, decision: &Decision) {
        if decision.permit.is_none() {
            return;
        }
        if self.0.len() == MAX_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(Allowed {
            call,
            acts,
            decision: decision.clone(),
            at: Instant::now(),
        });
    }

    /// The hook's decision about this call, if its arguments still lead to the places that were judged.
    pub fn take(&mut self, call: &Digest, acts: &[Act]) -> Option<Decision> {
        self.0.retain(|allowed| allowed.at.elapsed() < KEPT_FOR);
        let place = self.0.iter().rposition(|allowed| {
            let was_judged = |act| allowed.acts.iter().any(|judged| is_same(act, judged));
            allowed.call == *call && acts.iter().all(was_judged)
        })?;
        self.0.remove(place).map(|allowed| allowed.decision)
    }
}

/// The hook puts an act that has no path in its working directory. An act is unexamined once its bearer is dead.
fn is_same(act: &Act, judged: &Act) -> bool {
    act.action == judged.action
        && act.destination == judged.destination
        && (act.path.is_none() || act.path == judged.path)
        && !act.unexamined
}
