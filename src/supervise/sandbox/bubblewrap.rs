//! The system's bubblewrap: finding it, making sure that it works here, and telling it a plan.

use super::{mounts::Mount, plan::Plan};
use crate::{
    host::programs,
    model::{AbsolutePath, Code, Error, Result},
};
use std::{
    fs,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// The box has its own users, processes, network and IPC. It has no capability even for root, leaves the real terminal's session, and dies with us.
const ISOLATION: [&str; 9] = [
    "--unshare-user",
    "--unshare-pid",
    "--unshare-net",
    "--unshare-ipc",
    "--unshare-cgroup-try",
    "--cap-drop",
    "ALL",
    "--new-session",
    "--die-with-parent",
];
const OR_UNCONFINED: &str = "To go without a box, pass --unconfined";

/// A bubblewrap that has been seen to work.
pub struct Bubblewrap(PathBuf);

impl Bubblewrap {
    /// Finds it, outside what a box can write, and makes an empty box with it. The error has the cure for this system.
    pub fn probe(writable: &[AbsolutePath]) -> Result<Self> {
        if !cfg!(target_os = "linux") {
            return Err(no_box(
                "it is built on Linux's namespaces, which this system lacks",
                "Without a box, only what the agent's hook and `delegation exec` see is checked",
            ));
        }
        let Some(program) = programs::find("bwrap", writable) else {
            return Err(no_box(
                "bubblewrap is not installed",
                &how_to_install(&Symptoms::here().os_release),
            ));
        };
        let mut trial = Command::new(&program);
        trial.env_clear().args(ISOLATION).args([
            "--ro-bind",
            "/",
            "/",
            "--proc",
            "/proc",
            "--dev",
            "/dev",
            "/bin/sh",
            "-c",
            ":",
        ]);
        let said = match trial.stdin(Stdio::null()).output() {
            Ok(output) if output.status.success() => return Ok(Self(program)),
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            Err(error) => error.to_string(),
        };
        Err(no_box(&said, &Symptoms::here().cure(&said, &program)))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The command that makes this box. The program to run in it is still to be added.
    pub fn command(&self, plan: &Plan, folder: &Path) -> Command {
        let mut command = Command::new(&self.0);
        // Variables go by the environment, since any user can read a process's arguments.
        command.env_clear().envs(&plan.variables);
        // A key that is pressed on the real terminal must reach the command, and not end bubblewrap.
        command.process_group(0);
        command
            .args(ISOLATION)
            .args(["--proc", "/proc", "--dev", "/dev"]);
        let mounts = plan.mounts.in_order();
        for (at, mount) in &mounts {
            match mount {
                Mount::ReadOnly(from) => command.arg("--ro-bind").arg(from).arg(at),
                Mount::Writable(from) => command.arg("--bind").arg(from).arg(at),
                Mount::Link(text) => command.arg("--symlink").arg(text).arg(at),
                Mount::Empty => command.arg("--tmpfs").arg(at),
            };
        }
        for (at, _) in mounts.iter().filter(|(_, mount)| **mount == Mount::Empty) {
            command.arg("--remount-ro").arg(at);
        }
        // A private `/var/tmp` would cover whatever has been mounted there.
        if !mounts.iter().any(|(at, _)| at.starts_with("/var/tmp")) {
            command.args(["--dir", "/var/tmp", "--tmpfs", "/var/tmp"]);
        }
        command
            .args(["--remount-ro", "/", "--chdir"])
            .arg(folder)
            .arg("--");
        command
    }
}

fn no_box(cause: &str, cure: &str) -> Error {
    Code::Unavailable.because(
        format!("the box cannot be made: {cause}"),
        format!("{cure}. {OR_UNCONFINED}"),
    )
}

fn how_to_install(os_release: &str) -> String {
    let is_like = |name: &str| {
        os_release
            .lines()
            .any(|line| line.starts_with("ID") && line.contains(name))
    };
    let installers = [
        ("debian", "apt-get install"),
        ("fedora", "dnf install"),
        ("arch", "pacman -S"),
        ("alpine", "apk add"),
        ("suse", "zypper install"),
    ];
    match installers.iter().find(|(family, _)| is_like(family)) {
        Some((_, installer)) => format!("Run: sudo {installer} bubblewrap"),
        None => "Install your system's bubblewrap package, version 0.6 or later".into(),
    }
}

/// What on this system is known to refuse a box.
#[derive(Default)]
struct Symptoms {
    os_release: String,
    is_in_container: bool,
    apparmor_restricts: bool,
    /// A kernel setting that turns user namespaces off, and the value that turns them on.
    setting_off: Option<&'static str>,
}

impl Symptoms {
    fn here() -> Self {
        let is = |setting: &str, value: &str| {
            fs::read_to_string(format!("/proc/sys/{setting}"))
                .is_ok_and(|text| text.trim() == value)
        };
        let settings = [
            (
                "kernel/unprivileged_userns_clone",
                "kernel.unprivileged_userns_clone=1",
            ),
            ("user/max_user_namespaces", "user.max_user_namespaces=15000"),
        ];
        Self {
            os_release: fs::read_to_string("/etc/os-release").unwrap_or_default(),
            is_in_container: ["/.dockerenv", "/run/.containerenv"]
                .iter()
                .any(|mark| Path::new(mark).exists()),
            apparmor_restricts: is("kernel/apparmor_restrict_unprivileged_userns", "1"),
            setting_off: settings
                .iter()
                .find(|(setting, _)| is(setting, "0"))
                .map(|(_, on)| *on),
        }
    }

    fn cure(&self, said: &str, program: &Path) -> String {
        if said.contains("Unknown option") {
            return format!(
                "This bubblewrap is too old. {}",
                how_to_install(&self.os_release)
            );
        }
        if let Some(setting) = self.setting_off {
            return format!("User namespaces are turned off. Run: sudo sysctl -w {setting}");
        }
        if self.is_in_container {
            return "This container refuses user namespaces. Start it with: --security-opt seccomp=unconfined \
                    --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
                .into();
        }
        if self.apparmor_restricts {
            let profile = format!(
                "abi <abi/4.0>, profile bwrap {} flags=(unconfined) {{ userns, }}",
                program.display()
            );
            return format!(
                "AppArmor refuses user namespaces. Allow them for bubblewrap alone with: \
                 echo '{profile}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap"
            );
        }
        "Bubblewrap needs unprivileged user namespaces; ask this system's administrator to allow them".into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_gets_its_own_cure() {
        let ubuntu = || Symptoms {
            os_release: "ID=ubuntu\nID_LIKE=debian".into(),
            ..Symptoms::default()
        };
        for (symptoms, said, part) in [
            (
                Symptoms {
                    apparmor_restricts: true,
                    ..ubuntu()
                },
                "setting up uid map",
                "profile bwrap /usr/bin/bwrap",
            ),
            (
                Symptoms {
                    apparmor_restricts: true,
                    is_in_container: true,
                    ..ubuntu()
                },
                "No permissions",
                "seccomp=unconfined",
            ),
            (
                Symptoms {
                    setting_off: Some("user.max_user_namespaces=15000"),
                    ..ubuntu()
                },
                "No space",
                "sysctl -w user.max",
            ),
            (
                ubuntu(),
                "Unknown option --cap-drop",
                "apt-get install bubblewrap",
            ),
        ] {
            let cure = symptoms.cure(said, Path::new("/usr/bin/bwrap"));
            assert!(cure.contains(part), "{cure}");
        }
    }
}
