//! Finds the programs that the user has on `PATH`, and what each needs beside it. Credentials that lie near are left out.

use super::package_settings::SettingsFile;
use crate::{host, model::AbsolutePath};
use std::{
    ffi::OsStr,
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

/// Version managers: the variable that moves each one's folder, that folder's usual place in the home, and the parts of it that hold programs.
const MANAGERS: [(&str, &str, &[&str]); 13] = [
    ("RUSTUP_HOME", ".rustup", &["toolchains", "settings.toml"]),
    (
        "NVM_DIR",
        ".nvm",
        &["versions", "alias", "nvm.sh", "nvm-exec"],
    ),
    (
        "PYENV_ROOT",
        ".pyenv",
        &[
            "versions", "version", "shims", "bin", "libexec", "plugins", "pyenv.d",
        ],
    ),
    (
        "RBENV_ROOT",
        ".rbenv",
        &["versions", "version", "shims", "bin", "libexec", "rbenv.d"],
    ),
    ("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python", &[""]),
    ("UV_TOOL_DIR", ".local/share/uv/tools", &[""]),
    ("PIPX_HOME", ".local/share/pipx", &["venvs", "shared"]),
    ("MISE_DATA_DIR", ".local/share/mise", &["installs", "shims"]),
    ("FNM_DIR", ".local/share/fnm", &["node-versions", "aliases"]),
    (
        "ASDF_DATA_DIR",
        ".asdf",
        &["installs", "plugins", "shims", "bin", "lib"],
    ),
    ("VOLTA_HOME", ".volta", &["bin", "tools"]),
    ("SDKMAN_DIR", ".sdkman", &["candidates"]),
    ("GOROOT", "sdk/go", &[""]),
];
/// What programs in a `bin` need from the folder above it.
const BESIDE_BIN: [&str; 5] = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];
/// Where that folder has one of these, it is an installation and no more, so all of it is shown.
const MARKS_OF_AN_INSTALLATION: [&str; 4] = ["go.env", "pkg/tool", "conda-meta", "lib/jvm.cfg"];
const MAX_PROGRAMS_IN_A_FOLDER: usize = 5000;

/// Each names a file or a folder of certificate authorities.
pub const CERTIFICATES: [&str; 9] = [
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NIX_SSL_CERT_FILE",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "CARGO_HTTP_CAINFO",
    "GIT_SSL_CAINFO",
    "PIP_CERT",
];

/// Collects paths to show.
struct Finder<'a> {
    home: &'a Path,
    writable: &'a [AbsolutePath],
    found: Vec<(PathBuf, PathBuf)>,
}

/// Each path to show, with where it really is. `program` is the command's first word.
pub fn find(home: &Path, writable: &[AbsolutePath], program: &OsStr) -> Vec<(PathBuf, PathBuf)> {
    let mut finder = Finder {
        home,
        writable,
        found: Vec::new(),
    };
    for (variable, usual, parts) in MANAGERS {
        let folder = host::variable(variable).map_or(home.join(usual), PathBuf::from);
        for part in parts {
            finder.add(folder.join(part).components().as_path());
        }
    }
    for folder in std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()) {
        if finder.add(&folder) {
            finder.add_installation(&folder);
            finder.add_linked_programs(&folder);
        }
    }
    if Path::new(program).components().count() > 1
        && let Ok(program) = std::path::absolute(program)
        && finder.add(&program)
    {
        finder.add_program(&program);
    }
    finder.found
}

/// The variables that say where a version manager is.
pub fn manager_variables() -> impl Iterator<Item = &'static str> {
    MANAGERS.iter().map(|(variable, ..)| *variable)
}

/// The certificate authorities that variables and package settings name.
pub fn certificates(
    settings: &[SettingsFile],
    writable: &[AbsolutePath],
) -> Vec<(PathBuf, PathBuf)> {
    let mut finder = Finder {
        home: Path::new("/"),
        writable,
        found: Vec::new(),
    };
    let in_settings = settings.iter().flat_map(|file| file.certificates.clone());
    for path in CERTIFICATES
        .iter()
        .filter_map(|name| host::variable(name))
        .chain(in_settings)
    {
        finder.add(Path::new(&path));
    }
    finder.found
}

impl Finder<'_> {
    /// Says whether it was added. A box could have put a link anywhere that it can write, so no such path is followed.
    fn add(&mut self, path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else {
            return false;
        };
        let is_writable = |path: &Path| {
            self.writable
                .iter()
                .any(|folder| path.starts_with(&**folder))
        };
        let passes_through_writable = path
            .ancestors()
            .any(|part| part.canonicalize().is_ok_and(|part| is_writable(&part)));
        let is_too_wide = self.home.starts_with(&real)
            || ["/tmp", "/var/tmp", "/run"]
                .iter()
                .any(|wide| real == Path::new(wide));
        let is_in_the_system = path.starts_with("/usr") && real.starts_with("/usr");
        if path.is_relative() || passes_through_writable || is_too_wide || is_in_the_system {
            return false;
        }
        self.found.push((path.into(), real.clone()));
        if real != path {
            self.found.push((real.clone(), real));
        }
        true
    }

    /// Adds what goes with a `bin`. A home and a Go workspace have a `bin` too, and are no installation.
    fn add_installation(&mut self, bin: &Path) {
        let Some(prefix) = bin
            .parent()
            .filter(|prefix| bin.ends_with("bin") && *prefix != self.home)
        else {
            return;
        };
        if MARKS_OF_AN_INSTALLATION
            .iter()
            .any(|mark| prefix.join(mark).exists())
        {
            self.add(prefix);
            return;
        }
        for part in BESIDE_BIN {
            self.add(&prefix.join(part));
        }
    }

    fn add_linked_programs(&mut self, folder: &Path) {
        if folder
            .canonicalize()
            .is_ok_and(|real| real.starts_with("/usr"))
        {
            return;
        }
        for entry in fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .take(MAX_PROGRAMS_IN_A_FOLDER)
        {
            if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
                self.add_program(&entry.path());
            }
        }
    }

    /// Adds the program that a link leads to, with the packages or the installation that it is part of. A link to anything else is not followed.
    fn add_program(&mut self, link: &Path) {
        let Ok(program) = link.canonicalize() else {
            return;
        };
        let is_program = program
            .metadata()
            .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
        if !is_program
            || self
                .found
                .iter()
                .any(|(shown, _)| program.starts_with(shown))
        {
            return;
        }
        let packages = program
            .ancestors()
            .filter(|folder| folder.ends_with("node_modules"))
            .last();
        if self.add(packages.unwrap_or(&program))
            && let Some(folder) = program.parent()
        {
            self.add_installation(folder);
        }
    }
}
