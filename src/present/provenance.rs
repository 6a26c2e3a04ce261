//! One entry in full, with the authority behind it: the card of `audit why`.

use super::{
    card::Card,
    entry::{Described, describe},
    names::{Names, labelled},
    story, workload,
};
use crate::{
    model::{Entry, Event, WorkloadIdentity},
    ops::audit::Provenance,
};

/// An entry, with the chain of authority behind it.
pub fn card(entry: &Entry, provenance: &Provenance, names: &Names) -> Card {
    story::with_steps(facts(entry, provenance, names), &provenance.story, names)
}

/// An entry, with what it asked for and whom it stands on.
pub fn facts(entry: &Entry, provenance: &Provenance, names: &Names) -> Card {
    let Described { what, detail } = describe(&entry.event, names);
    let agent = provenance.agent.as_ref();
    let agent = agent.map(|agent| labelled(agent.label.as_ref(), &agent.agent_id));
    let grant = provenance.grant.as_ref().map(|view| {
        format!(
            "{}, {}, now {}",
            view.grant.grant_id, view.terms.level, view.status
        )
    });
    let was_erased = entry.event.kept_command().is_some() && provenance.command.is_none();
    let card = Card::new(format!("Entry {}, at {}", entry.seq, entry.at.brief()))
        .line("What", format!("{what}: {detail}"))
        .verbatim("Command", provenance.command.as_deref().unwrap_or_default())
        .list(
            "Command",
            was_erased.then_some("erased since; `delegation audit list` shows each erasure"),
        );
    story::with_request(card, &provenance.story)
        .list("Agent", agent)
        .list(
            "For",
            provenance
                .principal
                .as_ref()
                .map(|principal| names.of(&principal.principal_ref)),
        )
        .list(
            "Workload",
            job_behind(entry, provenance).map(workload::line),
        )
        .list("Grant", grant)
}

/// A grant that was never approved has no view, and then only its filing names the job.
fn job_behind<'a>(entry: &'a Entry, provenance: &'a Provenance) -> Option<&'a WorkloadIdentity> {
    if let Event::Filed { terms, .. } = &entry.event
        && let Some(job) = terms.job()
    {
        return Some(job);
    }
    provenance.grant.as_ref()?.workload.as_ref()
}
