use crate::{
    cli::{Exit, asking::shell_line, session::Session, terminal},
    decide::policy::Policies,
    host::paths,
    model::{
        AbsolutePath, Act, ActionId, Class, Code, Destination, Error, Explain, MAX_LINE_BYTES,
        Result, text,
    },
    ops::policies::Show,
};
use serde::{Deserialize, Serialize};
use std::{
    ffi::OsString,
    io::{BufRead, Read},
    path::PathBuf,
};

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

impl Classify {
    pub fn run(self, session: &mut Session) -> Exit {
        let org = session
            .call(Show { member: None })
            .map(|view| view.policy)
            .unwrap_or_default();
        let (taught, policies) = (
            org.commands.clone(),
            Policies {
                org: Some(org.into()),
                member: None,
            },
        );
        let here = paths::working_directory()?.join(self.cwd.unwrap_or_default());
        let classify = |Line { command, cwd }| {
            let acts = session
                .classify(&command, &here.join(cwd.unwrap_or_default()), &taught)?
                .into_iter();
            let found = |Act {
                             action,
                             path,
                             destination,
                             ..
                         }| Found {
                class: policies.rating(&action).class,
                action,
                path,
                destination,
            };
            let actions: Vec<_> = acts.map(found).collect();
            Ok(Classified {
                schema: "delegation.classification/v1",
                class: actions
                    .iter()
                    .map(|it| it.class)
                    .max()
                    .unwrap_or(Class::Unknown),
                actions,
            })
        };
        if self.jsonl {
            return each_line(classify);
        }
        let result = classify(Line {
            command: shell_line(&self.command)?,
            cwd: None,
        })?;
        let row = |it: &Found| {
            [
                it.class.as_str(),
                &it.action,
                it.destination
                    .as_deref()
                    .or(it.path.as_deref())
                    .unwrap_or_default(),
            ]
            .map(str::to_owned)
        };
        let table = || {
            terminal::table(
                Some(["CLASS", "ACTION", "WHERE"]),
                result.actions.iter().map(row),
            )
        };
        session
            .out
            .created(&result, Some(result.class.as_str()), || {
                format!("{}\n{}", result.class, table())
            })
    }
}

/// A line that cannot be read gets a result too, so that the two streams stay in step.
fn each_line(classify: impl Fn(Line) -> Result<Classified>) -> Exit {
    let (mut input, mut line, mut exit) = (std::io::stdin().lock(), Vec::new(), 0);
    let hint = r#"give one {"command": "…"} of at most 1 MiB on each line"#;
    while input
        .by_ref()
        .take(MAX_LINE_BYTES as u64)
        .read_until(b'\n', &mut line)
        .explain(Code::Invalid, "stdin", hint)?
        > 0
    {
        if !line.ends_with(b"\n") {
            input
                .skip_until(b'\n')
                .explain(Code::Invalid, "stdin", hint)?;
        }
        let json = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&line)
            .trim_ascii();
        let result = match serde_json::from_slice(json)
            .explain(Code::Invalid, "the line cannot be read", hint)
            .and_then(&classify)
        {
            _ if json.is_empty() => None,
            Ok(result) => Some(text::json(&result)?),
            Err(Error {
                error, code, hint, ..
            }) => {
                exit = code.exit();
                Some(text::json(
                    &serde_json::json!({ "class": Class::Unknown, "actions": [], "error": error, "code": code, "hint": hint }),
                )?)
            }
        };
        if !result.map_or(Ok(true), |result| terminal::stream(result.as_bytes()))? {
            break;
        }
        line.clear();
    }
    Ok(exit)
}
