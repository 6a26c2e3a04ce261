//! The one standing rule that can be made from a waiting action. A signer chooses only how long it lasts.

use super::{policy::Policies, rule_bounds, similar};
use crate::model::{
    AbsolutePath, Act, ActKind, Class, Code, Error, Grant, MAX_RULE_SECONDS, Program, Proposal,
    ProposalId, ProposalStatus, RequestRecord, Result, RuleId, RuleTerms, State, Terms,
};
use std::collections::BTreeSet;

/// The terms of the rule that this proposal can have, at their longest. The error says why it can have none.
pub fn draft(state: &impl State, proposal: &Proposal) -> Result<RuleTerms> {
    let like = &proposal.proposal_id;
    let Terms::Action {
        grant_id,
        principal_ref,
        asks,
        request,
        ..
    } = &proposal.terms
    else {
        return Err(not_a_waiting_action(like));
    };
    if proposal.status != ProposalStatus::Waiting {
        return Err(not_a_waiting_action(like));
    }
    let grant = state.need::<Grant>(grant_id)?;
    let policies = Policies::load(state, Some(principal_ref))?;
    let Parts { asking, programs } = Parts::of(like, request, asks, &policies)?;
    let (Some(kind), 1) = (asks.first(), asks.len()) else {
        let why = "it asks about several things, and a rule is for one";
        return Err(no_rule(like, why));
    };
    let Some(asset) = asset_of(&grant, &asking) else {
        return Err(no_rule(
            like,
            "it does not happen in one asset of its grant",
        ));
    };
    Ok(RuleTerms {
        rule_id: RuleId::made_from(like),
        like: like.clone(),
        grant_id: grant_id.clone(),
        principal_ref: principal_ref.clone(),
        consent_id: grant.terms.consent_id.clone(),
        agent_id: grant.terms.actor_agent_id.clone(),
        asset: asset.clone(),
        kind: kind.clone(),
        programs,
        ttl_seconds: MAX_RULE_SECONDS,
    })
}

/// What a rule takes from a request.
struct Parts<'a> {
    asking: Vec<&'a Act>,
    /// The unknown programs that did not ask, as when a declared action stands in for them.
    programs: BTreeSet<Program>,
}

impl<'a> Parts<'a> {
    fn of(
        like: &ProposalId,
        request: &'a RequestRecord,
        asks: &BTreeSet<ActKind>,
        policies: &Policies,
    ) -> Result<Self> {
        if rule_bounds::costs_money(request.cost_usd) {
            return Err(no_rule(like, "it spends money"));
        }
        let mut asking = Vec::new();
        let mut programs = BTreeSet::new();
        for act in &request.acts {
            let class = policies.rating(&act.action).class;
            if asks.contains(&similar::kind_of(act, class)) {
                if let Some(why) = rule_bounds::why_never(act, class) {
                    return Err(no_rule(like, why));
                }
                asking.push(act);
            } else if class == Class::Unknown {
                let Some(program) = &act.program else {
                    return Err(no_rule(like, "its program cannot be told"));
                };
                programs.insert(program.clone());
            }
        }
        if asking.is_empty() {
            return Err(no_rule(like, "the policy has changed since it asked"));
        }
        Ok(Self { asking, programs })
    }
}

/// The narrowest asset that holds all the acts. An act with no path is held only by a grant's sole asset.
fn asset_of<'a>(grant: &'a Grant, acts: &[&Act]) -> Option<&'a AbsolutePath> {
    let assets = &grant.terms.assets;
    let holds = |asset: &AbsolutePath, act: &Act| match act.path {
        Some(_) => act.is_in(asset),
        None => assets.len() == 1,
    };
    assets
        .iter()
        .filter(|asset| acts.iter().all(|act| holds(asset, act)))
        .max_by_key(|asset| asset.len())
}

/// Refuses terms that are not the draft of their waiting action, or that last too long.
pub fn check(state: &impl State, terms: &RuleTerms) -> Result<()> {
    let like = &terms.like;
    check_length(terms.ttl_seconds)?;
    let Some(proposal) = state.get::<Proposal>(like)? else {
        return Err(not_a_waiting_action(like));
    };
    let expected = RuleTerms {
        ttl_seconds: terms.ttl_seconds,
        ..draft(state, &proposal)?
    };
    Code::Invalid.unless(
        *terms == expected,
        format_args!("these are not the terms of the rule that {like} can have"),
        format_args!("delegation proposal approve {like} --always"),
    )
}

/// Refuses a rule that lasts no time, or more than 30 days.
pub fn check_length(ttl_seconds: u64) -> Result<()> {
    Code::Invalid.unless(
        ttl_seconds > 0 && ttl_seconds <= MAX_RULE_SECONDS,
        "a standing rule lasts from 1s to 30d",
        "pass --for 30d, or less",
    )
}

/// The refusal of a rule for a proposal that is settled, or is not about an action.
pub fn not_a_waiting_action(like: &ProposalId) -> Error {
    Code::ProposalClosed.because(
        format_args!("{like} is not a waiting action, so it can have no standing rule"),
        "delegation proposal list",
    )
}

fn no_rule(like: &ProposalId, why: &str) -> Error {
    Code::Invalid.because(
        format_args!("no standing rule can cover this: {why}"),
        format_args!("delegation proposal approve {like}"),
    )
}
