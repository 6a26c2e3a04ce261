use crate::{
    cli::{Exit, session::Session},
    model::text,
};

#[derive(clap::Args)]
pub struct Backup {
    /// The file to make
    file: std::path::PathBuf,
}

impl Backup {
    pub fn run(self, session: &mut Session) -> Exit {
        session.service()?.backup(&self.file)?;
        let file = self.file.display().to_string();
        let result = serde_json::json!({ "schema": "delegation.backup/v1", "file": file });
        session.out.result(&result, || format!("copied the ledger to {}", text::visible(&file)))
    }
}
