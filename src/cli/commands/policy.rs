use super::example;
use crate::{
    cli::{Exit, session::Session, terminal},
    decide::policy::Policies,
    host::policy_file::{self, Starter},
    model::{Code, Error, Explain, Person, Result, text},
    ops::{
        policies::{Apply, Delete, Show},
        principals::Whoami,
    },
};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what a policy file changes, and propose it
    #[command(after_help = example!("delegation policy apply policy.toml --approve"))]
    Apply {
        /// A policy in TOML
        #[arg(required_unless_present = "starter")]
        file: Option<PathBuf>,
        /// A built-in policy, in place of a file
        #[arg(long, conflicts_with = "file")]
        starter: Option<Starter>,
        /// Sign it with your key at once
        #[arg(long)]
        approve: bool,
        #[command(flatten)]
        whose: Whose,
    },
    /// Print the effective policy, as TOML that can be applied
    #[command(after_help = example!("delegation policy show > policy.toml"))]
    Show(Whose),
    /// Check a policy file; this needs no ledger
    #[command(after_help = example!(
        "delegation policy check policy.toml",
        "",
        "# policy.toml",
        "exclude = [\"~/.ssh\"]",
        "[limits]",
        "max_ttl = \"8h\"",
        "[systems.git]",
        "max_blast_radius = \"high\"",
        "allow = [\"write\"]",
        "propose = [\"push\"]"
    ))]
    Check {
        /// A policy in TOML
        file: PathBuf,
    },
    /// Delete a policy; you sign
    #[command(after_help = example!("delegation policy delete --member me"))]
    Delete {
        /// Deleting always signs, so this changes nothing
        #[arg(long, hide = true)]
        approve: bool,
        #[command(flatten)]
        whose: Whose,
    },
}

#[derive(clap::Args)]
pub struct Whose {
    /// A principal's name or ref, or `me`, for the policy that narrows the org's [default: the org's]
    #[arg(long, value_name = "REF")]
    member: Option<String>,
}

impl Whose {
    fn member(self, session: &mut Session) -> Result<Option<Person>> {
        let member = self.member.map(|member| match &*member {
            "me" => Ok(session.call(Whoami {})?.principal_ref.into()),
            other => other
                .parse()
                .explain(Code::Invalid, "--member", "delegation principal list"),
        });
        member.transpose()
    }
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        match self {
            Self::Apply {
                file,
                starter,
                approve,
                whose,
            } => {
                let policy = starter.map_or_else(
                    || policy_file::read(&file.unwrap_or_default()),
                    Starter::policy,
                )?;
                let member = whose.member(session)?;
                session.propose(Apply { member, policy }, approve)
            }
            Self::Delete { whose, .. } => whose
                .member(session)
                .and_then(|member| session.propose(Delete { member }, true)),
            Self::Show(whose) => {
                let view = whose
                    .member(session)
                    .and_then(|member| session.call(Show { member }))?;
                let toml = toml::to_string(&view.policy).map_err(Error::damaged)?;
                let toml = toml
                    .trim_end()
                    .lines()
                    .map(text::visible)
                    .collect::<Vec<_>>()
                    .join("\n");
                session.out.result(&view, || {
                    if toml.is_empty() {
                        "# No policy: everything is denied.".into()
                    } else {
                        toml
                    }
                })
            }
            Self::Check { file } => {
                let policy = std::sync::Arc::new(policy_file::read(&file)?);
                let notices = Policies {
                    org: Some(policy.clone()),
                    member: None,
                }
                .notices();
                notices
                    .iter()
                    .for_each(|notice| terminal::tell("notice", notice));
                let result = serde_json::json!({ "schema": "delegation.policy_check/v1", "ok": true, "policy": policy, "notices": notices });
                let systems = text::count(policy.systems.len() as u64, "system");
                session.out.result(&result, || {
                    format!(
                        "{} is a valid policy for {systems}",
                        text::visible(file.display())
                    )
                })
            }
        }
    }
}
