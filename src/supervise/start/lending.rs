//! The run's side of a lent tool: a call becomes a request like any other, and runs if that is allowed.

use super::{
    judge::{self, Caller},
    state::Run,
};
use crate::{
    client::supervisor_socket::LentCall,
    model::{
        ADMIN_ACTION, Act, Class, Code, Error, Explain, MAX_COMMAND_BYTES, Result, Secret, builtin,
        text,
    },
    ops::{
        actions::{ActionRequest, Decision},
        grants::ShowOwn,
    },
    request::{Declaration, Purpose, Subject, Surroundings},
    supervise::{
        exec,
        lent::{self, Call, Loan, SecondBox, Streams},
    },
};
use std::os::unix::net::UnixStream;

/// Checks, judges, runs and records one call. Its files are copied before anybody is asked, so the answer is for those.
pub fn serve(run: &Run, caller: Caller, asked: LentCall, link: &UnixStream) -> Result<()> {
    let LentCall {
        tool,
        arguments,
        surroundings,
    } = asked;
    let Some((loan, confined)) = run.loan(&tool) else {
        let hint = format!("ask the person to start again with --lend {tool}");
        return Err(Code::GrantDenied.because(format!("{tool} is not lent to this run"), hint));
    };
    let line = line_of(loan, &arguments);
    Code::Invalid.unless(
        line.len() <= MAX_COMMAND_BYTES && !line.contains('\0'),
        "the arguments are too long, or have a zero byte",
        "put long text in a file",
    )?;
    let call = Call::new(&loan.tool, &arguments);
    if let Some(why) = call.denial() {
        return Err(deny(run, caller, loan, line, why));
    }
    let mut second = SecondBox::new(loan, confined, &surroundings.folder)?;
    if let Some(part) = second.first_forbidden(&arguments)? {
        let why = format!(
            "may name `{part}`, which is outside the project, where the credential is (if that is only text, pass it in a file)"
        );
        return Err(deny(run, caller, loan, line, &why));
    }
    second.show_files(&call)?;

    let mut request = ActionRequest {
        command: Some(line),
        ..classify(run, caller, loan, &call, surroundings)?
    };
    hold_to_destination(&mut second, loan, &mut request.acts);
    let decision = judge::decide(run, caller, request, Purpose::begin(None))?.decision;
    let Some(permit) = &decision.permit else {
        return Err(refusal(&decision));
    };

    let streams = Streams::new(link, call.reads_input());
    let sub_grant = judge::current(run, caller);
    let sub_grant = sub_grant.as_ref();
    let ended = lent::run(&second, permit, &arguments, &streams, &|| {
        may_go_on(run, sub_grant)
    });
    // What is not known to be a read may have landed outside, even if it was cut off.
    let class = match decision.rating.class {
        Class::Read => Class::Read,
        _ => Class::Outward,
    };
    run.desk().as_bearer(sub_grant, |client| {
        exec::record_end(client, permit, class, ended.as_ref().ok().copied())
    });
    streams.end(ended.explain(
        Code::Unavailable,
        format!("{tool} was not started"),
        "delegation doctor",
    )?);
    Ok(())
}

fn line_of<'a>(loan: &Loan, arguments: impl IntoIterator<Item = &'a String>) -> String {
    let mut line = loan.name.to_string();
    for argument in arguments {
        line.extend([" ", &text::quoted(argument)]);
    }
    line
}

/// The call's acts. None is marked as contained, since they will really happen outside the agent's box.
fn classify(
    run: &Run,
    caller: Caller,
    loan: &Loan,
    call: &Call,
    surroundings: Surroundings,
) -> Result<ActionRequest> {
    let subject = Subject::command(Declaration::default(), line_of(loan, call.to_classify()));
    let mut request = judge::resolve(run, caller, subject, surroundings)?;
    for act in &mut request.acts {
        act.contained = None;
    }
    // The tables call a build or a script local work, which it no longer is once it has a credential.
    let is_local_work = |act: &Act| class_of(act) == Class::Local && &*act.action != "fs.write";
    let is_judged_as_grave = request
        .acts
        .iter()
        .any(|act| matches!(class_of(act), Class::Outward | Class::Unknown));
    if !is_judged_as_grave && (call.always_asks() || request.acts.iter().any(is_local_work)) {
        let path = request.acts.first().and_then(|act| act.path.clone());
        request.acts.push(Act {
            path,
            ..act_of(loan, "shell.unknown")?
        });
    }
    Ok(request)
}

fn class_of(act: &Act) -> Class {
    builtin(&act.action).map_or(Class::Outward, |known| known.class)
}

/// An act of the tool, at no path.
pub fn act_of(loan: &Loan, action: &str) -> Result<Act> {
    Ok(Act {
        program: loan.name.parse().ok(),
        ..Act::new(action.parse().map_err(Error::damaged)?)
    })
}

/// Left to itself, `gh` prefers a remote called `upstream` to the one that the card names.
fn hold_to_destination(second: &mut SecondBox, loan: &Loan, acts: &mut [Act]) {
    let Some(variable) = &loan.tool.repository_variable else {
        return;
    };
    // A forge's tool passes over a remote that is a folder, for another that the card would not name.
    for act in acts.iter_mut() {
        if act
            .destination
            .as_ref()
            .is_some_and(|to| to.starts_with('/'))
        {
            act.destination = None;
            act.destination_unknown = true;
        }
    }
    let mut destinations = acts.iter().filter_map(|act| act.destination.as_ref());
    let repository = destinations.find(|destination| destination.split('/').count() == 3);
    if let Some(repository) = repository {
        second.set(variable, repository);
    }
}

/// Logs a call that nothing can allow. Reaching for a credential is the same action as reaching for a key.
pub fn deny(run: &Run, caller: Caller, loan: &Loan, line: String, why: &str) -> Error {
    if let Ok(act) = act_of(loan, ADMIN_ACTION) {
        let request = ActionRequest {
            acts: vec![act],
            command: Some(line),
            ..ActionRequest::default()
        };
        // The call is refused whether or not this is logged.
        let _ = judge::decide(run, caller, request, Purpose::Check);
    }
    Code::GrantDenied.because(
        format!("{} is lent, and this call is denied: it {why}", loan.name),
        "do without it, or ask the person to run it in their own terminal",
    )
}

/// The error for a call that was not allowed.
pub fn refusal(decision: &Decision) -> Error {
    let answer = &decision.answer;
    let hint = match &decision.proposal_id {
        Some(proposal_id) => format!("delegation proposal show {proposal_id}"),
        None => "ask the person".into(),
    };
    let cause = format!("{} [{}]", answer.message, answer.reason);
    answer
        .code
        .unwrap_or(Code::GrantDenied)
        .because(cause, answer.hint.clone().unwrap_or(hint))
}

/// A ledger that cannot be read just now ends nothing here. The run's own watch decides that.
pub fn may_go_on(run: &Run, sub_grant: Option<&Secret>) -> bool {
    if run.is_over() || run.has_expired() {
        return false;
    }
    match run
        .desk()
        .as_bearer(sub_grant, |client| client.call(ShowOwn {}))
    {
        Ok(own) => own.is_usable(),
        Err(error) => error.code == Code::Unavailable,
    }
}
