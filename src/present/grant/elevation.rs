//! The line that announces an elevated grant.

use super::terms::pushes;
use crate::{
    host::terminal,
    model::{GrantId, Level, Status, Time, text},
    ops::grants::{GrantScope, GrantView},
};

/// What is said of an elevated grant wherever it is used, whatever the flags.
pub struct Elevation<'a> {
    pub grant_id: &'a GrantId,
    pub level: Level,
    pub scope: &'a GrantScope,
    pub expires_at: Time,
    pub status: Status,
}

impl<'a> Elevation<'a> {
    /// That of a grant as it stands.
    pub fn of(view: &'a GrantView) -> Self {
        Self {
            grant_id: &view.grant.grant_id,
            level: view.terms.level,
            scope: &view.authority.scope,
            expires_at: view.grant.expires_at,
            status: view.status,
        }
    }

    /// Says it on stderr, if the grant is elevated.
    pub fn announce(&self) {
        let Self {
            grant_id,
            level,
            scope,
            expires_at,
            status,
        } = self;
        if !level.is_elevated() {
            return;
        }
        let mut line = format!("{level} grant {grant_id} ({status})");
        let parts = [
            ("for", text::list(&scope.actions)),
            ("to", text::list(&scope.destinations)),
            ("pushing", text::list(pushes(scope))),
            ("in", text::list(&scope.assets)),
            ("except", text::list(&scope.exclusions)),
        ];
        for (word, list) in parts.iter().filter(|(_, list)| !list.is_empty()) {
            line += &format!(" {word} {list}");
        }
        terminal::tell("ELEVATED", format!("{line} until {}", expires_at.brief()));
    }
}
