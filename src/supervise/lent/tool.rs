//! What is known of a tool that can be lent. `tools.toml` here has the built-in ones, and the user's has the same form.

use crate::model::{HostPattern, VariableName};
use serde::Deserialize;
use std::collections::BTreeMap;

/// One table of a `tools.toml`. A path in it is absolute, or starts with `~/`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tool {
    /// Its path, or its name on `PATH`. By default, that is the table's name.
    pub program: Option<String>,
    /// The files and folders that hold its credential and its settings.
    pub read: Vec<String>,
    /// The variables that hold its credential. Their values are masked in its output.
    pub env: Vec<VariableName>,
    /// Other variables of the user's that it gets.
    pub settings: Vec<VariableName>,
    /// Variables that it always has.
    pub set: BTreeMap<VariableName, String>,
    /// All that it can reach.
    pub hosts: Vec<HostPattern>,
    /// Arguments with which it prints the addresses of further hosts.
    pub hosts_from: Vec<String>,
    pub login: Option<Login>,
    /// Whether it is an MCP server on stdio. Its tool calls are then judged, and not its arguments.
    pub mcp: bool,
    /// The arguments that such a server is started with.
    pub args: Vec<String>,

    pub sees: Option<Sees>,
    /// Whether it gets the checkout's remotes, branches and commits.
    pub git: bool,
    /// The variable by which it is held to the repository that was judged.
    pub repository_variable: Option<VariableName>,
    /// Whether it can do without `/proc`, where its variables are a file.
    pub hide_proc: bool,

    /// The one subcommand that is lent. Any other runs in the agent's box, with no credential.
    pub only: Option<String>,
    /// Arguments that are put after the caller's, unless they are among them.
    pub add: Vec<String>,
    /// The subcommands that have no second word. Without this list, options may stand anywhere.
    pub one_word: Vec<String>,
    /// Options that are known to take a value, and so may stand before the subcommand.
    pub valued: Vec<String>,
    /// Whether it takes the start of a long option for the whole.
    pub abbreviates: bool,
    pub deny: Vec<Rule>,
    /// Calls that ask, though they only read.
    pub ask: Vec<Rule>,
    /// The calls that read their input. Without this list, all do.
    pub reads_input: Vec<Rule>,
    /// The calls in which an argument may name a whole folder.
    pub takes_folders: Vec<Rule>,
}

/// How to get a credential that the tool keeps where no box can reach it, such as in a keyring.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Login {
    /// The arguments with which it prints the credential. It is run so once, outside any box.
    pub run: Vec<String>,
    /// The variables that take what it prints.
    #[serde(default)]
    pub variables: Vec<VariableName>,
    /// The file that takes it.
    pub file: Option<String>,
    /// What the person does if that fails.
    pub cure: String,
}

/// What a tool sees of the agent's files. It can change none of them.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sees {
    /// The assets themselves.
    #[default]
    Assets,
    /// Copies of the files that its arguments name.
    Arguments,
    /// A copy of the checkout.
    Checkout,
}

/// Some calls of a tool. Each field that is given has to match, and `|` separates choices.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rule {
    /// The first words of the subcommand, such as `auth token|login`. `*` stands for any text.
    pub command: Option<String>,
    /// An option that is given, such as `--server|-s`.
    pub option: Option<String>,
    /// An option is given that is none of these.
    pub option_but: Option<String>,
    /// Any one argument, in which `*` stands for any text.
    pub argument: Option<String>,
    /// A word anywhere in an argument.
    pub word: Option<String>,
    /// All the arguments, with a space between them, are not this.
    pub unless: Option<String>,
    /// The reason, to follow "it".
    pub why: String,
    /// Calls that it matches. The tests run those of the built-in tools.
    pub examples: Vec<String>,
}

impl Tool {
    /// Adds what the user says of a built-in tool. No rule of the built-in one is taken away.
    pub fn extend(&mut self, more: Self) {
        self.program = more.program.or(self.program.take());
        self.read.extend(more.read);
        self.env.extend(more.env);
        self.settings.extend(more.settings);
        self.set.extend(more.set);
        self.hosts.extend(more.hosts);
        self.deny.extend(more.deny);
        self.ask.extend(more.ask);
    }

    /// Whether it says something that `extend` would leave out.
    pub fn has_more_than_extends(&self) -> bool {
        let lists = [&self.hosts_from, &self.add, &self.one_word, &self.valued];
        lists.iter().any(|list| !list.is_empty())
            || !(self.reads_input.is_empty() && self.takes_folders.is_empty())
            || self.login.is_some()
            || self.sees.is_some()
            || self.repository_variable.is_some()
            || self.only.is_some()
            || self.git
            || self.mcp
            || !self.args.is_empty()
            || self.hide_proc
            || self.abbreviates
    }
}
