//! Reads one line of the client's. A line is passed on only if no server could find another call in it than we do.

use super::{pending::Id, strict_json};
use crate::request::mcp_arguments::{look_alike, reads_as};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Map, Value, value::RawValue};
use std::io::Read;

const CALL: &str = "tools/call";

/// What a line is, as far as the relay cares.
pub enum Message {
    Call {
        id: Id,
        tool: String,
        arguments: Box<RawValue>,
    },
    ListTools(Id),
    OtherRequest(Id),
    /// The notification that the request with this id is no longer wanted.
    Cancel(Id),
    /// Another notification, or an answer to the server.
    Other,
}

/// The message on a line, or why it cannot be passed on.
pub fn read(line: &[u8]) -> Result<Message> {
    // To JSON it is a space, and to Python and Node the end of a line.
    ensure!(
        !line.trim_ascii_end().contains(&b'\r'),
        "it has a carriage return inside"
    );
    let message = match strict_json::parse(line)? {
        Value::Object(message) => message,
        Value::Array(_) => bail!("it is a batch; send each message on a line of its own"),
        _ => bail!("it is not an object"),
    };
    check_spelling(&message, &["id", "method", "params"])?;
    let Some(method) = message.get("method") else {
        return Ok(Message::Other);
    };
    let method = method.as_str().context("its method is not text")?;
    ensure!(
        method == CALL || !reads_as(method, CALL),
        "a server could take its method for {CALL}"
    );
    let params = message.get("params").unwrap_or(&Value::Null);
    let Some(id) = message.get("id") else {
        return notification(method, params);
    };
    let id = Id::new(id).context("its id is neither a whole number nor a short text")?;
    match method {
        CALL => call(id, params, line),
        "tools/list" => Ok(Message::ListTools(id)),
        _ => Ok(Message::OtherRequest(id)),
    }
}

fn notification(method: &str, params: &Value) -> Result<Message> {
    ensure!(method != CALL, "a {CALL} needs an id");
    match params.get("requestId").and_then(Id::new) {
        Some(id) if method == "notifications/cancelled" => Ok(Message::Cancel(id)),
        _ => Ok(Message::Other),
    }
}

fn call(id: Id, params: &Value, line: &[u8]) -> Result<Message> {
    #[derive(Deserialize)]
    struct Call {
        params: Params,
    }
    #[derive(Deserialize)]
    struct Params {
        name: String,
        arguments: Option<Box<RawValue>>,
    }

    let params = params.as_object().context("its params are not an object")?;
    check_spelling(params, &["name", "arguments"])?;
    let arguments = params.get("arguments").unwrap_or(&Value::Null);
    ensure!(
        arguments.is_object() || arguments.is_null(),
        "its arguments are not an object"
    );
    let Params { name, arguments } = serde_json::from_slice::<Call>(line)?.params;
    Ok(Message::Call {
        id,
        tool: name,
        arguments: arguments.unwrap_or_default(),
    })
}

fn check_spelling(object: &Map<String, Value>, keys: &[&str]) -> Result<()> {
    for key in keys {
        if let Some(other) = look_alike(object, key) {
            bail!("a server could take `{other:.64}` for `{key}`");
        }
    }
    Ok(())
}

/// As little of a refused message as says who waits for an answer.
#[derive(Deserialize)]
struct Heading {
    id: Value,
    #[serde(rename = "method")]
    _method: IgnoredAny,
}

/// The id of a refused request, if it can be told. The message is not kept in memory.
pub fn id_in(message: impl Read) -> Option<Id> {
    let heading: Heading = serde_json::from_reader(std::io::BufReader::new(message)).ok()?;
    Id::new(&heading.id)
}

/// The ids of the requests in a batch. A line that is no batch has none.
pub fn ids_in_batch(line: &[u8]) -> Vec<Id> {
    let messages: Vec<&RawValue> = serde_json::from_slice(line).unwrap_or_default();
    let id_of = |message: &RawValue| id_in(message.get().as_bytes());
    messages.into_iter().filter_map(id_of).collect()
}
