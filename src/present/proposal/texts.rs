//! The free text behind the digests in a proposal's terms.

use crate::{
    model::{Digest, RequestRecord},
    ops::proposals::ProposalView,
};

/// Text is shown only if it is what the digest, and so the signature, stands for.
pub fn signed_text<'a>(proposal: &'a ProposalView, digest: &Digest) -> &'a str {
    match proposal.texts.get(digest) {
        Some(text) if Digest::of(text) == *digest => text,
        _ => "(not kept)",
    }
}

/// A request's context values, each as `key=value`.
pub fn context(proposal: &ProposalView, request: &RequestRecord) -> Vec<String> {
    let values = request.context_sha256.iter();
    values
        .map(|(key, value)| format!("{key}={}", signed_text(proposal, value)))
        .collect()
}

/// A request's exact command. It is empty if there is none.
pub fn command<'a>(proposal: &'a ProposalView, request: &RequestRecord) -> &'a str {
    let digest = request.command_sha256.as_ref();
    digest.map_or("", |digest| signed_text(proposal, digest))
}
