//! The box of one call of a lent tool. It has the credential, and nothing of the agent's that could steer the tool.

use super::{copies::Copies, loan::Loan, repository};
use crate::{
    model::{Code, Confinement, Explain, Result},
    supervise::{
        run_folder::RunFolder,
        sandbox::{Confined, Found, Mount, Plan},
    },
};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// Where the box has the socket of its monitor.
const SOCKET: &str = "/run/lent/socket";
pub(super) const CANNOT_BE_MADE: &str = "the lent tool's box cannot be made";

/// A box that is planned, with its files in place. They are removed when it is dropped.
pub struct SecondBox<'a> {
    pub loan: &'a Loan,
    pub(super) confined: &'a Confined<'a>,
    pub(super) folder: RunFolder,
    pub(super) working_folder: PathBuf,
    pub(super) plan: Plan,
    pub(super) copies: Copies<'a>,
    /// What no argument may name: all that this box has of its own.
    pub(super) own_places: Vec<PathBuf>,
}

impl<'a> SecondBox<'a> {
    /// The box for a call from `working_folder`, which is the caller's word and is checked here.
    pub fn new(loan: &'a Loan, confined: &'a Confined<'a>, working_folder: &Path) -> Result<Self> {
        let folder = RunFolder::new(&confined.assets)?;
        if confined.plan.mounts.shows(folder.path()) {
            let cause = format!(
                "the box can see {}, where a lent tool would work",
                folder.path().display()
            );
            return Err(Code::Unavailable.because(cause, "start again with another TMPDIR"));
        }
        let copies = Copies::new(confined, folder.path().join("copies"));
        let mut second = Self {
            working_folder: real_working_folder(working_folder, confined, &copies)?,
            plan: Plan::bare(confined.survey, confined.places.empty_file()),
            own_places: Vec::new(),
            loan,
            confined,
            folder,
            copies,
        };
        second.set_variables();
        second.add_own_files().explain(
            Code::Unavailable,
            CANNOT_BE_MADE,
            "check TMPDIR and the free space",
        )?;
        second.cover_agents_folders();
        Ok(second)
    }

    /// Sets a variable for the tool.
    pub fn set(&mut self, name: &str, value: &str) {
        self.plan.set(name, value);
    }

    fn set_variables(&mut self) {
        let Confined {
            survey,
            plan: agents,
            ..
        } = self.confined;
        let is_agents = |path: &Path| {
            let may_be_a_copy =
                self.copies.granted_folder(path).is_some() && !self.plan.mounts.shows(path);
            may_be_a_copy || agents.mounts.can_change(path)
        };
        let usual_path = survey.variables.get("PATH").cloned().unwrap_or_default();
        let path: Vec<_> = std::env::split_paths(&usual_path)
            .filter(|folder| folder.is_absolute() && !is_agents(folder))
            .collect();
        self.plan
            .variables
            .retain(|_, value| !agents.mounts.can_change(Path::new(value)));
        self.plan
            .set("PATH", std::env::join_paths(path).unwrap_or_default());
        self.plan.set("HOME", &survey.home);
        for (name, value) in [
            ("TMPDIR", "/var/tmp"),
            // Git never looks for the checkout's own settings, even where this names nothing.
            ("GIT_DIR", repository::PLACE),
            ("PAGER", "cat"),
            ("EDITOR", "false"),
            ("VISUAL", "false"),
            ("BROWSER", "false"),
        ] {
            self.plan.set(name, value);
        }
        for (name, value) in &self.loan.variables {
            self.plan.set(name, value);
        }
    }

    fn add_own_files(&mut self) -> anyhow::Result<()> {
        let (loan, mounts) = (self.loan, &mut self.plan.mounts);
        mounts.put(
            &self.confined.survey.home,
            Mount::Writable(self.folder.scratch()),
        );
        mounts.put(SOCKET, Mount::ReadOnly(self.folder.socket()));
        let real_program = loan.program.canonicalize()?;
        if !mounts.shows(&real_program) {
            mounts.read_only(&real_program);
        }
        if !mounts.shows(&loan.program) {
            mounts.put(&loan.program, Mount::Link(real_program));
        }
        for (named, real) in &loan.files {
            mounts.put(named, Mount::ReadOnly(real.clone()));
        }
        if let Some((at, text)) = &loan.login_file {
            let file = self.folder.path().join("login");
            fs::write(&file, text)?;
            mounts.put(at, Mount::ReadOnly(file));
        }
        if loan.tool.hide_proc {
            mounts.put("/proc", Mount::Empty);
        }
        if loan.tool.git {
            repository::add(
                self.confined,
                &self.working_folder,
                &self.folder.path().join("git"),
                mounts,
            )?;
        }
        let mounted = mounts.in_order().into_iter().map(|(at, _)| at.to_owned());
        self.own_places = mounted
            .chain(["/proc", "/dev", "/run"].map(PathBuf::from))
            .collect();
        Ok(())
    }

    /// A project in one of the system's folders, such as `/opt`, would be shown with those.
    fn cover_agents_folders(&mut self) {
        for folder in self
            .confined
            .assets
            .iter()
            .chain(&self.confined.confinement.write)
        {
            if let Some(found) = Found::at(folder.as_path()) {
                self.plan.hide(&found);
            }
        }
    }

    /// What its gate admits.
    pub(super) fn terms(&self) -> Confinement {
        Confinement {
            hosts: self.loan.hosts.clone(),
            ..Confinement::default()
        }
    }

    /// The command that makes the box, and starts a monitor in it.
    pub(super) fn command(&self) -> Command {
        let mut command = self
            .confined
            .bubblewrap
            .command(&self.plan, &self.working_folder);
        command
            .arg(&self.confined.survey.own_program)
            .args(["monitor", SOCKET]);
        command
    }
}

fn real_working_folder(
    working_folder: &Path,
    confined: &Confined,
    copies: &Copies,
) -> Result<PathBuf> {
    let real = confined.view().resolve(working_folder)?;
    let is_folder = matches!(copies.open(real.as_path()), Ok(Some(found)) if found.metadata().is_ok_and(|found| found.is_dir()));
    if !working_folder.is_absolute() || !is_folder {
        let cause = format!("a lent tool cannot work in {}", working_folder.display());
        return Err(Code::Invalid.because(cause, "change to the project, or to /tmp"));
    }
    Ok(real.as_path().into())
}
