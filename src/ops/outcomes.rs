//! Recording how an action ended. It is the truth about the past, so nothing that has happened since refuses it.

use super::{
    Access, Credentials, Operation,
    callers::{Caller, Enrolled, Viewer, attribution_of, presented_chain},
    context::Cx,
    intents,
};
use crate::{
    decide::{chain::Chain, permit::Permit},
    ledger::Selection,
    model::{
        Attribution, Code, Digest, Error, Event, GrantId, Intent, IntentId, Outcome, Result, State,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

// Records how an action ended.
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

impl Finish {
    /// The end of the action that a permit began, with no exit status. A signer's own command began none.
    pub fn of(permit: &Permit, outcome: Outcome) -> Option<Self> {
        Some(Self {
            intent_id: permit.intent_id()?.clone(),
            outcome,
            exit_status: None,
        })
    }
}

/// An outcome that was recorded, and its entry.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Finished {
    pub schema: String,
    pub intent_id: IntentId,
    pub grant_id: GrantId,
    pub outcome: Outcome,
    pub seq: u64,
}

impl Operation for Finish {
    type Caller = Reporter;
    type Output = Finished;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx, reporter: Reporter) -> Result<Finished> {
        let intent = match cx.tx.get::<Intent>(&self.intent_id)? {
            Some(intent) if reporter.may_finish(cx, &intent)? => intent,
            _ => return Err(why_not_open(cx, &reporter, &self.intent_id)?),
        };
        report(cx, &reporter, &intent, self.outcome, self.exit_status)
    }
}

/// Finishes the action that a harness's call began, if one is open.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FinishCall {
    pub call: Digest,
    pub outcome: Outcome,
}

impl Operation for FinishCall {
    type Caller = Reporter;
    type Output = Option<Finished>;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx, reporter: Reporter) -> Result<Option<Finished>> {
        let open = cx
            .tx
            .all::<Intent>(Selection::With("call_sha256", &self.call))?;
        for intent in open.iter().rev() {
            if reporter.may_finish(cx, intent)? {
                let finished = report(cx, &reporter, intent, self.outcome, None)?;
                return Ok(Some(finished));
            }
        }
        Ok(None)
    }
}

/// Whoever reports an outcome: the bearer if one is presented, and otherwise an enrolled principal.
pub enum Reporter {
    /// It may be dead, since an action can outlast its grant.
    Bearer(Chain),
    /// A token or the local user.
    Principal(Viewer),
}

impl<O> Caller<O> for Reporter {
    fn identify(cx: &Cx, credentials: &Credentials, op: &O) -> Result<Self> {
        if credentials.bearer.is_some() {
            return Ok(Self::Bearer(presented_chain(cx, credentials)?));
        }
        let Enrolled { viewer, .. } = Enrolled::identify(cx, credentials, op)?;
        Ok(Self::Principal(viewer))
    }
}

impl Reporter {
    fn owns_grant(&self, cx: &Cx, grant_id: &GrantId) -> Result<bool> {
        let chain = Chain::load(cx.tx, grant_id)?;
        Ok(match self {
            Self::Bearer(own) => chain.descends_from(&own.grant.grant_id),
            Self::Principal(viewer) => viewer.owns_grant(&chain),
        })
    }

    /// A bearer that works in a run finishes only what was begun in that run, under its own lease or an earlier one.
    fn may_finish(&self, cx: &Cx, intent: &Intent) -> Result<bool> {
        let owns_grant = self.owns_grant(cx, &intent.grant_id)?;
        let Self::Bearer(chain) = self else {
            return Ok(owns_grant);
        };
        let Some(lease) = chain.lease() else {
            return Ok(owns_grant);
        };
        let is_same_run = intent.within.run_id == Some(lease.run_id);
        let is_of_later_lease = intent.within.generation > Some(lease.generation);
        // A recovered run may have a new grant, and its lease still answers for what the old one began.
        Ok(is_same_run && !is_of_later_lease && (owns_grant || chain.is_lease_bearer))
    }

    fn attribution(&self) -> Attribution {
        match self {
            Self::Bearer(chain) => attribution_of(chain),
            Self::Principal(viewer) => viewer.attribution(),
        }
    }
}

fn report(
    cx: &mut Cx,
    reporter: &Reporter,
    intent: &Intent,
    outcome: Outcome,
    exit_status: Option<u8>,
) -> Result<Finished> {
    Code::Invalid.unless(
        can_become(intent, outcome),
        format_args!("{} cannot become {outcome}", intent.intent_id),
        "pass --outcome succeeded or failed",
    )?;
    let by = reporter.attribution().by;
    let seq = intents::finish(cx, intent, outcome, exit_status, Some(by))?;
    Ok(Finished {
        schema: "delegation.outcome/v1".into(),
        intent_id: intent.intent_id.clone(),
        grant_id: intent.grant_id.clone(),
        outcome,
        seq,
    })
}

fn can_become(intent: &Intent, outcome: Outcome) -> bool {
    match outcome {
        Outcome::Succeeded | Outcome::Failed => true,
        Outcome::Unknown => !intent.unknown,
        // Only a harness's call can end without a result.
        Outcome::Ended | Outcome::Unreported => intent.call_sha256.is_some(),
    }
}

/// The error for an intent that the reporter cannot finish. Only the owner of its grant learns that it ever existed.
fn why_not_open(cx: &Cx, reporter: &Reporter, intent_id: &IntentId) -> Result<Error> {
    Ok(match grant_that_began(cx, intent_id)? {
        Some(grant_id) if reporter.owns_grant(cx, &grant_id)? => Code::Conflict.because(
            format_args!("{intent_id} was finished already, or is not yours"),
            format_args!("delegation audit list --grant-id {grant_id}"),
        ),
        _ => {
            Code::UnknownIntent.because("no such intent", "delegation audit list --decision allow")
        }
    })
}

fn grant_that_began(cx: &Cx, intent_id: &IntentId) -> Result<Option<GrantId>> {
    if let Some(seq) = intent_id.seq()
        && let Some(entry) = cx.tx.entry(seq)?
        && let Event::Decided(decided) = entry.event
        && decided.intent_id.as_ref() == Some(intent_id)
    {
        return Ok(decided.grant_id);
    }
    Ok(None)
}
