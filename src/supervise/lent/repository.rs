//! A repository for a lent tool's own runs of git. It has the checkout's remotes, branches and commits, and none of its other settings or hooks.

use crate::{
    host::{self, Git, git_config},
    model::covers,
    supervise::sandbox::{Confined, Mount, Mounts},
};
use std::{fs, path::Path};

/// Where the tool's box has it.
pub const PLACE: &str = "/run/lent/git";
/// Where that box has the folder with the checkout's objects in it.
const OBJECTS: &str = "/run/lent/objects";
/// The keys that are kept.
const KEPT: [&str; 7] = [
    "remote.*.url",
    "remote.*.pushurl",
    "remote.*.fetch",
    "remote.*.gh-resolved",
    "remote.*.glab-resolved",
    "branch.*.remote",
    "branch.*.merge",
];

/// Makes it in `made`, for the checkout that has `folder`, and mounts it. Outside a checkout there is none.
pub fn add(
    confined: &Confined,
    folder: &Path,
    made: &Path,
    mounts: &mut Mounts,
) -> anyhow::Result<()> {
    let git = Git::new(confined.view());
    let question = [
        "rev-parse",
        "--path-format=absolute",
        "--git-common-dir",
        "--show-object-format",
    ];
    let Some(answer) = git.ask(folder, &question) else {
        return Ok(());
    };
    let Some((common, format)) = answer.trim_end().rsplit_once('\n') else {
        return Ok(());
    };
    let objects = Path::new(common).join("objects");
    let source = confined.plan.mounts.source_of(&objects);
    let Some((top, below)) = source.filter(|_| confined.plan.mounts.shows(&objects)) else {
        return Ok(());
    };
    let (head, refs) = head_and_refs(&git, folder);

    fs::create_dir_all(made.join("objects/info"))?;
    fs::create_dir(made.join("refs"))?;
    fs::write(made.join("HEAD"), head)?;
    fs::write(made.join("packed-refs"), refs)?;
    fs::write(
        made.join("config"),
        config(&git, folder, format == "sha256"),
    )?;
    let borrowed = Path::new(OBJECTS).join(below);
    fs::write(
        made.join("objects/info/alternates"),
        borrowed.as_os_str().as_encoded_bytes(),
    )?;
    if let Some(shallow) = confined.view().look_at(&Path::new(common).join("shallow"))
        && shallow.path.is_file()
    {
        fs::write(
            made.join("shallow"),
            host::read_text(&shallow.path).unwrap_or_default(),
        )?;
    }
    mounts.put(OBJECTS, Mount::ReadOnly(top.into()));
    mounts.put(PLACE, Mount::Writable(made.into()));
    Ok(())
}

fn head_and_refs(git: &Git, folder: &Path) -> (String, String) {
    let question = [
        "for-each-ref",
        "--format=%(objectname) %(refname)%(HEAD)",
        "refs/heads",
        "refs/remotes",
        "refs/tags",
    ];
    let (mut head, mut refs) = (None, String::new());
    for line in git.ask(folder, &question).unwrap_or_default().lines() {
        if let Some((_, name)) = line.strip_suffix('*').and_then(|line| line.split_once(' ')) {
            head = Some(format!("ref: {name}"));
        }
        refs.extend([line.trim_end_matches(['*', ' ']), "\n"]);
    }
    let head = head.or_else(|| git.ask(folder, &["rev-parse", "--verify", "HEAD"]));
    (head.unwrap_or("ref: refs/heads/main".into()), refs)
}

/// No protocol is allowed, so a remote is only a name: git cannot be made to reach it, or to run a helper for it.
fn config(git: &Git, folder: &Path, is_sha256: bool) -> String {
    // Without a version, git takes no notice of `bare`.
    let mut entries = vec![
        ("core.repositoryformatversion", "1"),
        ("core.bare", "true"),
        ("protocol.allow", "never"),
    ];
    if is_sha256 {
        entries.push(("extensions.objectformat", "sha256"));
    }
    let is_plain = |text: &str| !text.contains(|c: char| c.is_control() || c == '"' || c == '\\');
    let settings = git.settings(folder);
    for setting in &settings {
        let is_kept = KEPT.iter().any(|pattern| covers(pattern, &setting.key));
        if is_kept && is_plain(&setting.key) && is_plain(&setting.value) {
            entries.push((&setting.key, &setting.value));
        }
    }
    git_config::text(entries.into_iter().map(|(key, value)| (key, Some(value))))
}
