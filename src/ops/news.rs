//! The entries that people should hear of, read from the log. No route offers this: it is the server's own.

use super::{Access, Operation, callers::Anybody, context::Cx, proposals::ProposalView};
use crate::{
    ledger::{Paging, Search},
    model::{
        Checkpoint, Digest, Entry, Event, LedgerId, Proposal, ProposalId, Result, State, Terms,
        Time,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A proposal that is settled this soon was filed and signed by one command, and never waited for anybody.
const ONE_COMMAND_SECONDS: u64 = 3;
/// How long after its time an entry may still be on its way to the disk.
const COMMIT_SECONDS: u64 = 1;
/// How many entries one reading goes through.
const MAX_ENTRIES: u64 = 10_000;
/// How many proposals' and stops' entries it takes from them.
const MAX_CANDIDATES: u64 = 200;

/// How far the log has been read.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    /// None before anything has been.
    pub entry: Option<Checkpoint>,
    /// Where the log lacks that entry, as after a restore, reading goes on from this time.
    pub at: Time,
}

/// Reads the news after a place.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ReadNews {
    pub after: Place,
}

/// What was found, oldest first.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct News {
    pub ledger_id: LedgerId,
    pub items: Vec<Item>,
    /// Where to go on from.
    pub reached: Place,
    /// Whether more can be read at once.
    pub more: bool,
    /// Whether the log no longer holds the entry that was read last.
    pub log_was_replaced: bool,
}

/// One thing that happened, at one entry.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Item {
    pub entry: Checkpoint,
    pub at: Time,
    pub happening: Happening,
}

/// What people hear of.
#[derive(Serialize, Deserialize, JsonSchema)]
pub enum Happening {
    Proposal(Turn, Box<ProposalView>),
    Stopped {
        by: Option<String>,
        reason: Option<String>,
    },
    Resumed {
        by: String,
    },
}

/// A turn in a proposal's life.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub enum Turn {
    Waits,
    /// Somebody signed it, and it is still short of its quorum.
    Signed,
    Approved,
    Rejected,
    Expired,
    /// Its approval made an elevated grant.
    Elevated,
}

impl Operation for ReadNews {
    type Caller = Anybody;
    type Output = News;
    // A read first logs what has come due, so a proposal expires on a server that nobody calls.
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<News> {
        let held = match &self.after.entry {
            Some(entry) if cx.tx.holds(entry)? => Some(entry.seq),
            _ => None,
        };
        let after = match held {
            Some(seq) => seq,
            None => last_until(cx, self.after.at)?,
        };
        let (candidates, mut end) = candidates(cx, after)?;
        let mut more = end < cx.tx.head.seq;
        let mut items = Vec::new();
        for line in candidates {
            let entry = Entry::read(line.as_bytes())?;
            if is_too_early_to_tell(cx, &entry)? {
                (end, more) = (entry.seq.saturating_sub(1), false);
                break;
            }
            for happening in happenings(cx, &entry)? {
                items.push(Item {
                    entry: Checkpoint {
                        seq: entry.seq,
                        hash: Digest::of(&line),
                    },
                    at: entry.at,
                    happening,
                });
            }
        }
        Ok(News {
            ledger_id: cx.tx.head.ledger_id.clone(),
            items,
            reached: place_of(cx, end)?.unwrap_or(Place {
                entry: None,
                ..self.after
            }),
            more,
            log_was_replaced: self.after.entry.is_some() && held.is_none(),
        })
    }
}

/// The number of the last entry before `time`.
fn last_until(cx: &Cx, time: Time) -> Result<u64> {
    let search = Search {
        until: Some(time),
        ..Search::default()
    };
    match cx.tx.search(&search, &Paging::newest(1))?.items.first() {
        Some(line) => Ok(Entry::read(line.as_bytes())?.seq),
        None => Ok(0),
    }
}

fn place_of(cx: &Cx, seq: u64) -> Result<Option<Place>> {
    let Some(line) = cx.tx.line(seq)? else {
        return Ok(None);
    };
    Ok(Some(Place {
        entry: Some(Checkpoint {
            seq,
            hash: Digest::of(&line),
        }),
        at: Entry::read(line.as_bytes())?.at,
    }))
}

/// The lines that may be news, and the last entry that was looked at. Most are decisions, which are not even parsed.
fn candidates(cx: &Cx, after: u64) -> Result<(Vec<String>, u64)> {
    let mut end = cx.tx.head.seq.min(after.saturating_add(MAX_ENTRIES));
    let search = Search {
        after: Some(after),
        ..Search::default()
    };
    let paging = Paging {
        limit: Some(MAX_CANDIDATES),
        cursor: Some(end.saturating_add(1)),
    };
    let page = cx.tx.search_where(&search, &paging, |line| {
        Ok(line.contains(r#""type":"proposal."#) || line.contains(r#""type":"kill_switch."#))
    })?;
    if page.items.len() as u64 == MAX_CANDIDATES
        && let Some(last) = page.items.last()
    {
        end = Entry::read(last.as_bytes())?.seq;
    }
    Ok((page.items, end))
}

/// Whether the command that wrote this entry may be about to write another, which changes what it means.
fn is_too_early_to_tell(cx: &Cx, entry: &Entry) -> Result<bool> {
    let is_within = |seconds| (entry.at..entry.at.plus(seconds)).contains(&cx.gate.clock);
    if let Event::Filed { about, terms, .. } = &entry.event {
        let is_open = cx
            .tx
            .need::<Proposal>(&about.proposal_id)?
            .settled_seq
            .is_none();
        return Ok(is_open
            && !always_waits(terms)
            && is_within(ONE_COMMAND_SECONDS + COMMIT_SECONDS));
    }
    Ok(matches!(entry.event, Event::Halted { by: None, .. }) && is_within(COMMIT_SECONDS))
}

fn happenings(cx: &Cx, entry: &Entry) -> Result<Vec<Happening>> {
    match &entry.event {
        Event::Filed { about, .. } => if_it_waited(cx, Turn::Waits, &about.proposal_id),
        Event::Signed { about, .. } => if_it_waited(cx, Turn::Signed, &about.proposal_id),
        Event::Rejected { about, .. } => if_it_waited(cx, Turn::Rejected, &about.proposal_id),
        Event::Expired { about } => if_it_waited(cx, Turn::Expired, &about.proposal_id),
        Event::Approved { about, by, .. } => of_approval(cx, &about.proposal_id, by),
        Event::Halted { by, reason_sha256 } => {
            // `stop` makes its file first. If that was found at once, the stop's own entry is next, and says more.
            let next = cx.tx.entry(entry.seq.saturating_add(1))?;
            if by.is_none() && next.is_some_and(|next| matches!(next.event, Event::Halted { .. })) {
                return Ok(Vec::new());
            }
            let reason = cx.tx.text(reason_sha256.as_ref(), None)?;
            Ok(vec![Happening::Stopped {
                by: by.clone(),
                reason,
            }])
        }
        Event::Created { .. }
        | Event::AgentSuspended { .. }
        | Event::AgentRevoked { .. }
        | Event::ConsentRevoked { .. }
        | Event::GrantRevoked { .. }
        | Event::TokenRevoked { .. }
        | Event::RuleRevoked { .. }
        | Event::Narrowed { .. }
        | Event::Step { .. }
        | Event::StepRefused { .. }
        | Event::Delegated { .. }
        | Event::Decided(_)
        | Event::Finished { .. }
        | Event::RunCreated { .. }
        | Event::RunRefused { .. }
        | Event::RunChanged(_)
        | Event::RunRevoked(_)
        | Event::BudgetReached(_)
        | Event::Shown { .. }
        | Event::TextsErased { .. } => Ok(Vec::new()),
    }
}

fn of_approval(cx: &Cx, id: &ProposalId, by: &str) -> Result<Vec<Happening>> {
    let terms = &cx.tx.need::<Proposal>(id)?.terms;
    if let Terms::Resume { .. } = terms {
        return Ok(vec![Happening::Resumed { by: by.into() }]);
    }
    // A change to the org's policy is news even if one admin filed and signed it in one command.
    if let Terms::PolicyChange { member: None, .. } = terms {
        let change = Box::new(ProposalView::load(cx, id)?);
        return Ok(vec![Happening::Proposal(Turn::Approved, change)]);
    }
    let mut happenings = if_it_waited(cx, Turn::Approved, id)?;
    // These approve the waiting action too, which gets no entry of its own.
    if let Terms::SimilarActions { like, .. } = terms {
        happenings.extend(if_it_waited(cx, Turn::Approved, like)?);
    }
    if let Terms::StandingRule(rule) = terms {
        happenings.extend(if_it_waited(cx, Turn::Approved, &rule.like)?);
    }
    if let Terms::Mint(mint) = terms
        && mint.grant.level.is_elevated()
    {
        happenings.push(Happening::Proposal(
            Turn::Elevated,
            Box::new(ProposalView::load(cx, id)?),
        ));
    }
    Ok(happenings)
}

fn if_it_waited(cx: &Cx, turn: Turn, id: &ProposalId) -> Result<Vec<Happening>> {
    let proposal = cx.tx.need::<Proposal>(id)?;
    let settlement = cx.tx.entry_that_settled(&proposal)?;
    let at_once = proposal.created..proposal.created.plus(ONE_COMMAND_SECONDS);
    let was_settled_at_once = settlement.is_some_and(|entry| at_once.contains(&entry.at));
    if was_settled_at_once && !always_waits(&proposal.terms) {
        return Ok(Vec::new());
    }
    Ok(vec![Happening::Proposal(
        turn,
        Box::new(ProposalView::load(cx, id)?),
    )])
}

/// An action is filed by an agent, which cannot sign.
fn always_waits(terms: &Terms) -> bool {
    matches!(terms, Terms::Action { .. })
}
