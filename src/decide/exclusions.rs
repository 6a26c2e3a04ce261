//! The exclusions layer: what is refused whatever else allows it. Letter case is ignored, as some hosts and file systems ignore it.

use super::{answer::Answer, chain::Chain, policy::Policies};
use crate::model::{
    AbsolutePath, Act, Code, DestinationPattern, Exclusion, Glob, Globs, Result, builtin, covers,
    tidy,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

/// The most matching that one request may cost, in bytes of path times the cost of each glob that is tried on them.
const MAX_WORK: usize = 256 << 20;

/// Every exclusion that binds a grant, and the folders that they start from.
#[derive(Default, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Exclusions {
    globs: BTreeSet<Exclusion>,
    /// Where a relative exclusion starts.
    assets: BTreeSet<AbsolutePath>,
    /// What HOME was when each grant of the chain was minted.
    #[serde(default)]
    homes: BTreeSet<AbsolutePath>,
}

/// Exclusions that are ready to be matched.
pub struct Excluder<'a> {
    rules: Vec<Rule<'a>>,
    /// The rules that have no `/` inside, in the order of `names`. Each matches a name at any depth.
    floating: Vec<&'a Exclusion>,
    names: Arc<Globs>,
    assets: Vec<PathBuf>,
}

/// One exclusion, read in each way that it could be meant.
struct Rule<'a> {
    written: &'a Exclusion,
    action: String,
    /// Most acts have no destination, so it is read as one only when needed.
    destination: OnceLock<Option<Subtree>>,
    /// None for an exclusion that matches a name at any depth.
    anchored: Option<Anchored>,
}

/// A path exclusion that is tried from certain folders.
struct Anchored {
    roots: Vec<PathBuf>,
    subtree: Subtree,
}

/// What a glob matches, with all that lies under a match.
struct Subtree {
    literal: PathBuf,
    /// None if the glob is plain text.
    wild: Option<Arc<Globs>>,
    /// The components before the first wildcard.
    stem: PathBuf,
    /// Wildcards can multiply the work of matching, so this grows with the square of their number.
    cost_per_byte: usize,
}

impl Exclusions {
    /// Those of each grant in the chain, and of both policies.
    pub fn of(chain: &Chain, policies: &Policies) -> Self {
        let mut all = Self::default();
        for link in chain.links() {
            let terms = &link.grant.terms;
            all.globs.extend(terms.exclusions.iter().cloned());
            all.assets.extend(terms.assets.iter().cloned());
            all.homes.extend(terms.home.clone());
        }
        for policy in policies.both() {
            all.globs.extend(policy.exclude.iter().cloned());
        }
        all
    }

    /// `~` stands for each of `caller_homes` and for each home of a mint, so a caller can add a meaning and remove none.
    pub fn compile(&self, caller_homes: &[AbsolutePath]) -> Excluder<'_> {
        let assets: Vec<PathBuf> = self.assets.iter().map(|asset| lowered(asset)).collect();
        // A caller that names no home leaves this empty, and `~` then stands for anybody's.
        let mut homes = BTreeSet::new();
        if !caller_homes.is_empty() {
            for home in caller_homes.iter().chain(&self.homes) {
                homes.insert(lowered(home));
            }
        }
        let rules: Vec<Rule> = self
            .globs
            .iter()
            .map(|written| Rule::new(written, &assets, &homes))
            .collect();
        let floating: Vec<&Exclusion> = rules
            .iter()
            .filter(|rule| rule.anchored.is_none())
            .map(|rule| rule.written)
            .collect();
        let names = Globs::of_names(
            floating
                .iter()
                .map(|written| bare_glob(&written.to_lowercase())),
        );
        Excluder {
            rules,
            floating,
            names,
            assets,
        }
    }
}

fn lowered(path: &str) -> PathBuf {
    path.to_lowercase().into()
}

/// The glob with no `./` or `/` before it, and no `/` or `/**` after it.
fn bare_glob(glob: &str) -> String {
    tidy(glob)
        .trim_start_matches('/')
        .trim_end_matches("/**")
        .to_owned()
}

impl Excluder<'_> {
    /// Refuses a request that would take too long to match, since a server answers one at a time.
    pub fn check_work(&self, acts: &[Act]) -> Result<()> {
        if !self.is_whole_for(acts) {
            return Err(Code::Invalid.because(
                "the exclusions are too many or too intricate to match",
                "use fewer wildcards",
            ));
        }
        let mut work = 0usize;
        for act in acts {
            let paths: Vec<PathBuf> = act.paths().map(|path| lowered(path)).collect();
            for rule in &self.rules {
                work = work.saturating_add(rule.cost(act, &paths));
            }
            if work > MAX_WORK {
                let cause = "the request has too many long paths to hold against these exclusions";
                return Err(Code::Invalid.because(cause, "split it"));
            }
        }
        Ok(())
    }

    /// Whether every glob could be compiled.
    fn is_whole_for(&self, acts: &[Act]) -> bool {
        let has_no_destination = acts.iter().all(|act| act.destination.is_none());
        let rule_is_whole = |rule: &Rule| {
            let as_path = rule.anchored.as_ref().map(|anchored| &anchored.subtree);
            as_path.is_none_or(Subtree::is_whole)
                && (has_no_destination || rule.as_destination().is_none_or(Subtree::is_whole))
        };
        self.names.is_whole() && self.rules.iter().all(rule_is_whole)
    }

    /// The exclusions' answer about one act.
    pub fn answer(&self, act: &Act) -> Answer {
        if let Some((what, exclusion)) = self.first_match(act) {
            let cause = format_args!("{what} is, or holds, what `{exclusion}` excludes");
            let hint = "see whose it is with `delegation status` and `delegation policy show`";
            return Answer::deny("excluded", Code::GrantDenied.because(cause, hint));
        }
        if act.unexamined && act.path.is_none() {
            let cause =
                "the working directory cannot be judged: its name is not UTF-8, or is too long";
            let refusal =
                Code::GrantDenied.because(cause, "rename the folder, or work from another");
            return Answer::deny("outside_asset", refusal);
        }
        if act.unexamined {
            return Answer::propose("part of the command is too large or too odd to examine");
        }
        Answer::allow("no exclusion matches")
    }

    /// The act's action, destination or path that is excluded, and the exclusion.
    fn first_match<'b>(&self, act: &'b Act) -> Option<(&'b str, &Exclusion)> {
        if let Some(exclusion) = self.of_action(&act.action) {
            return Some((&act.action, exclusion));
        }
        if let Some(destination) = &act.destination
            && let Some(exclusion) = self.of_destination(destination)
        {
            return Some((destination, exclusion));
        }
        for path in act.paths() {
            if let Some(exclusion) = self.of_path(path) {
                return Some((path, exclusion));
            }
            if act.recursive
                && let Some(exclusion) = self.spelled_out_under(path)
            {
                return Some((path, exclusion));
            }
        }
        None
    }

    /// The exclusion that names this action, if one does.
    pub fn of_action(&self, action: &str) -> Option<&Exclusion> {
        let action = action.to_lowercase();
        self.rules
            .iter()
            .find(|rule| covers(&rule.action, &action))
            .map(|rule| rule.written)
    }

    fn of_destination(&self, destination: &str) -> Option<&Exclusion> {
        let destination = destination.to_lowercase();
        let host = destination.split([':', '/']).next().unwrap_or_default();
        let matches = |subtree: &Subtree| {
            subtree.contains(destination.as_ref()) || subtree.contains(host.as_ref())
        };
        self.rules
            .iter()
            .find(|rule| rule.as_destination().is_some_and(matches))
            .map(|rule| rule.written)
    }

    /// The exclusion that matches this path or a folder above it, if one does.
    pub fn of_path(&self, path: &str) -> Option<&Exclusion> {
        let path = lowered(path);
        // The folders above an asset are not the agent's doing, so their names do not count.
        let from_each_asset = self
            .assets
            .iter()
            .filter_map(|asset| path.strip_prefix(asset).ok());
        let below_assets = from_each_asset
            .max_by_key(|rest| rest.as_os_str().len())
            .unwrap_or(&path);
        let by_name = below_assets
            .iter()
            .find_map(|name| self.of_name(name.as_ref()));
        by_name.or_else(|| self.anchored_at(&path))
    }

    fn of_name(&self, name: &Path) -> Option<&Exclusion> {
        self.floating.get(self.names.first_match(name)?).copied()
    }

    fn anchored_at(&self, path: &Path) -> Option<&Exclusion> {
        let matches = |anchored: &Anchored| {
            anchored
                .relative(path)
                .any(|rest| anchored.subtree.contains(rest))
        };
        self.rules
            .iter()
            .find(|rule| rule.anchored.as_ref().is_some_and(matches))
            .map(|rule| rule.written)
    }

    /// An exclusion whose own spelling puts it under `folder`, whether or not anything is there.
    fn spelled_out_under(&self, folder: &str) -> Option<&Exclusion> {
        let folder = lowered(folder);
        let lies_under = |anchored: &Anchored| {
            anchored
                .starts()
                .any(|start| start != folder && start.starts_with(&folder))
        };
        let mut paths = self.rules.iter().filter(|rule| rule.is_plainly_a_path());
        paths
            .find(|rule| rule.anchored.as_ref().is_some_and(lies_under))
            .map(|rule| rule.written)
    }

    /// Whether only a look at the files can tell if something under `folder` is excluded.
    pub fn needs_search(&self, folder: &str) -> bool {
        let folder = lowered(folder);
        let may_match_there = |anchored: &Anchored| {
            let is_wild = anchored.subtree.wild.is_some();
            anchored
                .starts()
                .any(|start| start.starts_with(&folder) || (is_wild && folder.starts_with(start)))
        };
        // An exclusion such as `git.push` could be a file's name, but is not worth a search.
        let has_file_name = self.floating.iter().any(|name| builtin(name).is_none());
        let mut anchored = self.rules.iter().filter_map(|rule| rule.anchored.as_ref());
        has_file_name || anchored.any(may_match_there)
    }

    /// Whether a file that a search has come to is excluded. The search has passed each folder above it already.
    pub fn excludes_found(&self, path: &str) -> bool {
        let lower = lowered(path);
        let name_matches = lower
            .file_name()
            .is_some_and(|name| self.of_name(name.as_ref()).is_some());
        (name_matches && self.of_path(path).is_some()) || self.anchored_at(&lower).is_some()
    }
}

impl<'a> Rule<'a> {
    fn new(written: &'a Exclusion, assets: &[PathBuf], homes: &BTreeSet<PathBuf>) -> Self {
        let lower = written.to_lowercase();
        Self {
            written,
            destination: OnceLock::new(),
            anchored: Anchored::new(&lower, assets, homes),
            action: lower,
        }
    }

    fn as_destination(&self) -> Option<&Subtree> {
        let read = || {
            let lower = self.written.to_lowercase();
            let pattern: DestinationPattern = lower.trim_end_matches("/**").parse().ok()?;
            Some(Subtree::new(&pattern))
        };
        self.destination.get_or_init(read).as_ref()
    }

    /// A first name with a dot in it may be an action's or a host's, so it lies nowhere until a search finds it.
    fn is_plainly_a_path(&self) -> bool {
        let first = self.written.split(['/', ':']).next().unwrap_or_default();
        self.written.contains('/') && !first.trim_start_matches('.').contains('.')
    }

    fn cost(&self, act: &Act, lowered_paths: &[PathBuf]) -> usize {
        let mut cost = 0;
        if let Some(destination) = &act.destination
            && let Some(subtree) = self.as_destination()
        {
            cost += subtree.cost_per_byte * destination.len();
        }
        if let Some(anchored) = &self.anchored {
            for rest in lowered_paths
                .iter()
                .flat_map(|path| anchored.relative(path))
            {
                cost += anchored.subtree.cost_per_byte * rest.as_os_str().len();
            }
        }
        cost
    }
}

impl Anchored {
    /// None for one name, such as `.env`, which matches at any depth.
    fn new(glob: &str, assets: &[PathBuf], homes: &BTreeSet<PathBuf>) -> Option<Self> {
        let in_home = if glob == "~" {
            Some("")
        } else {
            glob.strip_prefix("~/")
        };
        let top = vec![PathBuf::from("/")];
        let is_absolute = glob.starts_with('/') || glob.starts_with("**/");
        let is_one_name = !glob.trim_end_matches('/').contains('/')
            && !glob.starts_with('~')
            && !bare_glob(glob).is_empty();
        let (roots, relative) = match in_home {
            // With no word of whose home is meant, anybody's is.
            Some(rest) if homes.is_empty() => (top, format!("**/{rest}")),
            Some(rest) => (homes.iter().cloned().collect(), rest.to_owned()),
            None if is_absolute => (top, glob.to_owned()),
            None if is_one_name => return None,
            None => (assets.to_vec(), glob.to_owned()),
        };
        Some(Self {
            roots,
            subtree: Subtree::new(&bare_glob(&relative)),
        })
    }

    /// The path from each root that it lies under.
    fn relative<'p>(&self, path: &'p Path) -> impl Iterator<Item = &'p Path> {
        self.roots
            .iter()
            .filter_map(move |root| path.strip_prefix(root).ok())
    }

    /// The folders, as far as they are spelled out, under which its matches lie.
    fn starts(&self) -> impl Iterator<Item = PathBuf> {
        self.roots.iter().map(|root| root.join(&self.subtree.stem))
    }
}

impl Subtree {
    fn new(glob: &str) -> Self {
        let wildcards = glob.replace("**", "*").matches(Glob::WILDCARDS).count();
        Self {
            literal: glob.into(),
            wild: (wildcards > 0).then(|| Globs::of_paths([glob.to_owned(), format!("{glob}/**")])),
            stem: Glob::stem_of(glob),
            cost_per_byte: wildcards * wildcards,
        }
    }

    fn is_whole(&self) -> bool {
        self.wild.as_deref().is_none_or(Globs::is_whole)
    }

    fn contains(&self, path: &Path) -> bool {
        path.starts_with(&self.literal)
            || self
                .wild
                .as_ref()
                .is_some_and(|globs| globs.any_match(path))
    }
}
