//! A box, in words: for a card, for a digest, and for the agent that works in it.

use super::card::Card;
use crate::{
    model::{
        Confinement, Disposition, GrantTerms, HostPattern, ProjectFile, REGISTRIES, Span, text,
    },
    ops::runs::RunView,
};

const UNCONFINED: &str = "none (--unconfined): only what the command itself asks about is checked";

/// Adds a grant's box, or says that `start` made it without one.
pub fn with_box_of(card: Card, terms: &GrantTerms) -> Card {
    match &terms.confinement {
        Some(confinement) => with_lists(
            card.line(
                "Box",
                "its assets, the system and your toolchains; unknown programs are local work",
            ),
            confinement,
        ),
        None if terms.is_unconfined_start() => card.line("Box", UNCONFINED),
        None => card,
    }
}

/// Adds a row for each thing that a box is given.
pub fn with_lists(card: Card, confinement: &Confinement) -> Card {
    card.list("Reaches", hosts_of(confinement))
        .list("Publishes", &confinement.publish)
        .list("Reads", &confinement.read)
        .list("Writes", &confinement.write)
        .list("Variables", &confinement.env)
        .list("Borrows", &confinement.lend)
}

fn hosts_of(confinement: &Confinement) -> Vec<String> {
    let mut hosts: Vec<_> = confinement.hosts.iter().map(ToString::to_string).collect();
    hosts.extend(briefly(&confinement.usual_hosts));
    hosts
}

/// The hosts, with the registries as one item.
fn briefly<'a>(hosts: impl IntoIterator<Item = &'a HostPattern>) -> Vec<String> {
    let (registries, mut named): (Vec<_>, Vec<_>) = hosts
        .into_iter()
        .map(ToString::to_string)
        .partition(|host| REGISTRIES.contains(&host.as_str()));
    if registries.len() == REGISTRIES.len() {
        named.push("the usual package registries".into());
    } else {
        named.extend(registries);
    }
    named
}

/// What a person has to know of a box in which `fs.write` is not simply allowed.
pub fn held_writes(writes: Disposition) -> Option<&'static str> {
    match writes {
        Disposition::Allow => None,
        Disposition::Propose => Some(
            "fs.write asks you, but the hook alone holds writes: a program in the box can change the assets unasked",
        ),
        Disposition::Deny => Some("fs.write is denied, so the assets are read-only"),
    }
}

/// Whether `start` ran a run in a box, in a few words.
pub fn of_run(run: &RunView) -> Option<&'static str> {
    if run.unconfined {
        return Some(UNCONFINED);
    }
    run.confined.as_ref().map(|_| "confined")
}

/// What a run's box could read, write and reach.
pub fn record_card(run: &RunView) -> Option<Card> {
    let record = run.confined.as_ref()?;
    let unlisted = Some(record.unlisted).filter(|count| *count > 0);
    let card = Card::new(format!("The box of {} could", run.run_id))
        .list("Write", &record.write)
        .list("Read", &record.read)
        .list("Unlisted", unlisted.map(|count| text::count(count, "path")))
        .list("Reach", briefly(&record.reach));
    Some(card)
}

/// Adds all that a project's file gives to `start`.
pub fn with_project_file(card: Card, file: &ProjectFile) -> Card {
    with_lists(
        card.line("For", format!("each start in {}", file.asset)),
        &file.confinement,
    )
    .list("Never", &file.exclusions)
    .list("Lifetime", file.ttl_seconds.map(Span))
}

/// Tells the agent, when its session starts, what its box is like.
pub fn briefing(confinement: &Confinement) -> String {
    format!(
        "You are in a box. Of the person's files it has your assets, their toolchains, and what is listed above. \
         Your home and /tmp are private. The only network is an HTTP proxy, named in the usual variables. {}{}",
        what_is_lent(confinement),
        what_a_failure_means(confinement)
    )
}

fn what_is_lent(confinement: &Confinement) -> String {
    if confinement.lend.is_empty() {
        return String::new();
    }
    format!(
        "You are lent {}: run each as usual, and it works outside the box with the person's login. It cannot write files, so redirect its output. ",
        text::list(&confinement.lend)
    )
}

/// Tells the agent that the failure which it has just seen may be the box's doing.
pub fn after_a_failure(confinement: &Confinement) -> String {
    format!(
        "delegation: you are in a box, which may be why that failed. {}",
        what_a_failure_means(confinement)
    )
}

fn what_a_failure_means(confinement: &Confinement) -> String {
    let hosts = Some(text::list(hosts_of(confinement))).filter(|hosts| !hosts.is_empty());
    format!(
        "It reaches {} unasked. A connection to another host waits for the person's approval, and a 403 from the proxy says why it was refused. \
         \"Permission denied\", \"read-only file system\" or a file that is missing can mean that the box was not given that path. \
         Do not work around the box. Ask the person to start again with --allow-host HOST, --read PATH, --write PATH, --env NAME or --publish PORT.",
        hosts.as_deref().unwrap_or("no host")
    )
}
