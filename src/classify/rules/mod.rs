//! From a program and its arguments to what the tables in `programs/` say of them. Start at
//! `run.rs`. The README beside the tables gives their form.

pub mod call;
mod destinations;
mod effects;
mod file_arguments;
mod installed;
pub mod options;
mod patterns;
mod run;
pub mod table;
