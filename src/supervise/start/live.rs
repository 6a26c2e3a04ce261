//! Runs the command under its monitor, and stands between it and the terminal until it has ended.

use super::{guarding, network, renewal, socket, state::Run, watch};
use crate::{
    client::supervisor_socket,
    decide::permit::Permit,
    model::{ACTIONS_TOKEN, ACTIONS_URL, Code, Explain, OIDC_TOKEN_FILE, Result},
    supervise::{
        child::Ended,
        console::{Relay, Tty},
        gate::Published,
        monitor::{Doors, Launch, Monitor, Order, Processes, Report},
        supervisor::Finished,
    },
};
use anyhow::Context;
use rustix::process::{Signal, kill_current_process_group};
use signal_hook::{
    consts::{
        SIGALRM, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGWINCH,
    },
    iterator::{backend::SignalDelivery, exfiltrator::SignalOnly},
    low_level::emulate_default_handler,
};
use std::{
    ffi::OsString,
    os::{fd::AsFd, unix::net::UnixStream},
    process::Command,
    sync::mpsc::{self, Receiver, TryRecvError},
    thread,
};

const CAUGHT: [i32; 10] = [
    SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH, SIGUSR1, SIGUSR2, SIGALRM,
];
/// The command gets none of these, since it reaches the ledger only through the supervisor.
const WITHHELD: [&str; 7] = [
    "DELEGATION_TOKEN",
    "DELEGATION_KEY",
    "DELEGATION_BEARER",
    "DELEGATION_URL",
    OIDC_TOKEN_FILE,
    ACTIONS_URL,
    ACTIONS_TOKEN,
];

type Signals = SignalDelivery<UnixStream, SignalOnly>;

/// What is to be run.
pub struct Job<'a> {
    pub permit: &'a Permit,
    pub words: &'a [OsString],
    /// Variables to set for it, beside the run's own.
    pub variables: &'a [(String, OsString)],
}

/// Runs the job to its end. By then no process of its is left.
pub fn work(run: &Run, job: &Job) -> Result<Finished> {
    let published = network::publish(run)?;
    launch_and_attend(run, job, published).explain(
        Code::Unavailable,
        "the command was not started",
        "delegation doctor",
    )
}

fn launch_and_attend(run: &Run, job: &Job, published: Published) -> anyhow::Result<Finished> {
    let tty = Tty::open()?;
    let mut command = monitor_command(run, job)?;
    if let Some(tty) = &tty {
        tty.lend_to(&mut command)?;
        run.questions.set_attended(tty.is_attended);
    }
    run.note_lease(run.desk().agent.bearer.as_ref());
    let mut relay = Relay::new(tty, &run.questions);
    let launch = Launch {
        permit: job.permit.clone(),
        words: job.words.into(),
        doors: network::door_plan(run),
    };
    let mut monitor = match Monitor::start(command, &run.settings.folder.listener, &launch) {
        Ok(monitor) => monitor,
        Err(error) => {
            // What the monitor wrote before it ended says why.
            relay.finish();
            return Err(error);
        }
    };

    let reported = attend(
        run,
        &monitor.processes,
        &mut relay,
        monitor.doors.take(),
        published,
    );
    let forced = monitor.processes.was_forced();
    let reported_end = reported.as_ref().ok().copied().flatten();
    if reported_end.is_none() {
        monitor.processes.kill();
    }
    // This comes before the wait, since on macOS a session's leader cannot exit while its terminal has unread output.
    relay.finish();
    let ended = monitor.finish(reported_end);
    reported?;
    Ok(Finished { ended, forced })
}

fn monitor_command(run: &Run, job: &Job) -> anyhow::Result<Command> {
    let folder = run.settings.folder;
    let mut command = match &run.settings.confined {
        Some(confined) => {
            let mut bubblewrap = confined.command()?;
            bubblewrap.arg(folder.program());
            bubblewrap
        }
        None => unconfined_command(run),
    };
    command.arg("monitor").arg(folder.socket());
    let usual_path = std::env::var_os("PATH").unwrap_or("/usr/bin:/bin".into());
    let path = [folder.programs()]
        .into_iter()
        .chain(std::env::split_paths(&usual_path));
    command.env(
        "PATH",
        std::env::join_paths(path).context("PATH cannot hold the run's folder")?,
    );
    command.env(supervisor_socket::VARIABLE, folder.socket());
    command.env("DELEGATION_TENANT", &*run.home.tenant);
    command.envs(job.variables.iter().cloned());
    Ok(command)
}

fn unconfined_command(run: &Run) -> Command {
    let mut command = Command::new(run.settings.folder.program());
    for name in WITHHELD {
        command.env_remove(name);
    }
    command.env("TMPDIR", run.settings.folder.scratch());
    command.env("DELEGATION_BEARER_FILE", run.settings.lease.file.path());
    command
}

/// Starts the supervisor's threads, and relays until the monitor reports the end or has gone.
fn attend(
    run: &Run,
    processes: &Processes,
    relay: &mut Relay,
    doors: Option<Doors>,
    published: Published,
) -> anyhow::Result<Option<Ended>> {
    // Signals are caught only now, since the command has to inherit which of them are ignored.
    let (read, write) = UnixStream::pair()?;
    let mut signals =
        Signals::with_pipe(read, write, SignalOnly, CAUGHT).context("cannot catch signals")?;
    let from_monitor = processes.reports()?;
    let (tell_relay, reports) = mpsc::sync_channel(16);

    thread::scope(|scope| {
        let duties: Vec<Box<dyn FnOnce() + Send>> = vec![
            Box::new(|| socket::serve(run)),
            Box::new(|| network::keep_gate(run, processes, doors, published)),
            Box::new(|| watch::watch_ledger(run, processes)),
            Box::new(|| watch::watch_machine(run, processes)),
            Box::new(|| guarding::guard_files(run, processes)),
            Box::new(|| renewal::watch_expiry(run, processes)),
            Box::new(move || {
                for report in from_monitor {
                    if tell_relay.send(report).is_err() {
                        break;
                    }
                    run.questions.wake_relay();
                }
                drop(tell_relay);
                run.questions.wake_relay();
            }),
        ];
        let started = duties
            .into_iter()
            .try_for_each(|duty| thread::Builder::new().spawn_scoped(scope, duty).map(drop));
        let reported = match started {
            Ok(()) => Ok(relay_to_the_end(
                run,
                processes,
                relay,
                &mut signals,
                reports,
            )),
            Err(error) => Err(error).context("cannot start a thread"),
        };
        run.set_over();
        run.questions.set_attended(false);
        guarding::stop(run);
        socket::stop(run);
        processes.hang_up();
        reported
    })
}

fn relay_to_the_end(
    run: &Run,
    processes: &Processes,
    relay: &mut Relay,
    signals: &mut Signals,
    reports: Receiver<Report>,
) -> Option<Ended> {
    loop {
        match reports.try_recv() {
            Ok(Report::Ended(ended)) => return Some(ended),
            Ok(Report::Suspended) => suspend(run, processes, relay, signals),
            Err(TryRecvError::Disconnected) => return None,
            Err(TryRecvError::Empty) => relay.relay_until_woken(signals.get_read().as_fd()),
        }
        for signal in signals.pending() {
            pass_on(signal, processes, relay);
        }
    }
}

/// The command is in a session of its own, so every signal reaches it through us.
fn pass_on(signal: i32, processes: &Processes, relay: &mut Relay) {
    match signal {
        SIGWINCH => relay.resize(),
        SIGCONT => relay.resume(),
        SIGHUP | SIGINT | SIGQUIT | SIGTSTP => processes.order(&Order::SignalJob(signal)),
        _ => processes.order(&Order::Signal(signal)),
    }
    // A command that is frozen takes no signal, and one that is meant to end it must still do so.
    if matches!(signal, SIGHUP | SIGINT | SIGQUIT | SIGTERM) && processes.is_frozen() {
        processes.end();
    }
}

/// Stops when the command has, which gives the shell its prompt back, and goes on with it after `fg` or `bg`.
fn suspend(run: &Run, processes: &Processes, relay: &mut Relay, signals: &mut Signals) {
    let had_the_keyboard = relay.has_the_keyboard();
    relay.pause();
    // Holding the desk means that no thread has the ledger's lock while we are stopped.
    let desk = run.desk();
    if had_the_keyboard {
        // The rest of our job, such as a pipeline, would have been stopped by the same key.
        let _ = kill_current_process_group(Signal::TSTP);
    }
    let _ = emulate_default_handler(SIGTSTP);
    drop(desk);
    for signal in signals.pending().filter(|signal| *signal != SIGTSTP) {
        pass_on(signal, processes, relay);
    }
    relay.resume();
    processes.order(&Order::SignalJob(SIGCONT));
}
