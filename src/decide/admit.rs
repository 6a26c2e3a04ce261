//! Whether terms can take effect now. Asked when they are filed, and again at the moment of approval.

use super::{
    chain::{self, Chain, Parties},
    narrow::narrower,
    policy::Policies,
    similar,
};
use crate::model::{
    Agent, AgentKind, Code, Consent, ConsentTerms, Credential, GrantTerms, Limits, PolicyInForce,
    Principal, PrincipalRef, Proposal, ProposalStatus, Result, Role, Row, Scope, State, Terms,
    Time, Token, TokenTerms, WorkspaceId,
};

pub const MAX_TTL_SECONDS: u64 = 86_400;
const MAX_TOKEN_SECONDS: u64 = 365 * 86_400;
const MIN_RSA_BITS: u32 = 2048;
const MAX_LIST: usize = 64;

/// `admins` is how many are enrolled.
pub fn admit(state: &impl State, terms: &Terms, admins: usize, now: Time) -> Result<()> {
    match terms {
        Terms::PrincipalAdd {
            public_key,
            scope,
            workspace_id,
            ..
        } => {
            needs_workspace(
                *scope == Scope::Project,
                workspace_id,
                "a principal with project scope",
            )?;
            if let Some(bits) = public_key.rsa_bits().filter(|bits| *bits < MIN_RSA_BITS) {
                let cause = format_args!(
                    "an RSA key needs at least {MIN_RSA_BITS} bits, and that one has {bits}"
                );
                return Err(
                    Code::Invalid.because(cause, "make another with `ssh-keygen -t ed25519`")
                );
            }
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
        Terms::PrincipalRename { principal_ref, .. } => enrolled(state, principal_ref).map(drop),
        Terms::TokenIssue(token) => admit_token(state, token, now),
        Terms::AgentRegister {
            agent_id,
            kind,
            workspace_id,
            ..
        } => {
            needs_workspace(
                *kind == AgentKind::OrgOwned,
                workspace_id,
                "an org_owned agent",
            )?;
            unused::<Agent>(state, agent_id)
        }
        Terms::AgentUpdate { agent_id, .. } => Code::IdentityDenied.unless(
            state.need::<Agent>(agent_id)?.revoked_at.is_none(),
            format_args!("agent {agent_id} was revoked, which is final"),
            "delegation agent identity register --kind user_owned --approve",
        ),
        Terms::Consent(consent) => admit_consent(state, consent, now),
        Terms::Mint(mint) => admit_grant(state, &mint.grant, now),
        Terms::PolicyChange {
            member,
            policy,
            replaces,
        } => {
            member
                .iter()
                .try_for_each(|member| enrolled(state, member).map(drop))?;
            if let Some((system, entry, instead)) =
                policy.as_ref().and_then(|policy| policy.misread())
            {
                return Err(Code::Invalid.because(
                    format_args!("\"{entry}\" can never match in {system}"),
                    instead,
                ));
            }
            let current = state.get::<PolicyInForce>(PolicyInForce::key_of(member.as_ref()))?;
            let any = policy.is_some() || current.is_some();
            Code::UnknownPolicy.unless(
                any,
                "there is no such policy to delete",
                "delegation policy show",
            )?;
            Code::Conflict.unless(
                current.as_ref().map(|current| &current.proposal_id) == replaces.as_ref(),
                "the policy has changed since this was proposed",
                "propose it again, to see the difference as it now is",
            )
        }
        Terms::Action { grant_id, .. } => Chain::load(state, grant_id)?.check_usable(now),
        Terms::SimilarActions {
            grant_id,
            principal_ref,
            like,
            kinds,
            ttl_seconds,
            max,
        } => {
            let modest = (1..=MAX_TTL_SECONDS).contains(ttl_seconds) && *max > 0;
            Code::Invalid.unless(
                modest,
                "--for is at most 24h, and --max at least 1",
                "pass --for 1h --max 30",
            )?;
            similar::check_kinds(like, kinds)?;
            let waiting = state
                .get::<Proposal>(like)?
                .filter(|like| like.status == ProposalStatus::Waiting);
            match waiting.as_ref().map(|like| &like.terms) {
                Some(Terms::Action {
                    grant_id: grant,
                    principal_ref: principal,
                    asks,
                    request,
                }) if (grant, principal, asks) == (grant_id, principal_ref, kinds) => {
                    similar::check_acts(like, &request.acts)?;
                }
                _ => {
                    let cause = format_args!("{like} is not a waiting action");
                    return Err(Code::ProposalClosed.because(cause, "delegation proposal list"));
                }
            }
            Chain::load(state, grant_id)?.check_usable(now)
        }
        Terms::Resume { .. } => Ok(()),
        Terms::Recover(recovery) => super::runs::admit_recovery(state, recovery, now),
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
    Code::Conflict.unless(
        state.get::<R>(id)?.is_none(),
        format_args!("{id} exists already"),
        "choose another id",
    )
}

fn short_lists(lengths: &[usize]) -> Result<()> {
    let cause = format_args!("a list holds at most {MAX_LIST} items");
    Code::Invalid.unless(
        lengths.iter().all(|length| *length <= MAX_LIST),
        cause,
        "name fewer",
    )
}

pub fn enrolled(state: &impl State, principal: &PrincipalRef) -> Result<std::rc::Rc<Principal>> {
    state
        .get::<Principal>(principal)?
        .filter(|principal| principal.revoked_at.is_none())
        .ok_or_else(|| {
            Code::UnknownPrincipal.because(
                format_args!("{principal} is not enrolled"),
                "delegation principal list",
            )
        })
}

fn admit_token(state: &impl State, token: &TokenTerms, now: Time) -> Result<()> {
    let lifetime = (1..=MAX_TOKEN_SECONDS).contains(&token.ttl_seconds);
    Code::Invalid.unless(
        lifetime,
        "a token lives for at most 365d",
        "pass a shorter --ttl",
    )?;
    unused::<Token>(state, &token.token_id)?;
    unused::<Credential>(state, &token.secret_sha256)?;
    let Some(consent_id) = &token.mint else {
        return Ok(());
    };
    let own = state
        .get::<Consent>(consent_id)?
        .is_some_and(|own| own.terms.principal_ref == token.principal_ref);
    Code::UnknownConsent.unless(
        own,
        format_args!("you have no consent {consent_id}"),
        "delegation consent list",
    )?;
    Parties::load(state, consent_id)?.check_in_force(now)
}

fn admit_consent(state: &impl State, consent: &ConsentTerms, now: Time) -> Result<()> {
    let ConsentTerms {
        allowed_flow_ids,
        allowed_task_ids,
        allowed_task_kinds,
        approvers,
        ..
    } = consent;
    short_lists(&[
        allowed_flow_ids.len(),
        allowed_task_ids.len(),
        allowed_task_kinds.len(),
        approvers.len(),
    ])?;
    needs_workspace(
        consent.scope != Scope::Personal,
        &consent.workspace_id,
        "a consent beyond personal scope",
    )?;
    let ahead = consent.expires_at.is_none_or(|expiry| now < expiry);
    Code::Invalid.unless(
        ahead,
        "the consent's expiry has passed",
        "pass a later --expires-at",
    )?;
    unused::<Consent>(state, &consent.consent_id)?;
    for approver in approvers {
        enrolled(state, approver)?;
    }
    let agent = state.need::<Agent>(&consent.delegate_agent_id)?;
    Code::PrincipalMismatch.unless(
        agent.kind != AgentKind::UserOwned || agent.owner.as_ref() == Some(&consent.principal_ref),
        format_args!(
            "only its owner can consent to the user_owned agent {}",
            agent.agent_id
        ),
        "register your own: delegation agent identity register --kind user_owned --approve",
    )?;
    Policies::load(state, Some(&consent.principal_ref))?.accept(&agent)?;
    chain::fit(consent, &agent, &*state.need(&consent.principal_ref)?)
}

pub fn admit_grant(state: &impl State, grant: &GrantTerms, now: Time) -> Result<()> {
    let parties = Parties::load(state, &grant.consent_id)?;
    let principal = &parties.principal.principal_ref;
    let policies = Policies::load(state, Some(principal))?;
    if let Some(parent) = &grant.parent_grant_id {
        let parent = Chain::load(state, parent)?;
        parent.check_usable(now)?;
        let (same, cause) = (
            parent.grant.principal_ref == *principal,
            "a sub-grant keeps its parent's principal",
        );
        Code::PrincipalMismatch.unless(same, cause, "delegation consent list")?;
        narrower(grant, &parent, &policies)?;
    }
    let GrantTerms {
        level,
        assets,
        actions,
        destinations,
        exclusions,
        pins,
        ..
    } = grant;
    short_lists(&[
        assets.len(),
        actions.len(),
        destinations.len(),
        exclusions.len(),
    ])?;
    Code::Invalid.unless(
        grant.ttl_seconds > 0,
        "a grant cannot live for no time",
        "pass --ttl 1h",
    )?;
    let counts = [grant.max_actions, grant.max_external_actions.unwrap_or(0)];
    let countable = counts.iter().all(|count| *count <= 1_000_000_000);
    Code::Invalid.unless(
        countable,
        "a cap is at most 1000000000 actions",
        "pass a lower cap",
    )?;
    let paired = pins.flow_id.is_some() == pins.flow_version.is_some();
    Code::Invalid.unless(
        paired,
        "a flow is pinned with its version",
        "pass both --flow-id and --flow-version",
    )?;
    if !level.is_elevated() {
        let elevate = "to go further, pass --level scoped";
        let unnamed = actions.is_empty() && destinations.is_empty();
        Code::Invalid.unless(
            unnamed,
            format_args!("level {level} takes no --action or --destination"),
            elevate,
        )?;
        Code::Invalid.unless(
            assets.len() <= 1,
            format_args!("level {level} takes one asset"),
            elevate,
        )?;
        let narrow = assets.iter().all(|asset| &**asset != "/");
        Code::Invalid.unless(
            narrow,
            format_args!("level {level} cannot cover /"),
            "pass a project as --asset",
        )?;
        // A sub-grant inherits its assets, and is no wider for having a lower level than its parent.
        let is_home = grant
            .home
            .as_ref()
            .is_some_and(|home| assets.contains(home))
            && grant.parent_grant_id.is_none();
        let cause = format_args!("level {level} cannot cover your whole home folder");
        Code::Invalid.unless(
            !is_home,
            cause,
            "change to a project, or pass one as --asset",
        )?;
    }
    parties.check_in_force(now)?;
    policies.accept(&parties.agent)?;
    let Limits {
        max_ttl,
        max_actions,
        ..
    } = policies.limits();
    let limited = max_ttl.is_none_or(|ttl| grant.ttl_seconds <= ttl.0)
        && max_actions.is_none_or(|cap| (1..=cap.get().into()).contains(&grant.max_actions));
    Code::PolicyForbidden.unless(
        limited,
        "the policy's limits have tightened since",
        "delegation grant mint",
    )?;
    Code::ActorMismatch.unless(
        grant.actor_agent_id == parties.agent.agent_id,
        format_args!(
            "consent {} is not for {}",
            grant.consent_id, grant.actor_agent_id
        ),
        "leave out --actor-agent-id, or name that agent's consent",
    )?;
    chain::allowlists(&parties.consent.terms, pins, chain::Stage::Preparing)
}
