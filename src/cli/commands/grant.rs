use super::example;
use crate::{
    cli::{Exit, card, describe, minting::Minting, session::Session},
    model::{Status, Time, text},
    ops::grants::{List, Revoke, Revoked, Show},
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
    #[command(after_help = example!("delegation grant revoke dgrnt_k3v9m2m7q1d4"))]
    Revoke(Revoke),
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        let out = session.out;
        match self {
            Self::Mint(minting) => minting.mint(session)?.print(out),
            Self::List(op) => {
                let grants = session.call(op)?;
                let rows = grants.list.grants.iter().filter_map(|grant| {
                    let detail = grants.details.get(&grant.grant_id)?;
                    let state = match detail.status {
                        Status::Active if detail.blocked.is_some() => "blocked".into(),
                        Status::Active => format!("{} left", describe::left(grant.expires_at)),
                        ended => ended.to_string(),
                    };
                    let (id, agent) =
                        (grant.grant_id.to_string(), grant.actor_agent_id.to_string());
                    Some([
                        id,
                        detail.level.to_string(),
                        state,
                        describe::used(grant.action_count, grant.max_actions),
                        agent,
                    ])
                });
                out.list(
                    &grants,
                    grants.list.next_cursor,
                    ["GRANT", "LEVEL", "STATUS", "ACTIONS", "AGENT"],
                    rows,
                )
            }
            Self::Show(op) => {
                let view = session.call(op)?;
                out.result(&view, || {
                    describe::grant(&view)
                        .line(
                            "Consent",
                            format_args!(
                                "{} of {}",
                                view.grant.consent_id,
                                text::short(&view.grant.principal_ref)
                            ),
                        )
                        .any("Confirmed", &view.authority.confirmation_text)
                        .lines(
                            "Risks",
                            view.authority
                                .risks_shown
                                .iter()
                                .map(|risk| format!("- {risk}")),
                        )
                        .end()
                })
            }
            Self::Revoke(op) => {
                let revoked = session.call(op)?;
                out.result(&revoked, || match &revoked {
                    Revoked::Grant(grant) => {
                        format!(
                            "{} is revoked, since {}",
                            grant.grant_id,
                            grant.revoked_at.map(Time::brief).unwrap_or_default()
                        )
                    }
                    Revoked::Proposal(proposal) => card::outcome(proposal),
                })
            }
        }
    }
}
