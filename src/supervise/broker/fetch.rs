//! Serves a fetch, in version 2 of git's protocol. The refs are the remote's own, and only the objects that are wanted are staged.

use super::{
    listing::Listing,
    packets::{self, Section},
    staging::Staging,
};
use crate::{host::file_with, model::ObjectId};
use anyhow::{Result, anyhow, bail};
use std::{
    collections::BTreeMap,
    io::Write,
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::Stdio,
};

/// Answers git's requests until it has no more.
pub fn serve(staging: &Staging, mut stream: &UnixStream) -> Result<()> {
    let format = format!("object-format={}", staging.git.route.object_format);
    stream.write_all(&packets::section([
        "version 2",
        "ls-refs",
        "fetch=shallow filter",
        &format,
    ])?)?;
    let mut listing = Listing::default();
    loop {
        let request = packets::read_section(stream)?;
        match request.lines.first().map(String::as_str) {
            None => return Ok(()),
            Some("command=ls-refs") => {
                listing = staging.list()?;
                stream.write_all(&packets::section(lines_of(&listing))?)?;
            }
            Some("command=fetch") => send_objects(staging, &listing, &request, stream)?,
            Some(_) => bail!("only ls-refs and fetch are offered"),
        }
    }
}

/// Git picks the refs that it asked for out of these.
fn lines_of(listing: &Listing) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, listed) in &listing.0 {
        let mut line = format!("{} {name}", listed.id);
        if let Some(target) = &listed.target {
            line += &format!(" symref-target:{target}");
        }
        if let Some(peeled) = &listed.peeled {
            line += &format!(" peeled:{peeled}");
        }
        lines.push(line);
    }
    lines
}

fn send_objects(
    staging: &Staging,
    listing: &Listing,
    request: &Section,
    stream: &UnixStream,
) -> Result<()> {
    if request
        .lines
        .iter()
        .any(|line| line.starts_with("deepen-not "))
    {
        bail!("--shallow-exclude does not work in a box; use --depth or --shallow-since");
    }
    let ids = request
        .lines
        .iter()
        .filter_map(|line| line.strip_prefix("want "))
        .map(|id| id.parse().map_err(|expected| anyhow!("want: {expected}")))
        .collect::<Result<Vec<ObjectId>>>()?;
    let names: BTreeMap<_, _> = listing
        .0
        .iter()
        .map(|(name, listed)| (&listed.id, name.as_str()))
        .collect();
    let wanted: Vec<_> = ids
        .iter()
        .map(|id| (names.get(id).copied().unwrap_or(id), id))
        .collect();
    staging.fill(&wanted)?;

    let mut upload = staging.git.local();
    upload
        .args(["upload-pack", "--stateless-rpc", "."])
        .env("GIT_PROTOCOL", "version=2")
        .stdin(file_with(&request.bytes)?)
        .stdout(OwnedFd::from(stream.try_clone()?))
        .stderr(Stdio::null());
    if !staging.git.wait_for(&mut upload)?.success() {
        bail!("the staging repository could not serve that fetch");
    }
    Ok(())
}
