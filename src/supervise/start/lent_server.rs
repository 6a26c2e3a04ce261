//! The run's side of a lent MCP server. The relay runs here, out of the agent's reach, and each tool call is judged.

use super::{
    judge::{self, Caller},
    lending,
    state::Run,
};
use crate::{
    client::supervisor_socket::LentCall,
    model::{Code, Explain, Outcome, Result, Secret},
    ops::{
        actions::{ActionRequest, Decision},
        outcomes::Finish,
        routes::Routed,
    },
    request::{Attempt, Purpose, Subject, Surroundings, mcp_call::WrappedCall},
    supervise::{
        lent::{self, Loan, SecondBox, Streams},
        sandbox::Confined,
        wrap::Authority,
    },
};
use serde_json::Value;
use std::os::unix::net::UnixStream;

/// Starts the server for one stand-in, and returns when it has ended.
pub fn serve(
    run: &Run,
    caller: Caller,
    (loan, confined): (&Loan, &Confined),
    asked: LentCall,
    link: &UnixStream,
) -> Result<()> {
    let name = &loan.name;
    Code::GrantDenied.unless(
        asked.arguments.is_empty() || asked.arguments == loan.tool.args,
        format!("{name} is a lent MCP server, whose arguments are those in tools.toml"),
        "start it with none",
    )?;
    let mut second = SecondBox::new(loan, confined, &asked.surroundings.folder)?;
    second.set_up_for_a_server()?;

    // Its start is logged as a read, which costs nothing, and is finished at once. Only its calls are actions.
    let start = ActionRequest {
        acts: vec![lending::act_of(loan, "shell.read")?],
        command: Some(name.to_string()),
        ..ActionRequest::default()
    };
    let decision = judge::decide(run, caller, start, Purpose::of_wrapped_call(None)?)?.decision;
    let Some(permit) = &decision.permit else {
        return Err(lending::refusal(&decision));
    };
    let stand_in = Streams::new(link, true);
    let calls = Calls {
        run,
        sub_grant: caller.bearer.filter(|bearer| !run.was_lease(bearer)),
        surroundings: asked.surroundings,
        second: &second,
        stand_in: &stand_in,
    };
    if let Some(finish) = Finish::of(permit, Outcome::Unreported) {
        calls.call(finish)?;
    }

    let ended = lent::run_server(&second, permit, &calls, &stand_in, &|| calls.may_go_on());
    stand_in.end(ended.explain(
        Code::Unavailable,
        format!("{name} was not started"),
        "delegation doctor",
    )?);
    Ok(())
}

/// Judges the calls of one stand-in.
struct Calls<'a, 'run> {
    run: &'a Run<'run>,
    /// The bearer that it presented, unless that is the run's lease.
    sub_grant: Option<&'a Secret>,
    surroundings: Surroundings,
    second: &'a SecondBox<'a>,
    stand_in: &'a Streams<'a>,
}

impl Calls<'_, '_> {
    /// The run's own server outlasts a renewal, since the box is frozen meanwhile and a harness would not start it again.
    fn may_go_on(&self) -> bool {
        match self.sub_grant {
            Some(_) => lending::may_go_on(self.run, self.sub_grant),
            None => !self.run.is_over(),
        }
    }

    fn names_credential(&self, argument: &Value) -> bool {
        match argument {
            Value::String(text) => self.second.is_credential(text),
            Value::Array(items) => items.iter().any(|item| self.names_credential(item)),
            Value::Object(fields) => fields.values().any(|item| self.names_credential(item)),
            Value::Null | Value::Bool(_) | Value::Number(_) => false,
        }
    }
}

impl Authority for Calls<'_, '_> {
    fn judge(&self, call: WrappedCall, has_gone: &dyn Fn() -> bool) -> Result<Decision> {
        let caller = Caller {
            bearer: self.sub_grant,
            has_gone: &|| has_gone() || self.stand_in.has_gone(),
        };
        if self.names_credential(&call.read()?.arguments) {
            let line = format!("{} {:.4000}", call.tool, call.arguments.get());
            let why = "names a file that holds the credential";
            return Err(lending::deny(self.run, caller, self.second.loan, line, why));
        }
        let attempt = Attempt {
            subject: Subject::Wrapped(call),
            surroundings: self.surroundings.clone(),
            purpose: Purpose::of_wrapped_call(None)?,
        };
        Ok(judge::attempt(self.run, caller, attempt, || ())?.decision)
    }

    fn call<O: Routed>(&self, operation: O) -> Result<O::Output> {
        let mut desk = self.run.desk();
        desk.as_bearer(self.sub_grant, |client| client.call(operation))
    }
}
