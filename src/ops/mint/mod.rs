//! Turning a request for a grant into its terms, and filing them.

mod confinement;
mod consent;
mod draft;
mod for_job;
mod operation;
mod outcome;
mod request;
mod terms;

pub use outcome::{Granted, MintOutcome, Minted, Waiting};
pub use request::Mint;
