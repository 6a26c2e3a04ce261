use crate::{
    cli::{
        Exit, card, describe, run_text,
        session::Session,
        terminal::{Card, table},
    },
    model::*,
    ops::{
        grants::GrantView,
        status::{Look, Overview},
    },
};

pub fn run(session: &mut Session) -> Exit {
    let mut overview = match session.call(Look {}) {
        Err(error) if error.code == Code::Disabled => Overview::off(session.home.tenant.clone()),
        other => other?,
    };
    if session.key().is_ok_and(|key| key.is_unprotected()) {
        let key = session.key_path.display();
        overview.warnings.push(format!(
            "your key has no passphrase, so an agent that reads it can approve; add one: ssh-keygen -p -f {key}"
        ));
    }
    overview.grants.iter().filter(|_| session.out.quiet).for_each(GrantView::announce);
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
        .lines("Stopped", overview.kill_switch.iter().flat_map(|switch| switch.lines()))
        .line("Tenant", &overview.vault_id)
        .any("Log", overview.ledger_id.as_ref().map(|id| format!("{} entries in {id}", overview.entries)))
        .any("You", overview.principal_ref.as_deref().map(text::short))
        .lines("Warning", &overview.warnings);
    let mut parts = vec![head.end()];
    parts.extend(overview.grants.iter().map(|grant| describe::grant(grant).end()));
    if overview.grants.is_empty() && overview.ledger_id.is_some() {
        parts.push("No live grants.".into());
    }
    parts.extend(overview.runs.iter().map(|run| run_text::card(run).end()));
    if !overview.proposals.is_empty() {
        let rows = overview.proposals.iter().map(|one| [one.about.proposal_id.to_string(), card::brief(one)]);
        parts.push(format!("Waiting for `delegation proposal approve`:\n{}", table(None, rows)));
    }
    if overview.more {
        parts.push("Only the newest are shown; each `list` command has the rest.".into());
    }
    parts.join("\n\n")
}
