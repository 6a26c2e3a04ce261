//! The effects that a table cannot spell out: wrappers, shells, and programs with a language of their own.

use super::{
    dialects::awk_acts, effects::Call, expand::Word, paths::Target, table::Entry, walk::Walker,
};
use std::path::PathBuf;

/// The files that a patch in Codex's format changes.
pub fn patched_files(patch: &str) -> Vec<&str> {
    let headers = [
        "*** Add File:",
        "*** Update File:",
        "*** Delete File:",
        "*** Move to:",
    ];
    patch
        .lines()
        .filter_map(|line| {
            headers
                .iter()
                .find_map(|header| line.trim().strip_prefix(header))
        })
        .map(str::trim)
        .collect()
}

impl Walker<'_> {
    pub fn special(&mut self, verb: &str, picked: &[Word], call: &Call) {
        let (first, others) = picked
            .split_first()
            .map_or((None, picked), |(first, others)| (Some(first), others));
        match (verb, first) {
            ("run", _) => self.apart(|this| this.wrapped(picked)),
            // Options may follow the subcommand's operands, so the command is taken from the words as they were given.
            ("forward", _) => self.apart(|this| this.wrapped(call.from(first))),
            ("again", _) => Entry::of(call.name).into_iter().for_each(|entry| {
                self.known(entry, call.name, call.words.get(1..).unwrap_or_default())
            }),
            ("builtin", _) => self.run(picked),
            ("loop", _) => self.apart(|this| {
                this.repeated = true;
                this.shell_text(&Word::joined(picked, " "), None);
            }),
            ("sub", Some(name)) => match Entry::of(&format!("{}.{}", call.name, name.text)) {
                Some(entry) => self.known(entry, call.name, others),
                None => self.here("shell.unknown"),
            },
            ("module", Some(name)) => {
                match Entry::of(&name.text).or_else(|| Entry::of(name.text.split('.').next()?)) {
                    Some(entry) => self.known(entry, &name.text, others),
                    None => self.tasks(std::slice::from_ref(name)),
                }
            }
            ("chdir", _) => picked.iter().for_each(|folder| self.change_folder(folder)),
            ("cd", Some(folder)) => self.change_folder(folder),
            ("cd", None) => self.change_folder(&self.home()),
            // A push takes its repository from the working directory, wherever the files are.
            ("work-tree", _)
                if call
                    .rest
                    .first()
                    .is_some_and(|subcommand| subcommand.text == "push") => {}
            ("work-tree", _) => self.special("chdir", picked, call),
            ("lost", _) => self.scope.folders = vec![None],
            ("shell", _) => picked.iter().for_each(|code| self.shell_text(code, None)),
            ("shell-c", Some(code)) => self.shell_text(code, Some(others)),
            ("eval", _) => {
                let code = Word::joined(picked, " ");
                if !code.is_known() {
                    self.opaque();
                }
                self.line(&code.text);
            }
            ("shell-file" | "script", Some(file))
                if file.text != "-" && file.text != "/dev/stdin" =>
            {
                self.script(file, others, Some(verb == "shell-file"));
            }
            ("shell-file" | "script", _) => self.code_from_input(verb == "shell-file"),
            ("source", Some(file)) => {
                self.script(file, others, Some(true));
                // Its variables are not followed out of it, and its folder only if it stays.
                self.forget(file);
            }
            ("checkout", _) => {
                let exists = |path: &PathBuf| {
                    path.parent()
                        .zip(path.file_name())
                        .is_some_and(|(folder, name)| {
                            self.setting
                                .machine
                                .list(folder)
                                .is_some_and(|names| names.iter().any(|it| it == name))
                        })
                };
                let is_file = |word: &Word| {
                    word.glob
                        || word.found
                        || word.text.ends_with(['.', '/'])
                        || word.text.rsplit_once('.').is_some_and(|(_, end)| {
                            end.starts_with(char::is_alphabetic)
                                && end.chars().all(char::is_alphanumeric)
                                && end != "x"
                        })
                };
                match first
                    .filter(|word| is_file(word) || self.paths(word).iter().flatten().any(exists))
                {
                    Some(path) => self.at("git.discard", path, false),
                    None => self.here("git.write"),
                }
            }
            // A word that cannot be told might be an option that makes it graver.
            ("options", _)
                if picked
                    .iter()
                    .all(|word| word.is_known() || !word.start().is_empty()) => {}
            ("unfed", _)
                if !self.input.piped && self.input.text.is_none() && self.input.file.is_none() => {}
            ("query", _)
                if picked
                    .iter()
                    .all(|word| word.is_known() && !word.text.contains('@')) => {}
            ("query" | "unfed", _) => self.in_each_folder("net.send", Target::unknown()),
            ("headers", _) => self.file_in_request(picked, call),
            ("git-config", _) => self.set_git_config(call),
            ("migrate", _) => self.migrate(call),
            ("attach", _) => {
                let files = picked
                    .iter()
                    .filter_map(|word| Some(word.with(word.text.split_once('@')?.1)));
                files
                    .chain(call.arguments.values("-T|--upload-file"))
                    .for_each(|file| self.at("fs.read", &file, false));
            }
            ("mount", _) => {
                let folders = picked
                    .iter()
                    .filter_map(|word| Some(word.with(word.text.split_once(':')?.0)));
                folders
                    .filter(|folder| folder.text.contains(['/', '.']) || !folder.is_known())
                    .for_each(|folder| self.at("fs.write", &folder, true));
            }
            ("packages", _) => picked
                .chunks(1)
                .for_each(|name| self.special("package", name, &Call { taken: 1, ..*call })),
            ("inline", _)
                if picked
                    .iter()
                    .all(|code| code.is_known() || !code.start().is_empty()) =>
            {
                self.here("shell.script");
                picked.iter().for_each(|code| self.inline(code));
            }
            // The subcommand has options of its own, which end at the container's name.
            ("contained", Some(subcommand)) => {
                let words: Vec<_> = call
                    .words
                    .iter()
                    .skip_while(|word| *word != subcommand)
                    .skip(1)
                    .cloned()
                    .collect();
                Entry::of("docker.exec")
                    .into_iter()
                    .for_each(|entry| self.known(entry, call.name, &words));
            }
            ("fd", _) => {
                let mut parts = call.words.splitn(2, |word| {
                    matches!(&*word.text, "-x" | "-X" | "--exec" | "--exec-batch")
                });
                let (search, mut command) = (
                    parts.next().unwrap_or_default(),
                    parts.next().unwrap_or_default().to_vec(),
                );
                if !command.iter().any(|word| word.text.contains("{}")) {
                    command.push(Word::plain("{}"));
                }
                let (mut roots, here) = (call.select("tail"), Word::plain("."));
                roots.retain(|root| search.contains(root));
                let named = search
                    .iter()
                    .filter(|word| super::guard::steers_an_agent(&word.text))
                    .cloned();
                let items: Vec<_> = roots
                    .iter()
                    .chain([&here])
                    .map(Word::found_in)
                    .chain(named)
                    .collect();
                items
                    .iter()
                    .for_each(|item| self.for_each(&command, "{}", item));
            }
            ("task", _) => self.tasks(picked),
            ("package", Some(name))
                if self.package_script(
                    name,
                    &call
                        .from(first)
                        .iter()
                        .skip(1)
                        .filter(|word| word.text != "--")
                        .cloned()
                        .collect::<Vec<_>>(),
                ) => {}
            ("package", Some(name)) if call.taken == 0 && Entry::of(&name.text).is_some() => {
                self.tasks(picked.get(..1).unwrap_or_default());
                self.apart(|this| this.run(call.from(first)))
            }
            ("package", _) => self.tasks(picked.get(..1).unwrap_or_default()),
            ("remove", _) => {
                for file in picked {
                    let sweeps = file.glob || file.found;
                    self.at(if sweeps { "fs.delete" } else { "fs.write" }, file, false);
                }
            }
            ("copy" | "link", _) => self.copy(picked, call, verb == "link"),
            ("mode", _) => {
                let known = self.written.clone();
                picked.iter().for_each(|file| {
                    self.at("fs.write", file, call.arguments.has("-R|--recursive"))
                });
                self.written = known;
            }
            ("assign", _) => {
                let mut value = Word::unknown();
                value.from_file =
                    self.input.file.is_some() || (self.input.piped && self.files_read > 0);
                for name in picked {
                    self.assign(&name.text, value.clone());
                }
            }
            ("rebind", _) => self.bind(None),
            ("rig", _) => self.rigged = true,
            ("rewire", _) => self.rewired = true,
            ("rebranch", _) => self.branch_changed = true,
            ("tag", _) => self.tagged = true,
            ("widen", _) => self.wide_wildcards = true,
            ("print", _) => self.output = self.printed(picked, call),
            ("xargs", _) => self.xargs(picked, call),
            ("find", _) => self.find(call.words),
            ("sed", _) => picked.iter().for_each(|script| self.sed(script)),
            ("awk", _) if !picked.iter().any(awk_acts) => {}
            ("sql", _) => self.sql(picked, call),
            ("dd", _) => {
                for (key, action) in [("if=", "fs.read"), ("of=", "fs.write")] {
                    let files = picked
                        .iter()
                        .filter_map(|word| Some(word.with(word.text.strip_prefix(key)?)));
                    files.for_each(|file| self.at(action, &file, false));
                }
            }
            ("download", _) => {
                for url in picked {
                    let name = url
                        .text
                        .split(['?', '#'])
                        .next()
                        .and_then(|url| url.rsplit('/').next())
                        .unwrap_or_default();
                    self.at("fs.write", &url.with(&format!("./{name}")), false);
                }
            }
            ("patch", _) => self.patch(first, call),
            _ => self.opaque(),
        }
    }

    /// A wrapper's command, after any assignments, and without the version in `tool@1.2`.
    fn wrapped(&mut self, mut words: &[Word]) {
        while let Some(((name, value), rest)) = words
            .split_first()
            .and_then(|(word, rest)| Some((word.text.split_once('=')?, rest)))
        {
            let mut value = Word::plain(value);
            value.from_file = words.first().is_some_and(|word| word.from_file);
            self.assign(name, value);
            words = rest;
        }
        let mut words = words
            .strip_prefix(&[Word::plain("--")])
            .unwrap_or(words)
            .to_vec();
        if let Some(program) = words.first_mut() {
            let name = match program.text.strip_prefix('@') {
                // The tables spell a scoped package with a dot, as a slash makes it a path.
                Some(scoped) => format!(
                    "@{}",
                    scoped
                        .split('@')
                        .next()
                        .unwrap_or_default()
                        .replace('/', ".")
                ),
                None => program.text.split('@').next().unwrap_or_default().into(),
            };
            if program.text.contains('@') {
                *program = program.with(&name);
            }
        }
        self.run(&words);
    }

    fn printed(&self, picked: &[Word], call: &Call) -> Option<Word> {
        let folder = self
            .paths(&Word::plain("."))
            .pop()
            .flatten()
            .filter(|_| self.scope.folders.len() == 1);
        let text = |path: PathBuf| Word::plain(&crate::model::tidy(&path.to_string_lossy()));
        match (call.name, picked) {
            ("cat", []) => self.input.text.clone(),
            ("echo", _) if picked.iter().all(|word| !word.text.contains('\\')) => {
                Some(Word::joined(picked, " "))
            }
            ("pwd", _) => folder.map(text),
            ("git", _) => {
                folder.map(|folder| text(self.setting.machine.checkout(&folder).unwrap_or(folder)))
            }
            ("mktemp", []) => Some(Word::plain("/tmp/tmp.XXXXXXXXXX")),
            ("dirname", [path]) if path.is_known() => {
                Some(path.with(path.text.rsplit_once('/').map_or(".", |(folder, _)| folder)))
            }
            ("find", [root, ..]) => Some(Word::found_in(root)),
            _ => None,
        }
    }

    /// The target, and what each source is called if it lands inside it.
    fn copy(&mut self, operands: &[Word], call: &Call, link: bool) {
        let (into, here) = (
            call.arguments.values("-t|--target-directory"),
            Word::plain("."),
        );
        let (target, sources) = match (into.first().filter(|_| call.name != "rsync"), operands) {
            (Some(folder), sources) => (folder, sources),
            (None, [_]) if link => (&here, operands),
            (None, [sources @ .., target]) => (target, sources),
            (None, []) => return,
        };
        let is_folder = |path: &PathBuf| self.setting.machine.is_folder(path);
        let inside = sources.len() > 1
            || target.text.ends_with(['/', '.'])
            || !into.is_empty()
            || self.paths(target).iter().flatten().any(is_folder);
        for source in sources {
            let name = source
                .text
                .trim_end_matches('/')
                .rsplit(['/', ':'])
                .next()
                .unwrap_or_default();
            let landed = if inside {
                source.with(&format!("{}/{name}", target.text))
            } else {
                target.clone()
            };
            self.at("fs.write", &landed, false);
            if link {
                self.links.extend(
                    self.paths(&landed)
                        .iter()
                        .flatten()
                        .map(|path| crate::model::tidy(&path.to_string_lossy()).into()),
                );
            }
        }
    }

    fn xargs(&mut self, command: &[Word], call: &Call) {
        let item = self
            .input
            .text
            .clone()
            .filter(|text| text.found || text.is_known());
        let items = match item {
            Some(text) if !text.found => {
                let blank = text.with("");
                text.text
                    .split_whitespace()
                    .map(|item| blank.with(item))
                    .collect()
            }
            found => vec![found.unwrap_or_else(|| Word::found_in(&Word::plain(".")))],
        };
        let marks = call.arguments.values("-I|-i|-J|--replace");
        let mark = marks.first().map(|mark| {
            if mark.text.is_empty() {
                "{}"
            } else {
                &mark.text
            }
        });
        match mark.or(call.arguments.has("-i|--replace").then_some("{}")) {
            Some(mark) => items
                .iter()
                .for_each(|item| self.for_each(command, mark, item)),
            None if command.is_empty() => {}
            None => self.for_each(&[command, &items].concat(), "\0", &Word::default()),
        }
    }

    fn for_each(&mut self, command: &[Word], mark: &str, item: &Word) {
        let fill = |word: &Word| {
            if word.text.contains(mark) {
                item.with(&word.text.replace(mark, &item.text))
            } else {
                word.clone()
            }
        };
        self.apart(|this| {
            (this.repeated, this.input) = (true, Default::default());
            this.wrapped(&command.iter().map(fill).collect::<Vec<_>>());
        });
    }

    fn find(&mut self, words: &[Word]) {
        let words = words
            .iter()
            .skip_while(|word| matches!(&*word.text, "-L" | "-H" | "-P"))
            .cloned()
            .collect::<Vec<_>>();
        let mut roots: Vec<_> = words
            .iter()
            .take_while(|word| !word.text.starts_with(['-', '(', '!']))
            .cloned()
            .collect();
        if roots.is_empty() {
            roots.push(Word::plain("."));
        }
        // A name that it looks for may be one of an agent's own files.
        let names = words
            .array_windows()
            .filter(|[test, _]| matches!(&*test.text, "-name" | "-iname"))
            .map(|[_, name]| name);
        let named: Vec<_> = names
            .filter(|name| super::guard::steers_an_agent(&name.text))
            .collect();
        let items = roots.iter().flat_map(|root| {
            named
                .iter()
                .map(|name| root.with(&format!("{}/{}", root.text, name.text)))
                .chain([Word::found_in(root)])
        });
        let (items, mut rest) = (items.collect::<Vec<_>>(), words.iter());
        roots
            .iter()
            .for_each(|root| self.at("fs.read", root, false));
        while let Some(word) = rest.next() {
            match &*word.text {
                "-delete" => items
                    .iter()
                    .for_each(|item| self.at("fs.delete", item, true)),
                "-fprint" | "-fprint0" | "-fprintf" | "-fls" => rest
                    .next()
                    .into_iter()
                    .for_each(|file| self.at("fs.write", file, false)),
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let command: Vec<_> = rest
                        .by_ref()
                        .take_while(|word| word.text != ";" && word.text != "+")
                        .cloned()
                        .collect();
                    items
                        .iter()
                        .for_each(|item| self.for_each(&command, "{}", item));
                }
                _ => {}
            }
        }
        self.output = roots
            .first()
            .filter(|_| roots.len() == 1)
            .map(Word::found_in);
    }

    fn patch(&mut self, file: Option<&Word>, call: &Call) {
        let file = file
            .or(self.input.file.as_ref())
            .and_then(|file| self.paths(file).pop().flatten());
        if file
            .as_ref()
            .is_some_and(|file| self.setting.machine.unreadable_start(file).is_some())
        {
            self.give_up();
        }
        let patch = self
            .input
            .text
            .clone()
            .map(|text| text.text)
            .or_else(|| self.setting.machine.read(&file?));
        let patch = patch.unwrap_or_else(|| Word::joined(call.rest, "\n").text);
        let headers = patch.lines().filter_map(|line| {
            line.strip_prefix("+++ ")
                .or(line.strip_prefix("--- a/"))
                .or(line.strip_prefix("rename to "))
        });
        let diffed = headers
            .filter_map(|name| name.split('\t').next())
            .map(|name| name.strip_prefix("b/").unwrap_or(name));
        self.here("fs.write");
        diffed
            .chain(patched_files(&patch))
            .for_each(|name| self.at("fs.write", &Word::plain(name), false));
    }
}
