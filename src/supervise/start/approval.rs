//! Waits for a proposal to be settled: by a key on its card here, or by a signature from anywhere else.

use super::state::{Desk, Run};
use crate::{
    client::POLL,
    model::{Error, ProposalId, Result, Span},
    ops::{
        actions::Decision,
        proposals::{ProposalView, Reject, Show},
        rules,
    },
    present::{Names, proposal, question, rule},
    supervise::console::{Answer, Expects, Question},
};
use std::time::Instant;

/// One call that waits on one proposal.
pub struct Approval<'a, 'run> {
    pub run: &'a Run<'run>,
    pub proposal_id: &'a ProposalId,
    pub decision: &'a Decision,
    /// Why what it destroys could not be brought back.
    pub obstacle: Option<String>,
    /// Whether the caller has stopped waiting.
    pub has_gone: &'a dyn Fn() -> bool,
}

/// How a wait ended.
enum Waited {
    Answered(Answer),
    /// The proposal was settled elsewhere, or can no longer be approved.
    Overtaken,
    Abandoned,
}

impl Approval<'_, '_> {
    /// Whether there is a new answer to be had. At a terminal this waits for as long as it takes, and else for `wait`.
    pub fn is_settled_in_time(&self, wait: Option<Span>) -> bool {
        self.run.note_proposal(self.proposal_id);
        let mut trouble = None;
        while self.run.questions.is_attended() {
            let Ok(proposal) = self.proposal() else {
                return false;
            };
            // A proposal that nobody can approve would be named again by the next decision.
            if proposal.blocked.is_some() {
                return false;
            }
            let answer = match self.ask(self.question(&proposal, trouble.as_ref())) {
                Waited::Answered(Answer::NobodyThere) => break,
                Waited::Answered(answer) => answer,
                Waited::Overtaken => return true,
                Waited::Abandoned => return false,
            };
            match self.act_on(&answer, &proposal) {
                Ok(()) => return true,
                Err(error) => trouble = Some(error),
            }
        }
        wait.is_some_and(|wait| self.is_settled_elsewhere_within(wait))
    }

    fn proposal(&self) -> Result<ProposalView> {
        self.run.desk().person.call(Show {
            proposal_id: self.proposal_id.clone(),
        })
    }

    /// The proposal, if it no longer waits for an answer. A ledger that cannot be read just now has settled nothing.
    fn overtaken(&self) -> Option<ProposalView> {
        self.proposal()
            .ok()
            .filter(|proposal| !proposal.awaits_answer())
    }

    fn is_settled_elsewhere_within(&self, wait: Span) -> bool {
        let started = Instant::now();
        if self
            .proposal()
            .is_ok_and(|proposal| proposal.blocked.is_some())
        {
            return false;
        }
        while started.elapsed() < wait.into()
            && !self.run.is_over_within(POLL)
            && !(self.has_gone)()
        {
            if self.overtaken().is_some() {
                return true;
            }
        }
        false
    }

    fn question(&self, proposal: &ProposalView, trouble: Option<&Error>) -> Question {
        let Desk { person, signer, .. } = &mut *self.run.desk();
        let names = Names::for_document(person, proposal);
        let card = question::action(proposal, self.decision, self.obstacle.as_deref(), &names)
            .list("Failed", trouble);
        let waits = format!(
            "It waits for {}.   n reject",
            proposal::awaited(proposal, &names)
        );
        let (keys, prompt): (&[u8], &str) = if signer.check_may_approve(person, proposal).is_err() {
            (b"n", &waits)
        } else if rules::terms_for(proposal, None).is_ok() {
            (b"yna", "y approve   n reject   a always, here")
        } else {
            (b"yn", "y approve   n reject")
        };
        Question {
            card: card.to_string(),
            prompt: prompt.into(),
            expects: Expects::Key(keys),
        }
    }

    fn ask(&self, question: Question) -> Waited {
        let asked = self.run.questions.ask(question);
        loop {
            if let Some(answer) = asked.answer_within(POLL) {
                return Waited::Answered(answer);
            }
            if (self.has_gone)() {
                return Waited::Abandoned;
            }
            if let Some(proposal) = self.overtaken() {
                let names = Names::for_document(self.run.desk().person, &proposal);
                asked.withdraw_saying(&question::last_word(&proposal, &names));
                return Waited::Overtaken;
            }
        }
    }

    /// A standing rule takes its typed phrase. Without that, the first card comes back.
    fn make_rule(&self, proposal: &ProposalView) -> Result<()> {
        let terms = rules::terms_for(proposal, None)?;
        let prompt = format!(
            "To approve, type `{}`:",
            terms.phrase()?.unwrap_or_default()
        );
        let question = Question {
            card: rule::card(&terms).to_string(),
            prompt,
            expects: Expects::Line,
        };
        if let Waited::Answered(Answer::Line(typed)) = self.ask(question)
            && !typed.is_empty()
        {
            let Desk { person, signer, .. } = &mut *self.run.desk();
            signer.approve_always(person, terms, typed)?;
        }
        Ok(())
    }

    fn act_on(&self, answer: &Answer, proposal: &ProposalView) -> Result<()> {
        if *answer == Answer::Key(b'a') {
            return self.make_rule(proposal);
        }
        let Desk { person, signer, .. } = &mut *self.run.desk();
        match answer {
            Answer::Key(b'y') => signer.approve(person, proposal, None)?,
            _ => person.call(Reject::plain(self.proposal_id.clone()))?,
        };
        Ok(())
    }
}
