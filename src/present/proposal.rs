//! A proposal: what a person reads before they sign.

use super::{
    card::Card,
    confinement, consent, grant,
    names::Names,
    policy, principal,
    push::{Push, Room},
    quorum, rule, story,
    table::Table,
    workload,
};
use crate::{
    decide::approval::Approvers,
    model::{
        ActKind, Digest, KeyId, ProposalStatus, RequestRecord, Role, Span, Terms, Via, builtin,
        text,
    },
    ops::proposals::ProposalView,
};
use std::collections::BTreeSet;

/// What the terms would do, in one line.
pub fn summary(terms: &Terms, names: &Names) -> String {
    match terms {
        Terms::PrincipalAdd {
            public_key, role, ..
        } => {
            format!(
                "enrol {} as {role}",
                names.of(&public_key.id().as_first_key())
            )
        }
        Terms::PrincipalRemove { principal_ref } => format!("remove {}", names.of(principal_ref)),
        Terms::PrincipalRename { principal_ref, .. } => {
            format!("rename {}", names.of(principal_ref))
        }
        Terms::KeyAdd {
            principal_ref,
            public_key,
            replaces,
            ..
        } => {
            let (new, whom) = (public_key.id().short(), names.of(principal_ref));
            match replaces {
                Some(old) => format!("replace {} of {whom} with {new}", old.short()),
                None => format!("add {new} for {whom}"),
            }
        }
        Terms::PasskeyAdd {
            principal_ref,
            passkey,
            ..
        } => format!(
            "add the passkey {} for {}",
            passkey.id().short(),
            names.of(principal_ref)
        ),
        Terms::KeyRemove {
            principal_ref,
            key_id,
        } => format!("remove {} of {}", key_id.short(), names.of(principal_ref)),
        Terms::TokenIssue(token) => format!("issue token {}", token.token_id),
        Terms::AgentRegister { agent_id, .. } => format!("register {agent_id}"),
        Terms::AgentUpdate {
            agent_id,
            owner: Some(owner),
            ..
        } => format!("hand {agent_id} over to {}", names.of(owner)),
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
            let verb = if policy.is_some() { "set" } else { "delete" };
            let whose = member
                .as_deref()
                .map_or("the org".into(), |member| names.of(member));
            format!("{verb} the policy of {whose}")
        }
        Terms::Action { asks, .. } => text::list(asks),
        Terms::SimilarActions { kinds, max, .. } => {
            format!("{}, up to {max} times", text::list(kinds))
        }
        Terms::StandingRule(terms) => {
            format!("{}, always, as {}", rule::summary(terms), terms.rule_id)
        }
        Terms::Recover(recovery) => format!(
            "recover {} under {}",
            recovery.from.run_id, recovery.grant_id
        ),
        Terms::ProjectFile { file, .. } => format!("use the project's file for {}", file.asset),
        Terms::Resume { reset_clock: false } => "resume work".into(),
        Terms::Resume { reset_clock: true } => {
            "reset the clock, ending every grant and token".into()
        }
    }
}

/// The summary, and why the proposal cannot be approved now if it cannot.
pub fn summary_with_obstacle(proposal: &ProposalView, names: &Names) -> String {
    let summary = summary(&proposal.terms, names);
    match &proposal.blocked {
        Some(why) => format!("{summary} (blocked: {why})"),
        None => summary,
    }
}

/// What has become of a proposal, in one line.
pub fn outcome(proposal: &ProposalView, names: &Names) -> String {
    let mut summary = text::visible(summary(&proposal.terms, names));
    if let Some(lacking) = quorum::lacking(proposal) {
        summary += &format!("; it needs {lacking}");
    }
    format!(
        "{} {}: {summary}",
        proposal.about.proposal_id,
        status_word(proposal)
    )
}

fn status_word(proposal: &ProposalView) -> &'static str {
    match proposal.rejection.withdrawn {
        Some(_) => "withdrawn",
        None => proposal.status.as_str(),
    }
}

/// A proposal's row in a list.
pub fn row(proposal: &ProposalView, names: &Names) -> [String; 3] {
    [
        proposal.about.proposal_id.to_string(),
        status_word(proposal).into(),
        summary_with_obstacle(proposal, names),
    ]
}

/// A list of proposals.
pub fn table(proposals: &[ProposalView], names: &Names) -> Table {
    Table::new(
        ["PROPOSAL", "STATUS", "WHAT"],
        proposals.iter().map(|proposal| row(proposal, names)),
    )
}

/// All of a proposal's terms, who filed it, and how it stands.
pub fn card(proposal: &ProposalView, names: &Names) -> Card {
    quorum::with_quorums(terms_card(proposal, names), proposal, names)
        .list("Blocked", &proposal.blocked)
        .list("Workload", proposal.workload.as_ref().map(workload::line))
        .line("Filed by", filer(proposal, names))
        .line(
            "Proposal",
            format!("{} {}", proposal.about.proposal_id, state(proposal, names)),
        )
}

fn terms_card(proposal: &ProposalView, names: &Names) -> Card {
    let card = Card::new(format!("Proposal: {}", summary(&proposal.terms, names)));
    let label =
        |digest: &Option<Digest>| digest.as_ref().map(|digest| signed_text(proposal, digest));
    match &proposal.terms {
        Terms::PrincipalAdd {
            public_key,
            role,
            scope,
            workspace_id,
            label_sha256,
        } => card
            .line("Key", public_key)
            .list("Name", label(label_sha256))
            .line("Scope", principal::scope(*scope, workspace_id.as_ref()))
            .list(
                "Adds",
                match role {
                    Role::Admin => Some("an admin enrols and removes anybody, you included"),
                    Role::Auditor => Some("an auditor reads every record and every kept command"),
                    Role::Member => None,
                },
            ),
        Terms::PrincipalRemove { principal_ref } => card
            .unwrapped("Removes", principal_ref)
            .line("Ends", "their consents, grants and tokens, for good"),
        Terms::PrincipalRename { label_sha256, .. } => {
            card.line("Name", signed_text(proposal, label_sha256))
        }
        Terms::KeyAdd {
            principal_ref,
            public_key,
            label_sha256,
            replaces,
        } => card
            .line("Key", public_key)
            .line("SSH id", public_key.fingerprint())
            .list("Label", label(label_sha256))
            .line(
                "Adds",
                format!(
                    "whoever has this key signs as {}, with all their authority",
                    names.of(principal_ref)
                ),
            )
            .list("Ends", replaces.as_ref().map(ends_with_key)),
        Terms::PasskeyAdd { principal_ref, passkey, label_sha256 } => card
            .line("Passkey", passkey.id().short())
            .line("Works at", &passkey.origin)
            .list("Label", label(label_sha256))
            .line("Adds", format!("whoever has this passkey signs in and approves as {}", names.of(principal_ref)))
            .line("Check", "approve only if you made it just now, at that address, and your browser then showed this id"),
        Terms::KeyRemove { key_id, .. } => card.line("Ends", ends_with_key(key_id)),
        Terms::TokenIssue(token) => card
            .line("For", Span(token.ttl_seconds))
            .list("Mints", &token.mint),
        Terms::AgentRegister {
            kind,
            owner,
            scope_ceiling,
            workspace_id,
            label_sha256,
            ..
        } => card
            .line("Kind", kind)
            .list("Owner", owner.as_deref().map(|owner| names.of(owner)))
            .list("Label", label(label_sha256))
            .line(
                "Ceiling",
                principal::scope(*scope_ceiling, workspace_id.as_ref()),
            )
            .line("Adds", "nothing until a principal consents to it"),
        Terms::AgentUpdate {
            scope_ceiling,
            label_sha256,
            reactivate,
            owner,
            ..
        } => card
            .list(
                "Ends",
                owner
                    .as_ref()
                    .map(|_| "the present owner's consents to it, and their grants"),
            )
            .list("Ceiling", scope_ceiling)
            .list("Label", label(label_sha256))
            .list(
                "Status",
                reactivate.then_some("active: its live grants work again"),
            ),
        Terms::Consent(terms) => consent::with_terms(card, terms, names),
        Terms::Mint(mint) => grant::proposed(
            &mint.grant,
            &proposal.held_back,
            &mint.risks_shown,
            &mint.grant_id,
        ),
        Terms::PolicyChange { policy, .. } => card
            .lines(
                "Changes",
                policy::difference(proposal.replaces.as_deref(), policy.as_deref())
                    .iter()
                    .map(|line| names.in_text(line)),
            )
            .lines("Notice", &proposal.notices),
        Terms::Action { asks, request, .. } => with_action(card, proposal, asks, request),
        Terms::SimilarActions { .. } => similar_card(&proposal.terms),
        Terms::StandingRule(_) => rule::card(&proposal.terms),
        Terms::ProjectFile { file, .. } => confinement::with_project_file(card, file),
        Terms::Resume { .. } | Terms::Recover(_) => card,
    }
}

fn ends_with_key(key_id: &KeyId) -> String {
    format!(
        "{}, the tokens that it signed for, and the grants that those minted",
        key_id.short()
    )
}

/// Text is shown only if it is what the digest, and so the signature, stands for.
pub(super) fn signed_text<'a>(proposal: &'a ProposalView, digest: &Digest) -> &'a str {
    match proposal.texts.get(digest) {
        Some(text) if Digest::of(text) == *digest => text,
        _ => "(not kept)",
    }
}

/// A request's context values, each as `key=value`.
pub(super) fn context(proposal: &ProposalView, request: &RequestRecord) -> Vec<String> {
    let values = request.context_sha256.iter();
    values
        .map(|(key, value)| format!("{key}={}", signed_text(proposal, value)))
        .collect()
}

fn with_action(
    card: Card,
    proposal: &ProposalView,
    asks: &BTreeSet<ActKind>,
    request: &RequestRecord,
) -> Card {
    let command = request
        .command_sha256
        .as_ref()
        .map_or("", |digest| signed_text(proposal, digest));
    let paths: BTreeSet<_> = request
        .acts
        .iter()
        .filter_map(|act| act.path.as_ref())
        .collect();
    let risks: BTreeSet<_> = asks
        .iter()
        .filter_map(|kind| builtin(&kind.action))
        .map(|known| known.risk)
        .collect();
    let mut card = card
        .list("Agent", &proposal.actor_agent_id)
        .list("Objective", &proposal.objective)
        .verbatim("Command", command);
    if let Some(push) = Push::of(proposal) {
        card = push.add_to(card, Room::ALL);
    }
    card.lines("In", paths)
        .list("Context", context(proposal, request))
        .list("Cost", request.cost_usd.map(|cost| format!("${cost}")))
        .bullets("Risks", risks.iter().map(|risk| format!("It can {risk}.")))
        .line("Adds", "exactly this request, once, within an hour")
}

/// The card for an approval of similar actions.
pub fn similar_card(terms: &Terms) -> Card {
    let card = Card::new(format!(
        "STANDING APPROVAL of {}",
        summary(terms, &Names::default())
    ));
    let Terms::SimilarActions {
        grant_id,
        ttl_seconds,
        ..
    } = terms
    else {
        return card;
    };
    let adds = "these actions without asking: a push only to the same branch and forced only if this one is, \
                a delete only under the same path";
    let card = card
        .line("Adds", adds)
        .line("Counts", "each such action, however many share a line")
        .line(
            "For",
            format!("{}, under {grant_id} alone", Span(*ttl_seconds)),
        );
    grant::with_revoke_command(card, grant_id)
}

fn filer(proposal: &ProposalView, names: &Names) -> String {
    let who = names.of(&proposal.filed_by);
    match proposal.via {
        Via::Local if proposal.filed_by == "local" => "a local process with no key".into(),
        Via::Local => format!("a local process naming {who}"),
        Via::Token => format!("a token of {who}"),
        Via::Bearer => format!("the bearer of {who}"),
        Via::Workload => format!("a job's OIDC token, under {who}"),
        Via::Key => format!("the key of {who}"),
    }
}

pub(super) fn state(proposal: &ProposalView, names: &Names) -> String {
    match (proposal.status, &proposal.settled_by) {
        (ProposalStatus::Waiting, _) => {
            format!("waits for {}", awaited(proposal, names))
        }
        (ProposalStatus::Rejected, Some(by)) => story::rejected(&proposal.rejection, by, names),
        (status, Some(by)) => format!("{status} by {}", names.of(by)),
        (status, None) => status.to_string(),
    }
}

/// Whom a proposal waits for.
pub fn awaited(proposal: &ProposalView, names: &Names) -> String {
    let by_name = names.in_text(&proposal.approvers.to_string());
    match (&proposal.approvers, quorum::lacking(proposal)) {
        (Approvers::Admin, Some(lacking)) => format!("an admin first, and {lacking} in all"),
        (_, lacking) => lacking.unwrap_or(by_name),
    }
}
