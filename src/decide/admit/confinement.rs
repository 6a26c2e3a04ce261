//! What the terms of a box require.

use super::requirements::require_short_lists;
use crate::model::{Code, Confinement, GrantTerms, Limits, Result};

/// The most bytes that a box's `--read` and `--write` paths take together.
const MAX_PATH_BYTES: usize = 16 << 10;

/// Refuses a box that is too large, or that passes a host of its own off as a usual one.
pub fn check_box(confinement: &Confinement) -> Result<()> {
    let Confinement {
        usual_hosts,
        hosts,
        publish,
        read,
        write,
        env,
        lend,
    } = confinement;
    require_short_lists(&[
        hosts.len(),
        publish.len(),
        read.len(),
        write.len(),
        env.len(),
        lend.len(),
    ])?;
    if let Some(host) = usual_hosts.iter().find(|host| !host.is_built_in()) {
        let cause = format!("{host} is not one of the usual hosts");
        return Err(Code::Invalid.because(cause, "list it among the box's `hosts`"));
    }
    let path_bytes: usize = read.iter().chain(write).map(|path| path.len()).sum();
    if path_bytes > MAX_PATH_BYTES {
        let cause = format!("a box's paths take at most {MAX_PATH_BYTES} bytes together");
        return Err(Code::Invalid.because(cause, "name a folder that holds several of them"));
    }
    if read.contains("/") || write.contains("/") {
        return Err(Code::Invalid.because("a box cannot be given /", "name a smaller folder"));
    }
    Ok(())
}

/// Refuses a topmost grant whose box is not well formed, or that lacks one which the policy requires.
pub fn check_box_of_grant(grant: &GrantTerms, limits: &Limits) -> Result<()> {
    if limits.require_confinement && grant.is_unconfined_start() {
        return Err(Code::PolicyForbidden.because(
            "the policy has require_confinement, so `start` has to use a box",
            "leave out --unconfined",
        ));
    }
    let Some(confinement) = &grant.confinement else {
        return Ok(());
    };
    check_box(confinement)?;
    if grant.supervisor_sha256.is_none() {
        return Err(Code::Invalid.because(
            "a grant with a box needs a supervisor to make it",
            "delegation start -- COMMAND",
        ));
    }
    if !grant.level.is_elevated()
        && let Some(home) = &grant.home
        && confinement.write.iter().any(|path| path.encloses(home))
    {
        let cause = format!(
            "level {} cannot write to your whole home folder",
            grant.level
        );
        return Err(Code::Invalid.because(cause, "pass a folder in it as --write"));
    }
    Ok(())
}
