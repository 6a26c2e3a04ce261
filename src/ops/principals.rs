//! The people: enrolling, listing and removing their keys.

use super::{Access, Cx, Operation, Paging, list, proposals::ProposalView};
use crate::{
    ledger::Selection,
    model::{
        Code, Principal, PrincipalRef, PublicKey, Result, Role, Scope, ShortText, Terms, Time,
        WorkspaceId,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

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

list!(Principals, "delegation.principal_list/v1", principals: PrincipalView);

impl Cx<'_, '_> {
    pub(super) fn principal_view(&self, principal: &Principal) -> Result<PrincipalView> {
        let Principal {
            principal_ref,
            public_key,
            role,
            scope,
            workspace_id,
            created,
            revoked_at,
            ..
        } = principal.clone();
        Ok(PrincipalView {
            schema: "delegation.principal/v1".into(),
            principal_ref,
            public_key,
            role,
            scope,
            workspace_id,
            label: self.tx.text(principal.label_sha256.as_ref(), None)?,
            created,
            removed_at: revoked_at,
        })
    }
}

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

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Add {
    pub public_key: PublicKey,
    #[serde(flatten)]
    pub enrolment: Enrolment,
}

impl Operation for Add {
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        let Enrolment {
            role,
            scope,
            workspace_id,
            label,
        } = self.enrolment;
        let role = role.unwrap_or(Role::Member);
        let scope = scope.unwrap_or(if role == Role::Admin {
            Scope::Org
        } else {
            Scope::Personal
        });
        let label_sha256 = cx.keep(label.as_ref())?;
        cx.propose(Terms::PrincipalAdd {
            public_key: self.public_key,
            role,
            scope,
            workspace_id,
            label_sha256,
        })
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Remove {
    /// Their ref, as `principal list` prints it
    pub principal_ref: PrincipalRef,
}

impl Operation for Remove {
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        let Self { principal_ref } = self;
        cx.find::<Principal>(&principal_ref, Code::UnknownPrincipal, |_| {
            Ok(cx.caller.owns(&principal_ref))
        })?;
        cx.propose(Terms::PrincipalRemove { principal_ref })
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Output = Principals;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Principals> {
        let pick = |row: Principal| {
            cx.caller
                .owns(&row.principal_ref)
                .then(|| cx.principal_view(&row))
                .transpose()
        };
        Ok(Principals::new(
            cx,
            cx.tx.page(Selection::All, &self.paging, pick)?,
        ))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Whoami {}

impl Operation for Whoami {
    type Output = PrincipalView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<PrincipalView> {
        cx.principal_view(&*cx.me()?)
    }
}
