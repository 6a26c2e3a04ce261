//! A consent and the two parties to it: the principal who gave it, and the agent who received it.

use crate::model::{
    Agent, Code, Consent, ConsentId, ConsentTerms, Principal, Proposal, Result, Revocable, Scope,
    State, Status, Time, WorkspaceId,
};
use std::sync::Arc;

/// A consent with the two parties to it.
#[derive(Clone)]
pub struct Parties {
    pub consent: Arc<Consent>,
    pub agent: Arc<Agent>,
    pub principal: Arc<Principal>,
}

impl Parties {
    /// Reads a consent that is known to exist, with its agent and its principal.
    pub fn load(state: &impl State, consent_id: &ConsentId) -> Result<Self> {
        let consent = state.need::<Consent>(consent_id)?;
        let agent: Arc<Agent> = state.need(&consent.terms.delegate_agent_id)?;
        let principal = state.need(&consent.terms.principal_ref)?;
        Ok(Self {
            consent: ended_by_handover(state, consent, &agent)?,
            agent,
            principal,
        })
    }

    /// When and by whom each of the three was revoked, if it was.
    pub(super) fn revocations(&self) -> impl Iterator<Item = (Time, Option<String>)> {
        let each = [
            self.consent.revocation(),
            self.agent.revocation(),
            self.principal.revocation(),
        ];
        each.into_iter().flatten()
    }

    /// When the first of the three was revoked, which ended the consent.
    pub fn revoked_at(&self) -> Option<Time> {
        self.revocations().map(|(at, _)| at).min()
    }

    /// The consent's status, which counts a revoked party as a revoked consent.
    pub fn status(&self, now: Time) -> Status {
        Status::of(self.revoked_at(), self.consent.terms.expires_at, now)
    }

    /// Refuses a consent that cannot be relied on now, and says why.
    pub fn check_in_force(&self, now: Time) -> Result<()> {
        let terms = &self.consent.terms;
        let consent_id = &terms.consent_id;
        let renew = format_args!(
            "delegation consent propose --delegate-agent-id {} --approve",
            terms.delegate_agent_id
        );
        if self.consent.is_revoked() {
            let cause = format!("consent {consent_id} was revoked");
            return Err(Code::ConsentRevoked.because(cause, renew));
        }
        if terms.expires_at.is_some_and(|expiry| now >= expiry) {
            let cause = format!("consent {consent_id} has expired");
            return Err(Code::ConsentExpired.because(cause, renew));
        }
        check_can_be_parties(terms, &self.agent, &self.principal)
    }
}

/// The consent, which counts as revoked if its principal has handed the agent over since giving it.
fn ended_by_handover(
    state: &impl State,
    mut consent: Arc<Consent>,
    agent: &Agent,
) -> Result<Arc<Consent>> {
    for handover in &agent.handovers {
        if handover.from != consent.terms.principal_ref {
            continue;
        }
        // Entries are compared by number, because a reset of the clock can put their times out of order.
        let given_in = state.need::<Proposal>(&consent.proposal_id)?.settled_seq;
        if given_in < Some(handover.seq) && !consent.is_revoked() {
            Arc::make_mut(&mut consent).set_revoked(&handover.by, handover.at);
        }
    }
    Ok(consent)
}

/// Refuses unless both parties are active, and each reaches as far as the consent does.
pub fn check_can_be_parties(
    consent: &ConsentTerms,
    agent: &Agent,
    principal: &Principal,
) -> Result<()> {
    let agent_id = &agent.agent_id;
    let scope = consent.scope;
    if agent.is_revoked() {
        return Err(Code::IdentityDenied.because(
            format_args!("agent {agent_id} was revoked"),
            "delegation agent identity register --kind user_owned --approve",
        ));
    }
    if agent.suspended {
        return Err(Code::IdentityDenied.because(
            format_args!("agent {agent_id} is suspended"),
            format_args!("delegation agent identity update {agent_id} --status active --approve"),
        ));
    }
    if principal.is_revoked() {
        return Err(Code::ConsentRevoked.because(
            "the principal who consented was removed",
            "another principal can consent: delegation consent propose --help",
        ));
    }
    if is_beyond(consent, agent.scope_ceiling, agent.workspace_id.as_ref()) {
        return Err(Code::IdentityScopeDenied.because(
            format_args!("the consent's {scope} scope or its workspace is beyond agent {agent_id}"),
            format_args!("delegation agent identity show {agent_id}"),
        ));
    }
    if is_beyond(consent, principal.scope, principal.workspace_id.as_ref()) {
        return Err(Code::IdentityScopeDenied.because(
            format_args!("the consent's {scope} scope or its workspace is beyond its principal"),
            "delegation principal whoami",
        ));
    }
    Ok(())
}

/// Whether a consent goes beyond a party that has this scope and workspace.
fn is_beyond(consent: &ConsentTerms, ceiling: Scope, workspace: Option<&WorkspaceId>) -> bool {
    let in_another_workspace = match (&consent.workspace_id, workspace) {
        (Some(wanted), Some(own)) => wanted != own,
        (None, _) | (_, None) => false,
    };
    consent.scope > ceiling || in_another_workspace
}
