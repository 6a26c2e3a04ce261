//! A grant with its ancestors and the runs that it works in, and whether all of them still stand.

use super::{
    parties::Parties,
    pins::{Stage, check_allowlists, inherit},
};
use crate::{
    decide::{keys, runs::check_lease},
    model::{
        Code, Error, Grant, GrantId, InRun, Lease, PrincipalRef, ProposalId, Result, Revocable,
        Run, RunId, State, Status, TaskRefs, Time, Token, text,
    },
};
use std::sync::Arc;

/// How many sub-grants can stand below a grant that a principal minted.
pub const MAX_DEPTH: usize = 8;

/// A grant with everything that it depends on. Each ancestor is a chain too, and is called a link.
#[derive(Clone)]
pub struct Chain {
    pub grant: Arc<Grant>,
    pub parties: Parties,
    /// The token that minted the grant, if a key did not.
    pub token: Option<Arc<Token>>,
    /// Those of the grant's quorum whose signatures still count.
    pub signers: Vec<PrincipalRef>,
    pub parent: Option<Arc<Chain>>,
    /// The runs that it works in, innermost first, each with the generation that it is bound to.
    pub runs: Vec<(Arc<Run>, u64)>,
    /// Whether it was presented as the first run's own lease, and not as a sub-grant made under that.
    pub is_lease_bearer: bool,
    /// An unfinished run that the request names as its own, although the grant has no part in it.
    pub foreign_run: Option<RunId>,
}

/// Reading a chain.
impl Chain {
    /// Reads the chain of a grant that is known to exist.
    pub fn load(state: &impl State, grant_id: &str) -> Result<Self> {
        Self::leased(state, grant_id, None)
    }

    /// Reads the chain of a bearer, which may be that of a run's lease.
    pub fn leased(state: &impl State, grant_id: &str, lease: Option<&Lease>) -> Result<Self> {
        let mut chain = Self::load_links(state, grant_id, 0)?;
        if let Some(lease) = lease {
            chain.is_lease_bearer = true;
            chain.bind(state, lease.clone())?;
        }
        if let Some(minted_under) = chain.grant.terms.lease.clone() {
            chain.bind(state, minted_under)?;
        }
        Ok(chain)
    }

    /// `depth` counts the links below this one, so that a damaged ledger cannot lead round in a circle.
    fn load_links(state: &impl State, grant_id: &str, depth: usize) -> Result<Self> {
        let grant = state.need::<Grant>(grant_id)?;
        let parties = Parties::load(state, &grant.terms.consent_id)?;
        let token = match &grant.token_id {
            Some(token_id) => Some(state.need::<Token>(token_id)?),
            None => None,
        };
        let parent = match &grant.terms.parent_grant_id {
            Some(_) if depth >= MAX_DEPTH => {
                return Err(Error::damaged(format!("{grant_id} has too many ancestors")));
            }
            Some(parent_id) => Some(Arc::new(Self::load_links(state, parent_id, depth + 1)?)),
            None => None,
        };
        let signatures = keys::still_good(state, &grant.signatures)?;
        Ok(Self {
            grant,
            parties,
            token,
            signers: signatures.into_iter().map(|it| it.by).collect(),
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

    /// The link that a principal minted.
    pub fn root(&self) -> &Self {
        self.links().last().unwrap_or(self)
    }

    /// Whether this grant, or one of its ancestors, has that id.
    pub fn descends_from(&self, grant_id: &GrantId) -> bool {
        self.links().any(|link| link.grant.grant_id == *grant_id)
    }

    /// The proposals that this link stands on: its grant's, if it has one, and its consent's.
    pub fn proposals(&self) -> impl Iterator<Item = &ProposalId> {
        let of_consent = &self.parties.consent.proposal_id;
        self.grant.proposal_id.iter().chain([of_consent])
    }
}

/// Whether the grant can be used.
impl Chain {
    /// Refuses a grant that cannot be used now, and says why.
    pub fn check_usable(&self, now: Time) -> Result<()> {
        let renew = format_args!(
            "delegation grant mint --consent-id {}",
            self.root().grant.terms.consent_id
        );
        for link in self.links() {
            let grant_id = &link.grant.grant_id;
            if link.grant.is_revoked() {
                let cause = format!("grant {grant_id} was revoked");
                return Err(Code::GrantRevoked.because(cause, renew));
            }
            if link.token.as_ref().is_some_and(|token| token.is_revoked()) {
                let cause = format!("the token that minted {grant_id} was revoked");
                return Err(Code::GrantRevoked.because(cause, renew));
            }
            link.parties.check_in_force(now)?;
        }
        // No grant outlives its parent, so its own expiry is the first.
        let grant = &self.grant;
        if now >= grant.expires_at {
            let cause = format!("grant {} expired at {}", grant.grant_id, grant.expires_at);
            return Err(Code::GrantExpired.because(cause, renew));
        }
        if let Some(exhausted) = self.first_exhausted() {
            let cap = text::count(exhausted.terms.max_actions, "action");
            let cause = format!("grant {} has spent its cap of {cap}", exhausted.grant_id);
            return Err(Code::GrantExhausted.because(cause, renew));
        }
        Ok(())
    }

    /// Refuses unless the grant can be used and each of its leases is still held.
    pub fn check_usable_with_leases(&self, now: Time) -> Result<()> {
        self.check_usable(now)?;
        self.check_leases()
    }

    /// Whether it is revoked or has expired, and so can never be used again.
    pub fn is_dead(&self, now: Time) -> bool {
        self.revocation().is_some() || now >= self.grant.expires_at
    }

    /// Refuses a dead grant, and says why. One that is only suspended or exhausted passes.
    pub fn check_not_dead(&self, now: Time) -> Result<()> {
        if self.is_dead(now) {
            return self.check_usable(now);
        }
        Ok(())
    }

    /// The grant's status, which counts what has happened to every link.
    pub fn status(&self, now: Time) -> Status {
        if self.revoked_in_life().is_some() {
            Status::Revoked
        } else if now >= self.grant.expires_at {
            Status::Expired
        } else if self.first_exhausted().is_some() {
            Status::Exhausted
        } else {
            Status::Active
        }
    }

    /// Why a grant that is active cannot be used now, such as a suspension.
    pub fn obstacle(&self, now: Time) -> Option<String> {
        if self.status(now) != Status::Active {
            return None;
        }
        self.check_usable(now).err().map(|refusal| refusal.error)
    }

    /// When and by whom the first thing that it depends on was revoked.
    pub fn revocation(&self) -> Option<(Time, Option<String>)> {
        let mut revocations = Vec::new();
        for link in self.links() {
            revocations.extend(link.grant.revocation());
            if let Some(token) = &link.token {
                revocations.extend(token.revocation());
            }
            revocations.extend(link.parties.revocations());
        }
        revocations.into_iter().min()
    }

    /// The revocation that ended it. A life ends once, so one that came after its expiry does not count.
    pub fn revoked_in_life(&self) -> Option<(Time, Option<String>)> {
        self.revocation()
            .filter(|(at, _)| *at < self.grant.expires_at)
    }

    fn first_exhausted(&self) -> Option<&Grant> {
        let mut grants = self.links().map(|link| &*link.grant);
        grants.find(|grant| grant.is_exhausted())
    }
}

/// The runs that it works in.
impl Chain {
    /// Binds it to a lease, and to each lease that that one's run was created under.
    fn bind(&mut self, state: &impl State, lease: Lease) -> Result<()> {
        let mut next = Some(lease);
        while let Some(lease) = next {
            if self.is_bound_to(&lease) {
                break;
            }
            let run = state.need::<Run>(&lease.run_id)?;
            next = run.terms.within.clone();
            self.runs.push((run, lease.generation));
        }
        Ok(())
    }

    fn is_bound_to(&self, lease: &Lease) -> bool {
        self.runs
            .iter()
            .any(|(run, generation)| run.run_id == lease.run_id && *generation == lease.generation)
    }

    /// Binds it to a run's present lease, unless it works in the run already.
    pub fn join(&mut self, state: &impl State, run: &Run) -> Result<()> {
        if self.works_in(&run.run_id) {
            return Ok(());
        }
        self.bind(state, run.lease())
    }

    /// Whether it is bound to this run, in any generation.
    pub fn works_in(&self, run_id: &RunId) -> bool {
        self.runs.iter().any(|(run, _)| run.run_id == *run_id)
    }

    /// Work that names an unfinished run as its own, by a ref or by the grant's pin, is bound by that run and charged
    /// to it, with or without the lease. Any other ref is only a label.
    pub fn in_named_run(mut self, state: &impl State, given: &TaskRefs) -> Result<Self> {
        let pinned = self.grant.terms.pins.run_ref.as_ref();
        let Some(run_id) = given.run_ref.as_ref().or(pinned) else {
            return Ok(self);
        };
        let Some(run) = state.get::<Run>(run_id)? else {
            return Ok(self);
        };
        if run.state.is_final() {
            return Ok(self);
        }
        if self.descends_from(&run.grant_id) {
            self.join(state, &run)?;
        } else if !self.works_in(&run.run_id) {
            self.foreign_run = Some(run.run_id.clone());
        }
        Ok(self)
    }

    /// The innermost lease.
    pub fn lease(&self) -> Option<Lease> {
        let (run, generation) = self.runs.first()?;
        Some(Lease {
            run_id: run.run_id.clone(),
            generation: *generation,
        })
    }

    /// Its runs, as an entry records them.
    pub fn within(&self) -> InRun {
        let Some(((run, generation), outer)) = self.runs.split_first() else {
            return InRun::default();
        };
        InRun {
            run_id: Some(run.run_id.clone()),
            generation: Some(*generation),
            outer_run_ids: outer.iter().map(|(run, _)| run.run_id.clone()).collect(),
        }
    }

    /// Refuses unless each lease that it is bound to is still held.
    pub fn check_leases(&self) -> Result<()> {
        if let Some(run_id) = &self.foreign_run {
            return Err(Code::LeaseLost.because(
                format_args!("run {run_id} works under another grant"),
                "present that run's lease, or leave out --run-ref",
            ));
        }
        for (run, generation) in &self.runs {
            check_lease(run, *generation)?;
        }
        Ok(())
    }
}

/// The task and flow that its work belongs to.
impl Chain {
    /// The refs that an action works under: `given` with the pins filled in, if every consent allows them.
    pub fn refs(&self, given: &TaskRefs) -> Result<TaskRefs> {
        self.refs_at(Stage::Step, given)
    }

    /// The same, for work at any stage.
    pub fn refs_at(&self, stage: Stage, given: &TaskRefs) -> Result<TaskRefs> {
        let mut refs = inherit(&self.grant.terms.pins, given)?;
        if refs.run_ref.is_none() {
            refs.run_ref = self.lease().map(|lease| lease.run_id);
        }
        for link in self.links() {
            check_allowlists(&link.parties.consent.terms, &refs, stage)?;
        }
        Ok(refs)
    }
}
