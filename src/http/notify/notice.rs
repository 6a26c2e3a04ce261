//! One thing to tell, and its body in each form.

use super::settings::Format;
use crate::{
    model::{
        Checkpoint, LedgerId, ProposalId, Span, Terms, Time,
        inert_text::{brief, inert, without_markup},
    },
    ops::{
        news::{Happening, Item, Turn},
        proposals::ProposalView,
    },
    present::{Names, proposal},
};
use serde_json::{Value, json};
use url::Url;

pub struct Notice {
    /// The same on every attempt, and after a restart. It follows from the entry's hash.
    pub id: String,
    pub kind: &'static str,
    /// Always our own words, since it goes into a header.
    title: &'static str,
    /// Has other people's words in it, made inert.
    text: String,
    link: Option<Url>,
    at: Time,
    data: Value,
}

/// A request's body, and the headers that go with its form.
pub struct Message {
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

/// The page on which a proposal can be answered. This is the only source of a link in a notice.
fn console_link(public_url: Option<&Url>, proposal_id: &ProposalId) -> Option<Url> {
    let mut link = public_url?.clone();
    link.path_segments_mut()
        .ok()?
        .pop_if_empty()
        .extend(["console", "proposals", proposal_id]);
    Some(link)
}

impl Notice {
    pub fn of(item: &Item, ledger_id: &LedgerId, names: &Names, public_url: Option<&Url>) -> Self {
        let blank = |kind, title| Self::blank(kind, title, ledger_id, &item.entry, item.at);
        match &item.happening {
            Happening::Proposal(turn, proposal) => {
                let (kind, title) = match turn {
                    Turn::Waits => ("proposal.waiting", "A proposal waits"),
                    Turn::Signed => ("proposal.signed", "A proposal was signed, and still waits"),
                    Turn::Approved => ("proposal.approved", "A proposal was approved"),
                    Turn::Rejected => ("proposal.rejected", "A proposal was rejected"),
                    Turn::Expired => ("proposal.expired", "A proposal expired"),
                    Turn::Elevated => ("grant.elevated", "An elevated grant was given"),
                };
                Self {
                    link: console_link(public_url, &proposal.about.proposal_id),
                    ..blank(kind, title).about(proposal, *turn, names)
                }
            }
            Happening::Stopped { by, reason } => {
                let who = by
                    .as_deref()
                    .map_or("a stop file".into(), |by| names.of(by));
                let why = reason.as_deref().unwrap_or("no reason was given");
                blank("work.stopped", "All work is halted")
                    .saying(inert(&format!("Stopped by {who}: {why}")))
                    .with(json!({ "by": by, "reason": reason.as_deref().map(brief) }))
            }
            Happening::Resumed { by } => blank("work.resumed", "Work may go on")
                .saying(inert(&format!("Resumed by {}", names.of(by))))
                .with(json!({ "by": by })),
        }
    }

    pub fn of_checkpoint(ledger_id: &LedgerId, head: &Checkpoint, at: Time) -> Self {
        Self::blank(
            "log.checkpoint",
            "A checkpoint of the log",
            ledger_id,
            head,
            at,
        )
        .saying(format!("{ledger_id} {head}"))
    }

    fn blank(
        kind: &'static str,
        title: &'static str,
        ledger_id: &LedgerId,
        entry: &Checkpoint,
        at: Time,
    ) -> Self {
        Self {
            id: format!("msg_{:.32}_{}", entry.hash, kind.replace('.', "_")),
            kind,
            title,
            text: String::new(),
            link: None,
            at,
            data: json!({ "ledger_id": ledger_id, "seq": entry.seq, "checkpoint": entry }),
        }
    }

    fn saying(self, text: String) -> Self {
        Self { text, ..self }
    }

    /// Adds the fields that are set.
    fn with(mut self, fields: Value) -> Self {
        if let (Value::Object(data), Value::Object(fields)) = (&mut self.data, fields) {
            data.extend(fields.into_iter().filter(|(_, value)| !value.is_null()));
        }
        self
    }

    /// The command and its context stay in the ledger, since a webhook's readers may not be allowed to see them.
    fn about(self, proposal: &ProposalView, turn: Turn, names: &Names) -> Self {
        let id = &proposal.about.proposal_id;
        let summary = summary(proposal, names);
        let (by, ending) = match (turn, &proposal.settled_by) {
            (Turn::Waits | Turn::Signed, _) => {
                let approvers = inert(&proposal::awaited(proposal, names));
                let approvers: String = approvers.chars().take(80).collect();
                (
                    None,
                    format!("Waits for {approvers}\ndelegation proposal show {id}"),
                )
            }
            (Turn::Expired, _) | (_, None) => (None, id.to_string()),
            (_, Some(by)) => {
                let name: String = inert(&names.of(by)).chars().take(80).collect();
                (Some(by), format!("{id}, by {name}"))
            }
        };
        self.saying(format!("{}\n{ending}", inert(&summary)))
            .with(json!(proposal.about))
            .with(json!({
                "agent_id": proposal.actor_agent_id,
                "summary": brief(&summary),
                "expires_at": matches!(turn, Turn::Waits).then_some(proposal.expires_at),
                "by": by,
            }))
    }

    pub fn message(&self, format: Format) -> Message {
        let body = match format {
            Format::Standard => self.standard(),
            Format::Slack => self.slack(),
            Format::Ntfy => return self.ntfy(),
        };
        Message {
            headers: vec![("content-type", "application/json".into())],
            body: body.to_string(),
        }
    }

    fn standard(&self) -> Value {
        let mut data = self.data.clone();
        if let Value::Object(data) = &mut data {
            data.insert("text".into(), self.text.clone().into());
            data.extend(
                self.link
                    .as_ref()
                    .map(|link| ("url".into(), link.as_str().into())),
            );
        }
        json!({ "type": self.kind, "timestamp": self.at, "data": data })
    }

    /// Slack reads the top `text` as markup, so only the title goes there.
    fn slack(&self) -> Value {
        let plain = |text: &str| json!({ "type": "plain_text", "text": text, "emoji": false });
        let mut blocks = vec![
            json!({ "type": "header", "text": plain(self.title) }),
            json!({ "type": "section", "text": plain(&without_markup(&self.text)) }),
        ];
        if let Some(link) = &self.link {
            let text = json!({ "type": "mrkdwn", "text": format!("<{link}|Open it>") });
            blocks.push(json!({ "type": "section", "text": text }));
        }
        json!({ "text": self.title, "blocks": blocks, "unfurl_links": false, "unfurl_media": false })
    }

    fn ntfy(&self) -> Message {
        let mut headers = vec![
            ("content-type", "text/plain; charset=utf-8".into()),
            ("title", self.title.into()),
        ];
        headers.extend(self.link.as_ref().map(|link| ("click", link.to_string())));
        Message {
            headers,
            body: self.text.clone(),
        }
    }
}

fn summary(proposal: &ProposalView, names: &Names) -> String {
    let what = proposal::summary(&proposal.terms, names);
    // As `key:…`, a key's id would be hidden like a secret.
    if matches!(
        proposal.terms,
        Terms::KeyAdd { .. } | Terms::PasskeyAdd { .. } | Terms::KeyRemove { .. }
    ) {
        return what.replace("key:", "key ");
    }
    if let Terms::Mint(mint) = &proposal.terms {
        let whose = names.of(&mint.principal_ref);
        return format!(
            "{what}, acting for {whose}, for {}",
            Span(mint.grant.ttl_seconds)
        );
    }
    match (
        &proposal.actor_agent_id,
        &proposal.about.subject.principal_ref,
    ) {
        (Some(agent), Some(principal)) => {
            format!("{agent}, acting for {}: {what}", names.of(principal))
        }
        _ => what,
    }
}
