//! What one command works with: a way to the ledger, the caller's key, and the form of its output.

use crate::{
    client::{Client, Signer},
    host::{self, home::Home},
    model::{Code, Explain, Result, Tenant},
    present::{Names, Output, Table},
};
use serde::Serialize;
use std::{fmt::Display, path::PathBuf};

/// The status to exit with, when there was no error to report.
pub type Exit = Result<u8>;

/// The three things that a command is given. None of them knows another.
pub struct Invocation {
    pub client: Client,
    pub signer: Signer,
    pub output: Output,
}

impl Invocation {
    /// The environment stands in for a tenant or a key that no flag names.
    pub fn new(output: Output, tenant: Option<Tenant>, key: Option<PathBuf>) -> Result<Self> {
        let home = Home::find(match tenant {
            Some(tenant) => tenant,
            None => tenant_from_environment()?,
        })?;
        let named_key = key.or_else(|| host::variable("DELEGATION_KEY").map(PathBuf::from));
        let key = named_key.unwrap_or_else(|| home.usual_key());
        Ok(Self {
            client: Client::new(home, key.clone())?,
            signer: Signer::new(key),
            output,
        })
    }

    /// The names of the people whom a document mentions.
    pub fn names_in(&mut self, document: &impl Serialize) -> Names {
        Names::for_document(&mut self.client, document)
    }

    /// Prints a result: as JSON, as the bare `id` for `-q`, or for a person.
    pub fn show<T: Display>(
        &mut self,
        document: &impl Serialize,
        id: Option<&str>,
        for_a_person: impl FnOnce(&Names) -> T,
    ) -> Exit {
        let Self { client, output, .. } = self;
        output.result(document, id, || {
            for_a_person(&Names::for_document(client, document))
        })?;
        Ok(0)
    }

    /// Prints one page of a list.
    pub fn show_page(
        &self,
        document: &impl Serialize,
        table: Table,
        next_cursor: Option<u64>,
    ) -> Exit {
        self.output.page(document, table, next_cursor)?;
        Ok(0)
    }
}

fn tenant_from_environment() -> Result<Tenant> {
    let name = host::variable("DELEGATION_TENANT").unwrap_or("default".into());
    name.parse()
        .explain(Code::Invalid, "DELEGATION_TENANT", "correct or unset it")
}
