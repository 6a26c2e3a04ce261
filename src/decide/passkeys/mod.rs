//! WebAuthn's two checks: that a browser made a passkey, and that a passkey signed an approval's message.

mod assertion;
mod key_forms;
mod registration;
mod relying_party;

pub use assertion::{Assertion, is_assertion, refusal};
pub use registration::{Registration, register};
