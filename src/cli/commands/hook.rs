use super::example;
use crate::{
    cli::{Exit, hooking, session::Session, terminal},
    hook::{
        Harness,
        settings::{Place, Settings},
    },
    host,
    model::{Code, Explain, Result, text},
};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add the hook to a harness's settings, keeping all else there
    #[command(after_help = example!("delegation hook install claude"))]
    Install(Target),
    /// Take the hook out again
    #[command(after_help = example!("delegation hook uninstall claude"))]
    Uninstall(Target),
    /// Judge one tool call; the harness runs this, with the call on stdin
    #[command(after_help = example!("delegation hook run claude < call.json"))]
    Run {
        /// The harness that calls it
        harness: Harness,
        /// Where to read the bearer when the environment has none
        #[arg(long, value_name = "FILE")]
        bearer_file: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct Target {
    /// The coding agent's harness
    pub harness: Harness,
    /// For every project of yours, and not only this one
    #[arg(long)]
    user: bool,
    /// In the project's committed settings, for everybody who works on it
    #[arg(long, conflicts_with = "user")]
    shared: bool,
    /// For an editor, which `run start` does not start: a file that holds a bearer
    #[arg(long, value_name = "FILE")]
    bearer_file: Option<PathBuf>,
}

impl Target {
    pub fn settings(&self) -> Result<Settings> {
        let place = if self.user {
            Place::User
        } else if self.shared {
            Place::Shared
        } else {
            Place::Local
        };
        Settings::read(self.harness, &self.harness.settings_file(place)?)
    }

    /// The settings with the hook in them, not yet saved.
    pub fn installed(&self, session: &Session) -> Result<Settings> {
        let quoted = |path: std::io::Result<PathBuf>| {
            path.map(|path| text::quoted(&path.to_string_lossy()).into_owned())
                .explain(Code::Invalid, "cannot name a path", "check it")
        };
        // Other people's machines have the binary elsewhere.
        let mut command = if self.shared {
            "delegation".into()
        } else {
            quoted(std::env::current_exe())?
        };
        command += &format!(" hook run {}", self.harness.name());
        if &*session.home.tenant != "default" {
            command += &format!(" --tenant {}", session.home.tenant);
        }
        if let Some(file) = &self.bearer_file {
            command += &format!(" --bearer-file {}", quoted(std::path::absolute(file))?);
            if host::variable("DELEGATION_HOME").is_some() && !self.shared {
                command = format!(
                    "DELEGATION_HOME={} {command}",
                    quoted(Ok(session.home.root.clone()))?
                );
            }
        }
        // A binary that is missing or killed must block the call too.
        let settings = self.settings()?;
        settings
            .install(&format!("{command} || exit 2"))
            .map(|()| settings)
    }
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        let (target, settings, installed) = match self {
            Self::Run {
                harness,
                bearer_file,
            } => return Ok(hooking::run(session, harness, bearer_file.as_deref())),
            Self::Install(target) => target
                .installed(session)
                .map(|settings| (target, settings, true))?,
            Self::Uninstall(target) => target
                .settings()
                .map(|settings| (target, settings, false))?,
        };
        let (name, file, present) = (
            target.harness.name(),
            settings.file.display().to_string(),
            settings.command().is_some(),
        );
        if !installed {
            settings.uninstall();
        }
        present.then(|| settings.save()).transpose()?;
        let result = serde_json::json!({ "schema": "delegation.hook/v1", "harness": name, "file": file, "installed": installed });
        let what = if installed {
            "is in"
        } else if present {
            "is out of"
        } else {
            "was not in"
        };
        session.out.result(&result, || {
            text::visible(format_args!("The hook {what} {file}"))
        })?;
        if installed && !session.out.json && !session.out.quiet {
            terminal::tell("take care", target.harness.blind_spots());
            session
                .out
                .next(format_args!("delegation run start -- {name}"));
        }
        Ok(0)
    }
}
