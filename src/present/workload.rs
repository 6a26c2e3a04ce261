//! The CI job behind a grant, in one line.

use crate::model::{WorkloadIdentity, text};

/// The claims by which GitHub and GitLab say what ran, and who set it off. `--json` has all the others.
const TELLING: [&str; 11] = [
    "repository",
    "project_path",
    "ref",
    "environment",
    "workflow",
    "sha",
    "event_name",
    "actor",
    "user_login",
    "run_id",
    "job_id",
];

/// What ran, and on whose word. Of another platform's job, its subject is shown.
pub fn line(job: &WorkloadIdentity) -> String {
    let claim = |name: &str| Some(format!("{name} {:.80}", job.claims.get(name)?));
    let mut shown: Vec<String> = TELLING.into_iter().filter_map(claim).collect();
    if shown.is_empty() {
        shown.extend(claim("sub"));
    }
    shown.push(format!("says {}", job.issuer));
    text::visible(text::list(shown))
}
