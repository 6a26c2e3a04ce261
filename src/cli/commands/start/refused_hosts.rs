//! The part of the digest that lists the hosts which the gate refused.

use crate::{model::text, present::Card, supervise::gate::RefusedHost};

const MAX_SHOWN: usize = 12;

/// The lines to add to the digest. There are none if no host was refused.
pub fn lines(refused: &[RefusedHost]) -> String {
    if refused.is_empty() {
        return String::new();
    }
    let mut card = Card::new(format!(
        "The gate refused {}",
        text::count(refused.len() as u64, "host")
    ));
    for RefusedHost { host, why, flag } in refused.iter().take(MAX_SHOWN) {
        card = match flag {
            Some(flag) => card.unwrapped("To admit", flag),
            None => card.line("Refused", format_args!("{host}: {why}")),
        };
    }
    if refused.len() > MAX_SHOWN {
        card = card.line(
            "",
            format_args!(
                "and {} more: delegation audit list",
                refused.len() - MAX_SHOWN
            ),
        );
    }
    format!("\n{card}")
}
