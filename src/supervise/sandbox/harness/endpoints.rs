//! The model's API, where the user has moved it: its host, and the variable that has its key.

use super::{
    files::{self, Leads},
    other_projects::MAX_SETTINGS_BYTES,
    table,
};
use crate::{
    host::{self, harness::Harness},
    model::{AbsolutePath, HostPattern, VariableName},
};
use std::path::PathBuf;
use toml::{Table, Value};
use url::Url;

/// The host and port of each base URL that the user has set. Settings that the box can write do not count.
pub fn hosts(harness: Harness, writable: &[AbsolutePath]) -> Vec<HostPattern> {
    let variables = table::needs(harness).base_urls.split_whitespace();
    let mut urls: Vec<String> = variables.filter_map(host::variable).collect();
    let writable: Vec<_> = writable.iter().map(|path| PathBuf::from(&**path)).collect();
    if let Some(config) = codex_config(harness, &writable) {
        let set = [
            config.get("openai_base_url"),
            config.get("chatgpt_base_url"),
            of_provider(&config, "base_url"),
        ];
        urls.extend(set.iter().filter_map(|url| Some((*url)?.as_str()?.into())));
    }
    urls.iter().filter_map(|url| host_of(url)).collect()
}

/// The variable that has the key of the provider which Codex CLI's user settings choose.
pub fn key_variable(harness: Harness, writable: &[PathBuf]) -> Option<VariableName> {
    let config = codex_config(harness, writable)?;
    of_provider(&config, "env_key")?.as_str()?.parse().ok()
}

fn host_of(url: &str) -> Option<HostPattern> {
    let url = Url::parse(url).ok()?;
    let host = url.host_str().filter(|host| !host.contains('*'))?;
    let port = url.port_or_known_default()?;
    format!("{host}:{port}").parse().ok()
}

/// Settings that cannot be read name nothing, and Codex CLI says itself what is wrong with them.
fn codex_config(harness: Harness, writable: &[PathBuf]) -> Option<Table> {
    if harness != Harness::Codex {
        return None;
    }
    let file = harness.user_folder().ok()?.join("config.toml");
    let Leads::Outside(file) = files::follow(&file, writable) else {
        return None;
    };
    toml::from_slice(&files::read(&file, MAX_SETTINGS_BYTES).ok()??).ok()
}

fn of_provider<'a>(config: &'a Table, key: &str) -> Option<&'a Value> {
    let chosen = config.get("model_provider")?.as_str()?;
    config.get("model_providers")?.get(chosen)?.get(key)
}
