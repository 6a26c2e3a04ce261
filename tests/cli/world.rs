//! A scratch home and project, and the binary run in them with a cleared environment.

pub use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    sync::Arc,
    time::{Duration, Instant},
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_delegation");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const STEP: &str = "audit append --action advance_step --evidence-refs commit:9fceb02";
pub const PUSH: &str = "--level scoped --action git.push --destination github.com/acme/site";

#[derive(Clone)]
pub struct World {
    _scratch: Option<Arc<tempfile::TempDir>>,
    pub root: PathBuf,
    pub cwd: PathBuf,
    variables: BTreeMap<String, String>,
    /// The grant whose bearer this world presents.
    pub grant: String,
}

#[derive(Debug)]
pub struct Ran {
    pub exit: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            exit: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("not one JSON document: {self:?}"))
    }
}

pub trait Text {
    fn text(&self) -> String;
}

impl Text for Value {
    #[track_caller]
    fn text(&self) -> String {
        self.as_str()
            .unwrap_or_else(|| panic!("{self} is not text"))
            .to_owned()
    }
}

impl World {
    /// No ledger yet.
    pub fn empty() -> Self {
        heed_interrupts();
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        for folder in ["user", "site"] {
            fs::create_dir(root.join(folder)).unwrap();
        }
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let at = |name| root.join(name).display().to_string();
        let variables = [
            ("PATH", path),
            ("HOME", at("user")),
            ("DELEGATION_HOME", at("home")),
        ];
        let variables = variables
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect();
        Self {
            _scratch: Some(scratch.into()),
            cwd: root.join("site"),
            root,
            variables,
            grant: String::new(),
        }
    }

    /// An admin and their agent, with no consent.
    pub fn registered() -> Self {
        let world = Self::empty();
        world.ok("init --no-passphrase --policy coding --label founder");
        world.ok("agent identity register --kind user_owned --agent-id agent_coder_01 --approve");
        world
    }

    pub fn consenting(flags: &str) -> Self {
        let world = Self::registered();
        world.ok(&format!(
            "consent propose --delegate-agent-id agent_coder_01 --consent-id dcons_daily_work --approve {flags}"
        ));
        world
    }

    pub fn new() -> Self {
        Self::consenting("")
    }

    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut world = self.clone();
        world.variables.insert(name.into(), value.to_string());
        world
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    pub fn within(&self, folder: &str) -> Self {
        let cwd = self.root.join(folder);
        fs::create_dir_all(&cwd).unwrap();
        Self {
            cwd,
            ..self.clone()
        }
    }

    /// For a thread that outlives the test, and must not keep its folder.
    pub fn detached(&self) -> Self {
        Self {
            _scratch: None,
            ..self.clone()
        }
    }

    pub fn keyless(&self) -> Self {
        self.with("DELEGATION_KEY", self.path("no-key"))
    }

    /// Another enrolled principal, who signs with their own key.
    pub fn colleague(&self, name: &str, flags: &str) -> Self {
        self.with("DELEGATION_HOME", self.path(name))
            .ok("init --no-passphrase");
        let key = self.path(&format!("{name}/key"));
        self.ok(&format!(
            "principal add --public-key {key}.pub --approve {flags}"
        ));
        self.with("DELEGATION_KEY", key)
    }

    /// Mints a grant, confirming it if it is elevated, and presents its bearer.
    #[track_caller]
    pub fn mint(&self, flags: &str) -> Self {
        let confirm = match flags.contains("--level") {
            true => self.ok(&format!("grant mint -q --dry-run {flags}")),
            false => String::new(),
        };
        self.holding(&self.json(&format!("grant mint {flags} --confirm '{confirm}'")))
    }

    pub fn holding(&self, minted: &Value) -> Self {
        let grant = minted.get("grant").unwrap_or(minted)["grant_id"].text();
        Self {
            grant,
            ..self.with("DELEGATION_BEARER", minted["bearer"].text())
        }
    }

    pub fn path(&self, name: &str) -> String {
        self.root.join(name).display().to_string()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        self.path(name)
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.variables)
            .current_dir(&self.cwd);
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn run(&self, line: &str) -> Ran {
        finish(self.spawn(line))
    }

    /// Starts them all before waiting for any.
    pub fn race(&self, line: &str, count: usize) -> Vec<Ran> {
        let children: Vec<_> = (0..count).map(|_| self.spawn(line)).collect();
        children.into_iter().map(finish).collect()
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let ran = Ran::from(self.program("sh").args(["-euc", script]).output().unwrap());
        assert_eq!(ran.exit, 0, "{script}: {ran:?}");
        ran.out.trim_end().into()
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.exit, 0, "{line}: {ran:?}");
        ran.out.trim_end().into()
    }

    #[track_caller]
    pub fn exits(&self, line: &str, exit: i32) -> Value {
        let ran = self.run(&format!("--json {line}"));
        assert_eq!(ran.exit, exit, "{line}: {ran:?}");
        ran.json()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.exits(line, 0)
    }

    /// Expects an error with this code, the exit status that goes with it, and a next step. Returns the cause.
    #[track_caller]
    pub fn refused(&self, line: &str, code: &str) -> String {
        let exit = match code {
            "invalid_input" | "conflict" => 2,
            "verification_failed" => 65,
            _ if code.starts_with("unknown_") => 66,
            "kill_switch" | "clock_regressed" => 69,
            "unavailable" => 74,
            "waiting_approval" => 75,
            _ => 77,
        };
        let error = self.exits(line, exit);
        assert_eq!(error["code"], code, "{line}: {error}");
        assert_ne!(error["hint"].text(), "");
        error["error"].text()
    }

    /// The reason for a decision, whose exit status must agree with it.
    #[track_caller]
    pub fn decides(&self, line: &str) -> String {
        let ran = self.run(&format!("--json {line}"));
        let decision = ran.json();
        assert_eq!(
            ran.exit,
            json!({ "allow": 0, "propose": 75, "deny": 77 })[decision["decision"].text()],
            "{ran:?}"
        );
        decision["reason"].text()
    }

    /// The reason for the decision on beginning a shell line.
    #[track_caller]
    pub fn begins(&self, line: &str) -> String {
        self.decides(&format!("action begin -- '{line}'"))
    }

    /// The id of the proposal that a command leaves waiting.
    #[track_caller]
    pub fn asks(&self, line: &str) -> String {
        self.exits(line, 75)["proposal_id"].text()
    }

    /// Applies a policy, and returns the card that was shown.
    #[track_caller]
    pub fn apply(&self, policy: &str, flags: &str) -> String {
        let ran = self.run(&format!(
            "policy apply {} --approve {flags}",
            self.write("policy.toml", policy)
        ));
        assert_eq!(ran.exit, 0, "{ran:?}");
        ran.err
    }

    /// The ids of the proposals that wait, once there is one.
    pub fn waiting(&self) -> String {
        eventually(|| {
            Some(self.ok("proposal list -q --status waiting_approval"))
                .filter(|ids| !ids.is_empty())
        })
    }

    /// The id of an action's proposal, once one waits. A mint's, which waits for an instant as a run starts, is passed over.
    pub fn waiting_action(&self) -> String {
        eventually(|| {
            let list = self.json("proposal list --status waiting_approval");
            let mut proposals = list["proposals"].as_array()?.iter();
            let action = proposals.find(|proposal| proposal["terms"]["request"].is_object())?;
            Some(action["proposal_id"].text())
        })
    }

    pub fn log(&self) -> Vec<Value> {
        self.ok("audit export")
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn entries(&self, kind: &str) -> Vec<Value> {
        self.log()
            .into_iter()
            .filter(|entry| entry["type"] == kind)
            .collect()
    }

    pub fn shown(&self) -> Value {
        self.json(&format!("grant show {}", self.grant))
    }

    /// Presents the lease of a new run with this id.
    #[track_caller]
    pub fn leased(&self, id: &str, budgets: &str, lease: &str) -> Self {
        self.ok(&format!("run create --run-id {id} {budgets}"));
        self.holding(&self.json(&format!("run acquire {id} --lease {lease}")))
    }

    /// A run's state and reason, or nothing while there is no such run.
    pub fn state(&self, id: &str) -> String {
        let run = self.run(&format!("run show {id} --json")).json();
        [&run["state"], &run["reason"]]
            .iter()
            .filter_map(|word| word.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[track_caller]
    pub fn becomes(&self, id: &str, state: &str) {
        eventually(|| (self.state(id) == state).then_some(()));
    }

    /// Waits for a line to be written to a file in the working directory.
    #[track_caller]
    pub fn written(&self, name: &str) -> String {
        eventually(|| {
            fs::read_to_string(self.cwd.join(name))
                .ok()?
                .strip_suffix('\n')
                .map(str::to_owned)
        })
    }

    pub fn ledger(&self) -> PathBuf {
        self.root.join("home/default/ledger.db")
    }

    pub fn sql(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.ledger()).unwrap()
    }

    /// Runs SQL as somebody who can write the file would: with the triggers out of the way.
    pub fn tamper(&self, sql: &str) {
        let connection = self.sql();
        connection
            .set_db_config(
                rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER,
                false,
            )
            .unwrap();
        connection.execute_batch(sql).unwrap();
    }

    pub fn terminal(&self, line: &str) -> rexpect::session::PtySession {
        rexpect::session::spawn_command(self.with("TERM", "xterm").command(line), Some(60_000))
            .unwrap()
    }
}

/// A signal that is ignored stays ignored in every child, and a shell ignores SIGINT for a job in the background. One
/// that has a handler is back at its default in a child, which the tests that press Ctrl-C depend on.
fn heed_interrupts() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        signal_hook::flag::register_conditional_default(
            signal_hook::consts::SIGINT,
            Arc::new(true.into()),
        )
        .unwrap();
    });
}

pub fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

/// Waits for something that must happen. The limit only keeps a broken build from hanging.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(50));
    }
}
