//! Finding the entries that make up a story.

use super::story::{Ending, Given, Happening, Signer, Step, Story};
use crate::{
    decide::{chain::Chain, keys, quorum},
    model::{
        Decided, Disposition, Entry, Event, Grant, Intent, Outcome, PrincipalRef, Proof, Proposal,
        ProposalId, ProposalStatus, Result, Signature, State, Tag, Terms, Time,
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
        let seq = match (&entry.event, proposal) {
            (Event::Decided(_), _) => Some(entry.seq),
            (Event::Finished { intent_id, .. }, _) => intent_id.seq(),
            (_, Some(proposal_id)) => {
                let proposal = cx.tx.need::<Proposal>(proposal_id)?;
                matches!(proposal.terms, Terms::Action { .. }).then_some(proposal.filed_seq + 1)
            }
            (_, None) => None,
        };
        match seq {
            Some(seq) => Ok(cx.tx.entry(seq)?.and_then(Self::of)),
            None => Ok(None),
        }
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
        let Some(seq) = proposal.settled_seq else {
            return Ok(());
        };
        let Some(Entry { at, event, .. }) = cx.tx.entry(seq)? else {
            return Ok(());
        };
        let happening = match event {
            // An action can be settled by the approval of another proposal, for its like.
            Event::Approved { about, by, proof } => {
                let approved = cx.tx.need::<Proposal>(&about.proposal_id)?;
                let mut signers = earlier_signers(cx, &approved, seq)?;
                signers.push(signer(by, seq, at, proof));
                Happening::Approved {
                    proposal_id: about.proposal_id,
                    gave: given(cx, &approved.terms)?,
                    signers,
                    quorums: quorums_met(cx, &approved, seq)?,
                }
            }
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

    /// Adds a decision and all that came of it.
    fn follow(&mut self, judged: &Judged, member: Option<&PrincipalRef>) -> Result<Ending> {
        let decided = &judged.decided;
        let happening = Happening::Decided {
            decision: decided.decision,
            reason: decided.reason.clone(),
            proposal_id: decided.proposal_id.clone(),
            intent_id: decided.intent_id.clone(),
        };
        self.add(judged.seq, judged.at, happening);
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

    /// Adds the decision that filed an action's proposal, which is the entry after the filing.
    fn add_asking(&mut self, proposal: &Proposal) -> Result<()> {
        let next = self.cx.tx.entry(proposal.filed_seq + 1)?;
        if let Some(Judged { seq, at, decided }) = next.and_then(Judged::of)
            && decided.proposal_id.as_ref() == Some(&proposal.proposal_id)
        {
            let asked = Happening::Decided {
                decision: decided.decision,
                reason: decided.reason,
                proposal_id: decided.proposal_id,
                intent_id: None,
            };
            self.add(seq, at, asked);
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

fn signer(by: PrincipalRef, seq: u64, at: Time, proof: Proof) -> Signer {
    let passkey = proof.passkey().cloned();
    let (minted_with, minted_for) = match proof {
        Proof::Token { minted_with } => (Some(minted_with), None),
        Proof::Workload { minted_for } => (None, Some(minted_for)),
        Proof::Signed { .. } => (None, None),
    };
    Signer {
        by,
        seq,
        at,
        minted_with,
        minted_for,
        passkey,
    }
}

/// The approval rules that bound a proposal when the entry `approved_in` approved it.
fn quorums_met(cx: &Cx, proposal: &Proposal, approved_in: u64) -> Result<Vec<String>> {
    if !proposal.signatures.is_empty()
        && let Some(applied) = cx.tx.last_policy_change(None, approved_in - 1)?
        && let Terms::PolicyChange {
            policy: Some(policy),
            ..
        } = &cx.tx.need::<Proposal>(&applied)?.terms
    {
        return quorum::rules_binding(cx.tx, policy, &proposal.terms);
    }
    Ok(Vec::new())
}

/// The signatures toward a quorum that came before the one in the entry `approved_in`.
fn earlier_signers(cx: &Cx, proposal: &Proposal, approved_in: u64) -> Result<Vec<Signer>> {
    let id = &proposal.proposal_id;
    let mut signers = Vec::new();
    for Signature { by: who, key_id } in &proposal.signatures {
        let pick = |entry: Entry| match entry.event {
            Event::Signed { about, by, proof }
                if about.proposal_id == *id && keys::key_of(&proof).as_ref() == Some(key_id) =>
            {
                Some(signer(by, entry.seq, entry.at, proof))
            }
            _ => None,
        };
        let meanwhile = proposal.filed_seq..approved_in;
        signers.extend(
            cx.tx
                .first_tagged((Tag::Principal, who), meanwhile, id, pick)?,
        );
    }
    Ok(signers)
}

fn given(cx: &Cx, terms: &Terms) -> Result<Given> {
    Ok(match terms {
        Terms::PolicyChange { member, policy, .. } => Given::Policy {
            member: member.clone(),
            deleted: policy.is_none(),
        },
        Terms::Consent(consent) => Given::Consent {
            consent_id: consent.consent_id.clone(),
            agent_id: consent.delegate_agent_id.clone(),
            principal_ref: consent.principal_ref.clone(),
        },
        Terms::Mint(mint) => Given::Grant {
            grant_id: mint.grant_id.clone(),
            level: mint.grant.level,
            actions: mint.grant.actions.clone(),
            destinations: mint.grant.destinations.clone(),
            expires_at: cx.tx.need::<Grant>(&mint.grant_id)?.expires_at,
        },
        Terms::StandingRule(rule) => Given::StandingRule {
            rule_id: rule.rule_id.clone(),
            covers: rule.kind.clone(),
        },
        Terms::Action { asks, .. } => Given::Request { asks: asks.clone() },
        Terms::SimilarActions { kinds, max, .. } => Given::SimilarActions {
            kinds: kinds.clone(),
            max: *max,
        },
        other => Given::Other {
            intent: other.intent().into(),
        },
    })
}
