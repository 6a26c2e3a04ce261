//! Turning flags and a command into a request, as this machine resolves them, and showing the answer.

use super::{
    Exit, describe,
    session::Session,
    terminal::{self, Out},
};
use crate::{
    host::{child::Ended, place},
    model::*,
    ops::{
        actions::{Ask, Begin, Decision, Excluded},
        outcomes::Finish,
    },
};
use std::{ffi::OsString, path::PathBuf};

#[derive(Default, clap::Args)]
pub struct Asking {
    /// What it does, such as git.push
    #[arg(long, value_name = "ID", required = true)]
    action: Option<ActionId>,
    /// The path that it acts on [default: this folder]
    #[arg(long, value_name = "PATH")]
    asset: Option<PathBuf>,
    /// Where it sends something, such as github.com/acme/site
    #[arg(long)]
    destination: Option<Destination>,
    /// A value for the policy's conditions
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    context: Vec<(ContextKey, Note)>,
    /// What it costs, in dollars
    #[arg(long, value_name = "USD")]
    cost_usd: Option<Usd>,
    /// An id of your own, to find the decision by
    #[arg(long, value_name = "ID")]
    trace_id: Option<TraceId>,
    /// Show each layer's answer
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    refs: Refs,
}

fn pair(text: &str) -> Result<(ContextKey, Note), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.parse()?, value.parse()?))
}

/// The words as a line that a shell would read back as them.
pub fn line(words: &[OsString]) -> Result<String> {
    let word = |word: &OsString| word.to_str().map(|word| text::quoted(word).into_owned());
    let words: Option<Vec<_>> = words.iter().map(word).collect();
    let cause = "the command is not UTF-8, so nobody could be shown it";
    Ok(words.ok_or_else(|| Code::Invalid.because(cause, "put it in a script"))?.join(" "))
}

impl Asking {
    pub fn ask(self, session: &mut Session, words: &[OsString]) -> Result<Ask> {
        self.ask_line(session, line(words)?)
    }

    pub fn ask_line(self, session: &mut Session, line: String) -> Result<Ask> {
        let Self { action, asset, destination, context: pairs, cost_usd, trace_id, explain, refs } = self;
        let context: std::collections::BTreeMap<_, _> = pairs.iter().cloned().collect();
        Code::Invalid.unless(context.len() == pairs.len(), "--context gives one key twice", "give each once")?;
        let program = line.split(' ').next().and_then(|word| word.rsplit('/').next()?.parse().ok());
        let action = action.map_or_else(|| "shell.unknown".parse().map_err(Error::damaged), Ok)?;
        let act = Act { destination: destination.map(place::followed), program, ..Act::new(action) };
        let acts = vec![place::locate(act, &place::working_directory()?.join(asset.unwrap_or_default()))?];
        let command = Some(line).filter(|line| !line.is_empty());
        session.survey(Ask { acts, command, context, cost_usd, trace_id, explain, refs, ..Ask::default() })
    }
}

impl Session {
    /// Adds what only this machine knows: its home, and any excluded file that a recursive action would reach.
    pub fn survey(&mut self, mut ask: Ask) -> Result<Ask> {
        ask.home = place::user_home().and_then(|home| place::absolute(&home).ok());
        let recursive: Vec<Act> = ask.acts.iter().filter(|act| act.recursive).cloned().collect();
        let exclusions = match (!recursive.is_empty()).then(|| self.call(Excluded {})) {
            Some(Ok(exclusions)) => exclusions,
            // The decision will meet the same refusal, and log it.
            Some(Err(error)) if !matches!(error.code, Code::ChainInvalid | Code::Disabled) => return Err(error),
            _ => return Ok(ask),
        };
        let excluder = exclusions.compile(ask.home.as_ref());
        for act in recursive {
            let folder = act.path.as_deref().filter(|folder| excluder.needs_search(folder));
            if let Some(found) =
                folder.map(|folder| place::search(folder, |path| excluder.excludes(path))).transpose()?.flatten()
            {
                ask.acts.push(Act { path: Some(found), spelled: None, in_main: None, ..act });
            }
        }
        Ok(ask)
    }

    /// Records how a command ended, or that it never started. Its status stands whether or not this succeeds.
    pub fn finish(&mut self, intent_id: IntentId, class: Class, ended: Option<Ended>) {
        let (outcome, exit_status) =
            (ended.map_or(Ending::Failed, |ended| ended.ending(class)), ended.map(|it| it.status));
        if let Err(error) = self.call(Finish { intent_id: intent_id.clone(), outcome, exit_status }) {
            terminal::tell("warning", format_args!("the command's end was not recorded: {error}"));
            terminal::tell("next", format_args!("delegation action finish {intent_id} --outcome {outcome}"));
        }
    }

    /// Begins an action. If it has to be approved, waits that long and asks once more.
    pub fn begin(&mut self, op: Begin, wait: Option<Span>) -> Result<Decision> {
        let decision = self.call(op.clone()).or_else(|error| unheard(&op.ask, error))?;
        match (wait, &decision.proposal_id) {
            (Some(wait), Some(id)) if decision.answer.decision == Disposition::Propose => {
                let proposal = self.await_answer(id, wait)?;
                let unanswered = proposal.status == ProposalStatus::Waiting && proposal.blocked.is_none();
                if unanswered { Ok(decision) } else { self.call(op) }
            }
            _ => Ok(decision),
        }
    }
}

pub fn unstarted(command: &std::process::Command, error: &std::io::Error) -> Ended {
    terminal::tell("error", format_args!("cannot run {}: {error}", command.get_program().display()));
    Ended::unstarted(error)
}

/// With no ledger or no readable bearer, the answer is still a decision.
pub fn unheard(ask: &Ask, error: Error) -> Result<Decision> {
    if matches!(error.code, Code::Disabled | Code::ChainInvalid) { ask.unheard(error) } else { Err(error) }
}

impl Decision {
    /// An allowed action that is about to run needs no words.
    pub fn print(&self, out: Out) -> Exit {
        let (answer, allowed) = (&self.answer, self.answer.decision == Disposition::Allow);
        if let (false, Some(id), Some(level), Some(scope), Some(expiry), Some(status)) =
            (out.json, &self.grant_id, self.level, &self.scope, self.expires_at, self.grant_status)
        {
            describe::elevated(id, level, scope, expiry, status);
        }
        let human = || {
            let layers = self.layers.iter().flatten();
            let rows =
                layers.map(|it| [format!("  {}", it.layer), it.answer.decision.to_string(), it.answer.message.clone()]);
            let intent = self.intent_id.iter().map(|id| format!(", as {id}")).collect::<String>();
            let head = text::visible(format_args!(
                "{} {}{intent}: {} [{}]",
                answer.decision, self.action, answer.message, answer.reason
            ));
            format!("{head}\n{}", terminal::table(None, rows)).trim_end().to_owned()
        };
        if out.json || !out.aside || !allowed || self.layers.is_some() {
            let id = self
                .intent_id
                .as_deref()
                .or(self.proposal_id.as_deref().filter(|_| answer.decision == Disposition::Propose));
            Out { quiet: out.quiet && !out.aside, ..out }.created(self, id, human)?;
            if out.quiet && !out.aside && !out.json && !allowed {
                terminal::say(&human());
            }
        }
        if let Some(hint) = answer.hint.as_ref().filter(|_| !out.json) {
            terminal::tell("next", hint);
        }
        Ok(if allowed { 0 } else { answer.code.unwrap_or(Code::GrantDenied).exit() })
    }
}
