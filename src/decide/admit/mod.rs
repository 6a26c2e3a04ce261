//! Whether terms can take effect now. This is asked when they are filed, and again at the moment of approval.

mod confinement;
mod grant;
mod requirements;
mod sub_grant;
mod terms;

pub use grant::admit_grant;
pub use requirements::{MAX_TTL_SECONDS, enrolled};
#[cfg(test)]
pub use sub_grant::check_within_parent;
pub use terms::admit;
