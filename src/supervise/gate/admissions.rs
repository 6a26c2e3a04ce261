//! Has each host and port judged once for a run, and remembers the answer.

use super::{
    addresses, dial,
    endpoint::Endpoint,
    limits::{MAX_LISTED_DECISIONS, MAX_UNLISTED_DECISIONS},
    refusal::{Lasts, Refusal},
};
use crate::{
    host::lock,
    model::{Confinement, ProposalId},
};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// What the gate needs of its run.
pub trait Authority: Sync {
    /// Decides a connection and logs that. It may wait for a person.
    fn judge(&self, endpoint: &Endpoint, is_listed: bool) -> Result<(), Refusal>;
    /// Logs a connection that no answer could admit, and asks nobody.
    fn record(&self, endpoint: &Endpoint);
    /// Whether a proposal has stopped waiting.
    fn is_settled(&self, proposal_id: &ProposalId) -> bool;
    /// Whether the ledger says that the grant can be used. It may take long to answer.
    fn is_grant_usable(&self) -> bool;
    /// Whether the command is frozen, being ended or out of time. It answers at once.
    fn is_held(&self) -> bool;
    /// Sleeps for that long, or until the run is over. Says whether it is.
    fn is_over_within(&self, time: Duration) -> bool;
}

/// What has been decided about the hosts of one run.
#[derive(Default)]
pub struct Admissions {
    book: Mutex<Book>,
    answered: Condvar,
}

#[derive(Default)]
struct Book {
    standings: BTreeMap<Endpoint, Standing>,
    /// Admitted hosts whose name last led to an address that was refused.
    misled: BTreeMap<Endpoint, Refusal>,
    listed_decisions: usize,
    unlisted_decisions: usize,
}

#[derive(Clone)]
enum Standing {
    BeingJudged,
    Admitted,
    Refused(Refusal),
}

/// A host that was still refused when its run ended.
#[derive(Serialize)]
pub struct RefusedHost {
    pub host: String,
    pub why: String,
    /// The flag that would admit it, if one would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flag: Option<String>,
}

impl Admissions {
    fn book(&self) -> MutexGuard<'_, Book> {
        lock(&self.book)
    }

    /// Whether it has been admitted already. This never waits for a decision.
    pub(super) fn has_admitted(&self, endpoint: &Endpoint) -> bool {
        matches!(
            self.book().standings.get(endpoint),
            Some(Standing::Admitted)
        )
    }

    /// The answer for an endpoint. Of many callers at once, one has it judged and the others wait for that.
    pub(super) fn admit(
        &self,
        endpoint: &Endpoint,
        terms: &Confinement,
        authority: &dyn Authority,
    ) -> Result<(), Refusal> {
        let mut book = self.book();
        let mut is_stale = false;
        loop {
            match book.standings.get(endpoint).cloned() {
                None => break,
                Some(Standing::Admitted) => return Ok(()),
                Some(Standing::BeingJudged) => {
                    is_stale = false;
                    book = self
                        .answered
                        .wait(book)
                        .unwrap_or_else(PoisonError::into_inner);
                }
                Some(Standing::Refused(_)) if is_stale => break,
                Some(Standing::Refused(refusal)) => {
                    // The ledger may be slow, so the book is not held meanwhile, and is read again afterwards.
                    drop(book);
                    if still_holds(&refusal, authority) {
                        return Err(refusal);
                    }
                    is_stale = true;
                    book = self.book();
                }
            }
        }
        book.count_decision(endpoint.is_listed_in(terms))?;
        book.standings
            .insert(endpoint.clone(), Standing::BeingJudged);
        drop(book);

        let answer = judge(endpoint, terms, authority);
        let standing = match &answer {
            Ok(()) => Standing::Admitted,
            Err(refusal) => Standing::Refused(refusal.clone()),
        };
        self.book().standings.insert(endpoint.clone(), standing);
        self.answered.notify_all();
        answer
    }

    /// Notes, for the digest, whether an admitted host's addresses were refused.
    pub(super) fn note_lookup(&self, endpoint: &Endpoint, refusal: Option<&Refusal>) {
        match refusal {
            Some(refusal) => self.book().misled.insert(endpoint.clone(), refusal.clone()),
            None => self.book().misled.remove(endpoint),
        };
    }

    /// The hosts that stand refused.
    pub fn refused(&self) -> Vec<RefusedHost> {
        let book = self.book();
        let judged = book
            .standings
            .iter()
            .filter_map(|(endpoint, standing)| match standing {
                Standing::Refused(refusal) => Some((endpoint, refusal)),
                Standing::BeingJudged | Standing::Admitted => None,
            });
        judged
            .chain(&book.misled)
            .map(|(endpoint, refusal)| RefusedHost {
                host: endpoint.to_string(),
                why: refusal.why.clone(),
                flag: refusal.wants_listing.then(|| endpoint.flag()),
            })
            .collect()
    }
}

impl Book {
    /// Listed hosts are counted apart, so that a flood of others cannot lock them out.
    fn count_decision(&mut self, is_listed: bool) -> Result<(), Refusal> {
        let (count, most, kind) = if is_listed {
            (&mut self.listed_decisions, MAX_LISTED_DECISIONS, "listed")
        } else {
            (
                &mut self.unlisted_decisions,
                MAX_UNLISTED_DECISIONS,
                "unlisted",
            )
        };
        if *count >= most {
            return Err(Refusal::for_the_run(
                format_args!("this run has had its {most} decisions on {kind} hosts"),
                !is_listed,
            ));
        }
        *count += 1;
        Ok(())
    }
}

fn still_holds(refusal: &Refusal, authority: &dyn Authority) -> bool {
    match &refusal.lasts {
        Lasts::ForTheRun => true,
        Lasts::WhileWaiting(proposal_id) => !authority.is_settled(proposal_id),
        Lasts::Until(time) => Instant::now() < *time,
    }
}

fn judge(
    endpoint: &Endpoint,
    terms: &Confinement,
    authority: &dyn Authority,
) -> Result<(), Refusal> {
    if dial::names_a_console(endpoint) {
        authority.record(endpoint);
        return Err(Refusal::console());
    }
    let is_private = endpoint
        .address()
        .is_some_and(|address| !addresses::is_public(address));
    if is_private && !endpoint.is_named_in(terms) {
        authority.record(endpoint);
        return Err(Refusal::not_public());
    }
    authority.judge(endpoint, endpoint.is_listed_in(terms))
}
