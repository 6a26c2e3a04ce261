//! `doctor`: checks the ledger, the key, permissions, the clock and the hooks, and says how to mend each.

use crate::{
    cli::invocation::{Exit, Invocation},
    client::{Client, whole_log::Verification},
    hook::settings::{self, Settings},
    host::{harness::Harness, paths},
    model::{Code, Error, Result, text},
    ops::{
        Paging,
        approvals::GetCheckpoint,
        digest::{RunDigest, ShowDigest},
        principals::Whoami,
        runs,
        status::ShowStatus,
    },
    present::{Card, hook_reply, run::unchecked},
    supervise::sandbox::Bubblewrap,
};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;
use std::{os::unix::fs::PermissionsExt, path::Path};

const UNSEEN: &str = "A hook sees a tool call, not the code that it runs: with no box, a build, test or script can do whatever you can. \
    A harness that is started with its hooks off is not seen at all.";

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct Check {
    name: &'static str,
    ok: bool,
    detail: String,
    code: Option<Code>,
    hint: Option<String>,
}

impl Check {
    fn new(name: &'static str, result: Result<String>) -> Self {
        match result {
            Ok(detail) => Self {
                name,
                ok: true,
                detail,
                code: None,
                hint: None,
            },
            Err(Error {
                error, code, hint, ..
            }) => Self {
                name,
                ok: false,
                detail: error,
                code: Some(code),
                hint: Some(hint),
            },
        }
    }
}

pub(super) fn run(invocation: &mut Invocation) -> Exit {
    let mut checks = Vec::new();
    match check_ledger(invocation) {
        // The other three would only say again that there is no ledger.
        Err(error) if error.code == Code::Disabled => {
            let hint = "delegation setup claude, or delegation init".into();
            checks.push(Check::new("ledger", Err(Error { hint, ..error })));
        }
        ledger => checks.extend([
            Check::new("ledger", ledger),
            Check::new("key", check_key(invocation)),
            Check::new("permissions", check_permissions(invocation)),
            Check::new("clock", check_gate(&mut invocation.client)),
        ]),
    }
    // A ledger that does not answer has been reported above, and has no runs to look at.
    let ledger_answers = invocation.client.call(ShowStatus {}).is_ok();
    checks.push(Check::new("box", check_box()));
    for harness in Harness::value_variants() {
        checks.push(Check::new(
            harness.name(),
            check_harness(&mut invocation.client, *harness, ledger_answers),
        ));
    }

    let exit = checks
        .iter()
        .find_map(|check| check.code)
        .map_or(0, Code::exit);
    let result = json!({ "schema": "delegation.doctor/v1", "ok": exit == 0, "checks": checks, "unseen": UNSEEN });
    invocation.show(&result, None, |_| card(&checks))?;
    Ok(exit)
}

fn card(checks: &[Check]) -> Card {
    let is_well = checks.iter().all(|check| check.ok);
    let mut card = Card::new(if is_well {
        "All is well"
    } else {
        "Something needs mending"
    });
    for check in checks {
        let mark = if check.ok { "ok" } else { "FAILED" };
        card = card
            .line(mark, format!("{}: {}", check.name, check.detail))
            .list("  next", &check.hint);
    }
    card.line("Unseen", UNSEEN)
}

/// A machine that has no box still has a sound ledger, so this alone does not change the exit status that scripts rely on.
fn check_box() -> Result<String> {
    Ok(match Bubblewrap::probe(&[]) {
        Ok(bubblewrap) => format!("{} can make one", bubblewrap.path().display()),
        Err(error) => format!("NONE, so `start` refuses: {error}. {}", error.hint),
    })
}

fn check_ledger(Invocation { client, output, .. }: &mut Invocation) -> Result<String> {
    if client.is_remote() {
        return Ok(format!(
            "the server answers for {}",
            client.call(GetCheckpoint {})?.ledger_id
        ));
    }
    let verified = Verification {
        shows_progress: !output.quiet,
        ..Verification::default()
    }
    .verify(client)?;
    client.service()?.writable()?;
    Ok(format!("{} entries verify", verified.entries))
}

fn check_key(Invocation { client, signer, .. }: &mut Invocation) -> Result<String> {
    // A server's key belongs offline. A key that was named and is missing is still a fault.
    if signer.path() == client.home.usual_key() && signer.path().symlink_metadata().is_err() {
        return Ok(
            "there is none here, as on a server; to approve, pass --key FILE or set DELEGATION_KEY"
                .into(),
        );
    }
    let lock = if signer.key()?.is_unprotected() {
        "has no passphrase, so an agent that reads it can approve"
    } else {
        "is locked"
    };
    Ok(format!(
        "it is enrolled as {}, and {lock}",
        client.call(Whoami {})?.role
    ))
}

fn check_permissions(Invocation { client, signer, .. }: &Invocation) -> Result<String> {
    let mut private = vec![client.home.root.clone(), client.home.folder()];
    if signer
        .path()
        .extension()
        .is_none_or(|extension| extension != "pub")
    {
        private.push(signer.path().into());
    }
    for path in private {
        if path
            .metadata()
            .is_ok_and(|file| file.permissions().mode() & 0o077 != 0)
        {
            let name = path.to_string_lossy();
            let hint = format!("chmod go= {}", text::quoted(&name));
            return Err(Code::Unavailable.because(format!("other users can reach {name}"), hint));
        }
    }
    Ok("the home and the key are yours alone".into())
}

fn check_gate(client: &mut Client) -> Result<String> {
    client.check_own_stop_file()?;
    let overview = client.call(ShowStatus {})?;
    if !overview.enabled {
        return Err(Code::Disabled.because("delegation is turned off", "unset DELEGATION_ENABLED"));
    }
    if overview.halted {
        let was_stopped = overview.kill_switch.is_some() || client.home.is_stopped();
        let code = if was_stopped {
            Code::KillSwitch
        } else {
            Code::ClockRegressed
        };
        return Err(code.because(
            format!("work is halted: {}", code.as_str()),
            "delegation status",
        ));
    }
    Ok("it is not behind the log, and work is not halted".into())
}

fn check_harness(client: &mut Client, harness: Harness, ledger_answers: bool) -> Result<String> {
    let hook = check_hook(harness)?;
    if ledger_answers
        && let Some(digest) = latest_run_here(client, harness)?
        && let Some(warning) = unchecked(&digest)
    {
        return Err(Code::Invalid.because(
            format!("in its latest run here, {}, {warning}", digest.run.run_id),
            hook_reply::start_command(harness),
        ));
    }
    Ok(hook)
}

/// The harness's latest run whose asset holds the working directory.
fn latest_run_here(client: &mut Client, harness: Harness) -> Result<Option<RunDigest>> {
    let here = paths::resolve(&paths::working_directory()?)?;
    let in_main = paths::in_main(&here);
    let mut paging = Paging::default();
    loop {
        let page = client.call(runs::List {
            paging: paging.clone(),
            ..Default::default()
        })?;
        for run in page.runs.into_iter().rev() {
            let is_here = run.asset.is_some_and(|asset| {
                asset.encloses(&here) || in_main.as_ref().is_some_and(|path| asset.encloses(path))
            });
            if is_here && run.harness.as_deref() == Some(harness.name()) {
                return client.call(ShowDigest { run_id: run.run_id }).map(Some);
            }
        }
        if page.next_cursor.is_none() {
            return Ok(None);
        }
        paging.cursor = page.next_cursor;
    }
}

fn check_hook(harness: Harness) -> Result<String> {
    let all = Settings::read_all(harness)?;
    let install = format!("delegation hook install {}", harness.name());
    let Some((hooked, command)) = all
        .iter()
        .find_map(|settings| Some((settings, settings.command()?)))
    else {
        return Ok(format!(
            "no hook is installed here, so it is governed only under `{}`",
            hook_reply::start_command(harness)
        ));
    };
    let file = hooked.file.display();

    if let Some(off) = settings::turned_off_in(harness, &all)? {
        return Err(Code::Invalid.because(
            format!("{} turns hooks off", off.display()),
            "take that setting out",
        ));
    }
    let binary = shlex::Shlex::new(&command)
        .find(|word| !word.starts_with("DELEGATION_"))
        .unwrap_or_default();
    if binary.starts_with('/') && !Path::new(&binary).exists() {
        let cause = format!("the hook runs {binary}, which is gone, so every call is blocked");
        return Err(Code::Invalid.because(cause, install));
    }
    for event in harness.facts().hook.events() {
        if !all.iter().any(|settings| settings.hooks(event)) {
            let cause = format!(
                "the hook in {file} is not called for {event}, so what happens there is not seen"
            );
            return Err(Code::Invalid.because(cause, format!("{install}{}", hooked.place.flag())));
        }
    }
    Ok(format!(
        "hooked in {file}, but {}",
        harness.facts().hook.blind_spots
    ))
}
