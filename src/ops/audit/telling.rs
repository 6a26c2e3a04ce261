//! Finding the entries that make up a story.

use super::{
    approval_step,
    story::{Ending, Happening, Step, Story},
};
use crate::{
    decide::chain::Chain,
    model::{
        Decided, Disposition, Entry, Event, Grant, Intent, Outcome, PrincipalRef, Proposal,
        ProposalId, ProposalStatus, Result, State, Tag, Time,
    },
    ops::{context::Cx, proposals::Rejection},
};
use std::collections::BTreeMap;

/// What an entry is known to stand on.
pub struct Grounds<'a> {
    pub chain: Option<&'a Chain>,
    pub principal: Option<&'a PrincipalRef>,
    /// The entry's own proposal, and those of its standing rules, grants and consents.
    pub proposals: &'a [&'a ProposalId],
}

/// A decision, with the number and time of its entry.
pub struct Judged {
    seq: u64,
    at: Time,
    pub decided: Box<Decided>,
}

impl Judged {
    fn of(Entry { seq, at, event, .. }: Entry) -> Option<Self> {
        match event {
            Event::Decided(decided) => Some(Self { seq, at, decided }),
            _ => None,
        }
    }

    /// The decision that an entry is, that began the action that it ends, or that filed the proposal that it answers.
    pub fn behind(cx: &Cx, entry: &Entry, proposal: Option<&ProposalId>) -> Result<Option<Self>> {
        let found = match (&entry.event, proposal) {
            (Event::Decided(_), _) => Some(entry.clone()),
            (Event::Finished { intent_id, .. }, _) => match intent_id.seq() {
                Some(began_in) => cx.tx.entry(began_in)?,
                None => None,
            },
            (_, Some(proposal_id)) => cx.tx.decision_that_filed(&*cx.tx.need(proposal_id)?)?,
            (_, None) => None,
        };
        Ok(found.and_then(Self::of))
    }
}

/// The story of the entry `seq`, and of the decision behind it if there is one.
pub fn tell(cx: &Cx, seq: u64, judged: Option<&Judged>, grounds: &Grounds) -> Result<Story> {
    let mut teller = Teller {
        cx,
        steps: BTreeMap::new(),
    };
    for proposal_id in grounds.proposals {
        teller.add_answer(proposal_id)?;
    }
    for link in grounds.chain.iter().flat_map(|chain| chain.links()) {
        teller.add_delegation(&link.grant)?;
    }
    if grounds.chain.is_some() || judged.is_some() {
        teller.add_policies(judged.map_or(seq, |it| it.seq), grounds.principal)?;
    }
    let mut story = Story::default();
    if let Some(judged) = judged {
        story = request_of(cx, &judged.decided)?;
        story.ending = Some(teller.follow(judged, grounds.principal)?);
    }
    story.steps = teller.steps.into_values().collect();
    Ok(story)
}

/// A story that has only its request.
fn request_of(cx: &Cx, decided: &Decided) -> Result<Story> {
    let act = decided.act().filter(|_| decided.possible_acts().len() == 1);
    let mut other_acts = decided.request.acts.clone();
    if let Some(place) = other_acts.iter().position(|other| Some(other) == act) {
        other_acts.remove(place);
    }
    let mut context = BTreeMap::new();
    for (key, digest) in &decided.request.context_sha256 {
        context.insert(key.clone(), cx.tx.text(Some(digest), None)?);
    }
    Ok(Story {
        act: act.cloned(),
        other_acts,
        context,
        ..Story::default()
    })
}

struct Teller<'a, 'b, 'c> {
    cx: &'a Cx<'b, 'c>,
    /// By entry, so that each is told once and in order.
    steps: BTreeMap<u64, Step>,
}

impl Teller<'_, '_, '_> {
    fn add(&mut self, seq: u64, at: Time, happening: Happening) {
        self.steps.insert(seq, Step { seq, at, happening });
    }

    /// Adds the changes that made the org's policy and the member's what they were at the entry `seq`.
    fn add_policies(&mut self, seq: u64, member: Option<&PrincipalRef>) -> Result<()> {
        for whose in [None].into_iter().chain(member.map(Some)) {
            if let Some(proposal_id) = self.cx.tx.last_policy_change(whose, seq)? {
                self.add_answer(&proposal_id)?;
            }
        }
        Ok(())
    }

    /// Adds the entry that settled a proposal, if one has.
    fn add_answer(&mut self, proposal_id: &ProposalId) -> Result<()> {
        let cx = self.cx;
        let proposal = cx.tx.need::<Proposal>(proposal_id)?;
        let Some(Entry { seq, at, event, .. }) = cx.tx.entry_that_settled(&proposal)? else {
            return Ok(());
        };
        let happening = match event {
            // An action can be settled by the approval of another proposal, for its like.
            Event::Approved { about, by, proof } => approval_step::tell(
                cx,
                about.proposal_id,
                approval_step::signer(by, seq, at, proof),
            )?,
            Event::Rejected { about, by, .. } => Happening::Rejected {
                proposal_id: about.proposal_id,
                by: by.by,
                why: Rejection::of(cx, &proposal)?,
            },
            Event::Expired { about } => Happening::Expired {
                proposal_id: about.proposal_id,
            },
            _ => return Ok(()),
        };
        self.add(seq, at, happening);
        Ok(())
    }

    fn add_delegation(&mut self, grant: &Grant) -> Result<()> {
        let (None, Some(parent_id)) = (&grant.proposal_id, &grant.terms.parent_grant_id) else {
            return Ok(());
        };
        let tag = (Tag::Grant, &*grant.grant_id);
        if let Some(first) = self.cx.tx.first_tagged(tag, 0..u64::MAX, "", Some)? {
            let delegated = Happening::Delegated {
                grant_id: grant.grant_id.clone(),
                parent_grant_id: parent_id.clone(),
                level: grant.terms.level,
            };
            self.add(first.seq, first.at, delegated);
        }
        Ok(())
    }

    fn add_decision(&mut self, Judged { seq, at, decided }: &Judged) {
        let happening = Happening::Decided {
            decision: decided.decision,
            reason: decided.reason.clone(),
            proposal_id: decided.proposal_id.clone(),
            intent_id: decided.intent_id.clone(),
        };
        self.add(*seq, *at, happening);
    }

    /// Adds a decision and all that came of it.
    fn follow(&mut self, judged: &Judged, member: Option<&PrincipalRef>) -> Result<Ending> {
        self.add_decision(judged);
        let decided = &judged.decided;
        let Some(proposal_id) = &decided.proposal_id else {
            return self.add_end(judged);
        };
        self.add_answer(proposal_id)?;
        let proposal = self.cx.tx.need::<Proposal>(proposal_id)?;
        if decided.decision != Disposition::Propose {
            self.add_asking(&proposal)?;
            return self.add_end(judged);
        }
        match proposal.status {
            ProposalStatus::Waiting => Ok(Ending::Waiting),
            ProposalStatus::Expired => Ok(Ending::Expired),
            ProposalStatus::Rejected => match Rejection::of(self.cx, &proposal)?.withdrawn {
                Some(_) => Ok(Ending::Withdrawn),
                None => Ok(Ending::Rejected),
            },
            ProposalStatus::Approved => match self.begun_after(judged)? {
                Some(begun) => {
                    self.add_policies(begun.seq, member)?;
                    self.follow(&begun, member)
                }
                None => Ok(Ending::NotBegun),
            },
        }
    }

    /// Adds the decision that filed an action's proposal.
    fn add_asking(&mut self, proposal: &Proposal) -> Result<()> {
        if let Some(asked) = self
            .cx
            .tx
            .decision_that_filed(proposal)?
            .and_then(Judged::of)
        {
            self.add_decision(&asked);
        }
        Ok(())
    }

    /// The first later decision that began the very same request.
    fn begun_after(&self, asked: &Judged) -> Result<Option<Judged>> {
        let Some(grant_id) = &asked.decided.grant_id else {
            return Ok(None);
        };
        let is_it = |later: &Judged| {
            later.decided.decision == Disposition::Allow
                && later.decided.intent_id.is_some()
                && later.decided.request == asked.decided.request
        };
        let later = asked.seq + 1..u64::MAX;
        let pick = |entry| Judged::of(entry).filter(is_it);
        self.cx
            .tx
            .first_tagged((Tag::Grant, grant_id), later, "intent_id", pick)
    }

    /// Adds how an action ended. One whose outcome was unknown may have been settled later.
    fn add_end(&mut self, judged: &Judged) -> Result<Ending> {
        let decided = &judged.decided;
        let (Some(intent_id), Some(grant_id)) = (&decided.intent_id, &decided.grant_id) else {
            return Ok(match decided.decision {
                Disposition::Deny => Ending::Denied,
                Disposition::Allow | Disposition::Propose => Ending::Checked,
            });
        };
        let open = self.cx.tx.get::<Intent>(intent_id)?;
        if open.is_some_and(|intent| !intent.unknown) {
            return Ok(Ending::UnderWay);
        }
        let pick = |entry: Entry| match entry.event {
            Event::Finished {
                intent_id: finished,
                outcome,
                exit_status,
                ..
            } if finished == *intent_id => Some((entry.seq, entry.at, outcome, exit_status)),
            _ => None,
        };
        let (tag, mut from) = ((Tag::Grant, &**grant_id), judged.seq + 1);
        while let Some((seq, at, outcome, exit_status)) =
            self.cx
                .tx
                .first_tagged(tag, from..u64::MAX, intent_id, pick)?
        {
            self.add(
                seq,
                at,
                Happening::Finished {
                    outcome,
                    exit_status,
                },
            );
            if outcome != Outcome::Unknown {
                break;
            }
            from = seq + 1;
        }
        Ok(Ending::Finished)
    }
}
