//! Principals and their tokens.

use super::{card::Card, names::Names, table::Table};
use crate::{
    model::{Scope, Secret, Time, WorkspaceId},
    ops::{keys::KeyView, principals::PrincipalView, tokens::TokenView},
};

/// One principal. A ref fills a line, so a list of them is cards and not a table.
pub fn card(principal: &PrincipalView) -> Card {
    let scope = scope(principal.scope, principal.workspace_id.as_ref());
    Card::new(&principal.principal_ref)
        .list("Name", &principal.label)
        .line("Role", principal.role)
        .line("Scope", scope)
        .list("Removed", principal.removed_at.map(Time::brief))
}

/// How far a principal, an agent or a consent reaches.
pub fn scope(scope: Scope, workspace: Option<&WorkspaceId>) -> String {
    match workspace {
        Some(workspace) => format!("{scope}, in {workspace}"),
        None => scope.to_string(),
    }
}

/// A token that has just been made, with its secret.
pub fn new_token(token: &TokenView, secret: &Secret) -> String {
    let card = Card::new(&token.token_id)
        .line("Expires", token.expires_at.brief())
        .list("Mints", &token.mint);
    format!(
        "{card}\nIts secret is shown once. Put it in DELEGATION_TOKEN:\n{}",
        secret.reveal()
    )
}

/// A list of one principal's keys.
pub fn key_table(keys: &[KeyView]) -> Table {
    let row = |key: &KeyView| {
        [
            key.key_id.short(),
            key.status.to_string(),
            match &key.origin {
                Some(origin) => format!("a passkey at {origin}"),
                None => key.fingerprint.clone(),
            },
            key.label.as_deref().unwrap_or("-").to_owned(),
        ]
    };
    Table::new(
        ["KEY", "STATUS", "FINGERPRINT", "LABEL"],
        keys.iter().map(row),
    )
}

/// A list of tokens.
pub fn token_table(tokens: &[TokenView], names: &Names) -> Table {
    let row = |token: &TokenView| {
        let mints = token.mint.as_deref().unwrap_or("-").to_owned();
        [
            token.token_id.to_string(),
            token.status.to_string(),
            token.expires_at.brief(),
            mints,
            names.of(&token.principal_ref),
        ]
    };
    Table::new(
        ["TOKEN", "STATUS", "EXPIRES", "MINTS", "OWNER"],
        tokens.iter().map(row),
    )
}
