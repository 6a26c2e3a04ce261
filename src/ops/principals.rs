//! The people: enrolling, naming, listing and removing them.

use super::{
    Access, Operation, Paging,
    callers::{Enrolled, Viewer},
    context::Cx,
    filing,
    filter::{Filter, Owners},
    lists::{list, passes},
    people::{self, Among},
    proposals::ProposalView,
    visibility::{check_owns_principal, check_sees_principal},
};
use crate::{
    ledger::Selection,
    model::{
        Code, Person, Principal, PrincipalRef, PublicKey, Result, Role, Scope, ShortText, Status,
        Terms, Time, WorkspaceId, text,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

const MAX_REFS: usize = 1000;

/// A person, with their key and how far they may delegate.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PrincipalView {
    pub schema: String,
    pub principal_ref: PrincipalRef,
    /// The key that they were enrolled with. The list of keys has those that sign for them now.
    pub public_key: PublicKey,
    pub role: Role,
    pub scope: Scope,
    pub workspace_id: Option<WorkspaceId>,
    pub label: Option<String>,
    pub created: Time,
    pub removed_at: Option<Time>,
}

impl PrincipalView {
    pub(super) fn of(cx: &Cx, principal: &Principal) -> Result<Self> {
        Ok(Self {
            schema: "delegation.principal/v1".into(),
            principal_ref: principal.principal_ref.clone(),
            public_key: principal.public_key.clone(),
            role: principal.role,
            scope: principal.scope,
            workspace_id: principal.workspace_id.clone(),
            label: people::name_of(cx, principal)?,
            created: principal.created,
            removed_at: principal.revoked_at,
        })
    }
}

list! {
    /// A page of principals.
    Principals, "delegation.principal_list/v1", principals: PrincipalView
}

// All that is said of a new principal, apart from their key.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Enrolment {
    /// An admin also approves principals, org-owned agents and the org's policy; an auditor reads everything and changes nothing [default: member]
    #[arg(long)]
    pub role: Option<Role>,
    /// How far their consents may reach [default: personal, or org for an admin]
    #[arg(long)]
    pub scope: Option<Scope>,
    /// The one workspace that they work in
    #[arg(long, value_name = "WORKSPACE")]
    pub workspace_id: Option<WorkspaceId>,
    /// A name to show
    #[arg(long)]
    pub label: Option<ShortText>,
}

/// Proposes enrolling a person's public key.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Add {
    pub public_key: PublicKey,
    #[serde(flatten)]
    pub enrolment: Enrolment,
}

impl Operation for Add {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let enrolment = self.enrolment;
        let role = enrolment.role.unwrap_or(Role::Member);
        let default_scope = match role {
            Role::Admin => Scope::Org,
            Role::Member | Role::Auditor => Scope::Personal,
        };
        let label_sha256 = cx.keep_note(enrolment.label.as_ref())?;
        let terms = Terms::PrincipalAdd {
            public_key: self.public_key,
            role,
            scope: enrolment.scope.unwrap_or(default_scope),
            workspace_id: enrolment.workspace_id,
            label_sha256,
        };
        filing::propose(cx, &viewer, terms)
    }
}

// Proposes removing a principal, which ends their consents, grants and tokens.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Remove {
    /// Their name or ref, as `principal list` prints it
    pub principal_ref: Person,
}

impl Operation for Remove {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let principal_ref = people::resolve(cx, &viewer, &self.principal_ref, Among::Visible)?;
        check_owns_principal(cx, &viewer, &principal_ref)?;
        filing::propose(cx, &viewer, Terms::PrincipalRemove { principal_ref })
    }
}

// Lists the principals whose records the caller owns.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only those in this state; somebody who was removed is `revoked`
    #[arg(long)]
    pub status: Option<Status>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Principals;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Principals> {
        let wanted = self.filter.resolve(cx, &viewer)?;
        let page = cx
            .tx
            .page(Selection::All, &self.paging, |principal: Principal| {
                let status = Status::of(principal.revoked_at, None, cx.now);
                let owners = || Owners::of_principal(cx, &principal, &wanted.owners);
                if !viewer.owns(&principal.principal_ref)
                    || !passes(&self.status, &status)
                    || !wanted.includes(principal.created, owners)?
                {
                    return Ok(None);
                }
                PrincipalView::of(cx, &principal).map(Some)
            })?;
        Ok(Principals::new(cx, page))
    }
}

/// Shows the principal that the caller is, or acts for.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Whoami {}

impl Operation for Whoami {
    type Caller = Enrolled;
    type Output = PrincipalView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, caller: Enrolled) -> Result<PrincipalView> {
        PrincipalView::of(cx, &caller.principal)
    }
}

// Proposes a name for an enrolled principal. They or an admin approve it.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Rename {
    /// The name to show
    #[arg(value_name = "NAME")]
    pub label: ShortText,
    /// Whom to rename, by name or ref [default: you]
    #[arg(long = "principal-ref", value_name = "WHO")]
    pub principal: Option<Person>,
}

impl Operation for Rename {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let principal_ref = match &self.principal {
            Some(person) => people::resolve(cx, &viewer, person, Among::Visible)?,
            None => viewer.principal(cx)?.principal_ref.clone(),
        };
        check_sees_principal(cx, &viewer, &principal_ref)?;
        let label_sha256 = cx.tx.keep_text(&self.label, None)?;
        filing::propose(
            cx,
            &viewer,
            Terms::PrincipalRename {
                principal_ref,
                label_sha256,
            },
        )
    }
}

/// Asks for the names of people whose refs the caller has already.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowNames {
    /// At most 1000 full or short refs. Anything else among them is passed over.
    pub refs: Vec<String>,
}

/// People's names.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NameList {
    pub schema: String,
    /// By short ref. Whoever is unknown or has no name is left out.
    pub names: BTreeMap<String, String>,
}

impl Operation for ShowNames {
    type Caller = Viewer;
    type Output = NameList;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, _: Viewer) -> Result<NameList> {
        Code::Invalid.unless(
            self.refs.len() <= MAX_REFS,
            format_args!("at most {MAX_REFS} names are fetched at once"),
            "ask for fewer",
        )?;
        let asked: Vec<Person> = self.refs.iter().filter_map(|it| it.parse().ok()).collect();
        let mut names = BTreeMap::new();
        for (short_ref, principals) in by_short_ref(cx)? {
            // A short ref that two people share gets no name, or one could be shown as the other.
            if let [only] = principals.as_slice()
                && asked
                    .iter()
                    .any(|person| person.is_ref_of(&only.principal_ref))
                && let Some(name) = people::name_of(cx, only)?
            {
                names.insert(short_ref, name);
            }
        }
        Ok(NameList {
            schema: "delegation.name_list/v1".into(),
            names,
        })
    }
}

fn by_short_ref(cx: &Cx) -> Result<BTreeMap<String, Vec<Principal>>> {
    let mut groups = BTreeMap::<String, Vec<Principal>>::new();
    for principal in cx.tx.all::<Principal>(Selection::All)? {
        let short_ref = text::short(&principal.principal_ref);
        groups.entry(short_ref).or_default().push(principal);
    }
    Ok(groups)
}
