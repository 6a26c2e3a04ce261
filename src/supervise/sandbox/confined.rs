//! A box that is planned and ready to start.

use super::{
    bubblewrap::Bubblewrap,
    plan::{Places, Plan, Terms},
    private_home,
    survey::Survey,
};
use crate::{
    decide::level,
    host::{home::Home, paths, view::View},
    model::{AbsolutePath, Class, Code, Confinement, Disposition, Explain, Result},
    ops::grants::GrantView,
    supervise::run_folder::RunFolder,
};
use anyhow::Context;
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// The box of one run.
pub struct Confined<'a> {
    pub bubblewrap: &'a Bubblewrap,
    pub survey: &'a Survey,
    /// What the grant's signed terms say of it.
    pub confinement: Confinement,
    pub assets: Vec<AbsolutePath>,
    /// What the grant and the policies say about `fs.write`. On a denial, the assets are read-only.
    pub writes: Disposition,
    pub places: Places,
    pub plan: Plan,
}

impl<'a> Confined<'a> {
    /// Plans the box from the terms that the ledger has, and not from the flags. `unsaved` is the data that no snapshot covers.
    pub fn plan(
        (bubblewrap, survey): &'a (Bubblewrap, Survey),
        home: &Home,
        grant: &GrantView,
        folder: &RunFolder,
        bearer_file: PathBuf,
        unsaved: &[PathBuf],
    ) -> Result<Self> {
        let Some(confinement) = grant.terms.confinement.clone() else {
            return Err(Code::GrantDenied.because(
                "the grant has no box in its terms",
                "upgrade the server, or pass --unconfined",
            ));
        };
        let assets: Vec<_> = grant.terms.assets.iter().cloned().collect();
        let writes = writes_under(grant);
        let places = Places {
            run: folder.path().into(),
            scratch: folder.scratch(),
            settings: folder.path().join("settings"),
            bearer: bearer_file,
            private_home: private_home::path(home, &grant.terms.actor_agent_id, &assets)?,
        };
        let terms = Terms {
            confinement: &confinement,
            assets: &assets,
            may_write: writes != Disposition::Deny,
            unsaved,
        };
        let plan = Plan::new(&terms, survey, &places);
        Ok(Self {
            bubblewrap,
            survey,
            confinement,
            assets,
            writes,
            places,
            plan,
        })
    }

    /// The files of this machine that the box can see.
    pub fn view(&self) -> View {
        let mounts = self.plan.mounts.clone();
        View::limited_to(move |path| mounts.shows(path))
    }

    /// Whether a path in the box is in its private home or its private `/tmp`, and so is no file of the user's.
    pub fn is_private(&self, path: &Path) -> bool {
        (path.starts_with("/tmp") || path.starts_with(&self.survey.home))
            && !self.plan.mounts.shows(path)
    }

    /// Writes what the plan refers to, and gives the command that makes the box. The program to run in it is still to be added.
    pub fn command(&self) -> Result<Command> {
        self.write_files().explain(
            Code::Unavailable,
            "the box cannot be made",
            "check DELEGATION_HOME and the free space",
        )?;
        // A descriptor that the user's shell left open could be a way out.
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
        let here = paths::working_directory()
            .ok()
            .filter(|here| self.plan.mounts.shows(here));
        let folder = here
            .or_else(|| Some(self.assets.first()?.as_path().to_owned()))
            .unwrap_or("/".into());
        Ok(self.bubblewrap.command(&self.plan, &folder))
    }

    fn write_files(&self) -> anyhow::Result<()> {
        fs::create_dir_all(&self.places.settings)?;
        fs::write(self.places.empty_file(), "")?;
        for file in &self.survey.settings {
            fs::write(self.places.settings.join(file.name), &file.text)?;
        }
        private_home::prepare(
            &self.places.private_home,
            &self.survey.home,
            &self.plan.mounts,
        )
        .context("its private home")
    }
}

fn writes_under(grant: &GrantView) -> Disposition {
    let is_excluded = grant
        .terms
        .exclusions
        .iter()
        .any(|exclusion| matches!(&**exclusion, "fs.write" | "fs.*"));
    if is_excluded || grant.held_back.refuses.contains("fs.write") {
        Disposition::Deny
    } else if grant.held_back.asks.contains("fs.write") {
        Disposition::Propose
    } else {
        level::at_best(&grant.terms, "fs.write", Class::Local)
    }
}
