//! One call of the hook. A harness runs the tool if its hook crashes or is slow, so both have to end in a refusal.

use super::{describe, session::Session, terminal};
use crate::{
    classify::{guard, guard_configured},
    hook::{
        Harness, notes,
        payload::{MAX_PAYLOAD_BYTES, Moment, Payload, SKILL_COMMAND, Work},
        powershell,
    },
    host::{home, machine::ThisMachine, paths},
    model::{Act, Code, Disposition, Error, Explain, Outcome, Result, text},
    ops::{
        actions::{ActionRequest, Begin, Decision},
        grants::ShowOwn,
        outcomes::{Finish, FinishCall},
    },
};
use serde_json::Value;
use std::{
    io::Read,
    panic,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

/// The one status that blocks a call in every harness, given some text on stderr.
const BLOCK: u8 = 2;
const DEADLINE: Duration = Duration::from_secs(4);

/// Running out of memory or stack aborts the process, after a word on stderr. This makes that block the call too.
fn block_on_abort() -> Result<()> {
    let always = Arc::new(AtomicBool::new(true));
    let registered = signal_hook::flag::register_conditional_shutdown(
        signal_hook::consts::SIGABRT,
        BLOCK.into(),
        always,
    );
    registered.map(drop).explain(
        Code::Unavailable,
        "cannot guard against a crash",
        "try again",
    )
}

pub fn run(session: &mut Session, harness: Harness, bearer_file: Option<&Path>) -> u8 {
    blocking_on_failure(|| {
        block_on_abort()?;
        let watchdog = std::thread::Builder::new().spawn(|| {
            std::thread::sleep(DEADLINE);
            std::process::exit(
                block(
                    &Code::Unavailable.because("no decision came within 4 s", "delegation doctor"),
                )
                .into(),
            )
        });
        watchdog.explain(Code::Unavailable, "cannot keep time", "try again")?;
        let (mut input, hint) = (
            String::new(),
            "send one JSON object of at most 16 MiB, or run: delegation doctor",
        );
        let read = std::io::stdin()
            .take(MAX_PAYLOAD_BYTES)
            .read_to_string(&mut input);
        let payload =
            read.and_then(|_| Ok(serde_json::from_str(input.trim_start_matches('\u{feff}'))?));
        let payload = payload.explain(Code::Invalid, "the hook's input", hint)?;
        let answer = answer(session, harness, &payload, bearer_file)?.or(harness.no_opinion());
        let heard = answer.map_or(Ok(true), |answer| {
            terminal::stream(text::json(&answer)?.as_bytes())
        })?;
        Code::Unavailable.unless(heard, "the harness did not take the answer", "try again")
    })
}

fn blocking_on_failure(work: impl FnOnce() -> Result<()>) -> u8 {
    let crashed = |_| Err(Code::Unavailable.because("the hook crashed", "delegation doctor"));
    panic::catch_unwind(panic::AssertUnwindSafe(work))
        .unwrap_or_else(crashed)
        .map_or_else(|error| block(&error), |()| 0)
}

fn block(error: &Error) -> u8 {
    terminal::tell(
        "delegation blocked this call",
        format_args!("{error}. Tell the person. Their next step: {}", error.hint),
    );
    BLOCK
}

fn answer(
    session: &mut Session,
    harness: Harness,
    payload: &Payload,
    bearer_file: Option<&Path>,
) -> Result<Option<Value>> {
    let moment = payload.moment()?;
    // A run's own lease comes first, so that an editor's standing bearer is no way out of it.
    let in_file = bearer_file
        .filter(|_| matches!(session.bearer(), Ok(None)))
        .map(home::bearer_in)
        .transpose();
    let presented = in_file.map(|bearer| session.bearer = bearer);
    match moment {
        Moment::Start => Ok(Some(greeting(session, harness))),
        // The call has happened, so there is nothing left to block. An end that is lost is closed as unreported.
        Moment::After(outcome) => {
            let finished = session.call(FinishCall {
                call: payload.call()?,
                outcome,
            });
            finished
                .err()
                .iter()
                .for_each(|error| terminal::tell("delegation", error));
            Ok(None)
        }
        Moment::Before => {
            presented?;
            let ask = ask(session, harness, payload)?;
            let decision = session.begin(
                Begin {
                    request: ask,
                    idempotency_key: None,
                    call: Some(payload.call()?),
                },
                None,
            )?;
            decision.announce();
            let Some(intent_id) = decision.intent_id() else {
                return Ok(Some(
                    harness.denial(payload.event(), &refusal(&decision, harness)),
                ));
            };
            // No event will tell how a skill's command ends, so its action is not left open.
            if payload.event() == SKILL_COMMAND
                && let Err(error) = session.call(Finish {
                    intent_id,
                    outcome: Outcome::Unreported,
                    exit_status: None,
                })
            {
                terminal::tell("delegation", error);
            }
            Ok(None)
        }
    }
}

fn ask(session: &mut Session, harness: Harness, payload: &Payload) -> Result<ActionRequest> {
    let here = paths::working_directory()?.join(payload.cwd.clone().unwrap_or_default());
    let from_here = |path: &Path| match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => here.join(path),
    };
    let ((acts, briefing), command) = match payload.work()? {
        Work::Shell(line, folder) => (session.acts_in(&line, &from_here(&folder))?, line),
        Work::PowerShell(line, folder) => {
            let (mut acts, briefing) =
                session.acts_in(&powershell::as_bash(&line), &from_here(&folder))?;
            if !powershell::reads_as_bash(&line) {
                let unknown = Act::new("shell.unknown".parse().map_err(Error::damaged)?);
                acts.push(paths::locate(
                    Act {
                        unexamined: true,
                        ..unknown
                    },
                    &here,
                )?);
            }
            ((acts, briefing), line)
        }
        Work::Acts(acts) => {
            let mut located = Vec::new();
            for (act, path) in acts {
                located.push(notes::as_bookkeeping(
                    harness,
                    paths::locate(act, &from_here(&path))?,
                )?);
            }
            let guarded = guard_configured(
                guard(located, &session.own_paths()),
                &ThisMachine::default(),
                &here,
            );
            ((guarded, None), payload.shown()?)
        }
    };
    session.survey(
        ActionRequest {
            acts,
            command: Some(command),
            ..ActionRequest::default()
        },
        briefing,
    )
}

/// Written for the agent: what was refused, why, and what to tell the person.
fn refusal(decision: &Decision, harness: Harness) -> String {
    let (answer, action) = (&decision.answer, &decision.action);
    let (why, to) = (
        &answer.message,
        decision
            .destination
            .iter()
            .map(|it| format!(" to {it}"))
            .collect::<String>(),
    );
    let start = format!("delegation run start -- {}", harness.name());
    let next = answer
        .hint
        .as_deref()
        .filter(|_| answer.reason != "missing")
        .unwrap_or(&start);
    text::visible(match answer.decision {
        Disposition::Propose => format!(
            "delegation is holding {action}{to} for approval: {why}. Ask the person to run `{next}` in another terminal. \
             Once they have, make exactly the same call again. Do not approve it yourself or get it done another way."
        ),
        _ => format!(
            "delegation refused {action}{to} ({}): {why}. Do not retry it or get it done another way. \
             Tell the person what you needed it for. Their next step: {next}",
            answer.reason
        ),
    })
}

fn greeting(session: &mut Session, harness: Harness) -> Value {
    let authority = match session.call(ShowOwn {}) {
        Ok(grant) => describe::grant(&grant).end(),
        Err(error) => {
            format!(
                "{error}, so every call will be refused. Start with: delegation run start -- {}",
                harness.name()
            )
        }
    };
    let advice = "Each tool call is checked against this. If one is held or refused, tell the person what its message says.";
    Harness::greeting(
        &format!("delegation: {authority}"),
        &format!("Your authority, by delegation: {authority}\n{advice}"),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_blocks_the_call() {
        assert_eq!(super::blocking_on_failure(|| panic!("a bug")), 2);
        assert_eq!(super::blocking_on_failure(|| Ok(())), 0);
    }
}
