//! How an argument names a principal.

use super::ids::{PrincipalRef, is_start_of_digest, text_type};

text_type!(
    /// A principal's full ref, their short ref, or their name.
    Person,
    "a name, or `uid_hash:` and 12 to 64 hex digits, as `delegation principal list` prints",
    |text| {
        let is_valid = match text.strip_prefix(PrincipalRef::PREFIX) {
            Some(digits) => is_start_of_digest(digits),
            None => (1..=256).contains(&text.chars().count()),
        };
        is_valid.then_some(text)
    }
);

impl From<PrincipalRef> for Person {
    fn from(principal_ref: PrincipalRef) -> Self {
        Self(principal_ref.to_string())
    }
}

impl Person {
    /// The ref, if it was given in full.
    pub fn full_ref(&self) -> Option<PrincipalRef> {
        self.parse().ok()
    }

    /// The digits that the ref starts with, if this can be read as a ref.
    fn ref_digits(&self) -> Option<&str> {
        let digits = self.strip_prefix(PrincipalRef::PREFIX).unwrap_or(self);
        is_start_of_digest(digits).then_some(digits)
    }

    /// Whether this is that ref, or the start of it.
    pub fn is_ref_of(&self, principal_ref: &PrincipalRef) -> bool {
        match (
            self.ref_digits(),
            principal_ref.strip_prefix(PrincipalRef::PREFIX),
        ) {
            (Some(given), Some(digits)) => digits.starts_with(given),
            _ => false,
        }
    }

    /// Whether this is that name, in any case. A name that imitates a ref is never matched.
    pub fn is_name(&self, name: &str) -> bool {
        !self.starts_with(PrincipalRef::PREFIX) && self.to_lowercase() == name.to_lowercase()
    }
}
