//! The chain from a principal down to a grant. Revoking any link ends all below it, because every use reads them all.

mod links;
mod parties;
mod pins;

pub use links::{Chain, MAX_DEPTH};
pub use parties::{Parties, check_can_be_parties};
pub use pins::{Stage, check_allowlists, inherit};
