//! One request for a page: who asks, for what, and a snapshot of the ledger to answer from.

use super::site::Origin;
use crate::{
    host::home::Home,
    model::{Code, Explain, Result, Status},
    ops::{
        Batch, Credentials, Operation, Paging,
        keys::{self, KeyView},
        principals::{PrincipalView, ShowNames},
    },
    present::Names,
};
use axum::extract::Request;
use serde::Serialize;
use std::{collections::BTreeMap, fmt::Display, str::FromStr};

/// What a request for a page says.
pub struct Asked {
    pub credentials: Credentials,
    pub origin: Origin,
    /// The parameter of its route, if that has one.
    pub parameter: String,
    /// Its query, without the fields that were left empty.
    pub query: BTreeMap<String, String>,
    /// The home, if this machine has the runs' snapshots.
    pub own_machine: Option<Home>,
    /// Whether the script asks, which keeps only the page's live parts.
    pub is_redraw: bool,
}

impl Asked {
    /// Reads a request that `site::guard` has let through.
    pub fn of(
        request: &Request,
        origin: Origin,
        parameter: String,
        own_machine: Option<Home>,
    ) -> Self {
        let query = request.uri().query().unwrap_or_default();
        let fields = url::form_urlencoded::parse(query.as_bytes()).into_owned();
        let fetched_for = request.headers().get("sec-fetch-dest");
        Self {
            credentials: Credentials {
                token: origin.token_in(request.headers()),
                ..Credentials::default()
            },
            origin,
            parameter,
            query: fields.filter(|(_, text)| !text.is_empty()).collect(),
            own_machine,
            is_redraw: fetched_for.is_some_and(|purpose| purpose == "empty"),
        }
    }
}

/// A request from somebody who is signed in.
pub struct Visit<'a, 'tx> {
    pub batch: &'a mut Batch<'tx>,
    pub asked: &'a Asked,
    pub me: PrincipalView,
}

impl Visit<'_, '_> {
    /// Runs an operation that only reads, as the person who is signed in.
    pub fn call<O: Operation>(&mut self, operation: O) -> Result<O::Output> {
        self.batch.call(&self.asked.credentials, operation)?
    }

    /// The names of the people whom a document mentions.
    pub fn names(&mut self, document: &impl Serialize) -> Names {
        Names::looked_up(document, |refs| self.call(ShowNames { refs }))
    }

    /// The person's passkeys that work at this address.
    pub fn passkeys(&mut self) -> Result<Vec<KeyView>> {
        let own = keys::List {
            principal: Some(self.me.principal_ref.clone().into()),
            paging: Paging::most(),
        };
        let here = self.asked.origin.0.origin().ascii_serialization();
        let mut keys = self.call(own)?.keys;
        keys.retain(|key| key.status == Status::Active && key.origin.as_deref() == Some(&*here));
        Ok(keys)
    }

    /// A field of the query, if it was given.
    pub fn field<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        let parsed = self.asked.query.get(name).map(|text| text.parse::<T>());
        parsed.transpose().explain(
            Code::Invalid,
            format_args!("`{name}` in the address"),
            "check the link",
        )
    }

    /// The parameter of the route.
    pub fn parameter<T: FromStr<Err: Display>>(&self) -> Result<T> {
        let parsed = self.asked.parameter.parse::<T>();
        parsed.explain(Code::Invalid, "the address", "check the link")
    }
}
