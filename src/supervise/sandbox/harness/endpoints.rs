//! The model's API, where the user has moved it: its host, and the variable that has its key.

use super::{files, other_projects};
use crate::{
    host::{self, harness::Harness},
    model::{AbsolutePath, HostPattern, VariableName},
};
use std::path::PathBuf;
use toml::{Table, Value};
use url::Url;

/// The host and port of each base URL that the user has set. Settings that the box can write do not count.
pub fn hosts(harness: Harness, writable: &[AbsolutePath]) -> Vec<HostPattern> {
    let variables = harness.facts().needs.base_urls.split_whitespace();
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
    if harness == Harness::Opencode {
        urls.extend(opencode_base_urls(&writable));
    }
    urls.iter().filter_map(|url| host_of(url)).collect()
}

/// The variable that has the key of the provider which Codex CLI's user settings choose.
pub fn key_variable(harness: Harness, writable: &[PathBuf]) -> Option<VariableName> {
    let config = codex_config(harness, writable)?;
    of_provider(&config, "env_key")?.as_str()?.parse().ok()
}

fn host_of(url: &str) -> Option<HostPattern> {
    HostPattern::of_url(&Url::parse(url).ok()?)
}

/// Settings that cannot be read name nothing, and Codex CLI says itself what is wrong with them.
fn codex_config(harness: Harness, writable: &[PathBuf]) -> Option<Table> {
    if harness != Harness::Codex {
        return None;
    }
    let file = harness.user_folder().ok()?.join("config.toml");
    let file = files::outside(&file, writable)?;
    toml::from_slice(&files::read(&file, other_projects::MAX_SETTINGS_BYTES).ok()??).ok()
}

fn of_provider<'a>(config: &'a Table, key: &str) -> Option<&'a Value> {
    let chosen = config.get("model_provider")?.as_str()?;
    config.get("model_providers")?.get(chosen)?.get(key)
}

/// The base URL of each provider in opencode's user settings.
fn opencode_base_urls(writable: &[PathBuf]) -> Vec<String> {
    let providers_in = |name: &str| {
        let file = Harness::Opencode.user_folder().ok()?.join(name);
        let settings = other_projects::read_commented(&files::outside(&file, writable)?)?;
        settings.get("provider")?.as_object().cloned()
    };
    let files = ["config.json", "opencode.json", "opencode.jsonc"].into_iter();
    let providers = files.filter_map(providers_in).flatten();
    providers
        .filter_map(|(_, provider)| Some(provider.pointer("/options/baseURL")?.as_str()?.into()))
        .collect()
}
