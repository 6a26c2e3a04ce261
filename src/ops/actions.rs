//! The action boundary: deciding, beginning and finishing.

use super::{Access, Caller, Cx, Operation, grants::GrantScope};
use crate::{
    classify::guard,
    decide::{
        answer::Answer,
        budget,
        chain::Chain,
        exclusions::Exclusions,
        gate::Gate,
        permit::Permit,
        policy::Policies,
        verdict::{Approvals, Facts, Finding, Verdict, decide},
    },
    host,
    ledger::Selection,
    model::{
        AbsolutePath, Act, ActionId, Code, CommandPattern, ContextKey, Decided, Destination,
        Digest, Disposition, Error, Event, GrantId, IdempotencyKey, IntentId, LatestProposal,
        Level, MAX_ACTS, MAX_COMMAND_BYTES, ProposalId, Rating, Request, RequestRecord, Result,
        RunId, ShortText, State, Status, StepAction, TaskRefs, Terms, Time, TraceId, Usd, redact,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

const MAX_CONTEXT: usize = 64;

#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ActionRequest {
    /// The action, such as git.push.
    pub action: Option<ActionId>,
    /// The absolute path that it acts on, with links followed.
    pub asset: Option<AbsolutePath>,
    /// Where it sends something, such as github.com/acme/site.
    pub destination: Option<Destination>,
    /// Further actions, judged as one request.
    #[serde(default)]
    pub acts: Vec<Act>,
    /// The command, for an approver to read. It is not classified: only the actions named here are judged.
    pub command: Option<String>,
    /// Values for the policy's conditions.
    #[serde(default)]
    pub context: BTreeMap<ContextKey, ShortText>,
    pub cost_usd: Option<Usd>,
    pub trace_id: Option<TraceId>,
    /// The caller's HOME. `~` in an exclusion stands for this, and for the HOME at the mint.
    pub home: Option<AbsolutePath>,
    /// The home of the caller's account, for which `~` stands too.
    pub account_home: Option<AbsolutePath>,
    /// Include each layer's answer.
    #[serde(default)]
    pub explain: bool,
    #[serde(flatten)]
    pub refs: TaskRefs,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub schema: String,
    #[serde(flatten)]
    pub answer: Answer,
    pub action: ActionId,
    #[serde(flatten)]
    pub rating: Rating,
    pub destination: Option<Destination>,
    #[serialize_always]
    pub grant_id: Option<GrantId>,
    pub trace_id: TraceId,
    /// The decision's entry. There is none without a ledger, or once a dead bearer has had its share.
    #[serialize_always]
    pub seq: Option<u64>,
    pub run_id: Option<RunId>,
    /// The action that was begun. Only an allowed one is.
    #[serde(rename = "intent_id")]
    pub permit: Option<Permit>,
    pub proposal_id: Option<ProposalId>,
    pub level: Option<Level>,
    pub scope: Option<GrantScope>,
    pub expires_at: Option<Time>,
    pub grant_status: Option<Status>,
    pub layers: Option<Vec<Finding>>,
}

impl ActionRequest {
    fn request(&self, own: &[AbsolutePath]) -> Result<Request> {
        let Self {
            action,
            asset,
            destination,
            acts,
            command,
            context,
            cost_usd,
            refs,
            home,
            account_home,
            ..
        } = self.clone();
        let found = |action: &ActionId| {
            asset.is_none() && destination.is_none() && acts.iter().any(|act| act.action == *action)
        };
        let declared = action
            .clone()
            .filter(|action| !found(action))
            .map(|action| Act {
                path: asset,
                destination,
                ..Act::new(action)
            });
        let limits = [
            (acts.len(), MAX_ACTS, "actions"),
            (context.len(), MAX_CONTEXT, "context values"),
            (
                command.as_ref().map_or(0, String::len),
                MAX_COMMAND_BYTES,
                "bytes of command",
            ),
        ];
        for (size, limit, what) in limits {
            Code::Invalid.unless(
                size <= limit,
                format_args!("a request has at most {limit} {what}"),
                "split it",
            )?;
        }
        Ok(Request {
            acts: guard(declared.into_iter().chain(acts).collect(), own),
            declared: action,
            command: command.as_deref().map(redact),
            context,
            cost_usd,
            refs,
            homes: home.into_iter().chain(account_home).collect(),
        })
    }

    fn decision(&self, facts: &Facts, verdict: Verdict) -> Result<Decision> {
        let chain = facts.chain.as_ref().ok();
        let grant = chain.map(|chain| &chain.grant);
        let fresh = || {
            format!("{:.32}", Digest::from(host::random()?))
                .parse()
                .map_err(Error::damaged)
        };
        Ok(Decision {
            schema: "delegation.decision/v1".into(),
            answer: verdict.answer,
            action: verdict.act.action,
            rating: verdict.rating,
            destination: verdict.act.destination,
            grant_id: grant.map(|grant| grant.grant_id.clone()),
            trace_id: self.trace_id.clone().map_or_else(fresh, Ok)?,
            seq: None,
            run_id: None,
            permit: None,
            proposal_id: verdict.proposal_id,
            level: grant.map(|grant| grant.terms.level),
            scope: grant.map(|grant| (&grant.terms).into()),
            expires_at: grant.map(|grant| grant.expires_at),
            grant_status: chain.map(|chain| chain.status(facts.gate.now())),
            layers: self.explain.then_some(verdict.layers),
        })
    }

    /// The denial of a request that reached no ledger.
    pub fn unheard(&self, error: Error) -> Result<Decision> {
        let facts = Facts {
            gate: Gate::default(),
            chain: Err(error.clone()),
            policies: Policies::default(),
            duplicate_of: None,
        };
        let mut verdict = decide(&facts, &self.request(&[])?)?;
        verdict.layers.clear();
        if error.code != Code::ChainInvalid {
            verdict.answer = error.into();
        }
        self.decision(&facts, verdict)
    }

    /// Tells a dead bearer why it is dead. No policy is read, and the log gets one small entry, or none past the cap.
    fn refuse_dead_bearer(&self, cx: &mut Cx, chain: Chain) -> Result<Decision> {
        let (grant, within) = (chain.grant.clone(), chain.within());
        let refs = chain.refs(&self.refs).unwrap_or_else(|_| self.refs.clone());
        let facts = Facts {
            gate: cx.gate,
            chain: Ok(chain),
            policies: Policies::default(),
            duplicate_of: None,
        };
        let request = self.request(cx.home.own_paths())?;
        let verdict = decide(&facts, &request)?;
        let act = verdict.act.abridged();
        let decision = Decision {
            run_id: within.run_id.clone(),
            ..self.decision(&facts, verdict)?
        };
        if !cx.tx.count_dead_bearer_entry(&grant.grant_id)? {
            return Ok(decision);
        }
        let seq = cx.log(Event::Decided(Box::new(Decided {
            grant_id: decision.grant_id.clone(),
            action: decision.action.clone(),
            class: decision.rating.class,
            blast_radius: decision.rating.blast_radius,
            decision: decision.answer.decision,
            reason: decision.answer.reason.clone(),
            trace_id: decision.trace_id.clone(),
            principal_ref: Some(grant.principal_ref.clone()),
            level: decision.level,
            task_ref: refs.task_ref,
            run_ref: refs.run_ref,
            proposal_id: None,
            within,
            request: RequestRecord {
                acts: vec![act],
                context_sha256: BTreeMap::new(),
                ..request.record()
            },
            intent_id: None,
            spent: None,
            uses: None,
            once_sha256: None,
            call_sha256: None,
            record: None,
        })))?;
        Ok(Decision {
            seq: Some(seq),
            ..decision
        })
    }

    /// Decides, and logs the decision. When `beginning`, it also files what is proposed and spends what is allowed.
    fn judge(&self, cx: &mut Cx, beginning: Option<&Begin>) -> Result<Decision> {
        let (begin, key) = (
            beginning.is_some(),
            beginning.and_then(|it| it.idempotency_key.as_ref()),
        );
        let chain = match cx.bearer() {
            Err(error) if error.code != Code::ChainInvalid => return Err(error),
            // A stranger must not be able to grow the log.
            Err(error) if cx.credentials.local.is_none() => {
                return self.unheard(cx.gate.open().err().unwrap_or(error));
            }
            Err(error) => Err(error),
            Ok(chain) if chain.is_dead(cx.now) => return self.refuse_dead_bearer(cx, chain),
            Ok(chain) => Ok(chain.in_named_run(cx.tx, &self.refs)?),
        };
        let principal = chain
            .as_ref()
            .ok()
            .map(|chain| chain.grant.principal_ref.clone());
        let once_sha256 = key
            .map(|key| Digest::of_json(&(&principal, key)))
            .transpose()?;
        let first = once_sha256
            .as_ref()
            .map(|digest| cx.tx.get::<IdempotencyKey>(digest))
            .transpose()?
            .flatten();
        let (policies, duplicate_of) = (
            Policies::load(cx.tx, principal.as_ref())?,
            first.map(|once| once.intent_id.clone()),
        );
        let request = self.request(cx.home.own_paths())?;
        let facts = Facts {
            gate: cx.gate,
            chain,
            policies,
            duplicate_of,
        };
        let (mut verdict, exact, chain) = (
            decide(&facts, &request)?,
            request.record(),
            facts.chain.as_ref().ok(),
        );
        for value in request.context.values() {
            cx.keep(Some(value))?;
        }
        if let Some(chain) = chain {
            verdict.consult(&request, cx.now, || {
                cx.approvals(&chain.grant.grant_id, &exact)
            })?;
            if begin
                && verdict.answer.decision == Disposition::Propose
                && verdict.proposal_id.is_none()
            {
                cx.ask_a_person(chain, &request, &mut verdict)?;
            }
        }
        let begun = chain.filter(|_| begin && verdict.answer.decision == Disposition::Allow);
        let refs = chain
            .and_then(|chain| chain.refs(&request.refs).ok())
            .unwrap_or(request.refs);
        let permit =
            begun.and_then(|_| Permit::of_verdict(&verdict, IntentId::at(cx.tx.head.seq + 1)));
        let (spend, intent_id) = (
            verdict.spend,
            permit.as_ref().and_then(Permit::intent_id).cloned(),
        );
        let uses = verdict.uses.filter(|uses| *uses > 1);
        let decision = self.decision(&facts, verdict)?;
        let evidence = Vec::from_iter(
            intent_id
                .iter()
                .filter_map(|id| format!("intent:{id}").parse().ok()),
        );
        let seq = cx.log(Event::Decided(Box::new(Decided {
            grant_id: decision.grant_id.clone(),
            action: decision.action.clone(),
            class: decision.rating.class,
            blast_radius: decision.rating.blast_radius,
            decision: decision.answer.decision,
            reason: decision.answer.reason.clone(),
            trace_id: decision.trace_id.clone(),
            principal_ref: principal,
            level: decision.level,
            task_ref: refs.task_ref.clone(),
            run_ref: refs.run_ref.clone(),
            proposal_id: decision.proposal_id.clone(),
            within: chain.map(Chain::within).unwrap_or_default(),
            request: exact,
            call_sha256: begun.and(beginning).and_then(|it| it.call.clone()),
            intent_id: intent_id.clone(),
            spent: begun.map(|_| spend),
            uses,
            once_sha256: begun.and(once_sha256),
            record: begun
                .map(|chain| cx.record(chain, StepAction::InvokeTool, refs, evidence))
                .transpose()?,
        })))?;
        if let Some(chain) =
            chain.filter(|_| begin && decision.answer.code == Some(Code::BudgetReached))
        {
            chain
                .runs
                .iter()
                .try_for_each(|(run, _)| cx.reach(&run.run_id, budget::passed(run, spend)))?;
        }
        Ok(Decision {
            run_id: chain.and_then(|chain| chain.within().run_id),
            seq: Some(seq),
            permit,
            ..decision
        })
    }
}

impl Cx<'_, '_> {
    fn approvals(&self, grant_id: &GrantId, exact: &RequestRecord) -> Result<Approvals> {
        let asked = self.tx.get::<LatestProposal>(&exact.under(grant_id)?)?;
        Ok(Approvals {
            asked: asked
                .map(|asked| self.tx.need(&asked.proposal_id))
                .transpose()?,
            allowances: self.tx.all(Selection::With("grant_id", grant_id))?,
        })
    }

    fn ask_a_person(
        &mut self,
        chain: &Chain,
        request: &Request,
        verdict: &mut Verdict,
    ) -> Result<()> {
        let (grant_id, principal_ref) = (
            chain.grant.grant_id.clone(),
            chain.grant.principal_ref.clone(),
        );
        let terms = Terms::Action {
            grant_id,
            principal_ref,
            asks: verdict.asks.clone(),
            request: request.record(),
        };
        self.caller = Caller::Bearer(chain.clone());
        match self.propose(terms) {
            Ok(proposal) => {
                let id = &proposal.about.proposal_id;
                request
                    .command
                    .iter()
                    .try_for_each(|command| self.tx.keep_text(command, Some(id)).map(drop))?;
                verdict.waits_on(id);
            }
            Err(full) if full.code == Code::TooManyProposals => verdict.settle(full.into(), None),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Decides and logs. It spends nothing, files nothing and authorises nothing.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Check(pub ActionRequest);

impl Operation for Check {
    type Output = Decision;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<Decision> {
        self.0.judge(cx, None)
    }
}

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
    type Output = Decision;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<Decision> {
        self.request.judge(cx, Some(&self))
    }
}

/// Asks for what a client needs in order to word a request.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetBriefing {}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Briefing {
    #[serde(default)]
    pub schema: String,
    /// What to look for under a recursive action.
    pub exclusions: Exclusions,
    /// The org's own commands.
    pub commands: BTreeMap<CommandPattern, ActionId>,
}

impl Operation for GetBriefing {
    type Output = Briefing;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx) -> Result<Briefing> {
        let chain = cx.live_bearer()?;
        let policies = Policies::load(cx.tx, Some(&chain.grant.principal_ref))?;
        let commands = policies
            .org
            .as_ref()
            .map(|org| org.commands.clone())
            .unwrap_or_default();
        Ok(Briefing {
            schema: "delegation.briefing/v1".into(),
            exclusions: Exclusions::of(&chain, &policies),
            commands,
        })
    }
}

impl Decision {
    pub fn intent_id(&self) -> Option<IntentId> {
        self.permit.as_ref().and_then(Permit::intent_id).cloned()
    }
}
