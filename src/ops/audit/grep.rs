//! Finding entries by the text of their commands, or by an id that they name.

use crate::{
    model::{
        AgentId, Code, ConsentId, Digest, Entry, GrantId, IntentId, ProposalId, Result, RuleId,
        Run, State, TokenId,
    },
    ops::context::Cx,
};
use std::collections::HashSet;

/// A text that more commands than this contain is common enough to fill a page without their list.
const MAX_LISTED: usize = 10_000;
/// What stands before the digest of a command in a line of the log.
const COMMAND_FIELD: &str = r#""text_sha256":""#;

/// Tells the entries whose kept command contains some text, in any case. If the text is an id, it also tells those
/// that name it.
pub struct Grep {
    lower_case: String,
    /// If the text is an id, that id as a line of the log has it: in quotes.
    quoted_id: Option<String>,
    /// Every command that contains it, if they have been listed.
    matches: Option<HashSet<Digest>>,
}

impl Grep {
    /// Looks up each entry's command as the search reaches it.
    pub fn new(cx: &Cx, text: &str) -> Result<Self> {
        Code::Invalid.unless(
            !text.is_empty(),
            "--grep needs some text",
            "pass --grep 'git push'",
        )?;
        let lower_case = text.to_lowercase();
        let word = lower_case.trim();
        Ok(Self {
            quoted_id: is_id(cx, word)?.then(|| format!("\"{word}\"")),
            lower_case,
            matches: None,
        })
    }

    /// Reads all the commands once. For a search of the whole log, that is far faster than a lookup for each entry.
    pub fn list_matches(&mut self, cx: &Cx) -> Result<()> {
        self.matches = cx
            .tx
            .find_commands(MAX_LISTED, |command| self.is_in(command))?;
        Ok(())
    }

    /// Whether the entry on this line names the id, or has such a command.
    pub fn picks(&self, cx: &Cx, line: &str) -> Result<bool> {
        if self.quoted_id.as_ref().is_some_and(|id| line.contains(id)) {
            return Ok(true);
        }
        if self.matches.as_ref().is_some_and(HashSet::is_empty) {
            return Ok(false);
        }
        // Parsing is most of a search's cost, so a line is parsed only once it is seen to name such a command.
        for named in line.split(COMMAND_FIELD).skip(1) {
            let digits = named.split('"').next().unwrap_or_default();
            if let Ok(digest) = digits.parse()
                && self.is_match(cx, &digest)?
                && Entry::read(line.as_bytes())?.event.kept_command() == Some(&digest)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_match(&self, cx: &Cx, digest: &Digest) -> Result<bool> {
        Ok(match &self.matches {
            Some(matches) => matches.contains(digest),
            None => cx
                .tx
                .text_of_entry(digest)?
                .is_some_and(|command| self.is_in(&command)),
        })
    }

    fn is_in(&self, command: &str) -> bool {
        command.to_lowercase().contains(&self.lower_case)
    }
}

/// Fields such as `run_id` have the form of a run's id, so that form counts only if there is such a run.
fn is_id(cx: &Cx, word: &str) -> Result<bool> {
    Ok(word.parse::<ProposalId>().is_ok()
        || word.parse::<GrantId>().is_ok()
        || word.parse::<ConsentId>().is_ok()
        || word.parse::<AgentId>().is_ok()
        || word.parse::<RuleId>().is_ok()
        || word.parse::<TokenId>().is_ok()
        || word.parse::<IntentId>().is_ok()
        || cx.tx.get::<Run>(word)?.is_some())
}
