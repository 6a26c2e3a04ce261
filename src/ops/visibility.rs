//! Which records a viewer may see. A record that is hidden is answered exactly like one that does not exist.

use super::{callers::Viewer, context::Cx};
use crate::{
    decide::{approval::Approvers, chain::Chain, quorum::Quorums, rule_reach},
    ledger::Selection,
    model::{
        Agent, AgentId, AgentKind, Code, Consent, ConsentId, Error, Grant, GrantId, Principal,
        PrincipalRef, Proposal, ProposalId, Result, Rule, RuleId, Run, RunId, Scope, State, Tag,
        Terms, Token, TokenId,
    },
};
use std::sync::Arc;

/// The agent, if the viewer may see it.
pub fn find_agent(cx: &Cx, viewer: &Viewer, id: &AgentId) -> Result<Arc<Agent>> {
    let agent = cx.tx.get::<Agent>(id)?;
    agent
        .filter(|agent| sees_agent(viewer, agent))
        .ok_or_else(no_such_agent)
}

/// The agent, if the viewer may change it.
pub fn find_own_agent(cx: &Cx, viewer: &Viewer, id: &AgentId) -> Result<Arc<Agent>> {
    let agent = cx.tx.get::<Agent>(id)?;
    agent
        .filter(|agent| owns_agent(viewer, agent))
        .ok_or_else(no_such_agent)
}

/// Beside their own agents, a principal sees the shared ones that they could consent to. A bearer sees its own.
pub fn sees_agent(viewer: &Viewer, agent: &Agent) -> bool {
    match viewer {
        Viewer::Local(_) => true,
        Viewer::Token(_, principal) => owns_agent(viewer, agent) || could_consent(principal, agent),
        Viewer::Bearer(chain) => chain.parties.agent.agent_id == agent.agent_id,
    }
}

fn owns_agent(viewer: &Viewer, agent: &Agent) -> bool {
    match &agent.owner {
        Some(owner) => viewer.owns(owner),
        None => viewer.sees_all(),
    }
}

fn could_consent(principal: &Principal, agent: &Agent) -> bool {
    let is_shared = agent.kind != AgentKind::UserOwned;
    let is_in_their_workspace =
        agent.workspace_id.is_none() || agent.workspace_id == principal.workspace_id;
    let reaches_every_workspace = principal.scope == Scope::Org && principal.workspace_id.is_none();
    is_shared && (is_in_their_workspace || reaches_every_workspace)
}

fn no_such_agent() -> Error {
    Code::UnknownAgent.because("no such agent", "delegation agent identity list")
}

/// The consent, if the viewer may see it.
pub fn find_consent(cx: &Cx, viewer: &Viewer, id: &ConsentId) -> Result<Arc<Consent>> {
    let consent = cx.tx.get::<Consent>(id)?;
    consent
        .filter(|consent| sees_consent(viewer, consent))
        .ok_or_else(no_such_consent)
}

/// The consent, if the viewer may revoke it.
pub fn find_own_consent(cx: &Cx, viewer: &Viewer, id: &ConsentId) -> Result<Arc<Consent>> {
    let consent = cx.tx.get::<Consent>(id)?;
    consent
        .filter(|consent| viewer.owns(&consent.terms.principal_ref))
        .ok_or_else(no_such_consent)
}

/// A principal sees their own consents, and a bearer the one that it was minted under.
pub fn sees_consent(viewer: &Viewer, consent: &Consent) -> bool {
    match viewer {
        Viewer::Bearer(chain) => chain.grant.terms.consent_id == consent.terms.consent_id,
        Viewer::Local(_) | Viewer::Token(..) => viewer.owns(&consent.terms.principal_ref),
    }
}

/// The error for a consent that is hidden or missing.
pub fn no_such_consent() -> Error {
    Code::UnknownConsent.because("no such consent", "delegation consent list")
}

/// The grant's chain, if the viewer may see and revoke it.
pub fn find_grant(cx: &Cx, viewer: &Viewer, id: &GrantId) -> Result<Chain> {
    if cx.tx.get::<Grant>(id)?.is_some() {
        let chain = Chain::load(cx.tx, id)?;
        if viewer.owns_grant(&chain) {
            return Ok(chain);
        }
    }
    Err(Code::UnknownGrant.because("no such grant", "delegation grant list"))
}

/// The run, if the viewer may see it.
pub fn find_run(cx: &Cx, viewer: &Viewer, id: &RunId) -> Result<Arc<Run>> {
    match cx.tx.get::<Run>(id)? {
        Some(run) if sees_run(cx, viewer, &run)? => Ok(run),
        _ => Err(Code::UnknownRun.because("no such run", "delegation run list")),
    }
}

/// A run is seen by whoever owns its grant, and by any bearer that works in it.
pub fn sees_run(cx: &Cx, viewer: &Viewer, run: &Run) -> Result<bool> {
    if let Viewer::Bearer(own) = viewer
        && own.works_in(&run.run_id)
    {
        return Ok(true);
    }
    Ok(viewer.owns_grant(&Chain::load(cx.tx, &run.grant_id)?))
}

/// The proposal, if the viewer may see and reject it.
pub fn find_proposal(cx: &Cx, viewer: &Viewer, id: &ProposalId) -> Result<Arc<Proposal>> {
    match cx.tx.get::<Proposal>(id)? {
        Some(proposal) if sees_proposal(cx, viewer, &proposal)? => Ok(proposal),
        _ => Err(Code::UnknownProposal.because("no such proposal", "delegation proposal list")),
    }
}

/// The waiting proposal that would create the record `subject_id`, if the viewer may see one.
pub fn waiting_proposal_for(
    cx: &Cx,
    viewer: &Viewer,
    subject_id: &str,
) -> Result<Option<ProposalId>> {
    for proposal in cx.tx.all::<Proposal>(Selection::Waiting)? {
        if proposal.subject_id.as_deref() == Some(subject_id)
            && sees_proposal(cx, viewer, &proposal)?
        {
            return Ok(Some(proposal.proposal_id));
        }
    }
    Ok(None)
}

/// A proposal is seen by whoever filed it, whoever it is for, and whoever can approve it.
pub fn sees_proposal(cx: &Cx, viewer: &Viewer, proposal: &Proposal) -> Result<bool> {
    if viewer.sees_all() || viewer.attribution().by == proposal.filed_by {
        return Ok(true);
    }
    // A bearer owns its sub-grants, so it sees what they ask for.
    if let Viewer::Bearer(_) = viewer
        && let Terms::Action { grant_id, .. } = &proposal.terms
    {
        return Ok(viewer.owns_grant(&Chain::load(cx.tx, grant_id)?));
    }
    let Viewer::Token(_, principal) = viewer else {
        return Ok(false);
    };
    let subject = proposal.terms.subject().principal_ref;
    let is_for_them = subject.as_ref() == Some(&principal.principal_ref);
    let mut signatures = proposal.signatures.iter();
    if is_for_them || signatures.any(|signature| signature.by == principal.principal_ref) {
        return Ok(true);
    }
    let quorums = Quorums::now(cx.tx, proposal)?;
    Ok(quorums.include(&principal.principal_ref)
        || Approvers::of(cx.tx, &proposal.terms)?.include(principal))
}

/// The standing rule, if the viewer may revoke it.
pub fn find_own_rule(cx: &Cx, viewer: &Viewer, id: &RuleId) -> Result<Arc<Rule>> {
    match cx.tx.get::<Rule>(id)? {
        Some(rule) if owns_rule(viewer, &rule) => Ok(rule),
        _ => Err(Code::UnknownRule.because("no such rule", "delegation rule list")),
    }
}

/// A rule is seen by whoever owns it, and by a bearer that it reaches.
pub fn sees_rule(cx: &Cx, viewer: &Viewer, rule: &Rule) -> Result<bool> {
    match viewer {
        Viewer::Bearer(chain) => rule_reach::reaches(cx.tx, rule, chain, cx.now),
        Viewer::Local(_) | Viewer::Token(..) => Ok(owns_rule(viewer, rule)),
    }
}

/// A rule is its principal's, and its signer's.
pub fn owns_rule(viewer: &Viewer, rule: &Rule) -> bool {
    viewer.owns(&rule.terms.principal_ref) || viewer.owns(&rule.signed_by)
}

/// The token, if the viewer may see and revoke it.
pub fn find_token(cx: &Cx, viewer: &Viewer, id: &TokenId) -> Result<Arc<Token>> {
    match cx.tx.get::<Token>(id)? {
        Some(token) if viewer.owns(&token.principal_ref) => Ok(token),
        _ => Err(Code::UnknownToken.because("no such token", "delegation principal tokens")),
    }
}

/// Refuses unless the principal exists and the viewer owns their records.
pub fn check_owns_principal(cx: &Cx, viewer: &Viewer, principal_ref: &PrincipalRef) -> Result<()> {
    match cx.tx.get::<Principal>(principal_ref)? {
        Some(_) if viewer.owns(principal_ref) => Ok(()),
        _ => Err(no_such_principal()),
    }
}

/// Refuses unless the principal exists and the viewer may see them.
pub fn check_sees_principal(cx: &Cx, viewer: &Viewer, principal_ref: &PrincipalRef) -> Result<()> {
    match cx.tx.get::<Principal>(principal_ref)? {
        Some(_) if sees_principal(viewer, principal_ref) => Ok(()),
        _ => Err(no_such_principal()),
    }
}

/// A principal is seen by whoever owns their records, and by a bearer that acts for them.
pub fn sees_principal(viewer: &Viewer, principal_ref: &PrincipalRef) -> bool {
    viewer.owns(principal_ref) || viewer.principal_ref() == Some(principal_ref)
}

/// The error for a principal who is hidden or missing.
pub fn no_such_principal() -> Error {
    Code::UnknownPrincipal.because("no such principal", "delegation principal list")
}

/// The tag that an entry must have for the viewer to read it. None if they may read every entry.
pub fn required_tag(viewer: &Viewer) -> Option<(Tag, &str)> {
    match viewer {
        Viewer::Local(_) => None,
        Viewer::Token(..) if viewer.sees_all() => None,
        Viewer::Token(_, principal) => Some((Tag::Principal, &principal.principal_ref)),
        Viewer::Bearer(chain) => Some((Tag::Grant, &chain.grant.grant_id)),
    }
}
