//! Makes Gemini CLI a home for one run. Its settings are its own, and all else is a link into the user's, so that the login and the history keep one store.
//!
//! Gemini CLI replaces `projects.json` by rename, which replaces only the link. That loses nothing, since it rebuilds the
//! entry from a marker in the project's folder under `tmp`. It replaces `trustedFolders.json` too, which has a variable of its own.

use super::settings_file::{self, Table};
use crate::host::make_private_folder;
use crate::model::{Code, Explain, Result};
use std::{collections::BTreeSet, ffi::OsString, fs, io, os::unix::fs::symlink, path::Path};

const SETTINGS: &str = "settings.json";

/// The folders that hold history. They are made if they are missing, since no folder can be made through a dangling link.
const HISTORY: [&str; 2] = ["tmp", "history"];

/// Files that are written in place. They are linked even while missing, so that a first login outlasts the run.
const WRITTEN_IN_PLACE: [&str; 6] = [
    "oauth_creds.json",
    "google_accounts.json",
    "gemini-credentials.json",
    "mcp-oauth-tokens.json",
    "installation_id",
    "GEMINI.md",
];

/// What Gemini CLI reads in its home, beside `.gemini`.
const BESIDE: [&str; 2] = [".agents", ".env"];

/// Makes `home`, with these settings and links to all else in `user_folder`.
pub fn make(home: &Path, user_folder: &Path, settings: Table) -> Result<()> {
    link_all(home, user_folder).explain(
        Code::Unavailable,
        format_args!("cannot link to {}", user_folder.display()),
        "check that folder and the free space",
    )?;
    settings_file::create(&home.join(".gemini").join(SETTINGS), settings)
}

fn link_all(home: &Path, user_folder: &Path) -> io::Result<()> {
    let run_folder = home.join(".gemini");
    make_private_folder(&run_folder)?;
    for name in HISTORY {
        make_private_folder(&user_folder.join(name))?;
    }
    let mut names = BTreeSet::from(WRITTEN_IN_PLACE.map(OsString::from));
    for entry in fs::read_dir(user_folder)? {
        names.insert(entry?.file_name());
    }
    for name in names.iter().filter(|name| *name != SETTINGS) {
        symlink(user_folder.join(name), run_folder.join(name))?;
    }
    for name in BESIDE {
        let original = user_folder.with_file_name(name);
        if original.exists() {
            symlink(original, home.join(name))?;
        }
    }
    Ok(())
}
