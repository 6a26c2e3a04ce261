//! Gemini CLI calls no hook in a folder that is not trusted. Trust also loads the project's own settings, so only the person may give it.

use super::{
    refusals,
    settings_file::{self, Table},
};
use crate::{
    host,
    model::{Code, Result},
};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

const TRUST_VARIABLE: &str = "GEMINI_CLI_TRUST_WORKSPACE";
const DISTRUSTS: &str = "makes Gemini CLI distrust the folder, where it then calls no hook";

/// The file in which Gemini CLI keeps what the person said of each folder.
pub fn file(user_folder: &Path) -> PathBuf {
    let moved = host::variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH");
    moved.map_or_else(|| user_folder.join("trustedFolders.json"), PathBuf::from)
}

/// Refuses unless the person has trusted the folder, in any of the ways that Gemini CLI offers.
pub fn require(here: &Path, options: &[OsString], settings: &Table, file: &Path) -> Result<()> {
    refusals::refuse_variables("GEMINI_RESTRICTED_MODE", DISTRUSTS)?;
    let variable = host::variable(TRUST_VARIABLE);
    if variable.as_deref() == Some("false") {
        return Err(Code::Invalid.because(
            format!("{TRUST_VARIABLE} {DISTRUSTS}"),
            format!("unset {TRUST_VARIABLE}"),
        ));
    }
    let trusts_every_folder = settings
        .get("security")
        .and_then(|security| security.pointer("/folderTrust/enabled"))
        .is_some_and(|asks| asks == false);
    let is_trusted = trusts_every_folder
        || variable.as_deref() == Some("true")
        || options.iter().any(|word| word == "--skip-trust")
        || rules_trust(here, &settings_file::read_if_present(file)?);
    Code::Invalid.unless(
        is_trusted,
        "Gemini CLI does not trust this folder, so it would call no hook",
        "run `gemini` here once and trust the folder, or add `--skip-trust`",
    )
}

/// Of the rules that cover the folder, the one with the longest path decides.
fn rules_trust(here: &Path, rules: &Table) -> bool {
    let covering = rules.iter().filter(|(path, level)| {
        let mut covered = PathBuf::from(path);
        if *level == "TRUST_PARENT" {
            covered.pop();
        }
        covered.is_absolute() && covered.canonicalize().is_ok_and(|it| here.starts_with(it))
    });
    let deciding = covering.max_by_key(|(path, _)| path.len());
    deciding.is_some_and(|(_, level)| level == "TRUST_FOLDER" || level == "TRUST_PARENT")
}
