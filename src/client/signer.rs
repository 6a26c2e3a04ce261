//! A principal's key, and the approvals that it signs. The key never leaves this process.

use super::connection::Client;
use crate::{
    decide::{
        approval::{self, Approvers},
        quorum,
    },
    host::{self, keys::Key, terminal},
    model::{
        Code, GrantId, Lease, PrincipalRef, ProposalId, Recovery, Result, Secret, Span, Terms,
    },
    ops::{
        approvals::{Approve, GetCheckpoint, Signed},
        keys::ShowHolder,
        principals::Whoami,
        proposals::ProposalView,
        routes::Routed,
        rules,
        runs::{Recover, RunView},
    },
};
use std::path::{Path, PathBuf};

/// The key at a path. It is read when it is first needed, and stays unlocked once it has signed.
pub struct Signer {
    path: PathBuf,
    key: Option<Key>,
    /// Whose key it is, once the ledger has said. That never changes.
    holder: Option<PrincipalRef>,
    /// How the passphrase is asked for.
    ask: fn(&Path, bool) -> Result<String>,
}

impl Signer {
    /// A signer for a key that need not exist yet.
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            key: None,
            holder: None,
            ask: terminal::ask_passphrase,
        }
    }

    /// Where the key is looked for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes a new key at its path.
    pub fn generate(&mut self, comment: &str, passphrase: Option<&str>) -> Result<()> {
        self.key = Some(Key::generate(&self.path, comment, passphrase)?);
        Ok(())
    }

    /// The key, locked or not.
    pub fn key(&mut self) -> Result<&mut Key> {
        let key = match self.key.take() {
            Some(key) => key,
            None if self.path.exists() => Key::read(&self.path)?,
            None => {
                let cause = format!("there is no key at {}", self.path.display());
                return Err(
                    Code::KeyUnavailable.because(cause, "pass --key FILE, or set DELEGATION_KEY")
                );
            }
        };
        Ok(self.key.insert(key))
    }

    /// Lets it ask on the terminal although stdin is a pipe, since under `start` that is the command's.
    pub fn prompt_even_with_piped_input(&mut self) {
        if terminal::is_reachable() {
            self.ask = terminal::prompt_for_passphrase;
        }
    }

    /// Unlocks the key now, if a person is there and it needs that, and never asks for its passphrase again.
    pub fn unlock_for_good(&mut self) -> Result<()> {
        // During a run, the agent could draw a prompt for the passphrase too.
        let ask = std::mem::replace(&mut self.ask, refuse_to_ask);
        if terminal::is_reachable() && self.path.exists() && self.key()?.is_locked() {
            // This is no approval's message, so the signature is good for nothing.
            self.key()?.sign("unlock", ask)?;
        }
        Ok(())
    }

    /// The principal whose key it is.
    pub fn principal(&mut self, client: &mut Client) -> Result<PrincipalRef> {
        if let Some(holder) = &self.holder {
            return Ok(holder.clone());
        }
        let key_id = self.key()?.public.id();
        let holder = match client.call(ShowHolder {
            key_id: key_id.clone(),
        }) {
            Ok(holder) => holder.principal_ref,
            // On an older server, each principal has one key.
            Err(error) if error.code == Code::UnknownRoute => key_id.as_first_key(),
            Err(error) => return Err(error),
        };
        Ok(self.holder.insert(holder).clone())
    }

    /// Signs these very terms, as this process holds them, at the log's present head.
    pub fn sign(
        &mut self,
        client: &mut Client,
        proposal_id: ProposalId,
        terms: &Terms,
    ) -> Result<Signed> {
        let head = client.call(GetCheckpoint {})?;
        self.check_token_is_own(client)?;
        let message = approval::message(&head.ledger_id, &proposal_id, terms, &head.checkpoint)?;
        let ask = self.ask;
        let signature = self.key()?.sign(&message, ask)?;
        Ok(Signed {
            proposal_id,
            head: head.checkpoint,
            signature,
        })
    }

    /// A script that was given one person's token must not sign with another's key that happens to lie near.
    fn check_token_is_own(&mut self, client: &mut Client) -> Result<()> {
        if client.token.is_some()
            && let Ok(holder) = client.call(Whoami {})
            && holder.principal_ref != self.principal(client)?
        {
            let cause = format!(
                "DELEGATION_TOKEN is one principal's, and {} another's",
                self.path.display()
            );
            return Err(Code::PrincipalMismatch.because(
                cause,
                "unset the token, or pass its principal's key as --key",
            ));
        }
        Ok(())
    }

    /// Refuses early, before any prompt, a key that the proposal does not name.
    pub fn check_may_approve(
        &mut self,
        client: &mut Client,
        proposal: &ProposalView,
    ) -> Result<()> {
        let me = self.principal(client)?;
        if let Approvers::OneOf(named) = &proposal.approvers
            && !named.contains(&me)
        {
            let id = &proposal.about.proposal_id;
            if !proposal.quorums.is_empty() {
                return Err(quorum::why_not_counted(
                    &proposal.quorums,
                    &proposal.signers,
                    &me,
                    id,
                ));
            }
            let cause = format!("only {} can approve {id}", proposal.approvers);
            return Err(Code::PrincipalMismatch
                .because(cause, format!("they run: delegation proposal approve {id}")));
        }
        Ok(())
    }

    /// Approves a proposal. Where it has a phrase, that is `confirm` or is asked for, before the key is.
    pub fn approve(
        &mut self,
        client: &mut Client,
        proposal: &ProposalView,
        confirm: Option<&str>,
    ) -> Result<ProposalView> {
        let id = &proposal.about.proposal_id;
        self.check_may_approve(client, proposal)?;
        let confirm = confirmed_phrase(
            &proposal.terms,
            confirm,
            &format!("delegation proposal approve {id}"),
        )?;
        let signed = self.sign(client, id.clone(), &proposal.terms)?;
        client.call(Approve { signed, confirm })
    }

    /// Signs a standing rule, which also approves the action that it comes from. It never asks for the phrase.
    pub fn approve_always(
        &mut self,
        client: &mut Client,
        terms: Terms,
        typed_phrase: String,
    ) -> Result<ProposalView> {
        let Terms::StandingRule(rule) = &terms else {
            return Err(Code::Invalid.because(
                "these terms are not a standing rule",
                "delegation proposal approve ID --always",
            ));
        };
        let confirm = confirmed_phrase(
            &terms,
            Some(&typed_phrase),
            &always_command(&rule.like, Span(rule.ttl_seconds)),
        )?;
        let signed = self.sign(client, host::fresh()?, &terms)?;
        client.call(rules::Create {
            terms,
            approval: Approve { signed, confirm },
        })
    }

    /// Moves a run under this grant, with `bearer` as its new lease. `supervised` says that its supervisor is still there to take that.
    pub fn recover(
        &mut self,
        client: &mut Client,
        run: RunView,
        grant_id: &GrantId,
        bearer: &Secret,
        supervised: bool,
    ) -> Result<RunView> {
        let terms = Recovery {
            from: Lease {
                run_id: run.run_id,
                generation: run.generation,
            },
            principal_ref: run.principal_ref,
            grant_id: grant_id.clone(),
            secret_sha256: bearer.digest(),
            supervised,
        };
        let signed = self.sign(client, host::fresh()?, &Terms::Recover(terms.clone()))?;
        client.call(Recover { terms, signed })
    }

    /// Files a proposal and approves it.
    pub fn file_and_approve(
        &mut self,
        client: &mut Client,
        operation: impl Routed<Output = ProposalView>,
    ) -> Result<ProposalView> {
        let proposal = client.call(operation)?;
        self.approve(client, &proposal, None)
    }
}

fn refuse_to_ask(key: &Path, _: bool) -> Result<String> {
    let cause = format!(
        "{} is locked, and a passphrase is never asked for during a run",
        key.display()
    );
    Err(Code::KeyUnavailable.because(cause, "approve from another terminal"))
}

/// The command that makes a standing rule from a proposal.
pub fn always_command(like: &ProposalId, lasts: Span) -> String {
    format!("delegation proposal approve {like} --always --for {lasts}")
}

/// The terms' phrase, if they have one, once it has been given or typed. `command` is the one that takes it.
pub fn confirmed_phrase(
    terms: &Terms,
    given: Option<&str>,
    command: &str,
) -> Result<Option<String>> {
    let Some(phrase) = terms.phrase()? else {
        return Ok(None);
    };
    let hint = format!("{command} --confirm '{phrase}'");
    let typed = match given {
        Some(given) => given.to_owned(),
        None if terminal::is_attended() => terminal::ask(&format!("To approve, type `{phrase}`"))?,
        None => return Err(Code::Waiting.because("this takes a typed phrase", hint)),
    };
    if typed != phrase {
        return Err(Code::Waiting.because("that is not the phrase for these terms", hint));
    }
    Ok(Some(typed))
}
