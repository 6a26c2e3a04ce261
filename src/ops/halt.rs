//! Stopping all work, and resuming it.

use super::{Access, Cx, Operation, approvals::Signed};
use crate::{
    ledger::Selection,
    model::{
        Attribution, Code, Error, Event, Grant, Halt, KILL_SWITCH, Proposal, ProposalRef, Result,
        ShortText, State, Terms, Time, Token, Via,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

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
    pub fn bare(halted: bool) -> Self {
        Self {
            schema: "delegation.kill_switch/v1".into(),
            halted,
            since: None,
            stopped_by: None,
            reason: None,
        }
    }
}

pub fn halted() -> Error {
    Code::KillSwitch.because("the kill switch has halted all work", "delegation resume")
}

impl Cx<'_, '_> {
    fn may_stop(&self) -> Result<()> {
        let hint = "end your own authority instead: delegation grant revoke ID";
        Code::PrincipalMismatch.unless(self.caller.sees_all(), "only an admin stops a server", hint)
    }

    pub(super) fn switch(&self) -> Result<KillSwitchView> {
        let Some(halt) = self.tx.get::<Halt>(KILL_SWITCH)? else {
            return Ok(KillSwitchView::bare(false));
        };
        let reason = self.tx.text(halt.reason_sha256.as_ref(), None)?;
        Ok(KillSwitchView {
            since: Some(halt.since),
            stopped_by: halt.stopped_by.clone(),
            reason,
            ..KillSwitchView::bare(true)
        })
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Stop {
    /// Why, for whoever resumes
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<ShortText>,
}

impl Operation for Stop {
    type Output = KillSwitchView;
    const ACCESS: Access = Access::Stop;

    fn run(self, cx: &mut Cx) -> Result<KillSwitchView> {
        cx.may_stop()?;
        // The latch below halts by itself, so it must be set even where the file cannot be made.
        let _ = (!cx.home.is_stopped()).then(|| cx.home.stop(false));
        if cx.switch()?.stopped_by.is_none() || self.reason.is_some() {
            cx.log(Event::Halted {
                by: Some(cx.caller.by().by),
                reason_sha256: cx.keep(self.reason.as_ref())?,
            })?;
        }
        cx.switch()
    }
}

/// What a server does before `Stop`: it halts work without writing to the ledger, or waiting for a writer.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MakeStopFile {}

impl Operation for MakeStopFile {
    type Output = KillSwitchView;
    const ACCESS: Access = Access::Stop;

    fn run(self, cx: &mut Cx) -> Result<KillSwitchView> {
        cx.may_stop()?;
        if cx.home.stopped_by().is_none() && cx.home.stop(false).is_err() {
            cx.home.set_stopped_in_memory(true);
        }
        Ok(KillSwitchView::bare(true))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Resume {
    /// Accept the present time although the log is ahead of it, and end every grant and token.
    #[serde(default)]
    pub reset_clock: bool,
    #[serde(flatten)]
    pub signed: Signed,
}

impl Operation for Resume {
    type Output = KillSwitchView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx) -> Result<KillSwitchView> {
        if self.reset_clock {
            cx.now = cx.gate.clock
        } else {
            cx.gate.on_time()?
        }
        cx.enact(
            Terms::Resume {
                reset_clock: self.reset_clock,
            },
            self.signed,
        )?;
        if self.reset_clock {
            cx.end_everything()?;
        }
        cx.home.unstop()?;
        cx.switch()
    }
}

impl Cx<'_, '_> {
    /// What was dated by a wrong clock could outlive its terms, or come back from its expiry.
    fn end_everything(&mut self) -> Result<()> {
        let by = Attribution {
            via: Via::Key,
            ..self.caller.by()
        };
        for Grant {
            grant_id,
            principal_ref,
            ..
        } in self.tx.all(Selection::Live(self.now))?
        {
            self.log(Event::GrantRevoked {
                grant_id,
                principal_ref,
                by: by.clone(),
            })?;
        }
        let tokens = self
            .tx
            .all::<Token>(Selection::All)?
            .into_iter()
            .filter(|token| token.revoked_at.is_none());
        for Token {
            token_id,
            principal_ref,
            ..
        } in tokens
        {
            self.log(Event::TokenRevoked {
                token_id,
                principal_ref,
                by: by.clone(),
            })?;
        }
        for Proposal {
            proposal_id, terms, ..
        } in self.tx.all(Selection::Waiting)?
        {
            self.log(Event::Expired {
                about: ProposalRef::new(&proposal_id, &terms),
            })?;
        }
        Ok(())
    }
}
