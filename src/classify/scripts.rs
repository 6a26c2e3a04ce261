//! Code that a line runs: shell text, which is followed, and scripts and tasks, which are followed where they can be.

use super::{expand::Word, walk::Walker};
use std::path::{Path, PathBuf};

/// The project's own copies of tools that the table knows.
const VENDORED: [&str; 7] = [
    "*/.bin/*",
    "*venv*/bin/*",
    "*/env/bin/*",
    "*/vendor/bin/*",
    "*/gradlew",
    "*/mvnw",
    "*/bin/rails",
];

fn ships(name: &str) -> bool {
    let name = name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let says = |part: &str| {
        ["deploy", "publish", "release"]
            .iter()
            .any(|word| part.starts_with(word))
    };
    !name.starts_with("test") && name.split(|c: char| !c.is_alphabetic()).any(says)
}

impl Walker<'_> {
    fn only_path(&self, word: &Word) -> Option<PathBuf> {
        let paths = self.paths(word);
        let path = paths
            .first()?
            .as_ref()
            .filter(|_| word.is_known() && !word.glob)?;
        Some(crate::model::tidy(&path.to_string_lossy()).into())
    }

    fn in_project(&self, word: &Word) -> bool {
        let top = self
            .setting
            .machine
            .checkout(self.setting.cwd)
            .unwrap_or_else(|| self.setting.cwd.into());
        let inside = |path: &PathBuf| {
            Path::new(&crate::model::tidy(&path.to_string_lossy())).starts_with(&top)
        };
        self.paths(word)
            .iter()
            .all(|path| path.as_ref().is_some_and(inside))
    }

    /// A folder into which programs are installed, and not one that anybody can write to.
    fn is_system(&self, folder: &Path) -> bool {
        let hidden = self
            .setting
            .home
            .and_then(|home| folder.strip_prefix(home).ok())
            .is_some_and(|rest| rest.to_string_lossy().starts_with('.'));
        let system = ["/bin", "/sbin", "/usr", "/opt", "/nix", "/snap"]
            .iter()
            .any(|root| folder.starts_with(root));
        (hidden || system) && !self.written.keys().any(|file| file.starts_with(folder))
    }

    /// Whether a program given by its path is the tool that its name says.
    pub fn is_installed(&mut self, program: &Word) -> bool {
        let Some(path) = self.only_path(program) else {
            return false;
        };
        let vendored = self.in_project(program)
            && VENDORED
                .iter()
                .any(|pattern| crate::model::covers(pattern, &path.to_string_lossy()));
        if vendored {
            self.here("shell.build");
        }
        // Under any name and from anywhere, this one is never a mere script.
        vendored
            || path.ends_with("delegation") && !self.is_followable(program)
            || !self.in_project(program)
                && path.parent().is_some_and(|folder| self.is_system(folder))
    }

    pub fn search_path(&mut self, value: &Word) {
        for folder in value.text.split(':').map(|folder| value.with(folder)) {
            match self.only_path(&folder) {
                Some(_) if self.in_project(&folder) => self.here("shell.script"),
                Some(path) if self.is_system(&path) => {}
                _ => self.opaque(),
            }
        }
    }

    /// The outer None is a file that the line itself writes, with text that cannot be told.
    fn text_of(&self, file: &Word) -> Option<Option<String>> {
        let Some(path) = self.only_path(file) else {
            return Some(None);
        };
        let same =
            |other: &&PathBuf| Path::new(&crate::model::tidy(&other.to_string_lossy())) == path;
        match self
            .written
            .keys()
            .rfind(same)
            .and_then(|key| self.written.get(key))
        {
            Some(text) => text.clone().map(Some),
            None => Some(self.setting.machine.read(&path)),
        }
    }

    pub fn is_followable(&self, file: &Word) -> bool {
        self.text_of(file)
            .flatten()
            .is_some_and(|text| is_shell(&text, &file.text))
            || self.is_unreadable_script(file, None)
    }

    /// Whether it is a shell script that cannot be read whole. A compiled program is not one.
    fn is_unreadable_script(&self, file: &Word, shell: Option<bool>) -> bool {
        let start = self
            .only_path(file)
            .and_then(|path| self.setting.machine.unreadable_start(&path));
        let is_compiled =
            |start: &str| start.lines().next().is_some_and(|line| line.contains('\0'));
        start.is_some_and(|start| {
            shell.unwrap_or_else(|| is_shell(&start, &file.text) && !is_compiled(&start))
        })
    }

    /// Runs `work` in each folder but the first that the shell may be in, if `file` can be found from there.
    fn in_other_folders_with(&mut self, file: &Word, work: impl Fn(&mut Self)) {
        if file.text.starts_with('/') {
            return;
        }
        for folder in self.scope.folders.clone().into_iter().skip(1) {
            self.apart(|this| {
                this.scope.folders = vec![folder];
                if this.text_of(file).flatten().is_some()
                    || this.is_unreadable_script(file, Some(true))
                {
                    work(this);
                }
            });
        }
    }

    /// `shell` says whether a shell is what runs it, where the caller knows.
    pub fn script(&mut self, file: &Word, arguments: &[Word], shell: Option<bool>) {
        self.at("fs.read", file, false);
        self.mentions(arguments);
        self.in_other_folders_with(file, |this| this.script(file, arguments, shell));
        let text = self.text_of(file);
        // A generated `configure` is a build step, and like a Makefile it is not followed.
        if text == Some(None)
            && !file.text.ends_with("/configure")
            && self.is_unreadable_script(file, shell)
        {
            self.give_up();
        }
        let rewritten = text.is_none() && shell.unwrap_or(!file.text.ends_with(".py"));
        match text
            .flatten()
            .filter(|text| shell.unwrap_or_else(|| is_shell(text, &file.text)))
        {
            Some(text) if !file.text.ends_with("/configure") => {
                self.here("shell.script");
                self.apart(|this| {
                    this.in_script = true;
                    this.bind(Some(arguments));
                    this.assign("0", file.clone());
                    this.assign("BASH_SOURCE", file.clone());
                    this.source_text(
                        &text
                            .replace("\r\n", "\n")
                            .replace("${BASH_SOURCE[0]}", "$0"),
                    );
                });
            }
            _ if rewritten
                || !self.in_project(file)
                || file.text.contains(':')
                || ships(&file.text) =>
            {
                self.here("shell.unknown")
            }
            _ => self.here("shell.script"),
        }
    }

    /// Forgets what a sourced file may have changed.
    pub fn forget(&mut self, file: &Word) {
        let text = self.text_of(file).flatten().unwrap_or_default();
        std::rc::Rc::make_mut(&mut self.scope.known)
            .retain(|name, _| !text.contains(&format!("{name}=")));
        if text
            .split_whitespace()
            .any(|word| matches!(word, "cd" | "pushd"))
        {
            self.scope.folders = vec![None];
        }
    }

    /// Shell text in a word, as `sh -c` takes it.
    pub fn shell_text(&mut self, code: &Word, arguments: Option<&[Word]>) {
        // What a search finds is a name; anything else that is spliced in could be any code.
        if !code.is_known() && !code.found {
            self.opaque();
        }
        self.apart(|this| {
            this.bind(arguments.and_then(|arguments| arguments.get(1..)));
            arguments
                .and_then(<[Word]>::first)
                .into_iter()
                .for_each(|name| this.assign("0", name.clone()));
            this.line(&code.text);
        });
    }

    /// A shell or an interpreter that takes its code from its input.
    pub fn code_from_input(&mut self, shell: bool) {
        let input = std::mem::take(&mut self.input);
        match (&input.text, &input.file) {
            (Some(code), _) if shell => self.shell_text(code, None),
            (Some(code), _) => {
                self.here("shell.script");
                self.inline(code);
            }
            (_, Some(file)) => self.script(file, &[], Some(shell)),
            _ => self.opaque(),
        }
        if shell && input.piped {
            self.opaque();
        }
    }

    pub fn tasks(&mut self, names: &[Word]) {
        let names = names.iter().filter(|name| !name.text.contains('='));
        self.here(
            if names
                .clone()
                .any(|name| ships(&name.text) || name.start().is_empty())
            {
                "shell.unknown"
            } else {
                "shell.build"
            },
        );
    }

    /// A script of the nearest `package.json`, with those that run before and after it.
    pub fn package_script(&mut self, name: &Word, arguments: &[Word]) -> bool {
        self.in_other_folders_with(&Word::plain("package.json"), |this| {
            this.package_script(name, arguments);
        });
        let folder = self.only_path(&Word::plain("."));
        let manifest = folder
            .iter()
            .flat_map(|folder| folder.ancestors())
            .find_map(|folder| {
                let file = folder.join("package.json");
                if self.setting.machine.unreadable_start(&file).is_some() {
                    self.give_up();
                }
                let text = self.text_of(&Word::plain(&file.to_string_lossy()));
                Some((
                    folder.to_owned(),
                    text.map_or(Some(String::new()), |text| text)?,
                ))
            });
        let Some((folder, manifest)) = manifest else {
            return false;
        };
        let Ok(manifest) = serde_json::from_str::<serde_json::Value>(&manifest) else {
            self.opaque();
            return true;
        };
        let script = |stage: &str| {
            manifest
                .get("scripts")?
                .get(format!("{stage}{}", name.text))?
                .as_str()
        };
        let Some(main) = script("") else { return false };
        self.here("shell.build");
        for (line, arguments) in [
            (script("pre"), &[][..]),
            (Some(main), arguments),
            (script("post"), &[]),
        ] {
            self.apart(|this| {
                (this.in_script, this.scope.folders) = (true, vec![Some(folder.clone())]);
                this.bind(Some(arguments));
                line.iter().for_each(|line| {
                    this.line(&if arguments.is_empty() {
                        (*line).into()
                    } else {
                        format!("{line} \"$@\"")
                    })
                });
            });
        }
        true
    }

    /// A program that the table lacks. In a package's script it may be one of the package's own tools.
    pub fn stranger(&mut self, name: &str, words: &[Word]) {
        let tools = self
            .only_path(&Word::plain("node_modules/.bin"))
            .filter(|_| self.in_script);
        let own = tools
            .and_then(|tools| self.setting.machine.list(&tools))
            .is_some_and(|tools| tools.iter().any(|tool| tool == name));
        self.mentions(words);
        if own {
            self.tasks(&[&[Word::plain(name)], words].concat())
        } else {
            self.here("shell.unknown")
        }
    }
}

fn is_shell(text: &str, name: &str) -> bool {
    let shell = |word: &str| ["sh", "bash", "dash", "zsh", "ksh"].contains(&word);
    let first = text.lines().next().unwrap_or_default();
    first
        .strip_prefix("#!")
        .map_or(!name.ends_with(".py"), |line| {
            line.split(['/', ' ']).any(shell)
        })
}
