//! Creating a run.

use super::{refusals::log_refused_run, view::RunView};
use crate::{
    decide::chain::{Chain, MAX_DEPTH, Stage},
    host,
    model::{
        AbsolutePath, BoxRecord, Budgets, Code, Digest, Event, Explain, Mode, Result, Run, RunId,
        RunOperation, RunTerms, ShortText, State, TaskRefs,
    },
    ops::{
        Access, Operation,
        callers::{AnyBearer, check_can_work},
        context::Cx,
        logging::log,
        retention,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Creates a run under the bearer's grant, ready for a worker to take.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Create {
    pub run_id: Option<RunId>,
    /// The one folder that it may change; the grant's if left out.
    pub asset: Option<AbsolutePath>,
    /// For an asset in a linked worktree, the same folder in the main checkout.
    pub in_main: Option<AbsolutePath>,
    pub mode: Option<Mode>,
    pub supervisor_sha256: Option<Digest>,
    /// What the run is for. It is shown on the run's cards.
    pub objective: Option<ShortText>,
    /// Its command, to keep for whoever reads the log. It is not judged.
    pub command: Option<String>,
    /// The harness that its command is, such as `claude`.
    pub harness: Option<String>,
    /// What its box can read and write, as its supervisor has planned it.
    pub confined: Option<BoxRecord>,
    #[serde(flatten)]
    pub budget: Budgets,
}

impl Operation for Create {
    type Caller = AnyBearer;
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx, AnyBearer(chain): AnyBearer) -> Result<RunView> {
        let asked_for = self.run_id.clone();
        let created = self.create(cx, &chain);
        if let Err(error) = &created {
            log_refused_run(cx, &chain, RunOperation::Create, asked_for, error.code);
        }
        created
    }
}

impl Create {
    fn create(self, cx: &mut Cx, chain: &Chain) -> Result<RunView> {
        check_can_work(cx, chain)?;
        let run_id = self.choose_id(cx, chain)?;
        Code::Invalid.unless(
            self.budget.max_duration_seconds != Some(0) && self.budget.max_attempts != Some(0),
            "a run needs some time and one attempt",
            "pass --max-attempts 1",
        )?;
        Code::GrantDenied.unless(
            chain.runs.len() < MAX_DEPTH,
            format_args!("runs nest at most {MAX_DEPTH} deep"),
            "start it from a run higher up",
        )?;
        let harness = self
            .harness
            .as_deref()
            .map(str::parse::<ShortText>)
            .transpose()
            .explain(Code::Invalid, "harness", "pass a name such as claude")?;
        let text_sha256 = match &self.command {
            Some(command) => retention::keep_command(cx, command)?,
            None => None,
        };
        let terms = RunTerms {
            text_sha256,
            asset: self.choose_asset(chain)?,
            confined: record_of_box(chain, self.confined, self.supervisor_sha256.as_ref())?,
            unconfined: chain.runs.is_empty() && chain.grant.terms.is_unconfined_start(),
            in_main: self.in_main,
            mode: self.mode,
            budget: self.budget,
            within: chain.lease(),
            objective_sha256: cx.keep_note(self.objective.as_ref())?,
            harness,
            supervisor_sha256: self.supervisor_sha256,
        };
        let created = Event::RunCreated {
            run_id: run_id.clone(),
            grant_id: chain.grant.grant_id.clone(),
            principal_ref: chain.grant.principal_ref.clone(),
            terms: Box::new(terms),
        };
        log(cx, created)?;
        RunView::load(cx, &run_id)
    }

    /// The id that was asked for, else the one that the grant is pinned to, else a new one.
    fn choose_id(&self, cx: &Cx, chain: &Chain) -> Result<RunId> {
        let pinned = chain.grant.terms.pins.run_ref.as_ref();
        let run_id = match self.run_id.as_ref().or(pinned) {
            Some(run_id) => run_id.clone(),
            None => host::fresh()?,
        };
        // The grant's pin binds its outermost run. A run inside that one needs an id of its own.
        let is_outermost = chain.runs.is_empty();
        let refs = TaskRefs {
            run_ref: is_outermost.then(|| run_id.clone()),
            ..TaskRefs::default()
        };
        chain.refs_at(Stage::Preparing, &refs)?;
        Code::Conflict.unless(
            cx.tx.get::<Run>(&run_id)?.is_none(),
            format_args!("{run_id} exists already"),
            "pass another --run-id",
        )?;
        Ok(run_id)
    }

    /// The asset that was asked for, which must lie within the bearer's, or else the bearer's only one.
    fn choose_asset(&self, chain: &Chain) -> Result<Option<AbsolutePath>> {
        let own_assets = assets_of(chain);
        if let Some(asset) = &self.asset {
            let is_own = |path: &AbsolutePath| own_assets.iter().any(|own| own.encloses(path));
            Code::GrantDenied.unless(
                is_own(asset) || self.in_main.as_ref().is_some_and(is_own),
                "the run's asset is outside the bearer's",
                "pass an --asset inside it",
            )?;
            return Ok(Some(asset.clone()));
        }
        if let [only] = own_assets.as_slice() {
            return Ok(Some((*only).clone()));
        }
        Code::Invalid.unless(
            !matches!(self.mode, Some(Mode::Auto | Mode::Parallel)),
            "this mode works on exactly one asset",
            "pass one --asset",
        )?;
        Ok(None)
    }
}

/// The record of a run's box, with the hosts that its grant lists. Only a grant's own, outermost run has one.
fn record_of_box(
    chain: &Chain,
    planned: Option<BoxRecord>,
    supervisor: Option<&Digest>,
) -> Result<Option<BoxRecord>> {
    let Some(mut record) = planned else {
        return Ok(None);
    };
    let terms = &chain.grant.terms;
    let is_grants_own_run = chain.runs.is_empty()
        && supervisor.is_some()
        && supervisor == terms.supervisor_sha256.as_ref();
    let Some(confinement) = terms.confinement.as_ref().filter(|_| is_grants_own_run) else {
        return Err(Code::GrantDenied.because(
            "only the run that a grant's box was made for is confined",
            "delegation start -- COMMAND",
        ));
    };
    Code::Invalid.unless(
        record.path_bytes() <= BoxRecord::MAX_PATH_BYTES,
        format_args!(
            "a box's record has at most {} bytes of paths",
            BoxRecord::MAX_PATH_BYTES
        ),
        "count the rest in `unlisted`",
    )?;
    record.reach = confinement
        .usual_hosts
        .union(&confinement.hosts)
        .cloned()
        .collect();
    Ok(Some(record))
}

/// Where a bearer may work: in the asset of the run that it is in, or else in its grant's.
fn assets_of(chain: &Chain) -> Vec<&AbsolutePath> {
    if let Some((outer, _)) = chain.runs.first()
        && let Some(asset) = &outer.terms.asset
    {
        return vec![asset];
    }
    chain.grant.terms.assets.iter().collect()
}
