//! Ties each entry to the proposals that it stands on, and each proposal to those who answered it.

use crate::{
    model::{Entry, Event, IntentId, Proof, ProposalId, RuleId, Terms, text},
    present::entry,
};
use std::collections::HashMap;

/// What the log has said of its proposals so far. It hears every entry, since an answer can lie outside the report's period.
#[derive(Default)]
pub struct Answers {
    said: HashMap<ProposalId, Vec<String>>,
    of_rules: HashMap<RuleId, ProposalId>,
    /// The question that each standing rule was made from.
    likes: HashMap<RuleId, ProposalId>,
    of_open_actions: HashMap<IntentId, Vec<ProposalId>>,
}

impl Answers {
    /// Takes the next entry, and gives the proposals that it belongs with.
    pub fn hear(&mut self, Entry { seq, event, .. }: &Entry) -> Vec<ProposalId> {
        let own = entry::proposal_of(event);
        if let (Some(proposal_id), Some(answer)) = (own, answer_in(event)) {
            let said = self.said.entry(proposal_id.clone()).or_default();
            said.push(format!("{answer} in #{seq}"));
        }
        if let Event::Filed {
            terms: Terms::StandingRule(rule),
            ..
        } = event
        {
            self.likes.insert(rule.rule_id.clone(), rule.like.clone());
        }
        if let Event::Approved { about, by, .. } = event
            && let Some(rule_id) = &about.subject.rule_id
        {
            self.of_rules
                .insert(rule_id.clone(), about.proposal_id.clone());
            if let Some(like) = self.likes.remove(rule_id) {
                let said = self.said.entry(like).or_default();
                said.push(format!("made a standing rule by {by} in #{seq}"));
            }
        }
        if let Event::Finished { intent_id, .. } = event {
            return self.of_open_actions.remove(intent_id).unwrap_or_default();
        }

        let mut proposals = Vec::from_iter(own.cloned());
        if let Event::Decided(decided) = event {
            let of_rules = decided.rules.keys().filter_map(|id| self.of_rules.get(id));
            proposals.extend(of_rules.cloned());
            if let Some(intent_id) = &decided.intent_id
                && !proposals.is_empty()
            {
                self.of_open_actions
                    .insert(intent_id.clone(), proposals.clone());
            }
        }
        proposals
    }

    /// Each signature of a proposal and how it ended, with refs where the names belong.
    pub fn to(&self, proposal_id: &ProposalId) -> String {
        self.said
            .get(proposal_id)
            .map_or("not answered".into(), text::list)
    }
}

fn answer_in(event: &Event) -> Option<String> {
    if let Event::Signed { by, .. } = event {
        return Some(format!("signed toward its quorum by {by}"));
    }
    if let Event::Approved { by, proof, .. } = event {
        return Some(match proof {
            Proof::Signed { .. } => format!("approved by {by}"),
            Proof::Token { minted_with } => format!("minted with {minted_with} of {by}"),
            Proof::Workload { minted_for } => format!("minted for a job at {minted_for}"),
        });
    }
    if let Event::Rejected { by, withdrawn, .. } = event {
        return Some(match withdrawn {
            Some(_) => "withdrawn".into(),
            None => format!("rejected by {}", by.by),
        });
    }
    matches!(event, Event::Expired { .. }).then(|| "expired".into())
}
