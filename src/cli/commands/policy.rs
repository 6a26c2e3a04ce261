//! `policy`: the ceiling over every grant.

use super::{example::example, policy_cases};
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        proposing::propose,
    },
    client::Client,
    decide::{policy::Policies, quorum},
    host::{
        policy_file::{self, Starter},
        terminal,
    },
    model::{Code, Explain, Person, Result, text},
    ops::{
        policies::{Apply, Delete, Show},
        principals::Whoami,
    },
    present::policy,
};
use serde_json::json;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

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
    /// Hold a policy file to a table of expected decisions; this needs no ledger
    #[command(after_help = example!(
        "delegation policy test policy.toml cases.toml",
        "",
        "# cases.toml",
        "[[cases]]",
        "command = \"cat ~/.ssh/id_ed25519\"",
        "expect = \"deny\"",
        "[[cases]]",
        "action = \"git.push\"",
        "destination = \"github.com/acme/site\"",
        "level = \"scoped\"",
        "expect = \"propose\""
    ))]
    Test(policy_cases::Test),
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
    fn member(self, client: &mut Client) -> Result<Option<Person>> {
        match self.member.as_deref() {
            None => Ok(None),
            Some("me") => Ok(Some(client.call(Whoami {})?.principal_ref.into())),
            Some(other) => Ok(Some(other.parse().explain(
                Code::Invalid,
                "--member",
                "delegation principal list",
            )?)),
        }
    }
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::Apply {
                file,
                starter,
                approve,
                whose,
            } => {
                let policy = match starter {
                    Some(starter) => starter.policy()?,
                    None => policy_file::read(&file.unwrap_or_default())?,
                };
                let member = whose.member(&mut invocation.client)?;
                propose(invocation, Apply { member, policy }, approve)
            }
            Self::Delete { whose, .. } => {
                let member = whose.member(&mut invocation.client)?;
                propose(invocation, Delete { member }, true)
            }
            Self::Show(whose) => {
                let member = whose.member(&mut invocation.client)?;
                let view = invocation.client.call(Show { member })?;
                let toml = policy::as_toml(&view.policy)?;
                invocation.show(&view, None, |_| toml)
            }
            Self::Test(test) => test.run(invocation),
            Self::Check { file } => check(invocation, &file),
        }
    }
}

fn check(invocation: &mut Invocation, file: &Path) -> Exit {
    let policy = Arc::new(policy_file::read(file)?);
    quorum::check_form(&policy)?;
    let notices = Policies {
        org: Some(policy.clone()),
        member: None,
    }
    .notices();
    for notice in &notices {
        terminal::tell("notice", notice);
    }
    let result = json!({ "schema": "delegation.policy_check/v1", "ok": true, "policy": policy, "notices": notices });
    let systems = text::count(policy.systems.len() as u64, "system");
    invocation.show(&result, None, |_| {
        format!(
            "{} is a valid policy for {systems}",
            text::visible(file.display())
        )
    })
}
