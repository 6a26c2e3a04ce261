//! The check before the console turns a token into a one-time link.

use super::{
    Access, Operation,
    callers::Viewer,
    context::Cx,
    routes::{Route, RouteKind, Routed},
};
use crate::model::{Code, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How long a sign-in to the console lasts.
pub const SIGN_IN_SECONDS: u64 = 7 * 86_400;
/// How long its link can be opened.
pub const LINK_SECONDS: u64 = 600;

/// Asks for a link that signs a browser in with the caller's token.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct AskForLink {}

/// The link. The ledger only checks the token, and the console fills this in.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct SignInLink {
    pub url: String,
}

impl Operation for AskForLink {
    type Caller = Viewer;
    type Output = SignInLink;
    const ACCESS: Access = Access::Read;

    fn run(self, _: &mut Cx, viewer: Viewer) -> Result<SignInLink> {
        // A token that mints can approve a grant, which a cookie must never do.
        Code::Invalid.unless(
            matches!(viewer, Viewer::Token(token, _) if token.mint.is_none()),
            "a sign-in takes a token that mints nothing",
            "delegation console",
        )?;
        Ok(SignInLink::default())
    }
}

/// The console serves this route itself, so it is not in the table of routes.
impl Routed for AskForLink {
    const ROUTE: Route = Route {
        method: "POST",
        path: "/console/links",
        summary: "Make a one-time link to the console",
        kind: RouteKind::Plain,
        access: Self::ACCESS,
    };
}
