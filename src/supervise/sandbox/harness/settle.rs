//! Gives a harness its variables, its folder and its login in a box that has been planned.

use super::{
    copies::{self, Copier},
    endpoints,
    files::{self, Leads},
    installed_hook,
    login::{Carrier, Login},
    other_projects::{self, MAX_SETTINGS_BYTES},
    table::{self, Needs},
};
use crate::{
    host::harness::Harness,
    model::{Code, Digest, Explain, Result},
    supervise::{
        run_folder::RunFolder,
        run_hook,
        sandbox::{confined::Confined, mounts::Mount, plan::Plan, survey::Survey},
    },
};
use rustix::fs::{FlockOperation, flock};
use std::{
    fs::{self, DirBuilder, File},
    io,
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
};

const CLAUDE_STATE: &str = ".claude.json";
const GEMINI_SETTINGS: &str = "settings.json";

/// A harness that is ready for its box. Its login is shared until this is dropped.
pub struct Settled {
    _login: Option<Carrier>,
    /// Its lock tells a later run that the folder is in use.
    _in_use: File,
}

/// The places that one harness's files come from and go to.
struct Folders<'a> {
    harness: Harness,
    needs: &'static Needs,
    survey: &'a Survey,
    /// The user's own folder for the harness.
    users: PathBuf,
    /// What the box has in its place.
    boxed: PathBuf,
    private_home: PathBuf,
    /// The folder that has `boxed`, the locks and the drafts. No box can reach it.
    workshop: PathBuf,
    assets: Vec<PathBuf>,
    writable: Vec<PathBuf>,
}

/// What the start card says of a harness in a box.
pub fn notes(harness: Harness) -> impl Iterator<Item = String> {
    table::needs(harness).notes.into_iter().map(String::from)
}

/// Adds a harness to a box's plan, and writes its files. `hook_programs` are the programs that its installed hooks name.
pub fn settle(
    harness: Harness,
    confined: &mut Confined,
    survey: &Survey,
    run_folder: &RunFolder,
    hook_programs: &[PathBuf],
) -> Result<Settled> {
    let folders = Folders::new(harness, confined, survey)?;
    let plan = &mut confined.plan;
    folders.pass_variables(plan);
    let at = survey.home.join(format!(".{}", harness.name()));
    plan.mounts.put(&at, Mount::Writable(folders.boxed.clone()));
    if harness == Harness::Gemini {
        let settings = run_hook::gemini_settings(&run_folder.hook());
        plan.mounts
            .put(at.join(GEMINI_SETTINGS), Mount::ReadOnly(settings));
        // Gemini CLI hides git's system settings from its commands, and those have the user's identity in a box.
        if let Some(file) = plan.variables.get("GIT_CONFIG_SYSTEM").cloned() {
            plan.set("GIT_CONFIG_GLOBAL", file);
        }
    }
    for program in hook_programs {
        installed_hook::stand_in(&mut plan.mounts, program, survey, &folders.writable);
    }
    folders.fill().explain(
        Code::Unavailable,
        format_args!("{}'s files cannot be put in the box", harness.name()),
        format!(
            "check {} and {}",
            folders.users.display(),
            folders.workshop.display()
        ),
    )
}

impl<'a> Folders<'a> {
    fn new(harness: Harness, confined: &Confined, survey: &'a Survey) -> Result<Self> {
        let users = harness.user_folder()?;
        let private_home = confined.places.private_home.clone();
        // Two of the user's folders may be two accounts, whose logins must never meet.
        let source = Digest::of_json(&users.to_string_lossy())?;
        let mut workshop = private_home.clone().into_os_string();
        workshop.push(format!("-{}-{source:.8}", harness.name()));
        let workshop = PathBuf::from(workshop);
        let assets = confined.assets.iter();
        let writable = assets.clone().chain(&confined.confinement.write);
        Ok(Self {
            harness,
            needs: table::needs(harness),
            survey,
            users,
            boxed: workshop.join("folder"),
            private_home,
            workshop,
            assets: assets.map(|path| PathBuf::from(&**path)).collect(),
            writable: writable.map(|path| PathBuf::from(&**path)).collect(),
        })
    }

    fn pass_variables(&self, plan: &mut Plan) {
        let key = endpoints::key_variable(self.harness, &self.writable);
        for (name, value) in &self.survey.variables {
            if table::lists(self.needs.variables, name)
                || table::lists(self.needs.base_urls, name)
                || key.as_deref() == Some(name)
            {
                plan.set(name, value);
            }
        }
        for name in self.needs.switched_on.split_whitespace() {
            plan.set(name, "1");
        }
        plan.variables.remove(self.needs.moved_by);
    }

    fn fill(&self) -> anyhow::Result<Settled> {
        for folder in [&self.private_home, &self.boxed] {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(folder)?;
            fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
        }
        let login = self.login();
        let in_use = File::create(self.workshop.join("in-use.lock"))?;
        if flock(&in_use, FlockOperation::NonBlockingLockExclusive).is_ok() {
            self.clear_leftovers()?;
            if let Some(login) = &login {
                login.clear_if_damaged()?;
            }
        }
        flock(&in_use, FlockOperation::LockShared)?;
        self.copy_settings()?;
        Ok(Settled {
            _login: login.map(Login::share).transpose()?,
            _in_use: in_use,
        })
    }

    /// There is none to share if the user's file lies where the box can write, since it could be made a link to any other.
    fn login(&self) -> Option<Login> {
        let shape = &self.needs.login;
        Some(Login {
            shape,
            outside: self.outside(&self.users.join(shape.name))?,
            inside: self.boxed.join(shape.name),
            workshop: self.workshop.clone(),
        })
    }

    fn outside(&self, path: &Path) -> Option<PathBuf> {
        match files::follow(path, &self.writable) {
            Leads::Outside(real) => Some(real),
            Leads::IntoTheBox(_) | Leads::Nowhere => None,
        }
    }

    fn clear_leftovers(&self) -> io::Result<()> {
        for name in copies::names_in(&self.boxed)? {
            if name != self.needs.login.name
                && !table::lists(self.needs.kept, &name.to_string_lossy())
            {
                files::remove(&self.boxed.join(name), &self.workshop)?;
            }
        }
        Ok(())
    }

    fn copy_settings(&self) -> anyhow::Result<()> {
        for name in table::SHELL_FILES.split_whitespace() {
            files::remove(&self.private_home.join(name), &self.workshop)?;
        }
        let secrets = self.survey.secrets.iter();
        let copier = Copier {
            writable: &self.writable,
            secrets: secrets.map(|secret| secret.path.as_path()).collect(),
            workshop: &self.workshop,
        };
        copier.copy_listed(self.needs.copied, &self.users, &self.boxed)?;
        let beside = match self.harness {
            Harness::Gemini => self.users.parent().unwrap_or(&self.survey.home),
            Harness::Claude | Harness::Codex => &self.survey.home,
        };
        copier.copy_listed(self.needs.copied_beside, beside, &self.private_home)?;
        match self.harness {
            Harness::Claude => self.write_claude_state(),
            Harness::Codex => self.trim_codex_config(),
            Harness::Gemini => Ok(()),
        }
    }

    fn write_claude_state(&self) -> anyhow::Result<()> {
        let source = if self.survey.variables.contains_key(self.needs.moved_by) {
            self.users.join(CLAUDE_STATE)
        } else {
            self.survey.home.join(CLAUDE_STATE)
        };
        let users = match self.outside(&source) {
            Some(file) => files::read_table(&file, MAX_SETTINGS_BYTES)?,
            None => None,
        };
        let target = self.private_home.join(CLAUDE_STATE);
        // A box wrote this one, so it gets less room, and counts for nothing if it is damaged.
        let earlier = files::read_table(&target, MAX_SETTINGS_BYTES / 16);
        let earlier = earlier.ok().flatten().unwrap_or_default();
        let state = other_projects::claude_state(users.unwrap_or_default(), &earlier, &self.assets);
        files::write(&target, &serde_json::to_vec(&state)?, &self.workshop)?;
        Ok(())
    }

    fn trim_codex_config(&self) -> anyhow::Result<()> {
        let trimmed = self
            .outside(&self.users.join("config.toml"))
            .and_then(|file| other_projects::codex_config(&file, &self.assets));
        if let Some(text) = trimmed {
            let target = self.boxed.join("config.toml");
            files::write(&target, text.as_bytes(), &self.workshop)?;
        }
        Ok(())
    }
}
