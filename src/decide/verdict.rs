//! The decision: may this request go ahead? Every layer answers, and the strictest answer holds.

use super::{
    answer::Answer,
    budget,
    chain::Chain,
    exclusions::Exclusions,
    gate::Gate,
    level::{self, LevelRules},
    policy::Policies,
    similar,
};
use crate::model::{
    Act, ActKind, Allowance, Class, Code, Disposition, IntentId, Layer, Proposal, ProposalId,
    ProposalStatus, Rating, Request, Result, Spend, Time,
};
use serde::{Deserialize, Serialize};
use std::{cmp::Reverse, collections::BTreeSet, rc::Rc};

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
    pub rating: Rating,
    /// What going ahead would spend.
    pub spend: Spend,
    /// The kinds of the acts that a person has to approve.
    pub asks: BTreeSet<ActKind>,
    /// Those acts, by their place in the request.
    asking: BTreeSet<usize>,
    pub proposal_id: Option<ProposalId>,
    /// How many uses it takes of an approval of similar actions.
    pub uses: Option<u32>,
}

/// One act of a request, with its place there and its class.
#[derive(Clone, Copy)]
struct Classed<'a> {
    index: usize,
    act: &'a Act,
    class: Class,
}

/// Asks every layer about the request.
pub fn decide(facts: &Facts, request: &Request) -> Result<Verdict> {
    let Facts {
        gate,
        chain,
        policies,
        duplicate_of,
    } = facts;
    let mut acts = Vec::new();
    for (index, act) in request.acts.iter().enumerate() {
        acts.push(Classed {
            index,
            act,
            class: policies.rating(&act.action).class,
        });
    }
    let spend = budget::spend(acts.iter().map(|it| it.class), request.cost_usd);

    let mut findings = Findings::default();
    findings.add(Layer::Gate, gate_answer(gate));
    match chain {
        Err(missing) => findings.add(Layer::Grant, Answer::deny("missing", missing.clone())),
        // A dead bearer is told why it is dead, and nothing of what the other layers hold.
        Ok(chain) if chain.check_not_dead(gate.now()).is_err() => {
            findings.add(Layer::Grant, grant_answer(chain, request, gate.now()))
        }
        Ok(chain) => {
            findings.add(Layer::Grant, grant_answer(chain, request, gate.now()));
            findings.ask_leases(chain);
            findings.add(
                Layer::Budget,
                budget::answer(chain, request, spend, duplicate_of.as_ref()),
            );
            findings.ask_exclusions(chain, policies, request, &acts)?;
            findings.ask_policies(chain, policies, request, &acts, gate.now());
            findings.ask_assets(chain, policies, &acts);
            findings.ask_levels(chain, request, &acts);
        }
    }
    findings.into_verdict(policies, &acts, spend)
}

fn gate_answer(gate: &Gate) -> Answer {
    match gate.open() {
        Ok(()) => Answer::allow("on, and not halted"),
        Err(error) => error.into(),
    }
}

fn grant_answer(chain: &Chain, request: &Request, now: Time) -> Answer {
    let Err(mut error) = chain
        .check_usable(now)
        .and_then(|()| chain.refs(&request.refs))
    else {
        let grant = &chain.grant;
        return Answer::allow(format_args!(
            "{} holds until {}",
            grant.grant_id,
            grant.expires_at.brief()
        ));
    };
    if let Some(lease) = chain.lease()
        && matches!(
            error.code,
            Code::GrantExpired | Code::GrantRevoked | Code::GrantExhausted
        )
    {
        error.hint = format!("delegation run recover {}", lease.run_id);
    }
    if error.code == Code::IdentityDenied && chain.revocation().is_some() {
        return Answer::deny("revoked", error);
    }
    error.into()
}

/// Every answer that the layers have given.
#[derive(Default)]
struct Findings(Vec<Finding>);

impl Findings {
    fn add(&mut self, layer: Layer, answer: Answer) {
        self.0.push(Finding {
            layer,
            answer,
            act: None,
        });
    }

    fn add_about(&mut self, act: &Classed, layer: Layer, answer: Answer) {
        self.0.push(Finding {
            layer,
            answer,
            act: Some(act.index),
        });
    }

    fn ask_leases(&mut self, chain: &Chain) {
        match (chain.check_leases(), chain.lease()) {
            (Err(error), _) => self.add(Layer::Run, error.into()),
            (Ok(()), Some(lease)) => {
                self.add(
                    Layer::Run,
                    Answer::allow(format_args!("the lease of {} holds", lease.run_id)),
                );
            }
            (Ok(()), None) => {}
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
            self.add_about(
                classed,
                Layer::Policy,
                policies.answer(&classed.act.action, request, now),
            );
        }
    }

    fn ask_assets(&mut self, chain: &Chain, policies: &Policies, acts: &[Classed]) {
        let scratch = policies.org.as_ref().map_or(&[][..], |org| &org.scratch);
        for classed in acts {
            let Classed { act, class, .. } = *classed;
            for (run, _) in chain
                .runs
                .iter()
                .filter(|(run, _)| run.terms.asset.is_some())
            {
                let answer =
                    level::within(&run.run_id, run.terms.asset.iter(), scratch, act, class);
                self.add_about(classed, Layer::Assets, answer);
            }
            for Chain { grant, .. } in chain.links() {
                let answer = level::within(
                    &grant.grant_id,
                    grant.terms.assets.iter(),
                    scratch,
                    act,
                    class,
                );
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
                if !declared.is_some_and(|declared| stands_in_for(declared, classed)) {
                    self.add_about(
                        classed,
                        Layer::Level,
                        rules.answer(classed.act, classed.class),
                    );
                }
            }
        }
    }

    fn into_verdict(self, policies: &Policies, acts: &[Classed], spend: Spend) -> Result<Verdict> {
        let Self(mut layers) = self;
        let act_of = |finding: &Finding| acts.get(finding.act?);
        let proposed = layers
            .iter()
            .filter(|finding| finding.answer.decision == Disposition::Propose);
        let asking: Vec<&Classed> = proposed.filter_map(act_of).collect();

        // Each layer keeps its strictest answer, and of those the one about the gravest act.
        layers.sort_by_key(|finding| {
            let class = act_of(finding).map(|it| it.class);
            (finding.layer, Reverse((finding.answer.decision, class)))
        });
        layers.dedup_by_key(|finding| finding.layer);

        let strictest = Answer::strictest(&layers, |finding| &finding.answer);
        let objection = strictest.filter(|finding| finding.answer.decision > Disposition::Allow);
        let gravest = acts.iter().min_by_key(|it| Reverse(it.class));
        let (Some(decisive), Some(about)) = (
            objection.or(layers.last()),
            objection.and_then(act_of).or(gravest),
        ) else {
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
            asking: asking.iter().map(|it| it.index).collect(),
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
        let Approvals {
            asked,
            mut allowances,
        } = approvals()?;
        allowances.retain(|allowance| now < allowance.expires_at);
        let unexpired = asked.as_deref().filter(|asked| now < asked.expires_at);
        let with_status = |status| {
            unexpired
                .filter(|asked| asked.status == status)
                .map(|asked| &asked.proposal_id)
        };
        let approves_it = |allowance: &&Allowance| {
            allowance.kinds.is_none()
                && asked
                    .as_ref()
                    .is_some_and(|asked| asked.proposal_id == allowance.proposal_id)
        };
        let asking: Vec<&Act> = self
            .asking
            .iter()
            .filter_map(|index| request.acts.get(*index))
            .collect();

        if let Some(id) = with_status(ProposalStatus::Rejected) {
            let hint = format_args!("delegation proposal show {id}");
            let rejected = Code::GrantDenied
                .because(format_args!("a person rejected this request in {id}"), hint);
            self.settle(Answer::deny("rejected", rejected), Some(id));
        } else if let Some(exact) = allowances.iter().find(approves_it) {
            self.approved_in(&exact.proposal_id);
        } else if let Some(like) = allowances
            .iter()
            .find(|it| similar::admits(it, &self.asks, &asking))
        {
            self.approved_in(&like.proposal_id);
            self.uses = Some(similar::uses(&asking));
        } else if let Some(id) = with_status(ProposalStatus::Waiting) {
            self.waits_on(id);
        }
        Ok(())
    }

    fn approved_in(&mut self, id: &ProposalId) {
        let answer = Answer::allow(format_args!("a person approved it in {id}"));
        self.settle(
            Answer {
                reason: "approved".into(),
                ..answer
            },
            Some(id),
        );
    }

    pub fn waits_on(&mut self, id: &ProposalId) {
        let hint = Some(format!("delegation proposal approve {id}"));
        self.settle(
            Answer {
                hint,
                ..self.answer.clone()
            },
            Some(id),
        );
    }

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
