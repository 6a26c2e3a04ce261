//! Who has signed a proposal, and who still may.

use super::{card::Card, names::Names};
use crate::{decide::quorum::Quorum, model::text, ops::proposals::ProposalView};

/// A larger group would push the rest of a card off the screen.
const MAX_NAMED: usize = 8;

/// Adds a proposal's quorums. One that no rule binds has none.
pub fn with_quorums(mut card: Card, proposal: &ProposalView, names: &Names) -> Card {
    for quorum in &proposal.quorums {
        card = card.line("Needs", needs(quorum, names));
        if !quorum.is_met() {
            let people = quorum.may_sign.iter().map(|who| names.of(who));
            card = card.list("May sign", text::first_few(people, MAX_NAMED));
        }
    }
    card.list("Signed", proposal.signers.iter().map(|who| names.of(who)))
}

fn needs(quorum: &Quorum, names: &Names) -> String {
    let Quorum {
        rule,
        group,
        needed,
        ..
    } = quorum;
    let mut line = format!(
        "{needed} of {group}, by approval rule {rule}; it has {}",
        quorum.signed.len()
    );
    if let Some(requester) = &quorum.left_out {
        line += &format!(". The requester, {}, does not count", names.of(requester));
    }
    line
}

/// The signatures that a proposal still lacks, such as `1 more of release`. None if no quorum lacks any.
pub fn lacking(proposal: &ProposalView) -> Option<String> {
    let unmet = proposal.quorums.iter().filter(|quorum| !quorum.is_met());
    let each = unmet.map(|quorum| match quorum.signed.len() {
        0 => format!("{} of {}", quorum.needed, quorum.group),
        signed => format!("{} more of {}", quorum.needed - signed, quorum.group),
    });
    Some(text::list(each)).filter(|list| !list.is_empty())
}
