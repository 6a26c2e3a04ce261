//! The people: enrolling, listing and removing their keys.

use super::{
    Access, Operation, Paging,
    callers::{Enrolled, Viewer},
    context::Cx,
    filing,
    lists::list,
    proposals::ProposalView,
    visibility::check_owns_principal,
};
use crate::{
    ledger::Selection,
    model::{
        Principal, PrincipalRef, PublicKey, Result, Role, Scope, ShortText, Terms, Time,
        WorkspaceId,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A person, with their key and how far they may delegate.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PrincipalView {
    pub schema: String,
    pub principal_ref: PrincipalRef,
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
            label: cx.tx.text(principal.label_sha256.as_ref(), None)?,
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
    /// An admin also approves principals, org-owned agents and the org's policy [default: member]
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
            Role::Member => Scope::Personal,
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
    /// Their ref, as `principal list` prints it
    pub principal_ref: PrincipalRef,
}

impl Operation for Remove {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let principal_ref = self.principal_ref;
        check_owns_principal(cx, &viewer, &principal_ref)?;
        filing::propose(cx, &viewer, Terms::PrincipalRemove { principal_ref })
    }
}

// Lists the principals whose records the caller owns.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Principals;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Principals> {
        let page = cx
            .tx
            .page(Selection::All, &self.paging, |principal: Principal| {
                if !viewer.owns(&principal.principal_ref) {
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
