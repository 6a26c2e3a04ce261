//! A folder of a harness's in the user's home, which a variable may move.

use crate::{
    host::paths,
    model::{Code, Result},
};
use std::path::PathBuf;

/// Where one such folder is.
pub struct UserFolder {
    /// Its usual path, below the home.
    pub usual: &'static str,
    /// The variable that moves it, if there is one.
    pub moved_by: Option<&'static str>,
    /// Its name in the folder that the variable names, unless that is the folder itself.
    pub below: Option<&'static str>,
}

impl UserFolder {
    /// Where it is for this user.
    pub fn path(&self) -> Result<PathBuf> {
        match (self.moved(), paths::user_home()) {
            (Some(moved), _) => Ok(moved),
            (None, Some(home)) => Ok(home.join(self.usual)),
            (None, None) => Err(Code::Invalid.because("there is no home folder", "set HOME")),
        }
    }

    /// Where it is, if its variable has moved it.
    pub fn moved(&self) -> Option<PathBuf> {
        let mut folder = std::path::absolute(std::env::var_os(self.moved_by?)?).ok()?;
        folder.extend(self.below);
        Some(folder)
    }
}
