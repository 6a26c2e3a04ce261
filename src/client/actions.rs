//! A client's side of an action: resolve it, and have it decided.

use super::{
    connection::Client,
    supervisor_socket::{HookCall, Message, Ruling},
};
use crate::{
    host::view::View,
    model::{Code, Disposition, Error, Result, Span},
    ops::actions::{ActionRequest, Begin, Briefing, Check, Decision, GetBriefing},
    request::{Attempt, Purpose, Resolver, Subject, Surroundings},
};

impl Client {
    /// Resolves and decides something that would happen in this process's working directory. Under `start`, the supervisor does both.
    pub fn judge(&mut self, subject: Subject, purpose: Purpose) -> Result<Ruling> {
        let surroundings = Surroundings::here()?;
        if let Some(supervisor) = self.supervisor() {
            return supervisor.send(
                self.presented_bearer()?,
                Message::Judge(Attempt {
                    subject,
                    surroundings,
                    purpose,
                }),
            );
        }
        let resolver = self.resolver(surroundings, subject.needs_briefing()?)?;
        let request = subject.resolve(resolver)?;
        let decision = match purpose {
            Purpose::Check => self.check(request)?,
            Purpose::Begin {
                idempotency_key,
                call,
                wait,
            } => self.begin_or_wait(
                Begin {
                    request,
                    idempotency_key,
                    call,
                },
                wait,
            )?,
        };
        Ok(Ruling {
            decision,
            was_just_approved: false,
        })
    }

    /// Whether this hook is the one to deal with an event. Under `start`, two hooks may be called for it.
    pub fn is_hook_in_charge(&self, call: HookCall) -> Result<bool> {
        match self.supervisor() {
            Some(supervisor) => supervisor.send(None, Message::HookCalled(call)),
            None => Ok(true),
        }
    }

    /// A resolver for a command in these surroundings. The briefing is fetched only if it is needed.
    pub fn resolver(
        &mut self,
        surroundings: Surroundings,
        needs_briefing: bool,
    ) -> Result<Resolver> {
        let briefing = if needs_briefing {
            self.briefing()?
        } else {
            Briefing::default()
        };
        Ok(Resolver {
            surroundings,
            own_paths: self.own_paths(),
            briefing,
            view: View::default(),
        })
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

    /// Asks for a decision, which begins the action if it is allowed.
    pub fn begin(&mut self, begin: &Begin) -> Result<Decision> {
        self.call(begin.clone())
            .or_else(|error| as_decision(&begin.request, error))
    }

    /// If the action has to be approved, this waits that long for the answer and then asks once more.
    fn begin_or_wait(&mut self, begin: Begin, wait: Option<Span>) -> Result<Decision> {
        let decision = self.begin(&begin)?;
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
