//! Which CI jobs may ask for a grant. The server has checked a token's signature before any of this is asked.
//! Minting and verifying both ask here.

use super::policy::Policies;
use crate::model::{
    Claims, Code, ConsentId, Error, Issuer, MintTerms, Policy, PrincipalRef, Result, SpentToken,
    State, Time, Workload, WorkloadIdentity, check_workloads,
};

/// How far an issuer's clock may be ahead of the ledger's. An expiry gets no such allowance.
const CLOCK_ALLOWANCE_SECONDS: i64 = 60;
/// The log can never be erased, so it has these only where a workload lists them.
const PERSONAL_CLAIMS: [&str; 2] = ["email", "user_email"];

/// What an issuer has signed. Nothing else about it has been checked.
#[derive(Clone)]
pub struct SignedClaims {
    pub issuer: Issuer,
    pub audiences: Vec<String>,
    pub claims: Claims,
}

/// The error for a token that is not accepted.
pub fn refused(why: impl std::fmt::Display) -> Error {
    Code::Unauthenticated.because(
        format_args!("the OIDC token is refused: {why}"),
        "get a fresh token, and have an admin compare it with [[workloads]] in `delegation policy show`",
    )
}

/// Refuses a policy that cannot have these workloads.
pub fn check_policy(policy: &Policy, member: Option<&PrincipalRef>) -> Result<()> {
    Code::Invalid.unless(
        member.is_none() || policy.workloads.is_empty(),
        "only the org's policy can have [[workloads]]",
        "ask an admin to add them there",
    )?;
    check_workloads(&policy.workloads)
}

fn listed(state: &impl State) -> Result<Vec<Workload>> {
    let org = Policies::load(state, None)?.org;
    Ok(org.map(|org| org.workloads.clone()).unwrap_or_default())
}

/// Refuses an issuer that no workload names.
pub fn check_issuer(state: &impl State, issuer: &Issuer) -> Result<()> {
    if listed(state)?.iter().any(|it| it.issuer == *issuer) {
        return Ok(());
    }
    Err(refused("no workload has its issuer"))
}

/// The consent that a token may ask under, and its job as the log will keep it. `asked` chooses among several.
pub fn recognise(
    state: &impl State,
    token: &SignedClaims,
    asked: Option<&ConsentId>,
) -> Result<(ConsentId, WorkloadIdentity)> {
    let mut fitting = listed(state)?;
    fitting.retain(|it| it.issuer == token.issuer && token.audiences.contains(&it.audience));
    if fitting.is_empty() {
        return Err(refused("no workload has its issuer and audience"));
    }
    // Anybody can get a token from a public issuer, so the refusal does not say what is listed.
    fitting.retain(|it| it.is_met_by(&token.claims));
    if fitting.is_empty() {
        return Err(refused("its claims are not those of any workload"));
    }
    fitting.retain(|it| asked.is_none_or(|asked| it.consent == *asked));
    let Some(workload) = fitting.first() else {
        return Err(Code::PrincipalMismatch.because(
            "this job's workload does not have that consent",
            "leave out --consent-id",
        ));
    };
    Code::Invalid.unless(
        fitting.iter().all(|it| it.consent == workload.consent),
        "this job is in several workloads, which have different consents",
        "pass --consent-id",
    )?;

    let mut claims = token.claims.clone();
    claims.retain(|name, _| {
        !PERSONAL_CLAIMS.contains(&name.as_str()) || workload.claims.contains_key(name)
    });
    let job = WorkloadIdentity {
        issuer: workload.issuer.clone(),
        audience: workload.audience.clone(),
        claims,
    };
    Ok((workload.consent.clone(), job))
}

/// Refuses a token that is not good at `now`, or has been exchanged before.
pub fn check_fresh(state: &impl State, job: &WorkloadIdentity, now: Time) -> Result<()> {
    let now = now.timestamp().as_second();
    if seconds(job, "exp")? <= now {
        return Err(refused("it has expired"));
    }
    let mut begins = seconds(job, "iat")?;
    if job.claims.contains_key("nbf") {
        begins = begins.max(seconds(job, "nbf")?);
    }
    if begins > now + CLOCK_ALLOWANCE_SECONDS {
        return Err(refused("it is not valid yet"));
    }
    Code::Unauthenticated.unless(
        state.get::<SpentToken>(&job.token_sha256()?)?.is_none(),
        "the OIDC token has been exchanged already, and is good only once",
        "use the bearer that it gave, or get another token",
    )
}

/// A claim that is a time, in whole seconds since 1970.
fn seconds(job: &WorkloadIdentity, name: &str) -> Result<i64> {
    job.claims
        .get(name)
        .and_then(|time| time.split('.').next()?.parse().ok())
        .ok_or_else(|| refused(format_args!("it has no time in `{name}`")))
}

/// Refuses a grant that a job asked for, unless the policy in force has that job ask under that consent.
pub fn check_listed(state: &impl State, mint: &MintTerms) -> Result<()> {
    let Some(job) = &mint.workload else {
        return Ok(());
    };
    let has_workload = listed(state)?
        .iter()
        .any(|it| it.includes(job) && it.consent == mint.grant.consent_id);
    Code::PolicyForbidden.unless(
        has_workload && mint.grant.parent_grant_id.is_none(),
        "the job that asked for this grant is in none of the policy's workloads",
        "delegation policy show",
    )
}

/// Refuses the filing of a job's grant that the policy and the time of that moment did not allow.
pub fn check_filing(state: &impl State, mint: &MintTerms, now: Time) -> Result<()> {
    let Some(job) = &mint.workload else {
        return Ok(());
    };
    check_listed(state, mint)?;
    check_fresh(state, job, now)
}
