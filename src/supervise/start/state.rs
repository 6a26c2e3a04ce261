//! What the supervisor's threads share.

use super::{hooked_calls::HookedCalls, hooks::Hooks, own_files::OwnFiles};
use crate::{
    client::{Client, Signer},
    host::{self, Latch, harness::Harness, home::Home, lock},
    model::{Code, Digest, Explain, GrantId, ProposalId, Result, Secret, Span, Time},
    ops::{mint::Mint, runs::RunView},
    supervise::{
        broker::Remotes, console::Questions, gate::Admissions, guard::Guard, lease::LeaseKeeper,
        lent::Loan, run_folder::RunFolder, sandbox::Confined, snapshots::Snapshots,
    },
};
use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

/// The two ways to the ledger, and the key. One thread uses them at a time.
pub struct Desk<'a> {
    /// Calls as the person who started the run.
    pub person: &'a mut Client,
    pub signer: &'a mut Signer,
    /// Calls with the run's lease and nothing else: no token, no key, and no standing as the local user.
    pub agent: Client,
}

impl Desk<'_> {
    /// Calls with the bearer that the command presented, which may be a sub-grant's, or else with the lease.
    pub fn as_bearer<T>(
        &mut self,
        bearer: Option<&Secret>,
        call: impl FnOnce(&mut Client) -> T,
    ) -> T {
        let lease = self.agent.bearer.clone();
        self.agent.bearer = bearer.cloned().or(lease.clone());
        let result = call(&mut self.agent);
        self.agent.bearer = lease;
        result
    }
}

/// What is settled before the command starts.
pub struct Settings<'a> {
    /// The run, as it was when its lease was taken.
    pub view: &'a RunView,
    pub lease: &'a LeaseKeeper,
    pub folder: &'a RunFolder,
    /// The command's box, unless it runs unconfined.
    pub confined: Option<Confined<'a>>,
    /// What guards the files that the box must not change or see.
    pub guard: Option<Guard>,
    /// The remotes that git in the box may reach.
    pub remotes: &'a Remotes,
    /// The tools that are ready to be lent. The box's terms say which of them are.
    pub loans: &'a [Loan],
    /// The harness that was handed the run's hook.
    pub harness: Option<Harness>,
    /// How long a call waits for approval where there is no terminal.
    pub wait: Option<Span>,
    /// The request that made the grant, and that renews it.
    pub mint: Mint,
}

/// The grant that the run is under now. A renewal or a recovery replaces it.
#[derive(Clone)]
pub struct Tenure {
    pub grant_id: GrantId,
    pub expires_at: Time,
}

/// A run, for as long as its command works.
pub struct Run<'a> {
    pub settings: Settings<'a>,
    pub home: Home,
    /// The hosts that its gate has admitted and refused.
    pub admissions: Arc<Admissions>,
    pub(super) questions: Questions,
    pub(super) own_files: OwnFiles,
    desk: Mutex<Desk<'a>>,
    snapshots: Mutex<Snapshots>,
    hooks: Mutex<Hooks>,
    hooked_calls: Mutex<HookedCalls>,
    tenure: Mutex<Tenure>,
    /// Each proposal that a call of this run has waited on.
    proposals: Mutex<Vec<ProposalId>>,
    /// The digest of each lease bearer that it has had.
    leases: Mutex<Vec<Digest>>,
    over: Latch,
}

impl<'a> Run<'a> {
    /// A run whose grant ends at `expires_at`.
    pub fn new(
        settings: Settings<'a>,
        desk: Desk<'a>,
        snapshots: Snapshots,
        expires_at: Time,
    ) -> Result<Self> {
        Ok(Self {
            home: desk.person.home.clone(),
            questions: Questions::new().explain(
                Code::Unavailable,
                "cannot make a socket pair",
                "try again",
            )?,
            own_files: OwnFiles::new(settings.folder),
            desk: Mutex::new(desk),
            snapshots: Mutex::new(snapshots),
            hooks: Mutex::default(),
            hooked_calls: Mutex::default(),
            admissions: Arc::default(),
            tenure: Mutex::new(Tenure {
                grant_id: settings.view.grant_id.clone(),
                expires_at,
            }),
            proposals: Mutex::default(),
            leases: Mutex::default(),
            over: Latch::default(),
            settings,
        })
    }

    /// The ledger and the key, once no other thread uses them.
    pub fn desk(&self) -> MutexGuard<'_, Desk<'a>> {
        lock(&self.desk)
    }

    /// The snapshots, once no other thread is taking one.
    pub fn snapshots(&self) -> MutexGuard<'_, Snapshots> {
        lock(&self.snapshots)
    }

    /// The loan of a tool, and the box that it is lent to, if the signed terms list it.
    pub(super) fn loan(&self, name: &str) -> Option<(&Loan, &Confined<'a>)> {
        let confined = self.settings.confined.as_ref()?;
        let loan = self
            .settings
            .loans
            .iter()
            .find(|loan| &*loan.name == name)?;
        let is_signed = confined.confinement.lend.contains(&loan.name);
        is_signed.then_some((loan, confined))
    }

    pub(super) fn hooks(&self) -> MutexGuard<'_, Hooks> {
        lock(&self.hooks)
    }

    pub(super) fn hooked_calls(&self) -> MutexGuard<'_, HookedCalls> {
        lock(&self.hooked_calls)
    }

    /// The grant that it is under now.
    pub fn tenure(&self) -> Tenure {
        lock(&self.tenure).clone()
    }

    /// Whether that grant's time has run out.
    pub(super) fn has_expired(&self) -> bool {
        host::now() >= self.tenure().expires_at
    }

    pub(super) fn set_tenure(&self, tenure: Tenure) {
        *lock(&self.tenure) = tenure;
    }

    /// The proposals that its calls have waited on.
    pub fn proposals(&self) -> MutexGuard<'_, Vec<ProposalId>> {
        lock(&self.proposals)
    }

    pub(super) fn note_proposal(&self, proposal_id: &ProposalId) {
        let mut proposals = self.proposals();
        if !proposals.contains(proposal_id) {
            proposals.push(proposal_id.clone());
        }
    }

    pub(super) fn note_lease(&self, bearer: Option<&Secret>) {
        lock(&self.leases).extend(bearer.map(Secret::digest));
    }

    pub(super) fn was_lease(&self, bearer: &Secret) -> bool {
        lock(&self.leases).contains(&bearer.digest())
    }

    /// Tells every thread that the command has ended.
    pub(super) fn set_over(&self) {
        self.over.set();
    }

    /// Whether the command has ended.
    pub(super) fn is_over(&self) -> bool {
        self.over.is_set()
    }

    /// Sleeps for that long, or until the command has ended. Says whether it has.
    pub(super) fn is_over_within(&self, time: Duration) -> bool {
        self.over.is_set_within(time)
    }
}
