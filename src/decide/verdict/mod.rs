//! The decision: may this request go ahead? Every layer answers, and the strictest answer holds.

mod approvals;

pub use approvals::Approvals;

use super::{
    answer::Answer, assets, budget, chain::Chain, containment, exclusions::Exclusions, gate::Gate,
    level::LevelRules, limits, policy::Policies, quorum, rule_bounds::Classed, similar,
};
use crate::model::{
    Act, ActKind, Class, Code, Disposition, Error, IntentId, Layer, ProposalId, Rating, Request,
    Result, RuleUses, Spend, Time, Usd,
};
use serde::{Deserialize, Serialize};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

/// All that a decision depends on, besides the request.
pub struct Facts {
    pub gate: Gate,
    /// The bearer's grant, or why there is none.
    pub chain: Result<Chain>,
    pub policies: Policies,
    /// The intent that first used the request's idempotency key.
    pub duplicate_of: Option<IntentId>,
    /// What the principal's agents have spent today. It matters only to a request that has a cost.
    pub spent_today: Usd,
}

/// One layer's answer.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Finding {
    pub layer: Layer,
    #[serde(flatten)]
    pub answer: Answer,
    /// Which of the request's acts it is about.
    #[serde(skip)]
    act: Option<usize>,
}

impl Finding {
    fn about<'a>(&self, acts: &[Classed<'a>]) -> Option<Classed<'a>> {
        acts.get(self.act?).copied()
    }
}

/// The decision about a request, with each layer's part in it.
#[must_use]
#[derive(Debug)]
pub struct Verdict {
    /// The strictest answer, or else what a person said.
    pub answer: Answer,
    /// Each layer's answer, in the order that picks the reason.
    pub layers: Vec<Finding>,
    /// The act that decided it, or else the gravest.
    pub act: Act,
    pub rating: Rating,
    /// What going ahead would spend.
    pub spend: Spend,
    /// The kinds of the acts that a person has to approve.
    pub asks: BTreeSet<ActKind>,
    /// Those acts, by their place in the request, with their classes.
    asking: BTreeMap<usize, Class>,
    /// The acts that a level would have stopped, had the declared action not stood in for them.
    passed_over: BTreeMap<usize, Class>,
    /// The standing rules that admitted it.
    pub rules: RuleUses,
    /// The proposal that it waits on, or that admitted or refused it.
    pub proposal_id: Option<ProposalId>,
    /// How many uses it takes of an approval of similar actions.
    pub uses: Option<u32>,
}

/// Asks each layer about the request, in the order of the table in `docs/policy.md`.
///
/// The table's last layer, approval, is `Verdict::consult`. It is asked only if these propose.
pub fn decide(facts: &Facts, request: &Request) -> Result<Verdict> {
    let policies = &facts.policies;
    let now = facts.gate.now();
    let acts = with_classes(request, policies);
    let spend = budget::spend_of(&request.acts, request.cost_usd, policies);
    let mut findings = Findings::default();

    findings.ask_gate(&facts.gate);
    findings.ask_grant(&facts.chain, request, now);
    // The grant layer has denied a missing or dead bearer, which is told nothing of what the other layers hold.
    if let Ok(chain) = &facts.chain
        && chain.check_not_dead(now).is_ok()
    {
        findings.ask_runs(chain);
        findings.ask_budgets(chain, request, spend, facts.duplicate_of.as_ref());
        findings.ask_limits(chain, facts, request, spend);
        findings.ask_exclusions(chain, policies, request, &acts)?;
        findings.ask_policies(chain, policies, request, &acts, now);
        findings.ask_assets(chain, policies, &acts);
        findings.ask_levels(chain, request, &acts);
        findings.ask_quorums(chain, policies, &acts);
    }
    findings.into_verdict(policies, &acts, spend)
}

fn with_classes<'a>(request: &'a Request, policies: &Policies) -> Vec<Classed<'a>> {
    let mut acts = Vec::new();
    for (index, act) in request.acts.iter().enumerate() {
        let class = containment::judged_class(act, policies.rating(&act.action).class);
        acts.push(Classed { index, act, class });
    }
    acts
}

/// The grant layer's denial, for an error that the chain gave.
fn grant_denial(chain: &Chain, mut error: Error) -> Answer {
    // A run can go on under a new grant, which is a better next step than a plain mint.
    let grant_has_ended = matches!(
        error.code,
        Code::GrantExpired | Code::GrantRevoked | Code::GrantExhausted
    );
    if grant_has_ended && let Some(lease) = chain.lease() {
        error.hint = format!("delegation run recover {}", lease.run_id);
    }
    // A revoked agent has the code of a suspended one, but not its reason.
    if error.code == Code::IdentityDenied && chain.revocation().is_some() {
        return Answer::deny("revoked", error);
    }
    Answer::from(error)
}

fn grant_answer(chain: &Chain, request: &Request, now: Time) -> Answer {
    if let Err(error) = chain.check_usable(now) {
        return grant_denial(chain, error);
    }
    if let Err(error) = chain.refs(&request.refs) {
        return grant_denial(chain, error);
    }
    let until = chain.grant.expires_at.brief();
    Answer::allow(format_args!("{} holds until {until}", chain.grant.grant_id))
}

/// Every answer that the layers have given.
#[derive(Default)]
struct Findings {
    all: Vec<Finding>,
    /// As in `Verdict`.
    passed_over: BTreeMap<usize, Class>,
}

impl Findings {
    fn add(&mut self, layer: Layer, answer: Answer) {
        self.all.push(Finding {
            layer,
            answer,
            act: None,
        });
    }

    fn add_about(&mut self, act: &Classed, layer: Layer, mut answer: Answer) {
        // One act is one question, and the door puts it when the real effect is known.
        if answer.decision == Disposition::Propose && containment::is_left_to_a_door(act.act) {
            answer = Answer::allow("a door of the box decides it when it happens");
        }
        self.all.push(Finding {
            layer,
            answer,
            act: Some(act.index),
        });
    }

    fn ask_gate(&mut self, gate: &Gate) {
        let answer = match gate.open() {
            Ok(()) => Answer::allow("on, and not halted"),
            Err(error) => Answer::from(error),
        };
        self.add(Layer::Gate, answer);
    }

    fn ask_grant(&mut self, chain: &Result<Chain>, request: &Request, now: Time) {
        let answer = match chain {
            Ok(chain) => grant_answer(chain, request, now),
            Err(missing) => Answer::deny("missing", missing.clone()),
        };
        self.add(Layer::Grant, answer);
    }

    /// Outside a run, this layer has nothing to say.
    fn ask_runs(&mut self, chain: &Chain) {
        if let Err(error) = chain.check_leases() {
            self.add(Layer::Run, Answer::from(error));
        } else if let Some(lease) = chain.lease() {
            let answer = Answer::allow(format_args!("the lease of {} holds", lease.run_id));
            self.add(Layer::Run, answer);
        }
    }

    fn ask_budgets(
        &mut self,
        chain: &Chain,
        request: &Request,
        spend: Spend,
        duplicate_of: Option<&IntentId>,
    ) {
        let answer = budget::answer(chain, request, spend, duplicate_of);
        self.add(Layer::Budget, answer);
    }

    /// The limits on cost answer in the budget layer, and the one on levels in the policy layer.
    fn ask_limits(&mut self, chain: &Chain, facts: &Facts, request: &Request, spend: Spend) {
        let policies = &facts.policies;
        if let Some(denial) =
            limits::cost_denial(policies, &request.acts, spend.cost_usd, facts.spent_today)
        {
            self.add(Layer::Budget, denial);
        }
        if let Err(refusal) = limits::check_levels(chain, policies) {
            self.add(Layer::Policy, refusal.into());
        }
    }

    fn ask_exclusions(
        &mut self,
        chain: &Chain,
        policies: &Policies,
        request: &Request,
        acts: &[Classed],
    ) -> Result<()> {
        let exclusions = Exclusions::of(chain, policies);
        let excluder = exclusions.compile(&request.homes);
        excluder.check_work(&request.acts)?;
        for classed in acts {
            self.add_about(classed, Layer::Exclusions, excluder.answer(classed.act));
        }
        Ok(())
    }

    fn ask_policies(
        &mut self,
        chain: &Chain,
        policies: &Policies,
        request: &Request,
        acts: &[Classed],
        now: Time,
    ) {
        for link in chain.links() {
            if let Err(refusal) = policies.accept(&link.parties.agent) {
                self.add(Layer::Policy, refusal.into());
            }
        }
        for classed in acts {
            let answer = policies.answer(&classed.act.action, request, now);
            self.add_about(classed, Layer::Policy, answer);
        }
    }

    /// An act has to lie within each run that has an asset, and within each grant of the chain.
    fn ask_assets(&mut self, chain: &Chain, policies: &Policies, acts: &[Classed]) {
        let scratch = match &policies.org {
            Some(org) => org.scratch.as_slice(),
            None => &[],
        };
        let is_in_run = !chain.runs.is_empty();
        let owners = assets::owners(chain);
        for classed in acts {
            for owner in &owners {
                let answer = assets::answer(owner, scratch, classed.act, classed.class, is_in_run);
                self.add_about(classed, Layer::Assets, answer);
            }
        }
    }

    /// This is the only layer that passes over an act, and only over one that the declared action stands in for.
    fn ask_levels(&mut self, chain: &Chain, request: &Request, acts: &[Classed]) {
        let declared = acts
            .iter()
            .find(|it| Some(&it.act.action) == request.declared.as_ref());
        for link in chain.links() {
            let rules = LevelRules::of(&link.grant);
            for classed in acts {
                let answer = rules.answer(classed.act, classed.class);
                if declared.is_some_and(|declared| stands_in_for(declared, classed)) {
                    if answer.decision != Disposition::Allow {
                        self.passed_over.insert(classed.index, classed.class);
                    }
                    continue;
                }
                self.add_about(classed, Layer::Level, answer);
            }
        }
    }

    /// This layer has something to say only about an act that an approval rule binds.
    fn ask_quorums(&mut self, chain: &Chain, policies: &Policies, acts: &[Classed]) {
        let Some(org) = &policies.org else { return };
        for classed in acts {
            let action = &classed.act.action;
            for bound in quorum::binding_act(org, classed.act) {
                let answer =
                    if bound.is_met_by_grant(chain, classed.act, policies.rating(action).class) {
                        Answer::allow(format_args!(
                            "its grant names {action}, and was signed by {bound}"
                        ))
                    } else {
                        Answer::propose(format_args!("{action} takes {bound}"))
                    };
                self.add_about(classed, Layer::Quorum, answer);
            }
        }
    }

    /// The acts about which some layer proposes.
    fn asking<'a>(&self, acts: &[Classed<'a>]) -> Vec<Classed<'a>> {
        let proposed = self
            .all
            .iter()
            .filter(|it| it.answer.decision == Disposition::Propose);
        proposed.filter_map(|finding| finding.about(acts)).collect()
    }

    /// Each layer keeps its strictest answer, and of those the one about the gravest act.
    fn one_for_each_layer(self, acts: &[Classed]) -> Vec<Finding> {
        let mut findings = self.all;
        findings.sort_by_key(|finding| {
            let class = finding.about(acts).map(|it| it.class);
            (
                finding.layer,
                Reverse(finding.answer.decision),
                Reverse(class),
            )
        });
        findings.dedup_by_key(|finding| finding.layer);
        findings
    }

    fn into_verdict(self, policies: &Policies, acts: &[Classed], spend: Spend) -> Result<Verdict> {
        let mut asking = self.asking(acts);
        // An approval of one unknown program is for that program alone, in a box as outside.
        for classed in asking
            .iter_mut()
            .filter(|it| containment::is_boxed_program(it.act))
        {
            classed.class = Class::Unknown;
        }
        let passed_over = self.passed_over.clone();
        let layers = self.one_for_each_layer(acts);

        let strictest = Answer::strictest(&layers, |finding| &finding.answer);
        let objection = strictest.filter(|finding| finding.answer.decision != Disposition::Allow);
        // Where no layer objects, the last one says why the request is allowed.
        let decisive = objection.or(layers.last());
        let objected_to = objection.and_then(|finding| finding.about(acts));
        // An act that is left to a door gets an entry of its own there.
        let gravity = |it: &Classed| (containment::charged_class(it.act, it.class), it.class);
        let first_gravest = acts.iter().copied().min_by_key(|it| Reverse(gravity(it)));
        let (Some(decisive), Some(about)) = (decisive, objected_to.or(first_gravest)) else {
            return Err(Code::Invalid.because("the request names no action", "pass --action"));
        };
        Ok(Verdict {
            answer: decisive.answer.clone(),
            act: about.act.clone(),
            rating: policies.rating(&about.act.action),
            spend,
            asks: asking
                .iter()
                .map(|it| similar::kind_of(it.act, it.class))
                .collect(),
            asking: asking.iter().map(|it| (it.index, it.class)).collect(),
            passed_over,
            rules: RuleUses::new(),
            proposal_id: None,
            uses: None,
            layers,
        })
    }
}

/// A declared action that is graver than local work is one that the grant names or a person will approve. The level
/// is then not asked about the reads, local work and unknown programs by which the command carries it out.
fn stands_in_for(declared: &Classed, other: &Classed) -> bool {
    declared.class > Class::Local
        && other.act.action != declared.act.action
        && matches!(other.class, Class::Read | Class::Local | Class::Unknown)
}
