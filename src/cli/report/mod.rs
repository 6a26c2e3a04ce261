//! `audit report`: one page that needs nothing else. What it shows comes from the replay, never from the tables.

mod story;

use super::{Exit, session::Session, whole_log::Verifying};
use crate::{
    host,
    model::{Code, Digest, Entry, Error, Result, Time, text},
    ops::{Paging, agents, principals},
};
use serde_json::json;
use std::{collections::HashMap, path::PathBuf};
use story::Story;

#[derive(clap::Args)]
pub struct Report {
    /// The page to write; one that is there is replaced only if its name ends in .html
    #[arg(long, short, value_name = "FILE.html")]
    output: PathBuf,
    /// Show only what held or happened at or after this time or date; the whole log is still verified
    #[arg(long, value_name = "TIME")]
    since: Option<Time>,
    /// Show only what held or happened before this time or date
    #[arg(long, value_name = "TIME")]
    until: Option<Time>,
    #[command(flatten)]
    verifying: Verifying,
}

impl Report {
    pub fn run(self, session: &mut Session) -> Exit {
        let some_time = self
            .since
            .zip(self.until)
            .is_none_or(|(since, until)| since < until);
        Code::Invalid.unless(
            some_time,
            "--until is not after --since",
            "for one day, give the next as --until",
        )?;
        // An entry is vouched for by the link in the next, so the story stays one behind.
        let (mut story, mut last) = (Story::new(self.since, self.until), None);
        let hear = |entry: &Entry| {
            last.replace(entry.clone())
                .iter()
                .for_each(|before| story.hear(before))
        };
        let (verified, state) = self.verifying.replay(session, hear)?;
        let failure = verified.as_ref().err();
        let at_fault = failure.and_then(|error| error.seq);
        last.iter()
            .filter(|last| Some(last.seq) != at_fault)
            .for_each(|last| story.hear(last));
        if let Some(trouble) = failure.filter(|error| error.code != Code::VerificationFailed) {
            return Err(trouble.clone());
        }
        // An export has the digests of labels, and not their text.
        let labels = if self.verifying.file.is_none() {
            labels(session)
        } else {
            HashMap::new()
        };
        let (made, version) = (host::now(), env!("CARGO_PKG_VERSION"));
        let told = story.told(&state, &labels, made)?;
        let about = json!({ "made": made, "version": version, "verified": verified.as_ref().ok(), "failure": failure });
        let write = if self.output.extension() == Some("html".as_ref()) {
            host::replace_text
        } else {
            host::create_text
        };
        write(&self.output, &page(&text::json(&(about, told))?)?)?;

        let file = self.output.display().to_string();
        let verified = verified.map_err(|error| Error {
            hint: format!("{file} shows what came before; {}", error.hint),
            ..error
        })?;
        let result =
            json!({ "schema": "delegation.report/v1", "file": file, "verification": verified });
        session.out.created(&result, Some(&file), || {
            format!(
                "verified {} entries, and wrote {}",
                verified.entries,
                text::visible(&file)
            )
        })
    }
}

/// By their digest, so that the page shows a label only if it is the one that was signed. A damaged table gives none.
fn labels(session: &mut Session) -> HashMap<Digest, String> {
    let paging = Paging::most();
    let people = session
        .call(principals::List {
            paging: paging.clone(),
        })
        .map(|list| list.principals);
    let agents = session
        .call(agents::List {
            kind: None,
            status: None,
            paging,
        })
        .map(|list| list.identities);
    let people = people
        .into_iter()
        .flatten()
        .filter_map(|person| person.label);
    let agents = agents.into_iter().flatten().filter_map(|agent| agent.label);
    people
        .chain(agents)
        .map(|label| (Digest::of(&label), label))
        .collect()
}

/// In JSON a `<` stands only inside a string, so escaping it keeps the data from closing its element.
fn page(data: &str) -> Result<String> {
    Ok(format!(
        include_str!("page.html"),
        nonce = Digest::from(host::random()?),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        data = data.replace('<', "\\u003c"),
    ))
}
