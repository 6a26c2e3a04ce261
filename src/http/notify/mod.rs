//! What the server tells others: notices to a webhook, and checkpoints. Both have threads of their own, which read the
//! ledger as any other process would. So they see what local commands wrote, and no request waits for them.

mod checkpoints;
mod courier;
mod endpoint;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod notice;
mod settings;
mod threads;

pub use settings::Settings;
pub use threads::Notifiers;
