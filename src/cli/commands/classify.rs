//! `classify`: the actions on a command line, with no decision.

use crate::{
    cli::invocation::{Exit, Invocation},
    decide::policy::Policies,
    host::terminal::{self, Reader},
    host::view::View,
    model::{
        AbsolutePath, ActionId, Class, Code, Destination, Error, Explain, MAX_LINE_BYTES, Result,
        text,
    },
    ops::{actions::Briefing, policies},
    present::Table,
    request::{Resolver, Surroundings, command_line},
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{
    ffi::OsString,
    io::{self, BufRead, Read},
    path::PathBuf,
};

const LINE_HINT: &str = r#"give one {"command": "…"} of at most 1 MiB on each line"#;

#[derive(clap::Args)]
pub struct Classify {
    /// The command and its arguments, or a whole shell line as one word
    #[arg(last = true, required_unless_present = "jsonl")]
    command: Vec<OsString>,
    /// The folder that it would run in [default: this one]
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Read one {"command", "cwd"} from each line of stdin, and print one result for each
    #[arg(long, conflicts_with = "command")]
    jsonl: bool,
}

#[derive(Deserialize)]
struct Line {
    command: String,
    cwd: Option<PathBuf>,
}

#[derive(Serialize)]
struct Classified {
    schema: &'static str,
    class: Class,
    actions: Vec<Found>,
}

#[derive(Serialize)]
struct Found {
    action: ActionId,
    class: Class,
    path: Option<AbsolutePath>,
    destination: Option<Destination>,
}

/// Finds actions as a decision would, with the org's own commands and actions if there is a ledger.
struct Classifier {
    resolver: Resolver,
    policies: Policies,
}

impl Classify {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let org = invocation
            .client
            .call(policies::Show { member: None })
            .map(|view| view.policy)
            .unwrap_or_default();
        let mut surroundings = Surroundings::here()?;
        surroundings.folder.extend(self.cwd);
        let resolver = Resolver {
            surroundings,
            view: View::default(),
            own_paths: invocation.client.own_paths(),
            briefing: Briefing {
                commands: org.commands.clone(),
                ..Briefing::default()
            },
        };
        let classifier = Classifier {
            resolver,
            policies: Policies {
                org: Some(org.into()),
                member: None,
            },
        };
        if self.jsonl {
            return classifier.answer_each_line();
        }
        let result = classifier.classify(Line {
            command: command_line::from_words_or_line(&self.command)?,
            cwd: None,
        })?;
        invocation.show(&result, Some(result.class.as_str()), |_| {
            format!("{}\n{}", result.class, table(&result.actions))
        })
    }
}

fn table(actions: &[Found]) -> Table {
    let row = |found: &Found| {
        let place = found
            .destination
            .as_deref()
            .or(found.path.as_deref())
            .unwrap_or_default();
        [
            found.class.to_string(),
            found.action.to_string(),
            place.into(),
        ]
    };
    Table::new(["CLASS", "ACTION", "WHERE"], actions.iter().map(row))
}

impl Classifier {
    fn classify(&self, Line { command, cwd }: Line) -> Result<Classified> {
        let folder = self
            .resolver
            .surroundings
            .folder
            .join(cwd.unwrap_or_default());
        let mut actions = Vec::new();
        for act in self.resolver.acts_in(&command, &folder)? {
            let class = self.policies.rating(&act.action).class;
            actions.push(Found {
                class,
                action: act.action,
                path: act.path,
                destination: act.destination,
            });
        }
        let class = actions
            .iter()
            .map(|found| found.class)
            .max()
            .unwrap_or(Class::Unknown);
        Ok(Classified {
            schema: "delegation.classification/v1",
            class,
            actions,
        })
    }

    /// A line that cannot be read gets a result too, so that the two streams stay in step.
    fn answer_each_line(&self) -> Exit {
        let mut input = io::stdin().lock();
        let mut exit = 0;
        while let Some(line) = next_line(&mut input).explain(Code::Invalid, "stdin", LINE_HINT)? {
            let json = line
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(&line)
                .trim_ascii();
            if json.is_empty() {
                continue;
            }
            let line = serde_json::from_slice(json).explain(
                Code::Invalid,
                "the line cannot be read",
                LINE_HINT,
            );
            let answer = match line.and_then(|line| self.classify(line)) {
                Ok(result) => text::json(&result)?,
                Err(Error {
                    error, code, hint, ..
                }) => {
                    exit = code.exit();
                    text::json(
                        &json!({ "class": Class::Unknown, "actions": [], "error": error, "code": code, "hint": hint }),
                    )?
                }
            };
            if terminal::print_line(answer.as_bytes())? == Reader::Gone {
                break;
            }
        }
        Ok(exit)
    }
}

/// A line that is too long is cut, so it does not parse, and the rest of it is skipped.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if input
        .by_ref()
        .take(MAX_LINE_BYTES as u64)
        .read_until(b'\n', &mut line)?
        == 0
    {
        return Ok(None);
    }
    if !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line))
}
