//! What a caller says about a command with flags. It adds to what is found in the command, and hides none of it.

use crate::{
    host::{paths, view::View},
    model::{
        Act, ActionId, Class, Code, ContextKey, Destination, Result, ShortText, TaskRefs, TraceId,
        Usd, builtin,
    },
    ops::actions::ActionRequest,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

// The flags of `check`, `exec` and `action begin`. A doc comment here would replace those commands' help.
#[derive(Default, clap::Args, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Declaration {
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
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_pair)]
    #[serde(serialize_with = "write_pairs", deserialize_with = "read_pairs")]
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

fn read_pairs<'de, D: serde::Deserializer<'de>>(
    object: D,
) -> Result<Vec<(ContextKey, ShortText)>, D::Error> {
    BTreeMap::deserialize(object).map(Vec::from_iter)
}

fn write_pairs<S: serde::Serializer>(
    pairs: &[(ContextKey, ShortText)],
    object: S,
) -> Result<S::Ok, S::Error> {
    if BTreeMap::from_iter(pairs.iter().cloned()).len() != pairs.len() {
        return Err(serde::ser::Error::custom("--context gives one key twice"));
    }
    object.collect_map(pairs.iter().cloned())
}

fn parse_pair(text: &str) -> Result<(ContextKey, ShortText), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.parse()?, value.parse()?))
}

impl Declaration {
    /// Whether resolving it with this line takes the org's commands or the grant's exclusions.
    pub fn needs_briefing(&self, line: &str) -> bool {
        !line.is_empty()
            || self
                .action
                .clone()
                .is_some_and(|action| Act::new(action).recursive)
    }

    /// The acts that were found in a command which runs in `folder`, with the declared action among them.
    pub(super) fn add_to(
        &self,
        mut acts: Vec<Act>,
        folder: &Path,
        view: &View,
    ) -> Result<Vec<Act>> {
        let destination = self.destination.clone().map(paths::followed);
        // A script's own steps toward no particular place are how it carries out the declared action.
        acts.retain(|act| !(act.in_script && self.names(act) && leaves_destination_open(act)));
        for act in acts.iter_mut().filter(|act| leaves_destination_open(act)) {
            act.destination.clone_from(&destination);
        }

        let Some(action) = &self.action else {
            if self.asset.is_some() {
                return Err(Code::Invalid.because(
                    "--asset is the path of an --action",
                    "leave it out, or pass both",
                ));
            }
            return Ok(acts);
        };
        if !acts.iter().any(|act| self.was_found_as(act)) {
            let declared = Act {
                destination,
                program: acts.first().and_then(|act| act.program.clone()),
                ..Act::new(action.clone())
            };
            let path = folder.join(self.asset.clone().unwrap_or_default());
            acts.insert(0, view.locate(declared, &path)?);
        }
        Ok(acts)
    }

    fn names(&self, act: &Act) -> bool {
        self.action.as_ref() == Some(&act.action)
    }

    /// A declared action that was also found is not counted twice, and what was found about it holds.
    fn was_found_as(&self, act: &Act) -> bool {
        self.names(act) && (is_outward(act) || (self.asset.is_none() && !act.in_script))
    }

    /// The request for these acts, with the rest of the flags.
    pub(super) fn into_request(self, acts: Vec<Act>) -> Result<ActionRequest> {
        let context: BTreeMap<_, _> = self.context.iter().cloned().collect();
        if context.len() != self.context.len() {
            return Err(Code::Invalid.because("--context gives one key twice", "give each once"));
        }
        // Its path may have made the declared action a graver one, which is then all that there is to judge.
        let is_still_there = acts.iter().any(|act| self.names(act));
        Ok(ActionRequest {
            action: self.action.filter(|_| is_still_there),
            acts,
            context,
            cost_usd: self.cost_usd,
            trace_id: self.trace_id,
            explain: self.explain,
            refs: self.refs,
            ..ActionRequest::default()
        })
    }
}

/// An action that is not built in counts as outward, since only the ledger knows the org's own.
fn is_outward(act: &Act) -> bool {
    builtin(&act.action).is_none_or(|known| known.class == Class::Outward)
}

/// Whether `--destination` may say where this act goes. It may not where the command chooses, even if that cannot be told.
fn leaves_destination_open(act: &Act) -> bool {
    is_outward(act) && act.destination.is_none() && !act.destination_unknown
}
