//! The remote helper that git starts in the box. It joins git to the supervisor's socket, and is trusted with nothing.

use crate::{
    client::supervisor_socket::{Direction, GitCall, GitOpened, Message, SupervisorSocket},
    host::{streams::pass_on, terminal},
    model::{Code, Explain, Result, Secret},
};
use rustix::event::{PollFd, PollFlags, poll};
use std::{
    fs::File,
    io::{self, BufReader, Write},
    net::Shutdown,
    os::{fd::AsFd, unix::net::UnixStream},
    path::PathBuf,
    thread,
};

// A doc comment here would replace the command's help.
#[derive(clap::Args)]
pub struct Helper {
    /// The supervisor's socket
    socket: PathBuf,
    /// Which of the run's repositories git works in
    repository: usize,
    /// The remote's name
    remote: String,
    /// The remote's address
    url: String,
}

impl Helper {
    /// Speaks to git on stdin and stdout, as gitremote-helpers(7) describes.
    pub fn run(self, bearer: Option<Secret>) -> Result<()> {
        let hint = "a box can only fetch and push; ask the person to run this outside it";
        let asked = asked_service().explain(Code::Invalid, "git's request", hint)?;
        let Some(direction) = asked else {
            return Ok(());
        };
        let call = GitCall {
            repository: self.repository,
            url: self.url.clone(),
            direction,
        };
        let (opened, stream): (GitOpened, _) =
            SupervisorSocket(self.socket).open(bearer, Message::Git(call), &|| false)?;
        if opened.is_first_use {
            terminal::say(format!(
                "delegation: the first use of {} ({}) takes longer, while its history is copied",
                self.remote, self.url
            ));
        }
        join(stream).explain(Code::Unavailable, "the git broker", "try again")
    }
}

/// What git wants to be connected to. None if it has gone without asking.
fn asked_service() -> io::Result<Option<Direction>> {
    for line in io::stdin().lines() {
        match &*line? {
            "capabilities" => {
                io::stdout().write_all(b"connect\n\n")?;
                io::stdout().flush()?;
            }
            "connect git-upload-pack" => return Ok(Some(Direction::Fetch)),
            "connect git-receive-pack" => return Ok(Some(Direction::Push)),
            "" => break,
            other => {
                return Err(io::Error::other(format!(
                    "`{other}` is not offered in a box"
                )));
            }
        }
    }
    Ok(None)
}

/// Copies both ways until the supervisor has finished or git has gone.
fn join(mut from_supervisor: BufReader<UnixStream>) -> io::Result<()> {
    let mut to_git = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let mut to_supervisor = from_supervisor.get_ref().try_clone()?;
    to_git.write_all(b"\n")?;
    thread::Builder::new().spawn(move || {
        // After a refusal the supervisor reads no more, and git reads the reason only once it has sent everything.
        if pass_on(&mut io::stdin(), &mut to_supervisor).is_err() {
            let _ = pass_on(&mut io::stdin(), &mut io::sink());
        }
        // Git closes its output after a pack, and still waits for the answer. It has gone only when it stops reading.
        let _ = poll(&mut [PollFd::new(&io::stdout(), PollFlags::empty())], None);
        let _ = to_supervisor.shutdown(Shutdown::Both);
    })?;
    pass_on(&mut from_supervisor, &mut to_git)
}
