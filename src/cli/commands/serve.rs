use crate::{
    cli::{Exit, session::Session, terminal},
    http,
};

#[derive(clap::Args)]
pub struct Serve {
    /// 127.0.0.1:PORT or unix:PATH
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7470")]
    listen: http::Address,
}

impl Serve {
    pub fn run(self, session: &mut Session) -> Exit {
        session.locally()?;
        // A ledger that is there must open. One that is not leaves the gate off until `init`.
        match session.home.has_ledger() {
            true => session.service().map(drop)?,
            false => terminal::tell(
                "notice",
                "there is no ledger, so all is refused until `delegation init` is run here",
            ),
        }
        session.close();
        let out = session.out;
        let announce = |url: &str| {
            _ = out.created(
                &serde_json::json!({ "schema": "delegation.serve/v1", "url": url }),
                Some(url),
                || format!("listening on {url}"),
            )
        };
        http::server::serve(&session.home, &self.listen, announce).map(|()| 0)
    }
}
