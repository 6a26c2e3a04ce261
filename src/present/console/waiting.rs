//! The cards that wait for an answer, and one card by itself.

use super::{
    forms::Form,
    frame::{Page, Tab},
    parts::{self, live},
};
use crate::{
    decide::approval::Approvers,
    model::{ProposalStatus, Result, Role, Terms, text},
    ops::{
        approvals::Approve,
        principals::PrincipalView,
        proposals::{ProposalView, Reject},
        rules,
    },
    present::{Names, proposal, push::Push, quorum, rule, story},
};
use maud::{Markup, html};
use serde_json::json;

/// Who looks at the cards.
pub struct Reader<'a> {
    pub me: &'a PrincipalView,
    pub has_passkey: bool,
    pub names: &'a Names,
}

/// Every card that waits, oldest first.
pub fn list(proposals: &[ProposalView], reader: &Reader) -> Result<Page> {
    let mut oldest_first = Vec::from_iter(proposals);
    oldest_first.sort_by_key(|proposal| proposal.created);
    let cards = oldest_first
        .into_iter()
        .map(|proposal| card(proposal, reader));
    let cards = cards.collect::<Result<Vec<_>>>()?;
    let nothing = html! { @if cards.is_empty() { p.empty { "Nothing waits for you. A new card appears here by itself." } } };
    Ok(Page {
        tab: Some(Tab::Waiting),
        title: "Waiting".into(),
        body: html! { div #cards { @for card in &cards { (card) } } (live("nothing", nothing)) },
    })
}

/// The page that a notification links to.
pub fn one(proposal: &ProposalView, reader: &Reader) -> Result<Page> {
    Ok(Page {
        tab: Some(Tab::Waiting),
        title: "Proposal".into(),
        body: card(proposal, reader)?,
    })
}

fn card(proposal: &ProposalView, reader: &Reader) -> Result<Markup> {
    let id = &proposal.about.proposal_id;
    let address = format!("/console/proposals/{id}");
    let is_waiting = proposal.is_waiting();
    let terms = proposal::card(proposal, reader.names);
    let title = terms
        .title
        .strip_prefix("Proposal: ")
        .unwrap_or(&terms.title);
    let preview = Push::of(proposal).and_then(|push| push.preview);
    let content = html! {
        h2 id={ "title-" (id) } { a href=(address) { (title) } }
        (outcome(proposal, reader))
        (parts::rows(&terms))
        @if let Some(preview) = preview.filter(|preview| !preview.diff.is_empty()) {
            details id={ "diff-" (id) } {
                summary { "Show the diff" }
                (parts::diff(&preview.diff))
                @if preview.is_diff_cut { p.asked { "There is more. Only the start of the diff is kept." } }
            }
        }
        @if is_waiting { (answers(proposal, reader)?) }
    };
    Ok(html! {
        article.panel.raised[is_waiting && proposal.confirmation.is_some()] id=(id) aria-labelledby={ "title-" (id) }
            data-live=(parts::version_of(&content)) data-page=[is_waiting.then_some(&address)] { (content) }
    })
}

/// What has become of it, if anything has.
fn outcome(proposal: &ProposalView, Reader { me, names, .. }: &Reader) -> Markup {
    let by = proposal.settled_by.as_deref().unwrap_or_default();
    let is_mine = by == &*me.principal_ref;
    let has_signed = proposal.signers.contains(&me.principal_ref);
    let (mood, words) = match proposal.status {
        ProposalStatus::Waiting if proposal.blocked.is_some() => {
            ("refused", "It cannot be approved as things stand.".into())
        }
        ProposalStatus::Waiting if has_signed => {
            let lacking = quorum::lacking(proposal).unwrap_or("another signature".into());
            ("allowed", format!("You have signed. It needs {lacking}."))
        }
        ProposalStatus::Waiting => return html! {},
        ProposalStatus::Approved if is_mine => ("allowed", "You approved it.".into()),
        ProposalStatus::Approved if has_signed => {
            ("allowed", "It has its quorum, and is approved.".into())
        }
        ProposalStatus::Approved => (
            "allowed",
            format!(
                "Somebody else answered first: {} approved it.",
                names.of(by)
            ),
        ),
        ProposalStatus::Rejected if is_mine || proposal.rejection.withdrawn.is_some() => (
            "refused",
            format!(
                "It was {}.",
                story::rejected(&proposal.rejection, by, names)
            ),
        ),
        ProposalStatus::Rejected => {
            let how = story::rejected(&proposal.rejection, by, names);
            (
                "refused",
                format!("Somebody else answered first: it was {how}."),
            )
        }
        ProposalStatus::Expired => ("asked", "Nobody answered in time.".into()),
    };
    html! { div class={ "notice " (mood) } role="status" { p { (text::visible(words)) } } }
}

fn answers(proposal: &ProposalView, reader: &Reader) -> Result<Markup> {
    let id = &proposal.about.proposal_id;
    let may_sign = proposal.blocked.is_none() && is_awaited(proposal, reader.me);
    // A passkey cannot add a key, so that a sign-in and a misled tap never add up to a lasting one.
    let takes_ssh_key = proposal.terms.takes_ssh_key();
    let approve = Form::calling::<Approve>(id).signing(&proposal.terms, Some(id))?;
    let rule_terms = rules::terms_for(proposal, None)
        .ok()
        .filter(|_| may_sign && reader.has_passkey);
    Ok(html! {
        @if may_sign {
            div.answer {
                @if reader.has_passkey && !takes_ssh_key {
                    (approve.around(html! { button.primary { "Approve with your passkey" } }))
                } @else {
                    p {
                        @if takes_ssh_key { "This takes your SSH key. Check that the card in your terminal is the same as this one:" }
                        @else { "To approve here, " a href="/console/you" { "add a passkey" } ". Or, in a terminal:" }
                    }
                    pre { "delegation proposal approve " (id) }
                }
            }
        }
        @if reader.me.role != Role::Auditor {
            div.other-answers {
                details id={ "reject-" (id) } {
                    summary { "Reject" }
                    (Form::calling::<Reject>(id).around(html! {
                        label { "Why? The agent is told." input id={ "reason-" (id) } name="reason" maxlength="256" autocomplete="off"; }
                        button.danger { "Reject it" }
                    }))
                }
                @if let Some(terms) = &rule_terms { (always(id, terms)?) }
            }
        }
    })
}

fn always(id: &str, terms: &Terms) -> Result<Markup> {
    let form = Form::calling::<rules::Create>("")
        .with(json!({ "terms": terms }))
        .signing(terms, None)?;
    let card = rule::card(terms);
    Ok(html! {
        details id={ "always-" (id) } {
            summary { "Make a standing rule" }
            p { strong { (text::visible(&card.title)) } }
            (parts::rows(&card))
            (form.around(html! { button { "Sign the rule with your passkey" } }))
        }
    })
}

/// This only chooses what is drawn. The ledger decides whose signature counts.
fn is_awaited(proposal: &ProposalView, me: &PrincipalView) -> bool {
    match &proposal.approvers {
        Approvers::Admin => me.role == Role::Admin,
        Approvers::OneOf(named) => named.contains(&me.principal_ref),
        Approvers::AdminOr(member) => me.role == Role::Admin || *member == me.principal_ref,
    }
}
