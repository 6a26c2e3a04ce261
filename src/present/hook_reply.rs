//! What the hook says to a harness, and through it to the agent.

use super::{confinement, decision::JudgedAct, grant, names::Names};
use crate::{
    host::harness::Harness,
    model::{Confinement, Disposition, Result, text},
    ops::{actions::Decision, grants::GrantView},
};
use serde_json::{Value, json};

/// The reply to a call that may go ahead. It is not "allow", which would skip the harness's own permissions.
pub fn no_opinion(harness: Harness) -> Option<Value> {
    (harness == Harness::Gemini).then(|| json!({}))
}

/// The reply to a call that a person has just approved, so that the harness does not ask them again.
/// Only Claude Code skips its prompt for that.
pub fn just_approved(harness: Harness, event: &str) -> Option<Value> {
    if harness != Harness::Claude {
        return no_opinion(harness);
    }
    Some(json!({
        "hookSpecificOutput": {
            "hookEventName": event,
            "permissionDecision": "allow",
            "permissionDecisionReason": "The person has just approved this very call in delegation.",
        }
    }))
}

/// The reply to a call that may not. A proposal is a denial too, since no harness can be relied on to ask.
pub fn denial(harness: Harness, event: &str, decision: &Decision) -> Value {
    let reason = text::visible(refusal(decision, &start_command(harness)));
    match harness {
        Harness::Gemini => json!({ "decision": "deny", "reason": reason }),
        Harness::Claude | Harness::Codex => json!({
            "hookSpecificOutput": {
                "hookEventName": event,
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            }
        }),
    }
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
    json!({
        "systemMessage": format!("delegation: {authority}"),
        "hookSpecificOutput": { "hookEventName": "SessionStart", "additionalContext": for_the_agent },
    })
}

/// The reply after a call that the box may have made to fail.
pub fn box_reminder(event: &str, its_box: &Confinement) -> Value {
    json!({
        "hookSpecificOutput": { "hookEventName": event, "additionalContext": confinement::after_a_failure(its_box) },
    })
}

/// The command that puts a harness under a grant.
pub fn start_command(harness: Harness) -> String {
    format!("delegation start -- {}", harness.name())
}
