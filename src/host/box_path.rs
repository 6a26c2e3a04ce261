//! A path of this machine's that a box is given.

use super::paths;
use crate::model::{AbsolutePath, Code, Explain, Result};
use std::path::Path;

/// The path with every link followed. `named_by` is the flag or the key that gives it.
pub fn resolve(path: &Path, named_by: &str) -> Result<AbsolutePath> {
    let found = path.canonicalize().explain(
        Code::Invalid,
        format!("{named_by} {}", path.display()),
        "name one that exists",
    )?;
    // The box has its own of these. The machine's would show other processes, devices and sockets.
    if found.parent().is_none() || ["/proc", "/dev"].iter().any(|own| found.starts_with(own)) {
        return Err(Code::Invalid.because(
            format!("{named_by} cannot name {}", found.display()),
            "name a smaller folder, or pass --unconfined",
        ));
    }
    paths::absolute(&found)
}
