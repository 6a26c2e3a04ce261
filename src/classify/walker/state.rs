//! The `Walker`, which goes through a line as the shell would, but runs nothing.

use super::scope::Scope;
use crate::{
    classify::{machine::Setting, shell::word::Word},
    model::{Act, Program},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

/// One reading of one line.
pub struct Walker<'a> {
    /// Where the line would run.
    pub setting: &'a Setting<'a>,
    /// The actions found so far.
    pub acts: Vec<Act>,
    /// The shell's state if every command since the last `;` has succeeded.
    pub scope: Scope,
    /// The shell's state if one of them has failed. None if none can have.
    pub scope_on_failure: Option<Scope>,
    /// The program whose actions are being recorded.
    pub program: Option<Program>,
    /// What the current command reads.
    pub input: Input,
    /// What the last command printed, if that can be told.
    pub output: Option<Word>,
    /// Whether the current command may run more than once.
    pub in_loop: bool,
    /// Whether the current command was found by following a script.
    pub in_script: bool,
    /// The functions that are running, outermost first.
    pub call_stack: Vec<String>,
    /// Every folder that the shell has been in.
    pub visited_folders: BTreeSet<PathBuf>,
    /// The variables that the line has used while their value was not settled.
    pub unsettled_variables_used: BTreeSet<String>,
    /// How many times the line has read a file.
    pub files_read: usize,
    /// How many actions other than plain reads it has taken, with those that were found twice.
    pub actions_beyond_reading: usize,
    /// What the line has changed so far.
    pub changes: Changes,
    /// The work done so far.
    pub work: Work,
}

/// What a command gets on its standard input.
#[derive(Clone, Default)]
pub struct Input {
    /// Whether it comes from another command.
    pub piped: bool,
    /// Its text, if that can be told.
    pub text: Option<Word>,
    /// The file that it comes from.
    pub file: Option<Word>,
}

/// Ways in which the line has made the `Machine`'s answers out of date. They outlast a subshell.
#[derive(Default)]
pub struct Changes {
    /// The files that it writes, each with its text if that can be told.
    pub files: BTreeMap<PathBuf, Option<String>>,
    /// The links that it makes.
    pub links: Vec<PathBuf>,
    /// Whether it changes where a push goes.
    pub push_destination: bool,
    /// Whether it changes which branch is checked out, or what a branch tracks.
    pub branch: bool,
    /// Whether it makes a tag.
    pub tags: bool,
    /// Whether it lets wildcards match more, as `shopt -s dotglob` does.
    pub wildcard_options: bool,
    /// Whether it changes which ledger, key or bearer `delegation` would use.
    pub ledger_or_identity: bool,
}

/// The counts that `limits.rs` holds against its limits.
#[derive(Default)]
pub struct Work {
    /// How deeply the current command is nested.
    pub depth: usize,
    /// How many commands and words have been read.
    pub steps: usize,
    /// How many times the file system has been consulted.
    pub looks: usize,
    /// The paths that have been looked for among arguments, and whether each has a wildcard.
    pub paths_tried: BTreeSet<(PathBuf, bool)>,
    /// How many values each enclosing `for` loop has, outermost first.
    pub loop_lengths: Vec<usize>,
    /// Whether a loop, braces or a wildcard has made many things of one.
    pub multiplied: bool,
    /// Whether an unexamined act has been recorded.
    pub gave_up: bool,
}

impl Input {
    /// The output of the command before, in a pipeline.
    pub fn from_pipe(text: Option<Word>) -> Self {
        Self {
            piped: true,
            text,
            file: None,
        }
    }

    /// A here-document or a here-string.
    pub fn from_text(text: Option<Word>) -> Self {
        Self {
            piped: false,
            text,
            file: None,
        }
    }

    /// A redirect from a file.
    pub fn from_file(file: Word) -> Self {
        Self {
            piped: false,
            text: None,
            file: Some(file),
        }
    }
}

impl<'a> Walker<'a> {
    /// A walker at the start of a line.
    pub fn new(setting: &'a Setting) -> Self {
        let mut scope = Scope::in_folder(setting.cwd);
        scope.set_variable("TMPDIR", Word::literal("/tmp"));
        if let Some(home) = setting.home {
            scope.set_variable("HOME", Word::from_path(home));
        }
        if let Some(temporary) = setting.temporary {
            scope.set_variable("TMPDIR", Word::from_path(temporary));
        }
        if let Some(own) = setting.own.first() {
            scope.set_variable("DELEGATION_HOME", Word::literal(own));
        }
        Self {
            setting,
            acts: Vec::new(),
            scope,
            scope_on_failure: None,
            program: None,
            input: Input::default(),
            output: None,
            in_loop: false,
            in_script: false,
            call_stack: Vec::new(),
            visited_folders: BTreeSet::from([setting.cwd.to_owned()]),
            unsettled_variables_used: BTreeSet::new(),
            files_read: 0,
            actions_beyond_reading: 0,
            changes: Changes::default(),
            work: Work::default(),
        }
    }

    /// Does `walk` as a subshell would: its actions count, and the shell's state is put back.
    pub fn in_subshell(&mut self, walk: impl FnOnce(&mut Self)) {
        let scope = self.scope.clone();
        let scope_on_failure = self.scope_on_failure.take();
        let program = self.program.clone();
        let input = self.input.clone();
        let (in_loop, in_script) = (self.in_loop, self.in_script);

        walk(self);

        self.scope = scope;
        self.scope_on_failure = scope_on_failure;
        self.program = program;
        self.input = input;
        self.in_loop = in_loop;
        self.in_script = in_script;
    }

    /// Notes that a command may fail here, and so skip what follows its `&&`.
    pub fn note_possible_failure(&mut self) {
        match &mut self.scope_on_failure {
            Some(on_failure) => on_failure.merge(&self.scope),
            None => self.scope_on_failure = Some(self.scope.clone()),
        }
    }

    /// Goes on from a point that is reached after a success and a failure alike, such as a `;`.
    pub fn join_success_and_failure(&mut self) {
        if let Some(on_failure) = self.scope_on_failure.take() {
            self.scope.merge(&on_failure);
        }
    }
}
