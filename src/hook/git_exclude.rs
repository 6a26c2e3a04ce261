//! Keeping a settings file that is one person's own out of commits, through the repository's `info/exclude`.

use crate::{host, model::Result};
use std::path::{Path, PathBuf};

/// This marks the next line as ours, so that the same line of the user's own is never taken out.
const MARK: &str = "# added by `delegation hook install`";

/// The exclude file of one repository, which its worktrees share.
pub struct GitExclude {
    file: PathBuf,
    text: String,
    our_lines: String,
}

impl GitExclude {
    /// That of the repository checked out at `checkout`, for the file `name` in it. None if git knows no repository there.
    pub fn of(checkout: &Path, name: &str) -> Result<Option<Self>> {
        let Some(path) = host::ask_git(checkout, &["rev-parse", "--git-path", "info/exclude"])
        else {
            return Ok(None);
        };
        let file = checkout.join(path);
        let text = if file.exists() {
            host::read_text(&file)?
        } else {
            String::new()
        };
        Ok(Some(Self {
            file,
            text,
            our_lines: format!("{MARK}\n/{name}\n"),
        }))
    }

    /// Adds our lines, unless they are there.
    pub fn add(mut self) -> Result<()> {
        if self.text.contains(&self.our_lines) {
            return Ok(());
        }
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.text.push_str(&self.our_lines);
        host::replace_text(&self.file, &self.text)
    }

    /// Takes our lines out, if they are there.
    pub fn remove(self) -> Result<()> {
        if !self.text.contains(&self.our_lines) {
            return Ok(());
        }
        host::replace_text(&self.file, &self.text.replace(&self.our_lines, ""))
    }
}
