//! Faults at a command's system calls, put there by strace, and what must not be left afterwards.
//!
//! A test tries a seeded sample of its fault points. `FAULTS=100` makes that a hundred, and `FAULTS=all` tries them all.

use crate::world::*;
use std::{collections::BTreeMap, fs, path::Path, process::Stdio};

/// How the names of the calls start.
const TAKE_ROOM: &str = "mkdir|rename|link|symlink|write|pwrite|copy_file_range";
const CHANGE: &str = "rmdir|unlink|chmod|fchmod|ftruncate|fsync|fdatasync";
const READ: &str = "openat|statx|getdents|read|pread";

/// What can happen at the `NTH` of those calls. `+` goes on to every later one.
const FAULTS: [(&[&str], &str); 3] = [
    (&[TAKE_ROOM, CHANGE], "signal=KILL:when=NTH"),
    (&[TAKE_ROOM], "error=ENOSPC:when=NTH+"),
    (&[TAKE_ROOM, CHANGE, READ], "error=EIO:when=NTH"),
];

/// A seeded choice of `usual` of the points, or of as many as `FAULTS` says.
pub fn sample<T>(mut points: Vec<T>, usual: usize) -> Vec<T> {
    let wanted = match std::env::var("FAULTS").as_deref() {
        Ok("all") => points.len(),
        Ok(count) => count.parse().unwrap(),
        Err(_) => usual,
    };
    let all = points.len();
    fastrand::Rng::with_seed(1).shuffle(&mut points);
    points.truncate(wanted);
    eprintln!("{} of {all} fault points", points.len());
    points
}

/// Runs the command that `prepare` gives, once for each fault in the sample, and has `check` judge what came of it.
pub fn with_each_fault(
    usual: usize,
    mut prepare: impl FnMut() -> (World, String),
    check: impl Fn(&World, &str, &Ran),
) {
    let (world, line) = prepare();
    let traced = format!("trace=/^({TAKE_ROOM}|{CHANGE}|{READ})");
    let ran = world.under_strace(&traced, &line);
    assert_eq!(ran.exit, 0, "{ran:?}");
    let points = fault_points(&world);
    check(&world, &line, &ran);

    for (fault, call) in sample(points, usual) {
        let (world, line) = prepare();
        eprintln!("{fault} at {call:.200}");
        let ran = world.under_strace(&fault, &line);
        assert!(!ran.err.contains("panicked"), "{ran:?}");
        check(&world, &line, &ran);
    }
}

/// Each fault at each call in the trace that touches the world's files, with that call.
fn fault_points(world: &World) -> Vec<(String, String)> {
    let trace = fs::read_to_string(world.path("trace")).unwrap();
    let (mut counts, mut points) = (BTreeMap::new(), Vec::new());
    for call in trace.lines() {
        let Some((name, _)) = call.split_once('(') else {
            continue;
        };
        let nth = counts.entry(name).and_modify(|nth| *nth += 1).or_insert(1);
        let root = world.root.to_str().unwrap();
        // Strace names the working directory in every call that could use it.
        let elsewhere = call.replace(&format!("AT_FDCWD<{}>", world.cwd.display()), "");
        if !elsewhere.contains(root) || call.contains("ENOENT") || name == "readlink" {
            continue;
        }
        for (calls, fault) in FAULTS {
            let mut starts = calls.iter().flat_map(|starts| starts.split('|'));
            if !starts.any(|start| name.starts_with(start)) {
                continue;
            }
            let fault = fault.replace("NTH", &nth.to_string());
            points.push((format!("inject={name}:{fault}"), call.replace(root, "")));
        }
    }
    assert!(!points.is_empty());
    points
}

impl World {
    /// Only the main thread is traced, and none of the processes that it starts.
    pub fn under_strace(&self, expression: &str, line: &str) -> Ran {
        let mut strace = self.program("strace");
        strace.args(["-y", "-o", &self.path("trace"), "-e", expression, BINARY]);
        strace
            .args(shlex::split(line).unwrap())
            .stdin(Stdio::null());
        strace.output().unwrap().into()
    }

    /// Its runs make their folders where nobody else's do.
    pub fn with_own_tmp(&self) -> Self {
        fs::create_dir_all(self.path("tmp")).unwrap();
        self.with("TMPDIR", self.path("tmp"))
    }

    /// Waits for the last process that has anything to do with this world.
    #[track_caller]
    pub fn assert_no_process_is_left(&self) {
        let root = self.root.to_str().unwrap();
        let is_ours = |process: &Path| {
            let says_root = |name| {
                let bytes = fs::read(process.join(name)).unwrap_or_default();
                String::from_utf8_lossy(&bytes).contains(root)
            };
            let folder = process.join("cwd").read_link();
            says_root("environ") || folder.is_ok_and(|folder| folder.starts_with(root))
        };
        eventually(|| {
            let mut processes = fs::read_dir("/proc").unwrap().flatten();
            (!processes.any(|entry| is_ours(&entry.path()))).then_some(())
        });
    }

    /// No process, no mount, and no run's folder with its socket.
    #[track_caller]
    pub fn assert_nothing_is_left(&self) {
        self.assert_no_process_is_left();
        let mounts = fs::read_to_string("/proc/self/mountinfo").unwrap();
        assert!(!mounts.contains(self.root.to_str().unwrap()), "{mounts}");
        assert_eq!(self.sh("ls -A \"$TMPDIR\""), "");
    }
}
