//! Programs that hand their arguments on: to another program, or to a subcommand.

use crate::classify::{
    rules::{call::Call, table::Section},
    shell::word::Word,
    walker::Walker,
};

impl Walker<'_> {
    /// Runs a wrapper's command, as in `env A=b command` or `npx tool@1.2`.
    pub fn run_wrapped(&mut self, words: &[Word]) {
        self.in_subshell(|this| {
            let actions_before = this.actions_beyond_reading;
            let (values, mut command) = this.assign_leading_variables(words);
            if let Some(after_dashes) = command.strip_prefix(&[Word::literal("--")]) {
                command = after_dashes;
            }
            let mut command = command.to_vec();
            if let Some(program) = command.first_mut() {
                *program = program.with_text(&without_version(&program.text));
            }
            this.run_program(&command);
            if this.actions_beyond_reading > actions_before {
                this.record_files_among(&values);
            }
        });
    }

    /// Carries out each `NAME=value` at the start, and returns the values and the words after them.
    fn assign_leading_variables<'w>(&mut self, mut words: &'w [Word]) -> (Vec<Word>, &'w [Word]) {
        let mut values = Vec::new();
        while let Some((word, rest)) = words.split_first()
            && let Some((name, value)) = word.text.split_once('=')
        {
            let mut value = Word::literal(value);
            value.holds_file_contents = word.holds_file_contents;
            value.choices = word.choices.clone();
            self.assign(name, value.clone());
            values.push(value);
            words = rest;
        }
        (values, words)
    }

    /// Runs the command in `uv run tool --flag`. Its options were sorted as the wrapper's own, so
    /// it is taken from the words as they were given.
    pub fn run_forwarded(&mut self, operands: &[Word], call: &Call) {
        if let Some(program) = operands.first() {
            self.run_wrapped(call.words_from(program));
        }
    }

    /// Reads the command again without its first argument, as for `cargo +nightly test`.
    pub fn run_without_first_word(&mut self, call: &Call) {
        if let Some(section) = Section::of(call.name) {
            self.run_listed(section, call.name, call.words.get(1..).unwrap_or_default());
        }
    }

    /// Runs a subcommand that has a section of its own, such as `[git.push]`.
    pub fn run_subcommand(&mut self, words: &[Word], call: &Call) {
        let Some((subcommand, arguments)) = words.split_first() else {
            return self.record_unknown_code();
        };
        match Section::of(&format!("{}.{}", call.name, subcommand.text)) {
            Some(section) => self.run_listed(section, call.name, arguments),
            None => {
                self.record_action("shell.unknown");
                self.record_files_among(arguments);
            }
        }
    }

    /// Runs the module of `python -m`, as the program of that name or of its package's name.
    pub fn run_module(&mut self, words: &[Word]) {
        let Some((module, arguments)) = words.split_first() else {
            return self.record_unknown_code();
        };
        let package = module.text.split('.').next().unwrap_or_default();
        match Section::of(&module.text).or_else(|| Section::of(package)) {
            Some(section) => self.run_listed(section, &module.text, arguments),
            None => {
                self.run_tasks(std::slice::from_ref(module));
                self.record_files_among(arguments);
            }
        }
    }

    /// Runs what follows `docker exec` or its like. That subcommand has options of its own, which
    /// end at the container's name, so its words are sorted anew.
    pub fn run_in_container(&mut self, subcommand: &[Word], call: &Call) {
        let (Some(subcommand), Some(section)) = (subcommand.first(), Section::of("docker.exec"))
        else {
            return self.record_unknown_code();
        };
        let mut halves = call.words.splitn(2, |word| word == subcommand);
        let arguments = halves.nth(1).unwrap_or_default();
        self.run_listed(section, call.name, arguments);
    }

    /// A computed operand might be an option that makes the command graver, such as `--hard`.
    pub fn require_visible_options(&mut self, operands: &[Word]) {
        if operands.iter().any(Word::starts_computed) {
            self.record_unknown_code();
        }
    }
}

/// The name that the tables have for `tool@1.2` or `@scope/tool@1.2`.
fn without_version(package: &str) -> String {
    let before_version = |name: &str| name.split('@').next().unwrap_or_default().to_owned();
    match package.strip_prefix('@') {
        // The tables spell a scoped package with a dot, as a slash would make it a path.
        Some(scoped) => format!("@{}", before_version(scoped).replace('/', ".")),
        None => before_version(package),
    }
}
