//! A decision. An act that was judged is named here alone, for a command's answer, the hook and the log's entries.

use super::{grant::Elevation, output::Output, table::Table};
use crate::{
    host::terminal,
    model::{Act, ActionId, Code, Disposition, Result, text},
    ops::actions::Decision,
};
use std::fmt::{self, Display};

/// The act that decided a request: its action, and where it goes or else where it happens.
pub struct JudgedAct<'a> {
    action: &'a ActionId,
    destination: Option<&'a str>,
    path: Option<&'a str>,
}

impl<'a> JudgedAct<'a> {
    /// That of a decision which has just been made.
    pub fn of_decision(decision: &'a Decision) -> Self {
        Self {
            action: &decision.action,
            destination: decision.destination.as_deref(),
            path: decision.path.as_deref(),
        }
    }

    /// Any one act.
    pub fn of_act(act: &'a Act) -> Self {
        Self {
            action: &act.action,
            destination: act.destination.as_deref(),
            path: act.path.as_deref(),
        }
    }
}

impl Display for JudgedAct<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.destination, self.path) {
            (Some(destination), _) => write!(f, "{} to {destination}", self.action),
            (None, Some(path)) => write!(f, "{} at {path}", self.action),
            (None, None) => write!(f, "{}", self.action),
        }
    }
}

/// Says so on stderr, if the decision was made under an elevated grant.
pub fn announce_elevation(decision: &Decision) {
    if let Decision {
        grant_id: Some(grant_id),
        level: Some(level),
        scope: Some(scope),
        expires_at: Some(expires_at),
        grant_status: Some(status),
        ..
    } = decision
    {
        Elevation {
            grant_id,
            level: *level,
            scope,
            expires_at: *expires_at,
            status: *status,
        }
        .announce();
    }
}

/// Prints a decision, and gives the status that goes with it.
pub fn print(decision: &Decision, output: Output) -> Result<u8> {
    let answer = &decision.answer;
    let is_allowed = answer.decision == Disposition::Allow;
    if output.json {
        output.result(decision, None, String::new)?;
    } else {
        announce_elevation(decision);
        print_text(decision, output)?;
        if let Some(hint) = &answer.hint {
            terminal::tell("next", hint);
        }
    }
    Ok(if is_allowed {
        0
    } else {
        answer.code.unwrap_or(Code::GrantDenied).exit()
    })
}

fn print_text(decision: &Decision, output: Output) -> Result<()> {
    let is_allowed = decision.answer.decision == Disposition::Allow;
    if output.to_stderr {
        // An allowed command is about to run, and needs no words.
        if !is_allowed || decision.layers.is_some() {
            terminal::say(in_words(decision));
        }
        return Ok(());
    }
    let id = match decision.answer.decision {
        Disposition::Allow => intent_of(decision),
        Disposition::Propose => decision.proposal_id.as_deref(),
        Disposition::Deny => None,
    };
    output.result(decision, id, || in_words(decision))?;
    if output.quiet && !is_allowed {
        terminal::say(in_words(decision));
    }
    Ok(())
}

/// The id of the action that it began, if it began one.
fn intent_of(decision: &Decision) -> Option<&str> {
    Some(decision.permit.as_ref()?.intent_id()?)
}

fn in_words(decision: &Decision) -> String {
    let answer = &decision.answer;
    let mut line = format!("{} {}", answer.decision, JudgedAct::of_decision(decision));
    if let Some(intent_id) = intent_of(decision) {
        line += &format!(", as {intent_id}");
    }
    let line = text::visible(format!("{line}: {} [{}]", answer.message, answer.reason));
    let Some(layers) = decision.layers.as_ref().filter(|layers| !layers.is_empty()) else {
        return line;
    };
    let rows = layers.iter().map(|finding| {
        [
            format!("  {}", finding.layer),
            finding.answer.decision.to_string(),
            finding.answer.message.clone(),
        ]
    });
    format!("{line}\n{}", Table::headless(rows))
}
