//! Gathering all that a decision depends on.

use super::request::ActionRequest;
use crate::{
    decide::{chain::Chain, containment, gate::Gate, limits, policy::Policies, verdict::Facts},
    host,
    model::{
        AbsolutePath, Code, Digest, Error, IdempotencyKey, Request, Result, Secret, ShortText,
        State, TaskRefs, TraceId, Usd,
    },
    ops::context::Cx,
};

/// One request, resolved, with the facts that it is decided on.
pub struct Case {
    pub request: Request,
    pub facts: Facts,
    pub trace_id: TraceId,
    /// Stands for the request's idempotency key, which is its principal's alone.
    pub once_sha256: Option<Digest>,
    /// The digest of the command, once that has been kept.
    pub text_sha256: Option<Digest>,
    /// The digest of the harness's id for the call, if it came through a hook.
    pub call_sha256: Option<Digest>,
    /// Whether the caller wants each layer's answer.
    pub explain: bool,
}

impl Case {
    /// Resolves the request, and reads the policies and the key's earlier use from the ledger.
    pub fn resolve(
        cx: &Cx,
        asked: &ActionRequest,
        bearer: Result<Chain>,
        idempotency_key: Option<&ShortText>,
    ) -> Result<Self> {
        let bearer = match bearer {
            Ok(chain) => Ok(chain.in_named_run(cx.tx, &asked.refs)?),
            Err(missing) => Err(missing),
        };
        let mut case = Self::without_policies(asked, cx.gate, bearer, cx.home.own_paths())?;
        if let Some(chain) = case.bearer() {
            Code::Invalid.unless(
                !asked.describes_a_push() || is_supervisor(chain, asked.supervisor.as_ref()),
                "only the grant's supervisor gives a push's object ids or its preview",
                "leave out old, new and push_preview",
            )?;
        }
        let principal = case.bearer().map(|chain| chain.grant.principal_ref.clone());
        case.facts.policies = Policies::load(cx.tx, principal.as_ref())?;
        if let Some(principal) = &principal
            && case.request.cost_usd.is_some()
        {
            case.facts.spent_today = limits::spent_on_day(cx.tx, principal, cx.now)?;
        }
        if let Some(key) = idempotency_key {
            let digest = Digest::of_json(&(&principal, key))?;
            let first_use = cx.tx.get::<IdempotencyKey>(&digest)?;
            case.facts.duplicate_of = first_use.map(|used| used.intent_id.clone());
            case.once_sha256 = Some(digest);
        }
        Ok(case)
    }

    /// The case of a caller who may learn nothing of the ledger. With no policy, nothing can be allowed.
    pub fn without_policies(
        asked: &ActionRequest,
        gate: Gate,
        bearer: Result<Chain>,
        own_paths: &[AbsolutePath],
    ) -> Result<Self> {
        let trace_id = match &asked.trace_id {
            Some(given) => given.clone(),
            None => fresh_trace_id()?,
        };
        let mut request = asked.resolve(own_paths)?;
        let is_vouched_for = bearer
            .as_ref()
            .is_ok_and(|chain| is_supervisor(chain, asked.supervisor.as_ref()));
        let has_box = bearer
            .as_ref()
            .is_ok_and(|chain| containment::box_of(chain).is_some());
        for act in &mut request.acts {
            if !is_vouched_for || (containment::claims_a_box(act) && !has_box) {
                act.contained = None;
            }
        }
        Ok(Self {
            request,
            facts: Facts {
                gate,
                chain: bearer,
                policies: Policies::default(),
                duplicate_of: None,
                spent_today: Usd::ZERO,
            },
            trace_id,
            once_sha256: None,
            text_sha256: None,
            call_sha256: None,
            explain: asked.explain,
        })
    }

    /// The bearer's chain, if the caller presented one that the ledger knows.
    pub fn bearer(&self) -> Option<&Chain> {
        self.facts.chain.as_ref().ok()
    }

    /// The request's refs with the grant's pins filled in. Refs that the grant refuses stay as they were given.
    pub fn refs(&self) -> TaskRefs {
        let given = &self.request.refs;
        let pinned = self.bearer().and_then(|chain| chain.refs(given).ok());
        pinned.unwrap_or_else(|| given.clone())
    }
}

/// Whether this is the secret of the supervisor that the topmost grant was made for.
fn is_supervisor(chain: &Chain, presented: Option<&Secret>) -> bool {
    let topmost = chain
        .links()
        .find(|link| link.grant.terms.parent_grant_id.is_none());
    let named = topmost.and_then(|link| link.grant.terms.supervisor_sha256.clone());
    named.is_some() && named == presented.map(Secret::digest)
}

fn fresh_trace_id() -> Result<TraceId> {
    let random = Digest::from(host::random()?);
    format!("{random:.32}").parse().map_err(Error::damaged)
}
