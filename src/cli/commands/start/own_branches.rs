//! What `start --ref` stands for when no level is given.

use crate::{
    classify::Machine,
    host::{machine::ThisMachine, paths, view::View},
    model::{AbsolutePath, Code, DestinationPattern, Error, Level, Result},
    ops::mint::Mint,
};

/// Makes `--ref` alone a grant of local work and of pushes to those refs, at `origin` unless a destination is named.
/// That is an elevation, so the person sees all of it on a card, and types its phrase.
pub fn fill_in(mint: &mut Mint, assets: &[AbsolutePath]) -> Result<()> {
    if mint.refs.is_empty() || mint.level.is_some() {
        return Ok(());
    }
    mint.level = Some(Level::Full);
    mint.actions
        .push("git.push".parse().map_err(Error::damaged)?);
    if mint.destinations.is_empty() {
        mint.destinations = assets.first().map(origin_of).unwrap_or_default();
    }
    Code::Invalid.unless(
        !mint.destinations.is_empty(),
        "--ref needs a remote to push to, and the project has none named origin",
        "name it with --destination, such as github.com/acme/site",
    )
}

/// Where a push to `origin` goes. An address with a wildcard in it would name more than itself, so it is left out.
fn origin_of(asset: &AbsolutePath) -> Vec<DestinationPattern> {
    let urls = ThisMachine::new(&View::default()).push_urls(asset.as_path(), "origin");
    let plain = urls.iter().filter(|url| !url.contains('*'));
    plain
        .flat_map(|url| url.parse())
        .map(paths::followed)
        .collect()
}
