//! Every process that descends from one, and how they are all ended.

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, wait};
use std::time::{Duration, Instant};

/// How long a process is given to stop.
const STOPPING: Duration = Duration::from_millis(500);
const GIVE_UP: Duration = Duration::from_secs(5);

/// The descendants of a process.
pub struct ProcessTree {
    root: Pid,
    /// Children that this process had before it was ours, as after `server & exec delegation …`.
    strangers: Vec<i32>,
}

/// A live process.
struct Process {
    pid: i32,
    parent: i32,
    is_stopped: bool,
}

impl ProcessTree {
    /// On Linux, a descendant whose parent ends is handed to us, so none can leave by `setsid` or a double fork.
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        let everything = Self::under(getpid());
        Self {
            root: getpid(),
            strangers: everything.members(),
        }
    }

    /// The descendants of a child of ours, which adopts them.
    pub fn under(root: Pid) -> Self {
        Self {
            root,
            strangers: Vec::new(),
        }
    }

    /// Each parent comes before its children.
    fn members(&self) -> Vec<i32> {
        let processes = processes();
        let mut members = Vec::new();
        let mut parents = vec![self.root.as_raw_pid()];
        while let Some(parent) = parents.pop() {
            for child in processes.iter().filter(|process| process.parent == parent) {
                if !self.strangers.contains(&child.pid) && !members.contains(&child.pid) {
                    members.push(child.pid);
                    parents.push(child.pid);
                }
            }
        }
        members
    }

    /// Collects those that have ended.
    pub fn reap(&self) {
        while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
    }

    /// Asks them all to end, and after `grace` kills whatever is left or has been started since.
    pub fn end(&self, grace: Duration) {
        let members = self.members();
        if members.is_empty() {
            return;
        }
        send(&members, Signal::TERM);
        // One that is suspended would not act on the request.
        send(&members, Signal::CONT);
        if !self.is_gone_within(grace) {
            self.kill();
        }
    }

    /// Waits for them all to end, and says whether they have.
    pub fn is_gone_within(&self, time: Duration) -> bool {
        let started = Instant::now();
        while !self.members().is_empty() {
            if started.elapsed() > time {
                return false;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        true
    }

    /// Kills them all, and whatever they start meanwhile.
    pub fn kill(&self) {
        let started = Instant::now();
        while let left @ [_, ..] = &self.members()[..]
            && started.elapsed() < GIVE_UP
        {
            send(left, Signal::KILL);
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Stops the root and all under it, a generation at a time, so that no parent sees its child stop.
    pub fn freeze(&self) {
        let mut stopped = Vec::new();
        let mut generation = vec![self.root.as_raw_pid()];
        while !generation.is_empty() {
            send(&generation, Signal::STOP);
            wait_until_stopped(&generation);
            stopped.append(&mut generation);
            let children = processes()
                .into_iter()
                .filter(|process| stopped.contains(&process.parent));
            generation = children
                .map(|child| child.pid)
                .filter(|pid| !stopped.contains(pid))
                .collect();
        }
    }

    /// Lets them go on, children first.
    pub fn thaw(&self) {
        let mut members = self.members();
        members.reverse();
        members.push(self.root.as_raw_pid());
        send(&members, Signal::CONT);
    }
}

/// One that is waiting for a disk stops only afterwards, and is not waited for long.
fn wait_until_stopped(pids: &[i32]) {
    let started = Instant::now();
    let is_running = |process: &Process| pids.contains(&process.pid) && !process.is_stopped;
    while processes().iter().any(is_running) && started.elapsed() < STOPPING {
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A process that has gone meanwhile needs no signal, so a failure is no fault.
fn send(pids: &[i32], signal: Signal) {
    for pid in pids.iter().copied().filter_map(Pid::from_raw) {
        let _ = kill_process(pid, signal);
    }
}

#[cfg(target_os = "linux")]
fn processes() -> Vec<Process> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| read_process(&entry)).collect()
}

#[cfg(target_os = "linux")]
fn read_process(entry: &std::fs::DirEntry) -> Option<Process> {
    let pid = entry.file_name().to_str()?.parse().ok()?;
    let stat = std::fs::read(entry.path().join("stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let (_name, after_name) = stat.rsplit_once(") ")?;
    let fields: Vec<&str> = after_name.split(' ').collect();
    let (state, parent, threads) = (fields.first()?, fields.get(1)?, fields.get(17)?);
    // A process whose first thread has ended looks dead while its others run on.
    if *state == "Z" && *threads == "1" {
        return None;
    }
    Some(Process {
        pid,
        parent: parent.parse().ok()?,
        is_stopped: *state == "T",
    })
}

#[cfg(not(target_os = "linux"))]
fn processes() -> Vec<Process> {
    use std::process::{Command, Stdio};

    let Ok(mut ps) = Command::new("/bin/ps")
        .args(["-axo", "pid=,ppid=,state="])
        .stdout(Stdio::piped())
        .spawn()
    else {
        return Vec::new();
    };
    let own_pid = ps.id().to_string();
    let listing = ps
        .stdout
        .take()
        .and_then(|stdout| std::io::read_to_string(stdout).ok())
        .unwrap_or_default();
    // This fails if a thread that collects every child has come first, which does as well.
    let _ = ps.wait();
    let read_process = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [pid, parent, state] if pid != own_pid && !state.starts_with('Z') => Some(Process {
            pid: pid.parse().ok()?,
            parent: parent.parse().ok()?,
            is_stopped: state.starts_with('T'),
        }),
        _ => None,
    };
    listing.lines().filter_map(read_process).collect()
}
