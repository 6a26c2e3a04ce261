//! One of a harness's folders, as the user has it and as the box has it.

use super::{
    copies::{self, Copier},
    files,
    login::Login,
};
use crate::{
    host::harness::{BoxedFolder, lists},
    model::{Digest, Result},
};
use std::{
    io,
    path::{Path, PathBuf},
};

/// The places that the files of one folder come from and go to.
pub struct Folder {
    pub facts: &'static BoxedFolder,
    /// The user's own folder.
    pub users: PathBuf,
    /// What the box has in its place.
    pub boxed: PathBuf,
    /// The folder that has `boxed`, the locks and the drafts. No box can reach it.
    pub workshop: PathBuf,
}

impl Folder {
    /// The folder of the harness `name`, for the box with this private home.
    pub fn new(facts: &'static BoxedFolder, name: &str, private_home: &Path) -> Result<Self> {
        let users = facts.place.path()?;
        // Two of the user's folders may be two accounts, whose logins must never meet.
        let source = Digest::of_json(&users.to_string_lossy())?;
        let mut workshop = private_home.as_os_str().to_owned();
        workshop.push(format!("-{name}-{source:.8}"));
        let workshop = PathBuf::from(workshop);
        Ok(Self {
            facts,
            users,
            boxed: workshop.join("folder"),
            workshop,
        })
    }

    /// There is none to share if the user's file lies where the box can write, since it could be made a link to any other.
    pub fn login(&self, writable: &[PathBuf]) -> Option<Login> {
        let shape = self.facts.login.as_ref()?;
        Some(Login {
            shape,
            outside: files::outside(&self.users.join(shape.name), writable)?,
            inside: self.boxed.join(shape.name),
            workshop: self.workshop.clone(),
        })
    }

    /// Takes away all that an earlier box has left, but for its history and its login.
    pub fn clear_leftovers(&self) -> io::Result<()> {
        for name in copies::names_in(&self.boxed)? {
            let login = self.facts.login.as_ref();
            let is_the_login = login.is_some_and(|login| name == login.name);
            if !is_the_login && !lists(self.facts.kept, &name.to_string_lossy()) {
                files::remove(&self.boxed.join(name), &self.workshop)?;
            }
        }
        Ok(())
    }

    /// Copies the user's settings in.
    pub fn copy_settings(&self, copier: &Copier) -> anyhow::Result<()> {
        copier.copy_listed(self.facts.copied, &self.users, &self.boxed)
    }
}
