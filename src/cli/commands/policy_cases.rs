//! `policy test`: holds a policy to a table of requests and expected decisions, with no ledger.

use crate::{
    cli::invocation::{Exit, Invocation},
    decide::policy::Policies,
    host::policy_file,
    model::{Disposition, Error, Result, text},
    request::policy_cases::{self, PolicyCase},
};
use serde::Serialize;
use serde_with::skip_serializing_none;
use std::{path::PathBuf, sync::Arc};

/// The exit status when the table ran, and some decision was not the one expected.
const SOME_FAILED: u8 = 1;

#[derive(clap::Args)]
pub struct Test {
    /// The org's policy, in TOML
    file: PathBuf,
    /// The table of cases, in TOML
    cases: PathBuf,
    /// A member's policy, which narrows it
    #[arg(long, value_name = "FILE")]
    member_policy: Option<PathBuf>,
}

#[derive(Serialize)]
struct Results {
    schema: &'static str,
    ok: bool,
    passed: usize,
    failed: usize,
    cases: Vec<CaseResult>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct CaseResult {
    number: usize,
    name: String,
    ok: bool,
    expect: Disposition,
    expect_reason: Option<String>,
    decision: Disposition,
    reason: String,
    message: String,
}

impl Test {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let policies = Policies {
            org: Some(Arc::new(policy_file::read(&self.file)?)),
            member: match &self.member_policy {
                Some(file) => Some(Arc::new(policy_file::read(file)?)),
                None => None,
            },
        };
        let mut cases = Vec::new();
        for (number, case) in (1..).zip(policy_cases::read(&self.cases)?) {
            let result = try_case(number, case, &policies).map_err(|error| Error {
                error: format!("{}, case {number}: {}", self.cases.display(), error.error),
                ..error
            })?;
            cases.push(result);
        }
        let failed = cases.iter().filter(|case| !case.ok).count();
        let results = Results {
            schema: "delegation.policy_test/v1",
            ok: failed == 0,
            passed: cases.len() - failed,
            failed,
            cases,
        };
        invocation.show(&results, None, |_| results.for_a_person())?;
        Ok(if results.ok { 0 } else { SOME_FAILED })
    }
}

fn try_case(number: usize, case: PolicyCase, policies: &Policies) -> Result<CaseResult> {
    let answer = case.judge(policies)?.answer;
    let has_reason = case.reason.iter().all(|reason| *reason == answer.reason);
    Ok(CaseResult {
        number,
        name: case.title().into(),
        ok: answer.decision == case.expect && has_reason,
        expect: case.expect,
        expect_reason: case.reason,
        decision: answer.decision,
        reason: answer.reason,
        message: answer.message,
    })
}

impl Results {
    fn for_a_person(&self) -> String {
        let mut lines = Vec::new();
        for case in &self.cases {
            let mark = if case.ok { "ok" } else { "FAIL" };
            lines.push(format!("{mark:<4} {:>3}  {}", case.number, case.name));
            if !case.ok {
                let reason = case.expect_reason.as_ref();
                let reason = reason.map(|it| format!(" [{it}]")).unwrap_or_default();
                lines.push(format!("          expected {}{reason}", case.expect));
                lines.push(format!(
                    "          got      {} [{}]: {}",
                    case.decision, case.reason, case.message
                ));
            }
        }
        lines.push(format!("{} passed, {} failed", self.passed, self.failed));
        let lines: Vec<String> = lines.iter().map(text::visible).collect();
        lines.join("\n")
    }
}
