use crate::{
    cli::{
        Exit, card, describe, run_text,
        session::Session,
        terminal::{Card, table},
    },
    model::{Code, text},
    ops::{
        grants::GrantView,
        status::{Overview, ShowStatus},
    },
};

pub fn run(session: &mut Session) -> Exit {
    let mut overview = match session.call(ShowStatus {}) {
        Err(error) if error.code == Code::Disabled => Overview::off(session.home.tenant.clone()),
        other => other?,
    };
    overview.halted |= session.home.is_stopped();
    overview.warnings.extend(
        session
            .not_halted_here()
            .err()
            .map(|halt| format!("{halt}; to go on: {}", halt.hint)),
    );
    if session.key().is_ok_and(|key| key.is_unprotected()) {
        let key = session.key_path.display();
        overview.warnings.push(format!(
            "your key has no passphrase, so an agent that reads it can approve; add one: ssh-keygen -p -f {key}"
        ));
    }
    overview
        .grants
        .iter()
        .filter(|_| session.out.quiet)
        .for_each(GrantView::announce);
    session.out.result(&overview, || screen(&overview))
}

fn screen(overview: &Overview) -> String {
    let state = match (&overview.ledger_id, overview.enabled) {
        (None, _) => "off until you run `delegation init`",
        (_, false) => "off, by DELEGATION_ENABLED",
        _ if overview.halted => "HALTED",
        _ => "on",
    };
    let head = Card::new(format_args!("delegation is {state}"))
        .lines(
            "Stopped",
            overview
                .kill_switch
                .iter()
                .flat_map(|switch| switch.lines()),
        )
        .line("Tenant", &overview.vault_id)
        .any(
            "Log",
            overview
                .ledger_id
                .as_ref()
                .map(|id| format!("{} entries in {id}", overview.entries)),
        )
        .any("You", overview.principal_ref.as_deref().map(text::short))
        .lines("Warning", &overview.warnings);
    let mut parts = vec![head.end()];
    // To stay one screen, only what is elevated, approved, blocked or at work gets a card once there are several.
    let at_work = |view: &GrantView| {
        overview
            .runs
            .iter()
            .any(|run| run.grant_id == view.grant.grant_id && run.lease_expires_at.is_some())
    };
    let notable = |view: &&GrantView| {
        view.terms.level.is_elevated()
            || !view.allowances.is_empty()
            || view.blocked.is_some()
            || at_work(view)
    };
    let (cards, others): (Vec<_>, Vec<_>) = overview
        .grants
        .iter()
        .partition(|view| overview.grants.len() <= 2 || notable(view));
    parts.extend(cards.into_iter().map(|grant| describe::grant(grant).end()));
    let row = |GrantView { grant, terms, .. }: &GrantView| {
        [
            grant.grant_id.to_string(),
            terms.level.to_string(),
            describe::left(grant.expires_at),
            describe::used(grant.action_count, grant.max_actions),
            text::list(&terms.assets),
        ]
    };
    parts.extend((!others.is_empty()).then(|| {
        table(
            Some(["GRANT", "LEVEL", "LEFT", "ACTIONS", "IN"]),
            others.into_iter().map(row),
        )
    }));
    if overview.grants.is_empty() && overview.ledger_id.is_some() {
        parts.push("No live grants.".into());
    }
    let (live, over): (Vec<_>, Vec<_>) = overview
        .runs
        .iter()
        .partition(|run| run.lease_expires_at.is_some() || !run.unknown_intents.is_empty());
    parts.extend(live.into_iter().map(|run| run_text::card(run).end()));
    parts.extend(
        (!over.is_empty())
            .then(|| table(Some(run_text::HEADER), over.into_iter().map(run_text::row))),
    );
    if !overview.proposals.is_empty() {
        let rows = overview
            .proposals
            .iter()
            .map(|one| [one.about.proposal_id.to_string(), card::brief(one)]);
        parts.push(format!(
            "Waiting for `delegation proposal approve`:\n{}",
            table(None, rows)
        ));
    }
    if overview.more {
        parts.push("Not all are shown; each `list` command has the rest.".into());
    }
    parts.join("\n\n")
}
