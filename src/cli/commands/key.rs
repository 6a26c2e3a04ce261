//! `principal key`: the keys that sign for one person.

use super::example::example;
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        proposing::propose,
    },
    client::Client,
    host::keys::Key,
    model::{Code, KeyName, Person, Result, ShortText, Status},
    ops::{Paging, keys},
    present::principal,
};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Propose another key for yourself, or as an admin for somebody who lost theirs
    #[command(after_help = example!(
        "delegation principal key add --public-key laptop.pub --approve",
        "delegation principal key add --public-key new.pub --principal reviewer \\",
        "  --replace --approve"
    ))]
    Add {
        /// The new OpenSSH public key
        #[arg(long, value_name = "FILE")]
        public_key: PathBuf,
        /// Whose key it is, by name or ref [default: yours]
        #[arg(long, value_name = "WHO")]
        principal: Option<Person>,
        /// A name for the key [default: its comment]
        #[arg(long)]
        label: Option<ShortText>,
        /// Remove this key of theirs in the same step [default: their only SSH key]
        #[arg(long, value_name = "KEY")]
        replace: Option<Option<KeyName>>,
        /// Sign it with your key at once
        #[arg(long)]
        approve: bool,
    },
    /// List a principal's keys and passkeys
    #[command(after_help = example!("delegation principal key list"))]
    List(keys::List),
    /// Remove a key or passkey, ending the tokens that it signed for; you sign
    #[command(after_help = example!("delegation principal key remove key:3f9a61c07be2"))]
    Remove {
        /// Its id or fingerprint, as `principal key list` prints them
        #[arg(value_name = "KEY", required_unless_present = "public_key")]
        name: Option<KeyName>,
        /// Its OpenSSH public key, in place of its id
        #[arg(long, value_name = "FILE", conflicts_with = "name")]
        public_key: Option<PathBuf>,
        /// Whose key it is, by name or ref [default: yours]
        #[arg(long, value_name = "WHO")]
        principal: Option<Person>,
        /// Removing always signs, so this changes nothing
        #[arg(long, hide = true)]
        approve: bool,
    },
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::Add {
                public_key,
                principal,
                label,
                replace,
                approve,
            } => {
                let key = Key::read_public(&public_key)?;
                let replaces = match replace {
                    Some(None) => Some(only_key(&mut invocation.client, principal.clone())?),
                    named => named.flatten(),
                };
                let add = keys::Add {
                    public_key: key.public,
                    principal,
                    label: label.or(key.comment),
                    replaces,
                };
                propose(invocation, add, approve)
            }
            Self::List(list) => {
                let list = invocation.client.call(list)?;
                invocation.show_page(&list, principal::key_table(&list.keys), list.next_cursor)
            }
            Self::Remove {
                name,
                public_key,
                principal,
                ..
            } => {
                let key = match name {
                    Some(name) => name,
                    None => {
                        let key = Key::read_public(&public_key.unwrap_or_default())?;
                        key.public.id().into()
                    }
                };
                propose(invocation, keys::Remove { key, principal }, true)
            }
        }
    }
}

fn only_key(client: &mut Client, principal: Option<Person>) -> Result<KeyName> {
    let paging = Paging::most();
    let mut keys = client.call(keys::List { principal, paging })?.keys;
    keys.retain(|key| key.status == Status::Active && key.origin.is_none());
    match keys.as_slice() {
        [only] => Ok(only.key_id.clone().into()),
        _ => Err(Code::Invalid.because(
            format_args!(
                "they have {} keys, so --replace has to name one",
                keys.len()
            ),
            "see `delegation principal key list`, and pass --replace KEY",
        )),
    }
}
