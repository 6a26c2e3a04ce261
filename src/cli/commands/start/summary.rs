//! What `start` prints at the end: the digest, the hosts that were refused, and what became of the project's files.

use crate::{
    client::Client,
    model::{Result, text},
    ops::digest::RunDigest,
    present::{Card, Names, Output, changes::Changes, grant, run},
    supervise::{gate::RefusedHost, guard::Report},
};
use serde::Serialize;

const MAX_HOSTS_SHOWN: usize = 12;

/// All that there is to tell of a run that has ended.
#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(flatten)]
    pub digest: &'a RunDigest,
    pub changes: Option<&'a Changes>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub refused_hosts: &'a [RefusedHost],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guarded: Option<&'a Report>,
}

impl Summary<'_> {
    /// Prints it. `person` looks up the names on an elevated grant's card.
    pub fn show(&self, person: &mut Client, output: Output) -> Result<()> {
        output.result(self, Some(&self.digest.run.run_id), || {
            let cards: Vec<_> = self.cards(person).iter().map(Card::to_string).collect();
            cards.join("\n")
        })
    }

    fn cards(&self, person: &mut Client) -> Vec<Card> {
        let mut cards = vec![run::work_done(self.digest).line("Grant", "ended with the run")];
        for grant in &self.digest.authority {
            if grant.terms.level.is_elevated() {
                cards.push(grant::card(grant, &Names::for_document(person, grant)));
            }
        }
        if !self.refused_hosts.is_empty() {
            cards.push(refused_hosts_card(self.refused_hosts));
        }
        cards.extend(self.guarded.map(Report::card));
        cards.push(changes_card(self.changes));
        cards
    }
}

fn refused_hosts_card(refused: &[RefusedHost]) -> Card {
    let hosts = text::count(refused.len() as u64, "host");
    let mut card = Card::new(format!("The gate refused {hosts}"));
    for RefusedHost { host, why, flag } in refused.iter().take(MAX_HOSTS_SHOWN) {
        card = match flag {
            Some(flag) => card.unwrapped("To admit", flag),
            None => card.line("Refused", format_args!("{host}: {why}")),
        };
    }
    match refused.len().saturating_sub(MAX_HOSTS_SHOWN) {
        0 => card,
        more => card.line("", format_args!("and {more} more: delegation audit list")),
    }
}

fn changes_card(changes: Option<&Changes>) -> Card {
    let Some(Changes {
        added,
        changed,
        deleted,
        refs,
    }) = changes
    else {
        return Card::new("What changed in the project is not known");
    };
    if added + changed + deleted + refs == 0 {
        return Card::new("Nothing that a snapshot holds has changed");
    }
    Card::new(format!(
        "In the project: {added} added, {changed} changed, {deleted} deleted, {} moved",
        text::count(*refs, "ref")
    ))
    .unwrapped("See", "delegation run diff")
    .unwrapped("Put back", "delegation run undo")
}
