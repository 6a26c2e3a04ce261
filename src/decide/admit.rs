//! Whether terms can take effect now. Asked when they are filed, and again at the moment of approval.

use super::chain::{self, Parties};
use crate::model::*;

pub const MAX_TTL_SECONDS: u64 = 86_400;
const MAX_TOKEN_SECONDS: u64 = 365 * 86_400;
const MAX_LIST: usize = 64;

/// `admins` is how many are enrolled.
pub fn admit(state: &impl State, terms: &Terms, admins: usize, now: Time) -> Result<()> {
    match terms {
        Terms::PrincipalAdd { public_key, scope, workspace_id, .. } => {
            needs_workspace(*scope == Scope::Project, workspace_id, "a principal with project scope")?;
            Code::Conflict.unless(
                state.get::<Principal>(&public_key.principal())?.is_none(),
                "that key is enrolled already, or was once",
                "a key is enrolled once; make another with `ssh-keygen -t ed25519`",
            )
        }
        Terms::PrincipalRemove { principal_ref } => Code::PolicyForbidden.unless(
            enrolled(state, principal_ref)?.role != Role::Admin || admins > 1,
            "the last admin cannot be removed",
            "add another first: delegation principal add --role admin --public-key FILE --approve",
        ),
        Terms::TokenIssue(token) => admit_token(state, token, now),
        Terms::AgentRegister { agent_id, kind, workspace_id, .. } => {
            needs_workspace(*kind == AgentKind::OrgOwned, workspace_id, "an org_owned agent")?;
            unused::<Agent>(state, agent_id)
        }
        Terms::AgentUpdate { agent_id, .. } => Code::IdentityDenied.unless(
            state.need::<Agent>(agent_id)?.revoked_at.is_none(),
            format_args!("agent {agent_id} was revoked, which is final"),
            "delegation agent identity register --kind user_owned --approve",
        ),
        Terms::Consent(consent) => admit_consent(state, consent, now),
        Terms::Mint(mint) => admit_grant(state, &mint.grant, now),
    }
}

fn needs_workspace(needed: bool, workspace: &Option<WorkspaceId>, what: &str) -> Result<()> {
    Code::Invalid.unless(
        !needed || workspace.is_some(),
        format_args!("{what} needs a workspace"),
        "pass --workspace-id",
    )
}

fn unused<R: Row>(state: &impl State, id: &str) -> Result<()> {
    Code::Conflict.unless(state.get::<R>(id)?.is_none(), format_args!("{id} exists already"), "choose another id")
}

fn short_lists(lengths: &[usize]) -> Result<()> {
    let cause = format_args!("a list holds at most {MAX_LIST} items");
    Code::Invalid.unless(lengths.iter().all(|length| *length <= MAX_LIST), cause, "name fewer")
}

pub fn enrolled(state: &impl State, principal: &PrincipalRef) -> Result<std::rc::Rc<Principal>> {
    state.get::<Principal>(principal)?.filter(|principal| principal.revoked_at.is_none()).ok_or_else(|| {
        Code::UnknownPrincipal.because(format_args!("{principal} is not enrolled"), "delegation principal list")
    })
}

fn admit_token(state: &impl State, token: &TokenTerms, now: Time) -> Result<()> {
    let lifetime = (1..=MAX_TOKEN_SECONDS).contains(&token.ttl_seconds);
    Code::Invalid.unless(lifetime, "a token lives for at most 365d", "pass a shorter --ttl")?;
    unused::<Token>(state, &token.token_id)?;
    unused::<Credential>(state, &token.secret_sha256)?;
    let Some(consent_id) = &token.mint else { return Ok(()) };
    let own = state.get::<Consent>(consent_id)?.is_some_and(|own| own.terms.principal_ref == token.principal_ref);
    Code::UnknownConsent.unless(own, format_args!("you have no consent {consent_id}"), "delegation consent list")?;
    Parties::load(state, consent_id)?.hold(now)
}

fn admit_consent(state: &impl State, consent: &ConsentTerms, now: Time) -> Result<()> {
    let ConsentTerms { allowed_flow_ids, allowed_task_ids, allowed_task_kinds, approvers, .. } = consent;
    short_lists(&[allowed_flow_ids.len(), allowed_task_ids.len(), allowed_task_kinds.len(), approvers.len()])?;
    needs_workspace(consent.scope != Scope::Personal, &consent.workspace_id, "a consent beyond personal scope")?;
    let ahead = consent.expires_at.is_none_or(|expiry| now < expiry);
    Code::Invalid.unless(ahead, "the consent's expiry has passed", "pass a later --expires-at")?;
    unused::<Consent>(state, &consent.consent_id)?;
    for approver in approvers {
        enrolled(state, approver)?;
    }
    let agent = state.need::<Agent>(&consent.delegate_agent_id)?;
    Code::PrincipalMismatch.unless(
        agent.kind != AgentKind::UserOwned || agent.owner.as_ref() == Some(&consent.principal_ref),
        format_args!("only its owner can consent to the user_owned agent {}", agent.agent_id),
        "register your own: delegation agent identity register --kind user_owned --approve",
    )?;
    chain::fit(consent, &agent, &*state.need(&consent.principal_ref)?)
}

fn admit_grant(state: &impl State, grant: &GrantTerms, now: Time) -> Result<()> {
    let GrantTerms { level, assets, actions, destinations, exclusions, pins, .. } = grant;
    short_lists(&[assets.len(), actions.len(), destinations.len(), exclusions.len()])?;
    Code::Invalid.unless(grant.ttl_seconds > 0, "a grant cannot live for no time", "pass --ttl 1h")?;
    let counts = [grant.max_actions, grant.max_external_actions.unwrap_or(0)];
    let countable = counts.iter().all(|count| *count <= 1_000_000_000);
    Code::Invalid.unless(countable, "a cap is at most 1000000000 actions", "pass a lower cap")?;
    let paired = pins.flow_id.is_some() == pins.flow_version.is_some();
    Code::Invalid.unless(paired, "a flow is pinned with its version", "pass both --flow-id and --flow-version")?;
    if !level.is_elevated() {
        let elevate = "to go further, pass --level scoped";
        let unnamed = actions.is_empty() && destinations.is_empty();
        Code::Invalid.unless(unnamed, format_args!("level {level} takes no --action or --destination"), elevate)?;
        Code::Invalid.unless(assets.len() <= 1, format_args!("level {level} takes one asset"), elevate)?;
        let narrow = assets.iter().all(|asset| &**asset != "/");
        Code::Invalid.unless(narrow, format_args!("level {level} cannot cover /"), "pass a project as --asset")?;
    }
    let parties = Parties::load(state, &grant.consent_id)?;
    parties.hold(now)?;
    Code::ActorMismatch.unless(
        grant.actor_agent_id == parties.agent.agent_id,
        format_args!("consent {} is not for {}", grant.consent_id, grant.actor_agent_id),
        "leave out --actor-agent-id, or name that agent's consent",
    )?;
    chain::allowlists(&parties.consent.terms, pins)
}
