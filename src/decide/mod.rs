//! The authority model, as pure functions of values: no SQL, clock, environment or files.
//!
//! There are four ways in:
//!
//! - `verdict::decide` answers a request, by asking each layer.
//! - `admit` says whether proposed terms can take effect, and `approval` says who may sign them.
//! - `apply` turns an entry of the log into changes of state.
//! - `replay` holds a whole log to the same rules.

pub mod admit;
pub mod answer;
pub mod apply;
pub mod approval;
mod assets;
pub mod auditor;
pub mod budget;
pub mod chain;
mod conditions;
pub mod containment;
mod effective_policy;
pub mod exclusions;
pub mod gate;
pub mod held_back;
pub mod keys;
pub mod level;
pub mod limits;
pub mod passkeys;
pub mod permit;
pub mod policy;
mod policy_notices;
mod pushes;
pub mod quorum;
pub mod replay;
pub mod risks;
mod rule_bounds;
pub mod rule_draft;
pub mod rule_reach;
pub mod runs;
mod similar;
pub mod verdict;
mod was_allowed;
pub mod workloads;

#[cfg(test)]
mod tests;
