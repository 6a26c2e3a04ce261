//! `/console/now`.

use crate::{
    http::console::visit::Visit,
    model::{GrantId, Result, RunState, Status},
    ops::{
        Paging,
        grants::{self, GrantView},
        rules,
        runs::{self, RunView},
        status::ShowStatus,
    },
    present::console::{
        frame::Page,
        now::{self, Listed, LiveGrant, Now},
    },
};

/// How many items each list has on a page.
const SHOWN: u64 = 20;

pub fn show(visit: &mut Visit) -> Result<Page> {
    let now = Now {
        runs: live_runs(visit)?,
        grants: live_grants(visit)?,
        rules: live_rules(visit)?,
        recent: recent_runs(visit)?,
    };
    let owners = now
        .grants
        .items
        .iter()
        .map(|grant| &grant.view.grant.principal_ref);
    let runs = now.runs.items.iter().map(|(run, _)| run);
    let names = visit.names(&(
        Vec::from_iter(owners),
        Vec::from_iter(runs),
        &now.rules.items,
        &now.recent.items,
    ));
    Ok(now::page(&now, &visit.me, &names))
}

/// Each list has a cursor of its own in the query.
fn paging(visit: &Visit, list: &str) -> Result<Paging> {
    Ok(Paging {
        limit: Some(SHOWN),
        cursor: visit.field(list)?,
    })
}

/// The runs that are at work. The first page also has those that wait and could go on.
fn live_runs(visit: &mut Visit) -> Result<Listed<(RunView, LiveGrant)>> {
    let paging = paging(visit, "runs")?;
    let mut found = Vec::new();
    if paging.cursor.is_none() {
        found = visit.call(ShowStatus {})?.runs;
        found.retain(|run| {
            matches!(
                run.state,
                RunState::Ready | RunState::WaitingApproval | RunState::WaitingExternal
            )
        });
    }
    let active = visit.call(runs::List {
        state: Some(RunState::Active),
        paging,
        ..Default::default()
    })?;
    found.extend(active.runs);
    let mut items = Vec::new();
    for run in found {
        let grant = live_grant(visit, run.grant_id.clone())?;
        if run.state == RunState::Active || grant.view.status == Status::Active {
            items.push((run, grant));
        }
    }
    Ok(Listed {
        items,
        older: active.next_cursor,
    })
}

fn live_grants(visit: &mut Visit) -> Result<Listed<LiveGrant>> {
    let paging = paging(visit, "grants")?;
    let list = visit
        .call(grants::List {
            status: Some(Status::Active),
            paging,
            ..Default::default()
        })?
        .list;
    let each = list
        .grants
        .into_iter()
        .map(|grant| live_grant(visit, grant.grant_id));
    Ok(Listed {
        items: each.collect::<Result<_>>()?,
        older: list.next_cursor,
    })
}

fn live_grant(visit: &mut Visit, grant_id: GrantId) -> Result<LiveGrant> {
    let view = visit.call(grants::Show { grant_id })?;
    Ok(LiveGrant {
        is_boxed: is_boxed(visit, &view),
        view,
    })
}

/// A sub-grant shares its parent's box.
fn is_boxed(visit: &mut Visit, view: &GrantView) -> bool {
    if view.terms.confinement.is_some() {
        return true;
    }
    let Some(grant_id) = view.terms.parent_grant_id.clone() else {
        return false;
    };
    visit
        .call(grants::Show { grant_id })
        .is_ok_and(|parent| is_boxed(visit, &parent))
}

fn live_rules(visit: &mut Visit) -> Result<Listed<rules::RuleView>> {
    let paging = paging(visit, "rules")?;
    let list = visit.call(rules::List {
        status: Some(Status::Active),
        paging,
        ..Default::default()
    })?;
    Ok(Listed {
        items: list.rules,
        older: list.next_cursor,
    })
}

fn recent_runs(visit: &mut Visit) -> Result<Listed<RunView>> {
    let paging = paging(visit, "recent")?;
    let list = visit.call(runs::List {
        paging,
        ..Default::default()
    })?;
    Ok(Listed {
        items: list.runs,
        older: list.next_cursor,
    })
}
