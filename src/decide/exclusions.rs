//! What is refused whatever else allows it. Letter case is ignored, as some hosts and file systems ignore it.

use super::{answer::Answer, chain::Chain, policy::Policies};
use crate::model::*;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Every exclusion that binds a grant, and the assets that relative ones start from.
#[derive(Default, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Exclusions {
    globs: Vec<Exclusion>,
    assets: Vec<AbsolutePath>,
}

pub struct Excluder<'a> {
    rules: Vec<Rule<'a>>,
    assets: &'a [AbsolutePath],
}

struct Rule<'a> {
    written: &'a Exclusion,
    /// With no `./` before it, or `/` or `/**` after it.
    glob: Glob,
    /// The folders that it is tried from.
    roots: Vec<PathBuf>,
    /// With no `/` inside, it matches a name at any depth.
    floats: bool,
    destination: Option<Glob>,
}

impl Exclusions {
    pub fn of(chain: &Chain, policies: &Policies) -> Self {
        let terms = || chain.links().map(|link| &link.grant.terms);
        let policy = policies.both().flat_map(|policy| &policy.exclude);
        Self {
            globs: terms().flat_map(|terms| &terms.exclusions).chain(policy).cloned().collect(),
            assets: terms().flat_map(|terms| &terms.assets).cloned().collect(),
        }
    }

    pub fn compile(&self, home: Option<&AbsolutePath>) -> Excluder<'_> {
        let rule = |written: &'_ Exclusion| {
            let lower = written.to_lowercase();
            let floats = !lower.trim_end_matches('/').contains('/') && !lower.starts_with(['/', '~']);
            let (roots, relative) = match (lower.strip_prefix("~/").or((lower == "~").then_some("")), home) {
                (Some(rest), Some(home)) => (vec![lowered(home)], rest.to_owned()),
                // With no word of whose home is meant, anybody's is.
                (Some(rest), None) => (vec!["/".into()], format!("**/{rest}")),
                _ if lower.starts_with('/') || lower.starts_with("**/") => (vec!["/".into()], lower.clone()),
                _ => (self.assets.iter().map(lowered).collect(), lower.clone()),
            };
            let glob = Glob::new(tidy(&relative).trim_start_matches('/').trim_end_matches("/**"));
            let destination = lower.trim_end_matches("/**").parse::<DestinationPattern>().ok();
            (glob, roots, floats, destination.map(|pattern| Glob::new(&pattern)))
        };
        let rules = self.globs.iter().map(|written| {
            let (glob, roots, floats, destination) = rule(written);
            Rule { written, glob, roots, floats, destination }
        });
        Excluder { rules: rules.collect(), assets: &self.assets }
    }
}

fn lowered(path: &AbsolutePath) -> PathBuf {
    path.to_lowercase().into()
}

impl Excluder<'_> {
    pub fn answer(&self, act: &Act) -> Answer {
        let paths = || act.path.iter().chain(&act.spelled).chain(&act.in_main);
        let hit = self.rules.iter().find_map(|rule| {
            let action = covers(&rule.written.to_lowercase(), &act.action.to_lowercase()).then_some(&*act.action);
            let destination = act.destination.as_deref().filter(|destination| rule.names(destination));
            let path = || paths().find(|path| self.covers(rule, path) || (act.recursive && rule.lies_under(path)));
            Some((action.or(destination).or_else(|| path().map(|path| &**path))?, rule.written))
        });
        match hit {
            None => Answer::allow("no exclusion matches"),
            Some((what, written)) => {
                let cause = format_args!("{what} is, or holds, what `{written}` excludes");
                Answer::deny(
                    "excluded",
                    Code::GrantDenied
                        .because(cause, "see whose it is with `delegation status` and `delegation policy show`"),
                )
            }
        }
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.rules.iter().any(|rule| self.covers(rule, path))
    }

    /// Whether only a look at the files can tell if something under `folder` is excluded.
    pub fn needs_search(&self, folder: &str) -> bool {
        let folder = PathBuf::from(folder.to_lowercase());
        let open = |rule: &Rule| {
            rule.starts().any(|start| start.starts_with(&folder) || (rule.glob.is_wild() && folder.starts_with(start)))
        };
        self.rules.iter().any(|rule| (rule.floats && builtin(rule.written).is_none()) || open(rule))
    }

    /// A match covers all that lies under it.
    fn covers(&self, rule: &Rule, path: &str) -> bool {
        let path = PathBuf::from(path.to_lowercase());
        let from = |root: &Path| path.strip_prefix(root).ok();
        let anchored = rule.roots.iter().filter_map(|root| from(root)).flat_map(Path::ancestors);
        // The folders above an asset are not the agent's doing, so their names do not count.
        let below =
            self.assets.iter().filter_map(|asset| from(&lowered(asset))).max_by_key(|rest| rest.as_os_str().len());
        let names = below.unwrap_or(&path).iter().map(Path::new).filter(|_| rule.floats);
        anchored.chain(names).any(|candidate| rule.glob.matches(candidate))
    }
}

impl Rule<'_> {
    fn names(&self, destination: &str) -> bool {
        let lower = destination.to_lowercase();
        let host = lower.split([':', '/']).next().map(Path::new);
        let mut places = Path::new(&lower).ancestors().chain(host);
        self.destination.as_ref().is_some_and(|glob| places.any(|place| glob.matches(place)))
    }

    /// The folders, as far as they are spelled out, under which its matches lie.
    fn starts(&self) -> impl Iterator<Item = PathBuf> {
        self.roots.iter().map(|root| root.join(self.glob.stem()))
    }

    /// A relative name with a dot may be an action's or a host's, so it lies nowhere until a search finds it.
    fn lies_under(&self, folder: &AbsolutePath) -> bool {
        let folder = lowered(folder);
        let first = self.written.split(['/', ':']).next().unwrap_or_default();
        let is_path = self.written.contains('/') && !first.trim_start_matches('.').contains('.');
        is_path && self.starts().any(|start| start != folder && start.starts_with(&folder))
    }
}
