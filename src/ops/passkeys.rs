//! Proposing a passkey. Once it is approved, `keys` lists and removes it like any other key.

use super::{
    Access, Credentials, Operation, callers::Viewer, context::Cx, filing, proposals::ProposalView,
};
use crate::{
    decide::passkeys::{self, Registration},
    model::{ConsoleOrigin, PrincipalRef, Result, ShortText, Terms},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Proposes a passkey that the caller has just made in a browser. Only their own SSH key can approve it.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Add {
    /// The console at which it was made. It works nowhere else.
    pub origin: ConsoleOrigin,
    /// A name for it, such as the device that has it.
    pub label: Option<ShortText>,
    /// The challenge that the browser was given, in base64url.
    pub challenge: String,
    pub credential: Registration,
}

impl Operation for Add {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn is_own_upkeep(&self, _: &Cx, _: &Viewer, _: &PrincipalRef) -> Result<bool> {
        Ok(true)
    }

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        // An agent must not be able to put a passkey of its own in front of its principal.
        let Viewer::Token(token, _) = &viewer else {
            return Err(Credentials::lacking());
        };
        let terms = Terms::PasskeyAdd {
            principal_ref: token.principal_ref.clone(),
            passkey: passkeys::register(self.origin, &self.challenge, &self.credential)?,
            label_sha256: cx.keep_note(self.label.as_ref())?,
        };
        filing::propose(cx, &viewer, terms)
    }
}
