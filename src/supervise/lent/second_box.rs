//! The box of one call of a lent tool. It has the credential, and nothing of the agent's that could steer the tool.

use super::{
    copies::Copies,
    loan::Loan,
    named_paths::{absolute, by_spelling, parts_of, touches},
    repository,
    rules::Call,
    tool::Sees,
};
use crate::{
    host::{self, Git},
    model::{Code, Confinement, Error, Explain, Result},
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
/// Devices that an argument may name.
const STREAMS: [&str; 4] = ["/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr"];
const CANNOT_BE_MADE: &str = "the lent tool's box cannot be made";

/// A box that is planned, with its files in place. They are removed when it is dropped.
pub struct SecondBox<'a> {
    pub loan: &'a Loan,
    confined: &'a Confined<'a>,
    pub(super) folder: RunFolder,
    working_folder: PathBuf,
    plan: Plan,
    copies: Copies<'a>,
    /// What no argument may name: all that this box has of its own.
    own_places: Vec<PathBuf>,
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
            working_folder: checked(working_folder, confined, &copies)?,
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
            if let Some(found) = Found::at(Path::new(&**folder)) {
                self.plan.hide(&found);
            }
        }
    }

    /// The first part of an argument that may name a file of this box's own, such as the credential.
    pub fn first_forbidden<'b>(&self, arguments: &'b [String]) -> Result<Option<&'b str>> {
        let mut parts = parts_of(arguments).ok_or_else(too_many_parts)?.into_iter();
        Ok(parts.find(|part| self.is_forbidden(part, &self.working_folder)))
    }

    fn is_forbidden(&self, part: &str, folder: &Path) -> bool {
        if STREAMS.contains(&part) {
            return false;
        }
        let path = absolute(part, folder, &self.confined.survey.home);
        let followed = self.confined.view().resolve(&path).ok();
        // Most text that cannot be followed is no path at all. One that the system can follow may lead anywhere.
        if followed.is_none() && path.exists() {
            return true;
        }
        let mut readings = followed
            .iter()
            .map(|real| PathBuf::from(&**real))
            .chain([by_spelling(&path)]);
        readings.any(|path| {
            let granted = self.copies.granted_folder(&path);
            // A granted folder hides the place that it lies in, as a project in the home does.
            let is_hidden = |place: &Path| {
                granted.is_some_and(|granted| granted != place && granted.starts_with(place))
            };
            self.own_places
                .iter()
                .any(|place| touches(&path, place) && !is_hidden(place))
        })
    }

    /// An MCP server starts in `/`, since `npx` or `python -m` would take code from a folder of the agent's.
    pub fn set_up_for_a_server(&mut self) -> Result<()> {
        if self.loan.tool.sees.unwrap_or_default() == Sees::Assets {
            self.show_assets(Vec::new()).explain(
                Code::Unavailable,
                CANNOT_BE_MADE,
                "delegation doctor",
            )?;
        }
        self.working_folder = "/".into();
        Ok(())
    }

    /// Whether a text, read as a path, leads to one of the tool's own files or to `/proc`, which has its variables.
    pub fn is_credential(&self, text: &str) -> bool {
        let text = text.trim().trim_start_matches("file://");
        let path = absolute(text, &self.working_folder, &self.confined.survey.home);
        let followed = self.confined.view().resolve(&path).ok();
        let mut readings = vec![by_spelling(&path)];
        readings.extend(followed.map(|real| PathBuf::from(&*real)));

        let mut places = vec![Path::new("/proc")];
        places.extend(self.loan.files.iter().map(|(named, _)| &**named));
        places.extend(self.loan.login_file.iter().map(|(at, _)| &**at));
        let is_in_one = |path: &PathBuf| places.iter().any(|place| path.starts_with(place));
        readings.iter().any(is_in_one)
    }

    /// Shows the tool what it is to see of the agent's files.
    pub fn show_files(&mut self, call: &Call) -> Result<()> {
        let parts = parts_of(call.arguments).ok_or_else(too_many_parts)?;
        let paths = parts
            .iter()
            .map(|part| by_spelling(&self.working_folder.join(part)))
            .collect();
        let shown = match self.loan.tool.sees.unwrap_or_default() {
            Sees::Assets => self.show_assets(paths),
            Sees::Arguments => self.show_copies(paths, call.takes_folders()),
            Sees::Checkout => self.show_checkout(),
        };
        shown.explain(
            Code::Invalid,
            format!("the files for {} cannot be copied", self.loan.name),
            "name plain files in the project or in /tmp",
        )
    }

    /// The assets keep the masks that they have in the agent's box. What is named outside them is copied.
    pub fn show_assets(&mut self, mut named: Vec<PathBuf>) -> anyhow::Result<()> {
        let assets = &self.confined.assets;
        let is_in_assets = |path: &Path| assets.iter().any(|asset| path.starts_with(&**asset));
        if !is_in_assets(&self.working_folder) {
            named.retain(|path| !is_in_assets(path));
            self.show_copies(named, false)?;
        } else {
            for path in named.iter().filter(|path| !is_in_assets(path)) {
                self.show_copy(path, false)?;
            }
        }
        for (at, mount) in self.confined.plan.mounts.in_order() {
            if is_in_assets(at) {
                let mount = match mount {
                    Mount::Writable(from) => Mount::ReadOnly(from.clone()),
                    other => other.clone(),
                };
                self.plan.mounts.put(at, mount);
            }
        }
        Ok(())
    }

    fn show_copies(&mut self, named: Vec<PathBuf>, with_folders: bool) -> anyhow::Result<()> {
        let here = self.copies.place_of(&self.working_folder);
        fs::create_dir_all(&here)?;
        self.plan
            .mounts
            .put(&self.working_folder, Mount::ReadOnly(here));
        for path in named {
            self.show_copy(&path, with_folders)?;
        }
        Ok(())
    }

    fn show_copy(&mut self, path: &Path, with_folders: bool) -> anyhow::Result<()> {
        if self.copies.add(path, with_folders)? && !path.starts_with(&self.working_folder) {
            self.plan
                .mounts
                .put(path, Mount::ReadOnly(self.copies.place_of(path)));
        }
        Ok(())
    }

    /// The copy can be written, since Cargo may have to make a lock file.
    fn show_checkout(&mut self) -> anyhow::Result<()> {
        let here = &self.working_folder;
        let granted = self
            .copies
            .granted_folder(here)
            .filter(|granted| *granted != Path::new("/tmp"));
        let top = granted.unwrap_or(here).to_owned();
        // Cargo leaves out what git ignores, and the copy has no repository to tell it that.
        let question = [
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ];
        let ignored = Git::new(self.confined.view())
            .ask(&top, &question)
            .unwrap_or_default();
        self.copies.left_out = ignored
            .split_terminator('\0')
            .map(|path| top.join(path))
            .collect();
        self.copies.add(&top, true)?;
        self.plan
            .mounts
            .put(&top, Mount::Writable(self.copies.place_of(&top)));
        // Cargo uploads the files that `readme` and `license-file` name, wherever they are.
        for manifest in self
            .copies
            .files
            .iter()
            .filter(|file| file.ends_with("Cargo.toml"))
        {
            let text = host::read_text(&self.copies.place_of(manifest))
                .map_err(|error| anyhow::anyhow!("{error}"))?;
            let Ok(table) = text.parse() else {
                anyhow::bail!("{} is not TOML", manifest.display());
            };
            let folder = manifest.parent().unwrap_or(&top);
            let mut paths = paths_in(toml::Value::Table(table), "").into_iter();
            if let Some(path) = paths.find(|path| self.is_forbidden(path, folder)) {
                anyhow::bail!(
                    "{} names {path}, which is outside the project",
                    manifest.display()
                );
            }
        }
        Ok(())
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

fn checked(working_folder: &Path, confined: &Confined, copies: &Copies) -> Result<PathBuf> {
    let real = PathBuf::from(&*confined.view().resolve(working_folder)?);
    let is_folder = matches!(copies.open(&real), Ok(Some(found)) if found.metadata().is_ok_and(|found| found.is_dir()));
    if !working_folder.is_absolute() || !is_folder {
        let cause = format!("a lent tool cannot work in {}", working_folder.display());
        return Err(Code::Invalid.because(cause, "change to the project, or to /tmp"));
    }
    Ok(real)
}

fn too_many_parts() -> Error {
    Code::Invalid.because(
        "the arguments are too many to search for paths",
        "put long text in a file",
    )
}

/// The values in a manifest that name a file or a folder.
fn paths_in(value: toml::Value, key: &str) -> Vec<String> {
    let names_a_path = matches!(
        key,
        "readme" | "license-file" | "license_file" | "path" | "build" | "workspace" | "members"
    );
    match value {
        toml::Value::String(text) if names_a_path => vec![text],
        toml::Value::Array(items) => items
            .into_iter()
            .flat_map(|item| paths_in(item, key))
            .collect(),
        toml::Value::Table(table) => table
            .into_iter()
            .flat_map(|(key, item)| paths_in(item, &key))
            .collect(),
        _ => Vec::new(),
    }
}
