//! The walk over the syntax tree: which commands can run, in which folder, and with which variables.

use super::{
    Setting,
    expand::{Word, holds_a_marker},
    limits::{MAX_FOLDERS, MAX_LOOP_VALUES, MAX_STEPS},
};
use crate::model::{ADMIN_ACTION, Act, Program};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    rc::Rc,
};
use tree_sitter::{Node, Parser};

/// What the shell knows at one point of the line.
#[derive(Clone, PartialEq)]
pub struct Scope {
    /// Each folder that it may be in. None stands for one that cannot be told.
    pub folders: Vec<Option<PathBuf>>,
    /// Whether it may be in more folders than are followed.
    pub lost_count: bool,
    /// Variables with a known value, and under `name()` the text of each function.
    pub known: Rc<BTreeMap<String, Word>>,
}

impl Scope {
    pub fn add_folders(&mut self, folders: &[Option<PathBuf>]) {
        for folder in folders {
            if !self.folders.contains(folder) {
                self.folders.push(folder.clone());
            }
            if self.folders.len() > MAX_FOLDERS {
                self.folders = vec![None];
                self.lost_count = true;
                return;
            }
        }
    }

    /// What holds whichever of two ways the line went.
    pub fn merge(&mut self, other: &Self) {
        self.lost_count |= other.lost_count;
        self.add_folders(&other.folders);
        if !Rc::ptr_eq(&self.known, &other.known) {
            Rc::make_mut(&mut self.known)
                .retain(|name, value| other.known.get(name) == Some(value));
        }
    }
}

/// What a command reads.
#[derive(Clone, Default)]
pub struct Input {
    pub piped: bool,
    pub text: Option<Word>,
    pub file: Option<Word>,
}

pub struct Walker<'a> {
    pub setting: &'a Setting<'a>,
    pub scope: Scope,
    /// Where things stand if a command since the last `;` has failed.
    pub failed: Option<Scope>,
    pub acts: Vec<Act>,
    pub program: Option<Program>,
    pub input: Input,
    /// What the last command printed, if that is known.
    pub output: Option<Word>,
    pub repeated: bool,
    pub in_script: bool,
    /// Files that the line itself writes, with their text if it is known.
    pub written: BTreeMap<PathBuf, Option<String>>,
    /// Links that the line itself makes.
    pub links: Vec<PathBuf>,
    /// Whether it changes where a push goes.
    pub rewired: bool,
    /// Whether it changes which branch is checked out, or what a branch tracks.
    pub branch_changed: bool,
    /// Whether it makes a tag.
    pub tagged: bool,
    /// Whether it lets wildcards match more, as `shopt -s dotglob` does.
    pub wide_wildcards: bool,
    /// Every folder that it has been in.
    pub visited: BTreeSet<PathBuf>,
    /// The functions that are running.
    pub calling: Vec<String>,
    /// How many times it has read a file.
    pub files_read: usize,
    /// Whether it changes which ledger, key or bearer `delegation` would use.
    pub rigged: bool,
    /// Whether a loop, braces or a wildcard has made many things of one.
    pub multiplied: bool,
    pub gave_up: bool,
    pub depth: usize,
    pub steps: usize,
    pub looks: usize,
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

pub fn source<'s>(node: Node, text: &'s str) -> &'s str {
    text.get(node.byte_range()).unwrap_or_default()
}

impl<'a> Walker<'a> {
    pub fn new(setting: &'a Setting) -> Self {
        let home = setting
            .home
            .map(|home| ("HOME".to_owned(), Word::plain(&home.to_string_lossy())));
        let own = setting
            .own
            .first()
            .map(|own| ("DELEGATION_HOME".to_owned(), Word::plain(own)));
        let known = home
            .into_iter()
            .chain(own)
            .chain([("TMPDIR".to_owned(), Word::plain("/tmp"))])
            .collect();
        Self {
            setting,
            scope: Scope {
                folders: vec![Some(setting.cwd.to_owned())],
                lost_count: false,
                known: Rc::new(known),
            },
            failed: None,
            acts: Vec::new(),
            program: None,
            input: Input::default(),
            output: None,
            repeated: false,
            in_script: false,
            written: BTreeMap::new(),
            links: Vec::new(),
            rewired: false,
            branch_changed: false,
            tagged: false,
            wide_wildcards: false,
            visited: BTreeSet::from([setting.cwd.to_owned()]),
            calling: Vec::new(),
            files_read: 0,
            rigged: false,
            multiplied: false,
            gave_up: false,
            looks: 0,
            depth: 0,
            steps: 0,
        }
    }

    pub fn finish(mut self) -> Vec<Act> {
        self.trim_multiplied_acts();
        if self.rigged
            && self
                .acts
                .iter()
                .any(|act| act.program.as_deref() == Some("delegation"))
        {
            self.here(ADMIN_ACTION);
        }
        if self.acts.is_empty() {
            self.here("shell.read");
        }
        self.acts
    }

    /// Something that cannot be told, and so is like nothing else either.
    pub fn opaque(&mut self) {
        self.program = None;
        self.here("shell.unknown");
    }

    /// Runs `work` as a subshell does: what it changes is forgotten.
    pub fn apart(&mut self, work: impl FnOnce(&mut Self)) {
        let before = (
            self.scope.clone(),
            self.failed.take(),
            self.repeated,
            self.in_script,
            self.program.clone(),
            self.input.clone(),
        );
        work(self);
        (
            self.scope,
            self.failed,
            self.repeated,
            self.in_script,
            self.program,
            self.input,
        ) = before;
    }

    /// Notes that the line can go on from here, by a failure.
    pub fn may_fail(&mut self) {
        self.failed
            .get_or_insert_with(|| self.scope.clone())
            .merge(&self.scope);
    }

    fn either_way(&mut self) {
        self.failed
            .take()
            .iter()
            .for_each(|failed| self.scope.merge(failed));
    }

    /// A line or script as it was written, in which nothing has been expanded yet.
    pub fn source_text(&mut self, text: &str) {
        if holds_a_marker(text) {
            self.give_up();
        }
        self.line(text);
    }

    pub fn line(&mut self, text: &str) {
        self.steps = self.steps.saturating_add(text.len() / 16);
        if self.steps >= MAX_STEPS {
            return self.give_up();
        }
        let mut parser = Parser::new();
        let parsed = parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok();
        let tree = parsed.and_then(|()| parser.parse(text, None));
        if tree
            .as_ref()
            .is_none_or(|tree| tree.root_node().has_error())
            || text.contains('\0')
        {
            self.give_up();
        }
        tree.iter()
            .for_each(|tree| self.statement(tree.root_node(), text, &[]));
    }

    /// The parser hangs redirects on a whole list or pipeline, but they belong to its last command.
    pub fn statement(&mut self, node: Node, text: &str, redirects: &[Node]) {
        self.deeper(|this| match (node.kind(), &children(node)[..]) {
            ("redirected_statement", parts) => {
                let body = node.child_by_field_name("body");
                let all: Vec<_> = parts
                    .iter()
                    .filter(|part| Some(**part) != body)
                    .chain(redirects)
                    .copied()
                    .collect();
                match body {
                    Some(body) => this.statement(body, text, &all),
                    None => this.redirected(&all, text, |this, words| this.run(&words)),
                }
            }
            ("command", parts) => this.command(parts, text, redirects),
            ("list", [left, .., right]) => {
                this.statement(*left, text, &[]);
                let or = node
                    .children(&mut node.walk())
                    .any(|part| part.kind() == "||");
                this.then(or, *right, text, redirects);
            }
            ("pipeline", parts) => this.pipeline(parts, text, redirects),
            ("negated_command", [inner]) => {
                this.statement(*inner, text, redirects);
                this.either_way();
            }
            (_, parts) => this.redirected(redirects, text, |this, words| {
                if !words.is_empty() {
                    this.give_up();
                }
                this.compound(node, parts, text);
            }),
        });
    }

    pub fn then(&mut self, or: bool, right: Node, text: &str, redirects: &[Node]) {
        let succeeded = self.scope.clone();
        if or {
            self.either_way();
        }
        self.statement(right, text, redirects);
        if or
            && matches!(
                source(right, text).split(' ').next(),
                Some("exit" | "return")
            )
        {
            (self.scope, self.failed) = (succeeded, None);
        } else if or {
            self.scope.merge(&succeeded);
        }
    }

    pub fn pipeline(&mut self, parts: &[Node], text: &str, redirects: &[Node]) {
        let mut input = self.input.clone();
        for part in parts.iter().filter(|part| part.kind() != "comment") {
            self.apart(|this| {
                this.input = input;
                this.statement(
                    *part,
                    text,
                    if Some(part) == parts.last() {
                        redirects
                    } else {
                        &[]
                    },
                );
            });
            input = Input {
                piped: true,
                text: self.output.take(),
                file: None,
            };
        }
        self.may_fail();
    }

    fn sequence(&mut self, parts: &[Node], text: &str) {
        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                self.either_way();
            }
            match part.next_sibling().is_some_and(|next| next.kind() == "&") {
                true => self.apart(|this| this.statement(*part, text, &[])),
                false => self.statement(*part, text, &[]),
            }
        }
        self.output.take_if(|_| parts.len() > 1);
    }

    /// Walks what may or may not run.
    fn maybe(&mut self, work: impl FnOnce(&mut Self)) {
        let before = self.scope.clone();
        work(self);
        self.either_way();
        self.scope.merge(&before);
    }

    /// Walks a loop's body, and again if one turn changes what the next starts from.
    fn looped(&mut self, turn: impl Fn(&mut Self)) {
        let outer = std::mem::replace(&mut self.repeated, true);
        let state = |this: &Self| {
            (
                this.scope.clone(),
                this.rewired,
                this.branch_changed,
                this.written.len(),
            )
        };
        self.multiplied = true;
        let mut settled = false;
        for _ in 0..=MAX_FOLDERS {
            let before = state(self);
            self.maybe(&turn);
            settled = state(self) == before;
            if settled {
                break;
            }
        }
        if !settled {
            self.give_up();
        }
        self.repeated = outer;
    }

    fn compound(&mut self, node: Node, parts: &[Node], text: &str) {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "compound_statement" if source(node, text).starts_with("((") => {
                self.embedded(node, text)
            }
            "program" | "compound_statement" | "do_group" | "ERROR" | "variable_assignments" => {
                self.sequence(parts, text)
            }
            "subshell" => self.apart(|this| this.sequence(parts, text)),
            "if_statement" | "elif_clause" | "else_clause" | "case_statement" | "case_item" => self
                .maybe(|this| {
                    let before = this.scope.clone();
                    for part in parts {
                        if matches!(part.kind(), "elif_clause" | "else_clause") {
                            this.scope.merge(&before);
                        }
                        this.statement(*part, text, &[]);
                        this.either_way();
                    }
                }),
            "while_statement" => self.looped(|this| this.sequence(parts, text)),
            "for_statement" | "c_style_for_statement" => {
                let (name, body) = (
                    field("variable").map_or("_", |name| source(name, text)),
                    field("body"),
                );
                let listed: Vec<_> = node
                    .children_by_field_name("value", &mut node.walk())
                    .collect();
                parts
                    .iter()
                    .filter(|part| listed.is_empty() && Some(**part) != body)
                    .for_each(|part| self.embedded(*part, text));
                let mut values: Vec<_> = listed
                    .into_iter()
                    .flat_map(|value| self.words(value, text))
                    .collect();
                if values.len() > MAX_LOOP_VALUES {
                    self.give_up();
                    values.truncate(MAX_LOOP_VALUES);
                }
                if values.is_empty() {
                    // With no list, the loop runs over the arguments.
                    values = self.variable("@").split();
                }
                self.looped(|this| {
                    for value in &values {
                        if this.steps >= MAX_STEPS {
                            return this.give_up();
                        }
                        this.assign(name, value.clone());
                        body.iter()
                            .for_each(|body| this.statement(*body, text, &[]));
                        this.either_way();
                    }
                });
            }
            "function_definition" => {
                // It is walked here too, as it may be called in a way that is not seen.
                let rest = parts.get(1..).unwrap_or_default();
                self.apart(|this| {
                    this.bind(None);
                    rest.iter()
                        .for_each(|part| this.statement(*part, text, &[]));
                });
                if let (Some(name), Some(body)) = (field("name"), field("body")) {
                    Rc::make_mut(&mut self.scope.known).insert(
                        format!("{}()", source(name, text)),
                        Word::plain(source(body, text)),
                    );
                }
            }
            "variable_assignment" => self.assignment(node, text),
            "declaration_command" | "unset_command" => self.declaration(node, parts, text),
            "file_redirect" | "heredoc_redirect" | "herestring_redirect" => {
                self.redirected(&[node], text, |_, _| {})
            }
            "comment"
                if text.get(..node.start_byte()).is_some_and(|before| {
                    before.is_empty() || before.ends_with([' ', '\t', '\n', ';', '&', '|', '('])
                }) => {}
            "test_command"
            | "word"
            | "string"
            | "raw_string"
            | "number"
            | "concatenation"
            | "extglob_pattern"
            | "simple_expansion"
            | "expansion"
            | "command_substitution" => {
                self.embedded(node, text);
                self.may_fail();
            }
            _ => self.give_up(),
        }
    }
}
