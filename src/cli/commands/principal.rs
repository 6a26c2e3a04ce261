use super::example;
use crate::{
    cli::{Exit, approve::Proposing, session::Session, terminal::Card},
    host::{self, keys},
    model::{ConsentId, Secret, Span, TOKEN_PREFIX, Terms, Time, TokenTerms},
    ops::{principals, tokens},
};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Propose enrolling a person's public key
    #[command(after_help = example!("delegation principal add --public-key reviewer.pub --approve"))]
    Add {
        /// Their OpenSSH public key
        #[arg(long, value_name = "FILE")]
        public_key: PathBuf,
        #[command(flatten)]
        enrolment: Proposing<principals::Enrolment>,
    },
    /// List principals
    #[command(after_help = example!("delegation principal list"))]
    List(principals::List),
    /// Show the principal that your key or token stands for
    #[command(after_help = example!("delegation principal whoami -q"))]
    Whoami,
    /// Give yourself a name to show, or as an admin somebody else; you sign
    #[command(after_help = example!("delegation principal rename reviewer"))]
    Rename(principals::Rename),
    /// Remove a principal, ending their consents, grants and tokens; an admin signs
    #[command(after_help = example!("delegation principal remove \"$REF\""))]
    Remove {
        #[command(flatten)]
        op: principals::Remove,
        /// Removing always signs, so this changes nothing
        #[arg(long, hide = true)]
        approve: bool,
    },
    /// Make a token, with which a script lists, proposes and revokes as you
    #[command(after_help = example!("delegation principal token -q --ttl 7d --mint dcons_daily_work"))]
    Token {
        /// Its lifetime, at most 365d
        #[arg(long, value_name = "DURATION", default_value = "30d")]
        ttl: Span,
        /// Let it mint this consent's unelevated grants, which end with it
        #[arg(long, value_name = "CONSENT")]
        mint: Option<ConsentId>,
    },
    /// List tokens
    #[command(after_help = example!("delegation principal tokens"))]
    Tokens(tokens::List),
    /// Revoke a token, and the grants that it minted
    #[command(after_help = example!("delegation principal token-revoke dtok_7h2k9q4m1c8d"))]
    TokenRevoke(tokens::Revoke),
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        let out = session.out;
        match self {
            Self::Add {
                public_key,
                enrolment: Proposing { op, approve },
            } => session.propose(
                principals::Add {
                    public_key: keys::read_public(&public_key)?,
                    enrolment: op,
                },
                approve,
            ),
            Self::Rename(op) => session.propose(op, true),
            Self::Remove { op, .. } => session.propose(op, true),
            Self::List(op) => {
                let list = session.call(op)?;
                let refs = list
                    .principals
                    .iter()
                    .map(|one| &*one.principal_ref)
                    .collect::<Vec<_>>()
                    .join("\n");
                out.created(&list, Some(&refs), || {
                    list.principals
                        .iter()
                        .map(show)
                        .collect::<Vec<_>>()
                        .join("\n")
                })
            }
            Self::Whoami => {
                let me = session.call(principals::Whoami {})?;
                out.created(&me, Some(&me.principal_ref), || show(&me))
            }
            Self::Token { ttl, mint } => token(session, ttl, mint),
            Self::Tokens(op) => {
                let list = session.call(op)?;
                let rows = list.tokens.iter().map(|token| {
                    let mint = token.mint.as_deref().unwrap_or("-").to_owned();
                    [
                        token.token_id.to_string(),
                        token.status.to_string(),
                        token.expires_at.brief(),
                        mint,
                    ]
                });
                out.list(
                    &list,
                    list.next_cursor,
                    ["TOKEN", "STATUS", "EXPIRES", "MINTS"],
                    rows,
                )
            }
            Self::TokenRevoke(op) => {
                let token = session.call(op)?;
                out.result(&token, || format!("{} is revoked", token.token_id))
            }
        }
    }
}

/// A ref fills a line, so principals are cards and not a table.
fn show(principal: &principals::PrincipalView) -> String {
    let workspace = principal
        .workspace_id
        .as_ref()
        .map(|id| format!(" in {id}"))
        .unwrap_or_default();
    Card::new(&principal.principal_ref)
        .any("Label", &principal.label)
        .line(
            "Role",
            format_args!(
                "{}, with {} scope{workspace}",
                principal.role, principal.scope
            ),
        )
        .any("Removed", principal.removed_at.map(Time::brief))
        .end()
}

fn token(session: &mut Session, ttl: Span, mint: Option<ConsentId>) -> Exit {
    #[derive(serde::Serialize)]
    struct Issued<'a> {
        token: &'a Secret,
        #[serde(flatten)]
        view: &'a tokens::TokenView,
    }
    session.call(crate::ops::approvals::GetCheckpoint {})?;
    let (token, proposal_id) = (Secret::new(TOKEN_PREFIX, host::random()?), host::fresh()?);
    let terms = TokenTerms {
        token_id: host::fresh()?,
        principal_ref: session.key()?.public.principal(),
        secret_sha256: token.digest(),
        ttl_seconds: ttl.0,
        mint,
    };
    let signed = session.sign(proposal_id, &Terms::TokenIssue(terms.clone()))?;
    let view = session.call(tokens::Issue { terms, signed })?;
    session.out.created(
        &Issued {
            token: &token,
            view: &view,
        },
        Some(token.reveal()),
        || {
            let card = Card::new(&view.token_id)
                .line("Expires", view.expires_at.brief())
                .any("Mints", &view.mint);
            format!(
                "{}\nIts secret is shown once. Put it in DELEGATION_TOKEN:\n{}",
                card.end(),
                token.reveal()
            )
        },
    )
}
