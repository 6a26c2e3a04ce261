//! Puts a story into the page.

use super::{entries::Story, grants::Lives};
use crate::{
    decide::replay::Verified,
    host,
    model::{Digest, Error, Halt, KILL_SWITCH, Result, State, Time, text},
};
use serde::Serialize;
use std::collections::HashMap;

/// What going through the log found.
pub struct Findings<'a, S> {
    pub verified: &'a Result<Verified>,
    pub story: &'a Story,
    /// The state, as far as the log was good.
    pub state: &'a S,
    /// Labels by their digest, so that one is shown only if it is the one that was signed.
    pub labels: &'a HashMap<Digest, String>,
}

#[derive(Serialize)]
struct Verdict<'a> {
    made: Time,
    version: &'static str,
    verified: Option<&'a Verified>,
    failure: Option<&'a Error>,
}

#[derive(Serialize)]
struct Contents<'a> {
    #[serde(flatten)]
    story: &'a Story,
    #[serde(flatten)]
    lives: Lives,
    halted_since: Option<Time>,
}

/// The whole page, as HTML.
pub fn page<S: State>(findings: &Findings<S>) -> Result<String> {
    let Findings {
        verified,
        story,
        state,
        labels,
    } = *findings;
    let verdict = Verdict {
        made: host::now(),
        version: env!("CARGO_PKG_VERSION"),
        verified: verified.as_ref().ok(),
        failure: verified.as_ref().err(),
    };
    let contents = Contents {
        story,
        lives: Lives::of(story, state, labels, verdict.made)?,
        halted_since: state.get::<Halt>(KILL_SWITCH)?.map(|halt| halt.since),
    };
    // In JSON a `<` stands only inside a string, so escaping it keeps the data from closing its element.
    let data = text::json(&(verdict, contents))?.replace('<', "\\u003c");
    Ok(format!(
        include_str!("page.html"),
        nonce = Digest::from(host::random()?),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        data = data,
    ))
}
