//! The table that `policy test` runs: requests, each with the decision that is expected.
//!
//! A case is resolved on an imaginary machine that has no files, so that a table gives the same result everywhere.

use super::{
    declaration::Declaration,
    resolver::{Resolver, Surroundings},
};
use crate::{
    decide::{policy::Policies, verdict::Verdict},
    host::{self, toml_text, view::View},
    model::{
        ActionId, ActionPattern, AgentKind, Code, ContextKey, Destination, DestinationPattern,
        Disposition, Error, Level, Result, ShortText, Time, Usd, declarations_of,
    },
    ops::actions::{ActionRequest, Briefing, Trial},
};
use serde::Deserialize;
use serde_json::json;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

const PROJECT: &str = "/home/user/project";
const HOME: &str = "/home/user";
const OWN_FILES: &str = "/home/user/.local/share/delegation";
/// A Monday at noon.
const USUAL_TIME: &str = "2030-01-07T12:00:00Z";
const FORM: &str = "`delegation policy test --help` shows the form";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default)]
    cases: Vec<PolicyCase>,
}

/// One row of the table. `docs/policy.md` describes each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PolicyCase {
    name: Option<String>,
    pub expect: Disposition,
    pub reason: Option<String>,

    command: Option<String>,
    action: Option<ActionId>,
    path: Option<PathBuf>,
    destination: Option<Destination>,
    #[serde(default)]
    context: BTreeMap<ContextKey, ShortText>,
    cost_usd: Option<Usd>,

    level: Option<Level>,
    grant_actions: Option<Vec<ActionPattern>>,
    grant_destinations: Option<Vec<DestinationPattern>>,
    agent_kind: Option<AgentKind>,
    at: Option<Time>,
    #[serde(default)]
    spent_today_usd: Usd,
}

/// The cases in a file. A table with none is refused, since it would pass whatever the policy said.
pub fn read(path: &Path) -> Result<Vec<PolicyCase>> {
    let name = path.display().to_string();
    let table: Table = toml_text::parse(&host::read_text(path)?, &name, Some(FORM))?;
    let cause = format_args!("{name} has no [[cases]]");
    Code::Invalid.unless(!table.cases.is_empty(), cause, FORM)?;
    Ok(table.cases)
}

impl PolicyCase {
    /// A command line, under a grant of the usual level. Nothing is expected of it.
    pub fn of_command(line: &str, agent_kind: AgentKind, at: Time) -> Result<Self> {
        let case =
            json!({ "expect": "allow", "command": line, "agent_kind": agent_kind, "at": at });
        Ok(serde_json::from_value(case)?)
    }

    /// The same for an action. Where a cost has to be declared, it has a small one.
    pub fn of_action(
        action: &ActionId,
        policies: &Policies,
        agent_kind: AgentKind,
        at: Time,
    ) -> Result<Self> {
        let mut declared = policies
            .org
            .iter()
            .flat_map(|org| declarations_of(&org.actions, action));
        let needs_cost = &**action == "money.spend" || declared.any(|entry| entry.needs_cost);
        let case = json!({
            "expect": "allow", "action": action, "cost_usd": needs_cost.then_some("0.01"), "agent_kind": agent_kind, "at": at,
        });
        Ok(serde_json::from_value(case)?)
    }

    /// Its name, or else what it asks for.
    pub fn title(&self) -> &str {
        let named = self.name.as_deref().or(self.command.as_deref());
        named.or(self.action.as_deref()).unwrap_or_default()
    }

    /// What the policies decide about it.
    pub fn judge(&self, policies: &Policies) -> Result<Verdict> {
        let request = self.request(policies)?;
        let level = self.level.unwrap_or(policies.limits().default_level());
        let (actions, destinations) = self.named_by_grant(level, &request)?;
        let trial = Trial {
            policies: policies.clone(),
            at: match self.at {
                Some(at) => at,
                None => USUAL_TIME.parse().map_err(Error::damaged)?,
            },
            spent_today: self.spent_today_usd,
            agent_kind: self.agent_kind.unwrap_or(AgentKind::UserOwned),
            level,
            asset: PROJECT.parse().map_err(Error::damaged)?,
            actions,
            destinations,
        };
        trial.judge(&request)
    }

    fn request(&self, policies: &Policies) -> Result<ActionRequest> {
        let line = self.command.clone().unwrap_or_default();
        Code::Invalid.unless(
            self.action.is_some() || !line.trim().is_empty(),
            "it has neither an action nor a command",
            FORM,
        )?;
        Code::Invalid.unless(
            self.path.is_none() || self.action.is_some(),
            "`path` is the path of an `action`, and it has none",
            "put the path in the command",
        )?;
        let path = self.path.as_ref().map(|path| match path.strip_prefix("~") {
            Ok(rest) => Path::new(HOME).join(rest),
            Err(_) => path.clone(),
        });
        let declaration: Declaration = serde_json::from_value(json!({
            "action": self.action, "asset": path, "destination": self.destination,
            "context": self.context, "cost_usd": self.cost_usd,
        }))?;
        let commands = policies.org.iter().flat_map(|org| org.commands.clone());
        let resolver = Resolver {
            surroundings: Surroundings::imagined(PROJECT.into(), HOME.into()),
            own_paths: vec![OWN_FILES.parse().map_err(Error::damaged)?],
            briefing: Briefing {
                commands: commands.collect(),
                ..Briefing::default()
            },
            view: View::imaginary(),
        };
        Ok(ActionRequest {
            home: Some(HOME.parse().map_err(Error::damaged)?),
            account_home: None,
            ..resolver.command(declaration, line)?
        })
    }

    /// Unless the case says otherwise, an elevated grant names all that the request does, so that the policy decides.
    fn named_by_grant(
        &self,
        level: Level,
        request: &ActionRequest,
    ) -> Result<(Vec<ActionPattern>, Vec<DestinationPattern>)> {
        if !level.is_elevated() {
            Code::Invalid.unless(
                self.grant_actions.is_none() && self.grant_destinations.is_none(),
                format_args!("a grant of level {level} names no actions or destinations"),
                "set level = \"scoped\"",
            )?;
            return Ok((Vec::new(), Vec::new()));
        }
        let acts = || request.acts.iter();
        let actions = self
            .grant_actions
            .clone()
            .unwrap_or_else(|| acts().filter_map(|act| act.action.parse().ok()).collect());
        let destinations = self.grant_destinations.clone().unwrap_or_else(|| {
            let each = acts().filter_map(|act| act.destination.as_ref());
            each.filter_map(|place| place.parse().ok()).collect()
        });
        Ok((actions, destinations))
    }
}
