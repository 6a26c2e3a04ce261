//! What git does that depends on the repository: above all, where a push goes (`push.rs`).

pub mod config;
mod objects;
mod push;
mod push_options;
mod refspecs;
mod repository;
mod steering_keys;
mod work_tree;
