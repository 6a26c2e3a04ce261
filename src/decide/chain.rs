//! The chain from a principal down to a grant. Revoking any link ends all below it, because every use reads them all.

use super::runs;
use crate::model::{
    Agent, Code, Consent, ConsentId, ConsentTerms, Error, Grant, GrantId, InRun, Lease, Principal,
    ProposalId, Result, Run, RunId, Scope, State, Status, TaskRefs, Time, Token, WorkspaceId, text,
};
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
        let (agent, principal) = (
            state.need(&consent.terms.delegate_agent_id)?,
            state.need(&consent.terms.principal_ref)?,
        );
        Ok(Self {
            consent,
            agent,
            principal,
        })
    }

    fn revocations(&self) -> [(Option<Time>, &Option<String>); 3] {
        let Self {
            consent,
            agent,
            principal,
        } = self;
        [
            (consent.revoked_at, &consent.revoked_by),
            (agent.revoked_at, &agent.revoked_by),
            (principal.revoked_at, &principal.revoked_by),
        ]
    }

    pub fn revoked_at(&self) -> Option<Time> {
        self.revocations()
            .into_iter()
            .filter_map(|(at, _)| at)
            .min()
    }

    pub fn status(&self, now: Time) -> Status {
        Status::of(self.revoked_at(), self.consent.terms.expires_at, now)
    }

    pub fn check_in_force(&self, now: Time) -> Result<()> {
        let ConsentTerms {
            consent_id,
            delegate_agent_id,
            expires_at,
            ..
        } = &self.consent.terms;
        let renew = format_args!(
            "delegation consent propose --delegate-agent-id {delegate_agent_id} --approve"
        );
        let revoked = self.consent.revoked_at.is_some();
        Code::ConsentRevoked.unless(
            !revoked,
            format_args!("consent {consent_id} was revoked"),
            renew,
        )?;
        let expired = expires_at.is_some_and(|expiry| now >= expiry);
        Code::ConsentExpired.unless(
            !expired,
            format_args!("consent {consent_id} has expired"),
            renew,
        )?;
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
            && (workspace.is_none()
                || consent.workspace_id.is_none()
                || *workspace == consent.workspace_id)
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

/// What a consent's allowlists are asked about.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// A grant or a run, which may serve several kinds of task and so need not name one.
    Preparing,
    /// An action or a recorded step.
    Step,
}

/// A consent's allowlists. Under one that is not empty, leaving the ref out is refused like naming a wrong one.
pub fn allowlists(consent: &ConsentTerms, refs: &TaskRefs, stage: Stage) -> Result<()> {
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
        Err(code.because(
            cause,
            format_args!("pass {flag} with one of: {}", text::list(allowed)),
        ))
    }
    listed(
        &consent.allowed_task_ids,
        &refs.task_ref,
        Code::TaskDenied,
        "--task-ref",
    )?;
    if refs.task_kind.is_some() || stage == Stage::Step {
        listed(
            &consent.allowed_task_kinds,
            &refs.task_kind,
            Code::TaskDenied,
            "--task-kind",
        )?;
    }
    listed(
        &consent.allowed_flow_ids,
        &refs.flow_id,
        Code::FlowDenied,
        "--flow-id",
    )
}

/// `given` with the pins that it leaves out filled in. It may not contradict one.
pub fn inherit(pins: &TaskRefs, given: &TaskRefs) -> Result<TaskRefs> {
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
    Ok(TaskRefs {
        task_ref: one(&pins.task_ref, &given.task_ref, Code::TaskDenied)?,
        task_kind: one(&pins.task_kind, &given.task_kind, Code::TaskDenied)?,
        run_ref: one(&pins.run_ref, &given.run_ref, Code::ChainInvalid)?,
        flow_id: one(&pins.flow_id, &given.flow_id, Code::GrantFlowMismatch)?,
        flow_version: one(
            &pins.flow_version,
            &given.flow_version,
            Code::GrantFlowMismatch,
        )?,
    })
}

/// How many sub-grants can stand below a grant that a principal minted.
pub const MAX_DEPTH: usize = 8;

/// A grant with everything that it hangs from.
#[derive(Clone)]
pub struct Chain {
    pub grant: Rc<Grant>,
    pub parties: Parties,
    pub token: Option<Rc<Token>>,
    pub parent: Option<Rc<Chain>>,
    /// The runs that it works in, innermost first, each with the generation that it is bound to.
    pub runs: Vec<(Rc<Run>, u64)>,
    /// Whether it was presented as the first run's own lease, and not as a sub-grant made under that.
    pub is_lease_bearer: bool,
    /// An unfinished run that the request names as its own, although the grant has no part in it.
    pub foreign_run: Option<RunId>,
}

impl Chain {
    pub fn load(state: &impl State, grant_id: &str) -> Result<Self> {
        Self::leased(state, grant_id, None)
    }

    pub fn leased(state: &impl State, grant_id: &str, lease: Option<&Lease>) -> Result<Self> {
        let mut chain = Self {
            is_lease_bearer: lease.is_some(),
            ..Self::load_to(state, grant_id, MAX_DEPTH)?
        };
        chain.bind(state, lease.cloned())?;
        chain.bind(state, chain.grant.terms.lease.clone())?;
        Ok(chain)
    }

    /// Binds it to a lease, and to each lease that that one's run was created under.
    fn bind(&mut self, state: &impl State, mut next: Option<Lease>) -> Result<()> {
        while let Some(Lease { run_id, generation }) = next.take() {
            if !self
                .runs
                .iter()
                .any(|(run, held)| run.run_id == run_id && *held == generation)
            {
                let run = state.need::<Run>(&run_id)?;
                next.clone_from(&run.terms.within);
                self.runs.push((run, generation));
            }
        }
        Ok(())
    }

    /// Binds it to a run as that run's present lease is bound, unless it works in the run already.
    pub fn join(&mut self, state: &impl State, run: &Run) -> Result<()> {
        if self.works_in(&run.run_id) {
            return Ok(());
        }
        self.bind(
            state,
            Some(Lease {
                run_id: run.run_id.clone(),
                generation: run.generation,
            }),
        )
    }

    pub fn works_in(&self, run_id: &RunId) -> bool {
        self.runs.iter().any(|(run, _)| run.run_id == *run_id)
    }

    /// Work that names an unfinished run as its own, by a ref or by the grant's pin, is bound by that run and charged
    /// to it, with or without the lease. Any other ref is only a label.
    pub fn in_named_run(mut self, state: &impl State, given: &TaskRefs) -> Result<Self> {
        let Some(run_id) = given
            .run_ref
            .clone()
            .or_else(|| self.grant.terms.pins.run_ref.clone())
        else {
            return Ok(self);
        };
        let Some(run) = state
            .get::<Run>(&run_id)?
            .filter(|run| !run.state.is_final())
        else {
            return Ok(self);
        };
        if self.descends_from(&run.grant_id) {
            self.join(state, &run)?;
        } else if !self.works_in(&run_id) {
            self.foreign_run = Some(run_id);
        }
        Ok(self)
    }

    /// The innermost lease.
    pub fn lease(&self) -> Option<Lease> {
        self.runs.first().map(|(run, generation)| Lease {
            run_id: run.run_id.clone(),
            generation: *generation,
        })
    }

    pub fn within(&self) -> InRun {
        let (run_id, generation) = self
            .lease()
            .map(|lease| (lease.run_id, lease.generation))
            .unzip();
        InRun {
            run_id,
            generation,
            outer_run_ids: self
                .runs
                .iter()
                .skip(1)
                .map(|(run, _)| run.run_id.clone())
                .collect(),
        }
    }

    /// The proposals that this link stands on.
    pub fn proposals(&self) -> impl Iterator<Item = &ProposalId> {
        self.grant
            .proposal_id
            .iter()
            .chain([&self.parties.consent.proposal_id])
    }

    pub fn check_leases(&self) -> Result<()> {
        if let Some(run_id) = &self.foreign_run {
            let cause = format_args!("run {run_id} works under another grant");
            return Err(
                Code::LeaseLost.because(cause, "present that run's lease, or leave out --run-ref")
            );
        }
        self.runs
            .iter()
            .try_for_each(|(run, generation)| runs::check_lease(run, *generation))
    }

    pub fn check_usable_with_leases(&self, now: Time) -> Result<()> {
        self.check_usable(now).and_then(|()| self.check_leases())
    }

    fn load_to(state: &impl State, grant_id: &str, depth: usize) -> Result<Self> {
        let grant = state.need::<Grant>(grant_id)?;
        let parties = Parties::load(state, &grant.terms.consent_id)?;
        let token = grant
            .token_id
            .as_ref()
            .map(|id| state.need(id))
            .transpose()?;
        let parent = match (&grant.terms.parent_grant_id, depth.checked_sub(1)) {
            (Some(parent), Some(depth)) => Some(Self::load_to(state, parent, depth)?.into()),
            (Some(_), None) => {
                return Err(Error::damaged(format_args!(
                    "{grant_id} has too many ancestors"
                )));
            }
            (None, _) => None,
        };
        Ok(Self {
            grant,
            parties,
            token,
            parent,
            runs: Vec::new(),
            is_lease_bearer: false,
            foreign_run: None,
        })
    }

    /// This grant, then each of its ancestors.
    pub fn links(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::successors(Some(self), |link| link.parent.as_deref())
    }

    pub fn root(&self) -> &Self {
        self.links().last().unwrap_or(self)
    }

    pub fn descends_from(&self, grant_id: &GrantId) -> bool {
        self.links().any(|link| link.grant.grant_id == *grant_id)
    }

    /// When and by whom the first of its links was revoked.
    pub fn revocation(&self) -> Option<(Time, Option<String>)> {
        let all = self.links().flat_map(
            |Self {
                 grant,
                 token,
                 parties,
                 ..
             }| {
                let token = token
                    .iter()
                    .map(|token| (token.revoked_at, &token.revoked_by));
                token
                    .chain([(grant.revoked_at, &grant.revoked_by)])
                    .chain(parties.revocations())
            },
        );
        all.filter_map(|(at, by)| Some((at?, by.clone()))).min()
    }

    fn exhausted(&self) -> Option<&Grant> {
        self.links()
            .map(|link| &*link.grant)
            .find(|grant| (1..=grant.action_count).contains(&grant.terms.max_actions))
    }

    pub fn status(&self, now: Time) -> Status {
        match Status::of(
            self.revoked_in_life().map(|(at, _)| at),
            Some(self.grant.expires_at),
            now,
        ) {
            Status::Active if self.exhausted().is_some() => Status::Exhausted,
            status => status,
        }
    }

    /// The revocation that ended it. A life ends once, so one that came after its expiry does not count.
    pub fn revoked_in_life(&self) -> Option<(Time, Option<String>)> {
        self.revocation()
            .filter(|(at, _)| *at < self.grant.expires_at)
    }

    /// Whether it is revoked or has expired, and so can never be used again.
    pub fn is_dead(&self, now: Time) -> bool {
        self.revocation().is_some() || now >= self.grant.expires_at
    }

    /// Why a grant that is active cannot be used now, such as a suspension.
    pub fn obstacle(&self, now: Time) -> Option<String> {
        if self.status(now) != Status::Active {
            return None;
        }
        self.check_usable(now).err().map(|refusal| refusal.error)
    }

    /// Says why, if it is dead.
    pub fn check_not_dead(&self, now: Time) -> Result<()> {
        if self.is_dead(now) {
            self.check_usable(now)
        } else {
            Ok(())
        }
    }

    pub fn check_usable(&self, now: Time) -> Result<()> {
        let renew = format_args!(
            "delegation grant mint --consent-id {}",
            self.root().grant.terms.consent_id
        );
        for Self {
            grant,
            token,
            parties,
            ..
        } in self.links()
        {
            let id = &grant.grant_id;
            Code::GrantRevoked.unless(
                grant.revoked_at.is_none(),
                format_args!("grant {id} was revoked"),
                renew,
            )?;
            let token_stands = token.iter().all(|token| token.revoked_at.is_none());
            Code::GrantRevoked.unless(
                token_stands,
                format_args!("the token that minted {id} was revoked"),
                renew,
            )?;
            parties.check_in_force(now)?;
        }
        // No grant outlives its parent, so its own expiry is the first.
        let Grant {
            grant_id,
            expires_at,
            ..
        } = &*self.grant;
        Code::GrantExpired.unless(
            now < *expires_at,
            format_args!("grant {grant_id} expired at {expires_at}"),
            renew,
        )?;
        self.exhausted().map_or(
            Ok(()),
            |Grant {
                 grant_id, terms, ..
             }| {
                let cap = text::count(terms.max_actions, "action");
                Err(Code::GrantExhausted.because(
                    format_args!("grant {grant_id} has spent its cap of {cap}"),
                    renew,
                ))
            },
        )
    }

    /// The refs that an action works under, once pins and allowlists have had their say.
    pub fn refs(&self, given: &TaskRefs) -> Result<TaskRefs> {
        self.refs_at(Stage::Step, given)
    }

    pub fn refs_at(&self, stage: Stage, given: &TaskRefs) -> Result<TaskRefs> {
        let mut refs = inherit(&self.grant.terms.pins, given)?;
        refs.run_ref = refs.run_ref.or(self.lease().map(|lease| lease.run_id));
        self.links()
            .try_for_each(|link| allowlists(&link.parties.consent.terms, &refs, stage))?;
        Ok(refs)
    }
}
