//! `/console/runs/{id}`.

use crate::{
    http::console::visit::Visit,
    model::{Disposition, Entry, Event, Result, RunId},
    ops::{Paging, audit, digest::ShowDigest, grants, proposals},
    present::console::{
        frame::Page,
        now::Listed,
        run::{self, Question, Run, Timeline},
        run_changes::MAX_PATCH_BYTES,
    },
    supervise::snapshots,
};

const ENTRIES_SHOWN: usize = 100;
const QUESTIONS_SHOWN: u64 = 20;

pub fn show(visit: &mut Visit) -> Result<Page> {
    let run_id: RunId = visit.parameter()?;
    // This refuses a run that is not theirs. The snapshots know of no owners, so they are read only after it.
    let digest = visit.call(ShowDigest {
        run_id: run_id.clone(),
    })?;
    let grant = visit.call(grants::Show {
        grant_id: digest.run.grant_id.clone(),
    })?;
    let (timeline, questions) = (timeline(visit, &run_id)?, questions(visit, &run_id)?);
    // A live run's diff takes a snapshot, which is too costly for each refresh.
    let home = visit
        .asked
        .own_machine
        .as_ref()
        .filter(|_| !visit.asked.is_redraw);
    let diff =
        home.map(|home| snapshots::diff_up_to(home, Some(&run_id), &[], Some(MAX_PATCH_BYTES)));
    let asked = Vec::from_iter(questions.items.iter().map(|question| &question.proposal));
    let names = visit.names(&(&digest.run, &timeline.entries, asked));
    Ok(run::page(
        &Run {
            digest,
            grant,
            timeline,
            questions,
            diff,
        },
        &visit.me,
        &names,
    ))
}

/// A page of the run's entries: those `after` one, or those `before` one, or else the first.
fn timeline(visit: &mut Visit, run_id: &RunId) -> Result<Timeline> {
    let before: Option<u64> = visit.field("before")?;
    let after = visit.field("after")?.or(before.is_none().then_some(0));
    let list = |after, limit, cursor| audit::List {
        run_ref: Some(run_id.clone()),
        after,
        paging: Paging {
            limit: Some(limit),
            cursor,
        },
        ..Default::default()
    };
    let page = visit.call(list(after, ENTRIES_SHOWN as u64, before))?;
    let mut entries = page.read()?;
    let (mut earlier, mut later) = (
        entries.first().map(|entry| entry.seq),
        entries.last().map(|entry| entry.seq),
    );
    if visit.call(list(None, 1, earlier))?.entries.is_empty() {
        earlier = None;
    }
    if later.is_some() && visit.call(list(later, 1, None))?.entries.is_empty() {
        later = None;
    }
    entries.retain(|entry| is_of_run(entry, run_id));
    Ok(Timeline {
        entries,
        texts: page.texts,
        earlier,
        later,
    })
}

/// A decision or a step is the run's only if it was charged to it.
fn is_of_run(entry: &Entry, run_id: &RunId) -> bool {
    if let Event::Decided(decided) = &entry.event {
        return decided.within.includes(run_id);
    }
    if let Event::Step { within, .. } = &entry.event {
        return within.includes(run_id);
    }
    true
}

/// The newest proposals that the run filed, each once.
fn questions(visit: &mut Visit, run_id: &RunId) -> Result<Listed<Question>> {
    let asked = visit.call(audit::List {
        run_ref: Some(run_id.clone()),
        decision: Some(Disposition::Propose),
        paging: Paging {
            limit: Some(QUESTIONS_SHOWN),
            cursor: visit.field("questions")?,
        },
        ..Default::default()
    })?;
    let mut items: Vec<Question> = Vec::new();
    for entry in asked.read()? {
        let command = entry
            .event
            .kept_command()
            .and_then(|digest| asked.texts.get(digest))
            .cloned();
        if is_of_run(&entry, run_id)
            && let Event::Decided(decided) = entry.event
            && let Some(proposal_id) = decided.proposal_id
            && items
                .iter()
                .all(|item| item.proposal.about.proposal_id != proposal_id)
        {
            let proposal = visit.call(proposals::Show { proposal_id })?;
            items.push(Question { proposal, command });
        }
    }
    Ok(Listed {
        items,
        older: asked.next_cursor,
    })
}
