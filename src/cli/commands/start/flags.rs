//! The flags of `start`.

use super::box_flags::BoxFlags;
use crate::cli::{commands::run_flags::Bounds, minting::Minting};
use std::ffi::OsString;

#[derive(clap::Args)]
#[command(
    mut_arg("ttl", |flag| flag.help("Lifetime, such as 15m or 2h; at most 24h [default: 8h]")),
    mut_arg("ttl_seconds", |flag| flag.hide(true)),
    mut_arg("max_actions", |flag| flag.help("Cap on actions other than reads [default: none]")),
    mut_arg("refs", |flag| flag.help("Push only to these refs, such as 'agent/*'. With no --level, do so without asking: it adds --level full --action git.push, toward origin")),
    mut_arg("max_attempts", |flag| flag.hide(true)),
    mut_arg("wait", |flag| flag.help("With no terminal, wait this long for each approval [default: no time]"))
)]
pub struct Start {
    /// The command and its arguments
    #[arg(last = true, required = true)]
    pub(super) command: Vec<OsString>,
    /// If a key has to be made, leave it unlocked; whatever can read it can then approve
    #[arg(long)]
    pub(super) no_passphrase: bool,
    #[command(flatten)]
    pub(super) bounds: Bounds,
    #[command(flatten)]
    pub(super) minting: Minting,
    #[command(flatten)]
    pub(super) box_flags: BoxFlags,
}

impl Start {
    /// Whether it only shows the grant, and runs nothing.
    pub fn is_dry_run(&self) -> bool {
        self.minting.operation.dry_run
    }
}
