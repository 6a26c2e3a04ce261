//! The variables that a box gets. Every other one stays outside, since any of them may hold a credential.

use super::{
    package_settings::{MIRROR_VARIABLES, without_logins},
    toolchains::{self, CERTIFICATES},
};
use crate::model::Confinement;
use std::{collections::BTreeMap, ffi::OsString};

/// They describe the terminal, the language and the user, or pick a toolchain.
const HARMLESS: &str = "TERM COLORTERM TERM_PROGRAM TERM_PROGRAM_VERSION VTE_VERSION COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR \
    LANG LANGUAGE LC_ALL LC_CTYPE LC_COLLATE LC_MESSAGES LC_NUMERIC LC_TIME TZ USER LOGNAME SHELL EDITOR VISUAL PAGER CI \
    GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL \
    RUSTUP_TOOLCHAIN PYENV_VERSION RBENV_VERSION VIRTUAL_ENV CONDA_PREFIX JAVA_HOME";

/// Those of the user's variables that the box gets.
pub fn passed_on(
    outside: &BTreeMap<String, OsString>,
    confinement: &Confinement,
) -> BTreeMap<String, OsString> {
    let mut inside = BTreeMap::new();
    for name in MIRROR_VARIABLES {
        if let Some(value) = outside.get(name).and_then(|value| value.to_str()) {
            inside.insert(name.into(), without_logins(value).into());
        }
    }
    let usual = HARMLESS
        .split_whitespace()
        .chain(CERTIFICATES)
        .chain(toolchains::manager_variables().map(|name| -> &str { name }));
    for name in usual.chain(confinement.env.iter().map(|name| &**name)) {
        if let Some(value) = outside.get(name) {
            inside.insert(name.into(), value.clone());
        }
    }
    inside
}
