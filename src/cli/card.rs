//! Cards: what a person reads before they sign.

use super::{policy_text, terminal::Card};
use crate::{
    decide::{outlook::HeldBack, risks::added},
    model::{
        AbsolutePath, ConsentTerms, Digest, GrantTerms, INVARIANTS, Level, ProposalStatus, Role,
        Scope, Span, TaskRefs, Terms, Time, Usd, Via, WorkspaceId, builtin, text, text::short,
    },
    ops::proposals::ProposalView,
};
use std::collections::BTreeSet;

/// What a proposal would do, in one line.
pub fn summary(terms: &Terms) -> String {
    match terms {
        Terms::PrincipalAdd {
            public_key, role, ..
        } => format!("enrol {} as {role}", short(&public_key.principal())),
        Terms::PrincipalRemove { principal_ref } => format!("remove {}", short(principal_ref)),
        Terms::PrincipalRename { principal_ref, .. } => format!("rename {}", short(principal_ref)),
        Terms::TokenIssue(token) => format!("issue token {}", token.token_id),
        Terms::AgentRegister { agent_id, .. } => format!("register {agent_id}"),
        Terms::AgentUpdate { agent_id, .. } => format!("update {agent_id}"),
        Terms::Consent(consent) => format!(
            "consent {} for {}",
            consent.consent_id, consent.delegate_agent_id
        ),
        Terms::Mint(mint) => format!(
            "{} grant for {}",
            mint.grant.level, mint.grant.actor_agent_id
        ),
        Terms::PolicyChange { member, policy, .. } => {
            let whose = member.as_deref().map_or("the org".into(), short);
            format!(
                "{} the policy of {whose}",
                if policy.is_some() { "set" } else { "delete" }
            )
        }
        Terms::Action { asks, .. } => text::list(asks),
        Terms::SimilarActions { kinds, max, .. } => {
            format!("{}, up to {max} times", text::list(kinds))
        }
        Terms::Recover(it) => format!("recover {} under {}", it.from.run_id, it.grant_id),
        Terms::Resume { reset_clock: false } => "resume work".into(),
        Terms::Resume { reset_clock: true } => {
            "reset the clock, ending every grant and token".into()
        }
    }
}

pub fn brief(proposal: &ProposalView) -> String {
    summary(&proposal.terms)
        + &proposal
            .blocked
            .iter()
            .map(|why| format!(" (blocked: {why})"))
            .collect::<String>()
}

pub fn outcome(proposal: &ProposalView) -> String {
    format!(
        "{} {}: {}",
        proposal.about.proposal_id,
        proposal.status,
        text::visible(summary(&proposal.terms))
    )
}

pub fn proposal(proposal: &ProposalView) -> String {
    // Text is shown only if it is what the digest, and so the signature, stands for.
    let text = |digest: &Option<Digest>| {
        let digest = digest.as_ref()?;
        Some(
            proposal
                .texts
                .get(digest)
                .filter(|text| Digest::of(text) == *digest)
                .map_or("(not kept)", |text| text),
        )
    };
    let card = Card::new(format_args!("Proposal: {}", summary(&proposal.terms)));
    let card = match &proposal.terms {
        Terms::PrincipalAdd {
            public_key,
            role,
            scope,
            workspace_id,
            label_sha256,
        } => card
            .line("Key", public_key)
            .any("Label", text(label_sha256))
            .line("Scope", within(*scope, workspace_id))
            .any(
                "Adds",
                (*role == Role::Admin)
                    .then_some("an admin enrols and removes anybody, you included"),
            ),
        Terms::PrincipalRemove { principal_ref } => card
            .whole("Removes", principal_ref)
            .line("Ends", "their consents, grants and tokens, for good"),
        Terms::PrincipalRename { label_sha256, .. } => {
            card.any("Name", proposal.texts.get(label_sha256))
        }
        Terms::TokenIssue(token) => card
            .line("For", Span(token.ttl_seconds))
            .any("Mints", &token.mint),
        Terms::AgentRegister {
            kind,
            owner,
            scope_ceiling,
            workspace_id,
            label_sha256,
            ..
        } => card
            .line("Kind", kind)
            .any("Owner", owner.as_deref().map(short))
            .any("Label", text(label_sha256))
            .line("Ceiling", within(*scope_ceiling, workspace_id))
            .line("Adds", "nothing until a principal consents to it"),
        Terms::AgentUpdate {
            scope_ceiling,
            label_sha256,
            reactivate,
            ..
        } => card
            .any("Ceiling", scope_ceiling)
            .any("Label", text(label_sha256))
            .any(
                "Status",
                reactivate.then_some("active: its live grants work again"),
            ),
        Terms::Consent(terms) => consent(card, terms),
        Terms::Mint(mint) => grant(
            &mint.grant,
            &proposal.held_back,
            &mint.risks_shown,
            &mint.grant_id,
        ),
        Terms::PolicyChange { policy, .. } => card
            .lines(
                "Changes",
                policy_text::difference(proposal.replaces.as_deref(), policy.as_deref()),
            )
            .lines("Notice", &proposal.notices),
        Terms::Action { asks, request, .. } => {
            let paths: BTreeSet<_> = request
                .acts
                .iter()
                .filter_map(|act| act.path.as_ref())
                .collect();
            let context = request.context_sha256.iter();
            let risks = asks
                .iter()
                .filter_map(|kind| builtin(&kind.action))
                .map(|known| known.risk);
            card.any("Agent", &proposal.actor_agent_id)
                .verbatim("Command", text(&request.command_sha256).unwrap_or_default())
                .lines("In", paths)
                .any(
                    "Context",
                    context.map(|(key, value)| {
                        format!("{key}={}", text(&Some(value.clone())).unwrap_or_default())
                    }),
                )
                .any("Cost", request.cost_usd.map(|cost| format!("${cost}")))
                .lines(
                    "Risks",
                    risks
                        .collect::<BTreeSet<_>>()
                        .into_iter()
                        .map(|risk| format!("- It can {risk}.")),
                )
                .line("Adds", "exactly this request, once, within an hour")
        }
        Terms::SimilarActions { .. } => similar(&proposal.terms),
        Terms::Resume { .. } | Terms::Recover(_) => card,
    }
    .any("Blocked", &proposal.blocked);
    let filer = match proposal.via {
        Via::Local => "a local process naming",
        Via::Token => "a token of",
        Via::Bearer => "the bearer of",
        Via::Key => "the key of",
    };
    let filer = match &*proposal.filed_by {
        "local" => "a local process with no key".into(),
        who => format!("{filer} {}", short(who)),
    };
    let state = match (proposal.status, &proposal.settled_by) {
        (ProposalStatus::Waiting, _) => format!("waits for {}", proposal.approvers),
        (status, Some(by)) => format!("{status} by {}", short(by)),
        (status, None) => status.to_string(),
    };
    card.line("Filed by", filer)
        .line(
            "Proposal",
            format_args!("{} {state}", proposal.about.proposal_id),
        )
        .end()
}

pub fn similar(terms: &Terms) -> Card {
    let card = Card::new(format_args!("STANDING APPROVAL of {}", summary(terms)));
    let Terms::SimilarActions {
        grant_id,
        ttl_seconds,
        ..
    } = terms
    else {
        return card;
    };
    card.line("Adds", "these actions without asking: a push only to the same branch and forced only if this one is, a delete only under the same path")
.line("Counts", "each such action, however many share a line")
        .line("For", format_args!("{}, under {grant_id} alone", Span(*ttl_seconds)))
        .whole("Revoke", &format!("delegation grant revoke {grant_id}"))
}

fn within(scope: Scope, workspace: &Option<WorkspaceId>) -> String {
    workspace.as_ref().map_or(scope.to_string(), |workspace| {
        format!("{scope}, in {workspace}")
    })
}

pub fn consent(card: Card, terms: &ConsentTerms) -> Card {
    card.line(
        "Lets",
        format_args!(
            "{} be given grants to act for {}",
            terms.delegate_agent_id,
            short(&terms.principal_ref)
        ),
    )
    .line("Scope", within(terms.scope, &terms.workspace_id))
    .any("Flows", &terms.allowed_flow_ids)
    .any("Tasks", &terms.allowed_task_ids)
    .any("Kinds", &terms.allowed_task_kinds)
    .any(
        "Approvers",
        terms.approvers.iter().map(|approver| short(approver)),
    )
    .line(
        "Until",
        terms.expires_at.map_or("revoked".into(), Time::brief),
    )
    .whole(
        "Revoke",
        &format!("delegation consent revoke {}", terms.consent_id),
    )
}

/// What a grant lets through without asking, once the policies have had their say.
pub fn unasked(terms: &GrantTerms, held_back: &HeldBack) -> String {
    let named = added(terms).filter(|action| !held_back.includes(action));
    let (wild, exact): (Vec<_>, Vec<_>) = named
        .map(ToString::to_string)
        .partition(|action| action.contains('*'));
    let named = text::list(
        exact
            .into_iter()
            .chain(wild.iter().map(|wild| format!("what is local in {wild}"))),
    );
    let mut text: String = match (terms.level, named.is_empty()) {
        (Level::Attended, _) => "reads; everything else asks you".into(),
        (Level::Bounded, _) => "reads, edits, builds and tests; everything else asks you".into(),
        (Level::Scoped | Level::Operational, true) => "reads, and nothing else unasked".into(),
        (Level::Scoped, false) => format!("{named}, without asking; all else but reads is refused"),
        (Level::Operational, false) => {
            format!("{named}, without asking; changes to its mission or itself still ask")
        }
        (Level::Full, true) => "all local work".into(),
        (Level::Full, false) => format!("all local work, and {named}, without asking"),
    };
    if !held_back.asks.is_empty() {
        text += &format!(
            ". But the policy asks you before {}",
            text::list(&held_back.asks)
        );
    }
    if !held_back.refuses.is_empty() {
        text += &format!(". The policy refuses {}", text::list(&held_back.refuses));
    }
    text
}

/// Where a grant holds, and what it is tied to.
pub fn places(card: Card, terms: &GrantTerms) -> Card {
    let asset = |asset: &AbsolutePath| match terms.origins.get(asset) {
        Some(origin) => format!("{asset} ({})", origin.trim_end_matches('#')),
        None => asset.to_string(),
    };
    let TaskRefs {
        task_ref,
        task_kind,
        run_ref,
        flow_id,
        flow_version,
    } = &terms.pins;
    let pins = [
        task_ref.as_deref(),
        task_kind.as_deref(),
        run_ref.as_deref(),
        flow_id.as_deref(),
        flow_version.as_deref(),
    ];
    card.any("Parent", &terms.parent_grant_id)
        .any("In", terms.assets.iter().map(asset))
        .any("To", &terms.destinations)
        .any("Never", &terms.exclusions)
        .any("Pinned to", pins.into_iter().flatten())
}

fn budget(terms: &GrantTerms) -> String {
    let actions = match terms.max_actions {
        0 => "no cap on actions".into(),
        cap => format!("at most {}", text::count(cap, "action")),
    };
    let outward = terms
        .max_external_actions
        .map(|cap| format!(", {cap} outward"))
        .unwrap_or_default();
    let cost = if terms.max_cost_usd == Usd::ZERO {
        "no spending".into()
    } else {
        format!("up to ${}", terms.max_cost_usd)
    };
    format!("{actions}{outward}; {cost}")
}

/// The card for a grant. An elevation's has all that a person needs in order to refuse it.
pub fn grant(terms: &GrantTerms, held_back: &HeldBack, risks: &[String], id: &str) -> Card {
    let GrantTerms {
        level,
        actor_agent_id,
        consent_id,
        ..
    } = terms;
    let kind = if level.is_elevated() {
        "ELEVATION to"
    } else {
        "Grant at level"
    };
    let card = Card::new(format_args!(
        "{kind} {level} for {actor_agent_id}, under {consent_id}"
    ))
    .line("Adds", unasked(terms, held_back));
    places(card, terms)
        .line(
            "For",
            format_args!(
                "{} from approval; {}",
                Span(terms.ttl_seconds),
                budget(terms)
            ),
        )
        .lines("Risks", risks.iter().map(|risk| format!("- {risk}")))
        .whole("Revoke", &format!("delegation grant revoke {id}"))
        .any(
            "Always",
            INVARIANTS
                .iter()
                .map(|(_, words)| words)
                .filter(|_| level.is_elevated()),
        )
}
