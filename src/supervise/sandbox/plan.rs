//! The plan of a box: terms and a survey in, mounts and variables out. It touches nothing.

use super::{
    mounts::{Mount, Mounts},
    package_settings::FoundBy,
    survey::{Found, Survey},
    variables,
};
use crate::model::{AbsolutePath, Confinement};
use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Where the box finds the folder that has its lease's bearer.
const LEASE_FOLDER: &str = "/run/delegation";

/// The run's own places, on this machine.
pub struct Places {
    /// The run's folder, which has the supervisor's socket.
    pub run: PathBuf,
    /// The folder in it that becomes `/tmp`.
    pub scratch: PathBuf,
    /// The folder in it that has the files of settings, and an empty file.
    pub settings: PathBuf,
    /// The file that has the lease's bearer.
    pub bearer: PathBuf,
    pub private_home: PathBuf,
}

/// What the grant says of the box.
pub struct Terms<'a> {
    pub confinement: &'a Confinement,
    pub assets: &'a [AbsolutePath],
    /// False where the grant or a policy denies `fs.write`.
    pub may_write: bool,
    /// Data in the assets that no snapshot covers.
    pub unsaved: &'a [PathBuf],
}

/// All that a box is made of.
pub struct Plan {
    pub mounts: Mounts,
    pub variables: BTreeMap<String, OsString>,
    /// A file with nothing in it, to mask another with.
    empty_file: PathBuf,
}

impl Places {
    /// The file that masks others.
    pub fn empty_file(&self) -> PathBuf {
        self.settings.join("empty")
    }
}

impl Plan {
    /// Plans a box. Each step may cover what an earlier one has shown.
    pub fn new(terms: &Terms, survey: &Survey, places: &Places) -> Self {
        let variables = variables::passed_on(&survey.variables, terms.confinement);
        let mut plan = Self {
            mounts: Mounts::default(),
            variables,
            empty_file: places.empty_file(),
        };
        plan.add_system(survey);
        plan.add_private_folders(survey, places);
        plan.add_granted(terms);
        plan.add_tools(survey);
        for secret in &survey.secrets {
            plan.hide(secret);
        }
        plan.add_run(survey, places);
        plan
    }

    /// The start of a lent tool's box: the system, the toolchains and the harmless variables, and none of the user's files.
    pub fn bare(survey: &Survey, empty_file: PathBuf) -> Self {
        let mut plan = Self {
            mounts: Mounts::default(),
            variables: variables::passed_on(&survey.variables, &Confinement::default()),
            empty_file,
        };
        plan.add_system(survey);
        plan.add_tools(survey);
        for secret in &survey.secrets {
            plan.hide(secret);
        }
        plan
    }

    fn add_system(&mut self, survey: &Survey) {
        for (folder, link) in &survey.system {
            match link {
                Some(text) => self.mounts.put(folder, Mount::Link(text.clone())),
                None => self.mounts.read_only(folder),
            }
        }
    }

    fn add_private_folders(&mut self, survey: &Survey, places: &Places) {
        self.mounts
            .put("/tmp", Mount::Writable(places.scratch.clone()));
        self.mounts
            .put(&survey.home, Mount::Writable(places.private_home.clone()));
        self.set("HOME", &survey.home);
        self.set("TMPDIR", "/tmp");
    }

    fn add_granted(&mut self, terms: &Terms) {
        let Confinement { read, write, .. } = terms.confinement;
        for path in read {
            self.mounts.read_only(&**path);
        }
        for path in terms.assets.iter().chain(write) {
            if terms.may_write {
                self.mounts.writable(&**path);
            } else {
                self.mounts.read_only(&**path);
            }
        }
        for path in terms.unsaved {
            if !write.iter().any(|named| path.starts_with(&**named)) {
                self.mounts.cover(path, Mount::ReadOnly(path.clone()));
            }
        }
    }

    fn add_tools(&mut self, survey: &Survey) {
        let own = (survey.own_program.clone(), survey.own_program.clone());
        for (named, real) in survey.tools.iter().chain([&own]) {
            let is_a_system_link = survey
                .system
                .iter()
                .any(|(folder, link)| link.is_some() && named.starts_with(folder));
            let is_secret = survey
                .secrets
                .iter()
                .any(|secret| real.starts_with(&secret.path));
            if !self.mounts.shows(named) && !is_a_system_link && !is_secret {
                self.mounts.put(named, Mount::ReadOnly(real.clone()));
            }
        }
    }

    fn add_run(&mut self, survey: &Survey, places: &Places) {
        self.mounts.read_only(&places.run);
        if let (Some(folder), Some(name)) = (places.bearer.parent(), places.bearer.file_name()) {
            self.mounts
                .put(LEASE_FOLDER, Mount::ReadOnly(folder.into()));
            self.set("DELEGATION_BEARER_FILE", Path::new(LEASE_FOLDER).join(name));
        }
        for file in &survey.settings {
            let path = places.settings.join(file.name);
            match file.found_by {
                FoundBy::Variable(name) => self.set(name, path),
                FoundBy::Path(at) => self.mounts.put(at, Mount::ReadOnly(path)),
            }
        }
    }

    /// Puts an empty file or folder over something that the box would otherwise see.
    pub fn hide(&mut self, found: &Found) {
        let mask = if found.is_folder {
            Mount::Empty
        } else {
            Mount::ReadOnly(self.empty_file.clone())
        };
        self.mounts.cover(&found.path, mask);
    }

    /// Sets a variable in the box.
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.insert(name.into(), value.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_granted_can_be_changed_and_no_secret_is_shown() {
        let confinement = Confinement {
            read: ["/home/me/notes".parse().unwrap()].into(),
            write: ["/home/me/site/data/new".parse().unwrap()].into(),
            ..Confinement::default()
        };
        let found = |path: &str| Found {
            path: path.into(),
            is_folder: true,
        };
        let survey = Survey {
            home: "/home/me".into(),
            system: vec![("/etc".into(), None)],
            tools: vec![("/home/me/.cargo/bin".into(), "/home/me/.cargo/bin".into())],
            secrets: vec![found("/etc/ssh"), found("/home/me/site/a/ledger")],
            own_program: "/opt/delegation".into(),
            ..Survey::default()
        };
        let places = Places {
            run: "/tmp/run".into(),
            scratch: "/tmp/run/tmp".into(),
            settings: "/tmp/run/settings".into(),
            bearer: "/ledger/runs/a/bearer".into(),
            private_home: "/ledger/homes/a".into(),
        };
        let (assets, unsaved) = (
            ["/home/me/site".parse().unwrap()],
            ["/home/me/site/data".into()],
        );
        for may_write in [true, false] {
            let plan = Plan::new(
                &Terms {
                    confinement: &confinement,
                    assets: &assets,
                    may_write,
                    unsaved: &unsaved,
                },
                &survey,
                &places,
            );
            for (path, is_shown, is_writable) in [
                ("/home/me/site/src/a.rs", true, true),
                ("/home/me/site/data/big", true, false),
                ("/home/me/site/data/new/x", true, true),
                ("/home/me/site/a/ledger/key", false, false),
                ("/home/me/notes/a", true, false),
                ("/home/me/.cargo/bin/cargo", true, false),
                ("/home/me/.cargo/credentials.toml", false, false),
                ("/home/me/site-2", false, false),
                ("/etc/passwd", true, false),
                ("/etc/ssh/key", false, false),
                ("/tmp/other", false, false),
            ] {
                let seen = (
                    plan.mounts.shows(path.as_ref()),
                    plan.mounts.can_change(path.as_ref()),
                );
                assert_eq!(seen, (is_shown, is_writable && may_write), "{path}");
            }
        }
    }
}
