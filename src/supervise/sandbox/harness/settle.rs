//! Gives a harness its variables, its folders and its login in a box that has been planned.

use super::{
    boxed_folder::Folder,
    copies::Copier,
    endpoints, files, installed_hook,
    login::Carrier,
    other_projects::{self, MAX_SETTINGS_BYTES},
};
use crate::{
    host::harness::{Harness, Needs, lists},
    model::{Code, Explain, Result},
    supervise::{
        run_folder::RunFolder,
        run_hook,
        sandbox::{confined::Confined, mounts::Mount, plan::Plan, survey::Survey},
    },
};
use anyhow::Context;
use rustix::fs::{FlockOperation, flock};
use std::{
    fs::{self, File},
    io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

const CLAUDE_STATE: &str = ".claude.json";
const GEMINI_SETTINGS: &str = ".gemini/settings.json";

/// A harness may run its hook through a shell, which reads these from the home first.
const SHELL_FILES: &str =
    ".profile .bash_profile .bash_login .bashrc .zshenv .zprofile .zshrc .zlogin .env";

/// A harness that is ready for its box. Its login is shared until this is dropped.
#[derive(Default)]
pub struct Settled {
    logins: Vec<Carrier>,
    /// The lock of each tells a later run that a folder is in use.
    in_use: Vec<File>,
}

/// One harness on its way into one box.
struct Settling<'a> {
    harness: Harness,
    needs: &'static Needs,
    survey: &'a Survey,
    /// The first has the user's settings.
    folders: Vec<Folder>,
    private_home: PathBuf,
    assets: Vec<PathBuf>,
    writable: Vec<PathBuf>,
}

/// What the start card says of a harness in a box.
pub fn notes(harness: Harness) -> impl Iterator<Item = String> {
    harness
        .facts()
        .needs
        .notes
        .iter()
        .map(|note| note.to_string())
}

/// Adds a harness to a box's plan, and writes its files. `hook_programs` are the programs that its installed hooks name.
pub fn settle(
    harness: Harness,
    confined: &mut Confined,
    survey: &Survey,
    run_folder: &RunFolder,
    hook_programs: &[PathBuf],
) -> Result<Settled> {
    let settling = Settling::new(harness, confined, survey)?;
    let plan = &mut confined.plan;
    settling.pass_variables(plan);
    for folder in &settling.folders {
        let at = survey.home.join(folder.facts.place.usual);
        plan.mounts.put(at, Mount::Writable(folder.boxed.clone()));
    }
    if harness == Harness::Gemini {
        let settings = run_hook::gemini_settings(&run_folder.hook());
        plan.mounts
            .put(survey.home.join(GEMINI_SETTINGS), Mount::ReadOnly(settings));
        // Gemini CLI hides git's system settings from its commands, and those have the user's identity in a box.
        if let Some(file) = plan.variables.get("GIT_CONFIG_SYSTEM").cloned() {
            plan.set("GIT_CONFIG_GLOBAL", file);
        }
    }
    for program in hook_programs {
        installed_hook::stand_in(&mut plan.mounts, program, survey, &settling.writable);
    }
    settling.fill().explain(
        Code::Unavailable,
        format_args!("{}'s files cannot be put in the box", harness.name()),
        format!(
            "check {} and the folders beside {}",
            harness.user_folder()?.display(),
            settling.private_home.display()
        ),
    )
}

impl<'a> Settling<'a> {
    fn new(harness: Harness, confined: &Confined, survey: &'a Survey) -> Result<Self> {
        let needs = &harness.facts().needs;
        let private_home = confined.places.private_home.clone();
        let folders = needs.folders.iter();
        let folders = folders.map(|facts| Folder::new(facts, harness.name(), &private_home));
        let assets = confined.assets.iter();
        let writable = assets.clone().chain(&confined.confinement.write);
        Ok(Self {
            harness,
            needs,
            survey,
            folders: folders.collect::<Result<_>>()?,
            private_home,
            assets: assets.map(|path| PathBuf::from(&**path)).collect(),
            writable: writable.map(|path| PathBuf::from(&**path)).collect(),
        })
    }

    fn pass_variables(&self, plan: &mut Plan) {
        let key = endpoints::key_variable(self.harness, &self.writable);
        for (name, value) in &self.survey.variables {
            let assignment = format!("{name}={}", Path::new(value).display());
            if lists(self.needs.variables, name)
                || lists(self.needs.base_urls, name)
                || lists(self.needs.narrow_keys, &assignment)
                || key.as_deref() == Some(name)
            {
                plan.set(name, value);
            }
        }
        let assignments = self.needs.set.split_whitespace();
        for (name, value) in assignments.filter_map(|it| it.split_once('=')) {
            plan.set(name, value);
        }
        let places = self.needs.folders.iter().map(|folder| &folder.place);
        for variable in places.filter_map(|place| place.moved_by) {
            plan.variables.remove(variable);
        }
    }

    fn fill(&self) -> anyhow::Result<Settled> {
        make_private(&self.private_home)?;
        let mut settled = Settled::default();
        for folder in &self.folders {
            self.fill_folder(folder, &mut settled)?;
        }
        let of_settings = self.folders.first().context("it has no folder")?;
        self.fill_home(of_settings)?;
        match self.harness {
            Harness::Claude => self.write_claude_state(of_settings)?,
            Harness::Codex => {
                self.write_trimmed(of_settings, "config.toml", other_projects::codex_config)?
            }
            Harness::Copilot => {
                self.write_trimmed(of_settings, "config.json", other_projects::copilot_state)?
            }
            Harness::Gemini | Harness::Opencode | Harness::Cursor => {}
        }
        Ok(settled)
    }

    fn fill_folder(&self, folder: &Folder, settled: &mut Settled) -> anyhow::Result<()> {
        make_private(&folder.boxed)?;
        let login = folder.login(&self.writable);
        let in_use = File::create(folder.workshop.join("in-use.lock"))?;
        let is_alone = flock(&in_use, FlockOperation::NonBlockingLockExclusive).is_ok();
        if is_alone {
            folder.clear_leftovers()?;
            self.clear_from_home(self.needs.cleared_beside, folder)?;
            if let Some(login) = &login {
                login.clear_if_damaged()?;
            }
        }
        flock(&in_use, FlockOperation::LockShared)?;
        settled.in_use.push(in_use);
        folder.copy_settings(&self.copier(folder))?;
        if let Some(login) = login {
            settled.logins.push(login.share()?);
        }
        Ok(())
    }

    fn fill_home(&self, folder: &Folder) -> anyhow::Result<()> {
        self.clear_from_home(SHELL_FILES, folder)?;
        // Gemini CLI's variable moves its whole home.
        let home = match folder.users.parent() {
            Some(moved) if self.harness == Harness::Gemini => moved,
            _ => &self.survey.home,
        };
        self.copier(folder)
            .copy_listed(self.needs.copied_beside, home, &self.private_home)
    }

    fn clear_from_home(&self, names: &str, folder: &Folder) -> io::Result<()> {
        for name in names.split_whitespace() {
            files::remove(&self.private_home.join(name), &folder.workshop)?;
        }
        Ok(())
    }

    fn copier<'b>(&'b self, folder: &'b Folder) -> Copier<'b> {
        let secrets = self.survey.secrets.iter();
        Copier {
            writable: &self.writable,
            secrets: secrets.map(|secret| secret.path.as_path()).collect(),
            workshop: &folder.workshop,
        }
    }

    fn write_claude_state(&self, folder: &Folder) -> anyhow::Result<()> {
        let source = if folder.facts.place.moved().is_some() {
            folder.users.join(CLAUDE_STATE)
        } else {
            self.survey.home.join(CLAUDE_STATE)
        };
        let users = match files::outside(&source, &self.writable) {
            Some(file) => files::read_table(&file, MAX_SETTINGS_BYTES)?,
            None => None,
        };
        let target = self.private_home.join(CLAUDE_STATE);
        // A box wrote this one, so it gets less room, and counts for nothing if it is damaged.
        let earlier = files::read_table(&target, MAX_SETTINGS_BYTES / 16);
        let earlier = earlier.ok().flatten().unwrap_or_default();
        let state = other_projects::claude_state(users.unwrap_or_default(), &earlier, &self.assets);
        files::write(&target, &serde_json::to_vec(&state)?, &folder.workshop)?;
        Ok(())
    }

    /// Gives the box what `trim` leaves of one of the user's files, if it leaves anything.
    fn write_trimmed(
        &self,
        folder: &Folder,
        name: &str,
        trim: fn(&Path, &[PathBuf]) -> Option<String>,
    ) -> io::Result<()> {
        let file = files::outside(&folder.users.join(name), &self.writable);
        match file.and_then(|file| trim(&file, &self.assets)) {
            Some(text) => files::write(&folder.boxed.join(name), text.as_bytes(), &folder.workshop),
            None => Ok(()),
        }
    }
}

fn make_private(folder: &Path) -> io::Result<()> {
    crate::host::make_private_folder(folder)?;
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
}
