//! Gives one input to every parser that this project wrote. `cargo test` mutates the seeds; `tests/fuzz.sh` runs libFuzzer.
#![allow(clippy::unwrap_used)]

use crate::{
    classify,
    client::supervisor_socket::Envelope,
    decide::{apply::apply, replay::Line},
    hook::settings::{Place, Settings},
    host::{harness::Harness, policy_file},
    ledger::ReplayState,
    model::{
        AbsolutePath, ActionPattern, Checkpoint, ClockTime, CommandPattern, Destination,
        DestinationPattern, Entry, EvidenceRef, Exclusion, HostPattern, Policy, PublicKey, Span,
        StepId, Template, Time, Usd, Zone, contains_secret, redact, text,
    },
    request::{hook_payload::Payload, powershell},
    supervise::{gate::Endpoint, wrap},
};
use std::{fmt::Debug, str::FromStr};

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| parse(bytes));

const LOG: &str = include_str!("../tests/formats/1/log.jsonl");

fn parse(bytes: &[u8]) {
    drop(Line::read(bytes));
    entry(bytes);
    drop(serde_json::from_slice::<Envelope>(bytes));
    drop(wrap::read_client_line(bytes));
    let Ok(text) = str::from_utf8(bytes) else {
        return;
    };
    macro_rules! stable {
        ($($type:ty)*) => { $(stable::<$type>(text);)* };
    }
    stable!(AbsolutePath ActionPattern Checkpoint ClockTime CommandPattern Destination DestinationPattern EvidenceRef);
    stable!(Exclusion HostPattern PublicKey Span StepId Template Time Usd Zone);
    assert!(!contains_secret(&redact(text)) && !text::visible(text).contains(char::is_control));
    assert!(
        classify::fake_machine::acts(text)
            .iter()
            .all(|acts| !acts.is_empty())
    );
    gate_request(text);
    classify::patched_files(text);
    powershell::reads_as_bash(text);
    if let Ok(policy) = policy_file::parse(text, "a policy") {
        assert_eq!(
            serde_json::from_value::<Policy>(serde_json::json!(policy)).unwrap(),
            policy
        );
    }
    for harness in <Harness as clap::ValueEnum>::value_variants() {
        if let Ok((sender, payload)) = Payload::read(*harness, text.as_bytes()) {
            drop((payload.event(), payload.work(sender), payload.call_digest()));
        }
    }
    let (settings, hook) = (
        |text: &str| Settings::parse(Harness::Claude, Place::Local, "".into(), text),
        "d hook run claude",
    );
    if let Ok(mut installed) =
        settings(text).and_then(|mut settings| settings.install(hook).map(|()| settings))
    {
        assert_eq!(
            settings(&installed.text()).unwrap().command().as_deref(),
            Some(hook)
        );
        installed.uninstall();
        assert_eq!(settings(&installed.text()).unwrap().command(), None);
    }
}

/// What is stored is parsed again whenever it is read, and has to come out the same.
fn stable<T: FromStr + ToString + PartialEq + Debug>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse().ok(), Some(value), "{text:?}");
    }
}

/// The endpoint that a request names reads back as itself, and the flag that a refusal offers lists it.
fn gate_request(line: &str) {
    let (method, target) = line.split_once(' ').unwrap_or(("CONNECT", line));
    let (Ok(method), Ok(target)) = (method.parse(), target.parse()) else {
        return;
    };
    let Ok(endpoint) = Endpoint::of_request(&method, &target) else {
        return;
    };
    let written = endpoint.to_string();
    let again = Endpoint::of_request(&hyper::Method::CONNECT, &written.parse().unwrap());
    assert_eq!(again.as_ref(), Ok(&endpoint));
    let pattern: HostPattern = written.parse().unwrap();
    assert!(pattern.matches(endpoint.host(), endpoint.port()));
}

/// The quick way to read an entry agrees with the general one, and the entry can take its place in a real log.
fn entry(bytes: &[u8]) {
    let (Ok(quick), Ok(general)) = (Entry::read(bytes), serde_json::from_slice::<Entry>(bytes))
    else {
        return;
    };
    assert_eq!(format!("{quick:?}"), format!("{general:?}"));
    let mut state = ReplayState::default();
    for (line, _) in LOG.lines().zip(1..quick.seq) {
        apply(&mut state, &Entry::read(line.as_bytes()).unwrap()).unwrap();
    }
    drop(apply(&mut state, &quick));
}

#[test]
fn no_mutation_of_a_seed_breaks_a_parser() {
    let commands = include_str!("../tests/commands.jsonl").lines().map(|case| {
        serde_json::from_str::<serde_json::Value>(case).unwrap()["command"]
            .as_str()
            .unwrap()
            .to_owned()
    });
    let kinds: [Vec<String>; 4] = [
        commands.collect(),
        LOG.lines().map(str::to_owned).collect(),
        include_str!("../tests/seeds.txt")
            .lines()
            .map(str::to_owned)
            .collect(),
        vec![include_str!("../tests/formats/1/policy.toml").into()],
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for seeds in kinds.iter().cycle().take(2000) {
        let mut pick = || random.choice(seeds).unwrap().as_bytes();
        let (mut input, other) = (pick().to_vec(), pick());
        for _ in 0..random.usize(..3) {
            let (at, from) = (random.usize(..=input.len()), random.usize(..other.len()));
            let inserted = match random.bool() {
                true => other
                    .iter()
                    .skip(from)
                    .take(random.usize(..12))
                    .copied()
                    .collect(),
                false => vec![*random.choice(b"\0\n \"'`$\\/.*:@#%{[(0\xc3").unwrap()],
            };
            input.splice(at..input.len().min(at + random.usize(..4)), inserted);
        }
        assert!(
            std::panic::catch_unwind(|| parse(&input)).is_ok(),
            "{}",
            input.escape_ascii()
        );
    }
}
