//! Decides one attempt of the command's, and keeps it waiting while a person is asked.

use super::{approval::Approval, containment, hooked_calls::Sighting, state::Run};
use crate::{
    client::{POLL, supervisor_socket::Ruling},
    host,
    model::{Act, Code, Disposition, Error, Result, Secret},
    ops::actions::{ActionRequest, Begin},
    request::{Attempt, Purpose, Subject, Surroundings},
};

use std::path::Path;

/// Who has asked.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    /// The bearer that they presented.
    pub bearer: Option<&'a Secret>,
    /// Whether they have stopped waiting for the answer.
    pub has_gone: &'a dyn Fn() -> bool,
}

/// Decides something that the supervisor itself would do under the run's lease.
pub fn judge(
    run: &Run,
    Attempt {
        subject,
        surroundings,
        purpose,
    }: Attempt,
) -> Result<Ruling> {
    let caller = Caller {
        bearer: None,
        has_gone: &|| false,
    };
    decide(
        run,
        caller,
        resolve(run, caller, subject, surroundings)?,
        purpose,
    )
}

/// Resolves and decides what the command has asked for. `resolved` is called between the two.
pub fn attempt(
    run: &Run,
    caller: Caller,
    attempt: Attempt,
    resolved: impl FnOnce(),
) -> Result<Ruling> {
    let sighting = Sighting::of(&attempt.subject, current(run, caller).as_ref())?;
    let request = resolve(run, caller, attempt.subject, attempt.surroundings)?;
    resolved();
    match (sighting, &attempt.purpose) {
        (Some(Sighting::ByHook(call)), Purpose::Begin { .. }) => {
            let acts = request.acts.clone();
            let ruling = decide(run, caller, request, attempt.purpose)?;
            run.hooked_calls().keep(call, acts, &ruling.decision);
            Ok(ruling)
        }
        (Some(Sighting::ByWrapper(call)), Purpose::Begin { .. }) => {
            let of_the_hook = run.hooked_calls().take(&call, &request.acts);
            match of_the_hook {
                Some(decision) => Ok(Ruling {
                    decision,
                    was_just_approved: false,
                }),
                None => decide(run, caller, request, attempt.purpose),
            }
        }
        _ => decide(run, caller, request, attempt.purpose),
    }
}

/// Finds the acts and their real paths here. Of the caller's words, only the command and its surroundings are used.
pub fn resolve(
    run: &Run,
    caller: Caller,
    subject: Subject,
    surroundings: Surroundings,
) -> Result<ActionRequest> {
    if !surroundings.folder.is_absolute() {
        return Err(Code::Invalid.because(
            "the working directory is not an absolute path",
            "change to one that is",
        ));
    }
    wait_for_renewal(run, caller);
    let needs_briefing = subject.needs_briefing()?;
    // This has to be the bearer that the decision will use. A dead one gets no briefing, and so no exclusions to search for.
    let bearer = current(run, caller);
    let mut resolver = run.desk().as_bearer(bearer.as_ref(), |client| {
        client.resolver(surroundings, needs_briefing)
    })?;
    if let Some(confined) = &run.settings.confined {
        resolver.view = confined.view();
    }
    let runs_in_box = run.settings.confined.is_some() && subject.is_shell_line()?;
    let mut request = subject.resolve(resolver)?;
    if runs_in_box {
        containment::mark_boxed(&mut request);
        containment::mark_lent(run, &mut request);
    }
    add_losses(run, &mut request.acts)?;
    request
        .supervisor
        .clone_from(&run.settings.lease.held.supervisor);
    Ok(request)
}

/// Overwriting or removing one file is local work only because a snapshot has that file. Where none has, it is a delete too.
fn add_losses(run: &Run, acts: &mut Vec<Act>) -> Result<()> {
    let mut losses = Vec::new();
    for act in acts.iter().filter(|act| &*act.action == "fs.write") {
        let Some(path) = &act.path else { continue };
        let was_named = run
            .settings
            .confined
            .iter()
            .flat_map(|confined| &confined.confinement.write)
            .any(|named| named.encloses(path));
        let is_removal = matches!(act.program.as_deref(), Some("rm" | "unlink" | "mv"));
        // Only a move takes a whole folder along.
        let is_one_file = !Path::new(&**path).is_dir();
        if !was_named
            && (is_removal || is_one_file)
            && run.snapshots().is_lost_by(Path::new(&**path), is_removal)
        {
            losses.push(Act {
                action: "fs.delete".parse().map_err(Error::damaged)?,
                ..act.clone()
            });
        }
    }
    acts.extend(losses);
    Ok(())
}

/// After each answer the request is decided afresh, since the files and the grant may have changed meanwhile.
pub fn decide(
    run: &Run,
    caller: Caller,
    mut request: ActionRequest,
    purpose: Purpose,
) -> Result<Ruling> {
    let Purpose::Begin {
        idempotency_key,
        call,
        wait,
    } = purpose
    else {
        containment::mark(run, &mut request.acts);
        let decision = run
            .desk()
            .as_bearer(current(run, caller).as_ref(), |client| {
                client.check(request)
            })?;
        return Ok(Ruling {
            decision,
            was_just_approved: false,
        });
    };
    let mut begin = Begin {
        request,
        idempotency_key,
        call,
    };
    let mut has_waited = false;
    loop {
        let obstacle = containment::mark(run, &mut begin.request.acts);
        let decision = run
            .desk()
            .as_bearer(current(run, caller).as_ref(), |client| client.begin(&begin))?;
        let (Disposition::Propose, Some(proposal_id)) =
            (decision.answer.decision, &decision.proposal_id)
        else {
            if let (Some(guard), Some(_)) = (&run.settings.guard, &decision.permit) {
                guard.note_allowed(&begin.request.acts);
            }
            let was_just_approved = has_waited && decision.permit.is_some();
            return Ok(Ruling {
                decision,
                was_just_approved,
            });
        };
        let approval = Approval {
            run,
            proposal_id,
            decision: &decision,
            obstacle,
            has_gone: caller.has_gone,
        };
        if !approval.is_settled_in_time(wait.or(run.settings.wait)) {
            return Ok(Ruling {
                decision,
                was_just_approved: false,
            });
        }
        has_waited = true;
        wait_for_renewal(run, caller);
    }
}

/// A call that waited through a renewal still has the old lease. The run's present one stands in for any of its earlier ones.
pub fn current(run: &Run, caller: Caller) -> Option<Secret> {
    caller
        .bearer
        .filter(|bearer| !run.was_lease(bearer))
        .cloned()
}

/// At a terminal, a grant that has run out is about to be renewed or ended, and a call waits to see which.
/// A lease that lapsed while the machine slept is taken again first.
pub fn wait_for_renewal(run: &Run, caller: Caller) {
    while run.questions.is_attended() && host::now() >= run.tenure().expires_at {
        if run.is_over_within(POLL) || (caller.has_gone)() {
            return;
        }
    }
    run.settings.lease.keep(&mut run.desk().agent);
}
