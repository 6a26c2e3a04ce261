//! The last layer of a decision: what people have said about a request that has to ask.

use super::{Finding, Verdict};
use crate::{
    decide::{
        answer::Answer,
        rule_bounds::{self, Classed},
        similar,
    },
    model::{
        Act, ActKind, Allowance, Class, Code, Disposition, Layer, Proposal, ProposalId,
        ProposalStatus, Request, Result, Rule, RuleUses, STANDING_RULE, Time, text,
    },
};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// What people have said about this request, or ones like it.
#[derive(Default)]
pub struct Approvals {
    /// The latest proposal for exactly this request.
    pub asked: Option<Arc<Proposal>>,
    /// Those that approved it or its like, and are not used up.
    pub allowances: Vec<Allowance>,
    /// The standing rules that reach its grant.
    pub rules: Vec<Rule>,
}

/// The request's acts at these places, or None if it lacks one.
fn acts_at<'a>(places: &BTreeMap<usize, Class>, request: &'a Request) -> Option<Vec<Classed<'a>>> {
    let mut acts = Vec::new();
    for (&index, &class) in places {
        let act = request.acts.get(index)?;
        acts.push(Classed { index, act, class });
    }
    Some(acts)
}

impl Approvals {
    /// The latest proposal for this request, if it has this status and its time is not up.
    fn latest_if(&self, status: ProposalStatus, now: Time) -> Option<&ProposalId> {
        let asked = self.asked.as_ref()?;
        (asked.status == status && now < asked.expires_at).then_some(&asked.proposal_id)
    }

    fn unexpired(&self, now: Time) -> impl Iterator<Item = &Allowance> {
        self.allowances.iter().filter(move |it| now < it.expires_at)
    }

    /// An approval of exactly this request.
    fn exact(&self, now: Time) -> Option<&Allowance> {
        let asked = self.asked.as_ref()?;
        self.unexpired(now)
            .find(|it| it.kinds.is_none() && it.proposal_id == asked.proposal_id)
    }

    /// An approval of similar actions that admits all the acts that ask, which are of the kinds `asks`.
    fn similar(&self, asks: &BTreeSet<ActKind>, asking: &[&Act], now: Time) -> Option<&Allowance> {
        self.unexpired(now)
            .find(|it| similar::admits(it, asks, asking))
    }
}

impl Verdict {
    /// The approval layer: people answer what was proposed. They can lift nothing else.
    pub fn consult(
        &mut self,
        request: &Request,
        now: Time,
        approvals: impl FnOnce() -> Result<Approvals>,
    ) -> Result<()> {
        if self.answer.decision != Disposition::Propose {
            return Ok(());
        }
        let approvals = approvals()?;
        let asking: Vec<&Act> = self
            .asking
            .keys()
            .filter_map(|index| request.acts.get(*index))
            .collect();

        if let Some(id) = approvals.latest_if(ProposalStatus::Rejected, now) {
            self.rejected_in(id);
        } else if let Some(exact) = approvals.exact(now) {
            self.approved_in(&exact.proposal_id);
        } else if let Some(like) = approvals.similar(&self.asks, &asking, now) {
            self.approved_in(&like.proposal_id);
            self.uses = Some(similar::uses(&asking));
        } else if let Some(uses) = self.covered_by(&approvals.rules, request) {
            self.admitted_by(uses);
        } else if let Some(id) = approvals.latest_if(ProposalStatus::Waiting, now) {
            self.waits_on(id);
        }
        Ok(())
    }

    fn covered_by(&self, rules: &[Rule], request: &Request) -> Option<RuleUses> {
        if rule_bounds::costs_money(request.cost_usd) {
            return None;
        }
        let asking = acts_at(&self.asking, request)?;
        let passed_over = acts_at(&self.passed_over, request)?;
        rule_bounds::cover(rules, &asking, &passed_over)
    }

    fn admitted_by(&mut self, uses: RuleUses) {
        let rule_ids = text::list(uses.keys());
        let mut answer = Answer::allow(format_args!("a standing rule admits it: {rule_ids}"));
        answer.reason = STANDING_RULE.into();
        self.rules = uses;
        self.settle(answer, None);
    }

    fn rejected_in(&mut self, id: &ProposalId) {
        let refusal = Code::GrantDenied.because(
            format_args!("a person rejected this request in {id}"),
            format_args!(
                "run it yourself; the same request is refused until an hour after {id} was filed"
            ),
        );
        self.settle(Answer::deny("rejected", refusal), Some(id));
    }

    fn approved_in(&mut self, id: &ProposalId) {
        let mut answer = Answer::allow(format_args!("a person approved it in {id}"));
        answer.reason = "approved".into();
        self.settle(answer, Some(id));
    }

    /// Whether a person has to be asked, and has not been yet.
    pub fn needs_proposal(&self) -> bool {
        self.answer.decision == Disposition::Propose && self.proposal_id.is_none()
    }

    /// Names the proposal on which a proposed request waits.
    pub fn waits_on(&mut self, id: &ProposalId) {
        let mut answer = self.answer.clone();
        answer.hint = Some(format!("delegation proposal approve {id}"));
        self.settle(answer, Some(id));
    }

    /// Makes `answer` the approval layer's answer, and the verdict's.
    pub fn settle(&mut self, answer: Answer, proposal_id: Option<&ProposalId>) {
        self.layers.push(Finding {
            layer: Layer::Approval,
            answer: answer.clone(),
            act: None,
        });
        self.answer = answer;
        self.proposal_id = proposal_id.cloned();
    }
}
