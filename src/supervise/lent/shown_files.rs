//! What the second box is shown of the agent's files: the assets themselves, or copies.

use super::{
    named_paths::{by_spelling, parts_of},
    rules::Call,
    second_box::{CANNOT_BE_MADE, SecondBox},
    tool::Sees,
};
use crate::{
    host::{self, Git},
    model::{Code, Explain, Result},
    supervise::sandbox::Mount,
};
use anyhow::bail;
use std::{
    fs,
    path::{Path, PathBuf},
};

impl SecondBox<'_> {
    /// An MCP server starts in `/`, since `npx` or `python -m` would take code from a folder of the agent's.
    pub fn set_up_for_a_server(&mut self) -> Result<()> {
        if self.loan.tool.sees.unwrap_or_default() == Sees::Assets {
            self.show_assets(Vec::new()).explain(
                Code::Unavailable,
                CANNOT_BE_MADE,
                "delegation doctor",
            )?;
        }
        self.working_folder = "/".into();
        Ok(())
    }

    /// Shows the tool what it is to see of the agent's files.
    pub fn show_files(&mut self, call: &Call) -> Result<()> {
        let parts = parts_of(call.arguments)?;
        let paths = parts
            .iter()
            .map(|part| by_spelling(&self.working_folder.join(part)))
            .collect();
        let shown = match self.loan.tool.sees.unwrap_or_default() {
            Sees::Assets => self.show_assets(paths),
            Sees::Arguments => self.show_copies(paths, call.takes_folders()),
            Sees::Checkout => self.show_checkout(),
        };
        shown.explain(
            Code::Invalid,
            format!("the files for {} cannot be copied", self.loan.name),
            "name plain files in the project or in /tmp",
        )
    }

    /// The assets keep the masks that they have in the agent's box. What is named outside them is copied.
    fn show_assets(&mut self, mut named: Vec<PathBuf>) -> anyhow::Result<()> {
        let assets = &self.confined.assets;
        let is_in_assets = |path: &Path| assets.iter().any(|asset| path.starts_with(&**asset));
        named.retain(|path| !is_in_assets(path));
        if is_in_assets(&self.working_folder) {
            for path in &named {
                self.show_copy(path, false)?;
            }
        } else {
            self.show_copies(named, false)?;
        }
        for (at, mount) in self.confined.plan.mounts.in_order() {
            if is_in_assets(at) {
                let mount = match mount {
                    Mount::Writable(from) => Mount::ReadOnly(from.clone()),
                    other => other.clone(),
                };
                self.plan.mounts.put(at, mount);
            }
        }
        Ok(())
    }

    fn show_copies(&mut self, named: Vec<PathBuf>, with_folders: bool) -> anyhow::Result<()> {
        let here = self.copies.place_of(&self.working_folder);
        fs::create_dir_all(&here)?;
        self.plan
            .mounts
            .put(&self.working_folder, Mount::ReadOnly(here));
        for path in named {
            self.show_copy(&path, with_folders)?;
        }
        Ok(())
    }

    fn show_copy(&mut self, path: &Path, with_folders: bool) -> anyhow::Result<()> {
        if self.copies.add(path, with_folders)? && !path.starts_with(&self.working_folder) {
            self.plan
                .mounts
                .put(path, Mount::ReadOnly(self.copies.place_of(path)));
        }
        Ok(())
    }

    /// The copy can be written, since Cargo may have to make a lock file.
    fn show_checkout(&mut self) -> anyhow::Result<()> {
        let here = &self.working_folder;
        let granted = self
            .copies
            .granted_folder(here)
            .filter(|granted| *granted != Path::new("/tmp"));
        let top = granted.unwrap_or(here).to_owned();
        // Cargo leaves out what git ignores, and the copy has no repository to tell it that.
        let question = [
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ];
        let ignored = Git::new(self.confined.view())
            .ask(&top, &question)
            .unwrap_or_default();
        self.copies.left_out = ignored
            .split_terminator('\0')
            .map(|path| top.join(path))
            .collect();
        self.copies.add(&top, true)?;
        self.plan
            .mounts
            .put(&top, Mount::Writable(self.copies.place_of(&top)));
        for file in &self.copies.files {
            if file.ends_with("Cargo.toml") {
                self.check_manifest(file)?;
            }
        }
        Ok(())
    }

    /// Cargo uploads the files that `readme` and `license-file` name, wherever they are.
    fn check_manifest(&self, manifest: &Path) -> anyhow::Result<()> {
        let Ok(table) = host::read_text(&self.copies.place_of(manifest))?.parse() else {
            bail!("{} is not TOML", manifest.display());
        };
        let folder = manifest.parent().unwrap_or(manifest);
        for path in paths_in(toml::Value::Table(table), "") {
            if self.is_forbidden(&path, folder) {
                bail!(
                    "{} names {path}, which is outside the project",
                    manifest.display()
                );
            }
        }
        Ok(())
    }
}

/// The values in a manifest that name a file or a folder.
fn paths_in(value: toml::Value, key: &str) -> Vec<String> {
    let names_a_path = matches!(
        key,
        "readme" | "license-file" | "license_file" | "path" | "build" | "workspace" | "members"
    );
    match value {
        toml::Value::String(text) if names_a_path => vec![text],
        toml::Value::Array(items) => items
            .into_iter()
            .flat_map(|item| paths_in(item, key))
            .collect(),
        toml::Value::Table(table) => table
            .into_iter()
            .flat_map(|(key, item)| paths_in(item, &key))
            .collect(),
        _ => Vec::new(),
    }
}
