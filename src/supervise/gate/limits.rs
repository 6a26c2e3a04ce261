//! All that a box can make the gate spend. `docs/network.md` states the same figures.

use std::time::Duration;

/// Connections at once, through all the doors. More wait their turn. Each takes two of the usual 1024 descriptors.
pub const MAX_CONNECTIONS: usize = 256;
/// Connections that wait for a decision on a host that is not listed, and as many again for listed ones. Each takes a thread.
pub const MAX_WAITING: usize = 128;
/// Decisions in one run on hosts that are not listed.
pub const MAX_UNLISTED_DECISIONS: usize = 256;
/// Decisions in one run on hosts that are listed. A wildcard lists any number.
pub const MAX_LISTED_DECISIONS: usize = 1024;
/// Names that are being looked up at once.
pub const MAX_LOOKUPS: usize = 16;
/// The size of a request's head.
pub const MAX_HEAD_BYTES: usize = 64 << 10;
/// What is held of a connection's data, in each direction.
pub const BUFFER_BYTES: usize = 128 << 10;
/// The time to send a request's head, which is also how long an idle connection is kept between plain requests.
pub const HEAD_TIME: Duration = Duration::from_secs(30);
/// The time to look a name up and connect to it, or to have the upstream proxy do so.
pub const CONNECT_TIME: Duration = Duration::from_secs(30);
/// The time that one address gets while there are others to try.
pub const ADDRESS_TIME: Duration = Duration::from_secs(4);
/// The time from the start of a plain request to the head of its response.
pub const RESPONSE_TIME: Duration = Duration::from_secs(15 * 60);
