//! This machine: its clock, randomness, files, keys, terminal and environment.

pub mod box_path;
pub mod consoles;
pub mod desktop;
mod environment;
mod git;
pub mod harness;
mod held_folder;
pub mod home;
pub mod keys;
pub mod lease_file;
pub mod machine;
mod mutex;
pub mod paths;
pub mod policy_file;
pub mod programs;
pub mod project_file;
mod reading;
mod stop;
pub mod terminal;
pub mod view;
mod writing;

pub use environment::{fresh, keep_memory_private, now, random, variable};
pub use git::Git;
pub use held_folder::HeldFolder;
pub use mutex::lock;
pub use reading::{is_present, read_text};
pub use writing::{
    Durability, create_file, create_text, replace_private, replace_text, watch_growth,
};
