//! What the hook says to a harness, and through it to the agent.

use super::{confinement, decision::JudgedAct, grant, names::Names};
use crate::{
    host::harness::{Allow, Harness},
    model::{Confinement, Disposition, Error, Result, text},
    ops::{actions::Decision, grants::GrantView},
};
use serde_json::{Value, json};

/// The reply where the hook has nothing to say.
pub fn no_opinion(harness: Harness) -> Option<Value> {
    harness.facts().replies.needs_json.then(|| json!({}))
}

/// The reply to a call that may go ahead. "Allow" would skip the harness's own permissions, so it is kept for a call
/// that a person has just approved, and for a harness that takes no other answer.
pub fn passage(harness: Harness, event: &str, was_just_approved: bool) -> Option<Value> {
    match harness.facts().replies.allow {
        Allow::Always(allow) => Some(allow()),
        Allow::OnceApproved(allow) if was_just_approved => Some(allow(
            event,
            "The person has just approved this very call in delegation.",
        )),
        Allow::OnceApproved(_) | Allow::Never => no_opinion(harness),
    }
}

/// The reply to a call that may not. A proposal is a denial too, since no harness can be relied on to ask.
pub fn denial(harness: Harness, event: &str, decision: &Decision) -> Value {
    let reason = text::visible(refusal(decision, &start_command(harness)));
    (harness.facts().replies.deny)(event, &reason)
}

/// Written for the agent: why the hook could not decide.
pub fn failure(error: &Error) -> String {
    format!("{error}. Tell the person. Their next step: {}", error.hint)
}

/// The same as a denial, for a harness that would not show the agent the hook's stderr.
pub fn failure_as_denial(harness: Harness, error: &Error) -> Option<Value> {
    let facts = harness.facts();
    let event = facts.hook.before.first()?;
    let reason = text::visible(format!("delegation blocked this call: {}", failure(error)));
    let replies = &facts.replies;
    replies.drops_stderr.then(|| (replies.deny)(event, &reason))
}

/// Written for the agent: what was refused, why, and what to tell the person.
/// `without_bearer` is their next step where there is no bearer.
pub fn refusal(decision: &Decision, without_bearer: &str) -> String {
    let (answer, act) = (&decision.answer, JudgedAct::of_decision(decision));
    let why = &answer.message;
    let next = match &answer.hint {
        Some(hint) if answer.reason != "missing" => hint.clone(),
        _ => without_bearer.into(),
    };
    if answer.decision == Disposition::Propose {
        format!(
            "delegation is holding {act} for approval: {why}. Ask the person to run `{next}` in another terminal. \
             Once they have, make exactly the same call again. Do not approve it yourself or get it done another way."
        )
    } else {
        format!(
            "delegation refused {act} ({}): {why}. Do not retry it or get it done another way. \
             Tell the person what you needed it for. Their next step: {next}",
            answer.reason
        )
    }
}

/// The reply at the start of a session, which tells the person and the agent what authority there is.
pub fn greeting(harness: Harness, grant: Result<GrantView>, is_under_start: bool) -> Value {
    let its_box = grant
        .as_ref()
        .ok()
        .and_then(|view| view.terms.confinement.clone());
    let authority = match grant {
        Ok(view) => grant::card(&view, &Names::default()).to_string(),
        Err(error) => format!(
            "{error}, so every call will be refused. Start with: {}",
            start_command(harness)
        ),
    };
    let mut for_the_agent = format!(
        "Your authority, by delegation: {authority}\n\
         Each tool call is checked against this. If one is held or refused, tell the person what its message says."
    );
    if is_under_start {
        for_the_agent += " A call that needs approval waits while the person is asked. Put scratch files in $TMPDIR.";
        if let Some(its_box) = &its_box {
            for_the_agent += &format!("\n{}", confinement::briefing(its_box));
        }
    }
    let mut reply = (harness.facts().replies.context)("SessionStart", &for_the_agent);
    if let Value::Object(fields) = &mut reply {
        let for_the_person = format!("delegation: {authority}");
        fields.insert("systemMessage".into(), for_the_person.into());
    }
    reply
}

/// The reply after a call that the box may have made to fail.
pub fn box_reminder(harness: Harness, event: &str, its_box: &Confinement) -> Value {
    (harness.facts().replies.context)(event, &confinement::after_a_failure(its_box))
}

/// The command that puts a harness under a grant.
pub fn start_command(harness: Harness) -> String {
    format!("delegation start -- {}", harness.facts().program)
}
