//! One file for each screen. It calls operations, and hands what they answer to `present/console/`.

pub mod account;
pub mod history;
pub mod now;
pub mod policy;
pub mod run;
pub mod waiting;
