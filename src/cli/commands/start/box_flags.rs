//! The flags that say what a box has beyond the default, and the terms that they become.

use crate::{
    host::{harness::Harness, paths},
    model::{
        AbsolutePath, Code, Confinement, Explain, HARNESS_HOSTS, HostPattern, REGISTRIES, Result,
        VariableName,
    },
    supervise::sandbox,
};
use std::{collections::BTreeSet, num::NonZeroU16, path::PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "The box")]
pub struct BoxFlags {
    /// A host that it may reach without asking, such as *.example.com; localhost:PORT is that port of this machine
    #[arg(long, value_name = "HOST[:PORT]")]
    pub allow_host: Vec<HostPattern>,
    /// A port of the box to show on this machine's loopback
    #[arg(long, value_name = "PORT")]
    pub publish: Vec<NonZeroU16>,
    /// A file or folder that it may read
    #[arg(long, value_name = "PATH")]
    pub read: Vec<PathBuf>,
    /// A file or folder that it may change, though that cannot be undone
    #[arg(long, value_name = "PATH")]
    pub write: Vec<PathBuf>,
    /// A variable to pass on
    #[arg(long, value_name = "NAME")]
    pub env: Vec<VariableName>,
    /// Run with no box, so that only what the command itself asks about is checked
    #[arg(long, conflicts_with_all = ["allow_host", "publish", "read", "write", "env"])]
    pub unconfined: bool,
}

impl BoxFlags {
    /// The terms of the box, or none for a run without one.
    pub fn confinement(&self, harness: Option<Harness>) -> Result<Option<Confinement>> {
        if self.unconfined {
            return Ok(None);
        }
        let of_harness = HARNESS_HOSTS
            .iter()
            .filter(|(name, _)| Some(*name) == harness.map(Harness::name));
        let usual = of_harness.flat_map(|(_, hosts)| *hosts).chain(&REGISTRIES);
        let mut confinement = Confinement {
            usual_hosts: usual.filter_map(|host| host.parse().ok()).collect(),
            hosts: self.allow_host.iter().cloned().collect(),
            publish: self.publish.iter().copied().collect(),
            read: existing(&self.read, "--read")?,
            write: existing(&self.write, "--write")?,
            env: self.env.iter().cloned().collect(),
        };
        for mirror in sandbox::mirror_hosts() {
            if !confinement.lists(mirror.host(), mirror.port().unwrap_or_default()) {
                confinement.hosts.insert(mirror);
            }
        }
        Ok(Some(confinement))
    }
}

fn existing(named: &[PathBuf], flag: &str) -> Result<BTreeSet<AbsolutePath>> {
    let mut real = BTreeSet::new();
    for path in named {
        let found = path.canonicalize().explain(
            Code::Invalid,
            format!("{flag} {}", path.display()),
            "name one that exists",
        )?;
        // The box has its own of these. The machine's would show other processes, devices and sockets.
        if found.parent().is_none() || ["/proc", "/dev"].iter().any(|own| found.starts_with(own)) {
            return Err(Code::Invalid.because(
                format!("{flag} cannot name {}", found.display()),
                "name a smaller folder, or pass --unconfined",
            ));
        }
        real.insert(paths::absolute(&found)?);
    }
    Ok(real)
}
