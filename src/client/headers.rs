//! The HTTP headers that a client and a server agree on, beside `Authorization`.

/// Carries a grant's or a lease's bearer.
pub const BEARER: &str = "x-delegation-bearer";
/// A client that means another tenant than `default` says so, and is refused by a server of the wrong one.
pub const TENANT: &str = "x-delegation-tenant";
/// The command line sends this, to have errors name its flags and variables rather than fields and headers.
pub const CLI: &str = "x-delegation-cli";
/// A client that remembers checkpoints sends the last one that it saw, as `LEDGER_ID SEQ:HASH`.
pub const SEEN: &str = "x-delegation-seen";
/// What it sends in that header at first.
pub const NOTHING_SEEN: &str = "nothing";
/// The answer to such a client says where the log ends, in the same form.
pub const HEAD: &str = "x-delegation-head";
