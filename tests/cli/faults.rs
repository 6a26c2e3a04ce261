//! Kills and failing disks, from outside the binary. `KILLS=1000 cargo test --release faults` is the long version.

use crate::world::*;
use std::{collections::BTreeSet, fs, os::unix::process::ExitStatusExt, thread, time::Instant};

const KINDS: [&str; 5] = ["append", "exec", "mint", "approve", "revoke"];

/// One command that writes. Its `mark` is in the entry that it writes, and in no other of that `kind`.
struct Write {
    line: String,
    kind: &'static str,
    mark: String,
}

impl Write {
    fn prepare(agent: &World, kind: &str, number: usize) -> Self {
        let mark = format!("task_{number:08}");
        let (line, kind, mark) = match kind {
            "append" => (format!("{STEP} --task-ref {mark}"), "step.recorded", mark),
            "exec" => (format!("exec -- touch {mark}"), "koder.admin.action", mark),
            "mint" => (
                format!("grant mint --task-ref {mark}"),
                "proposal.filed",
                mark,
            ),
            "approve" => {
                let id =
                    agent.json("agent identity register --kind delegate")["proposal_id"].text();
                (format!("proposal approve {id}"), "proposal.approved", id)
            }
            _ => {
                let id = agent.mint("").grant;
                (format!("grant revoke {id}"), "grant.revoked", id)
            }
        };
        Self {
            line: format!("--json {line}"),
            kind,
            mark,
        }
    }

    fn entry<'a>(&self, log: &'a [Value]) -> Option<&'a Value> {
        log.iter()
            .rev()
            .find(|entry| entry["type"] == self.kind && entry.to_string().contains(&self.mark))
    }

    /// Whatever was acknowledged or done has its entry.
    fn holds(&self, agent: &World, ran: &Ran, log: &[Value]) {
        let told = serde_json::from_str::<Value>(&ran.out)
            .ok()
            .filter(|told| told["error"].is_null());
        if ran.exit == 0 || told.is_some() || agent.cwd.join(&self.mark).exists() {
            assert!(
                self.entry(log).is_some(),
                "`{}` was lost: {ran:?}",
                self.line
            );
        }
        if let Some(minted) = told.filter(|told| told["grant"].is_object()) {
            assert_eq!(agent.holding(&minted).shown()["status"], "active");
        }
    }
}

fn agrees_with_its_log(agent: &World) {
    let spends =
        |entry: &&Value| entry["type"] == "step.recorded" || entry["spent"]["actions"] == 1;
    assert_eq!(
        agent.shown()["grant"]["action_count"],
        agent.log().iter().filter(spends).count()
    );
    agent.ok("audit verify");
}

#[test]
fn a_kill_at_any_instant_loses_nothing_that_was_acknowledged() {
    let wanted = std::env::var("KILLS").map_or(100, |kills| kills.parse().unwrap());
    let (agent, mut random) = (
        World::new().mint("--max-actions 0"),
        fastrand::Rng::with_seed(1),
    );
    let (mut writes, mut kills) = (Vec::new(), 0);
    while kills < wanted {
        // One that is left alone shows how long the next will take.
        let kind = KINDS[kills % KINDS.len()];
        let [paced, doomed] = [0, 1].map(|next| Write::prepare(&agent, kind, writes.len() + next));
        let (child, started) = (agent.spawn(&paced.line), Instant::now());
        let (ran, took) = (finish(child), started.elapsed());
        assert_eq!(ran.exit, 0, "{ran:?}");
        let mut child = agent.spawn(&doomed.line);
        thread::sleep(took.mul_f64(random.f64()));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        kills += usize::from(output.status.signal().is_some());
        writes.extend([(paced, ran), (doomed, output.into())]);
        // A proposal whose approval was killed would count toward the cap on those that wait.
        for id in agent
            .ok("proposal list -q --status waiting_approval")
            .lines()
        {
            agent.ok(&format!("proposal reject {id}"));
        }
    }
    let log = agent.log();
    writes
        .iter()
        .for_each(|(write, ran)| write.holds(&agent, ran, &log));
    let late = writes
        .iter()
        .filter(|(write, ran)| ran.exit == -1 && write.entry(&log).is_some())
        .count();
    eprintln!("{late} of {kills} kills came after a commit");
    agrees_with_its_log(&agent);
}

/// The likelier error for one kind of call, or in the long version both.
fn errors(likelier: &'static str) -> Vec<&'static str> {
    match std::env::var_os("KILLS") {
        Some(_) => vec!["EIO", "ENOSPC"],
        None => vec![likelier],
    }
}

/// Fails the first such call, then the second, and so on to the last: once, and then for good.
fn fail_each(calls: &str, error: &str, more: &[&str]) -> BTreeSet<String> {
    let (agent, mut number, mut answers) =
        (World::new().mint("--max-actions 0"), 0, BTreeSet::new());
    for (kind, onward) in ["exec", "revoke"]
        .into_iter()
        .flat_map(|kind| [(kind, ""), (kind, "+")])
    {
        for nth in 1.. {
            number += 1;
            let (write, trace) = (Write::prepare(&agent, kind, number), agent.path("trace"));
            let fault = format!("inject={calls}:error={error}:when={nth}{onward}");
            let mut strace = agent.program("strace");
            strace
                .args([
                    "-o",
                    &trace,
                    "-e",
                    &format!("trace={calls},unlink"),
                    "-e",
                    &fault,
                ])
                .args(more)
                .arg(BINARY);
            let ran = Ran::from(strace.args(write.line.split(' ')).output().unwrap());
            let is_fault = |call: &str| call.ends_with("(INJECTED)") && !call.starts_with("unlink");
            if !fs::read_to_string(trace).unwrap().lines().any(is_fault) {
                assert_eq!(ran.exit, 0, "{ran:?}");
                break;
            }
            let log = agent.log();
            write.holds(&agent, &ran, &log);
            let (stands, acted) = (
                write.entry(&log).is_some(),
                agent.cwd.join(&write.mark).exists(),
            );
            let answer = match ran.exit {
                0 => "done",
                69 if format!("{ran:?}").contains("committed_state_unknown") && !acted => "unknown",
                74 if !stands && !acted => "refused",
                _ => panic!("{fault}: {ran:?}"),
            };
            answers.insert(format!("{answer}{}", if stands { ", stands" } else { "" }));
        }
    }
    agrees_with_its_log(&agent);
    answers
}

#[test_with::executable(strace)]
#[test]
fn a_write_that_fails_leaves_no_action_without_its_record() {
    for error in errors("ENOSPC") {
        assert_eq!(
            Vec::from_iter(fail_each("pwrite64", error, &[])),
            ["done, stands", "refused"]
        );
    }
}

#[test_with::executable(strace)]
#[test]
fn a_sync_that_fails_is_reported_as_unknown() {
    for error in errors("EIO") {
        assert_eq!(
            Vec::from_iter(fail_each("fsync,fdatasync", error, &[])),
            ["done, stands", "unknown"]
        );
        // Where the write-ahead log cannot be cleared away either, the commit does turn out to stand.
        let answers = fail_each("fsync,fdatasync", error, &["-e", "inject=unlink:error=EIO"]);
        assert!(answers.contains("unknown, stands"), "{answers:?}");
    }
}
