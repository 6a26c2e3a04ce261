//! Where a program comes from: the system, the project, or somewhere that cannot be trusted.

use crate::{
    classify::{paths::tidied, shell::word::Word, walker::Walker},
    model::covers,
};
use std::path::{Path, PathBuf};

/// The project's own copies of tools that the tables list.
const VENDORED: [&str; 7] = [
    "*/.bin/*",
    "*venv*/bin/*",
    "*/env/bin/*",
    "*/vendor/bin/*",
    "*/gradlew",
    "*/mvnw",
    "*/bin/rails",
];
const SYSTEM_FOLDERS: [&str; 6] = ["/bin", "/sbin", "/usr", "/opt", "/nix", "/snap"];

impl Walker<'_> {
    /// Whether a program given by its path is the tool that its name says. The project's own copy
    /// of a tool is accepted, and is recorded as a build step since the project can change it.
    pub fn accept_as_installed(&mut self, program: &Word) -> bool {
        let Some(path) = self.literal_path_of(program) else {
            return false;
        };
        let is_in_project = self.is_in_project(program);
        let is_vendored = VENDORED
            .iter()
            .any(|pattern| covers(pattern, &path.to_string_lossy()));
        if is_in_project && is_vendored {
            self.record_action("shell.build");
            return true;
        }
        // Taking a copy of delegation for a mere script would let it administer the ledger.
        if path.ends_with("delegation") && !self.is_shell_script(program) {
            return true;
        }
        !is_in_project
            && path
                .parent()
                .is_some_and(|folder| self.is_system_folder(folder))
    }

    /// Judges a new `PATH`. Any later command may be a file in one of its folders.
    pub fn judge_search_path(&mut self, value: &Word) {
        for folder in value.text.split(':') {
            let folder = value.with_text(folder);
            match self.literal_path_of(&folder) {
                Some(_) if self.is_in_project(&folder) => self.record_action("shell.script"),
                Some(path) if self.is_system_folder(&path) => {}
                _ => self.record_unknown_code(),
            }
        }
    }

    /// Whether the package in the working directory has installed a tool of this name.
    pub fn is_package_tool(&self, name: &str) -> bool {
        let Some(folder) = self.literal_path_of(&Word::literal("node_modules/.bin")) else {
            return false;
        };
        let tools = self.setting.machine.list(&folder).unwrap_or_default();
        tools.iter().any(|tool| tool == name)
    }

    /// The path that a word names from the first folder that the shell may be in. None if the word
    /// is computed or has a wildcard.
    pub fn literal_path_of(&self, word: &Word) -> Option<PathBuf> {
        if !word.is_known() || word.has_wildcard {
            return None;
        }
        self.paths_of(word).first()?.as_deref().map(tidied)
    }

    /// Whether every path that a word may stand for lies in the checkout where the line starts.
    pub fn is_in_project(&self, word: &Word) -> bool {
        let checkout = self.setting.machine.checkout(self.setting.cwd);
        let top = checkout.as_deref().unwrap_or(self.setting.cwd);
        let is_inside = |path: &PathBuf| tidied(path).starts_with(top);
        self.paths_of(word)
            .iter()
            .all(|path| path.as_ref().is_some_and(is_inside))
    }

    /// Whether programs are installed into this folder, such as `/usr/bin` or `~/.cargo/bin`, and
    /// the line has not written to it.
    fn is_system_folder(&self, folder: &Path) -> bool {
        let below_home = self
            .setting
            .home
            .and_then(|home| folder.strip_prefix(home).ok());
        let is_hidden_in_home =
            below_home.is_some_and(|rest| rest.to_string_lossy().starts_with('.'));
        let is_system = SYSTEM_FOLDERS.iter().any(|top| folder.starts_with(top));
        let is_written = self
            .changes
            .files
            .keys()
            .any(|file| file.starts_with(folder));
        (is_hidden_in_home || is_system) && !is_written
    }
}
