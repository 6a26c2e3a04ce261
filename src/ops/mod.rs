//! The operations. Every surface calls these, so no surface has rules of its own.
//!
//! An [`Operation`] is a request with one function, `run`. [`Service`] opens a transaction, settles what has come due,
//! identifies the kind of caller that the operation asks for, runs it, and commits.

// The operations, by what they are about.
pub mod actions;
pub mod agents;
pub mod approvals;
pub mod audit;
pub mod consents;
pub mod digest;
pub mod evidence;
pub mod filter;
pub mod grants;
pub mod halt;
pub mod keys;
pub mod leases;
pub mod mint;
pub mod news;
pub mod outcomes;
pub mod passkeys;
pub mod policies;
pub mod principals;
pub mod projects;
pub mod proposals;
pub mod restore;
pub mod revocations;
pub mod routes;
pub mod rules;
pub mod runs;
pub mod status;
pub mod steps;
pub mod tokens;
pub mod vitals;
pub mod workloads;

// What every operation runs in.
mod auditors;
mod callers;
mod context;
mod credentials;
mod operation;
mod service;

// Steps that several operations share.
mod export;
mod filing;
mod intents;
mod lists;
mod logging;
mod people;
mod retention;
mod rule_view;
mod run_changes;
mod run_timers;
mod settle;
pub mod sign_ins;
mod signatures;
mod visibility;

pub use crate::ledger::{Feed, Paging, ReplayState, Verifier};
pub use credentials::{Credentials, Local};
pub use export::{ExportedText, NamedTexts, verify_export};
pub use operation::{Access, Operation};
pub use service::{Batch, Service};
