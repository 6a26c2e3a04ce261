//! A desktop notification that a proposal waits. It is a courtesy, so every failure is silent.

use super::{
    consoles,
    environment::{is_left_on, variable},
    home::Home,
    paths, programs,
    reading::read_text,
    writing,
};
use crate::model::{ProposalId, inert_text};
use std::{
    os::unix::process::CommandExt,
    process::{Command, Stdio},
};

const TITLE: &str = "delegation: a proposal waits";
/// How many proposals are remembered, so that an agent which asks again causes no second notification.
const REMEMBERED: usize = 100;
/// What a notifier needs to find the desktop. It gets no other variable, and so no credential.
const PASSED_ON: [&str; 8] = [
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "HOME",
    "LANG",
    "LC_ALL",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
];
/// The text arrives as arguments, and is never part of the script.
const APPLESCRIPT: &str =
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";

/// Tells the person at this machine, once for each proposal, and does not wait.
pub fn announce(home: &Home, proposal_id: &ProposalId, what: &str) {
    if !is_left_on("DELEGATION_NOTIFY") || !has_desktop() {
        return;
    }
    let what = inert_text::inert(what);
    let mut body = format!("{what}\ndelegation proposal approve {proposal_id}");
    if let Some(console) = consoles::address(home) {
        body += &format!("\n{console}/console/proposals/{proposal_id}");
    }
    if let Some(notifier) = notifier(&body)
        && note_if_new(home, proposal_id)
    {
        start(notifier);
    }
}

fn has_desktop() -> bool {
    if cfg!(target_os = "macos") {
        return variable("SSH_CONNECTION").is_none();
    }
    variable("DISPLAY").is_some() || variable("WAYLAND_DISPLAY").is_some()
}

fn notifier(body: &str) -> Option<Command> {
    // A hook runs in the project, where the agent can write.
    let project = [paths::resolve(&paths::working_directory().ok()?).ok()?];
    if cfg!(target_os = "macos") {
        let mut command = Command::new(programs::find_as_named("osascript", &project)?);
        command.args(["-e", APPLESCRIPT, TITLE, body]);
        return Some(command);
    }
    // notify-send expands backslash escapes in the body, and the desktop then reads it as markup.
    let body = inert_text::without_markup(body).replace('\\', "\\\\");
    let mut command = Command::new(programs::find_as_named("notify-send", &project)?);
    command.args(["--app-name=delegation", "--", TITLE, &body]);
    Some(command)
}

/// Remembers a proposal, and says whether it is new.
fn note_if_new(home: &Home, proposal_id: &ProposalId) -> bool {
    let file = home.folder().join("notified");
    let known = read_text(&file).unwrap_or_default();
    if known.lines().any(|id| id == &**proposal_id) {
        return false;
    }
    let mut newest_first = vec![&**proposal_id];
    newest_first.extend(known.lines().take(REMEMBERED));
    let _ = writing::replace_private(
        &file,
        newest_first.join("\n"),
        writing::Durability::Unsynced,
    );
    true
}

fn start(mut notifier: Command) {
    let passed_on = PASSED_ON
        .into_iter()
        .filter_map(|name| Some((name, variable(name)?)));
    let started = notifier
        .env_clear()
        .envs(passed_on)
        .env("PATH", programs::trusted_path())
        .current_dir("/")
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    if let Ok(mut child) = started {
        // A supervisor lives for hours, and must not collect zombies.
        let _ = std::thread::Builder::new().spawn(move || child.wait());
    }
}
