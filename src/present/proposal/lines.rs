//! A proposal in one line, for lists, notices and answers.

use crate::{
    decide::approval::Approvers,
    model::{Terms, text},
    ops::proposals::ProposalView,
    present::{names::Names, quorum, rule, table::Table},
};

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
            "reset the clock, ending every grant, token and standing rule".into()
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

/// Whom a proposal waits for.
pub fn awaited(proposal: &ProposalView, names: &Names) -> String {
    let by_name = names.in_text(&proposal.approvers.to_string());
    match (&proposal.approvers, quorum::lacking(proposal)) {
        (Approvers::Admin, Some(lacking)) => format!("an admin first, and {lacking} in all"),
        (_, lacking) => lacking.unwrap_or(by_name),
    }
}
