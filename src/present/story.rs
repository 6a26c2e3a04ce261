//! The story of an entry, in sentences.

use super::{card::Card, decision::JudgedAct, names::Names};
use crate::{
    model::{Disposition, text},
    ops::{
        audit::{Ending, Given, Happening, Signer, Step, Story},
        proposals::Rejection,
    },
};

const MAX_OTHER_ACTS: usize = 5;

/// Adds what was asked for, beyond what the entry's own line says.
pub fn with_request(card: Card, story: &Story) -> Card {
    let others = story.other_acts.iter().map(JudgedAct::of_act);
    let context = story
        .context
        .iter()
        .map(|(key, value)| format!("{key}={}", value.as_deref().unwrap_or("(not kept)")));
    card.list("Act", story.act.as_ref().map(JudgedAct::of_act))
        .lines("With", text::first_few(others, MAX_OTHER_ACTS))
        .bullets("Context", context)
}

/// Adds each step, and how it ended.
pub fn with_steps(card: Card, story: &Story, names: &Names) -> Card {
    let steps = story.steps.iter().map(|step| {
        let Step { seq, at, happening } = step;
        format!(
            "{}, entry {seq}: {}.",
            at.brief(),
            sentence(happening, names)
        )
    });
    card.bullets("Story", steps).list("Result", result(story))
}

/// What happened in one step.
pub fn sentence(happening: &Happening, names: &Names) -> String {
    match happening {
        Happening::Approved {
            proposal_id,
            gave,
            signers,
            quorums,
        } => {
            let mut sentence = format!(
                "{} {}",
                who_signed(signers, names),
                given(gave, proposal_id, names)
            );
            if !quorums.is_empty() {
                sentence += &format!(". That took {}", quorums.join(", and "));
            }
            sentence
        }
        Happening::Delegated {
            grant_id,
            parent_grant_id,
            level,
        } => format!("the agent narrowed {parent_grant_id} into the {level} grant {grant_id}"),
        Happening::Decided {
            decision,
            reason,
            proposal_id,
            intent_id,
        } => match (decision, proposal_id, intent_id) {
            (Disposition::Deny, ..) => format!("the request was denied [{reason}]"),
            (Disposition::Propose, Some(id), _) => {
                format!("the request needed approval, and waited as {id} [{reason}]")
            }
            (Disposition::Propose, None, _) => {
                format!("a check found that the request would need approval [{reason}]")
            }
            (Disposition::Allow, _, Some(id)) => {
                format!("the request was allowed, and began as {id} [{reason}]")
            }
            (Disposition::Allow, _, None) => {
                format!("a check found that the request would be allowed [{reason}]")
            }
        },
        Happening::Rejected {
            proposal_id,
            by,
            why,
        } => format!("{proposal_id} was {}", rejected(why, by, names)),
        Happening::Expired { proposal_id } => format!("{proposal_id} expired with no answer"),
        Happening::Finished {
            outcome,
            exit_status: Some(status),
        } => format!("its outcome was recorded: {outcome}, with exit status {status}"),
        Happening::Finished { outcome, .. } => format!("its outcome was recorded: {outcome}"),
    }
}

/// How a proposal came to have the status `rejected`.
pub fn rejected(why: &Rejection, by: &str, names: &Names) -> String {
    match (why.withdrawn, &why.reason) {
        (Some(cause), _) => format!("withdrawn, because {}", cause.in_words()),
        (None, Some(reason)) => format!("rejected by {}, who said: {reason:?}", names.of(by)),
        (None, None) => format!("rejected by {}", names.of(by)),
    }
}

/// The last signature is in the step's own entry, so only the earlier ones name theirs.
fn who_signed(signers: &[Signer], names: &Names) -> String {
    let last_seq = signers.last().map(|signer| signer.seq);
    let each = signers.iter().map(|signer| {
        let name = names.of(&signer.by);
        if let Some(issuer) = &signer.minted_for {
            return format!("the org's policy, in the name of {name} and for a job of {issuer},");
        }
        if let Some(token_id) = &signer.minted_with {
            return format!("{name}, through the token {token_id},");
        }
        let (seq, is_last) = (signer.seq, Some(signer.seq) == last_seq);
        match signer.passkey.as_ref().map(|key_id| key_id.short()) {
            Some(key) if is_last => format!("{name}, with the passkey {key},"),
            Some(key) => format!("{name}, with the passkey {key} in entry {seq},"),
            None if is_last => name,
            None => format!("{name}, in entry {seq},"),
        }
    });
    each.collect::<Vec<_>>().join(" and ")
}

fn given(gave: &Given, proposal_id: &str, names: &Names) -> String {
    match gave {
        Given::Policy { member, deleted } => {
            let verb = if *deleted { "deleted" } else { "applied" };
            let whose = member
                .as_deref()
                .map_or("the org".into(), |who| names.of(who));
            format!("{verb} the policy of {whose}, in {proposal_id}")
        }
        Given::Consent {
            consent_id,
            agent_id,
            ..
        } => format!("consented that {agent_id} may act for them, in {consent_id}"),
        Given::Grant {
            grant_id,
            level,
            actions,
            destinations,
            expires_at,
        } => {
            let mut words = format!("gave the {level} grant {grant_id}");
            if !actions.is_empty() {
                words += &format!(" for {}", text::list(actions));
            }
            if !destinations.is_empty() {
                words += &format!(" to {}", text::list(destinations));
            }
            format!("{words}, until {}", expires_at.brief())
        }
        Given::StandingRule { rule_id, covers } => {
            format!("made the standing rule {rule_id}, for {covers}")
        }
        Given::Request { asks } => format!("approved {} once, in {proposal_id}", text::list(asks)),
        Given::SimilarActions { kinds, max } => {
            format!(
                "approved {} up to {max} times, in {proposal_id}",
                text::list(kinds)
            )
        }
        Given::Other { intent } => {
            format!("approved {}, in {proposal_id}", intent.replace('_', " "))
        }
    }
}

/// How the request stands now, if the entry is about one.
pub fn result(story: &Story) -> Option<&'static str> {
    Some(match story.ending? {
        Ending::Checked => "only checked; nothing was begun",
        Ending::Denied => "denied; nothing was begun",
        Ending::Waiting => "it still waits for approval",
        Ending::Rejected => "rejected; nothing was begun",
        Ending::Withdrawn => "withdrawn; nothing was begun",
        Ending::Expired => "nobody answered in time; nothing was begun",
        Ending::NotBegun => "approved, but not begun",
        Ending::UnderWay => "begun, and its end has not been reported",
        Ending::Finished => story
            .steps
            .iter()
            .rev()
            .find_map(|step| match step.happening {
                Happening::Finished { outcome, .. } => Some(outcome.as_str()),
                _ => None,
            })?,
    })
}
