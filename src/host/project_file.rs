//! Reading a project's file. An agent may have written it, or put anything in its place.

use super::{box_path, paths, reading, toml_text};
use crate::model::{
    AbsolutePath, Code, Confinement, Digest, Exclusion, Explain, HostPattern, PROJECT_FILE,
    ProjectFile, Result, Span, ToolName, VariableName,
};
use serde::Deserialize;
use std::{
    collections::BTreeSet,
    num::NonZeroU16,
    path::{Path, PathBuf},
};

const MAX_BYTES: u64 = 64 << 10;

/// The file as it is written. Each key is a flag of `start`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    allow_host: BTreeSet<HostPattern>,
    publish: BTreeSet<NonZeroU16>,
    read: Vec<PathBuf>,
    write: Vec<PathBuf>,
    env: BTreeSet<VariableName>,
    lend: BTreeSet<ToolName>,
    exclude: BTreeSet<Exclusion>,
    ttl: Option<Span>,
}

/// What a project's file means on this machine.
pub struct Found {
    pub terms: ProjectFile,
    /// The paths that it names and that do not exist here. They are not among the terms.
    pub missing: Vec<String>,
}

/// Where the file for an asset is: at the top of its checkout, or else in the asset itself.
pub fn path_for(asset: &AbsolutePath) -> PathBuf {
    let asset = asset.as_path();
    let top = paths::checkout(asset).filter(|top| Some(*top) != paths::user_home().as_deref());
    top.unwrap_or(asset).join(PROJECT_FILE)
}

/// The file for an asset, if there is one.
pub fn read(asset: &AbsolutePath) -> Result<Option<Found>> {
    let path = path_for(asset);
    if !reading::is_present(&path) {
        return Ok(None);
    }
    let text = read_plain_file(&path).explain(
        Code::Invalid,
        format_args!("cannot read {}", path.display()),
        "make it a plain UTF-8 file of at most 64 KiB, and not a link",
    )?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let written: Written = toml_text::parse(&text, path.display(), None)?;

    let top = path.parent().unwrap_or(&path);
    let mut missing = Vec::new();
    let confinement = Confinement {
        usual_hosts: BTreeSet::new(),
        remotes: BTreeSet::new(),
        hosts: written.allow_host,
        publish: written.publish,
        read: resolve_all(&written.read, "read", top, &mut missing)?,
        write: resolve_all(&written.write, "write", top, &mut missing)?,
        env: written.env,
        lend: written.lend,
    };
    let terms = ProjectFile {
        asset: asset.clone(),
        contents_sha256: Digest::of(&text),
        confinement,
        exclusions: written.exclude,
        ttl_seconds: written.ttl.map(|ttl| ttl.0),
    };
    Ok(Some(Found { terms, missing }))
}

fn read_plain_file(path: &Path) -> anyhow::Result<String> {
    let bytes = reading::read_at_most(reading::open_plain(path)?, MAX_BYTES)?;
    Ok(String::from_utf8(bytes)?)
}

fn resolve_all(
    named: &[PathBuf],
    key: &str,
    top: &Path,
    missing: &mut Vec<String>,
) -> Result<BTreeSet<AbsolutePath>> {
    let mut real = BTreeSet::new();
    for written in named {
        let path = match (written.strip_prefix("~"), paths::user_home()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => top.join(written),
        };
        if path.exists() {
            real.insert(box_path::resolve(
                &path,
                &format!("`{key}` in {PROJECT_FILE}"),
            )?);
        } else {
            missing.push(written.display().to_string());
        }
    }
    Ok(real)
}
