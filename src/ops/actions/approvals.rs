//! Bringing people into a verdict that needs approval: what they have said already, and asking them.

use super::case::Case;
use crate::{
    decide::{
        chain::Chain,
        quorum::Quorums,
        verdict::{Approvals, Verdict},
    },
    ledger::Selection,
    model::{
        Allowance, Code, Digest, LatestProposal, PushPreview, Request, Result, State, Terms,
        sorted_json,
    },
    ops::{callers::Viewer, context::Cx, filing, proposals::Rejection, rule_view::rules_reaching},
};

/// Lets an approval, a standing rule, a rejection or a waiting proposal answer a verdict of "propose".
pub fn apply_approvals(cx: &Cx, case: &Case, verdict: &mut Verdict) -> Result<()> {
    let Some(chain) = case.bearer() else {
        return Ok(());
    };
    verdict.consult(&case.request, cx.now, || {
        load_approvals(cx, chain, &case.request)
    })?;
    if let Some(proposal_id) = &verdict.proposal_id
        && let Some(reason) = Rejection::of(cx, &*cx.tx.need(proposal_id)?)?.reason
    {
        verdict.answer.message += &format!(", and said: {reason:?}");
    }
    Ok(())
}

fn load_approvals(cx: &Cx, chain: &Chain, request: &Request) -> Result<Approvals> {
    let grant_id = &chain.grant.grant_id;
    let request_sha256 = request.record().under(grant_id)?;
    let asked = match cx.tx.get::<LatestProposal>(&request_sha256)? {
        Some(latest) => Some(cx.tx.need(&latest.proposal_id)?),
        None => None,
    };
    let mut allowances = Vec::new();
    for allowance in cx
        .tx
        .all::<Allowance>(Selection::With("grant_id", grant_id))?
    {
        if Quorums::still_hold(cx.tx, &allowance.proposal_id)? {
            allowances.push(allowance);
        }
    }
    let rules = rules_reaching(cx, chain)?;
    Ok(Approvals {
        asked,
        allowances,
        rules,
    })
}

/// Files a proposal for a request that needs approval and has none waiting. A full quota makes the verdict a denial.
pub fn file_if_needed(
    cx: &mut Cx,
    case: &Case,
    push_preview: Option<&PushPreview>,
    verdict: &mut Verdict,
) -> Result<()> {
    let Some(chain) = case.bearer() else {
        return Ok(());
    };
    if !verdict.needs_proposal() {
        return Ok(());
    }
    let terms = Terms::Action {
        grant_id: chain.grant.grant_id.clone(),
        principal_ref: chain.grant.principal_ref.clone(),
        asks: verdict.asks.clone(),
        request: case.request.record(),
        push_preview_sha256: push_preview.map(Digest::of_json).transpose()?,
    };
    let proposal_id = match filing::propose(cx, &Viewer::Bearer(chain.clone()), terms) {
        Ok(proposal) => proposal.about.proposal_id,
        Err(full) if full.code == Code::TooManyProposals => {
            verdict.settle(full.into(), None);
            return Ok(());
        }
        Err(error) => return Err(error),
    };
    // The approver has to see the exact command, so that is kept for as long as the proposal waits.
    if let Some(command) = &case.request.command {
        cx.tx.keep_text(command, Some(&proposal_id))?;
    }
    if let Some(preview) = push_preview {
        cx.tx
            .keep_text(&sorted_json(preview)?, Some(&proposal_id))?;
    }
    verdict.waits_on(&proposal_id);
    Ok(())
}
