//! Puts a story into the page.

use super::{entries::Story, grants::Lives};
use crate::{
    decide::replay::Verified,
    host,
    model::{Digest, Error, Halt, KILL_SWITCH, Result, State, Time, text},
};
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
struct Verification<'a> {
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
    has_texts: bool,
    halted_since: Option<Time>,
}

/// The whole page, as HTML. `texts` are by their digests, so that one is shown only if it is the one that the log names.
pub fn page(
    verified: &Result<Verified>,
    mut story: Story,
    texts: &HashMap<Digest, String>,
) -> Result<String> {
    let names = story.names(texts)?;
    story.add_texts(texts, &names);
    let verification = Verification {
        made: host::now(),
        version: env!("CARGO_PKG_VERSION"),
        verified: verified.as_ref().ok(),
        failure: verified.as_ref().err(),
    };
    let contents = Contents {
        story: &story,
        lives: Lives::of(&story, texts, &names, verification.made)?,
        has_texts: !texts.is_empty(),
        halted_since: story.state.get::<Halt>(KILL_SWITCH)?.map(|halt| halt.since),
    };
    // In JSON a `<` stands only inside a string, so escaping it keeps the data from closing its element.
    let data = text::json(&(verification, contents))?.replace('<', "\\u003c");
    Ok(format!(
        include_str!("page.html"),
        nonce = Digest::from(host::random()?),
        style = concat!(include_str!("../look.css"), include_str!("page.css")),
        script = include_str!("page.js"),
        data = data,
    ))
}
