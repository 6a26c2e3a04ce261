//! A project's file: proposing it, and finding the one that a principal has signed.

use super::{
    Access, Operation, Paging, callers::Enrolled, context::Cx, filing, proposals::ProposalView,
    visibility::sees_proposal,
};
use crate::{
    ledger::Selection,
    model::{AbsolutePath, ProjectFile, Proposal, ProposalStatus, Result, Terms},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Proposes that `start` uses a project's file for the caller's principal.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ProposeFile {
    pub file: ProjectFile,
}

impl Operation for ProposeFile {
    type Caller = Enrolled;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, Enrolled { viewer, principal }: Enrolled) -> Result<ProposalView> {
        let terms = Terms::ProjectFile {
            principal_ref: principal.principal_ref.clone(),
            file: Box::new(self.file),
        };
        filing::propose(cx, &viewer, terms)
    }
}

/// Asks for the project's file that the caller's principal has signed for an asset.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowSignedFile {
    pub asset: AbsolutePath,
}

/// Of the files that were signed for an asset, the one that was proposed last.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SignedFile {
    pub schema: String,
    pub file: Option<ProjectFile>,
}

impl Operation for ShowSignedFile {
    type Caller = Enrolled;
    type Output = SignedFile;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, Enrolled { viewer, principal }: Enrolled) -> Result<SignedFile> {
        let theirs = Selection::With("subject_id", &principal.principal_ref);
        let mut newest = cx
            .tx
            .page(theirs, &Paging::newest(1), |proposal: Proposal| {
                if let Terms::ProjectFile { file, .. } = &proposal.terms
                    && file.asset == self.asset
                    && proposal.status == ProposalStatus::Approved
                    && sees_proposal(cx, &viewer, &proposal)?
                {
                    return Ok(Some((**file).clone()));
                }
                Ok(None)
            })?;
        Ok(SignedFile {
            schema: "delegation.project_file/v1".into(),
            file: newest.items.pop(),
        })
    }
}
