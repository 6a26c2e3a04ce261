//! What the page shows of a log. It is gathered while the log goes by, and capped so that a browser can hold it.

use crate::{
    cli::{card, describe},
    decide::{chain::Chain, outlook::HeldBack, policy::Policies},
    model::{
        AgentId, Digest, Disposition, Entry, Event, GRANT_MINT, Grant, GrantId, Halt, KILL_SWITCH,
        Level, Outcome, PrincipalRef, Proof, Result, State, Status, Tag, TaskRefs, Time, text,
        text::visible,
    },
};
use serde::Serialize;
use serde_with::skip_serializing_none;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

const MAX_GRANTS: usize = 20_000;
/// Of each of two kinds, so that routine work cannot crowd out what was asked, refused or revoked.
const MAX_MARKS: usize = 50_000;

/// The lanes of a timeline, then the two kinds of entry that are not actions.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Lane {
    Allowed,
    Asked,
    Refused,
    Turn,
    Other,
}

impl Lane {
    fn of(event: &Event) -> Self {
        match event {
            Event::Decided(decided) => match decided.decision {
                Disposition::Allow if decided.intent_id.is_some() => Self::Allowed,
                Disposition::Propose if decided.proposal_id.is_some() => Self::Asked,
                Disposition::Deny => Self::Refused,
                // A check began nothing, and asked nobody.
                _ => Self::Other,
            },
            Event::Step { .. } => Self::Allowed,
            Event::StepRefused { .. } | Event::RunRefused { .. } => Self::Refused,
            Event::Finished { outcome, .. } if *outcome != Outcome::Unknown => Self::Other,
            Event::Filed { .. } | Event::Shown { .. } => Self::Other,
            _ => Self::Turn,
        }
    }
}

/// An entry: its number, time and lane, what happened and to what, and the grants that it is about.
#[derive(Serialize)]
struct Mark(u64, Time, Lane, &'static str, String, Vec<String>);

/// How many actions were allowed, asked and refused.
type Counts = [u64; 3];

#[derive(Default, Serialize)]
pub struct Story {
    since: Option<Time>,
    until: Option<Time>,
    counts: Counts,
    entries: u64,
    notable: VecDeque<Mark>,
    routine: VecDeque<Mark>,
    /// Each grant, oldest first, with the principal, token or grant on whose word it was made.
    #[serde(skip)]
    minted: Vec<(GrantId, String)>,
    #[serde(skip)]
    by_grant: HashMap<String, Counts>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Life {
    id: GrantId,
    parent: Option<GrantId>,
    principal: PrincipalRef,
    agent: AgentId,
    by: String,
    level: Level,
    elevated: bool,
    status: Status,
    blocked: Option<String>,
    issued: Time,
    expires: Time,
    revoked: Option<(Time, Option<String>)>,
    counts: Counts,
    terms: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
pub struct Told<'a> {
    #[serde(flatten)]
    story: &'a Story,
    grants: Vec<Life>,
    grants_left_out: u64,
    labels: BTreeMap<String, String>,
    halted_since: Option<Time>,
}

impl Story {
    pub fn new(since: Option<Time>, until: Option<Time>) -> Self {
        Self {
            since,
            until,
            ..Self::default()
        }
    }

    fn overlaps(&self, from: Time, to: Time) -> bool {
        self.since.is_none_or(|since| since <= to) && self.until.is_none_or(|until| from < until)
    }

    pub fn hear(&mut self, Entry { seq, at, event, .. }: &Entry) {
        match event {
            Event::Approved { about, by, proof } if about.intent == GRANT_MINT => {
                let by = if let Proof::Token { minted_with } = proof {
                    &**minted_with
                } else {
                    &**by
                };
                self.minted
                    .extend(about.subject.grant_id.clone().map(|id| (id, by.into())));
            }
            Event::Delegated {
                grant_id, record, ..
            } => self
                .minted
                .push((grant_id.clone(), record.grant_id.to_string())),
            _ => {}
        }
        if !self.overlaps(*at, *at) {
            return;
        }
        let (lane, tags) = (Lane::of(event), event.tags());
        let grants: Vec<String> = tags
            .iter()
            .filter(|(tag, _)| *tag == Tag::Grant)
            .map(|(_, id)| (*id).into())
            .collect();
        let own = grants
            .first()
            .map(|id| self.by_grant.entry(id.clone()).or_default());
        for count in own
            .into_iter()
            .chain([&mut self.counts])
            .filter_map(|counts| counts.get_mut(lane as usize))
        {
            *count += 1;
        }
        self.entries += 1;
        let marks = if matches!(lane, Lane::Allowed | Lane::Other) {
            &mut self.routine
        } else {
            &mut self.notable
        };
        if marks.len() == MAX_MARKS {
            marks.pop_front();
        }
        let (what, detail) = describe::event(event);
        marks.push_back(Mark(*seq, *at, lane, what, visible(detail), grants));
    }

    /// The newest grants that held or were used in the period, with their ancestors.
    pub fn told(
        &self,
        state: &impl State,
        texts: &HashMap<Digest, String>,
        now: Time,
    ) -> Result<Told<'_>> {
        let (mut grants, mut grants_left_out, mut labels) = (Vec::new(), 0, BTreeMap::new());
        let mut parents = HashSet::new();
        for (id, by) in self.minted.iter().rev() {
            let chain = Chain::load(state, id)?;
            let Chain { grant, parties, .. } = &chain;
            let revoked = chain.revoked_in_life();
            let end = revoked.as_ref().map_or(grant.expires_at, |(at, _)| *at);
            let status = chain.status(now);
            let wanted = self.overlaps(grant.issued_at, end) || self.by_grant.contains_key(&**id);
            if !(parents.contains(id) || wanted && grants.len() < MAX_GRANTS) {
                grants_left_out += u64::from(wanted);
                continue;
            }
            parents.extend(grant.terms.parent_grant_id.clone());
            let (principal, agent) = (&parties.principal, &parties.agent);
            for (who, digest) in [
                (&*principal.principal_ref, &principal.label_sha256),
                (&*agent.agent_id, &agent.label_sha256),
            ] {
                labels.extend(
                    digest
                        .as_ref()
                        .and_then(|digest| Some((who.into(), visible(texts.get(digest)?)))),
                );
            }
            grants.push(Life {
                id: id.clone(),
                parent: grant.terms.parent_grant_id.clone(),
                principal: principal.principal_ref.clone(),
                agent: agent.agent_id.clone(),
                by: by.clone(),
                level: grant.terms.level,
                elevated: grant.elevated,
                status,
                blocked: chain.obstacle(now).map(visible),
                issued: grant.issued_at,
                expires: grant.expires_at,
                revoked,
                counts: self.by_grant.get(&**id).copied().unwrap_or_default(),
                terms: terms(grant, &Policies::load(state, Some(&grant.principal_ref))?),
            });
        }
        let halted_since = state.get::<Halt>(KILL_SWITCH)?.map(|halt| halt.since);
        Ok(Told {
            story: self,
            grants,
            grants_left_out,
            labels,
            halted_since,
        })
    }
}

fn terms(
    Grant {
        terms,
        action_count,
        ..
    }: &Grant,
    policies: &Policies,
) -> Vec<(&'static str, String)> {
    let TaskRefs {
        task_ref,
        run_ref,
        flow_id,
        ..
    } = &terms.pins;
    let lines = [
        (
            "Allows",
            card::unasked(terms, &HeldBack::of(terms, policies)),
        ),
        ("In", text::list(&terms.assets)),
        ("To", text::list(&terms.destinations)),
        ("Except", text::list(&terms.exclusions)),
        (
            "Pinned to",
            text::list(
                [task_ref.as_deref(), run_ref.as_deref(), flow_id.as_deref()]
                    .into_iter()
                    .flatten(),
            ),
        ),
        ("Actions", describe::used(*action_count, terms.max_actions)),
        ("Consent", terms.consent_id.to_string()),
    ];
    lines
        .into_iter()
        .filter(|(_, line)| !line.is_empty())
        .map(|(label, line)| (label, visible(line)))
        .collect()
}
