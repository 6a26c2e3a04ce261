//! An entry of the log. It is described here alone, for `audit list`, `audit why`, the report and the console.

use super::{acts, names::Names, proposal};
use crate::{
    decide::containment,
    model::{
        Decided, Digest, Disposition, Entry, Event, GRANT_MINT, Proof, ProposalId, ProposalRef,
        RunChange, text,
    },
};
use std::collections::BTreeMap;

const MAX_LISTED_CHARS: usize = 200;

/// An entry in a few words.
pub struct Described {
    /// What happened, in one word.
    pub what: &'static str,
    /// What it happened to.
    pub detail: String,
}

/// What an event says.
pub fn describe(event: &Event, names: &Names) -> Described {
    let by = |id: &str, who: &str| format!("{id} by {}", names.of(who));
    let signed = |id: &str, who: &str, proof: &Proof| match proof.passkey() {
        Some(_) => format!("{} with a passkey", by(id, who)),
        None => by(id, who),
    };
    let (what, detail) = match event {
        Event::Created { ledger_id, .. } => ("created", ledger_id.to_string()),
        Event::Filed { terms, .. } => ("proposed", proposal::summary(terms, names)),
        Event::Approved {
            about,
            by: signer,
            proof,
        } => match proof {
            Proof::Signed { .. } => (
                "signed",
                signed(&approved_subject(about, names), signer, proof),
            ),
            Proof::Token { minted_with } => {
                ("minted", by(&approved_subject(about, names), minted_with))
            }
            Proof::Workload { minted_for } => {
                let subject = approved_subject(about, names);
                ("minted", format!("{subject} for a job at {minted_for}"))
            }
        },
        Event::Signed {
            about,
            by: signer,
            proof,
        } => (
            "signed",
            format!(
                "{}, toward its quorum",
                signed(&about.proposal_id, signer, proof)
            ),
        ),
        Event::Rejected {
            about,
            withdrawn: Some(cause),
            ..
        } => (
            "withdrawn",
            format!("{}, because {}", about.proposal_id, cause.in_words()),
        ),
        Event::Rejected { about, by: who, .. } => ("rejected", by(&about.proposal_id, &who.by)),
        Event::Expired { about } => ("expired", about.proposal_id.to_string()),
        Event::AgentSuspended {
            agent_id, by: who, ..
        } => ("suspended", by(agent_id, &who.by)),
        Event::AgentRevoked { agent_id, by: who } => ("revoked", by(agent_id, &who.by)),
        Event::ConsentRevoked {
            consent_id,
            by: who,
            ..
        } => ("revoked", by(consent_id, &who.by)),
        Event::GrantRevoked {
            grant_id, by: who, ..
        } => ("revoked", by(grant_id, &who.by)),
        Event::TokenRevoked {
            token_id, by: who, ..
        } => ("revoked", by(token_id, &who.by)),
        Event::RuleRevoked {
            rule_id, by: who, ..
        } => ("revoked", by(rule_id, &who.by)),
        Event::Narrowed {
            principal_ref,
            added,
            ..
        } => (
            "narrowed",
            format!("the policy of {}: {added}", names.of(principal_ref)),
        ),
        Event::Step {
            grant_id, record, ..
        } => (
            "step",
            format!(
                "{grant_id} {} {}",
                record.action,
                text::list(&record.evidence_refs)
            ),
        ),
        Event::StepRefused {
            grant_id,
            action,
            code,
            ..
        } => (
            "refused",
            format!("{grant_id} {action} ({})", code.as_str()),
        ),
        Event::RunRefused {
            grant_id,
            operation,
            code,
            ..
        } => (
            "refused",
            format!("{grant_id} {operation} ({})", code.as_str()),
        ),
        Event::Delegated {
            grant_id, record, ..
        } => ("delegated", by(grant_id, &record.grant_id)),
        Event::Decided(decided) => decision(decided),
        Event::Finished {
            intent_id, outcome, ..
        } => ("finished", format!("{intent_id} {outcome}")),
        Event::RunCreated {
            run_id,
            grant_id,
            terms,
            ..
        } => {
            let how = match (&terms.confined, terms.unconfined) {
                (Some(_), _) => ", confined",
                (None, true) => ", unconfined",
                (None, false) => "",
            };
            ("run", format!("{run_id} under {grant_id}{how}"))
        }
        Event::RunChanged(change) | Event::RunRevoked(change) | Event::BudgetReached(change) => {
            ("run", run_change(change))
        }
        Event::Shown {
            run_id,
            level,
            moment,
            ..
        } => ("shown", format!("{run_id} {level} grant, at its {moment}")),
        Event::TextsErased {
            seqs: Some(seqs),
            by: Some(who),
            ..
        } => (
            "erased",
            by(
                &format!("the commands of entries {}", text::list(seqs)),
                who,
            ),
        ),
        Event::TextsErased { count, by: who, .. } => (
            "erased",
            by(
                &text::count(*count, "command"),
                who.as_deref().unwrap_or("age"),
            ),
        ),
        Event::Halted { by: who, .. } => (
            "halted",
            by("all work", who.as_deref().unwrap_or("the stop file")),
        ),
    };
    Described { what, detail }
}

/// What an approval was of. That of an action names its grant too, and must not read as if it had made that grant.
fn approved_subject(about: &ProposalRef, names: &Names) -> String {
    if about.subject.grant_id.is_some() && about.intent != GRANT_MINT {
        return format!("{} {}", about.intent, about.proposal_id);
    }
    match about.subject.id() {
        Some(id) if about.subject.principal_ref.as_deref() != Some(id) => id.into(),
        Some(person) => format!(
            "{} for {}",
            about.intent.replace('_', " "),
            names.of(person)
        ),
        None => about.intent.replace('_', " "),
    }
}

fn decision(decided: &Decided) -> (&'static str, String) {
    let judged = format!(
        "{} {}",
        decided.grant_id.as_deref().unwrap_or("-"),
        acts::of_decision(decided)
    );
    match (decided.decision, &decided.proposal_id) {
        (Disposition::Allow, _) if decided.intent_id.is_none() => ("checked", judged),
        (Disposition::Allow, None) if containment::was_left_to_a_door(decided) => {
            ("checked", format!("{judged} (left to the box's door)"))
        }
        (Disposition::Allow, None) if !decided.rules.is_empty() => {
            let rule_ids = text::list(decided.rules.keys());
            ("allowed", format!("{judged} (by {rule_ids})"))
        }
        (Disposition::Allow, None) => ("allowed", judged),
        (Disposition::Allow, Some(proposal_id)) => {
            ("allowed", format!("{judged} (approved in {proposal_id})"))
        }
        (Disposition::Propose, None) => ("checked", format!("{judged} (would ask)")),
        (Disposition::Propose, Some(proposal_id)) => {
            ("asked", format!("{judged} (in {proposal_id})"))
        }
        (Disposition::Deny, _) => ("denied", format!("{judged} ({})", decided.reason)),
    }
}

fn run_change(change: &RunChange) -> String {
    let RunChange {
        run_id,
        cause,
        state,
        ..
    } = change;
    match change.details.budget {
        Some(budget) => format!("{run_id} {cause}:{budget}, now {state}"),
        None => format!("{run_id} {cause}, now {state}"),
    }
}

/// The proposal that an entry files, answers, waits on or was admitted by.
pub fn proposal_of(event: &Event) -> Option<&ProposalId> {
    if let Event::Filed { about, .. }
    | Event::Signed { about, .. }
    | Event::Approved { about, .. }
    | Event::Rejected { about, .. }
    | Event::Expired { about } = event
    {
        return Some(&about.proposal_id);
    }
    if let Event::Decided(decided) = event {
        return decided.proposal_id.as_ref();
    }
    None
}

/// An entry's detail, and after it the start of its command, name or reason if that is kept.
pub fn with_text(detail: String, text: Option<&String>) -> String {
    // A proposal to enrol or rename somebody has their name in it already.
    match text.filter(|text| !detail.contains(&format!("{text} (uid_hash:"))) {
        Some(text) => format!("{detail}: {}", abridged(text)),
        None => detail,
    }
}

/// As much of a text as fits in a list. `audit why` has all of it.
pub fn abridged(text: &str) -> String {
    match text.char_indices().nth(MAX_LISTED_CHARS) {
        Some(_) => format!("{text:.MAX_LISTED_CHARS$}…"),
        None => text.into(),
    }
}

/// The headings over `row`.
pub const HEADER: [&str; 4] = ["SEQ", "UTC", "EVENT", "DETAIL"];

/// An entry's row in a list.
pub fn row(entry: &Entry, texts: &BTreeMap<Digest, String>, names: &Names) -> [String; 4] {
    let Described { what, detail } = describe(&entry.event, names);
    let time = entry.at.timestamp().strftime("%m-%d %H:%M:%S").to_string();
    let text = entry
        .event
        .text_sha256()
        .and_then(|digest| texts.get(digest));
    [
        entry.seq.to_string(),
        time,
        what.into(),
        with_text(detail, text),
    ]
}
