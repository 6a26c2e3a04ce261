//! Every parser of outside bytes, each with what has to hold of whatever it accepts.
//!
//! `cargo test` gives each a few mutations of its seeds, and `tests/fuzz.sh` runs libFuzzer on each.
//! A parser that is private to a folder has its check in that folder's `fuzz.rs`.
#![allow(clippy::unwrap_used)]

use crate::{
    classify,
    client::supervisor_socket::Envelope,
    decide::{
        apply::apply,
        passkeys::{self, Assertion},
        policy::Policies,
        replay::Line,
    },
    hook::settings::{Place, Settings},
    host::{harness::Harness, policy_file, project_file},
    http,
    ledger::ReplayState,
    model::{self, Entry, Passkey, Policy, PrincipalKey, Time, inert_text, text},
    request::{hook_payload::Payload, mcp_arguments, policy_cases, powershell},
    supervise,
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use std::{fmt::Debug, fs, str::FromStr, sync::Arc};

/// Panics if a parser misbehaves on an input. None means that the parser refused it.
type Check = fn(&[u8]) -> Option<()>;

const LOG: &str = include_str!("../tests/formats/1/log.jsonl");
const POLICY: &str = include_str!("../tests/formats/1/policy.toml");
const ORIGIN: &str = "https://delegation.example.com";

/// Each parser, by the name of its section in `tests/seeds.txt`.
fn parsers() -> Vec<(&'static str, Check)> {
    let own: &[(&str, Check)] = &[
        ("log-entry", log_entry),
        ("checked-text", checked_text),
        ("shown-text", shown_text),
        ("command", command),
        ("policy", policy),
        ("policy-cases", cases),
        ("project-file", project),
        ("hook-payload", hook_payload),
        ("hook-settings", hook_settings),
        ("socket-message", socket_message),
        ("mcp-arguments", arguments),
        ("passkey-registration", registration),
        ("passkey-assertion", assertion),
        ("oidc-token", http::fuzz::oidc_token),
        ("rest-request", http::fuzz::rest_request),
        ("console-headers", http::console::fuzz::headers),
        ("notify-settings", http::notify::fuzz::settings),
    ];
    [own, supervise::fuzz::PARSERS].concat()
}

/// A parser's lines in `tests/seeds.txt`, and the other test data that it can read.
fn seeds_of(parser: &str) -> Vec<Vec<u8>> {
    let heading = format!("== {parser}");
    let section = include_str!("../tests/seeds.txt")
        .lines()
        .skip_while(|line| *line != heading)
        .skip(1)
        .take_while(|line| !line.is_empty());
    let mut seeds: Vec<_> = section.map(unescaped).collect();
    match parser {
        "log-entry" => seeds.extend(LOG.lines().map(Vec::from)),
        "policy" => seeds.push(POLICY.into()),
        "command" => {
            for case in include_str!("../tests/commands.jsonl").lines() {
                let case: Value = serde_json::from_str(case).unwrap();
                seeds.extend(case.get("command").and_then(Value::as_str).map(Vec::from));
            }
        }
        _ => {}
    }
    seeds
}

fn unescaped(seed: &str) -> Vec<u8> {
    let seed = seed.replace('⏎', "\n");
    let mut pieces = seed.split("\\x");
    let mut bytes = Vec::from(pieces.next().unwrap());
    for piece in pieces {
        let (digits, rest) = piece.split_at(2);
        bytes.push(u8::from_str_radix(digits, 16).unwrap());
        bytes.extend(rest.bytes());
    }
    bytes
}

#[cfg(fuzzing)]
mod with_libfuzzer {
    use super::{Check, parsers, seeds_of};
    use std::{env, fs, sync::OnceLock};

    static CHECK: OnceLock<Check> = OnceLock::new();

    libfuzzer_sys::fuzz_target!(init: prepare(), |bytes: &[u8]| {
        CHECK.get().unwrap()(bytes);
    });

    /// Chooses the parser that `PARSER` names, and writes its seeds into the folder `CORPUS`.
    fn prepare() {
        let (wanted, corpus) = (env::var("PARSER").unwrap(), env::var("CORPUS").unwrap());
        let found = parsers().into_iter().find(|(name, _)| *name == wanted);
        CHECK.get_or_init(|| found.expect("tests/seeds.txt names the parsers").1);
        for (number, seed) in seeds_of(&wanted).iter().enumerate() {
            fs::write(format!("{corpus}/seed-{number}"), seed).unwrap();
        }
    }
}

/// The quick way to read an entry agrees with the general one, and the entry can take its place in a real log.
fn log_entry(bytes: &[u8]) -> Option<()> {
    drop(Line::read(bytes));
    let quick = Entry::read(bytes).ok()?;
    let general: Entry = serde_json::from_slice(bytes).ok()?;
    assert_eq!(format!("{quick:?}"), format!("{general:?}"));
    let mut state = ReplayState::default();
    for (line, _) in LOG.lines().zip(1..quick.seq) {
        apply(&mut state, &Entry::read(line.as_bytes()).unwrap()).unwrap();
    }
    apply(&mut state, &quick).ok()
}

/// What is stored is parsed again whenever it is read, and has to come out the same.
fn checked_text(bytes: &[u8]) -> Option<()> {
    fn stable<T: FromStr + ToString + PartialEq + Debug>(text: &str) {
        if let Ok(value) = text.parse::<T>() {
            assert_eq!(value.to_string().parse().ok(), Some(value), "{text:?}");
        }
    }
    let text = str::from_utf8(bytes).ok()?;
    macro_rules! stable {
        ($($type:ident)*) => { $(stable::<model::$type>(text);)* };
    }
    stable!(AbsolutePath ActionId ActionPattern Checkpoint ClockTime CommandPattern ConsoleOrigin CredentialId);
    stable!(Destination DestinationPattern EvidenceRef Exclusion HostPattern Issuer KeyName ObjectId Person PublicKey);
    stable!(RefName RefPattern Sighting Span StepId Template Time ToolName Usd VariableName Zone);
    Some(())
}

/// Text that is shown or kept has no bearer, no control character and no mention left in it.
fn shown_text(bytes: &[u8]) -> Option<()> {
    let text = str::from_utf8(bytes).ok()?;
    assert!(!model::contains_secret(&model::redact(text)));
    assert!(!model::contains_secret(&model::text_to_keep(text)));
    assert!(!text::visible(text).contains(char::is_control));
    let inert = inert_text::inert(text);
    assert!(!inert.contains(['@', '\n']) && !inert.contains("://"));
    Some(())
}

/// A command line that is read has at least one act.
fn command(bytes: &[u8]) -> Option<()> {
    let line = str::from_utf8(bytes).ok()?;
    classify::patched_files(line);
    powershell::reads_as_bash(line);
    let acts = classify::fake_machine::acts(line);
    assert!(acts.iter().all(|acts| !acts.is_empty()));
    Some(())
}

/// A policy is the same once it has been through the log's JSON.
fn policy(bytes: &[u8]) -> Option<()> {
    let policy = policy_file::parse(str::from_utf8(bytes).ok()?, "a policy").ok()?;
    let logged: Policy = serde_json::from_value(json!(policy)).unwrap();
    assert_eq!(logged, policy);
    Some(())
}

/// A case can be judged, and with no policy it is denied.
fn cases(bytes: &[u8]) -> Option<()> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let released = Policies {
        org: Some(Arc::new(policy_file::parse(POLICY, "a policy").unwrap())),
        member: None,
    };
    for case in policy_cases::read(file.path()).ok()? {
        drop(case.judge(&released).ok()?);
        let with_none = case.judge(&Policies::default()).ok()?;
        assert_eq!(with_none.answer.decision, model::Disposition::Deny);
    }
    Some(())
}

/// A project's file has the same terms as Windows saves it, and in the log's JSON.
fn project(bytes: &[u8]) -> Option<()> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join(".git")).unwrap();
    let asset = folder.path().to_str()?.parse().unwrap();
    let read = |text: &str| {
        fs::write(folder.path().join(model::PROJECT_FILE), text).unwrap();
        Some(project_file::read(&asset).ok()??.terms)
    };
    let text = str::from_utf8(bytes).ok()?.replace('\r', "");
    let terms = read(&text)?;
    let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(read(&from_windows).as_ref(), Some(&terms));
    assert_eq!(serde_json::from_value(json!(terms)).ok(), Some(terms));
    Some(())
}

fn hook_payload(bytes: &[u8]) -> Option<()> {
    let mut was_read = None;
    for harness in <Harness as clap::ValueEnum>::value_variants() {
        if let Ok((sender, payload)) = Payload::read(*harness, bytes) {
            drop((payload.event(), payload.work(sender), payload.call_digest()));
            was_read = Some(());
        }
    }
    was_read
}

/// A hook that was put into a harness's settings is found there, and is gone once it is taken out.
fn hook_settings(bytes: &[u8]) -> Option<()> {
    const HOOK: &str = "d hook run claude";
    let read = |text: &str| Settings::parse(Harness::Claude, Place::Local, "".into(), text);
    let mut settings = read(str::from_utf8(bytes).ok()?).ok()?;
    settings.install(HOOK).ok()?;
    let installed = read(&settings.text()).unwrap();
    assert_eq!(installed.command().as_deref(), Some(HOOK));
    settings.uninstall();
    assert_eq!(read(&settings.text()).unwrap().command(), None);
    Some(())
}

fn socket_message(bytes: &[u8]) -> Option<()> {
    serde_json::from_slice::<Envelope>(bytes).ok().map(drop)
}

/// Whatever a call's arguments are, they stay within the folder or the host that the policy's template starts with.
fn arguments(bytes: &[u8]) -> Option<()> {
    let arguments: Value = serde_json::from_slice(bytes).ok()?;
    let folder: model::AbsolutePath = "/srv/files".parse().unwrap();
    let paths = mcp_arguments::paths(&"/srv/files/{file.name}".parse().unwrap(), &arguments);
    for path in paths.iter().flatten() {
        let tidy: model::AbsolutePath = path.to_str()?.parse().ok()?;
        assert!(folder.encloses(&tidy), "{path:?}");
    }
    let template = "github.com/{owner}/{repo}".parse().unwrap();
    for destination in mcp_arguments::destinations(&template, &arguments).ok()? {
        assert!(destination.starts_with("github.com/"), "{destination}");
    }
    Some(())
}

/// The input is the browser's client data, a line feed and the attestation. A passkey that is accepted can be logged.
fn registration(bytes: &[u8]) -> Option<()> {
    let [client_data, attestation] = in_base64url(bytes)?;
    let response = json!({ "clientDataJSON": client_data, "attestationObject": attestation });
    let made = serde_json::from_value(credential(response)).unwrap();
    let challenge = URL_SAFE_NO_PAD.encode([7; 32]);
    let passkey = passkeys::register(ORIGIN.parse().unwrap(), &challenge, &made).ok()?;
    assert_eq!(serde_json::from_value(json!(passkey)).ok(), Some(passkey));
    Some(())
}

/// The input is the client data, the signature and the device's data, with line feeds between.
/// Only the seed's own client data and device's data pass, since the fuzzer lacks the key.
fn assertion(bytes: &[u8]) -> Option<()> {
    const KEY: &str = "ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBBPRJKfLNKnW0b0m1A8T227hTosdEJBGkGxz6vfXrr1hkLb0Awm5fG2dbxb+129laUjTxMEaL+WIW0zIIjEHhh/s=";
    let passkey = Passkey {
        origin: ORIGIN.parse().unwrap(),
        credential_id: "AQID".parse().unwrap(),
        public_key: KEY.parse().unwrap(),
    };
    let key = PrincipalKey::of_passkey(passkey.id().as_first_key(), passkey, Time::default());

    let [client_data, signature, data] = in_base64url(bytes)?;
    let response =
        json!({ "clientDataJSON": client_data, "signature": signature, "authenticatorData": data });
    let assertion = Assertion::read(&credential(response).to_string())?;
    assertion.is_by(&key, "a message").then_some(())?;
    let [signed_client_data, _, signed_data] =
        in_base64url(seeds_of("passkey-assertion").first().unwrap()).unwrap();
    assert_eq!((client_data, data), (signed_client_data, signed_data));
    assert!(!assertion.is_by(&key, "another message"));
    Some(())
}

fn credential(response: Value) -> Value {
    json!({ "id": "AQID", "rawId": "AQID", "type": "public-key", "response": response })
}

/// Encodes each line. A fuzzer could not find its way through bytes that were encoded already.
fn in_base64url<const LINES: usize>(bytes: &[u8]) -> Option<[String; LINES]> {
    let lines = bytes.splitn(LINES, |byte| *byte == b'\n');
    let encoded: Vec<_> = lines.map(|line| URL_SAFE_NO_PAD.encode(line)).collect();
    encoded.try_into().ok()
}

#[test]
fn no_seed_and_no_mutation_of_one_breaks_a_parser() {
    let mut random = fastrand::Rng::with_seed(7);
    for (name, check) in parsers() {
        let run = |input: &[u8]| {
            let result = std::panic::catch_unwind(|| check(input));
            result.unwrap_or_else(|_| panic!("{name}: {}", input.escape_ascii()))
        };
        let seeds = seeds_of(name);
        let accepted = seeds.iter().filter_map(|seed| run(seed)).count();
        assert!(accepted > 0, "no seed gets through {name}");
        for _ in 0..20 + seeds.len() {
            let mut input = random.choice(&seeds).unwrap().clone();
            for _ in 0..random.usize(1..3) {
                mutate(&mut input, random.choice(&seeds).unwrap(), &mut random);
            }
            run(&input);
        }
    }
}

/// Replaces a few bytes with a piece of another seed, or with one awkward byte.
#[cfg(test)]
fn mutate(input: &mut Vec<u8>, other: &[u8], random: &mut fastrand::Rng) {
    let inserted = if random.bool() {
        let from = random.usize(..other.len());
        other[from..other.len().min(from + random.usize(..12))].to_vec()
    } else {
        vec![*random.choice(b"\0\n \"'`$\\/.*:@#%{[(0\xc3").unwrap()]
    };
    let at = random.usize(..=input.len());
    input.splice(at..input.len().min(at + random.usize(..4)), inserted);
}
