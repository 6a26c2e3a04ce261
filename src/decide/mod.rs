//! The authority model, as pure functions of values: no SQL, clock, environment or files.

pub mod admit;
pub mod answer;
pub mod apply;
pub mod approval;
pub mod budget;
pub mod chain;
mod conduct;
mod effective;
mod enact;
pub mod exclusions;
pub mod gate;
mod level;
mod narrow;
pub mod outlook;
pub mod permit;
pub mod policy;
pub mod replay;
pub mod risks;
pub mod runs;
mod similar;
pub mod verdict;

#[cfg(test)]
mod tests;
