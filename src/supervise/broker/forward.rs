//! The real push: exactly the ids that were judged, once, and only onto the ids that the remote had then.

use super::{
    outside::{REMOTE, Ran},
    receive::{Answer, Push, Update},
    staging::Staging,
};
use crate::{decide::permit::Permit, model::Outcome};
use std::{fs, path::Path, process::Stdio};

const TRACE: &str = "GIT_TRACE_PACKET";
const MOVED: &str = "the remote has moved since this push began; fetch first";
const UNKNOWN: &str = "result unknown: the connection was lost; fetch to see whether it arrived";
const NOT_SENT: &str = "nothing was sent";

/// What came of the real push.
pub struct Forwarded {
    pub outcome: Outcome,
    pub answers: Vec<Answer>,
    /// What the remote said, and git's own complaint if there was no answer.
    pub words: String,
}

/// Pushes to the remote with the user's credentials.
pub fn forward(push: &Push, _allowed: &Permit) -> Forwarded {
    let trace = push.quarantine.path().join("packets");
    let ran = run_git_push(push, &trace);
    let has_succeeded = ran.as_ref().is_ok_and(|ran| ran.status.success());
    let is_trace_whole = !ran.as_ref().is_ok_and(could_not_write);
    let (printed, complaints) = match ran {
        Ok(ran) => (ran.printed, ran.complaints),
        Err(error) => (String::new(), format!("{error:#}")),
    };

    let (mut answers, mut is_any_unanswered, mut is_any_unknown) = (Vec::new(), false, false);
    for update in &push.updates {
        let refusal = match status_of(update, &printed) {
            Some(status) => status.err(),
            // Its lines were lost, as on a full disk.
            None if has_succeeded => None,
            None => {
                let is_unknown = !is_trace_whole || may_have_been_sent(update, &trace);
                is_any_unanswered = true;
                is_any_unknown |= is_unknown;
                Some(if is_unknown { UNKNOWN } else { NOT_SENT }.into())
            }
        };
        answers.push(Answer {
            name: update.name.clone(),
            refusal,
        });
    }
    let outcome = if is_any_unknown {
        Outcome::Unknown
    } else if answers.iter().all(|answer| answer.refusal.is_none()) {
        Outcome::Succeeded
    } else {
        Outcome::Failed
    };
    Forwarded {
        outcome,
        answers,
        words: words_in(&complaints, is_any_unanswered),
    }
}

impl Forwarded {
    /// Has the staging repository keep what the remote took. If that fails, the next push fetches it back.
    pub fn keep(&self, push: &Push, staging: &Staging) {
        let taken: Vec<_> = push
            .updates
            .iter()
            .zip(&self.answers)
            .filter(|(_, answer)| answer.refusal.is_none())
            .filter_map(|(update, _)| Some((&*update.name, update.new.as_ref()?)))
            .collect();
        if !taken.is_empty() {
            let _ = staging.keep(push.quarantine.path(), &taken);
        }
    }
}

fn run_git_push(push: &Push, trace: &Path) -> anyhow::Result<Ran> {
    let mut command = push.git.remote();
    command.args([
        "push",
        "--porcelain",
        "--no-verify",
        "--no-follow-tags",
        "--no-signed",
    ]);
    command.arg("--recurse-submodules=no");
    if push.is_atomic {
        command.arg("--atomic");
    }
    for option in &push.options {
        command.arg(format!("--push-option={option}"));
    }
    // Every ref has a lease, forced or not. An empty one means that the ref must not exist.
    for Update { name, old, .. } in &push.updates {
        let old = old.as_deref().unwrap_or_default();
        command.arg(format!("--force-with-lease={name}:{old}"));
    }
    command.arg(REMOTE);
    for Update { name, new, .. } in &push.updates {
        command.arg(format!("{}:{name}", new.as_deref().unwrap_or_default()));
    }
    fs::write(trace, "")?;
    push.git.run(command.env(TRACE, trace).stdin(Stdio::null()))
}

/// What the remote answered for a ref, from a line of `git push --porcelain`. None if it gave no answer.
pub(super) fn status_of(update: &Update, printed: &str) -> Option<Result<(), String>> {
    printed.lines().find_map(|line| {
        let [flag, refspec, summary] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        if refspec.split_once(':')?.1 != &*update.name || summary.starts_with("[remote failure]") {
            return None;
        }
        if flag != "!" {
            return Some(Ok(()));
        }
        let reason = summary
            .split_once(" (")
            .and_then(|(_, rest)| rest.strip_suffix(')'));
        Some(Err(match reason {
            Some("stale info") => MOVED.into(),
            Some(reason) => reason.into(),
            None => summary.into(),
        }))
    })
}

/// Git always says why it gives up, and says so if it cannot write its trace. Silence means that the disk took neither.
fn could_not_write(ran: &Ran) -> bool {
    let was_killed = ran.status.code().is_none();
    (ran.complaints.is_empty() && !was_killed)
        || ran.complaints.contains(TRACE)
        || ran.complaints.contains("/packets'")
}

/// Git traces each packet as it writes it. A trace that cannot be read proves nothing.
fn may_have_been_sent(update: &Update, trace: &Path) -> bool {
    let Ok(bytes) = fs::read(trace) else {
        return trace.exists();
    };
    let new = update.new.as_deref().unwrap_or("0000000000");
    // The trace spells bytes outside ASCII in octal, so only the start of the name is looked for.
    String::from_utf8_lossy(&bytes)
        .lines()
        .any(|line| line.contains("> ") && line.contains(&format!("{new} refs/")))
}

/// Git in the box adds `remote:` again, and has its own words for a ref that was rejected.
fn words_in(complaints: &str, with_gits_own: bool) -> String {
    let mut words = String::new();
    for line in complaints.lines() {
        match line.strip_prefix("remote: ") {
            Some(remotes) => words += remotes.trim_end(),
            None if with_gits_own => words += line,
            None => continue,
        }
        words.push('\n');
    }
    words
}
