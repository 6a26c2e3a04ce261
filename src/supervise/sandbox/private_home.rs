//! The home that a box has in place of the user's. It is kept between runs, so package caches and history last.

use super::mounts::Mounts;
use crate::{
    host::{home::Home, make_private_folder},
    model::{AbsolutePath, AgentId, Digest, Result},
};
use std::{
    fs, io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

/// The private home of one agent in one project.
pub fn path(home: &Home, agent_id: &AgentId, assets: &[AbsolutePath]) -> Result<PathBuf> {
    Ok(home
        .folder()
        .join("homes")
        .join(format!("{agent_id}-{:.16}", Digest::of_json(&assets)?)))
}

/// Makes it, and takes out any link that an earlier box has left where something is to be mounted.
/// Bubblewrap would follow that link when it makes the mount point.
pub fn prepare(private_home: &Path, user_home: &Path, mounts: &Mounts) -> io::Result<()> {
    make_private_folder(private_home)?;
    fs::set_permissions(private_home, fs::Permissions::from_mode(0o700))?;
    for (at, _) in mounts.in_order() {
        let Ok(below) = at.strip_prefix(user_home) else {
            continue;
        };
        let mut path = private_home.to_owned();
        for part in below {
            path.push(part);
            if path.is_symlink() {
                fs::remove_file(&path)?;
            }
        }
    }
    Ok(())
}
