//! Writing a decision to the log. Appending an entry with an intent is what spends a grant's budget.

use super::case::Case;
use crate::{
    decide::{budget, chain::Chain, permit::Permit, verdict::Verdict},
    model::{Act, Code, Decided, Error, Event, GrantId, IntentId, Result, StepAction},
    ops::{context::Cx, logging::log, retention, run_changes, steps::step_record},
};

/// What the log holds of a decision.
pub struct Recorded {
    /// The decision's entry.
    pub seq: Option<u64>,
    /// Permission to start the command, if that entry began an action.
    pub permit: Option<Permit>,
}

impl Recorded {
    /// A denial that was not logged.
    pub const NOTHING: Self = Self {
        seq: None,
        permit: None,
    };
}

/// Logs a decision that begins nothing and spends nothing.
pub fn check(cx: &mut Cx, case: &Case, verdict: &Verdict) -> Result<Recorded> {
    append(cx, entry_for(case, verdict), None)
}

/// Logs a decision, and begins the action if the verdict allows it.
pub fn begin(cx: &mut Cx, case: &Case, verdict: &Verdict) -> Result<Recorded> {
    let Some(chain) = case.bearer() else {
        return check(cx, case, verdict);
    };
    // An intent is named after the entry that begins it, which is the next one.
    let intent_id = IntentId::at(cx.tx.head.seq + 1);
    let Some(permit) = Permit::of_verdict(verdict, intent_id.clone()) else {
        let recorded = check(cx, case, verdict)?;
        fail_runs_over_budget(cx, chain, verdict)?;
        return Ok(recorded);
    };
    let evidence = format!("intent:{intent_id}")
        .parse()
        .map_err(Error::damaged)?;
    let step = step_record(
        cx,
        chain,
        StepAction::InvokeTool,
        case.refs(),
        vec![evidence],
    )?;
    let entry = Decided {
        intent_id: permit.intent_id().cloned(),
        spent: Some(verdict.spend),
        once_sha256: case.once_sha256.clone(),
        record: Some(step),
        ..entry_for(case, verdict)
    };
    append(cx, entry, Some(permit))
}

/// Logs a dead bearer's denial in a small entry, and only so many times, so that it cannot fill the disk.
pub fn dead_bearer(
    cx: &mut Cx,
    grant_id: &GrantId,
    case: &Case,
    verdict: &Verdict,
) -> Result<Recorded> {
    if !cx.tx.count_dead_bearer_entry(grant_id)? {
        return Ok(Recorded::NOTHING);
    }
    let mut entry = entry_for(case, verdict);
    entry.request.acts = vec![verdict.act.abridged()];
    entry.act_index = None;
    entry.request.context_sha256.clear();
    append(cx, entry, None)
}

/// Keeps the command and the context values beside the log, whose entry has only their digests.
pub fn keep_texts(cx: &Cx, case: &mut Case) -> Result<()> {
    // Without a live bearer, a caller has no authority to put text in front of whoever reads the log.
    if case.bearer().is_none() {
        return Ok(());
    }
    for value in case.request.context.values() {
        cx.tx.keep_text(value, None)?;
    }
    if let Some(command) = &case.request.command {
        case.text_sha256 = retention::keep_command(cx, command)?;
    }
    Ok(())
}

/// The entry for a decision, without the fields that begin an action.
fn entry_for(case: &Case, verdict: &Verdict) -> Decided {
    let grant = case.bearer().map(|chain| &chain.grant);
    let refs = case.refs();
    Decided {
        grant_id: grant.map(|grant| grant.grant_id.clone()),
        action: verdict.act.action.clone(),
        class: verdict.rating.class,
        blast_radius: verdict.rating.blast_radius,
        decision: verdict.answer.decision,
        reason: verdict.answer.reason.clone(),
        trace_id: case.trace_id.clone(),
        principal_ref: grant.map(|grant| grant.principal_ref.clone()),
        level: grant.map(|grant| grant.terms.level),
        task_ref: refs.task_ref,
        run_ref: refs.run_ref,
        proposal_id: verdict.proposal_id.clone(),
        rules: verdict.rules.clone(),
        within: case.bearer().map(Chain::within).unwrap_or_default(),
        request: case.request.record(),
        act_index: act_index(&case.request.acts, &verdict.act),
        text_sha256: case.text_sha256.clone(),
        uses: verdict.uses.filter(|uses| *uses > 1),
        intent_id: None,
        spent: None,
        once_sha256: None,
        call_sha256: case.call_sha256.clone(),
        record: None,
    }
}

/// Where the deciding act stands, unless it is the only one with its action.
fn act_index(acts: &[Act], deciding: &Act) -> Option<usize> {
    let alike = acts.iter().filter(|act| act.action == deciding.action);
    if alike.count() == 1 {
        return None;
    }
    acts.iter().position(|act| act == deciding)
}

fn append(cx: &mut Cx, entry: Decided, permit: Option<Permit>) -> Result<Recorded> {
    let seq = log(cx, Event::Decided(Box::new(entry)))?;
    Ok(Recorded {
        seq: Some(seq),
        permit,
    })
}

/// A run fails when it tries to begin an action that would take it past a budget.
fn fail_runs_over_budget(cx: &mut Cx, chain: &Chain, verdict: &Verdict) -> Result<()> {
    if verdict.answer.code != Some(Code::BudgetReached) {
        return Ok(());
    }
    for (run, _) in &chain.runs {
        run_changes::reach_budgets(cx, &run.run_id, budget::passed(run, verdict.spend))?;
    }
    Ok(())
}
