//! The REST server, and its OpenAPI document. Neither has a rule of its own.

mod connections;
pub mod console;
mod exchange;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod handling;
mod id_token;
mod issuer_keys;
mod listen;
pub mod logs;
pub mod metrics;
pub mod notify;
mod offer;
mod openapi;
mod reading;
mod response;
pub mod server;
mod status_code;
mod wording;
mod worker;

pub use listen::Address;
