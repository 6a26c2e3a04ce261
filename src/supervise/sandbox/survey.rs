//! What the plan of a box needs to know of this machine.

use super::{
    package_settings::{self, SettingsFile},
    toolchains,
};
use crate::{
    host::paths,
    model::{AbsolutePath, Code, Result},
};
use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

const SYSTEM_FOLDERS: [&str; 13] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/etc",
    "/opt",
    "/sys",
    "/nix/store",
    "/gnu/store",
    "/snap",
];
/// Root can read these, with or without its capabilities.
const SYSTEM_SECRETS: [&str; 8] = [
    "/etc/shadow",
    "/etc/shadow-",
    "/etc/gshadow",
    "/etc/gshadow-",
    "/etc/ssh",
    "/etc/ssl/private",
    "/etc/pki/tls/private",
    "/etc/credstore",
];

/// A file or folder that exists.
#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    pub is_folder: bool,
}

/// This machine, as it is before the box starts.
#[derive(Default)]
pub struct Survey {
    /// Where the user's home really is.
    pub home: PathBuf,
    /// The system's folders. One that is a link has the link's text.
    pub system: Vec<(PathBuf, Option<PathBuf>)>,
    /// The programs on `PATH`, their toolchains, and the certificates that variables name: each where it is named, and where it really is.
    pub tools: Vec<(PathBuf, PathBuf)>,
    /// What the box must not see, even inside something that it is given.
    pub secrets: Vec<Found>,
    /// This program.
    pub own_program: PathBuf,
    /// The user's settings for git and for package managers, without their credentials.
    pub settings: Vec<SettingsFile>,
    /// This process's variables.
    pub variables: BTreeMap<String, OsString>,
}

impl Survey {
    /// Looks at the machine. `writable` is what the box will be able to change, `own` is the ledger's home and the key, and
    /// `program` is the command's first word.
    pub fn take(writable: &[AbsolutePath], own: &[AbsolutePath], program: &OsStr) -> Result<Self> {
        let Some(home) =
            paths::user_home().filter(|home| home.is_absolute() && home.parent().is_some())
        else {
            return Err(Code::Invalid.because("a box needs a home folder other than /", "set HOME"));
        };
        let existing = SYSTEM_FOLDERS
            .iter()
            .map(PathBuf::from)
            .filter(|folder| folder.exists());
        let secrets = SYSTEM_SECRETS
            .iter()
            .copied()
            .chain(own.iter().map(|path| &**path));
        let settings = package_settings::without_credentials(&home, writable);
        let mut tools = toolchains::find(&home, writable, program);
        tools.extend(toolchains::certificates(&settings, writable));
        Ok(Self {
            system: existing
                .map(|folder| (folder.clone(), folder.read_link().ok()))
                .collect(),
            tools,
            secrets: secrets
                .filter_map(|path| Found::at(Path::new(path)))
                .collect(),
            own_program: std::env::current_exe()
                .map_err(|error| Code::Unavailable.because(error, "install delegation again"))?,
            settings,
            variables: std::env::vars_os()
                .filter_map(|(name, value)| Some((name.into_string().ok()?, value)))
                .collect(),
            home,
        })
    }
}

impl Found {
    /// What is really at a path, if anything is.
    pub fn at(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        Some(Self {
            is_folder: path.is_dir(),
            path,
        })
    }
}
