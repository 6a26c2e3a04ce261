//! `principal`: people's keys, names and tokens.

use super::{example::example, key};
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        proposing::{Proposing, propose},
        revoking::{Revoking, revoke_all},
    },
    host::{self, keys::Key},
    model::{ConsentId, Result, Secret, Span, TOKEN_PREFIX, Terms, TokenId, TokenTerms},
    ops::{approvals::GetCheckpoint, principals, revocations::RecordKind, tokens},
    present::principal,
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
        operation: principals::Remove,
        /// Removing always signs, so this changes nothing
        #[arg(long, hide = true)]
        approve: bool,
    },
    /// Give one person several keys, or replace a lost one
    #[command(subcommand, after_help = example!("delegation principal key list"))]
    Key(key::Command),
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
    TokenRevoke(Revoking<TokenId>),
}

/// A new token, with the secret that the ledger never sees.
#[derive(serde::Serialize)]
pub(super) struct Issued {
    pub token: Secret,
    #[serde(flatten)]
    view: tokens::TokenView,
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::Add {
                public_key,
                enrolment:
                    Proposing {
                        operation: enrolment,
                        approve,
                    },
            } => {
                let key = Key::read_public(&public_key)?;
                let enrolment = principals::Enrolment {
                    label: enrolment.label.or(key.comment),
                    ..enrolment
                };
                propose(
                    invocation,
                    principals::Add {
                        public_key: key.public,
                        enrolment,
                    },
                    approve,
                )
            }
            Self::Key(command) => command.run(invocation),
            Self::Rename(rename) => propose(invocation, rename, true),
            Self::Remove { operation, .. } => propose(invocation, operation, true),
            Self::List(list) => {
                let list = invocation.client.call(list)?;
                let refs: Vec<&str> = list
                    .principals
                    .iter()
                    .map(|one| &*one.principal_ref)
                    .collect();
                let cards: Vec<_> = list
                    .principals
                    .iter()
                    .map(|one| principal::card(one).to_string())
                    .collect();
                invocation.show(&list, Some(&refs.join("\n")), |_| cards.join("\n"))
            }
            Self::Whoami => {
                let me = invocation.client.call(principals::Whoami {})?;
                invocation.show(&me, Some(&me.principal_ref), |_| principal::card(&me))
            }
            Self::Token { ttl, mint } => issue_token(invocation, ttl, mint),
            Self::Tokens(list) => {
                let list = invocation.client.call(list)?;
                let table = principal::token_table(&list.tokens, &invocation.names_in(&list));
                invocation.show_page(&list, table, list.next_cursor)
            }
            Self::TokenRevoke(Revoking { id: None, whose }) => {
                revoke_all(invocation, RecordKind::Token, whose)
            }
            Self::TokenRevoke(Revoking {
                id: Some(token_id), ..
            }) => {
                let revoke = tokens::Revoke { token_id };
                let token = invocation.client.call(revoke)?;
                invocation.show(&token, None, |_| format!("{} is revoked", token.token_id))
            }
        }
    }
}

fn issue_token(invocation: &mut Invocation, ttl: Span, mint: Option<ConsentId>) -> Exit {
    let issued = sign_for_token(invocation, ttl, mint)?;
    invocation.show(&issued, Some(issued.token.reveal()), |_| {
        principal::new_token(&issued.view, &issued.token)
    })
}

pub(super) fn sign_for_token(
    invocation: &mut Invocation,
    ttl: Span,
    mint: Option<ConsentId>,
) -> Result<Issued> {
    let Invocation { client, signer, .. } = invocation;
    // With no ledger there is no key either, and the missing ledger is the one to report.
    client.call(GetCheckpoint {})?;
    let token = Secret::new(TOKEN_PREFIX, host::random()?);
    let terms = TokenTerms {
        token_id: host::fresh()?,
        principal_ref: signer.principal(client)?,
        secret_sha256: token.digest(),
        ttl_seconds: ttl.0,
        mint,
    };
    let signed = signer.sign(client, host::fresh()?, &Terms::TokenIssue(terms.clone()))?;
    Ok(Issued {
        token,
        view: client.call(tokens::Issue { terms, signed })?,
    })
}
