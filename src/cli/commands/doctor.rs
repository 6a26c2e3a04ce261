use crate::{
    cli::{Exit, session::Session, terminal::Card, whole_log::Verifying},
    hook::{
        Harness,
        settings::{Place, Settings},
    },
    model::{Code, Error, Result, text},
    ops::{approvals::GetCheckpoint, principals::Whoami, status::ShowStatus},
};
use clap::ValueEnum;
use serde::Serialize;
use std::{os::unix::fs::PermissionsExt, path::Path};

const UNSEEN: &str = "A hook sees a tool call, not the code that it runs: a build, test or script can do whatever you can. \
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

pub fn run(session: &mut Session) -> Exit {
    let ledger = ledger(session).map_err(|error| match error.code {
        Code::Disabled => Error {
            hint: "delegation setup claude, or delegation init".into(),
            ..error
        },
        _ => error,
    });
    // The other three would only say again that there is no ledger.
    let others = match &ledger {
        Err(error) if error.code == Code::Disabled => Vec::new(),
        _ => vec![
            ("key", key(session)),
            ("permissions", permissions(session)),
            ("clock", gate(session)),
        ],
    };
    let hooks = Harness::value_variants()
        .iter()
        .map(|harness| (harness.name(), hook(*harness)));
    let check = |(name, result)| match result {
        Ok(detail) => Check {
            name,
            ok: true,
            detail,
            code: None,
            hint: None,
        },
        Err(Error {
            error, code, hint, ..
        }) => Check {
            name,
            ok: false,
            detail: error,
            code: Some(code),
            hint: Some(hint),
        },
    };
    let checks: Vec<_> = [("ledger", ledger)]
        .into_iter()
        .chain(others)
        .chain(hooks)
        .map(check)
        .collect();
    let exit = checks
        .iter()
        .find_map(|check| check.code)
        .map_or(0, Code::exit);
    let result = serde_json::json!({ "schema": "delegation.doctor/v1", "ok": exit == 0, "checks": checks, "unseen": UNSEEN });
    session.out.result(&result, || {
        let card = checks.iter().fold(
            Card::new(if exit == 0 {
                "All is well"
            } else {
                "Something needs mending"
            }),
            |card, check| {
                card.line(
                    if check.ok { "ok" } else { "FAILED" },
                    format_args!("{}: {}", check.name, check.detail),
                )
                .any("  next", &check.hint)
            },
        );
        card.line("Unseen", UNSEEN).end()
    })?;
    Ok(exit)
}

fn ledger(session: &mut Session) -> Result<String> {
    match session.server {
        Some(_) => Ok(format!(
            "the server answers for {}",
            session.call(GetCheckpoint {})?.ledger_id
        )),
        None => {
            let verified = Verifying::default().verify(session)?;
            session.service()?.writable()?;
            Ok(format!("{} entries verify", verified.entries))
        }
    }
}

fn key(session: &mut Session) -> Result<String> {
    // A server's key belongs offline. A key that was named and is missing is still a fault.
    let is_usual_path = session.key_path == session.home.root.join("key");
    if is_usual_path && session.key_path.symlink_metadata().is_err() {
        return Ok(
            "there is none here, as on a server; to approve, pass --key FILE or set DELEGATION_KEY"
                .into(),
        );
    }
    let lock = if session.key()?.is_unprotected() {
        "has no passphrase, so an agent that reads it can approve"
    } else {
        "is locked"
    };
    Ok(format!(
        "it is enrolled as {}, and {lock}",
        session.call(Whoami {})?.role
    ))
}

fn permissions(session: &Session) -> Result<String> {
    let private_key =
        Some(&session.key_path).filter(|key| key.extension().is_none_or(|it| it != "pub"));
    for path in [&session.home.root, &session.home.folder()]
        .into_iter()
        .chain(private_key)
    {
        let (open, name) = (
            path.metadata()
                .is_ok_and(|it| it.permissions().mode() & 0o077 != 0),
            path.to_string_lossy(),
        );
        Code::Unavailable.unless(
            !open,
            format_args!("other users can reach {name}"),
            format_args!("chmod go= {}", text::quoted(&name)),
        )?;
    }
    Ok("the home and the key are yours alone".into())
}

fn gate(session: &mut Session) -> Result<String> {
    session.not_halted_here()?;
    let overview = session.call(ShowStatus {})?;
    Code::Disabled.unless(
        overview.enabled,
        "delegation is turned off",
        "unset DELEGATION_ENABLED",
    )?;
    let stopped = overview.kill_switch.is_some() || session.home.is_stopped();
    let code = if stopped {
        Code::KillSwitch
    } else {
        Code::ClockRegressed
    };
    code.unless(
        !overview.halted,
        format_args!("work is halted: {}", code.as_str()),
        "delegation status",
    )?;
    Ok("it is not behind the log, and work is not halted".into())
}

fn hook(harness: Harness) -> Result<String> {
    let all = [Place::Local, Place::Shared, Place::User]
        .map(|place| Settings::read(harness, &harness.settings_file(place)?));
    let (all, install) = (
        all.into_iter().collect::<Result<Vec<_>>>()?,
        format!("delegation hook install {}", harness.name()),
    );
    let Some((file, command)) = all
        .iter()
        .find_map(|settings| Some((settings.file.display(), settings.command()?)))
    else {
        return Ok(format!(
            "not governed in this folder; to change that: {install}"
        ));
    };
    if let Some(off) = all.iter().find(|settings| settings.turns_hooks_off()) {
        return Err(Code::Invalid.because(
            format_args!("{} turns hooks off", off.file.display()),
            "take that setting out",
        ));
    }
    let binary = shlex::Shlex::new(&command)
        .find(|word| !word.starts_with("DELEGATION_"))
        .unwrap_or_default();
    let gone = binary.starts_with('/') && !Path::new(&binary).exists();
    Code::Invalid.unless(
        !gone,
        format_args!("the hook runs {binary}, which is gone, so every call is blocked"),
        &install,
    )?;
    let is_hooked = |event: &str| all.iter().any(|settings| settings.hooks(event));
    if let Some(event) = harness.events().iter().find(|event| !is_hooked(event)) {
        let flags = all
            .iter()
            .zip(["", " --shared", " --user"])
            .find(|(settings, _)| settings.command().is_some());
        return Err(Code::Invalid.because(
            format_args!(
                "the hook in {file} is not called for {event}, so what happens there is not seen"
            ),
            format_args!("{install}{}", flags.map_or("", |(_, flag)| flag)),
        ));
    }
    Ok(format!("hooked in {file}, but {}", harness.blind_spots()))
}
