//! A client's side of an action: resolve it, have it decided, and record how it ended.

use super::connection::Client;
use crate::{
    host::paths,
    model::{Code, Disposition, Error, Result, Span},
    ops::actions::{ActionRequest, Begin, Briefing, Check, Decision, GetBriefing},
    request::{Declaration, Resolver},
};

impl Client {
    /// A resolver for this process's working directory. The briefing is fetched only if it is needed.
    pub fn resolver(&mut self, needs_briefing: bool) -> Result<Resolver> {
        let briefing = if needs_briefing {
            self.briefing()?
        } else {
            Briefing::default()
        };
        Ok(Resolver {
            folder: paths::working_directory()?,
            own_paths: self.own_paths(),
            briefing,
        })
    }

    /// The request for a command line, and what flags say about it.
    pub fn resolve_command(
        &mut self,
        declaration: Declaration,
        line: String,
    ) -> Result<ActionRequest> {
        self.resolver(declaration.needs_briefing(&line))?
            .command(declaration, line)
    }

    /// Where there is no ledger or no live bearer, the decision will meet the same refusal, and log it.
    fn briefing(&mut self) -> Result<Briefing> {
        match self.call(GetBriefing {}) {
            Err(error) if error.code.is_refusal() || error.code == Code::Disabled => {
                Ok(Briefing::default())
            }
            briefing => briefing,
        }
    }

    /// Asks for a decision that authorises nothing.
    pub fn check(&mut self, request: ActionRequest) -> Result<Decision> {
        self.call(Check(request.clone()))
            .or_else(|error| as_decision(&request, error))
    }

    /// Begins an action. If it has to be approved, this waits that long for the answer and then asks once more.
    pub fn begin(&mut self, begin: Begin, wait: Option<Span>) -> Result<Decision> {
        let decision = self
            .call(begin.clone())
            .or_else(|error| as_decision(&begin.request, error))?;
        let (Disposition::Propose, Some(proposal_id), Some(wait)) =
            (decision.answer.decision, &decision.proposal_id, wait)
        else {
            return Ok(decision);
        };
        if self.await_answer(proposal_id, wait)?.awaits_answer() {
            return Ok(decision);
        }
        self.call(begin)
    }
}

/// With no ledger or no readable bearer, the answer is still a decision.
fn as_decision(request: &ActionRequest, error: Error) -> Result<Decision> {
    match error.code {
        Code::Disabled | Code::ChainInvalid | Code::KillSwitch => request.unheard(error),
        _ => Err(error),
    }
}
