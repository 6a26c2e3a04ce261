//! What the agent's box has in a lent tool's place. It holds no credential, and nothing relies on what it does.

use super::{frames, loan::Loan};
use crate::{
    client::supervisor_socket::{Envelope, LentCall, Message},
    host::{home, streams},
    model::{Code, Explain, Result, ToolName, text::quoted},
    request::Surroundings,
    supervise::{
        child::Ended,
        run_folder::RunFolder,
        sandbox::{Confined, Found, Mount},
    },
};
use std::{
    fs,
    io::{self, BufReader, IsTerminal, Write},
    net::Shutdown,
    os::unix::{fs::PermissionsExt, net::UnixStream},
    path::Path,
};

/// Puts each tool's stand-in on the box's `PATH` and over the real program, and hides its credential.
pub fn put_stand_ins(loans: &[Loan], confined: &mut Confined, folder: &RunFolder) -> Result<()> {
    let own_program = &confined.survey.own_program;
    if !loans.is_empty() && confined.plan.mounts.can_change(own_program) {
        let cause = format!(
            "the box could change {}, which runs beside a lent credential",
            own_program.display()
        );
        return Err(Code::Invalid.because(cause, "install delegation outside the project"));
    }
    for loan in loans {
        let stand_in = folder.programs().join(&*loan.name);
        fs::write(&stand_in, script(loan, folder))
            .and_then(|()| fs::set_permissions(&stand_in, fs::Permissions::from_mode(0o755)))
            .explain(
                Code::Unavailable,
                "a stand-in cannot be written",
                "check TMPDIR and the free space",
            )?;
        // A login shell resets PATH. A program that has other work to do in the box, or other names, is left uncovered.
        if let Ok(real) = loan.program.canonicalize()
            && loan.tool.only.is_none()
            && real.ends_with(&*loan.name)
        {
            confined.plan.mounts.cover(&real, Mount::ReadOnly(stand_in));
        }
        let login_file = loan.login_file.iter().map(|(at, _)| at);
        for found in loan
            .files
            .iter()
            .map(|(_, real)| real)
            .chain(login_file)
            .filter_map(|path| Found::at(path))
        {
            confined.plan.hide(&found);
        }
    }
    Ok(())
}

fn script(loan: &Loan, folder: &RunFolder) -> String {
    let word = |path: &Path| quoted(&path.to_string_lossy()).into_owned();
    let mut script = String::from("#!/bin/sh\n");
    if let Some(only) = &loan.tool.only {
        let in_the_box = format!("exec {} \"$@\"", word(&loan.program));
        script += &format!("[ \"$1\" = {} ] || {in_the_box}\n", quoted(only));
        script +=
            &format!("case \" $* \" in *' --dry-run '* | *' --help '*) {in_the_box} ;; esac\n");
    }
    let (program, socket) = (word(&folder.program()), word(&folder.socket()));
    script + &format!("exec {program} lent {socket} {} -- \"$@\"\n", loan.name)
}

/// Has the supervisor run the tool, and ends as the tool does. If this process is killed, the supervisor ends the tool.
pub fn call(socket: &Path, tool: ToolName, arguments: Vec<String>) -> Result<u8> {
    let surroundings = Surroundings::here()?;
    let envelope = Envelope {
        bearer: home::bearer()?,
        message: Message::Lent(LentCall {
            tool,
            arguments,
            surroundings,
        }),
    };
    relay(socket, &envelope).explain(
        Code::Unavailable,
        "the lent tool was cut off, and may or may not have done its work",
        "look at what it changed before you try again",
    )?
}

fn relay(socket: &Path, envelope: &Envelope) -> anyhow::Result<Result<u8>> {
    let mut link = UnixStream::connect(socket)?;
    // A supervisor that refuses the message stops reading it, and its answer says why.
    let _ = link.write_all(format!("{}\n", serde_json::to_string(envelope)?).as_bytes());
    let mut incoming = BufReader::new(&link);
    loop {
        let written = match frames::receive(&mut incoming)? {
            (frames::WANTS_INPUT, _) => send_input(link.try_clone()?),
            (frames::OUTPUT, bytes) => io::stdout()
                .write_all(&bytes)
                .and_then(|()| io::stdout().flush()),
            (frames::ERRORS, bytes) => io::stderr().write_all(&bytes),
            (frames::ENDED, ended) => {
                return Ok(Ok(serde_json::from_slice::<Ended>(&ended)?.pass_on()));
            }
            (_, refusal) => return Ok(serde_json::from_slice(&refusal)?),
        };
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Ok(Ok(Ended::by_signal(signal_hook::consts::SIGPIPE).status));
            }
            other => other?,
        }
    }
}

/// A terminal is not read, since the tool has none to prompt on.
fn send_input(mut link: UnixStream) -> io::Result<()> {
    let send = move || {
        if !io::stdin().is_terminal() {
            // The tool may end without reading it all.
            let _ = streams::pass_on(&mut io::stdin(), &mut link);
        }
        let _ = link.shutdown(Shutdown::Write);
    };
    std::thread::Builder::new().spawn(send).map(drop)
}
