//! `hook`: installing the hook, taking it out, and running it.

use super::example::example;
use crate::{
    cli::invocation::{Exit, Invocation},
    hook::{
        Hook,
        settings::{Place, Settings},
    },
    host::{self, harness::Harness, home::Home, terminal},
    model::{Code, Explain, Result, text},
    present::hook_reply,
};
use serde_json::json;
use std::path::{Path, PathBuf};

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
        /// This is the hook that `start` handed to the harness, to which an installed one defers
        #[arg(long, hide = true)]
        of_run: bool,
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
    /// A file that holds a bearer, for an editor that you start yourself
    #[arg(long, value_name = "FILE")]
    bearer_file: Option<PathBuf>,
}

impl Target {
    fn settings(&self) -> Result<Settings> {
        let place = match (self.user, self.shared) {
            (true, _) => Place::User,
            (_, true) => Place::Shared,
            _ => Place::Local,
        };
        Settings::read(self.harness, place)
    }

    /// The settings with the hook in them, not yet saved.
    pub(super) fn with_hook(&self, home: &Home) -> Result<Settings> {
        let mut settings = self.settings()?;
        settings.install(&self.shell_command(home).explain(
            Code::Invalid,
            "cannot name a path",
            "check it",
        )?)?;
        Ok(settings)
    }

    /// The line that the harness is to run.
    fn shell_command(&self, home: &Home) -> std::io::Result<String> {
        let quoted = |path: &Path| text::quoted(&path.to_string_lossy()).into_owned();
        // Other people's machines have the binary elsewhere.
        let binary = if self.shared {
            "delegation".into()
        } else {
            quoted(&std::env::current_exe()?)
        };
        let mut command = format!("{binary} hook run {}", self.harness.name());
        if &*home.tenant != "default" {
            command += &format!(" --tenant {}", home.tenant);
        }
        if let Some(file) = &self.bearer_file {
            command += &format!(" --bearer-file {}", quoted(&std::path::absolute(file)?));
            // An editor does not have this shell's variables.
            if host::variable("DELEGATION_HOME").is_some() && !self.shared {
                command = format!("DELEGATION_HOME={} {command}", quoted(&home.root));
            }
        }
        // A binary that is missing or killed must block the call too.
        Ok(format!("{command} || exit 2"))
    }

    fn install(&self, invocation: &mut Invocation) -> Exit {
        let settings = self.with_hook(&invocation.client.home)?;
        settings.save()?;
        self.show(invocation, &settings, "is in")?;
        if invocation.output.is_for_a_person() {
            terminal::tell("take care", self.harness.facts().hook.blind_spots);
            if settings.may_be_committed_by_mistake() {
                terminal::tell(
                    "take care",
                    "it names paths on this machine; before you commit that file, install it again with --shared",
                );
            }
        }
        invocation
            .output
            .next(hook_reply::start_command(self.harness));
        Ok(0)
    }

    fn uninstall(&self, invocation: &mut Invocation) -> Exit {
        let mut settings = self.settings()?;
        if settings.command().is_none() {
            return self.show(invocation, &settings, "was not in");
        }
        settings.uninstall();
        settings.save()?;
        self.show(invocation, &settings, "is out of")
    }

    fn show(&self, invocation: &mut Invocation, settings: &Settings, state: &str) -> Exit {
        let file = settings.file.display().to_string();
        let result = json!({
            "schema": "delegation.hook/v1",
            "harness": self.harness.name(),
            "file": file,
            "installed": settings.command().is_some(),
        });
        invocation.show(&result, None, |_| {
            text::visible(format!("The hook {state} {file}"))
        })
    }
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::Run {
                harness,
                bearer_file,
                of_run,
            } => {
                let hook = Hook {
                    harness,
                    bearer_file: bearer_file.as_deref(),
                    is_runs_own: of_run,
                };
                Ok(hook.run(&mut invocation.client))
            }
            Self::Install(target) => target.install(invocation),
            Self::Uninstall(target) => target.uninstall(invocation),
        }
    }
}
