//! Recording how an action ended. It is the truth about the past, so nothing that has happened since refuses it.

use super::{Access, Caller, Cx, Op};
use crate::{decide::chain::Chain, model::*};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[skip_serializing_none]
#[derive(Serialize, Deserialize, clap::Args)]
#[group(skip)]
pub struct Finish {
    /// The intent's id, as `action begin` printed it
    pub intent_id: IntentId,
    /// How it ended
    #[arg(long)]
    pub outcome: Ending,
    /// The command's exit status
    #[arg(long, value_name = "N")]
    pub exit_status: Option<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Finished {
    pub schema: String,
    pub intent_id: IntentId,
    pub grant_id: GrantId,
    pub outcome: Ending,
    pub seq: u64,
}

impl Op for Finish {
    type Output = Finished;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<Finished> {
        let Self { intent_id, outcome, exit_status } = self;
        cx.as_bearer_or_principal()?;
        let unknown = || Code::UnknownIntent.because("no such intent", "delegation audit list --decision allow");
        let open = cx.tx.get::<Intent>(&intent_id)?.map(|intent| intent.grant_id.clone());
        let grant_id =
            open.clone().map_or_else(|| cx.begun_under(&intent_id), |id| Ok(Some(id)))?.ok_or_else(unknown)?;
        let chain =
            Some(Chain::load(cx.tx, &grant_id)?).filter(|chain| cx.caller.owns_grant(chain)).ok_or_else(unknown)?;
        let hint = format_args!("delegation audit list --grant-id {grant_id}");
        Code::Conflict.unless(open.is_some(), format_args!("{intent_id} was finished already"), hint)?;
        let seq = cx.log(Event::Finished {
            intent_id: intent_id.clone(),
            grant_id: grant_id.clone(),
            principal_ref: chain.grant.principal_ref.clone(),
            outcome,
            exit_status,
            by: cx.caller.by(),
        })?;
        Ok(Finished { schema: "delegation.outcome/v1".into(), intent_id, grant_id, outcome, seq })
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

    fn begun_under(&self, intent_id: &IntentId) -> Result<Option<GrantId>> {
        let line = self.tx.line(intent_id.seq().unwrap_or(0))?;
        Ok(match line.map(|line| serde_json::from_str::<Entry>(&line)).transpose()?.map(|entry| entry.event) {
            Some(Event::Decided(decided)) if decided.intent_id.as_ref() == Some(intent_id) => decided.grant_id,
            _ => None,
        })
    }
}
