//! The supervisor's parsers, for `src/fuzz.rs`.
#![allow(clippy::unwrap_used)]

use super::{
    broker, console,
    gate::Endpoint,
    guard, lent,
    monitor::{self, Launch, Order, Report},
    push_preview, run_hook, sandbox, snapshots, wrap,
};
use crate::{host::harness::Harness, model::HostPattern};
use serde::{Serialize, de::DeserializeOwned};
use std::ffi::OsString;

type Check = fn(&[u8]) -> Option<()>;

/// Each parser, by the name of its section in `tests/seeds.txt`.
pub const PARSERS: &[(&str, Check)] = &[
    ("gate-request", gate_request),
    ("git-packets", broker::fuzz::packets),
    ("git-push-command", broker::fuzz::push_command),
    ("git-remote-refs", broker::fuzz::remote_refs),
    ("git-remotes", broker::fuzz::remotes),
    ("git-config", guard::fuzz::config),
    ("git-patch", push_preview::fuzz::patch),
    ("snapshot-index", snapshots::fuzz::index),
    ("snapshot-paths", snapshots::fuzz::paths),
    ("run-records", run_records),
    ("keyboard", console::fuzz::keyboard),
    ("screen", console::fuzz::screen),
    ("lent-frames", lent::fuzz::frames),
    ("lent-mask", lent::fuzz::mask),
    ("lent-tools", lent::fuzz::tools),
    ("lent-call", lent::fuzz::call),
    ("package-settings", sandbox::fuzz::package_settings),
    ("harness-arguments", harness_arguments),
    ("mcp-client-line", wrap::fuzz::client_line),
    ("mcp-server-line", wrap::fuzz::server_line),
    ("monitor-message", monitor_message),
];

/// The endpoint that a request names reads back as itself, and the flag that a refusal offers lists it.
fn gate_request(bytes: &[u8]) -> Option<()> {
    let (method, target) = str::from_utf8(bytes).ok()?.split_once(' ')?;
    let endpoint = Endpoint::of_request(&method.parse().ok()?, &target.parse().ok()?).ok()?;
    let written = endpoint.to_string();
    let again = Endpoint::of_request(&hyper::Method::CONNECT, &written.parse().unwrap());
    assert_eq!(again.as_ref(), Ok(&endpoint));
    let pattern: HostPattern = written.parse().unwrap();
    assert!(pattern.matches(endpoint.host(), endpoint.port()));
    Some(())
}

/// Each line is an argument, and `--settings` takes JSON. The person's arguments after `--` reach the harness as they were.
fn harness_arguments(bytes: &[u8]) -> Option<()> {
    let words: Vec<OsString> = str::from_utf8(bytes)
        .ok()?
        .lines()
        .map(Into::into)
        .collect();
    let harness = Harness::of_program(words.first()?)?;
    // A path, or Gemini CLI's settings, would be looked up on this machine.
    if bytes.contains(&b'/') || !matches!(harness, Harness::Claude | Harness::Codex) {
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    let hooked = run_hook::hand_over(harness, &words, "d hook", folder.path(), true).ok()?;
    let separator = words.iter().position(|word| word == "--")?;
    assert!(hooked.words.ends_with(words.get(separator..)?));
    Some(())
}

/// What a crashed run has left can be read, and written again.
fn run_records(bytes: &[u8]) -> Option<()> {
    stable_json::<guard::fuzz::Record>(bytes).or(stable_json::<snapshots::fuzz::Record>(bytes))
}

fn monitor_message(bytes: &[u8]) -> Option<()> {
    let mut link = bytes;
    let message: serde_json::Value = monitor::receive(&mut link, 256)?;
    assert!(bytes.len() - link.len() <= 256);
    let line = message.to_string().into_bytes();
    let each = [
        stable_json::<Launch>(&line),
        stable_json::<Order>(&line),
        stable_json::<Report>(&line),
    ];
    each.into_iter().flatten().next()
}

fn stable_json<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Option<()> {
    let written = serde_json::to_string(&serde_json::from_slice::<T>(bytes).ok()?).unwrap();
    let again: T = serde_json::from_str(&written).unwrap();
    assert_eq!(serde_json::to_string(&again).unwrap(), written);
    Some(())
}
