//! `grant`: minting, showing and revoking short-lived authority.

use super::example::example;
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        minting::{self, Minting},
        revoking::{Revoking, revoke_all},
    },
    model::{GrantId, Time},
    ops::grants::{List, Revoke, Revoked, Show},
    ops::revocations::RecordKind,
    present::{grant, proposal},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Give an agent authority for a while, and print its bearer
    #[command(after_help = example!(
        "DELEGATION_BEARER=$(delegation grant mint -q --ttl 2h)",
        "export DELEGATION_BEARER",
        "delegation grant mint --level scoped --ttl 10m --max-actions 2 \\",
        "  --action git.push --destination github.com/acme/site"
    ))]
    Mint(Box<Minting>),
    /// List grants
    #[command(after_help = example!("delegation grant list --status active"))]
    List(List),
    /// Show a grant and the authority that it carries
    #[command(after_help = example!("delegation grant show dgrnt_k3v9m2m7q1d4"))]
    Show(Show),
    /// End a grant at once; this takes no key
    #[command(after_help = example!("delegation grant revoke dgrnt_k3v9m2m7q1d4", "delegation grant revoke --agent agent_coder_01"))]
    Revoke(Revoking<GrantId>),
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::Mint(flags) => {
                let minted = flags.mint(invocation)?.minted;
                minting::show(invocation, &minted)
            }
            Self::List(list) => {
                let grants = invocation.client.call(list)?;
                invocation.show_page(&grants, grant::table(&grants), grants.list.next_cursor)
            }
            Self::Show(show) => {
                let view = invocation.client.call(show)?;
                invocation.show(&view, None, |names| grant::full_card(&view, names))
            }
            Self::Revoke(Revoking { id: None, whose }) => {
                revoke_all(invocation, RecordKind::Grant, whose)
            }
            Self::Revoke(Revoking {
                id: Some(grant_id), ..
            }) => {
                let revoke = Revoke { grant_id };
                let revoked = invocation.client.call(revoke)?;
                invocation.show(&revoked, None, |names| match &revoked {
                    Revoked::Grant(grant) => {
                        let since = grant.revoked_at.map(Time::brief).unwrap_or_default();
                        format!("{} is revoked, since {since}", grant.grant_id)
                    }
                    Revoked::Proposal(withdrawn) => proposal::outcome(withdrawn, names),
                })
            }
        }
    }
}
