//! One call of the hook: read the payload, resolve it, have it decided, and reply.

use super::fail_closed;
use crate::{
    client::Client,
    host::{
        harness::Harness,
        home,
        terminal::{self, Reader},
    },
    model::{Code, Outcome, Result, text},
    ops::{actions::Begin, grants::ShowOwn, outcomes::FinishCall},
    present::{decision, hook_reply},
    request::hook_payload::{HookEvent, Payload},
};
use serde_json::Value;
use std::path::Path;

/// Answers the payload on stdin, and gives the status to exit with.
pub fn run(client: &mut Client, harness: Harness, bearer_file: Option<&Path>) -> u8 {
    fail_closed::blocking_on_failure(|| {
        fail_closed::block_on_abort()?;
        fail_closed::block_when_late()?;
        let payload = Payload::read(std::io::stdin())?;
        match reply_to(client, harness, &payload, bearer_file)? {
            Some(reply) => send(&reply),
            None => Ok(()),
        }
    })
}

fn reply_to(
    client: &mut Client,
    harness: Harness,
    payload: &Payload,
    bearer_file: Option<&Path>,
) -> Result<Option<Value>> {
    let event = payload.event()?;
    let presented = present_saved_bearer(client, bearer_file);
    match event {
        HookEvent::SessionStart => Ok(Some(hook_reply::greeting(harness, client.call(ShowOwn {})))),
        HookEvent::BeforeCall => {
            presented?;
            judge(client, harness, payload)
        }
        HookEvent::AfterCall(outcome) => {
            record_end(client, payload, outcome)?;
            Ok(hook_reply::no_opinion(harness))
        }
    }
}

/// A run's own lease comes first, so that an editor's standing bearer is no way out of it.
fn present_saved_bearer(client: &mut Client, bearer_file: Option<&Path>) -> Result<()> {
    if let Some(file) = bearer_file
        && matches!(client.presented_bearer(), Ok(None))
    {
        client.bearer = Some(home::bearer_in(file)?);
    }
    Ok(())
}

fn judge(client: &mut Client, harness: Harness, payload: &Payload) -> Result<Option<Value>> {
    let work = payload.work()?;
    let mut resolver = client.resolver(work.needs_briefing())?;
    resolver.folder.extend(&payload.cwd);
    let request = resolver.tool_call(harness, work)?;
    let begin = Begin {
        request,
        idempotency_key: None,
        call: Some(payload.call_digest()?),
    };
    let decision = client.begin(begin, None)?;
    decision::announce_elevation(&decision);
    if decision.permit.is_none() {
        return Ok(Some(hook_reply::denial(
            harness,
            payload.event_name(),
            &decision,
        )));
    }
    if !payload.end_is_reported() {
        record_end(client, payload, Outcome::Unreported)?;
    }
    Ok(hook_reply::no_opinion(harness))
}

/// The call is allowed or over, so a failure here blocks nothing. An end that is lost is closed later as unreported.
fn record_end(client: &mut Client, payload: &Payload, outcome: Outcome) -> Result<()> {
    if let Err(error) = client.call(FinishCall {
        call: payload.call_digest()?,
        outcome,
    }) {
        terminal::tell("delegation", error);
    }
    Ok(())
}

fn send(reply: &Value) -> Result<()> {
    match terminal::print_line(text::json(reply)?.as_bytes())? {
        Reader::Present => Ok(()),
        Reader::Gone => {
            Err(Code::Unavailable.because("the harness did not take the answer", "try again"))
        }
    }
}
