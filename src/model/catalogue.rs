//! Action ids, and the built-in actions.

use super::{Blast, Class, ids::text_type};

text_type!(
    /// An action id, in which `*` stands for any text.
    ActionPattern,
    "SYSTEM.ACTION, such as git.push or fs.*",
    |text| (text == "*" || is_action(&text, "_-*")).then_some(text)
);

text_type!(
    /// One action, such as `git.push`.
    ActionId,
    "SYSTEM.ACTION in lower case, such as git.push",
    |text| is_action(&text, "_-").then_some(text)
);

/// Touching the keys, the ledger or the stop file, or approving. Nothing allows it.
pub const ADMIN_ACTION: &str = "delegation.admin";

impl ActionId {
    /// The system, and the action within it.
    pub fn split(&self) -> (&str, &str) {
        self.split_once('.').unwrap_or_default()
    }
}

/// Whether a pattern matches an action, or all that another pattern does.
pub fn covers(pattern: &str, action: &str) -> bool {
    pattern == action
        || (pattern.contains('*') && wildmatch::WildMatch::new(pattern).matches(action))
}

fn is_action(text: &str, extra: &str) -> bool {
    let word = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || extra.contains(c))
    };
    // `Git.push` would pass for a stranger's action and slip by an exclusion of `git.push`. MCP tools have capitals.
    let lower = text.starts_with("mcp.") || !text.chars().any(|c| c.is_ascii_uppercase());
    text.len() <= 200 && text.contains('.') && text.split('.').all(word) && lower
}

/// An action whose class and blast radius no policy can change.
pub struct Builtin {
    pub id: &'static str,
    pub class: Class,
    pub blast: Blast,
    /// What could go wrong, to follow "It can".
    pub risk: &'static str,
}

macro_rules! builtins {
    ($($id:literal $class:ident $blast:ident $risk:literal;)*) => {
        /// Every built-in action.
        pub const BUILTINS: &[Builtin] = &[$(Builtin { id: $id, class: Class::$class, blast: Blast::$blast, risk: $risk }),*];
    };
}

builtins! {
    "fs.read"          Read        Low    "read files";
    "net.fetch"        Read        Low    "fetch from the network";
    "shell.read"       Read        Low    "run commands that only look";
    "fs.write"         Local       Low    "overwrite uncommitted work";
    "git.write"        Local       Low    "rewrite local history";
    "shell.build"      Local       Low    "run any code that a build or test holds";
    "shell.script"     Local       Medium "run scripts that nobody inspects";
    "fs.delete"        Destructive High   "delete whole folders for good";
    "git.discard"      Destructive High   "discard uncommitted or unmerged work for good";
    "shell.unknown"    Unknown     High   "run any program, with all your credentials";
    "git.push"         Outward     High   "push broken code or secrets, or overwrite history";
    "repo.merge"       Outward     High   "merge unreviewed code";
    "package.publish"  Outward     High   "publish a release that cannot be recalled";
    "service.deploy"   Outward     High   "deploy a change that takes a service down";
    "remote.configure" Outward     High   "change settings, secrets and access";
    "remote.delete"    Outward     High   "delete remote data for good";
    "message.send"     Outward     High   "send messages in your name";
    "money.spend"      Outward     High   "spend your money";
    "net.send"         Outward     High   "send out any data that it can read";
    "mission.expand"   Strategic   Medium "take on work that you did not ask for";
    "agent.modify"     SelfModify  High   "rewrite its own instructions and hooks, which outlast this grant";
    "delegation.admin" SelfModify  High   "ask to change keys or the ledger, which is always refused";
}

/// The built-in action with this id.
pub fn builtin(id: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.id == id)
}
