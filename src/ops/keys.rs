//! A principal's keys: adding, replacing, removing and listing them.

use super::{
    Access, Operation, Paging,
    callers::{Anybody, Viewer},
    context::Cx,
    filing,
    lists::list,
    people::{self, Among},
    proposals::ProposalView,
    visibility::check_owns_principal,
};
use crate::{
    ledger::Selection,
    model::{
        Code, KeyId, KeyName, Person, Principal, PrincipalKey, PrincipalRef, PublicKey, Result,
        ShortText, State, Status, Terms, Time, text,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A key, and whose it is.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct KeyView {
    pub schema: String,
    pub key_id: KeyId,
    pub principal_ref: PrincipalRef,
    pub public_key: PublicKey,
    /// As `ssh-keygen -l` prints it.
    pub fingerprint: String,
    pub label: Option<String>,
    /// For a passkey, the console that it works at.
    pub origin: Option<String>,
    pub status: Status,
    pub created: Time,
    pub removed_at: Option<Time>,
}

impl KeyView {
    fn of(cx: &Cx, key: PrincipalKey) -> Result<Self> {
        let principal = cx.tx.need::<Principal>(&key.principal_ref)?;
        let removed_at = key.revoked_at.or(principal.revoked_at);
        Ok(Self {
            schema: "delegation.key/v1".into(),
            fingerprint: key.public_key.fingerprint(),
            label: cx.tx.text(key.label_sha256.as_ref(), None)?,
            origin: key.origin.map(|origin| origin.to_string()),
            status: Status::of(removed_at, None, cx.now),
            key_id: key.key_id,
            principal_ref: key.principal_ref,
            public_key: key.public_key,
            created: key.created,
            removed_at,
        })
    }
}

list! {
    /// A page of keys.
    Keys, "delegation.key_list/v1", keys: KeyView
}

/// Proposes another key for a principal. They or an admin approve it.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Add {
    pub public_key: PublicKey,
    /// Whose key it is; the caller's if left out.
    pub principal: Option<Person>,
    /// A name for the key, such as the machine that has it.
    pub label: Option<ShortText>,
    /// A key of theirs to remove in the same step.
    pub replaces: Option<KeyName>,
}

impl Operation for Add {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn is_own_upkeep(&self, cx: &Cx, viewer: &Viewer, caller: &PrincipalRef) -> Result<bool> {
        Ok(whose(cx, viewer, self.principal.as_ref())? == *caller)
    }

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let principal_ref = whose(cx, &viewer, self.principal.as_ref())?;
        let replaces = match &self.replaces {
            Some(name) => Some(find_key(cx, &principal_ref, name)?),
            None => None,
        };
        let terms = Terms::KeyAdd {
            principal_ref,
            public_key: self.public_key,
            label_sha256: cx.keep_note(self.label.as_ref())?,
            replaces,
        };
        filing::propose(cx, &viewer, terms)
    }
}

/// Proposes removing a key, which ends the tokens that it signed for. Its principal or an admin approves it.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Remove {
    pub key: KeyName,
    /// Whose key it is; the caller's if left out.
    pub principal: Option<Person>,
}

impl Operation for Remove {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn is_own_upkeep(&self, cx: &Cx, viewer: &Viewer, caller: &PrincipalRef) -> Result<bool> {
        Ok(whose(cx, viewer, self.principal.as_ref())? == *caller)
    }

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let principal_ref = whose(cx, &viewer, self.principal.as_ref())?;
        let terms = Terms::KeyRemove {
            key_id: find_key(cx, &principal_ref, &self.key)?,
            principal_ref,
        };
        filing::propose(cx, &viewer, terms)
    }
}

// Lists one principal's keys and passkeys, with those that were removed.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Whose keys, by name or ref [default: yours]
    #[arg(long, value_name = "WHO")]
    pub principal: Option<Person>,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Keys;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Keys> {
        let principal_ref = whose(cx, &viewer, self.principal.as_ref())?;
        let theirs = Selection::With("principal_ref", &principal_ref);
        let page = cx.tx.page(theirs, &self.paging, |key: PrincipalKey| {
            KeyView::of(cx, key).map(Some)
        })?;
        Ok(Keys::new(cx, page))
    }
}

/// Asks whose key a key is. A client has to know that before it can sign for its first token.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowHolder {
    pub key_id: KeyId,
}

/// The ref that goes with a key. It does not say whether the key is enrolled, or may still sign.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Holder {
    pub schema: String,
    pub principal_ref: PrincipalRef,
}

impl Operation for ShowHolder {
    type Caller = Anybody;
    type Output = Holder;
    const ACCESS: Access = Access::Public;

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<Holder> {
        let principal_ref = match cx.tx.get::<PrincipalKey>(&self.key_id)? {
            Some(key) => key.principal_ref.clone(),
            None => self.key_id.as_first_key(),
        };
        Ok(Holder {
            schema: "delegation.key_holder/v1".into(),
            principal_ref,
        })
    }
}

/// The principal whom a request names, or else the viewer, if the viewer owns their records.
fn whose(cx: &Cx, viewer: &Viewer, person: Option<&Person>) -> Result<PrincipalRef> {
    let principal_ref = match person {
        Some(person) => people::resolve(cx, viewer, person, Among::Visible)?,
        None => viewer.principal(cx)?.principal_ref.clone(),
    };
    check_owns_principal(cx, viewer, &principal_ref)?;
    Ok(principal_ref)
}

fn find_key(cx: &Cx, principal_ref: &PrincipalRef, name: &KeyName) -> Result<KeyId> {
    let mut keys: Vec<PrincipalKey> = cx.tx.all(Selection::With("principal_ref", principal_ref))?;
    keys.retain(|key| name.fits(key));
    match keys.as_slice() {
        [only] => Ok(only.key_id.clone()),
        [] => Err(Code::UnknownKey.because(
            format_args!("{} has no such key", text::short(principal_ref)),
            "see `delegation principal key list`; for somebody else's key, pass --principal",
        )),
        _ => Err(Code::Invalid.because(
            format_args!("{name} fits several keys"),
            "give the key's fingerprint",
        )),
    }
}
