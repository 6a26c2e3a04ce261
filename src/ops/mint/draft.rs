//! From a request to the terms that are filed. A person, an agent and a CI job all take these steps.

use super::{confinement, request::Mint, terms};
use crate::{
    decide::{chain::Chain, policy::Policies, risks::risks},
    host,
    model::{BEARER_PREFIX, Consent, MintTerms, Result, Secret},
    ops::context::Cx,
};

/// A grant that has not been checked or filed.
pub struct Draft {
    pub mint: Box<MintTerms>,
    /// The bearer that it will have.
    pub bearer: Secret,
    /// Where less is given than was asked for.
    pub notices: Vec<String>,
    /// The policies that bind its principal.
    pub policies: Policies,
}

impl Draft {
    /// `mints_unsigned` says that the caller has a minting token of this consent, or an OIDC token.
    pub fn of(
        cx: &Cx,
        request: Mint,
        consent: &Consent,
        parent: Option<&Chain>,
        mints_unsigned: bool,
    ) -> Result<Self> {
        let principal_ref = &consent.terms.principal_ref;
        let policies = Policies::load(cx.tx, Some(principal_ref))?;
        let limits = policies.limits();
        let mirrors = request.mirrors.clone();
        let mut grant = terms::fill_in(request, consent, parent, &limits)?;
        let mut notices = terms::cap(&mut grant, &limits, consent, parent, cx.now);
        notices.extend(confinement::add_mirrors(
            &mut grant,
            mirrors,
            mints_unsigned,
            consent,
        ));

        let bearer = Secret::new(BEARER_PREFIX, host::random()?);
        let mint = MintTerms {
            grant_id: host::fresh()?,
            principal_ref: principal_ref.clone(),
            secret_sha256: bearer.digest(),
            risks_shown: risks(&grant),
            grant,
            workload: None,
        };
        Ok(Self {
            mint: Box::new(mint),
            bearer,
            notices,
            policies,
        })
    }
}
