//! A decision, for a person or a script.

use super::{
    Exit, describe,
    terminal::{self, Out},
};
use crate::{
    model::{Code, Disposition, text},
    ops::actions::Decision,
};

impl Decision {
    pub fn announce(&self) {
        if let (Some(id), Some(level), Some(scope), Some(expiry), Some(status)) = (
            &self.grant_id,
            self.level,
            &self.scope,
            self.expires_at,
            self.grant_status,
        ) {
            describe::elevated(id, level, scope, expiry, status);
        }
    }

    /// An allowed action that is about to run needs no words.
    pub fn print(&self, out: Out) -> Exit {
        let (answer, allowed) = (&self.answer, self.answer.decision == Disposition::Allow);
        if !out.json {
            self.announce();
        }
        let human = || {
            let layers = self.layers.iter().flatten();
            let rows = layers.map(|it| {
                [
                    format!("  {}", it.layer),
                    it.answer.decision.to_string(),
                    it.answer.message.clone(),
                ]
            });
            let intent = self
                .intent_id()
                .iter()
                .map(|id| format!(", as {id}"))
                .collect::<String>();
            let head = text::visible(format_args!(
                "{} {}{intent}: {} [{}]",
                answer.decision, self.action, answer.message, answer.reason
            ));
            format!("{head}\n{}", terminal::table(None, rows))
                .trim_end()
                .to_owned()
        };
        if out.json || !out.aside || !allowed || self.layers.is_some() {
            let intent_id = self.intent_id();
            let id = intent_id.as_deref().or(self
                .proposal_id
                .as_deref()
                .filter(|_| answer.decision == Disposition::Propose));
            Out {
                quiet: out.quiet && !out.aside,
                ..out
            }
            .created(self, id, human)?;
            if out.quiet && !out.aside && !out.json && !allowed {
                terminal::say(&human());
            }
        }
        if let Some(hint) = answer.hint.as_ref().filter(|_| !out.json) {
            terminal::tell("next", hint);
        }
        Ok(if allowed {
            0
        } else {
            answer.code.unwrap_or(Code::GrantDenied).exit()
        })
    }
}
