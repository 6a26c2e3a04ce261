//! Turning flags and a command into a request, as this machine resolves them, and asking it.

use super::{session::Session, terminal};
use crate::{
    classify::{Setting, classify, guard, guard_configured},
    host::{child::Ended, machine::ThisMachine, paths},
    model::{
        AbsolutePath, Act, ActionId, Class, Code, CommandPattern, ContextKey, Destination,
        Disposition, Error, IntentId, Outcome, Result, ShortText, Span, TaskRefs, TraceId, Usd,
        builtin, text,
    },
    ops::{
        actions::{ActionRequest, Begin, Briefing, Check, Decision, GetBriefing},
        outcomes::Finish,
    },
};
use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

#[derive(Default, clap::Args, serde::Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Asking {
    /// What it does, such as git.push, beside what is found in the command
    #[arg(long, value_name = "ID", required_unless_present = "command")]
    action: Option<ActionId>,
    /// The path that it acts on [default: this folder]
    #[arg(long, value_name = "PATH")]
    asset: Option<PathBuf>,
    /// Where it sends something, such as github.com/acme/site
    #[arg(long)]
    destination: Option<Destination>,
    /// A value for the policy's conditions
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    #[serde(deserialize_with = "pairs")]
    #[schemars(with = "BTreeMap<ContextKey, ShortText>")]
    context: Vec<(ContextKey, ShortText)>,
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
    #[serde(flatten)]
    refs: TaskRefs,
}

fn pairs<'de, D: serde::Deserializer<'de>>(
    object: D,
) -> Result<Vec<(ContextKey, ShortText)>, D::Error> {
    <BTreeMap<_, _> as serde::Deserialize>::deserialize(object).map(Vec::from_iter)
}

fn pair(text: &str) -> Result<(ContextKey, ShortText), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.parse()?, value.parse()?))
}

/// The words as a line that a shell would read back as them.
pub fn line(words: &[OsString]) -> Result<String> {
    let word = |word: &OsString| word.to_str().map(|word| text::quoted(word).into_owned());
    let words: Option<Vec<_>> = words.iter().map(word).collect();
    let cause = "the command is not UTF-8, so nobody could be shown it";
    Ok(words
        .ok_or_else(|| Code::Invalid.because(cause, "put it in a script"))?
        .join(" "))
}

/// For a command that another program will run, a single word is a whole shell line.
pub fn shell_line(words: &[OsString]) -> Result<String> {
    match words {
        [whole] => whole
            .to_str()
            .map_or_else(|| line(words), |whole| Ok(whole.into())),
        _ => line(words),
    }
}

impl Asking {
    pub fn ask(self, session: &mut Session, line: String) -> Result<ActionRequest> {
        let Self {
            action,
            asset,
            destination,
            context: pairs,
            cost_usd,
            trace_id,
            explain,
            refs,
        } = self;
        let context: BTreeMap<_, _> = pairs.iter().cloned().collect();
        Code::Invalid.unless(
            context.len() == pairs.len(),
            "--context gives one key twice",
            "give each once",
        )?;
        let here = paths::working_directory()?;
        let (mut acts, briefing) = if line.is_empty() {
            (Vec::new(), None)
        } else {
            session.acts_in(&line, &here)?
        };
        let destination = destination.map(paths::followed);
        if let Some(action) = &action {
            // A script's own steps toward no particular place are how it carries out the declared action.
            acts.retain(|act| {
                !(act.in_script && act.action == *action && names_no_destination(act))
            });
        }
        for act in acts.iter_mut().filter(|act| names_no_destination(act)) {
            act.destination.clone_from(&destination);
        }
        // A declared action that was also found is not counted twice, and what was found about it holds.
        let is_declared = |act: &Act| {
            Some(&act.action) == action.as_ref()
                && (is_outward(act) || (asset.is_none() && !act.in_script))
        };
        match &action {
            Some(action) if !acts.iter().any(is_declared) => {
                let program = acts.first().and_then(|act| act.program.clone());
                let declared = Act {
                    destination,
                    program,
                    ..Act::new(action.clone())
                };
                acts.insert(
                    0,
                    paths::locate(declared, &here.join(asset.unwrap_or_default()))?,
                );
            }
            None if asset.is_some() => {
                return Err(Code::Invalid.because(
                    "--asset is the path of an --action",
                    "leave it out, or pass both",
                ));
            }
            _ => {}
        }
        let acts = guard_configured(
            guard(acts, &session.own_paths()),
            &ThisMachine::default(),
            &here,
        );
        // Its path may have made the declared action a graver one, which is then all that there is to judge.
        let action = action.filter(|action| acts.iter().any(|act| act.action == *action));
        let command = Some(line).filter(|line| !line.is_empty());
        let ask = ActionRequest {
            action,
            acts,
            command,
            context,
            cost_usd,
            trace_id,
            explain,
            refs,
            ..ActionRequest::default()
        };
        session.survey(ask, briefing)
    }
}

fn is_outward(act: &Act) -> bool {
    builtin(&act.action).is_none_or(|known| known.class == Class::Outward)
}

/// Whether `--destination` may say where this act goes. It may not where the command chooses, even if that cannot be told.
fn names_no_destination(act: &Act) -> bool {
    is_outward(act) && act.destination.is_none() && !act.destination_unknown
}

impl Session {
    /// Adds what only this machine knows: its home, and any excluded file that a recursive action would reach.
    /// A briefing is asked for only if one is needed and the caller has none.
    pub fn survey(
        &mut self,
        mut ask: ActionRequest,
        briefing: Option<Briefing>,
    ) -> Result<ActionRequest> {
        ask.home = paths::caller_home();
        ask.account_home = paths::account_home().filter(|home| Some(home) != ask.home.as_ref());
        let recursive: Vec<_> = ask
            .acts
            .iter()
            .filter(|act| act.recursive)
            .cloned()
            .collect();
        if recursive.is_empty() {
            return Ok(ask);
        }
        let briefing = briefing.map_or_else(|| self.brief(), Ok)?;
        let homes: Vec<_> = ask.home.iter().chain(&ask.account_home).cloned().collect();
        let excluder = briefing.exclusions.compile(&homes);
        let mut searched: Vec<&AbsolutePath> = Vec::new();
        for act in &recursive {
            let Some(folder) = act
                .path
                .as_ref()
                .filter(|_| act.paths().any(|name| excluder.needs_search(name)))
            else {
                continue;
            };
            if searched.iter().any(|above| above.encloses(folder)) {
                continue;
            }
            searched.push(folder);
            // One excluded file refuses the whole request, so the first is enough.
            if let Some(found) = paths::search(act, folder, |path| excluder.excludes_found(path))? {
                ask.acts.push(found);
                break;
            }
        }
        Ok(ask)
    }

    /// The actions on a line, with the commands that the org has taught, and the briefing to pass to `survey`.
    pub fn acts_in(&mut self, line: &str, cwd: &Path) -> Result<(Vec<Act>, Option<Briefing>)> {
        let briefing = self.brief()?;
        Ok((
            self.classify(line, cwd, &briefing.commands)?,
            Some(briefing),
        ))
    }

    /// Where there is no ledger or no good bearer, the decision will meet the same refusal, and log it.
    fn brief(&mut self) -> Result<Briefing> {
        match self.call(GetBriefing {}) {
            Err(error) if error.code.is_refusal() || error.code == Code::Disabled => {
                Ok(Briefing::default())
            }
            briefing => briefing,
        }
    }

    /// The home, and the key wherever it is.
    pub fn own_paths(&self) -> Vec<AbsolutePath> {
        let key = Some(&self.key_path).filter(|key| !key.starts_with(&self.home.root));
        let key = key.and_then(|key| paths::resolve(&std::path::absolute(key).ok()?).ok());
        self.home.own_paths().iter().cloned().chain(key).collect()
    }

    pub fn classify(
        &self,
        line: &str,
        cwd: &Path,
        taught: &BTreeMap<CommandPattern, ActionId>,
    ) -> Result<Vec<Act>> {
        let (home, own) = (std::env::home_dir(), self.own_paths());
        classify(
            line,
            &Setting {
                machine: &ThisMachine::default(),
                cwd,
                home: home.as_deref(),
                own: &own,
                taught,
            },
        )
    }

    /// Records how a command ended, or that it never started. Its status stands whether or not this succeeds.
    pub fn finish(&mut self, intent_id: IntentId, class: Class, ended: Option<Ended>) {
        let (outcome, exit_status) = (
            ended.map_or(Outcome::Failed, |ended| ended.ending(class)),
            ended.map(|it| it.status),
        );
        if let Err(error) = self.call(Finish {
            intent_id: intent_id.clone(),
            outcome,
            exit_status,
        }) {
            terminal::tell(
                "warning",
                format_args!("the command's end was not recorded: {error}"),
            );
            terminal::tell(
                "next",
                format_args!("delegation action finish {intent_id} --outcome {outcome}"),
            );
        }
    }

    pub fn check(&mut self, ask: ActionRequest) -> Result<Decision> {
        self.call(Check(ask.clone()))
            .or_else(|error| unheard(&ask, error))
    }

    /// Begins an action. If it has to be approved, waits that long and asks once more.
    pub fn begin(&mut self, op: Begin, wait: Option<Span>) -> Result<Decision> {
        let decision = self
            .call(op.clone())
            .or_else(|error| unheard(&op.request, error))?;
        match (wait, &decision.proposal_id) {
            (Some(wait), Some(id)) if decision.answer.decision == Disposition::Propose => {
                if self.await_answer(id, wait)?.awaits_answer() {
                    Ok(decision)
                } else {
                    self.call(op)
                }
            }
            _ => Ok(decision),
        }
    }
}

pub fn unstarted(command: &std::process::Command, error: &std::io::Error) -> Ended {
    terminal::tell(
        "error",
        format_args!("cannot run {}: {error}", command.get_program().display()),
    );
    Ended::unstarted(error)
}

/// With no ledger or no readable bearer, the answer is still a decision.
fn unheard(ask: &ActionRequest, error: Error) -> Result<Decision> {
    if matches!(
        error.code,
        Code::Disabled | Code::ChainInvalid | Code::KillSwitch
    ) {
        ask.unheard(error)
    } else {
        Err(error)
    }
}
