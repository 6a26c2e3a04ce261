//! `audit report`: verifies the log, and writes one page about it.

use crate::{
    cli::{
        invocation::{Exit, Invocation},
        verifying::Verifying,
    },
    client::{
        Client,
        whole_log::{Replayed, Verification},
    },
    host,
    model::{Code, Digest, Error, Result, Time, text},
    ops::audit::FetchTexts,
    present::report::{self, Period, Story},
};
use serde_json::json;
use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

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
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let verification = Verification {
            keeps_texts: true,
            ..self.verifying.verification(invocation.output)?
        };
        let checkpoint = verification
            .anchors
            .checkpoint
            .as_ref()
            .map(|kept| kept.seq);
        let mut story = Story::new(self.period()?);
        let Replayed {
            verified,
            is_distrusted,
            mut texts,
        } = verification.replay(&mut invocation.client, |entry| story.hear(entry))?;
        match &verified {
            Ok(_) => story.finish(None)?,
            Err(trouble) if trouble.code != Code::VerificationFailed => return Err(trouble.clone()),
            // A log that is not the checkpoint's, or not the trusted admin's, may be forged anywhere.
            Err(failure)
                if is_distrusted || (checkpoint.is_some() && failure.seq == checkpoint) =>
            {
                story = Story::new(self.period()?);
            }
            // Any other that fails is still drawn, as far as it was good.
            Err(failure) => story.finish(failure.seq)?,
        }
        if self.verifying.file.is_none() {
            texts = kept_texts(&mut invocation.client, story.wanted_texts()?);
        }
        self.write(&report::page(&verified, story, &texts)?)?;

        let file = self.output.display().to_string();
        let verified = verified.map_err(|error| Error {
            hint: format!("{file} has the report; {}", error.hint),
            ..error
        })?;
        let result =
            json!({ "schema": "delegation.report/v1", "file": file, "verification": verified });
        let summary = format!(
            "verified {} entries, and wrote {}",
            verified.entries,
            text::visible(&file)
        );
        invocation.output.result(&result, Some(&file), || summary)?;
        Ok(0)
    }

    fn period(&self) -> Result<Period> {
        if let (Some(since), Some(until)) = (self.since, self.until)
            && since >= until
        {
            return Err(Code::Invalid.because(
                "--until is not after --since",
                "for one day, give the next as --until",
            ));
        }
        Ok(Period {
            since: self.since,
            until: self.until,
        })
    }

    /// Only a page is replaced, so that a slip cannot overwrite the export that is being read.
    fn write(&self, page: &str) -> Result<()> {
        if self
            .output
            .extension()
            .is_some_and(|extension| extension == "html")
        {
            host::replace_text(&self.output, page)
        } else {
            host::create_text(&self.output, page)
        }
    }
}

/// Each text is under its own digest, so one that was altered is not shown. A damaged table gives none.
fn kept_texts(client: &mut Client, wanted: BTreeSet<Digest>) -> HashMap<Digest, String> {
    let mut texts = Vec::new();
    let wanted = Vec::from_iter(wanted);
    for digests in wanted.chunks(FetchTexts::MAX_TEXTS) {
        if let Ok(found) = client.call(FetchTexts {
            digests: digests.into(),
        }) {
            texts.extend(found.texts.into_values());
        }
    }
    texts
        .into_iter()
        .map(|text| (Digest::of(&text), text))
        .collect()
}
