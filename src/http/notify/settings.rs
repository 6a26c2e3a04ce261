//! The flags of `serve` that say whom to tell, and how.

use crate::model::{Span, is_protected};
use std::path::PathBuf;
use url::Url;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Standard,
    Slack,
    Ntfy,
}

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// The address at which people reach this server
    #[arg(long, value_name = "URL", value_parser = public_url)]
    pub public_url: Option<Url>,
    /// The form of what is posted to DELEGATION_WEBHOOK_URL [default: standard]
    #[arg(long, value_name = "FORM")]
    pub(super) webhook_format: Option<Format>,
    /// How often to publish a checkpoint [default: 1h]
    #[arg(long, value_name = "DURATION")]
    pub(super) checkpoint_every: Option<Span>,
    /// Append each checkpoint to this file
    #[arg(long, value_name = "FILE")]
    pub(super) checkpoint_file: Option<PathBuf>,
    /// Run this shell command with each checkpoint on its stdin
    #[arg(long, value_name = "COMMAND")]
    pub(super) checkpoint_command: Option<String>,
    /// Post each checkpoint to the webhook
    #[arg(long)]
    pub(super) checkpoint_webhook: bool,
}

impl Settings {
    pub(super) fn publishes_checkpoints(&self) -> bool {
        self.checkpoint_file.is_some()
            || self.checkpoint_command.is_some()
            || self.checkpoint_webhook
    }
}

fn public_url(text: &str) -> Result<Url, &'static str> {
    let is_bare = |url: &Url| {
        url.username().is_empty()
            && url.password().is_none()
            && url.query().is_none()
            && url.fragment().is_none()
    };
    let url = Url::parse(text)
        .ok()
        .filter(|url| is_protected(url) && is_bare(url));
    url.ok_or("expected https://HOST or http://127.0.0.1:PORT, with no user, query or fragment")
}
