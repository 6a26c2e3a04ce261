//! The decision: may this request go ahead? Every layer answers, and the strictest answer holds.

use super::{answer::Answer, budget, chain::Chain, exclusions::Exclusions, gate::Gate, level, policy::Policies};
use crate::model::*;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, rc::Rc};

/// All that a decision depends on, besides the request.
pub struct Facts {
    pub gate: Gate,
    /// The bearer's grant, or why there is none.
    pub chain: Result<Chain>,
    pub policies: Policies,
    /// The intent that first used the request's idempotency key.
    pub duplicate_of: Option<IntentId>,
}

/// What people have said about this request, or ones like it.
#[derive(Default)]
pub struct Approvals {
    /// The latest proposal for exactly this request.
    pub asked: Option<Rc<Proposal>>,
    /// Those that approved it or its like, and are not used up.
    pub allowances: Vec<Allowance>,
}

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Finding {
    pub layer: Layer,
    #[serde(flatten)]
    pub answer: Answer,
    /// Which of the request's acts it is about.
    #[serde(skip)]
    act: Option<usize>,
}

#[must_use]
#[derive(Debug)]
pub struct Verdict {
    pub answer: Answer,
    /// Each layer's answer, in the order that picks the reason.
    pub layers: Vec<Finding>,
    /// The act that decided it, or else the gravest.
    pub act: Act,
    pub nature: Nature,
    /// What going ahead would spend.
    pub spend: Spend,
    /// The acts that a person has to approve.
    pub asks: BTreeSet<Kind>,
    pub proposal_id: Option<ProposalId>,
}

pub fn decide(facts: &Facts, request: &Request) -> Result<Verdict> {
    let Facts { gate, chain, policies, duplicate_of } = facts;
    let class = |act: &Act| policies.nature(&act.action).class;
    let spend = budget::spend(request.acts.iter().map(class), request.cost_usd);
    let mut found = Vec::new();
    let mut hear = |layer, act, answer| found.push(Finding { layer, answer, act });

    hear(Layer::Gate, None, gate.open().map_or_else(Into::into, |()| Answer::allow("on, and not halted")));
    match chain {
        Err(missing) => hear(Layer::Grant, None, Answer::deny("missing", missing.clone())),
        Ok(chain) => {
            hear(Layer::Grant, None, standing(chain, &request.refs, gate.now()));
            if let Some(lease) = chain.lease() {
                let held = Answer::allow(format_args!("it holds the lease of {}", lease.run_id));
                hear(Layer::Run, None, chain.leases_hold().map_or_else(Into::into, |()| held));
            }
            hear(Layer::Budget, None, budget::answer(chain, request, spend, duplicate_of.as_ref()));
            let exclusions = Exclusions::of(chain, policies);
            let excluder = exclusions.compile(request.home.as_ref());
            let scratch = policies.org.as_ref().map_or(&[][..], |org| &org.scratch);
            for refusal in chain.links().filter_map(|link| policies.accept(&link.parties.agent).err()) {
                hear(Layer::Policy, None, refusal.into());
            }
            for (index, act) in request.acts.iter().enumerate() {
                let mut hear = |layer, answer| hear(layer, Some(index), answer);
                hear(Layer::Exclusions, excluder.answer(act));
                if act.unexamined && act.path.is_none() {
                    let cause = "the working directory cannot be judged: its name is not UTF-8, or is too long";
                    let refusal = Code::GrantDenied.because(cause, "rename the folder, or work from another");
                    hear(Layer::Exclusions, Answer::deny("outside_asset", refusal));
                } else if act.unexamined {
                    hear(Layer::Exclusions, Answer::propose("part of the command is too large or too odd to examine"));
                }
                hear(Layer::Policy, policies.answer(&act.action, request, gate.now()));
                for (run, _) in chain.runs.iter().filter(|(run, _)| run.terms.asset.is_some()) {
                    hear(Layer::Assets, level::within(&run.run_id, run.terms.asset.iter(), scratch, act, class(act)));
                }
                for Chain { grant, .. } in chain.links() {
                    hear(
                        Layer::Assets,
                        level::within(&grant.grant_id, grant.terms.assets.iter(), scratch, act, class(act)),
                    );
                    hear(Layer::Level, level::answer(grant, act, class(act)));
                }
            }
        }
    }

    let act_of = |finding: &Finding| request.acts.get(finding.act?);
    let asking = found.iter().filter(|finding| finding.answer.decision == Disposition::Propose).filter_map(act_of);
    let asks = asking.map(|act| kind(act, class(act))).collect();
    found.sort_by_key(|finding| {
        (finding.layer, std::cmp::Reverse((finding.answer.decision, act_of(finding).map(class))))
    });
    found.dedup_by_key(|finding| finding.layer);
    let decisive =
        Answer::strictest(&found, |finding| &finding.answer).filter(|it| it.answer.decision > Disposition::Allow);
    let gravest = request.acts.iter().min_by_key(|act| std::cmp::Reverse(class(act)));
    let act = decisive.and_then(act_of).or(gravest).cloned();
    let act = act.ok_or_else(|| Code::Invalid.because("the request names no action", "pass --action"))?;
    let answer =
        decisive.or(found.last()).map_or_else(|| Error::damaged("no layer answered").into(), |it| it.answer.clone());
    Ok(Verdict { answer, layers: found, nature: policies.nature(&act.action), act, spend, asks, proposal_id: None })
}

fn standing(chain: &Chain, refs: &Refs, now: Time) -> Answer {
    let renewal = |error: Error| match chain.lease() {
        Some(lease) if matches!(error.code, Code::GrantExpired | Code::GrantRevoked | Code::GrantExhausted) => {
            Error { hint: format!("delegation run recover {}", lease.run_id), ..error }
        }
        _ => error,
    };
    match chain.holds(now).map_err(renewal).and_then(|()| chain.refs(refs)) {
        Ok(_) => Answer::allow(format_args!("{} holds until {}", chain.grant.grant_id, chain.grant.expires_at.brief())),
        Err(error) if error.code == Code::IdentityDenied && chain.revocation().is_some() => {
            Answer::deny("revoked", error)
        }
        Err(error) => error.into(),
    }
}

fn kind(act: &Act, class: Class) -> Kind {
    let program = act.program.clone().filter(|_| class == Class::Unknown);
    Kind { action: act.action.clone(), destination: act.destination.clone(), program }
}

impl Verdict {
    /// Lets people answer what was proposed. They can lift nothing else.
    pub fn consult(
        &mut self,
        request: &Request,
        now: Time,
        approvals: impl FnOnce() -> Result<Approvals>,
    ) -> Result<()> {
        if self.answer.decision != Disposition::Propose {
            return Ok(());
        }
        let Approvals { asked, allowances } = approvals()?;
        let asked = asked.as_deref();
        let in_a_loop = request.acts.iter().any(|act| {
            act.repeated
                && self.asks.iter().any(|kind| kind.destination == act.destination && kind.action == act.action)
        });
        let admits = |allowance: &&Allowance| match &allowance.kinds {
            None => asked.is_some_and(|asked| asked.proposal_id == allowance.proposal_id),
            Some(kinds) => self.asks.is_subset(kinds) && !in_a_loop,
        };
        let live = allowances.iter().filter(|allowance| now < allowance.expires_at);
        let admitted = live.filter(admits).min_by_key(|allowance| allowance.kinds.is_some());
        match (asked.filter(|asked| now < asked.expires_at), admitted) {
            (Some(Proposal { proposal_id: id, status: ProposalStatus::Rejected, .. }), _) => {
                let hint = format_args!("delegation proposal show {id}");
                let rejected = Code::GrantDenied.because(format_args!("a person rejected this request in {id}"), hint);
                self.settle(Answer::deny("rejected", rejected), Some(id));
            }
            (_, Some(Allowance { proposal_id: id, .. })) => {
                let answer = Answer::allow(format_args!("a person approved it in {id}"));
                self.settle(Answer { reason: "approved".into(), ..answer }, Some(id));
            }
            (Some(Proposal { proposal_id: id, status: ProposalStatus::Waiting, .. }), None) => self.waits_on(id),
            _ => {}
        }
        Ok(())
    }

    pub fn waits_on(&mut self, id: &ProposalId) {
        self.settle(
            Answer { hint: Some(format!("delegation proposal approve {id}")), ..self.answer.clone() },
            Some(id),
        );
    }

    pub fn settle(&mut self, answer: Answer, proposal_id: Option<&ProposalId>) {
        self.layers.push(Finding { layer: Layer::Approval, answer: answer.clone(), act: None });
        (self.answer, self.proposal_id) = (answer, proposal_id.cloned());
    }
}
