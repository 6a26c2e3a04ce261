//! `proposal approve`: one proposal, similar actions, a standing rule, or each that waits in turn.

use crate::{
    cli::{
        invocation::{Exit, Invocation},
        proposing,
    },
    client::{Client, always_command, confirmed_phrase},
    host::{self, terminal},
    model::{Code, MAX_RULE_SECONDS, ProposalId, ProposalStatus, Result, Span, Terms},
    ops::{
        Paging, approvals,
        proposals::{List, ProposalView, Proposals, Reject, Show},
        rules,
    },
    present::{Output, proposal, rule},
};

const SIMILAR_LASTS: Span = Span(3600);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("lasting").args(["similar", "always"]))]
pub struct Approve {
    /// The proposal's id [default: each that waits, in turn]
    proposal_id: Option<ProposalId>,
    /// The phrase on its card, in place of typing it
    #[arg(long, value_name = "PHRASE", requires = "proposal_id")]
    confirm: Option<String>,
    /// Also admit more of the same: that grant, action, destination and branch, under that path for a delete, and that program for an unknown command
    #[arg(long, requires = "proposal_id")]
    similar: bool,
    /// Make a standing rule: this agent may do the same in this asset without asking, in later runs too
    #[arg(long, requires = "proposal_id")]
    always: bool,
    /// How long it lasts [default: 1h with --similar, 30d with --always]
    #[arg(long = "for", value_name = "DURATION", requires = "lasting")]
    lasts: Option<Span>,
    /// How many actions are admitted, this one included
    #[arg(
        long,
        value_name = "N",
        default_value = "30",
        requires = "similar",
        conflicts_with = "always"
    )]
    max: u32,
}

impl Approve {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let Some(proposal_id) = self.proposal_id.clone() else {
            return go_through_inbox(invocation);
        };
        let proposal = invocation.client.call(Show { proposal_id })?;
        proposing::say_card(invocation, &proposal);
        if proposal.status != ProposalStatus::Waiting {
            let cause = format!(
                "{} is {} already, and nothing changed",
                proposal.about.proposal_id, proposal.status
            );
            return Err(Code::ProposalClosed.because(cause, "delegation proposal list"));
        }
        let approved = if self.similar {
            self.approve_similar(invocation, &proposal)?
        } else if self.always {
            self.approve_always(invocation, &proposal)?
        } else {
            invocation
                .signer
                .approve(&mut invocation.client, &proposal, self.confirm.as_deref())?
        };
        proposing::show_outcome(invocation, &approved)
    }

    fn approve_always(
        &self,
        invocation: &mut Invocation,
        proposal: &ProposalView,
    ) -> Result<ProposalView> {
        let Invocation { client, signer, .. } = invocation;
        let terms = rules::terms_for(proposal, self.lasts)?;
        signer.check_may_approve(client, proposal)?;
        terminal::say(rule::card(&terms));
        let lasts = self.lasts.unwrap_or(Span(MAX_RULE_SECONDS));
        let command = always_command(&proposal.about.proposal_id, lasts);
        let phrase = confirmed_phrase(&terms, self.confirm.as_deref(), &command)?;
        signer.approve_always(client, terms, phrase.unwrap_or_default())
    }

    fn approve_similar(
        &self,
        invocation: &mut Invocation,
        proposal: &ProposalView,
    ) -> Result<ProposalView> {
        let Invocation { client, signer, .. } = invocation;
        let lasts = self.lasts.unwrap_or(SIMILAR_LASTS);
        let max = self.max;
        let like = proposal.about.proposal_id.clone();
        let command = format!("delegation proposal approve {like}");
        let Terms::Action {
            grant_id,
            principal_ref,
            asks: kinds,
            ..
        } = proposal.terms.clone()
        else {
            return Err(Code::Invalid.because("--similar is only for a proposed action", command));
        };
        let terms = Terms::SimilarActions {
            grant_id,
            principal_ref,
            like,
            kinds,
            ttl_seconds: lasts.0,
            max,
        };

        signer.check_may_approve(client, proposal)?;
        terminal::say(proposal::similar_card(&terms));
        let command = format!("{command} --similar --for {lasts} --max {max}");
        let confirm = confirmed_phrase(&terms, self.confirm.as_deref(), &command)?;
        let signed = signer.sign(client, host::fresh()?, &terms)?;
        client.call(approvals::Similar {
            terms,
            approval: approvals::Approve { signed, confirm },
        })
    }
}

/// The proposals that wait for anybody.
fn waiting(client: &mut Client) -> Result<Proposals> {
    client.call(List {
        status: Some(ProposalStatus::Waiting),
        paging: Paging::newest(1000),
        ..Default::default()
    })
}

/// Shows each card that this key can sign. The key is unlocked once.
fn go_through_inbox(invocation: &mut Invocation) -> Exit {
    let mut list = waiting(&mut invocation.client)?;
    invocation.signer.key()?;
    let mut mine = std::mem::take(&mut list.proposals);
    mine.retain(|proposal| {
        proposal.blocked.is_none()
            && invocation
                .signer
                .check_may_approve(&mut invocation.client, proposal)
                .is_ok()
    });
    if !mine.is_empty() && !terminal::is_attended() {
        let hint = "name one from `delegation proposal list`";
        return Err(Code::Invalid.because("going through proposals takes a terminal", hint));
    }

    let mut exit = 0;
    for proposal in mine {
        proposing::say_card(invocation, &proposal);
        let answer = terminal::ask(&question(&proposal))?;
        match settle(invocation, proposal, &answer) {
            Ok(settled) => {
                terminal::say(format!("  {}\n", settled.status));
                list.proposals.push(settled);
            }
            Err(error) => exit = Output::default().fail(&error),
        }
    }
    invocation.show(&list, None, |names| match &list.proposals[..] {
        [] if exit == 0 => "Nothing waits for you.".into(),
        [] => "Nothing was settled.".into(),
        settled => settled
            .iter()
            .map(|one| proposal::outcome(one, names))
            .collect::<Vec<_>>()
            .join("\n"),
    })?;
    Ok(exit)
}

fn question(proposal: &ProposalView) -> String {
    match &proposal.confirmation {
        Some(phrase) => format!("Type its phrase `{phrase}`, r to reject, Enter to skip"),
        None => "Approve? y, r to reject, Enter to skip".into(),
    }
}

fn settle(
    invocation: &mut Invocation,
    proposal: ProposalView,
    answer: &str,
) -> Result<ProposalView> {
    let Invocation { client, signer, .. } = invocation;
    let takes_a_phrase = proposal.confirmation.is_some();
    match &*answer.to_lowercase() {
        "" => Ok(proposal),
        "r" | "reject" => client.call(Reject::plain(proposal.about.proposal_id)),
        _ if takes_a_phrase => signer.approve(client, &proposal, Some(answer)),
        "y" | "yes" => signer.approve(client, &proposal, None),
        _ => Ok(proposal),
    }
}
