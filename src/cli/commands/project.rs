//! `project`: signing a project's file, and what `start` takes from one that is signed.

use super::example::example;
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        minting::Minting,
        proposing,
    },
    host::{
        paths,
        project_file::{self, Found},
        terminal,
    },
    model::{AbsolutePath, Code, ProjectFile, Result, Span, Terms, text},
    ops::{
        projects::{ProposeFile, ShowSignedFile},
        proposals::ProposalView,
    },
    present::{Card, confinement},
};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Sign .delegation.toml as it is now, so that `start` uses it for you
    #[command(after_help = example!("delegation project approve"))]
    Approve {
        /// The folder that `start` is given [default: this repository, else this folder]
        #[arg(long, value_name = "DIR")]
        asset: Option<PathBuf>,
    },
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let Self::Approve { asset } = self;
        let asset = paths::asset(&asset.map_or_else(paths::this_checkout, Ok)?)?;
        let Some(found) = project_file::read(&asset)? else {
            let cause = format!("there is no {}", project_file::path_for(&asset).display());
            return Err(
                Code::Invalid.because(cause, "write one, with a line such as: publish = [3000]")
            );
        };
        if !invocation.output.quiet {
            terminal::say(card(&found));
        }
        if terminal::is_attended() && !invocation.output.quiet && !agrees()? {
            return Err(Code::Waiting.because("it was not signed", signing_command(&asset)));
        }
        let approved = sign(invocation, &found.terms)?;
        proposing::show_outcome(invocation, &approved)
    }
}

/// Adds the flags of the asset's file to a mint, if it is signed or a person signs it now. A lifetime that was typed stays.
pub fn add_signed_flags(
    invocation: &mut Invocation,
    asset: &AbsolutePath,
    minting: &mut Minting,
    was_ttl_typed: bool,
) {
    let file = match signed_file(invocation, asset) {
        Ok(Some(file)) => file,
        Ok(None) => return,
        Err(why) => {
            terminal::tell("notice", format!("the project's file is ignored: {why}"));
            return terminal::tell("next", why.hint);
        }
    };
    if let Some(seconds) = file.ttl_seconds
        && !was_ttl_typed
    {
        minting.ttl = Some(Span(seconds));
    }
    minting.operation.exclusions.extend(file.exclusions);
    if let Some(confinement) = &mut minting.operation.confinement {
        confinement.add(file.confinement);
    }
}

/// None if the asset has no file, and an error if it has one that is not to be used.
fn signed_file(invocation: &mut Invocation, asset: &AbsolutePath) -> Result<Option<ProjectFile>> {
    let Some(found) = project_file::read(asset)? else {
        return Ok(None);
    };
    let signed = invocation
        .client
        .call(ShowSignedFile {
            asset: asset.clone(),
        })?
        .file;
    if signed.as_ref() == Some(&found.terms) {
        if !found.missing.is_empty() {
            let missing = text::list(&found.missing);
            terminal::tell(
                "notice",
                format!("the box leaves out what does not exist: {missing}"),
            );
        }
        return Ok(Some(found.terms));
    }

    let path = project_file::path_for(asset);
    let cause = match signed {
        Some(_) => format!(
            "{}, or where one of its paths leads, has changed since you signed it",
            path.display()
        ),
        None => format!("you have not signed {}", path.display()),
    };
    if terminal::is_attended() && invocation.signer.path().exists() {
        terminal::say(card(&found).line("Asked", &cause));
        if agrees()? {
            sign(invocation, &found.terms)?;
            return Ok(Some(found.terms));
        }
    }
    Err(Code::Waiting.because(cause, signing_command(asset)))
}

fn card(found: &Found) -> Card {
    let path = project_file::path_for(&found.terms.asset);
    let title = Card::new(format!("The project's flags, from {}", path.display()));
    confinement::with_project_file(title, &found.terms)
        .list("Not found", &found.missing)
        .line(
            "Take care",
            "an agent, or anybody who commits to the project, could have written this file",
        )
}

fn agrees() -> Result<bool> {
    let answer = terminal::ask("Sign it? (y/N)")?;
    Ok(matches!(answer.to_lowercase().as_str(), "y" | "yes"))
}

/// Signs the terms that were shown, and no others that a server may have filed in their place.
fn sign(invocation: &mut Invocation, shown: &ProjectFile) -> Result<ProposalView> {
    let Invocation { client, signer, .. } = invocation;
    let expected = Terms::ProjectFile {
        principal_ref: signer.principal(client)?,
        file: Box::new(shown.clone()),
    };
    let proposal = client.call(ProposeFile {
        file: shown.clone(),
    })?;
    Code::PrincipalMismatch.unless(
        proposal.terms == expected,
        "what was filed is not this file, for this key's principal",
        "check that DELEGATION_TOKEN and the key are both yours",
    )?;
    signer.approve(client, &proposal, None)
}

fn signing_command(asset: &AbsolutePath) -> String {
    format!("delegation project approve --asset {}", text::quoted(asset))
}
