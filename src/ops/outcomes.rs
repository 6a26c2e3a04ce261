//! Recording how an action ended. It is the truth about the past, so nothing that has happened since refuses it.

use super::{Access, Caller, Cx, Operation};
use crate::{
    decide::chain::Chain,
    ledger::Selection,
    model::{Code, Digest, Event, GrantId, Intent, IntentId, Lease, Outcome, Result, State},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Finish {
    /// The intent's id, as `action begin` printed it
    pub intent_id: IntentId,
    /// How it ended: succeeded, failed or unknown
    #[arg(long, hide_possible_values = true)]
    pub outcome: Outcome,
    /// The command's exit status
    #[arg(long, value_name = "N")]
    pub exit_status: Option<u8>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Finished {
    pub schema: String,
    pub intent_id: IntentId,
    pub grant_id: GrantId,
    pub outcome: Outcome,
    pub seq: u64,
}

impl Operation for Finish {
    type Output = Finished;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<Finished> {
        let Self {
            intent_id,
            outcome,
            exit_status,
        } = self;
        cx.as_bearer_or_principal()?;
        let unknown = || {
            Code::UnknownIntent.because("no such intent", "delegation audit list --decision allow")
        };
        let Some(intent) = cx
            .tx
            .get::<Intent>(&intent_id)?
            .filter(|intent| cx.may_finish(intent) == Ok(true))
        else {
            let chain = cx
                .begun_under(&intent_id)?
                .map(|id| Chain::load(cx.tx, &id))
                .transpose()?;
            let own = chain
                .filter(|chain| cx.caller.owns_grant(chain))
                .ok_or_else(unknown)?;
            let hint = format_args!("delegation audit list --grant-id {}", own.grant.grant_id);
            return Err(Code::Conflict.because(
                format_args!("{intent_id} was finished already, or is not yours"),
                hint,
            ));
        };
        let news = (outcome <= Outcome::Unknown || intent.call_sha256.is_some())
            && !(intent.unknown && outcome == Outcome::Unknown);
        Code::Invalid.unless(
            news,
            format_args!("{intent_id} cannot become {outcome}"),
            "pass --outcome succeeded or failed",
        )?;
        let (seq, grant_id) = (
            cx.finish(&intent, outcome, exit_status, Some(cx.caller.by().by))?,
            intent.grant_id.clone(),
        );
        Ok(Finished {
            schema: "delegation.outcome/v1".into(),
            intent_id,
            grant_id,
            outcome,
            seq,
        })
    }
}

impl Cx<'_, '_> {
    /// Takes the caller to be the bearer that they present, or else an enrolled principal.
    pub(super) fn as_bearer_or_principal(&mut self) -> Result<()> {
        if self.credentials.bearer.is_some() {
            self.caller = Caller::Bearer(self.bearer()?);
            return Ok(());
        }
        self.caller = Caller::identify(self.tx, self.credentials, Access::Narrow, self.now)?;
        self.me().map(drop)
    }

    /// A lease finishes what it began, or what an earlier lease of its run did.
    fn may_finish(&self, intent: &Intent) -> Result<bool> {
        let owns = self
            .caller
            .owns_grant(&Chain::load(self.tx, &intent.grant_id)?);
        let Caller::Bearer(chain) = &self.caller else {
            return Ok(owns);
        };
        Ok(chain.lease().map_or(owns, |Lease { run_id, generation }| {
            let since = Some(generation).cmp(&intent.within.generation);
            intent.within.run_id == Some(run_id) && since.is_ge() && (owns || chain.is_lease_bearer)
        }))
    }

    fn begun_under(&self, intent_id: &IntentId) -> Result<Option<GrantId>> {
        Ok(
            match self
                .tx
                .entry(intent_id.seq().unwrap_or(0))?
                .map(|entry| entry.event)
            {
                Some(Event::Decided(decided)) if decided.intent_id.as_ref() == Some(intent_id) => {
                    decided.grant_id
                }
                _ => None,
            },
        )
    }
}

/// Finishes the action that a harness's call began, if one is open.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FinishCall {
    pub call: Digest,
    pub outcome: Outcome,
}

impl Operation for FinishCall {
    type Output = Option<Finished>;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<Option<Finished>> {
        cx.as_bearer_or_principal()?;
        let open = cx
            .tx
            .all::<Intent>(Selection::With("call_sha256", &self.call))?;
        let own = open
            .into_iter()
            .rfind(|intent| cx.may_finish(intent) == Ok(true));
        own.map(|Intent { intent_id, .. }| {
            Finish {
                intent_id,
                outcome: self.outcome,
                exit_status: None,
            }
            .run(cx)
        })
        .transpose()
    }
}
