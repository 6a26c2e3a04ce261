//! `audit`: recording a step, and reading and verifying the log.

use super::{example::example, export, report::Report, witness::Witness};
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        verifying::Verifying,
    },
    client::{POLL, log_tail::Tail},
    host::terminal::{self, Reader},
    model::{Entry, Result, text},
    ops::{
        Paging,
        approvals::GetCheckpoint,
        audit::{Erase, List, Why},
        evidence::GatherEvidence,
        steps::Append,
    },
    present::{Table, entry, provenance, verification},
};
use serde_json::value::RawValue;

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
        operation: List,
    },
    /// Show who did something, under which grant and consent, and who signed them
    #[command(after_help = example!("delegation audit why 12"))]
    Why(Why),
    /// Print one JSON bundle with a grant's terms, signatures, decisions, runs and revocation
    #[command(after_help = example!("delegation audit evidence dgrnt_k3v9m2m7q1d4 > evidence.json"))]
    Evidence(GatherEvidence),
    /// Print the whole log, one entry on each line, exactly as it was hashed
    #[command(after_help = example!("delegation audit export > log.jsonl", "delegation audit export --follow --after 1200 >> log.jsonl"))]
    Export {
        /// Add a line for each command, name and reason that is kept, after the entries
        #[arg(long, conflicts_with_all = ["follow", "after"])]
        texts: bool,
        /// Go on printing entries as they are written, through a server's restarts
        #[arg(long)]
        follow: bool,
        /// Begin after this entry; with SEQ:HASH, refuse a log in which it has changed
        #[arg(long, value_name = "SEQ")]
        after: Option<Tail>,
    },
    /// Erase the commands that are kept for some entries; the log records that, and still verifies
    #[command(after_help = example!("delegation audit erase 12 15"))]
    Erase(Erase),
    /// Print SEQ:HASH of the last entry, to keep somewhere else
    #[command(after_help = example!("delegation audit checkpoint"))]
    Checkpoint,
    /// Show the last checkpoint that this machine saw of its server, or forget it
    #[command(after_help = example!("delegation audit witness", "delegation audit witness --forget"))]
    Witness(Witness),
    /// Check every link, signature and signer, and the state against the log
    #[command(after_help = example!("delegation audit verify --checkpoint \"$KEPT\"", "delegation audit verify --file log.jsonl --trust admin.pub"))]
    Verify(Verifying),
    /// Verify the log, and write one page to look at: who delegated to whom, and what each grant did
    #[command(after_help = example!("delegation audit report --output report.html"))]
    Report(Report),
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::Append(step) => {
                let record = invocation.client.call(step)?;
                invocation.show(&record, Some(&record.audit_id), |_| {
                    format!("recorded {} under {}", record.audit_id, record.grant_id)
                })
            }
            Self::List {
                follow: true,
                operation,
            } => follow(invocation, operation),
            Self::List {
                follow: false,
                operation,
            } => list(invocation, operation),
            Self::Why(why) => {
                let provenance = invocation.client.call(why)?;
                let entry = read(&provenance.entry)?;
                invocation.show(&provenance, None, |names| {
                    provenance::card(&entry, &provenance, names)
                })
            }
            Self::Evidence(gather) => export::evidence(&mut invocation.client, &gather.grant_id),
            Self::Report(report) => report.run(invocation),
            Self::Export {
                follow: true,
                after,
                ..
            } => export::follow(&mut invocation.client, after.unwrap_or_default()),
            Self::Export { texts, after, .. } => export::log(invocation, texts, after),
            Self::Witness(witness) => witness.run(invocation),
            Self::Erase(erase) => {
                let erased = invocation.client.call(erase)?;
                invocation.show(&erased, None, |_| {
                    format!("erased {}", text::count(erased.count, "command"))
                })
            }
            Self::Checkpoint => {
                let head = invocation.client.call(GetCheckpoint {})?;
                let checkpoint = head.checkpoint.to_string();
                invocation.show(&head, Some(&checkpoint), |_| &checkpoint)
            }
            Self::Verify(verifying) => {
                let verified = verifying
                    .verification(invocation.output)?
                    .verify(&mut invocation.client)?;
                invocation.show(&verified, None, |names| {
                    verification::summary(&verified, names)
                })
            }
        }
    }
}

fn read(line: &RawValue) -> Result<Entry> {
    Ok(Entry::read(line.get().as_bytes())?)
}

fn list(invocation: &mut Invocation, operation: List) -> Exit {
    let page = invocation.client.call(operation)?;
    let mut rows = Vec::new();
    if !invocation.output.json {
        let names = invocation.names_in(&page);
        for line in &page.entries {
            rows.push(entry::row(&read(line)?, &page.texts, &names));
        }
    }
    invocation.show_page(&page, Table::new(entry::HEADER, rows), page.next_cursor)
}

fn follow(invocation: &mut Invocation, mut operation: List) -> Exit {
    loop {
        let page = invocation.client.call(operation.clone())?;
        let names = invocation.names_in(&page);
        for line in &page.entries {
            let entry = read(line)?;
            let shown = if invocation.output.json {
                line.get().into()
            } else {
                text::visible(entry::row(&entry, &page.texts, &names).join("  "))
            };
            if terminal::print_line(shown.as_bytes())? == Reader::Gone {
                return Ok(0);
            }
            operation.after = Some(entry.seq);
        }
        operation.after.get_or_insert(0);
        operation.paging = Paging::newest(1000);
        std::thread::sleep(POLL);
    }
}
