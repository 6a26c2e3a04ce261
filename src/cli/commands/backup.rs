use crate::{
    cli::{Exit, session::Session, terminal},
    model::text,
};

#[derive(clap::Args)]
pub struct Backup {
    /// The file to make
    file: std::path::PathBuf,
}

impl Backup {
    pub fn run(self, session: &mut Session) -> Exit {
        let shown = !session.out.quiet;
        let service = session.service()?;
        let bar = terminal::progress(shown, "copying", || service.bytes().ok());
        service.backup(&self.file, |bytes| bar.set_position(bytes))?;
        drop(bar);
        let file = self.file.display().to_string();
        let result = serde_json::json!({ "schema": "delegation.backup/v1", "file": file });
        session.out.result(&result, || {
            format!("copied the ledger to {}", text::visible(&file))
        })
    }
}
