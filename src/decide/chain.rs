//! The chain from a principal down to a grant. Revoking any link ends all below it, because every use reads them all.

use crate::model::*;
use std::rc::Rc;

/// A consent with the two parties to it.
#[derive(Clone)]
pub struct Parties {
    pub consent: Rc<Consent>,
    pub agent: Rc<Agent>,
    pub principal: Rc<Principal>,
}

impl Parties {
    pub fn load(state: &impl State, consent_id: &ConsentId) -> Result<Self> {
        let consent = state.need::<Consent>(consent_id)?;
        let (agent, principal) =
            (state.need(&consent.terms.delegate_agent_id)?, state.need(&consent.terms.principal_ref)?);
        Ok(Self { consent, agent, principal })
    }

    fn revocations(&self) -> [(Option<Time>, &Option<String>); 3] {
        let Self { consent, agent, principal } = self;
        [
            (consent.revoked_at, &consent.revoked_by),
            (agent.revoked_at, &agent.revoked_by),
            (principal.revoked_at, &principal.revoked_by),
        ]
    }

    pub fn revoked_at(&self) -> Option<Time> {
        self.revocations().into_iter().filter_map(|(at, _)| at).min()
    }

    pub fn status(&self, now: Time) -> Status {
        Status::of(self.revoked_at(), self.consent.terms.expires_at, now)
    }

    pub fn hold(&self, now: Time) -> Result<()> {
        let ConsentTerms { consent_id, delegate_agent_id, expires_at, .. } = &self.consent.terms;
        let renew = format_args!("delegation consent propose --delegate-agent-id {delegate_agent_id} --approve");
        let revoked = self.consent.revoked_at.is_some();
        Code::ConsentRevoked.unless(!revoked, format_args!("consent {consent_id} was revoked"), renew)?;
        let expired = expires_at.is_some_and(|expiry| now >= expiry);
        Code::ConsentExpired.unless(!expired, format_args!("consent {consent_id} has expired"), renew)?;
        fit(&self.consent.terms, &self.agent, &self.principal)
    }
}

/// Both parties are in good standing, and each reaches as far as the consent does.
pub fn fit(consent: &ConsentTerms, agent: &Agent, principal: &Principal) -> Result<()> {
    let (agent_id, scope) = (&agent.agent_id, consent.scope);
    Code::IdentityDenied.unless(
        agent.revoked_at.is_none(),
        format_args!("agent {agent_id} was revoked"),
        "delegation agent identity register --kind user_owned --approve",
    )?;
    Code::IdentityDenied.unless(
        !agent.suspended,
        format_args!("agent {agent_id} is suspended"),
        format_args!("delegation agent identity update {agent_id} --status active --approve"),
    )?;
    Code::ConsentRevoked.unless(
        principal.revoked_at.is_none(),
        "the principal who consented was removed",
        "another principal can consent: delegation consent propose --help",
    )?;
    let reaches = |ceiling: Scope, workspace: &Option<WorkspaceId>| {
        scope <= ceiling
            && (workspace.is_none() || consent.workspace_id.is_none() || *workspace == consent.workspace_id)
    };
    Code::IdentityScopeDenied.unless(
        reaches(agent.scope_ceiling, &agent.workspace_id),
        format_args!("the consent's {scope} scope or its workspace is beyond agent {agent_id}"),
        format_args!("delegation agent identity show {agent_id}"),
    )?;
    Code::IdentityScopeDenied.unless(
        reaches(principal.scope, &principal.workspace_id),
        format_args!("the consent's {scope} scope or its workspace is beyond its principal"),
        "delegation principal whoami",
    )
}

/// A consent's allowlists. Under one that is not empty, leaving the ref out is refused like naming a wrong one.
pub fn allowlists(consent: &ConsentTerms, refs: &Refs) -> Result<()> {
    fn listed<T: PartialEq + std::fmt::Display>(
        allowed: &[T],
        given: &Option<T>,
        code: Code,
        flag: &str,
    ) -> Result<()> {
        if allowed.is_empty() || given.as_ref().is_some_and(|given| allowed.contains(given)) {
            return Ok(());
        }
        let cause = match given {
            Some(given) => format!("the consent does not allow {given}"),
            None => format!("the consent has an allowlist, so {flag} is required"),
        };
        Err(code.because(cause, format_args!("pass {flag} with one of: {}", text::list(allowed))))
    }
    listed(&consent.allowed_task_ids, &refs.task_ref, Code::TaskDenied, "--task-ref")?;
    listed(&consent.allowed_task_kinds, &refs.task_kind, Code::TaskDenied, "--task-kind")?;
    listed(&consent.allowed_flow_ids, &refs.flow_id, Code::FlowDenied, "--flow-id")
}

/// `given` with the pins that it leaves out filled in. It may not contradict one.
pub fn inherit(pins: &Refs, given: &Refs) -> Result<Refs> {
    fn one<T: Clone + PartialEq + std::fmt::Display>(
        pin: &Option<T>,
        given: &Option<T>,
        code: Code,
    ) -> Result<Option<T>> {
        match (pin, given) {
            (Some(pin), Some(given)) if pin != given => Err(code.because(
                format_args!("the grant is pinned to {pin}, not {given}"),
                "leave the flag out to use the pin, or mint a grant for this work",
            )),
            _ => Ok(pin.clone().or_else(|| given.clone())),
        }
    }
    Ok(Refs {
        task_ref: one(&pins.task_ref, &given.task_ref, Code::TaskDenied)?,
        task_kind: one(&pins.task_kind, &given.task_kind, Code::TaskDenied)?,
        run_ref: one(&pins.run_ref, &given.run_ref, Code::ChainInvalid)?,
        flow_id: one(&pins.flow_id, &given.flow_id, Code::GrantFlowMismatch)?,
        flow_version: one(&pins.flow_version, &given.flow_version, Code::GrantFlowMismatch)?,
    })
}

/// A grant with everything that it hangs from.
#[derive(Clone)]
pub struct Chain {
    pub grant: Rc<Grant>,
    pub parties: Parties,
    pub token: Option<Rc<Token>>,
}

impl Chain {
    pub fn load(state: &impl State, grant: Rc<Grant>) -> Result<Self> {
        let parties = Parties::load(state, &grant.terms.consent_id)?;
        let token = grant.token_id.as_ref().map(|id| state.need(id)).transpose()?;
        Ok(Self { grant, parties, token })
    }

    /// When and by whom the first of its links was revoked.
    pub fn revocation(&self) -> Option<(Time, Option<String>)> {
        let own = [(self.grant.revoked_at, &self.grant.revoked_by)];
        let token = self.token.iter().map(|token| (token.revoked_at, &token.revoked_by));
        let all = own.into_iter().chain(token).chain(self.parties.revocations());
        all.filter_map(|(at, by)| Some((at?, by.clone()))).min()
    }

    fn exhausted(&self) -> bool {
        (1..=self.grant.action_count).contains(&self.grant.terms.max_actions)
    }

    pub fn status(&self, now: Time) -> Status {
        match Status::of(self.revocation().map(|(at, _)| at), Some(self.grant.expires_at), now) {
            Status::Active if self.exhausted() => Status::Exhausted,
            status => status,
        }
    }

    pub fn holds(&self, now: Time) -> Result<()> {
        let Grant { grant_id, terms, revoked_at, expires_at, .. } = &*self.grant;
        let renew = format_args!("delegation grant mint --consent-id {}", terms.consent_id);
        Code::GrantRevoked.unless(revoked_at.is_none(), format_args!("grant {grant_id} was revoked"), renew)?;
        let token_stands = self.token.iter().all(|token| token.revoked_at.is_none());
        Code::GrantRevoked.unless(token_stands, format_args!("the token that minted {grant_id} was revoked"), renew)?;
        self.parties.hold(now)?;
        Code::GrantExpired.unless(
            now < *expires_at,
            format_args!("grant {grant_id} expired at {expires_at}"),
            renew,
        )?;
        let spent = format_args!("grant {grant_id} has spent its cap of {} actions", terms.max_actions);
        Code::GrantExhausted.unless(!self.exhausted(), spent, renew)
    }

    /// The refs that an action works under, once pins and allowlists have had their say.
    pub fn refs(&self, given: &Refs) -> Result<Refs> {
        let refs = inherit(&self.grant.terms.pins, given)?;
        allowlists(&self.parties.consent.terms, &refs)?;
        Ok(refs)
    }
}
