//! How a request becomes a recorded decision.

use super::{approvals, case::Case, decision::Decision, record, request::ActionRequest};
use crate::{
    decide::{chain::Chain, gate::Gate, verdict::decide},
    model::{Code, Digest, Error, Result, ShortText},
    ops::{
        Access, Credentials, Operation,
        callers::{Caller, presented_chain},
        context::Cx,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Decides and logs. It spends nothing, files nothing and authorises nothing.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Check(pub ActionRequest);

impl Operation for Check {
    type Caller = Asker;
    type Output = Decision;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx, asker: Asker) -> Result<Decision> {
        self.0.judge(cx, asker, Purpose::Check)
    }
}

/// Decides and logs. It begins an action that is allowed, and files a proposal for one that needs approval.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Begin {
    #[serde(flatten)]
    pub request: ActionRequest,
    /// An action with a key that the principal's agents have used before is denied.
    pub idempotency_key: Option<ShortText>,
    /// The digest of a harness's id for the call. If its end is never reported, that fails nothing.
    pub call: Option<Digest>,
}

impl Operation for Begin {
    type Caller = Asker;
    type Output = Decision;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx, asker: Asker) -> Result<Decision> {
        let purpose = Purpose::Begin {
            idempotency_key: self.idempotency_key,
            call: self.call,
        };
        self.request.judge(cx, asker, purpose)
    }
}

impl ActionRequest {
    /// The whole path of a request. The caller hears the answer only once the transaction is on disk.
    fn judge(&self, cx: &mut Cx, asker: Asker, purpose: Purpose) -> Result<Decision> {
        let bearer = match asker {
            Asker::Live(chain) => Ok(chain),
            Asker::LocalWithoutBearer(missing) => Err(missing),
            Asker::Dead(chain) => return self.refuse_dead_bearer(cx, chain, &purpose),
            Asker::Stranger(refusal) => return self.unheard(refusal),
        };
        let mut case = Case::resolve(cx, self, bearer, purpose.idempotency_key())?;
        case.call_sha256 = purpose.call();
        let mut verdict = decide(&case.facts, &case.request)?;
        approvals::apply_approvals(cx, &case, &mut verdict)?;
        // A preview is costly, so the supervisor makes one only when it hears that a person will be asked.
        // It then sends the request again, and that one is logged.
        let lacks_preview = self.describes_a_push() && self.push_preview.is_none();
        if lacks_preview && matches!(purpose, Purpose::Begin { .. }) && verdict.needs_proposal() {
            return Ok(Decision::new(&case, verdict, record::Recorded::NOTHING));
        }
        record::keep_texts(cx, &mut case)?;
        let recorded = match purpose {
            Purpose::Check => record::check(cx, &case, &verdict)?,
            Purpose::Begin { .. } => {
                approvals::file_if_needed(cx, &case, self.push_preview.as_ref(), &mut verdict)?;
                record::begin(cx, &case, &verdict)?
            }
        };
        Ok(Decision::new(&case, verdict, recorded))
    }

    /// Tells a dead bearer why it is dead. No policy is read, so it learns nothing else.
    fn refuse_dead_bearer(&self, cx: &mut Cx, chain: Chain, purpose: &Purpose) -> Result<Decision> {
        let grant_id = chain.grant.grant_id.clone();
        let mut case = Case::without_policies(self, cx.gate, Ok(chain), cx.home.own_paths())?;
        case.call_sha256 = purpose.call();
        let verdict = decide(&case.facts, &case.request)?;
        let recorded = record::dead_bearer(cx, &grant_id, &case, &verdict)?;
        Ok(Decision::new(&case, verdict, recorded))
    }

    /// The denial of a request that no ledger recorded, for this reason.
    pub fn unheard(&self, error: Error) -> Result<Decision> {
        let case = Case::without_policies(self, Gate::default(), Err(error.clone()), &[])?;
        let mut verdict = decide(&case.facts, &case.request)?;
        verdict.layers.clear();
        // The verdict words every error as a missing bearer, which is right only for this code.
        if error.code != Code::ChainInvalid {
            verdict.answer = error.into();
        }
        Ok(Decision::new(&case, verdict, record::Recorded::NOTHING))
    }
}

/// Why a request is being judged.
enum Purpose {
    Check,
    Begin {
        idempotency_key: Option<ShortText>,
        call: Option<Digest>,
    },
}

impl Purpose {
    fn call(&self) -> Option<Digest> {
        match self {
            Self::Check => None,
            Self::Begin { call, .. } => call.clone(),
        }
    }

    fn idempotency_key(&self) -> Option<&ShortText> {
        match self {
            Self::Check => None,
            Self::Begin {
                idempotency_key, ..
            } => idempotency_key.as_ref(),
        }
    }
}

/// Whoever asks for a decision. Everybody gets one, and only a live bearer can be allowed.
pub enum Asker {
    /// A bearer that is neither revoked nor expired.
    Live(Chain),
    /// A bearer that is revoked or has expired.
    Dead(Chain),
    /// The local user, with no bearer that the ledger knows. The denial is logged.
    LocalWithoutBearer(Error),
    /// A server's client, with no bearer that the ledger knows. Nothing is logged, or anybody could grow the log.
    Stranger(Error),
}

impl<O> Caller<O> for Asker {
    fn identify(cx: &Cx, credentials: &Credentials, _: &O) -> Result<Self> {
        match presented_chain(cx, credentials) {
            Ok(chain) if chain.is_dead(cx.now) => Ok(Self::Dead(chain)),
            Ok(chain) => Ok(Self::Live(chain)),
            Err(trouble) if trouble.code != Code::ChainInvalid => Err(trouble),
            Err(missing) if credentials.local.is_some() => Ok(Self::LocalWithoutBearer(missing)),
            Err(missing) => Ok(Self::Stranger(cx.gate.open().err().unwrap_or(missing))),
        }
    }
}
