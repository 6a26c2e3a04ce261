//! The small languages inside arguments, read just far enough to see whether they do more than read.

use super::{effects::Call, expand::Word, paths::Target, walk::Walker};

impl Walker<'_> {
    /// `e` runs a command and `w` writes a file, both as commands and as flags of `s`.
    pub fn sed(&mut self, script: &Word) {
        let mut chars = script.text.chars().peekable();
        while let Some(command) = chars.next() {
            let mut until = |end: Option<char>| {
                let mut passed = String::new();
                while let Some(c) = chars.next().filter(|c| Some(*c) != end) {
                    passed.extend(if c == '\\' { chars.next() } else { Some(c) });
                }
                passed
            };
            match command {
                '/' => drop(until(Some('/'))),
                'a' | 'i' | 'c' | '#' => drop(until(Some('\n'))),
                'e' => return self.opaque(),
                'w' | 'W' | 'r' | 'R' => {
                    let action = if command.eq_ignore_ascii_case(&'w') {
                        "fs.write"
                    } else {
                        "fs.read"
                    };
                    self.at(action, &Word::plain(until(Some('\n')).trim()), false);
                }
                's' | 'y' | '\\' => {
                    let delimiter = chars.next();
                    for _ in 0..if command == '\\' { 1 } else { 2 } {
                        while let Some(c) = chars.next().filter(|c| Some(*c) != delimiter) {
                            chars.next_if(|_| c == '\\');
                        }
                    }
                    while chars
                        .next_if(|flag| "gpiImM".contains(*flag) || flag.is_ascii_digit())
                        .is_some()
                    {}
                }
                ':' | 'b' | 't' | 'T' => while chars.next_if(|c| !";\n}".contains(*c)).is_some() {},
                _ => {}
            }
        }
    }

    /// Statements for a database: a file's for `sqlite3` and `duckdb`, and else a server's.
    pub fn sql(&mut self, statements: &[Word], call: &Call) {
        const READS: [&str; 18] = [
            "select",
            "show",
            "describe",
            "desc",
            "explain",
            "with",
            "table",
            "values",
            "pragma",
            ".tables",
            ".schema",
            ".dump",
            "use",
            ".headers",
            ".mode",
            ".indexes",
            ".indices",
            ".databases",
        ];
        const CHANGES: [&str; 10] = [
            "insert",
            "update",
            "alter",
            "create",
            "grant",
            "into",
            "copy",
            "nextval",
            "setval",
            "pg_terminate_backend",
        ];
        let given = Some(Word::joined(statements, ";"))
            .filter(|_| !statements.is_empty())
            .or(self.input.text.clone());
        let text = given
            .as_ref()
            .map(|given| given.text.to_lowercase())
            .unwrap_or_default();
        let code = text
            .split('\'')
            .step_by(2)
            .collect::<String>()
            .replace("\n.", ";.")
            .replace("show create", "show");
        let says = |words: &[&str]| {
            code.split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| words.contains(&word))
        };
        let starts = code
            .split(';')
            .filter_map(|statement| statement.split_whitespace().next());
        let removes = says(&["drop", "delete", "truncate"]);
        let looks =
            |start: &str| READS.contains(&start) || start.starts_with("\\d") || start == "\\l";
        let reads = given.is_some() && !removes && !says(&CHANGES) && starts.clone().all(looks);
        if code.contains("\\!")
            || code.contains(".shell")
            || code.contains(".system")
            || starts
                .clone()
                .any(|start| matches!(start, ".output" | ".once"))
            || says(&["writefile", "load_extension"])
        {
            self.opaque();
        }
        let file = call
            .rest
            .first()
            .filter(|file| matches!(call.name, "sqlite3" | "duckdb") && file.text != ":memory:");
        match (file, call.name) {
            (Some(file), _) => self.at(
                if reads {
                    "fs.read"
                } else if removes {
                    "fs.delete"
                } else {
                    "fs.write"
                },
                file,
                false,
            ),
            (None, "sqlite3" | "duckdb") => self.here("shell.script"),
            _ => {
                let host = call
                    .select("-h|--host,first")
                    .pop()
                    .map(|host| Target::named(&host))
                    .unwrap_or_default();
                self.in_each_folder(
                    if reads {
                        "net.fetch"
                    } else if removes {
                        "remote.delete"
                    } else {
                        "remote.configure"
                    },
                    host,
                );
            }
        }
    }
}

/// Whether an awk program can run a command or write a file.
pub fn awk_acts(program: &Word) -> bool {
    let text: String = program
        .text
        .replace("||", "")
        .replace("\"/dev/stderr\"", "0")
        .split_whitespace()
        .collect();
    // Outside quotes, only what follows `print` can be redirected.
    let code: String = text.split('"').step_by(2).collect::<Vec<_>>().join("\"");
    let prints = code
        .split("print")
        .skip(1)
        .filter_map(|rest| rest.split([';', '}']).next());
    let redirects = |printed: &str| {
        printed.contains('|')
            || printed
                .split('>')
                .skip(1)
                .any(|target| !target.starts_with(|c: char| c.is_ascii_digit() || c == '='))
    };
    program.start().is_empty()
        || text.contains("system(")
        || text.contains("|getline")
        || prints.into_iter().any(redirects)
}
