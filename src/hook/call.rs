//! One call of the hook: read the payload, have it decided, and reply.

use super::{fail_closed, settings};
use crate::{
    client::{Client, supervisor_socket::HookCall},
    host::{
        harness::Harness,
        home,
        terminal::{self, Reader},
    },
    model::{Code, Digest, Outcome, Result, text},
    ops::{grants::ShowOwn, outcomes::FinishCall},
    present::{decision, hook_reply},
    request::{
        Purpose, Subject,
        hook_payload::{HookEvent, Payload},
    },
};
use serde_json::Value;
use std::path::Path;

/// The hook, as its command line describes it.
pub struct Hook<'a> {
    pub harness: Harness,
    /// Where to read the bearer when the environment has none.
    pub bearer_file: Option<&'a Path>,
    /// Whether `start` handed it to the harness.
    pub is_runs_own: bool,
}

impl Hook<'_> {
    /// Answers the payload on stdin, and gives the status to exit with.
    pub fn run(&self, client: &mut Client) -> u8 {
        fail_closed::blocking_on_failure(|| {
            fail_closed::block_on_abort()?;
            // Under `start` a call may wait for a person, and the harness has been told to wait too.
            if client.supervisor().is_none() {
                fail_closed::block_when_late()?;
            }
            let (sender, payload) = Payload::read(self.harness, std::io::stdin())?;
            let reply = if self.defers_to_the_hook_of(sender) {
                stand_back(sender, &payload)
            } else {
                Hook {
                    harness: sender,
                    ..*self
                }
                .reply_to(client, payload)
            };
            match reply {
                Ok(reply) => send(reply),
                Err(error) => {
                    send(hook_reply::failure_as_denial(sender, &error))?;
                    Err(error)
                }
            }
        })
    }

    /// A hook that is called by another harness than its own serves as that one's, unless that one has a hook installed too.
    fn defers_to_the_hook_of(&self, sender: Harness) -> bool {
        sender != self.harness && settings::is_installed(sender).unwrap_or(false)
    }

    fn reply_to(&self, client: &mut Client, payload: Payload) -> Result<Option<Value>> {
        let Self {
            harness,
            is_runs_own,
            ..
        } = *self;
        let event = payload.event()?;
        let call = payload.call_digest()?;
        let before = matches!(event, HookEvent::BeforeCall).then(|| call.clone());
        if !client.is_hook_in_charge(HookCall {
            harness,
            is_runs_own,
            before,
        })? {
            return stand_back(harness, &payload);
        }

        let presented = self.present_saved_bearer(client);
        match event {
            HookEvent::SessionStart => {
                let waits = client.supervisor().is_some();
                Ok(Some(hook_reply::greeting(
                    harness,
                    client.call(ShowOwn {}),
                    waits,
                )))
            }
            HookEvent::BeforeCall => {
                presented?;
                self.judge(client, payload, call)
            }
            HookEvent::AfterCall(outcome) => {
                record_end(client, call, outcome);
                let reminder = box_reminder(harness, client, &payload);
                Ok(reminder.or_else(|| hook_reply::no_opinion(harness)))
            }
        }
    }

    /// A run's own lease comes first, so that an editor's standing bearer is no way out of it.
    fn present_saved_bearer(&self, client: &mut Client) -> Result<()> {
        if let Some(file) = self.bearer_file
            && matches!(client.presented_bearer(), Ok(None))
        {
            client.bearer = Some(home::bearer_in(file)?);
        }
        Ok(())
    }

    fn judge(&self, client: &mut Client, payload: Payload, call: Digest) -> Result<Option<Value>> {
        let harness = self.harness;
        let event = payload.event_name().to_owned();
        let end_is_reported = payload.end_is_reported();
        let purpose = Purpose::Begin {
            idempotency_key: None,
            call: Some(call.clone()),
            wait: None,
        };
        let ruling = client.judge(
            Subject::ToolCall {
                harness,
                payload: payload.into(),
            },
            purpose,
        )?;
        decision::announce_elevation(&ruling.decision);
        if ruling.decision.permit.is_none() {
            return Ok(Some(hook_reply::denial(harness, &event, &ruling.decision)));
        }
        if !end_is_reported {
            record_end(client, call, Outcome::Unreported);
        }
        Ok(hook_reply::passage(
            harness,
            &event,
            ruling.was_just_approved,
        ))
    }
}

/// The reply of a hook that leaves the event to another. In every harness, that one's denial wins over this.
fn stand_back(harness: Harness, payload: &Payload) -> Result<Option<Value>> {
    Ok(match payload.event()? {
        HookEvent::BeforeCall => hook_reply::passage(harness, payload.event_name(), false),
        HookEvent::SessionStart | HookEvent::AfterCall(_) => hook_reply::no_opinion(harness),
    })
}

/// The call is allowed or over, so a failure here blocks nothing. An end that is lost is closed later as unreported.
fn record_end(client: &mut Client, call: Digest, outcome: Outcome) {
    if let Err(error) = client.call(FinishCall { call, outcome }) {
        terminal::tell("delegation", error);
    }
}

/// What to tell an agent in a box whose call has failed as the box would make it.
fn box_reminder(harness: Harness, client: &mut Client, payload: &Payload) -> Option<Value> {
    if client.supervisor().is_none() || !payload.looks_stopped_by_a_box() {
        return None;
    }
    let its_box = client.call(ShowOwn {}).ok()?.terms.confinement?;
    Some(hook_reply::box_reminder(
        harness,
        payload.event_name(),
        &its_box,
    ))
}

fn send(reply: Option<Value>) -> Result<()> {
    let Some(reply) = &reply else {
        return Ok(());
    };
    match terminal::print_line(text::json(reply)?.as_bytes())? {
        Reader::Present => Ok(()),
        Reader::Gone => {
            Err(Code::Unavailable.because("the harness did not take the answer", "try again"))
        }
    }
}
