//! The authority model, as pure functions of values: no SQL, clock, environment or files.

pub mod admit;
pub mod apply;
pub mod approval;
pub mod chain;
pub mod replay;
pub mod risks;
