//! How a command under `start` reaches its supervisor: one line of JSON each way, on a connection of its own.

use crate::{
    host::{harness::Harness, streams},
    model::{Code, Digest, Explain, Result, Secret, ToolName},
    ops::actions::Decision,
    request::{Attempt, Surroundings, json_shape::Fields},
};
use anyhow::Context;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    io::{BufRead, BufReader, Write},
    os::unix::net::UnixStream,
    path::{Path, PathBuf},
    time::Duration,
};

/// The variable that names the socket. A client that finds it set goes nowhere else.
pub const VARIABLE: &str = "DELEGATION_SUPERVISOR";

/// An answer that takes longer than this is slow.
const SLOW: Duration = Duration::from_millis(200);

/// All that a command sends.
#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub bearer: Option<Secret>,
    pub message: Message,
}

/// What a command can ask of its supervisor.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// Run the operation that a server has at this route, as the bearer. The answer is its output.
    Call {
        method: String,
        path: String,
        fields: Fields,
    },
    /// Resolve and decide this. The answer is a `Ruling`, and may wait for a person.
    Judge(Attempt),
    /// A hook has been called. The answer says whether this hook is the one to deal with the event.
    HookCalled(HookCall),
    /// Connect git to a remote. The answer is `GitOpened`, and git's own protocol follows it.
    Git(GitCall),
    /// Judge this call of a lent tool, and run it. Frames come before the answer; see `supervise/lent/frames.rs`.
    Lent(LentCall),
}

/// What git in the box wants to be connected to.
#[derive(Serialize, Deserialize)]
pub struct GitCall {
    /// Which of the run's repositories it works in.
    pub repository: usize,
    /// The remote's address. It only picks one of those that were there before the run.
    pub url: String,
    pub direction: Direction,
}

/// Which way git's objects go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Direction {
    Fetch,
    Push,
}

/// The broker is ready for git.
#[derive(Serialize, Deserialize)]
pub struct GitOpened {
    /// Whether it has none of the remote's history yet.
    pub is_first_use: bool,
}

/// One call of a lent tool.
#[derive(Serialize, Deserialize)]
pub struct LentCall {
    pub tool: ToolName,
    pub arguments: Vec<String>,
    pub surroundings: Surroundings,
}

/// One call of a hook.
#[derive(Serialize, Deserialize)]
pub struct HookCall {
    pub harness: Harness,
    /// Whether it is the hook that `start` handed to the harness, and not one that is installed.
    pub is_runs_own: bool,
    /// The tool call, if the hook is called before one.
    pub before: Option<Digest>,
}

/// A decision, and how it came about.
#[derive(Serialize, Deserialize)]
pub struct Ruling {
    pub decision: Decision,
    /// Whether a person approved this very call while it waited.
    pub was_just_approved: bool,
}

/// A run's supervisor.
#[derive(Clone)]
pub struct SupervisorSocket(pub PathBuf);

impl SupervisorSocket {
    /// Sends a message, and waits for as long as the supervisor takes. If that dies, the wait ends with an error.
    pub fn send<T: DeserializeOwned>(&self, bearer: Option<Secret>, message: Message) -> Result<T> {
        self.send_until(bearer, message, &|| false)
    }

    /// The same, but hangs up once `has_gone`, which is asked whenever the answer is slow. That withdraws a question.
    pub fn send_until<T: DeserializeOwned>(
        &self,
        bearer: Option<Secret>,
        message: Message,
        has_gone: &dyn Fn() -> bool,
    ) -> Result<T> {
        self.open(bearer, message, has_gone)
            .map(|(answer, _)| answer)
    }

    /// The same, for a message after whose answer the connection goes on.
    pub fn open<T: DeserializeOwned>(
        &self,
        bearer: Option<Secret>,
        message: Message,
        has_gone: &dyn Fn() -> bool,
    ) -> Result<(T, BufReader<UnixStream>)> {
        let line = serde_json::to_string(&Envelope { bearer, message });
        let line = line.explain(
            Code::Invalid,
            "the request cannot be sent",
            "use a folder whose name is UTF-8",
        )?;
        let hint = "the run has ended; start another with `delegation start -- COMMAND`";
        let (answer, stream): (Result<T>, _) = exchange(&self.0, &line, has_gone).explain(
            Code::Unavailable,
            "the run's supervisor gave no answer",
            hint,
        )?;
        Ok((answer?, stream))
    }
}

fn exchange<T: DeserializeOwned>(
    socket: &Path,
    line: &str,
    has_gone: &dyn Fn() -> bool,
) -> anyhow::Result<(T, BufReader<UnixStream>)> {
    let mut stream = UnixStream::connect(socket).context("cannot connect")?;
    // A supervisor that refuses the message stops reading it, and its answer says why.
    let _ = stream.write_all(format!("{line}\n").as_bytes());
    while !streams::is_readable_within(&stream, SLOW) {
        anyhow::ensure!(!has_gone(), "the caller has gone");
    }
    let mut stream = BufReader::new(stream);
    let mut answer = String::new();
    stream.read_line(&mut answer)?;
    anyhow::ensure!(!answer.is_empty(), "it closed the connection");
    Ok((serde_json::from_str(&answer)?, stream))
}

/// The supervisor's side of `open`. From here on the caller may take as long as it likes.
pub fn accept(mut stream: &UnixStream, answer: &impl Serialize) -> anyhow::Result<()> {
    let line = serde_json::to_string(&Ok::<_, ()>(answer))?;
    stream.set_read_timeout(None)?;
    Ok(stream.write_all(format!("{line}\n").as_bytes())?)
}
