//! What each kind of terms requires.

use super::{
    confinement::check_box,
    grant::admit_grant,
    requirements::{
        MAX_TTL_SECONDS, enrolled, lacks_workspace, require_short_lists, require_unused,
    },
};
use crate::{
    decide::{
        auditor,
        chain::{Chain, Parties, check_can_be_parties},
        keys,
        policy::Policies,
        quorum, rule_draft,
        runs::admit_recovery,
        similar, workloads,
    },
    model::{
        ActKind, Agent, AgentId, AgentKind, Code, Consent, ConsentTerms, Credential, GrantId,
        Narrowing, Passkey, Policy, PolicyInForce, Principal, PrincipalKey, PrincipalRef, Proposal,
        ProposalId, ProposalStatus, PublicKey, Result, Role, Scope, State, Terms, Time, Token,
        TokenTerms,
    },
};
use std::collections::BTreeSet;

const MAX_TOKEN_SECONDS: u64 = 365 * 86_400;
const MIN_RSA_BITS: u32 = 2048;

/// Refuses terms that could not take effect now. `admins` is how many admins are enrolled.
pub fn admit(state: &impl State, terms: &Terms, admins: usize, now: Time) -> Result<()> {
    match terms {
        Terms::PrincipalAdd {
            public_key,
            scope,
            workspace_id,
            ..
        } => {
            if *scope == Scope::Project && workspace_id.is_none() {
                return Err(lacks_workspace("a principal with project scope"));
            }
            admit_key(state, public_key)
        }
        Terms::PrincipalRemove { principal_ref } => admit_removal(state, principal_ref, admins),
        Terms::PrincipalRename { principal_ref, .. } => enrolled(state, principal_ref).map(|_| ()),
        Terms::KeyAdd {
            principal_ref,
            public_key,
            replaces,
            ..
        } => {
            enrolled(state, principal_ref)?;
            if let Some(key_id) = replaces {
                keys::check_held_by(state, key_id, principal_ref)?;
            }
            admit_key(state, public_key)
        }
        Terms::PasskeyAdd {
            principal_ref,
            passkey,
            ..
        } => {
            enrolled(state, principal_ref)?;
            admit_passkey(state, passkey)
        }
        Terms::KeyRemove {
            principal_ref,
            key_id,
        } => {
            enrolled(state, principal_ref)?;
            keys::check_held_by(state, key_id, principal_ref)
        }
        Terms::TokenIssue(token) => admit_token(state, token, now),
        Terms::AgentRegister {
            agent_id,
            kind,
            workspace_id,
            ..
        } => {
            if *kind == AgentKind::OrgOwned && workspace_id.is_none() {
                return Err(lacks_workspace("an org_owned agent"));
            }
            require_unused::<Agent>(state, agent_id)
        }
        Terms::AgentUpdate {
            agent_id, owner, ..
        } => {
            admit_agent_update(state, agent_id)?;
            match owner {
                Some(owner) => admit_handover(state, agent_id, owner),
                None => Ok(()),
            }
        }
        Terms::Consent(consent) => admit_consent(state, consent, now),
        Terms::Mint(mint) => {
            workloads::check_listed(state, mint)?;
            admit_grant(state, &mint.grant, now)
        }
        Terms::PolicyChange {
            member,
            policy,
            replaces,
            lifts: _,
        } => admit_policy_change(state, member.as_ref(), policy.as_deref(), replaces.as_ref()),
        Terms::Action { grant_id, .. } => Chain::load(state, grant_id)?.check_usable(now),
        Terms::SimilarActions {
            grant_id,
            principal_ref,
            like,
            kinds,
            ttl_seconds,
            max,
        } => {
            check_similar_bounds(*ttl_seconds, *max)?;
            similar::check_kinds(like, kinds)?;
            check_like_waiting_action(state, like, grant_id, principal_ref, kinds)?;
            Chain::load(state, grant_id)?.check_usable(now)
        }
        Terms::StandingRule(rule) => {
            rule_draft::check(state, rule)?;
            Chain::load(state, &rule.grant_id)?.check_usable(now)
        }
        Terms::ProjectFile {
            principal_ref,
            file,
        } => {
            enrolled(state, principal_ref)?;
            require_short_lists(&[file.exclusions.len()])?;
            check_box(&file.confinement)
        }
        Terms::Resume { .. } => Ok(()),
        Terms::Recover(recovery) => admit_recovery(state, recovery, now),
    }
}

fn check_key_size(key: &PublicKey, hint: &str) -> Result<()> {
    if let Some(bits) = key.rsa_bits()
        && bits < MIN_RSA_BITS
    {
        let cause =
            format!("an RSA key needs at least {MIN_RSA_BITS} bits, and that one has {bits}");
        return Err(Code::Invalid.because(cause, hint));
    }
    Ok(())
}

fn admit_key(state: &impl State, key: &PublicKey) -> Result<()> {
    check_key_size(key, "make another with `ssh-keygen -t ed25519`")?;
    if state.get::<PrincipalKey>(&key.id())?.is_some() {
        return Err(Code::Conflict.because(
            "that key is enrolled already, or was once",
            "a key is enrolled once; make another with `ssh-keygen -t ed25519`",
        ));
    }
    Ok(())
}

fn admit_passkey(state: &impl State, passkey: &Passkey) -> Result<()> {
    let hint = "add another from the console";
    check_key_size(&passkey.public_key, hint)?;
    Code::Conflict.unless(
        state.get::<PrincipalKey>(&passkey.id())?.is_none(),
        "that passkey is enrolled already, or was once",
        hint,
    )
}

fn admit_removal(state: &impl State, principal_ref: &PrincipalRef, admins: usize) -> Result<()> {
    let principal = enrolled(state, principal_ref)?;
    if principal.role == Role::Admin && admins <= 1 {
        return Err(Code::PolicyForbidden.because(
            "the last admin cannot be removed",
            "add another first: delegation principal add --role admin --public-key FILE --approve",
        ));
    }
    quorum::check_removal(state, principal_ref)
}

fn admit_token(state: &impl State, token: &TokenTerms, now: Time) -> Result<()> {
    if token.ttl_seconds == 0 || token.ttl_seconds > MAX_TOKEN_SECONDS {
        return Err(Code::Invalid.because("a token lives for at most 365d", "pass a shorter --ttl"));
    }
    require_unused::<Token>(state, &token.token_id)?;
    require_unused::<Credential>(state, &token.secret_sha256)?;

    let Some(consent_id) = &token.mint else {
        return Ok(());
    };
    // Another principal's consent is refused like one that does not exist, so that nobody can probe for ids.
    let consent = state.get::<Consent>(consent_id)?;
    let is_own = consent.is_some_and(|it| it.terms.principal_ref == token.principal_ref);
    if !is_own {
        return Err(Code::UnknownConsent.because(
            format_args!("you have no consent {consent_id}"),
            "delegation consent list",
        ));
    }
    Parties::load(state, consent_id)?.check_in_force(now)
}

fn admit_agent_update(state: &impl State, agent_id: &AgentId) -> Result<()> {
    if state.need::<Agent>(agent_id)?.revoked_at.is_some() {
        return Err(Code::IdentityDenied.because(
            format_args!("agent {agent_id} was revoked, which is final"),
            "delegation agent identity register --kind user_owned --approve",
        ));
    }
    Ok(())
}

fn admit_handover(state: &impl State, agent_id: &AgentId, to: &PrincipalRef) -> Result<()> {
    let agent = state.need::<Agent>(agent_id)?;
    Code::Invalid.unless(
        agent.owner.is_some(),
        format_args!("agent {agent_id} belongs to its workspace, and has no owner to replace"),
        "leave out --owner",
    )?;
    Code::Conflict.unless(
        agent.owner.as_ref() != Some(to),
        format_args!("agent {agent_id} is theirs already"),
        format_args!("delegation agent identity show {agent_id}"),
    )?;
    enrolled(state, to)?;
    auditor::check_is_none(state, to, "own an agent")
}

fn admit_consent(state: &impl State, consent: &ConsentTerms, now: Time) -> Result<()> {
    require_short_lists(&[
        consent.allowed_flow_ids.len(),
        consent.allowed_task_ids.len(),
        consent.allowed_task_kinds.len(),
        consent.approvers.len(),
    ])?;
    if let Some(confinement) = &consent.confinement {
        check_box(confinement)?;
    }
    if consent.scope != Scope::Personal && consent.workspace_id.is_none() {
        return Err(lacks_workspace("a consent beyond personal scope"));
    }
    if consent.expires_at.is_some_and(|expiry| now >= expiry) {
        return Err(Code::Invalid.because(
            "the consent's expiry has passed",
            "pass a later --expires-at",
        ));
    }
    require_unused::<Consent>(state, &consent.consent_id)?;
    for approver in &consent.approvers {
        enrolled(state, approver)?;
        auditor::check_is_none(state, approver, "be an approver")?;
    }

    let agent_id = &consent.delegate_agent_id;
    let agent = state.need::<Agent>(agent_id)?;
    let is_owner = agent.owner.as_ref() == Some(&consent.principal_ref);
    if agent.kind == AgentKind::UserOwned && !is_owner {
        return Err(Code::PrincipalMismatch.because(
            format_args!("only its owner can consent to the user_owned agent {agent_id}"),
            "register your own: delegation agent identity register --kind user_owned --approve",
        ));
    }
    Policies::load(state, Some(&consent.principal_ref))?.accept(&agent)?;
    let principal = state.need::<Principal>(&consent.principal_ref)?;
    check_can_be_parties(consent, &agent, &principal)
}

fn admit_policy_change(
    state: &impl State,
    member: Option<&PrincipalRef>,
    policy: Option<&Policy>,
    replaces: Option<&ProposalId>,
) -> Result<()> {
    if let Some(member) = member {
        enrolled(state, member)?;
    }
    if let Some(policy) = policy {
        workloads::check_policy(policy, member)?;
    }
    if let Some((system, entry, instead)) = policy.and_then(Policy::misread) {
        let cause = format!("\"{entry}\" can never match in {system}");
        return Err(Code::Invalid.because(cause, instead));
    }
    if let Some(policy) = policy {
        Code::Invalid.unless(
            member.is_none() || (policy.groups.is_empty() && policy.approvals.is_empty()),
            "only the org's policy has groups and approval rules",
            "to have an action ask, put it on a `propose` list",
        )?;
        quorum::check_meetable(state, policy)?;
    }
    let current = state.get::<PolicyInForce>(PolicyInForce::key_of(member))?;
    let narrowing = state.get::<Narrowing>(PolicyInForce::key_of(member))?;
    if policy.is_none() && current.is_none() && narrowing.is_none() {
        return Err(Code::UnknownPolicy.because(
            "there is no such policy to delete",
            "delegation policy show",
        ));
    }
    // The signer is shown a difference, so it has to be the difference from the policy that is in force.
    if current.as_ref().map(|current| &current.proposal_id) != replaces {
        return Err(Code::Conflict.because(
            "the policy has changed since this was proposed",
            "propose it again, to see the difference as it now is",
        ));
    }
    Ok(())
}

fn check_similar_bounds(ttl_seconds: u64, max: u32) -> Result<()> {
    if ttl_seconds == 0 || ttl_seconds > MAX_TTL_SECONDS || max == 0 {
        return Err(Code::Invalid.because(
            "--for is at most 24h, and --max at least 1",
            "pass --for 1h --max 30",
        ));
    }
    Ok(())
}

/// An approval of similar actions starts from a waiting action, and has that action's grant, principal and kinds.
fn check_like_waiting_action(
    state: &impl State,
    like: &ProposalId,
    grant_id: &GrantId,
    principal_ref: &PrincipalRef,
    kinds: &BTreeSet<ActKind>,
) -> Result<()> {
    if let Some(proposal) = state.get::<Proposal>(like)?
        && proposal.status == ProposalStatus::Waiting
        && let Terms::Action {
            grant_id: its_grant,
            principal_ref: its_principal,
            asks,
            request,
            ..
        } = &proposal.terms
        && its_grant == grant_id
        && its_principal == principal_ref
        && asks == kinds
    {
        return similar::check_acts(like, &request.acts, kinds);
    }
    Err(Code::ProposalClosed.because(
        format_args!("{like} is not a waiting action"),
        "delegation proposal list",
    ))
}
