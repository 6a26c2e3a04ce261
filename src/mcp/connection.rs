//! What is kept for as long as one MCP client stays, and the tools that need it.

use crate::{
    client::Client,
    host::paths,
    model::{GrantId, Result, Secret, StepRecord},
    ops::{
        actions::Decision,
        mint::{Mint, MintOutcome, Minted},
        steps::Append,
    },
    request::{Declaration, Purpose, Subject},
};

/// One client's way to the ledger.
pub struct Connection {
    pub client: Client,
    /// The grants that this client has minted, oldest first. A bearer is never an argument, so it is kept here.
    minted: Vec<(GrantId, Secret)>,
}

/// The arguments of `delegation_check`.
#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Question {
    /// A shell line, whose actions are found for you
    command: Option<String>,
    #[serde(flatten)]
    declaration: Declaration,
}

impl Connection {
    /// A connection that has minted nothing yet.
    pub fn new(client: Client) -> Self {
        Self {
            client,
            minted: Vec::new(),
        }
    }

    /// Asks for a decision.
    pub fn check(
        &mut self,
        Question {
            command,
            declaration,
        }: Question,
    ) -> Result<Decision> {
        self.under_grant(None, |client| {
            let subject = Subject::command(declaration, command.unwrap_or_default());
            Ok(client.judge(subject, Purpose::Check)?.decision)
        })
    }

    /// Mints a grant, and keeps its bearer.
    pub fn mint(&mut self, mut mint: Mint) -> Result<Minted> {
        mint.home = paths::caller_home().or(mint.home);
        let minted = self.under_grant(None, |client| client.call(mint))?;
        match &minted.outcome {
            MintOutcome::Granted(granted) => self
                .minted
                .push((granted.grant.grant_id.clone(), granted.bearer.clone())),
            MintOutcome::Waiting(waiting) => {
                let grant_id = waiting.proposal.about.subject.grant_id.clone();
                self.minted
                    .extend(grant_id.map(|id| (id, waiting.bearer.clone())));
            }
            MintOutcome::Preview(_) => {}
        }
        Ok(minted)
    }

    /// Records a step.
    pub fn append(&mut self, step: Append) -> Result<StepRecord> {
        let grant_id = step.grant_id.clone();
        self.under_grant(grant_id.as_ref(), |client| client.call(step))
    }

    /// Runs `work` under a bearer that was minted here: that of `grant_id`, or else the newest if the environment has none.
    fn under_grant<T>(
        &mut self,
        grant_id: Option<&GrantId>,
        work: impl FnOnce(&mut Client) -> Result<T>,
    ) -> Result<T> {
        let named = self.minted.iter().find(|(id, _)| Some(id) == grant_id);
        let has_no_bearer = matches!(self.client.presented_bearer(), Ok(None));
        let newest = if has_no_bearer {
            self.minted.last()
        } else {
            None
        };
        self.client.bearer = named.or(newest).map(|(_, bearer)| bearer.clone());
        let result = work(&mut self.client);
        self.client.bearer = None;
        result
    }
}
