//! Errors are written for the command line. A caller over REST is told of fields and headers instead.

use crate::{
    model::{Error, Span},
    ops::Credentials,
    request::json_shape::Shape,
};
use serde_json::Value;

/// What the command line reads from its environment, and what stands for it in a request.
const PHRASES: [(&str, &str); 3] = [
    (
        "unset DELEGATION_TOKEN",
        "leave out the Authorization header",
    ),
    (
        "unset DELEGATION_TENANT",
        "leave out the X-Delegation-Tenant header",
    ),
    (
        "pass --key FILE, or set DELEGATION_KEY",
        "send a principal's token in the Authorization header",
    ),
];

/// Flags whose field is not named after them.
const RENAMED: [(&str, &str); 2] = [("exclude", "exclusions"), ("for", "ttl_seconds")];

pub fn for_rest(error: Error, shape: &Shape) -> Error {
    if error == Credentials::lacking() {
        let hint = "send `Authorization: Bearer TOKEN` or `X-Delegation-Bearer: BEARER`".into();
        return Error { hint, ..error };
    }
    if error == Credentials::no_bearer() {
        let cause = "no bearer: the request has no X-Delegation-Bearer header".into();
        return Error {
            error: cause,
            hint: "send a grant's bearer as `X-Delegation-Bearer: BEARER`".into(),
            ..error
        };
    }
    let hint = PHRASES.iter().fold(error.hint, |hint, (phrase, instead)| {
        hint.replace(phrase, instead)
    });
    Error {
        error: name_fields(&error.error, shape),
        hint: name_fields(&hint, shape),
        ..error
    }
}

/// Puts the field's name for each flag that has one. A command for a person to run keeps its flags.
fn name_fields(text: &str, shape: &Shape) -> String {
    let mut words = Vec::new();
    let mut in_command = false;
    let mut after_seconds_field = false;
    for word in text.split(' ') {
        in_command |= word.trim_start_matches('`') == "delegation";
        let bare = word.trim_end_matches([',', ';', ':', '.']);
        let field = bare
            .strip_prefix("--")
            .filter(|_| !in_command)
            .and_then(|flag| field_for(flag, shape));
        let duration = bare.parse::<Span>().ok().filter(|_| after_seconds_field);
        words.push(match (&field, duration) {
            (Some(field), _) => word.replacen(bare, &format!("`{field}`"), 1),
            (None, Some(Span(seconds))) => word.replacen(bare, &seconds.to_string(), 1),
            (None, None) => word.to_owned(),
        });
        after_seconds_field = field.is_some_and(|field| field.ends_with("_seconds"));
        in_command &= !bare.ends_with('`') && !word.ends_with(';');
    }
    words.join(" ")
}

fn field_for(flag: &str, shape: &Shape) -> Option<String> {
    let name = flag.replace('-', "_");
    let renamed = RENAMED
        .iter()
        .filter(|(known, _)| *known == flag)
        .map(|(_, field)| (*field).to_owned());
    let schema = Value::from(shape.0.clone());
    [name.clone(), format!("{name}s"), format!("{name}_seconds")]
        .into_iter()
        .chain(renamed)
        .find(|field| has_field(&schema, field))
}

/// At any depth, because signed terms are an object within the request.
fn has_field(schema: &Value, name: &str) -> bool {
    match schema {
        Value::Object(parts) => {
            parts
                .get("properties")
                .is_some_and(|fields| fields.get(name).is_some())
                || parts.values().any(|part| has_field(part, name))
        }
        Value::Array(choices) => choices.iter().any(|choice| has_field(choice, name)),
        _ => false,
    }
}
