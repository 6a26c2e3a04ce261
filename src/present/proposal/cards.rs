//! A proposal's card: what a person reads before they sign.

use super::{
    lines::{awaited, summary},
    texts::{command, context, signed_text},
};
use crate::{
    model::{
        ActKind, Digest, KeyId, ProposalStatus, RequestRecord, Role, Span, Terms, Via, builtin,
    },
    ops::proposals::ProposalView,
    present::{
        card::Card,
        confinement, consent, grant,
        names::Names,
        policy, principal,
        push::{Push, Room},
        quorum, rule, story, workload,
    },
};
use std::collections::BTreeSet;

const PASSKEY_CHECK: &str =
    "approve only if you made it just now, at that address, and your browser then showed this id";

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
        Terms::PasskeyAdd {
            principal_ref,
            passkey,
            label_sha256,
        } => {
            let whom = names.of(principal_ref);
            card.line("Passkey", passkey.id().short())
                .line("Works at", &passkey.origin)
                .list("Label", label(label_sha256))
                .line(
                    "Adds",
                    format!("whoever has this passkey signs in and approves as {whom}"),
                )
                .list("Check", proposal.is_waiting().then_some(PASSKEY_CHECK))
        }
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

fn with_action(
    card: Card,
    proposal: &ProposalView,
    asks: &BTreeSet<ActKind>,
    request: &RequestRecord,
) -> Card {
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
        .list("Objective", &proposal.objective);
    // The exact command is kept only while it waits. From then on, the decision's entry has it with its secrets hidden.
    if proposal.is_waiting() {
        card = card.verbatim("Command", command(proposal, request));
    }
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

pub fn state(proposal: &ProposalView, names: &Names) -> String {
    match (proposal.status, &proposal.settled_by) {
        (ProposalStatus::Waiting, _) => {
            format!("waits for {}", awaited(proposal, names))
        }
        (ProposalStatus::Rejected, Some(by)) => story::rejected(&proposal.rejection, by, names),
        (status, Some(by)) => format!("{status} by {}", names.of(by)),
        (status, None) => status.to_string(),
    }
}
