//! Revoking, at one instant, all that an agent, a principal or a workspace has of one kind.

use super::{
    Access, Operation,
    callers::Viewer,
    context::Cx,
    filter::{Owners, Whose},
    logging::mark_revoked_runs,
    proposals::Reject,
    tokens::TokenView,
    visibility::{check_sees_principal, find_agent, owns_rule},
};
use crate::{
    decide::{chain::Chain, rule_reach},
    ledger::Selection,
    model::{Code, Event, Grant, Proposal, ProposalId, Result, Rule, Status, Terms, Token},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of record that can be revoked in bulk.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RecordKind {
    Grant,
    Consent,
    Rule,
    Token,
}

/// Revokes each live record of one kind that fits, among those that the caller could revoke one by one.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RevokeAll {
    pub kind: RecordKind,
    #[serde(flatten)]
    pub whose: Whose,
}

/// What was revoked together.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Revocations {
    pub schema: String,
    pub kind: RecordKind,
    /// The id of each record that fitted and was live.
    pub revoked: Vec<String>,
    /// The waiting proposals that would have made another such record.
    pub rejected: Vec<ProposalId>,
}

impl Operation for RevokeAll {
    type Caller = Viewer;
    type Output = Revocations;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Revocations> {
        let wanted = self.whose.resolve(cx, &viewer)?;
        check_names_somebody(cx, &viewer, &wanted)?;
        let revoked = match self.kind {
            RecordKind::Grant => revoke_grants(cx, &viewer, &wanted)?,
            RecordKind::Consent => revoke_consents(cx, &viewer, &wanted)?,
            RecordKind::Rule => revoke_rules(cx, &viewer, &wanted)?,
            RecordKind::Token => revoke_tokens(cx, &viewer, &wanted)?,
        };
        // `log` would go through all the runs after each revocation. These were appended directly, to do that only once.
        mark_revoked_runs(cx)?;
        Ok(Revocations {
            schema: "delegation.revocations/v1".into(),
            kind: self.kind,
            revoked,
            rejected: reject_waiting(cx, &viewer, &wanted, self.kind)?,
        })
    }
}

/// An empty request must not revoke everything, and a mistyped id must not pass for a job well done.
fn check_names_somebody(cx: &Cx, viewer: &Viewer, wanted: &Owners) -> Result<()> {
    Code::Invalid.unless(
        !wanted.names_nobody(),
        "nothing says whose to revoke",
        "pass --agent, --principal or --workspace",
    )?;
    if let Some(agent_id) = &wanted.agent {
        find_agent(cx, viewer, agent_id)?;
    }
    if let Some(principal_ref) = &wanted.principal {
        check_sees_principal(cx, viewer, principal_ref)?;
    }
    Ok(())
}

fn revoke_grants(cx: &mut Cx, viewer: &Viewer, wanted: &Owners) -> Result<Vec<String>> {
    let mut chosen = Vec::new();
    for grant in cx.tx.all::<Grant>(Selection::Live(cx.now))? {
        let chain = Chain::load(cx.tx, &grant.grant_id)?;
        let fits = wanted.selects(&Owners::of_parties(&chain.parties));
        if fits && viewer.owns_grant(&chain) && !chain.is_dead(cx.now) {
            chosen.push((grant.grant_id, grant.principal_ref));
        }
    }
    let mut revoked = Vec::new();
    for (grant_id, principal_ref) in chosen {
        revoked.push(grant_id.to_string());
        let event = Event::GrantRevoked {
            grant_id,
            principal_ref,
            by: viewer.attribution(),
        };
        cx.tx.append(cx.now, event)?;
    }
    Ok(revoked)
}

fn revoke_consents(cx: &mut Cx, viewer: &Viewer, wanted: &Owners) -> Result<Vec<String>> {
    let mut revoked = Vec::new();
    for parties in wanted.consents(cx)? {
        let terms = &parties.consent.terms;
        if viewer.owns(&terms.principal_ref) && parties.status(cx.now) == Status::Active {
            let event = Event::ConsentRevoked {
                consent_id: terms.consent_id.clone(),
                principal_ref: terms.principal_ref.clone(),
                by: viewer.attribution(),
            };
            cx.tx.append(cx.now, event)?;
            revoked.push(terms.consent_id.to_string());
        }
    }
    Ok(revoked)
}

fn revoke_rules(cx: &mut Cx, viewer: &Viewer, wanted: &Owners) -> Result<Vec<String>> {
    let mut revoked = Vec::new();
    for rule in cx.tx.all::<Rule>(Selection::All)? {
        if owns_rule(viewer, &rule)
            && rule_reach::status(cx.tx, &rule, cx.now)? == Status::Active
            && wanted.selects(&Owners::of_consent(cx, &rule.consent_id)?)
        {
            revoked.push(rule.rule_id.to_string());
            let event = Event::RuleRevoked {
                rule_id: rule.rule_id,
                principal_ref: rule.terms.principal_ref,
                by: viewer.attribution(),
            };
            cx.tx.append(cx.now, event)?;
        }
    }
    Ok(revoked)
}

fn revoke_tokens(cx: &mut Cx, viewer: &Viewer, wanted: &Owners) -> Result<Vec<String>> {
    let mut revoked = Vec::new();
    for token in cx.tx.all::<Token>(Selection::All)? {
        if viewer.owns(&token.principal_ref)
            && TokenView::of(cx, &token)?.status == Status::Active
            && wanted.selects(&Owners::of_token(cx, &token)?)
        {
            revoked.push(token.token_id.to_string());
            let event = Event::TokenRevoked {
                token_id: token.token_id,
                principal_ref: token.principal_ref,
                by: viewer.attribution(),
            };
            cx.tx.append(cx.now, event)?;
        }
    }
    Ok(revoked)
}

/// A grant or a consent that still waits would otherwise come to life a moment later. Rules and tokens never wait.
fn reject_waiting(
    cx: &mut Cx,
    viewer: &Viewer,
    wanted: &Owners,
    kind: RecordKind,
) -> Result<Vec<ProposalId>> {
    let mut rejected = Vec::new();
    for proposal in cx.tx.all::<Proposal>(Selection::Waiting)? {
        let principal_ref = match (kind, &proposal.terms) {
            (RecordKind::Grant, Terms::Mint(mint)) => &mint.principal_ref,
            (RecordKind::Consent, Terms::Consent(consent)) => &consent.principal_ref,
            _ => continue,
        };
        let is_theirs = viewer.owns(principal_ref) || viewer.attribution().by == proposal.filed_by;
        if is_theirs && wanted.selects(&Owners::of_terms(cx, &proposal.terms)?) {
            Reject::plain(proposal.proposal_id.clone()).log(cx, viewer, &proposal)?;
            rejected.push(proposal.proposal_id);
        }
    }
    Ok(rejected)
}
