//! The grant that `start` mints: its consent, its folders and its defaults.

use crate::{
    cli::{
        commands::first_run::{self, Missing},
        invocation::Invocation,
        minting::Minting,
    },
    host::{
        harness::{self, Harness},
        paths, terminal,
    },
    model::{AbsolutePath, ConsentId, Result, Span},
    ops::principals::Whoami,
};

const DEFAULT_LIFETIME: Span = Span(8 * 3600);
/// The name of the agent that is made for a command which is no harness.
const ANY_COMMAND: &str = "command";

/// Fills in what the flags leave out, and returns the assets. The ledger lowers the defaults to the policy's caps.
pub fn set_defaults(minting: &mut Minting) -> Result<Vec<AbsolutePath>> {
    if minting.operation.ttl_seconds.is_none() {
        minting.ttl.get_or_insert(DEFAULT_LIFETIME);
    }
    minting.operation.max_actions.get_or_insert(0);
    if minting.asset.is_empty() {
        minting.asset.push(paths::this_checkout()?);
    }
    minting
        .asset
        .iter()
        .map(|folder| paths::asset(folder))
        .collect()
}

/// The consent to mint under: the harness's, else the only active one. At a terminal, whatever is missing is made.
/// With none here, the mint itself says what is wrong.
pub fn choose_consent(
    invocation: &mut Invocation,
    harness: Option<Harness>,
    no_passphrase: bool,
) -> Result<Option<ConsentId>> {
    let name = harness.map_or(ANY_COMMAND, Harness::name);
    let client = &mut invocation.client;
    // A token's own consent comes before any other.
    if client.token.is_some() && !invocation.signer.path().exists() {
        return Ok(None);
    }
    // A job's workload names its consent.
    if client.token_source().is_some() {
        return Ok(None);
    }
    if let Ok(me) = client.call(Whoami {}) {
        let own_agent = harness::agent_id(name, &me.principal_ref)?;
        let active = first_run::active_consents(client, &me.principal_ref)?;
        let only = active.first().filter(|_| active.len() == 1);
        if let Some(consent) = active
            .iter()
            .find(|consent| consent.delegate_agent_id == own_agent)
            .or(only)
        {
            return Ok(Some(consent.consent_id.clone()));
        }
    }
    if !terminal::is_attended() {
        return Ok(None);
    }
    let missing = Missing::find(client)?;
    let adds = "nothing outside a run. In one, work that can be undone goes through, and the rest asks you";
    terminal::say(missing.card(name, &client.home).line("Adds", adds));
    Ok(missing.make(invocation, name, no_passphrase)?.consent_id)
}
