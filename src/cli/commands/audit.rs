use super::example;
use crate::{
    cli::{
        Exit,
        approve::POLL,
        describe,
        report::Report,
        session::Session,
        terminal::{self, Card},
        whole_log::{self, Verifying},
    },
    decide::replay::Verified,
    model::{Code, Entry, GrantId, Proof, Result, text, text::short},
    ops::{
        self,
        approvals::GetCheckpoint,
        audit::{Erase, List, Provenance, Why},
        evidence::{FetchEvidence, GatherEvidence},
        steps::Append,
    },
};
use serde_json::value::RawValue;
use std::io::Write;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Record a step under the bearer's grant; it spends one action
    #[command(after_help = example!("delegation audit append --action advance_step --evidence-refs commit:9fceb02"))]
    Append(Append),
    /// List entries
    #[command(after_help = example!("delegation audit list --grant-id dgrnt_k3v9m2m7q1d4 --since 2026-01-31"))]
    List {
        /// Go on printing entries as they are written; with --json, one on each line
        #[arg(long)]
        follow: bool,
        #[command(flatten)]
        op: List,
    },
    /// Show who did something, under which grant and consent, and who signed them
    #[command(after_help = example!("delegation audit why 12"))]
    Why(Why),
    /// Print one JSON bundle with a grant's terms, signatures, decisions, runs and revocation
    #[command(after_help = example!("delegation audit evidence dgrnt_k3v9m2m7q1d4 > evidence.json"))]
    Evidence(GatherEvidence),
    /// Print the whole log, one entry on each line, exactly as it was hashed
    #[command(after_help = example!("delegation audit export > log.jsonl"))]
    Export {
        /// Add a line for each command, name and reason that is kept, after the entries
        #[arg(long)]
        texts: bool,
    },
    /// Erase the commands that are kept for some entries; the log records that, and still verifies
    #[command(after_help = example!("delegation audit erase 12 15"))]
    Erase(Erase),
    /// Print SEQ:HASH of the last entry, to keep somewhere else
    #[command(after_help = example!("delegation audit checkpoint"))]
    Checkpoint,
    /// Check every link, signature and signer, and the state against the log
    #[command(after_help = example!("delegation audit verify --checkpoint \"$KEPT\"", "delegation audit verify --file log.jsonl --trust admin.pub"))]
    Verify(Verifying),
    /// Verify the log, and write one page to look at: who delegated to whom, and what each grant did
    #[command(after_help = example!("delegation audit report --output report.html"))]
    Report(Report),
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        let out = session.out;
        match self {
            Self::Append(op) => {
                let record = session.call(op)?;
                let human = || format!("recorded {} under {}", record.audit_id, record.grant_id);
                out.created(&record, Some(&record.audit_id), human)
            }
            Self::List { follow: true, op } => follow(session, op),
            Self::List { follow: false, op } => {
                let list = session.call(op)?;
                let entries = list
                    .entries
                    .iter()
                    .filter(|_| !out.json)
                    .map(|line| read(line))
                    .collect::<Result<Vec<_>>>()?;
                out.list(
                    &list,
                    list.next_cursor,
                    ["SEQ", "UTC", "EVENT", "DETAIL"],
                    entries.iter().map(row),
                )
            }
            Self::Why(op) => {
                let provenance = session.call(op)?;
                let entry = read(&provenance.entry)?;
                out.result(&provenance, || why(&entry, &provenance))
            }
            Self::Evidence(op) => evidence(session, op.grant_id),
            Self::Report(report) => report.run(session),
            Self::Export { texts } => whole_log::export(session, texts).map(|()| 0),
            Self::Erase(op) => {
                let erased = session.call(op)?;
                out.result(&erased, || {
                    format!("erased {}", text::count(erased.count, "command"))
                })
            }
            Self::Checkpoint => {
                let position = session.call(GetCheckpoint {})?;
                let checkpoint = position.checkpoint.to_string();
                out.created(&position, Some(&checkpoint), || checkpoint.clone())
            }
            Self::Verify(verifying) => {
                let verified = verifying.verify(session)?;
                out.result(&verified, || verdict(&verified))
            }
        }
    }
}

fn read(line: &RawValue) -> Result<Entry> {
    Ok(Entry::read(line.get().as_bytes())?)
}

fn row(entry: &Entry) -> [String; 4] {
    let (what, detail) = describe::event(&entry.event);
    [
        entry.seq.to_string(),
        entry.at.timestamp().strftime("%m-%d %H:%M:%S").to_string(),
        what.into(),
        detail,
    ]
}

/// Prints the bundle with its entries last, a page at a time, so that a long life takes little memory.
fn evidence(session: &mut Session, grant_id: GrantId) -> Exit {
    let mut bundle = session.call(GatherEvidence {
        grant_id: grant_id.clone(),
        by_number: true,
    })?;
    let seqs = bundle.entry_seqs.take().unwrap_or_default();
    let json = text::json(&bundle)?;
    let mut pending = format!("{},\"entries\":[", json.strip_suffix('}').unwrap_or(&json));
    let mut printed = 0;
    while printed < seqs.len() {
        let wanted = seqs
            .iter()
            .skip(printed)
            .take(FetchEvidence::MAX_ENTRIES)
            .copied()
            .collect();
        let page = session
            .call(FetchEvidence {
                grant_id: grant_id.clone(),
                seqs: wanted,
            })?
            .entries;
        Code::Unavailable.unless(!page.is_empty(), "the server sent no entries", "try again")?;
        for line in page {
            if printed > 0 {
                pending.push(',');
            }
            pending += line.get();
            printed += 1;
        }
        if !terminal::written(std::io::stdout().write_all(pending.as_bytes()))? {
            return Ok(0);
        }
        pending.clear();
    }
    terminal::print(&format!("{pending}]}}"))?;
    Ok(0)
}

fn follow(session: &mut Session, mut op: List) -> Exit {
    loop {
        for line in session.call(op.clone())?.entries {
            let entry = read(&line)?;
            let text = if session.out.json {
                line.get().into()
            } else {
                text::visible(row(&entry).join("  "))
            };
            if !terminal::stream(text.as_bytes())? {
                return Ok(0);
            }
            op.after = Some(entry.seq);
        }
        op.after.get_or_insert(0);
        op.paging = ops::Paging::newest(1000);
        std::thread::sleep(POLL);
    }
}

fn why(entry: &Entry, provenance: &Provenance) -> String {
    let (what, detail) = describe::event(&entry.event);
    let named = |id: &str, label: &Option<String>| {
        format!(
            "{}{}",
            short(id),
            label
                .iter()
                .map(|label| format!(" ({label})"))
                .collect::<String>()
        )
    };
    let approvals = provenance.approvals.iter().map(|approval| {
        let how = match &approval.proof {
            Proof::Signed { .. } => "signed by".into(),
            Proof::Token { minted_with } => format!("minted with {minted_with} of"),
        };
        let subject = short(
            approval
                .about
                .subject
                .id()
                .unwrap_or(&approval.about.intent),
        );
        format!(
            "{subject}, {how} {} (entry {})",
            short(&approval.by),
            approval.seq
        )
    });
    Card::new(format_args!("Entry {}, at {}", entry.seq, entry.at.brief()))
        .line("What", format_args!("{what}: {detail}"))
        .any(
            "Agent",
            provenance
                .agent
                .as_ref()
                .map(|agent| named(&agent.agent_id, &agent.label)),
        )
        .any(
            "For",
            provenance
                .principal
                .as_ref()
                .map(|principal| named(&principal.principal_ref, &principal.label)),
        )
        .any(
            "Grant",
            provenance.grant.as_ref().map(|view| {
                format!(
                    "{}, {}, now {}",
                    view.grant.grant_id, view.terms.level, view.status
                )
            }),
        )
        .any(
            "Consent",
            provenance
                .consent
                .as_ref()
                .map(|consent| &consent.consent_id),
        )
        .lines("Approvals", approvals)
        .end()
}

fn verdict(verified: &Verified) -> String {
    let anchor = match verified.anchored_to {
        Some(seq) => format!("the checkpoint vouches for entries 1 to {seq}"),
        None => {
            "unanchored: a cut tail or a full rewrite would pass. Keep the head elsewhere, and give it as --checkpoint"
                .into()
        }
    };
    Card::new(format_args!(
        "verified {} entries and {}",
        verified.entries,
        text::count(verified.signatures, "signature")
    ))
    .line(
        "Ledger",
        format_args!(
            "{}, founded by {}",
            verified.ledger_id,
            short(&verified.first_admin)
        ),
    )
    .any(
        "State",
        verified
            .state_checked
            .then_some("equals the replay of the log"),
    )
    .any(
        "Texts",
        verified
            .texts
            .filter(|count| *count > 0)
            .map(|count| format!("{count}, each as its entry names it")),
    )
    .line("Anchor", anchor)
    .end()
        + &format!("\n  Head\n  {}", verified.head)
}
