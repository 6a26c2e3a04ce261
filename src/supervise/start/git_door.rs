//! The run's side of the git broker: a fetch or a push becomes a request like any other.

use super::{
    judge::{self, Caller},
    push_judge::{self, ArrivedPush},
    state::Run,
};
use crate::{
    client::supervisor_socket::{self, Direction, GitCall, GitOpened},
    decide::permit::Permit,
    model::{Code, Disposition, Explain, Outcome, Result, text},
    ops::{actions::Decision, outcomes::Finish},
    supervise::broker::{
        self, Route, Staging, fetch,
        forward::forward,
        receive::{self, Push},
    },
};
use std::{net::Shutdown, os::unix::net::UnixStream};

/// Serves one connection of git's. An error means that it was refused before git's own protocol began.
pub fn serve(run: &Run, caller: Caller, call: &GitCall, stream: &UnixStream) -> Result<()> {
    let route = signed_route(run, call)?;
    let is_over = || run.is_over();
    let staging = Staging::open(&run.home, route, &is_over).explain(
        Code::Unavailable,
        "the git broker has no staging repository",
        "ask the person to check DELEGATION_HOME and the free space",
    )?;
    let permit = match call.direction {
        Direction::Fetch => Some(admit_fetch(run, caller, route)?),
        // A push is judged once its objects have arrived.
        Direction::Push => None,
    };
    let opened = GitOpened {
        is_first_use: staging.is_new,
    };
    let served = supervisor_socket::accept(stream, &opened).and_then(|()| match &permit {
        Some(permit) => serve_fetch(run, caller, permit, &staging, stream),
        None => serve_push(run, caller, route, &staging, stream),
    });
    if let Err(error) = served {
        broker::send_error(stream, &format!("delegation: {error:#}"));
    }
    let _ = stream.shutdown(Shutdown::Both);
    staging.tidy();
    Ok(())
}

fn signed_route<'a>(run: &Run<'a>, call: &GitCall) -> Result<&'a Route> {
    let is_signed = |route: &&Route| {
        let confined = run.settings.confined.as_ref();
        confined.is_some_and(|confined| confined.confinement.remotes.contains(&route.destination))
    };
    run.settings.remotes.route(call).filter(is_signed).ok_or_else(|| {
        Code::GrantDenied.because(
            "that address was no remote of this repository when the run began, so it gets no credential",
            "ask the person to add the remote, and to start again",
        )
    })
}

fn admit_fetch(run: &Run, caller: Caller, route: &Route) -> Result<Permit> {
    let decision = push_judge::judge_fetch(run, caller, route)?.decision;
    decision.permit.clone().ok_or_else(|| {
        Code::GrantDenied.because(
            refusal(&decision),
            "ask the person, and do not work around it",
        )
    })
}

fn serve_fetch(
    run: &Run,
    caller: Caller,
    permit: &Permit,
    staging: &Staging,
    stream: &UnixStream,
) -> anyhow::Result<()> {
    let served = fetch::serve(staging, stream);
    let outcome = match served {
        Ok(()) => Outcome::Succeeded,
        Err(_) => Outcome::Failed,
    };
    finish(run, caller, permit, outcome)?;
    served
}

fn serve_push(
    run: &Run,
    caller: Caller,
    route: &Route,
    staging: &Staging,
    stream: &UnixStream,
) -> anyhow::Result<()> {
    let Some(push) = Push::begin(staging, stream)? else {
        return Ok(());
    };
    let refuse = |why: String, briefly: &str| {
        receive::report(
            stream,
            &format!("delegation: {why}\n"),
            &push.refuse_all(briefly),
        )
    };
    let refs = match push.take_objects(stream) {
        Ok(refs) => refs,
        Err(error) => return refuse(format!("{error:#}"), "refused by delegation"),
    };
    let arrived = ArrivedPush {
        route,
        refs,
        options: &push.options,
        remote_tips: &push.remote_tips(),
        git: &|| push.git(),
    };
    let decision = match push_judge::judge_push(run, caller, &arrived) {
        Ok(ruling) => ruling.decision,
        Err(error) => return refuse(format!("{error}; {}", error.hint), "refused by delegation"),
    };
    let Some(permit) = &decision.permit else {
        let briefly = match decision.answer.decision {
            Disposition::Propose => "waits for approval",
            Disposition::Allow | Disposition::Deny => "refused by delegation",
        };
        return refuse(refusal(&decision), briefly);
    };

    let mut forwarded = forward(&push, permit);
    if let Err(error) = finish(run, caller, permit, forwarded.outcome) {
        forwarded.words += &format!("delegation: the push's end was not recorded: {error}\n");
    }
    let reported = receive::report(stream, &forwarded.words, &forwarded.answers);
    // Git in the box waits for the connection to close, and need not wait for the rest.
    let _ = stream.shutdown(Shutdown::Both);
    forwarded.keep(&push, staging);
    reported
}

fn finish(run: &Run, caller: Caller, permit: &Permit, outcome: Outcome) -> Result<()> {
    let Some(finish) = Finish::of(permit, outcome) else {
        return Ok(());
    };
    let bearer = judge::current(run, caller);
    run.desk()
        .as_bearer(bearer.as_ref(), |client| client.call(finish))?;
    Ok(())
}

fn refusal(decision: &Decision) -> String {
    let answer = &decision.answer;
    match (answer.decision, &decision.proposal_id) {
        (Disposition::Propose, Some(proposal_id)) => format!(
            "it waits for approval. Ask the person to run `delegation proposal approve {proposal_id}` while this run lasts, and then run the same command again. \
             With `start --wait 10m`, git would wait for the answer"
        ),
        _ => {
            let next = answer
                .hint
                .iter()
                .map(|hint| format!(". The person's next step: {hint}"));
            text::visible(format!(
                "{} [{}]{}",
                answer.message,
                answer.reason,
                String::from_iter(next)
            ))
        }
    }
}
