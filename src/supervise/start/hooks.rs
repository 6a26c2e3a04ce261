//! Makes one tool call one decision, where a harness calls both the run's hook and one that is installed.

use crate::{client::supervisor_socket::HookCall, host::harness::Harness, model::Digest};

/// What has been seen of the hooks of the run's harness.
#[derive(Default)]
pub struct Hooks {
    has_seen_own: bool,
    /// The last call that an installed hook judged, because the run's own had not been heard from yet.
    judged_by_installed: Option<Digest>,
}

impl Hooks {
    /// Whether this hook is to deal with the event. An installed hook stands back only once the run's own is known to work.
    pub fn is_in_charge(&mut self, handed_to: Option<Harness>, call: HookCall) -> bool {
        if handed_to != Some(call.harness) {
            return true;
        }
        if call.is_runs_own {
            self.has_seen_own = true;
            return call.before.is_none() || self.judged_by_installed.take() != call.before;
        }
        if self.has_seen_own {
            return false;
        }
        self.judged_by_installed = call.before;
        true
    }
}
