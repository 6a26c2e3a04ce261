//! Keeping a settings file that is one person's own out of commits, through the repository's `info/exclude`.

use crate::{host, model::Result};
use std::path::{Path, PathBuf};

/// The comment marks the line as ours, so that the same line of the user's own is never taken out.
const OUR_LINES: &str = "# added by `delegation hook install`\n/.claude/settings.local.json\n";

/// The exclude file of one repository, which its worktrees share.
pub struct GitExclude {
    file: PathBuf,
    text: String,
}

impl GitExclude {
    /// That of the repository checked out at `checkout`. None if git knows no repository there.
    pub fn of(checkout: &Path) -> Result<Option<Self>> {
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
        Ok(Some(Self { file, text }))
    }

    /// Adds our lines, unless they are there.
    pub fn add(mut self) -> Result<()> {
        if self.text.contains(OUR_LINES) {
            return Ok(());
        }
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.text.push_str(OUR_LINES);
        host::replace_text(&self.file, &self.text)
    }

    /// Takes our lines out, if they are there.
    pub fn remove(self) -> Result<()> {
        if !self.text.contains(OUR_LINES) {
            return Ok(());
        }
        host::replace_text(&self.file, &self.text.replace(OUR_LINES, ""))
    }
}
