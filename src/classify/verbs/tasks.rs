//! Named tasks. A script in `package.json` is followed. Any other task is judged by its name.

use super::file_text::FileText;
use crate::classify::{
    rules::{call::Call, table::Section},
    shell::word::Word,
    walker::Walker,
};
use serde_json::Value;
use std::path::{Path, PathBuf};

const SHIPPING: [&str; 3] = ["deploy", "publish", "release"];

/// Whether the name of a task or script says that it sends the work somewhere.
pub fn sounds_like_shipping(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    let is_shipping = |word: &str| SHIPPING.iter().any(|verb| word.starts_with(verb));
    !name.starts_with("test") && name.split(|c: char| !c.is_alphabetic()).any(is_shipping)
}

impl Walker<'_> {
    /// Runs tasks that cannot be followed, as `make` does. They are build steps, unless a name is
    /// computed or says that it ships something.
    pub fn run_tasks(&mut self, words: &[Word]) {
        let mut names = words.iter().filter(|word| !word.text.contains('='));
        if names.any(|name| sounds_like_shipping(&name.text) || name.known_start().is_empty()) {
            self.record_action("shell.unknown");
        } else {
            self.record_action("shell.build");
        }
    }

    /// Runs `npm run name` or `yarn name`. Without a subcommand, the name may be that of a tool.
    pub fn run_package_command(&mut self, operands: &[Word], call: &Call) {
        let Some(name) = operands.first() else {
            return self.run_tasks(&[]);
        };
        let was_script = self.run_package_script_or_task(name, call);
        if !was_script && call.taken.is_empty() && Section::of(&name.text).is_some() {
            self.in_subshell(|this| this.run_program(call.words_from(name)));
        }
    }

    /// Runs each of several scripts, as `npm-run-all` does.
    pub fn run_package_scripts(&mut self, names: &[Word], call: &Call) {
        for name in names {
            self.run_package_script_or_task(name, call);
        }
    }

    /// Returns whether the package has such a script.
    fn run_package_script_or_task(&mut self, name: &Word, call: &Call) -> bool {
        let after_name = call.words_from(name).iter().skip(1);
        let arguments: Vec<Word> = after_name
            .filter(|word| word.text != "--")
            .cloned()
            .collect();
        let was_script = self.follow_package_script(&name.text, &arguments);
        if !was_script {
            self.run_tasks(std::slice::from_ref(name));
        }
        was_script
    }

    /// Follows a script of the nearest `package.json`, with those that run before and after it.
    /// Returns false if there is certainly no such script, and nothing has been recorded for it.
    fn follow_package_script(&mut self, name: &str, arguments: &[Word]) -> bool {
        self.in_other_folders_with(&Word::literal("package.json"), |this| {
            this.follow_package_script(name, arguments);
        });
        let Some((folder, manifest)) = self.nearest_manifest() else {
            return false;
        };
        let Some(manifest) = manifest else {
            self.record_unknown_code();
            return true;
        };
        let script = |prefix: &str| {
            manifest
                .get("scripts")?
                .get(format!("{prefix}{name}"))?
                .as_str()
        };
        let Some(main) = script("") else { return false };
        self.record_action("shell.build");
        if let Some(before) = script("pre") {
            self.walk_package_script(before, &[], &folder);
        }
        self.walk_package_script(main, arguments, &folder);
        if let Some(after) = script("post") {
            self.walk_package_script(after, &[], &folder);
        }
        true
    }

    /// The folder of the nearest `package.json`, with its contents if they can be told.
    fn nearest_manifest(&mut self) -> Option<(PathBuf, Option<Value>)> {
        let start = self.literal_path_of(&Word::literal("."))?;
        for folder in start.ancestors() {
            let file = folder.join("package.json");
            if self.setting.machine.unreadable_start(&file).is_some() {
                self.give_up();
            }
            let manifest = match self.text_of(&Word::from_path(&file)) {
                FileText::Known(text) => serde_json::from_str(&text).ok(),
                FileText::Rewritten => None,
                FileText::Unavailable => continue,
            };
            return Some((folder.to_owned(), manifest));
        }
        None
    }

    fn walk_package_script(&mut self, script: &str, arguments: &[Word], folder: &Path) {
        self.in_subshell(|this| {
            this.in_script = true;
            this.scope.folders = vec![Some(folder.to_owned())];
            this.scope.set_arguments(Some(arguments));
            if arguments.is_empty() {
                this.walk_text(script);
            } else {
                this.walk_text(&format!("{script} \"$@\""));
            }
        });
    }
}
