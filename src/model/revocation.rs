//! What the rows that can be revoked have in common.

use super::{Agent, Consent, Grant, Principal, PrincipalKey, Row, Rule, Time, Token};

/// A row that can be revoked. A revocation is final.
pub trait Revocable: Row {
    /// When and by whom it was revoked, if it was.
    fn revocation(&self) -> Option<(Time, Option<String>)>;

    /// Records a revocation. Only `decide::apply` does so.
    fn set_revoked(&mut self, by: &str, at: Time);

    /// Whether this row itself was revoked, whatever became of those that it depends on.
    fn is_revoked(&self) -> bool {
        self.revocation().is_some()
    }
}

macro_rules! revocable {
    ($($row:ty),*) => {$(
        impl Revocable for $row {
            fn revocation(&self) -> Option<(Time, Option<String>)> {
                Some((self.revoked_at?, self.revoked_by.clone()))
            }

            fn set_revoked(&mut self, by: &str, at: Time) {
                self.revoked_at = Some(at);
                self.revoked_by = Some(by.to_owned());
            }
        }
    )*};
}

revocable!(Principal, PrincipalKey, Token, Agent, Consent, Grant, Rule);
