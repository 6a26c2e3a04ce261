//! Running one program: by its rules if the tables list it, and else as a script or as unknown.

use super::{
    call::Call,
    effects::{Effect, uses_verb},
    file_arguments::{is_wrapper, possible_files},
    options::{Arguments, UnknownOption},
    table::{Rule, Section},
};
use crate::{
    classify::{record::class_of, shell::word::Word, verbs::scripts::Interpreter, walker::Walker},
    model::{ActionId, Class, CommandPattern, builtin, covers},
};

impl Walker<'_> {
    /// Records what a program does. The first word names it, and the others are its arguments.
    pub fn run_program(&mut self, command: &[Word]) {
        if let Some((program, words)) = command.split_first() {
            self.descend(|this| this.identify_and_run(program, words));
        }
    }

    fn identify_and_run(&mut self, program: &Word, words: &[Word]) {
        if words.iter().any(Word::is_truncated) {
            self.give_up();
        }
        let name = program.text.rsplit('/').next().unwrap_or_default();
        if !program.is_known() || (program.has_wildcard && name != "[") {
            self.record_unknown_code();
            return self.record_files_among(words);
        }
        self.program = name.parse().ok();

        // Anybody can call a file `ls`, so a path gets the rules only if it is the real program.
        let is_path = program.text.contains('/');
        let mut section = Section::of(name);
        if section.is_some() && is_path && !self.accept_as_installed(program) {
            section = None;
        }
        let taught = self.taught_action(program, words);
        if let Some(action) = &taught {
            self.record_action(action);
        }
        // What the org has taught replaces "unknown", and never what can be seen.
        if let Some(section) = section {
            self.run_listed(section, name, words);
        } else if is_path && (taught.is_none() || self.is_shell_script(program)) {
            self.run_script(program, words, Interpreter::ByFirstLine);
        } else if taught.is_none() {
            self.run_unlisted(name, words);
            self.record_files_among(words);
        } else {
            self.record_files_among(words);
        }
        // `change_folder` has noted the folder in which a failed `cd` leaves the shell.
        if !matches!(name, "cd" | "pushd") {
            self.note_possible_failure();
        }
    }

    /// The action of the org's longest pattern that the command starts with.
    fn taught_action(&self, program: &Word, words: &[Word]) -> Option<ActionId> {
        let mut command = vec![program.text.trim_start_matches("./")];
        let texts = words.iter().map(|word| &*word.text);
        command.extend(texts.filter(|text| !text.starts_with('-')));
        let (_, action) = self
            .setting
            .taught
            .iter()
            .filter(|(pattern, _)| starts_with_pattern(&command, pattern))
            .max_by_key(|(pattern, _)| pattern.len())?;
        Some(action.clone())
    }

    /// Records what the tables say that a program does with these arguments.
    pub fn run_listed(&mut self, section: Section, name: &str, words: &[Word]) {
        let first_act = self.acts.len();
        let actions_before = self.actions_beyond_reading;
        let program = self.program.clone();
        let folders = self.scope.folders.clone();

        let arguments = Arguments::parse(words, section.options, UnknownOption::IsSwitch);
        let rules = section.matching_rules(&arguments);
        for rule in &rules {
            self.apply_rule(rule, &Call::new(name, words, &arguments, rule));
        }
        if arguments.is_ambiguous && self.gravest_class_since(first_act) < Some(Class::Outward) {
            self.apply_outward_reading(section, name, words);
        }
        self.program = program;

        // The rule of a program that only reads says which files. Any other program may open more,
        // and a wrapper may do so for its command, as `dotenv -e FILE printenv` does.
        let only_reads = self.actions_beyond_reading == actions_before;
        let files = match rules.last() {
            Some(rule) if !only_reads || is_wrapper(rule) => {
                possible_files(rule, &Call::new(name, words, &arguments, rule))
            }
            _ => Vec::new(),
        };
        // An option such as `git -C` moves the program, and not the shell. A file may be named
        // from either folder.
        if rules.iter().any(|rule| uses_verb(rule, &["chdir"])) {
            self.record_files_among(&files);
            self.scope.folders = folders;
        }
        if self.acts.len() == first_act {
            self.record_action("shell.read");
        } else if self.gravest_class_since(first_act) > Some(Class::Read) {
            self.guard_own_files_among(words);
        }
        self.record_files_among(&files);
    }

    /// `tool --zone list delete` deletes, if `--zone` takes a value. So the arguments are read that
    /// way too, and that reading counts if it finds an outward subcommand.
    fn apply_outward_reading(&mut self, section: Section, name: &str, words: &[Word]) {
        let arguments = Arguments::parse(words, section.options, UnknownOption::TakesValue);
        if let Some(rule) = section.matching_rules(&arguments).last()
            && is_outward_subcommand(rule)
        {
            self.apply_rule(rule, &Call::new(name, words, &arguments, rule));
        }
    }

    fn gravest_class_since(&self, first_act: usize) -> Option<Class> {
        let acts = self.acts.iter().skip(first_act);
        acts.map(|act| class_of(&act.action)).max()
    }

    /// A program that the tables lack is unknown, unless a package's script runs it and it is one
    /// of that package's own tools.
    fn run_unlisted(&mut self, name: &str, words: &[Word]) {
        self.guard_own_files_among(words);
        if self.in_script && self.is_package_tool(name) {
            self.run_tasks(&[&[Word::literal(name)], words].concat());
        } else {
            self.record_action("shell.unknown");
        }
    }
}

fn starts_with_pattern(command: &[&str], pattern: &CommandPattern) -> bool {
    let wanted: Vec<&str> = pattern.trim_start_matches("./").split(' ').collect();
    let mut pairs = wanted.iter().zip(command);
    wanted.len() <= command.len() && pairs.all(|(wanted, word)| covers(wanted, word))
}

fn is_outward_subcommand(rule: &Rule) -> bool {
    let Some(Effect::InFolder { action } | Effect::Toward { action, .. }) =
        Effect::all_of(rule).next()
    else {
        return false;
    };
    let is_outward = builtin(action).is_some_and(|action| action.class == Class::Outward);
    rule.operands_taken > 0 && is_outward
}
