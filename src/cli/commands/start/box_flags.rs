//! The flags that say what a box has beyond the default, and the terms that they become.

use crate::{
    host::{box_path, harness::Harness},
    model::{
        AbsolutePath, Confinement, HARNESS_HOSTS, HostPattern, REGISTRIES, Result, ToolName,
        VariableName,
    },
};
use std::{collections::BTreeSet, num::NonZeroU16, path::PathBuf};

// What a box is given. A doc comment here would replace the help of the command that takes these.
#[derive(clap::Args)]
#[command(next_help_heading = "The box")]
pub struct BoxLists {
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
    /// A tool that it may use with your login, without holding that: gh, glab, aws, kubectl, npm, cargo, or one in tools.toml
    #[arg(long, value_name = "NAME")]
    pub lend: Vec<ToolName>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The box")]
pub struct BoxFlags {
    #[command(flatten)]
    pub lists: BoxLists,
    /// Run with no box, so that only what the command itself asks about is checked
    #[arg(long, conflicts_with_all = ["allow_host", "publish", "read", "write", "env", "lend"])]
    pub unconfined: bool,
}

impl BoxLists {
    /// A box that has just what the flags name.
    pub fn named(&self) -> Result<Confinement> {
        Ok(Confinement {
            usual_hosts: BTreeSet::new(),
            hosts: self.allow_host.iter().cloned().collect(),
            publish: self.publish.iter().copied().collect(),
            read: existing(&self.read, "--read")?,
            write: existing(&self.write, "--write")?,
            env: self.env.iter().cloned().collect(),
            lend: self.lend.iter().cloned().collect(),
        })
    }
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
        Ok(Some(Confinement {
            usual_hosts: usual.filter_map(|host| host.parse().ok()).collect(),
            ..self.lists.named()?
        }))
    }
}

fn existing(named: &[PathBuf], flag: &str) -> Result<BTreeSet<AbsolutePath>> {
    named
        .iter()
        .map(|path| box_path::resolve(path, flag))
        .collect()
}
