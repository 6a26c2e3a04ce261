//! `/console`, and a proposal's own page.

use crate::{
    http::console::visit::Visit,
    model::{ProposalStatus, Result},
    ops::{Paging, proposals},
    present::console::{
        frame::Page,
        waiting::{self, Reader},
    },
};

/// Each card can hold a diff, so a page has only the newest. The others appear as these are answered.
const MAX_CARDS: u64 = 50;

pub fn list(visit: &mut Visit) -> Result<Page> {
    let list = visit.call(proposals::List {
        status: Some(ProposalStatus::Waiting),
        paging: Paging::newest(MAX_CARDS),
        ..Default::default()
    })?;
    let reader = Reader {
        has_passkey: !visit.passkeys()?.is_empty(),
        names: &visit.names(&list),
        me: &visit.me,
    };
    waiting::list(&list.proposals, &reader)
}

pub fn one(visit: &mut Visit) -> Result<Page> {
    let proposal_id = visit.parameter()?;
    let proposal = visit.call(proposals::Show { proposal_id })?;
    let reader = Reader {
        has_passkey: !visit.passkeys()?.is_empty(),
        names: &visit.names(&proposal),
        me: &visit.me,
    };
    waiting::one(&proposal, &reader)
}
