//! This machine: its clock, randomness, files, keys, terminal and environment.

pub mod box_path;
mod capture;
pub mod consoles;
pub mod desktop;
mod environment;
mod git;
pub mod git_config;
pub mod harness;
mod held_folder;
pub mod home;
pub mod keys;
mod latch;
pub mod lease_file;
pub mod machine;
mod mutex;
pub mod paths;
pub mod policy_file;
pub mod programs;
pub mod project_file;
mod reading;
mod stop;
pub mod streams;
pub mod terminal;
pub mod timeouts;
pub mod toml_text;
pub mod view;
pub mod worktrees;
mod writing;

pub use capture::{capture, file_with};
pub use environment::{fresh, keep_memory_private, now, random, variable};
pub use git::{Git, ask_git, ask_git_without_user_settings, name_in_every_clone};
pub use held_folder::HeldFolder;
pub use latch::Latch;
pub use mutex::lock;
pub use reading::{
    entries_of, is_present, open_plain, open_plain_in, read_at_most, read_text, start_of_plain,
};
pub use writing::{
    Durability, create_file, create_text, make_private_folder, replace_private, replace_text,
    watch_growth,
};
