//! What has to hold of the parsers of lent tools, on any input. `src/fuzz.rs` runs these.
#![allow(clippy::unwrap_used)]

use super::{
    catalogue::{self, Catalogue},
    frames::{receive, send},
    mask::{Mask, secrets_in},
    named_paths,
    rules::Call,
};
use std::{fs, sync::LazyLock};

static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(|| catalogue::built_in().unwrap());

/// A frame is exactly the bytes that it took.
pub fn frames(bytes: &[u8]) -> Option<()> {
    let mut rest = bytes;
    let (kind, contents) = receive(&mut rest).ok()?;
    let mut sent = Vec::new();
    match kind {
        b'{' => sent = contents,
        _ => send(&mut sent, kind, &contents).unwrap(),
    }
    assert_eq!([&sent, rest].concat(), bytes);
    Some(())
}

/// The input is a credential's file, a NUL, and output that is cut at each `|`. No secret shows, however the output is cut.
pub fn mask(bytes: &[u8]) -> Option<()> {
    let (file, output) = str::from_utf8(bytes).ok()?.split_once('\0')?;
    let secrets = secrets_in(file);
    let pass = |pieces: &[&str]| {
        let mut mask = Mask::new(&secrets);
        let pieces = pieces.iter().filter(|piece| !piece.is_empty()).chain([&""]);
        let shown = pieces.flat_map(|piece| mask.pass(piece.as_bytes()));
        String::from_utf8(shown.collect()).unwrap()
    };
    let pieces: Vec<&str> = output.split('|').collect();
    let shown = pass(&pieces);
    assert_eq!(shown, pass(&[&pieces.concat()]));
    for secret in secrets.iter().map(|it| it.trim()).filter(|it| it.len() > 8) {
        assert!(shown.split("[hidden]").all(|part| !part.contains(secret)));
    }
    shown.contains("[hidden]").then_some(())
}

/// A user's `tools.toml` takes no denial away from a built-in tool, and its own rules can be matched.
pub fn tools(bytes: &[u8]) -> Option<()> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let tools = catalogue::read(file.path()).ok()?;
    for (name, tool) in &tools {
        let built_in = BUILT_IN.get(name).map(|tool| tool.deny.len());
        assert!(tool.deny.len() >= built_in.unwrap_or(0));
        for example in tool.deny.last().iter().flat_map(|rule| &rule.examples) {
            let arguments: Vec<String> = example.split(' ').map(Into::into).collect();
            Call::new(tool, &arguments).denial();
        }
    }
    Some(())
}

/// The words are a built-in tool and its arguments. The classifier sees each word but the inert options, and each may be a path.
pub fn call(bytes: &[u8]) -> Option<()> {
    let mut words = str::from_utf8(bytes).ok()?.split(' ');
    let tool = BUILT_IN.get(words.next()?)?;
    let arguments: Vec<String> = words.map(Into::into).collect();
    let call = Call::new(tool, &arguments);
    let _ = (call.denial(), call.always_asks(), call.reads_input());
    let classified = call.to_classify();
    let parts = named_paths::parts_of(&arguments).ok()?;
    for argument in arguments.iter().filter(|it| !it.is_empty()) {
        assert!(classified.contains(&argument) || argument.starts_with("--"));
        assert!(parts.contains(argument.as_str()));
    }
    Some(())
}
