//! The result of verifying a log.

use super::{card::Card, names::Names};
use crate::{decide::replay::Verified, model::text};

/// What was verified, and the head to keep. The head has a line to itself, so that it fits in 80 columns.
pub fn summary(verified: &Verified, names: &Names) -> String {
    let signatures = text::count(verified.signatures, "signature");
    let card = Card::new(format!(
        "verified {} entries and {signatures}",
        verified.entries
    ))
    .line(
        "Ledger",
        format!(
            "{}, founded by {}",
            verified.ledger_id,
            names.of(&verified.first_admin)
        ),
    )
    .list(
        "State",
        verified
            .state_checked
            .then_some("equals the replay of the log"),
    )
    .list(
        "Texts",
        verified
            .texts
            .filter(|count| *count > 0)
            .map(|count| format!("{count}, each as its entry names it")),
    )
    .line("Anchor", anchor(verified));
    format!("{card}\n  Head\n  {}", verified.head)
}

/// How much of the log a checkpoint vouched for.
pub fn anchor(verified: &Verified) -> String {
    match verified.anchored_to {
        Some(seq) => format!("the checkpoint vouches for entries 1 to {seq}"),
        None => "unanchored: a cut tail or a full rewrite would pass. \
                 Keep the head elsewhere, and give it as --checkpoint"
            .into(),
    }
}
