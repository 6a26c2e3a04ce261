//! A push whose objects have arrived: its refs, its warnings, its commits and its diffstat.

use super::card::Card;
use crate::{
    model::{
        Act, ChangedFile, Commits, Diffstat, Digest, PushPreview, PushWarning, PushWarningKind,
        PushedRef, RefPreview, Terms, text,
    },
    ops::proposals::ProposalView,
};

/// How much of a push a card has room for.
#[derive(Clone, Copy)]
pub struct Room {
    pub refs: usize,
    /// For each list of commits or files.
    pub items: usize,
    /// For the text of one row.
    pub columns: usize,
}

impl Room {
    /// Room for all that the preview holds.
    pub const ALL: Self = Self {
        refs: usize::MAX,
        items: usize::MAX,
        columns: usize::MAX,
    };
}

/// The push that a proposal is about.
pub struct Push<'a> {
    pub act: &'a Act,
    /// It is kept only while the proposal waits.
    pub preview: Option<&'a PushPreview>,
    pub is_waiting: bool,
}

impl<'a> Push<'a> {
    /// None unless the proposal is for a push whose ids are known.
    pub fn of(proposal: &'a ProposalView) -> Option<Self> {
        let Terms::Action {
            request,
            push_preview_sha256: Some(signed),
            ..
        } = &proposal.terms
        else {
            return None;
        };
        // A preview is shown only if it is what the digest, and so the signature, stands for.
        let is_signed =
            |preview: &&PushPreview| Digest::of_json(preview).is_ok_and(|it| it == *signed);
        Some(Self {
            act: request.acts.iter().find(|act| &*act.action == "git.push")?,
            preview: proposal.push_preview.as_ref().filter(is_signed),
            is_waiting: proposal.is_waiting(),
        })
    }

    /// Adds its rows to a card. Forced and deleted refs come first, so that a long list cannot push them out of view.
    pub fn add_to(&self, card: Card, room: Room) -> Card {
        let mut card = card.list("Remote", &self.act.destination);
        let mut refs: Vec<&PushedRef> = self.act.refs.iter().collect();
        refs.sort_by_key(|pushed| !pushed.may_drop_commits());
        let (shown, left_out) = refs.split_at(refs.len().min(room.refs));
        for pushed in shown {
            card = self.add_ref(card, pushed, room);
        }
        if !left_out.is_empty() {
            let more = text::count(left_out.len() as u64, "more ref");
            let grave = left_out
                .iter()
                .filter(|pushed| pushed.may_drop_commits())
                .count();
            card = card.line("NOT SHOWN", format!("{more}, {grave} forced or deleted"));
        }
        let Some(preview) = self.preview else {
            return card.list("Commits", self.is_waiting.then_some("(not kept)"));
        };
        for warning in &preview.warnings {
            card = add_warning(card, warning, room);
        }
        card
    }

    fn add_ref(&self, card: Card, pushed: &PushedRef, room: Room) -> Card {
        let name = pushed.name.as_deref().unwrap_or_default();
        let (label, name) = match name.strip_prefix("refs/heads/") {
            Some(branch) => ("Branch", branch),
            None => name
                .strip_prefix("refs/tags/")
                .map_or(("Ref", name), |tag| ("Tag", tag)),
        };
        let card = card.line(label, format!("{name}  {}", movement(pushed)));
        let mut described = self.preview.iter().flat_map(|preview| &preview.refs);
        let Some(RefPreview {
            commits,
            dropped,
            changes,
            ..
        }) = described.find(|it| Some(&it.name) == pushed.name.as_ref())
        else {
            return card;
        };
        let mut card = card;
        if dropped.count > 0 {
            card = add_commits(card, "DROPS", dropped, room);
        }
        if commits.count == 0 && pushed.old.is_none() {
            return card.line("Gains", "no commit that the remote does not have");
        }
        add_changes(add_commits(card, "Gains", commits, room), changes, room)
    }
}

fn movement(pushed: &PushedRef) -> String {
    match (&pushed.old, &pushed.new) {
        (Some(old), Some(new)) if pushed.force => format!("FORCED, {old:.9}..{new:.9}"),
        (Some(old), Some(new)) => format!("{old:.9}..{new:.9}"),
        (None, Some(new)) => format!("new, at {new:.9}"),
        (Some(old), None) => format!("DELETED, was {old:.9}"),
        (None, None) => String::new(),
    }
}

fn add_commits(card: Card, label: &str, commits: &Commits, room: Room) -> Card {
    let more_than = if commits.has_more { "more than " } else { "" };
    let count = text::count(commits.count, "commit");
    let lines = commits.newest.iter().take(room.items);
    let lines: Vec<_> = lines
        .map(|it| format!("{:.9} {}", it.id, it.subject))
        .collect();
    let heading = format!(
        "{more_than}{count}{}",
        of_which(lines.len(), commits.count, "newest")
    );
    add_quoted(card.line(label, heading), lines, room)
}

fn add_changes(card: Card, changes: &Diffstat, room: Room) -> Card {
    let Diffstat {
        files,
        added,
        removed,
        largest,
    } = changes;
    let line = |file: &ChangedFile| match (file.added, file.removed) {
        (Some(added), Some(removed)) => format!("+{added} -{removed} {}", file.path),
        _ => format!("binary {}", file.path),
    };
    let lines: Vec<_> = largest.iter().take(room.items).map(line).collect();
    let listed = of_which(lines.len(), *files, "largest");
    let heading = format!(
        "{}, +{added} -{removed}{listed}",
        text::count(*files, "file")
    );
    add_quoted(card.line("Changes", heading), lines, room)
}

/// Says that a list is only a part, where it is.
fn of_which(listed: usize, count: u64, which: &str) -> String {
    if listed == 0 || listed as u64 == count {
        return String::new();
    }
    format!("; the {which}:")
}

/// However little room there is, a warning has its line and its first place.
fn add_warning(card: Card, warning: &PushWarning, room: Room) -> Card {
    let what = match warning.kind {
        PushWarningKind::Secret => "adds what looks like a secret",
        PushWarningKind::ExcludedPath => "touches an excluded path",
        PushWarningKind::CiWorkflow => "touches a CI workflow",
        PushWarningKind::Incomplete => "not all was examined",
    };
    let places: Vec<_> = warning
        .places
        .iter()
        .take(room.items.max(1))
        .cloned()
        .collect();
    let heading = if places.len() as u64 == warning.count {
        format!("{what}:")
    } else {
        format!("{what}, in {} places, such as:", warning.count)
    };
    add_quoted(card.line("WARNING", heading), places, room)
}

/// Adds the agent's text, one line for each item and behind a bar, so that none can pass for part of the card.
fn add_quoted(mut card: Card, lines: Vec<String>, room: Room) -> Card {
    let columns = room.columns.saturating_sub("| ".len());
    for line in lines {
        let line = text::visible(line);
        card = card.verbatim("", &console::truncate_str(&line, columns, "…"));
    }
    card
}
