//! The run's side of the network gate: a connection becomes a request like any other.

use super::{
    judge::{self, Caller},
    renewal,
    state::Run,
};
use crate::{
    client::supervisor_socket::Ruling,
    host::terminal,
    model::{Code, Disposition, Error, Outcome, ProposalId, Result},
    ops::{
        actions::{ActionRequest, Decision},
        grants::ShowOwn,
        outcomes::Finish,
        proposals::Show,
    },
    request::Purpose,
    supervise::{
        gate::{Authority, Endpoint, Gate, Lasts, Published, Refusal},
        monitor::{DoorPlan, Doors, Processes},
    },
};
use std::{
    io,
    time::{Duration, Instant},
};

/// How long a refusal whose cause may pass is repeated, before its host is judged again.
const RETRY: Duration = Duration::from_secs(5);

/// Takes the ports that the run's box publishes.
pub fn publish(run: &Run) -> Result<Published> {
    match &run.settings.confined {
        Some(confined) => Published::bind(&confined.confinement),
        None => Ok(Published::default()),
    }
}

/// The doors that the monitor is to make, if there is a box.
pub fn door_plan(run: &Run) -> Option<DoorPlan> {
    Some(DoorPlan::of(&run.settings.confined.as_ref()?.confinement))
}

/// Keeps the gate until the run is over. A gate that cannot be kept ends the command.
pub fn keep_gate(run: &Run, processes: &Processes, doors: Option<Doors>, published: Published) {
    let (Some(confined), Some(doors)) = (&run.settings.confined, doors) else {
        return;
    };
    let kept: io::Result<()> = Gate::open(
        &confined.confinement,
        run.admissions.clone(),
        doors,
        published,
    )
    .and_then(|gate| gate.attend(&Keeper { run, processes }));
    if let Err(error) = kept {
        terminal::tell("error", format!("the network gate failed: {error}"));
        processes.end();
    }
}

struct Keeper<'a, 'run> {
    run: &'a Run<'run>,
    processes: &'a Processes,
}

impl Keeper<'_, '_> {
    fn decide(&self, action: &str, endpoint: &Endpoint, purpose: Purpose) -> Result<Ruling> {
        let request = ActionRequest {
            action: Some(action.parse().map_err(Error::damaged)?),
            destination: Some(endpoint.to_string().parse().map_err(Error::damaged)?),
            ..ActionRequest::default()
        };
        // The answer is for the whole run, so a card stays though the connection that raised it has gone.
        let caller = Caller {
            bearer: None,
            has_gone: &|| self.run.is_over(),
        };
        // A lease that lapsed while the machine slept is taken again first.
        self.run.settings.lease.keep(&mut self.run.desk().agent);
        judge::decide(self.run, caller, request, purpose)
    }
}

impl Authority for Keeper<'_, '_> {
    fn judge(&self, endpoint: &Endpoint, is_listed: bool) -> Result<(), Refusal> {
        let action = if is_listed { "net.fetch" } else { "net.send" };
        let decision = self
            .decide(action, endpoint, Purpose::begin(None))
            .map_err(for_now)?
            .decision;
        let Some(permit) = &decision.permit else {
            return Err(refusal(&decision, is_listed));
        };
        // The action is the admission, and that is complete. The log does not follow each connection.
        if let Some(finish) = Finish::of(permit, Outcome::Succeeded) {
            self.run.desk().agent.call(finish).map_err(for_now)?;
        }
        Ok(())
    }

    fn record(&self, endpoint: &Endpoint) {
        // The connection is refused whether or not this is logged.
        let _ = self.decide("net.send", endpoint, Purpose::Check);
    }

    fn is_settled(&self, proposal_id: &ProposalId) -> bool {
        let proposal = self.run.desk().person.call(Show {
            proposal_id: proposal_id.clone(),
        });
        proposal.is_ok_and(|proposal| !proposal.awaits_answer())
    }

    fn is_grant_usable(&self) -> bool {
        let own = self.run.desk().agent.call(ShowOwn {});
        !self.is_held() && own.is_ok_and(|own| own.is_usable())
    }

    fn is_held(&self) -> bool {
        renewal::hold_if_expired(self.run, self.processes)
            || self.processes.is_frozen()
            || self.processes.was_forced()
    }

    fn is_over_within(&self, time: Duration) -> bool {
        self.run.is_over_within(time)
    }
}

/// The refusal for a decision that could not be made. The host is soon judged again.
fn for_now(error: Error) -> Refusal {
    Refusal {
        why: error.to_string(),
        lasts: Lasts::Until(Instant::now() + RETRY),
        wants_listing: false,
    }
}

fn refusal(decision: &Decision, is_listed: bool) -> Refusal {
    let answer = &decision.answer;
    let mut why = format!("{} [{}]", answer.message, answer.reason);
    let may_pass = matches!(
        answer.code,
        Some(
            Code::IdentityDenied
                | Code::GrantExpired
                | Code::GrantRevoked
                | Code::LeaseLost
                | Code::TooManyProposals
                | Code::Unavailable
        )
    );
    let lasts = match (answer.decision, &decision.proposal_id) {
        (Disposition::Propose, Some(proposal_id)) => {
            why = format!("it waits for approval: delegation proposal approve {proposal_id}");
            Lasts::WhileWaiting(proposal_id.clone())
        }
        _ if may_pass => Lasts::Until(Instant::now() + RETRY),
        _ => Lasts::ForTheRun,
    };
    Refusal {
        why,
        lasts,
        wants_listing: !is_listed,
    }
}
