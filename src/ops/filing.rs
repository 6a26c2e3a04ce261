//! Filing a proposal. That gives no authority: the terms take effect only when they are approved.

use super::{
    callers::Viewer,
    context::Cx,
    logging::log,
    proposals::{ProposalView, check_admissible},
};
use crate::{
    decide::chain::Chain,
    host,
    ledger::Selection,
    model::{
        Attribution, Code, Event, Proposal, ProposalId, ProposalRef, Result, State, Terms, Via,
    },
};

/// How many proposals of one filer can wait at once.
const MAX_WAITING: usize = 50;

/// Files terms in the viewer's name, under a new id.
pub fn propose(cx: &mut Cx, filer: &Viewer, terms: Terms) -> Result<ProposalView> {
    check_may_file(cx, filer)?;
    file(cx, host::fresh()?, terms, filer.attribution())
}

/// Checks the filer and the terms as `propose` would, and writes nothing.
pub fn rehearse(cx: &Cx, filer: &Viewer, terms: &Terms) -> Result<()> {
    check_may_file(cx, filer)?;
    check_admissible(cx, terms)
}

/// Files terms under an id that the filer chose.
pub fn file(
    cx: &mut Cx,
    proposal_id: ProposalId,
    terms: Terms,
    by: Attribution,
) -> Result<ProposalView> {
    check_admissible(cx, &terms)?;
    if !terms.signed_at_filing() {
        check_quota(cx, &by)?;
    }
    Code::Conflict.unless(
        cx.tx.get::<Proposal>(&proposal_id)?.is_none(),
        format_args!("{proposal_id} exists already"),
        "choose another id",
    )?;
    let filed = Event::Filed {
        about: ProposalRef::new(&proposal_id, &terms),
        by,
        expires_at: cx.now.plus(terms.waits_seconds()),
        terms,
    };
    log(cx, filed)?;
    ProposalView::load(cx, &proposal_id)
}

fn check_may_file(cx: &Cx, filer: &Viewer) -> Result<()> {
    match filer {
        Viewer::Bearer(chain) => chain.check_usable_with_leases(cx.now),
        Viewer::Local(_) | Viewer::Token(..) => Ok(()),
    }
}

fn check_quota(cx: &Cx, filer: &Attribution) -> Result<()> {
    let owner = quota_owner(cx, &filer.by, filer.via)?;
    let mut waiting = 0;
    for other in cx.tx.all::<Proposal>(Selection::Waiting)? {
        if quota_owner(cx, &other.filed_by, other.via)? == owner {
            waiting += 1;
        }
    }
    Code::TooManyProposals.unless(
        waiting < MAX_WAITING,
        format_args!("{MAX_WAITING} of this filer's proposals are waiting already"),
        "settle some first: delegation proposal approve",
    )
}

/// Whose quota a filer uses. Sub-grants share their root's, or minting them would lift it.
fn quota_owner(cx: &Cx, filer: &str, via: Via) -> Result<String> {
    if via != Via::Bearer {
        return Ok(filer.to_owned());
    }
    let chain = Chain::load(cx.tx, filer)?;
    Ok(chain.root().grant.grant_id.to_string())
}
