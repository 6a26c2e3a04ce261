//! REST: the server, its client, and OpenAPI. None of them has a rule of its own.

pub mod client;
mod connections;
mod listen;
mod openapi;
pub mod request;
pub mod server;
mod unix;
mod wording;
mod worker;

pub use listen::Address;

use crate::model::Code;

const BEARER_HEADER: &str = "x-delegation-bearer";
/// A client that means another tenant than `default` says so, and is refused by a server of the wrong one.
const TENANT_HEADER: &str = "x-delegation-tenant";
/// The command line sends this, to have errors name its flags and variables rather than fields and headers.
const CLI_HEADER: &str = "x-delegation-cli";

fn status(code: Code) -> u16 {
    match (code, code.exit()) {
        (Code::Unauthenticated, _) => 401,
        (Code::Conflict, _) | (_, 75) => 409,
        (Code::KillSwitch | Code::ClockRegressed, _) => 423,
        (_, 2) => 400,
        (_, 66) => 404,
        (_, 77) => 403,
        _ => 503,
    }
}
