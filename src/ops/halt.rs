//! Stopping all work, and resuming it.

use super::{
    Access, Operation,
    callers::{Admin, Anybody, ForAdmins},
    context::Cx,
    logging::log,
    settle::expire_proposal,
    signatures::{self, Signed},
};
use crate::{
    ledger::Selection,
    model::{
        Attribution, Event, Grant, Halt, KILL_SWITCH, Proposal, Result, Rule, ShortText, State,
        Terms, Time, Token,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Whether all work is halted, and if so since when, by whom and why.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct KillSwitchView {
    pub schema: String,
    pub halted: bool,
    pub since: Option<Time>,
    pub stopped_by: Option<String>,
    pub reason: Option<String>,
}

impl KillSwitchView {
    /// The switch's position, where the ledger has nothing more to say of it.
    pub fn bare(halted: bool) -> Self {
        Self {
            schema: "delegation.kill_switch/v1".into(),
            halted,
            since: None,
            stopped_by: None,
            reason: None,
        }
    }

    pub(super) fn load(cx: &Cx) -> Result<Self> {
        let Some(halt) = cx.tx.get::<Halt>(KILL_SWITCH)? else {
            return Ok(Self::bare(false));
        };
        Ok(Self {
            since: Some(halt.since),
            stopped_by: halt.stopped_by.clone(),
            reason: cx.tx.text(halt.reason_sha256.as_ref(), None)?,
            ..Self::bare(true)
        })
    }
}

// Halts all work, until an admin signs to resume it.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Stop {
    /// Why, for whoever resumes
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<ShortText>,
}

impl ForAdmins for Stop {
    const REFUSAL: &str = "only an admin stops a server";
    const HINT: &str = "end your own authority instead: delegation grant revoke ID";
}

impl Operation for Stop {
    type Caller = Admin;
    type Output = KillSwitchView;
    const ACCESS: Access = Access::Stop;

    fn run(self, cx: &mut Cx, Admin(admin): Admin) -> Result<KillSwitchView> {
        if !cx.home.is_stopped() {
            // The latch below halts by itself, so it must be set even where the file cannot be made.
            let _ = cx.home.stop(false);
        }
        let has_a_stopper = KillSwitchView::load(cx)?.stopped_by.is_some();
        if !has_a_stopper || self.reason.is_some() {
            let reason_sha256 = cx.keep_note(self.reason.as_ref())?;
            log(
                cx,
                Event::Halted {
                    by: Some(admin.by),
                    reason_sha256,
                },
            )?;
        }
        KillSwitchView::load(cx)
    }
}

/// What a server does before `Stop`: it halts work without writing to the ledger, or waiting for a writer.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MakeStopFile {}

impl ForAdmins for MakeStopFile {
    const REFUSAL: &str = Stop::REFUSAL;
    const HINT: &str = Stop::HINT;
}

impl Operation for MakeStopFile {
    type Caller = Admin;
    type Output = KillSwitchView;
    const ACCESS: Access = Access::Stop;

    fn run(self, cx: &mut Cx, _: Admin) -> Result<KillSwitchView> {
        if cx.home.stopped_by().is_none() {
            let made = cx.home.stop(false);
            if made.is_err() {
                cx.home.set_stopped_in_memory(true);
            }
        }
        Ok(KillSwitchView::bare(true))
    }
}

/// Lets work go on, by an admin's signature.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Resume {
    /// Accept the present time although the log is ahead of it, and end every grant, token and standing rule.
    #[serde(default)]
    pub reset_clock: bool,
    #[serde(flatten)]
    pub signed: Signed,
}

impl Operation for Resume {
    type Caller = Anybody;
    type Output = KillSwitchView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<KillSwitchView> {
        let reset_clock = self.reset_clock;
        if reset_clock {
            // This is the one place where an entry may be dated before the last.
            cx.now = cx.gate.clock;
        } else {
            cx.gate.on_time()?;
        }
        let enacted = signatures::enact(cx, Terms::Resume { reset_clock }, self.signed)?;
        if reset_clock {
            end_everything_dated(cx, &enacted.signer)?;
        }
        cx.home.unstop()?;
        KillSwitchView::load(cx)
    }
}

/// Ends every grant, token, standing rule and proposal. What a wrong clock dated could outlive its terms, or come back from expiry.
fn end_everything_dated(cx: &mut Cx, by: &Attribution) -> Result<()> {
    for grant in cx.tx.all::<Grant>(Selection::Live(cx.now))? {
        let revoked = Event::GrantRevoked {
            grant_id: grant.grant_id,
            principal_ref: grant.principal_ref,
            by: by.clone(),
        };
        log(cx, revoked)?;
    }
    for token in cx.tx.all::<Token>(Selection::All)? {
        if token.revoked_at.is_none() {
            let revoked = Event::TokenRevoked {
                token_id: token.token_id,
                principal_ref: token.principal_ref,
                by: by.clone(),
            };
            log(cx, revoked)?;
        }
    }
    for rule in cx.tx.all::<Rule>(Selection::All)? {
        if rule.revoked_at.is_none() && cx.now < rule.expires_at {
            let revoked = Event::RuleRevoked {
                rule_id: rule.rule_id,
                principal_ref: rule.terms.principal_ref,
                by: by.clone(),
            };
            log(cx, revoked)?;
        }
    }
    for proposal in cx.tx.all::<Proposal>(Selection::Waiting)? {
        expire_proposal(cx, &proposal)?;
    }
    Ok(())
}
