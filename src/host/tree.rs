//! Every process that descends from this one.

use rustix::process::{Pid, Signal, getpid, kill_process};
use std::time::{Duration, Instant};

const GRACE: Duration = Duration::from_millis(800);
const GIVE_UP: Duration = Duration::from_secs(5);

pub struct Tree {
    /// Children that this process had before it was ours, as after `server & exec delegation …`.
    strangers: Vec<i32>,
}

impl Tree {
    /// On Linux, a descendant whose parent ends is handed to us, so none can leave by `setsid` or a double fork.
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        Self {
            strangers: Self {
                strangers: Vec::new(),
            }
            .members(),
        }
    }

    fn members(&self) -> Vec<i32> {
        let (all, mut found, mut next) = (processes(), vec![getpid().as_raw_pid()], 0);
        while let Some(parent) = found.get(next).copied() {
            let children = all.iter().filter(|(pid, of)| {
                *of == parent && !self.strangers.contains(pid) && !found.contains(pid)
            });
            found.extend(children.map(|(pid, _)| *pid).collect::<Vec<_>>());
            next += 1;
        }
        found.split_off(1)
    }

    pub fn reap(&self) {
        while let Ok(Some(_)) = rustix::process::wait(rustix::process::WaitOptions::NOHANG) {}
    }

    /// Asks them all to end, then kills whatever is left or has been started since.
    pub fn end(&self) {
        let send = |pids: &[i32], signal| {
            pids.iter()
                .copied()
                .filter_map(Pid::from_raw)
                .for_each(|pid| _ = kill_process(pid, signal))
        };
        let (started, first) = (Instant::now(), self.members());
        send(&first, Signal::TERM);
        send(&first, Signal::CONT);
        loop {
            let left = self.members();
            if left.is_empty() || started.elapsed() > GIVE_UP {
                return;
            }
            if started.elapsed() > GRACE {
                send(&left, Signal::KILL);
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

/// Each live process with its parent.
#[cfg(target_os = "linux")]
fn processes() -> Vec<(i32, i32)> {
    let one = |entry: std::fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat =
            String::from_utf8_lossy(&std::fs::read(entry.path().join("stat")).ok()?).into_owned();
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        // A process whose first thread has ended looks dead while its others run on.
        let dead = fields.first() == Some(&"Z") && fields.get(17) == Some(&"1");
        Some((pid, fields.get(1)?.parse().ok()?)).filter(|_| !dead)
    };
    std::fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(one)
        .collect()
}

#[cfg(not(target_os = "linux"))]
fn processes() -> Vec<(i32, i32)> {
    let mut ps = std::process::Command::new("/bin/ps");
    let Ok(ps) = ps
        .args(["-axo", "pid=,ppid=,state="])
        .stdout(std::process::Stdio::piped())
        .spawn()
    else {
        return Vec::new();
    };
    let (own, mut listing) = (ps.id().to_string(), String::new());
    ps.stdout
        .map(|mut stdout| std::io::Read::read_to_string(&mut stdout, &mut listing));
    let one = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [pid, parent, state] if pid != own && !state.starts_with('Z') => {
            pid.parse().ok().zip(parent.parse().ok())
        }
        _ => None,
    };
    listing.lines().filter_map(one).collect()
}
