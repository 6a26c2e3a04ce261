//! SQL, judged by its keywords. Statements that are not plainly reads count as changes.

use crate::classify::{
    record::{Reach, Target},
    rules::call::Call,
    shell::word::Word,
    walker::Walker,
    word_lists::is_listed,
};

/// The words that a statement which only reads can start with.
const READS: &str = "select show describe desc explain with table values pragma use \\l .tables \
    .schema .dump .headers .mode .indexes .indices .databases";
const CHANGES: &str =
    "insert update alter create grant into copy nextval setval pg_terminate_backend";
const REMOVES: &str = "drop delete truncate";

enum Effect {
    Read,
    Change,
    Remove,
}

impl Walker<'_> {
    /// Records what statements do: to a file for `sqlite3` and `duckdb`, and else to a server.
    pub fn read_sql(&mut self, statements: &[Word], call: &Call) {
        let given = match statements {
            [] => self.input.text.clone(),
            _ => Some(Word::joined(statements, ";")),
        };
        let sql = given.map(|given| Sql::new(&given.text));
        if sql.as_ref().is_some_and(Sql::reaches_outside_database) {
            self.record_unknown_code();
        }
        let effect = sql.map_or(Effect::Change, |sql| sql.effect());
        if matches!(call.name, "sqlite3" | "duckdb") {
            self.record_on_database_file(effect, call);
        } else {
            self.record_toward_database_server(effect, call);
        }
    }

    fn record_on_database_file(&mut self, effect: Effect, call: &Call) {
        let action = match effect {
            Effect::Read => "fs.read",
            Effect::Change => "fs.write",
            Effect::Remove => "fs.delete",
        };
        match call.rest.first() {
            Some(file) if file.text != ":memory:" => {
                self.record_on_files(action, file, Reach::Itself)
            }
            _ => self.record_action("shell.script"),
        }
    }

    fn record_toward_database_server(&mut self, effect: Effect, call: &Call) {
        let action = match effect {
            Effect::Read => "net.fetch",
            Effect::Change => "remote.configure",
            Effect::Remove => "remote.delete",
        };
        let hosts = call.select("-h|--host,first");
        self.record_toward(action, hosts.last().map(Target::named).unwrap_or_default());
    }
}

/// Statements in lower case, without their quoted strings, and with `;` between them.
struct Sql(String);

impl Sql {
    fn new(text: &str) -> Self {
        let outside_quotes: String = text.to_lowercase().split('\'').step_by(2).collect();
        // A dot command needs no `;` before it, and `show create table` creates nothing.
        Self(
            outside_quotes
                .replace("\n.", ";.")
                .replace("show create", "show"),
        )
    }

    fn effect(&self) -> Effect {
        let starts_a_read = |word: &str| is_listed(READS, word) || word.starts_with("\\d");
        if self.has_keyword(REMOVES) {
            Effect::Remove
        } else if self.has_keyword(CHANGES) || !self.first_words().all(starts_a_read) {
            Effect::Change
        } else {
            Effect::Read
        }
    }

    /// Whether it has the client run a command, load code or write a file.
    fn reaches_outside_database(&self) -> bool {
        let runs_a_command = ["\\!", ".shell", ".system"]
            .iter()
            .any(|command| self.0.contains(command));
        let redirects_output = self
            .first_words()
            .any(|word| matches!(word, ".output" | ".once"));
        runs_a_command || redirects_output || self.has_keyword("writefile load_extension")
    }

    fn has_keyword(&self, keywords: &str) -> bool {
        let mut words = self.0.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| is_listed(keywords, word))
    }

    fn first_words(&self) -> impl Iterator<Item = &str> {
        self.0
            .split(';')
            .filter_map(|statement| statement.split_whitespace().next())
    }
}
