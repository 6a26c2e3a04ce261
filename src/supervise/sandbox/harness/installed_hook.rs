//! A hook that stays installed names a `delegation` by its path. That may be an older one, which would block every call.

use super::files::{self, Leads};
use crate::{
    host::harness::Harness,
    supervise::sandbox::{
        mounts::{Mount, Mounts},
        survey::Survey,
    },
};
use std::path::{Component, Path, PathBuf};

/// Puts this program in the place of the one that a hook names. The box may have written that name.
pub fn stand_in(mounts: &mut Mounts, named: &Path, survey: &Survey, writable: &[PathBuf]) {
    let is_plain = named.is_absolute()
        && named.ends_with("delegation")
        && !named.starts_with("/proc")
        && !named.starts_with("/dev")
        && named.components().all(|part| part != Component::ParentDir);
    let Leads::Outside(real) = files::follow(named, writable) else {
        return;
    };
    if !is_plain || !real.is_file() {
        return;
    }
    let is_through_a_system_link = survey
        .system
        .iter()
        .any(|(folder, link)| link.is_some() && named.starts_with(folder));
    // Where the box has the machine's own links, the mount goes at their end.
    let at = if mounts.shows(named) || is_through_a_system_link {
        &real
    } else {
        named
    };
    mounts.put(at, Mount::ReadOnly(survey.own_program.clone()));
}

/// The start card's line, for a run with no box, if a hook names a program other than this one. `flag` says where the hook is.
pub fn note_on_other_program(harness: Harness, named: &Path, flag: &str) -> Option<String> {
    let own = std::env::current_exe().ok()?;
    if named.canonicalize().is_ok_and(|real| real == own) {
        return None;
    }
    Some(format!(
        "an installed hook runs another program, {}, which may block every call: `delegation hook uninstall {}{flag}` is needed",
        named.display(),
        harness.name(),
    ))
}
