//! `backup`: a copy of the ledger, made while it is in use.

use crate::{
    cli::invocation::{Exit, Invocation},
    host::terminal,
    model::text,
};
use serde_json::json;

#[derive(clap::Args)]
pub struct Backup {
    /// The file to make
    file: std::path::PathBuf,
}

impl Backup {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let service = invocation.client.service()?;
        let bar = terminal::progress(!invocation.output.quiet, "copying", || service.bytes().ok());
        service.backup(&self.file, |bytes| bar.set_position(bytes))?;
        drop(bar);
        let file = self.file.display().to_string();
        let result = json!({ "schema": "delegation.backup/v1", "file": file });
        invocation.show(&result, None, |_| {
            format!("copied the ledger to {}", text::visible(&file))
        })
    }
}
