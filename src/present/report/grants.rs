//! The grants that the page shows, each from its mint to its end.

use super::entries::{Counts, Story};
use crate::{
    decide::{chain::Chain, held_back::HeldBack, policy::Policies},
    model::{
        AgentId, Digest, GrantId, Level, Result, State, Status, Time,
        text::{self, visible},
    },
    present::{Names, card::Card, grant, names::labelled},
};
use serde::Serialize;
use serde_with::skip_serializing_none;
use std::collections::{BTreeMap, HashMap, HashSet};

const MAX_GRANTS: usize = 20_000;

/// The newest grants that held or were used in the period, with their ancestors.
#[derive(Default, Serialize)]
pub struct Lives {
    grants: Vec<Life>,
    grants_left_out: u64,
    /// What to call those grants' principals and agents.
    labels: BTreeMap<String, String>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Life {
    id: GrantId,
    parent: Option<GrantId>,
    principal: String,
    agent: AgentId,
    /// Who made it, in words.
    made: String,
    level: Level,
    elevated: bool,
    status: Status,
    blocked: Option<String>,
    issued: Time,
    expires: Time,
    revoked: Option<Time>,
    counts: Counts,
    terms: Vec<(String, String)>,
}

impl Lives {
    /// Picks them from the state that the replay gave.
    pub fn of(
        story: &Story,
        labels: &HashMap<Digest, String>,
        names: &Names,
        now: Time,
    ) -> Result<Self> {
        let state = &story.state;
        let mut lives = Self::default();
        let mut ancestors = HashSet::new();
        // The newest come first, so a sub-grant is met before its parent.
        for (grant_id, by) in story.minted.iter().rev() {
            let chain = Chain::load(state, grant_id)?;
            let counts = story.counts_by_grant.get(&**grant_id).copied();
            let ended = chain
                .revoked_in_life()
                .map_or(chain.grant.expires_at, |(at, _)| at);
            let is_in_period =
                counts.is_some() || story.period.overlaps(chain.grant.issued_at, ended);
            if ancestors.contains(grant_id) || (is_in_period && lives.grants.len() < MAX_GRANTS) {
                ancestors.extend(chain.grant.terms.parent_grant_id.clone());
                lives.add_labels(&chain, labels, names);
                lives.grants.push(Life::of(
                    &chain,
                    state,
                    names,
                    by,
                    counts.unwrap_or_default(),
                    now,
                )?);
            } else if is_in_period {
                lives.grants_left_out += 1;
            }
        }
        Ok(lives)
    }

    fn add_labels(&mut self, chain: &Chain, labels: &HashMap<Digest, String>, names: &Names) {
        let (principal, agent) = (&chain.grant.principal_ref, &chain.parties.agent);
        self.labels
            .insert(text::short(principal), names.of(principal));
        if let Some(label) = agent.label_sha256.as_ref().and_then(|it| labels.get(it)) {
            let id = &agent.agent_id;
            self.labels
                .insert(id.to_string(), labelled(Some(label), id));
        }
    }
}

impl Life {
    fn of(
        chain: &Chain,
        state: &impl State,
        names: &Names,
        by: &str,
        counts: Counts,
        now: Time,
    ) -> Result<Self> {
        let (row, terms) = (&chain.grant, &chain.grant.terms);
        let held_back = HeldBack::of(terms, &Policies::load(state, Some(&row.principal_ref))?);
        let card = grant::with_terms(Card::new(&row.grant_id), terms, &held_back);
        let (revoked, revoked_by) = chain.revoked_in_life().unzip();
        let card = grant::with_spending(card, terms, row.spent())
            .line("Consent", &terms.consent_id)
            .list("Revoked by", revoked_by.flatten().map(|who| names.of(&who)));
        Ok(Self {
            id: row.grant_id.clone(),
            parent: terms.parent_grant_id.clone(),
            principal: text::short(&row.principal_ref),
            agent: terms.actor_agent_id.clone(),
            made: visible(names.in_text(by)),
            level: terms.level,
            elevated: row.elevated,
            status: chain.status(now),
            blocked: chain.obstacle(now).map(visible),
            issued: row.issued_at,
            expires: row.expires_at,
            revoked,
            counts,
            terms: card.into_rows(),
        })
    }
}
