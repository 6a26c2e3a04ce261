//! Looks at each pushed commit by itself. What one adds and the next removes is published all the same.

use super::{
    git::{Git, PLAIN_DIFF, Unreadable},
    warnings::Warnings,
};
use crate::model::ObjectId;

const MAX_NAMES_BYTES: usize = 2 << 20;
const MAX_PATCH_BYTES: usize = 8 << 20;

/// Warns of the paths that the commits touch, and of the secrets that they add.
pub fn commits(git: &Git, ids: &[ObjectId], warnings: &mut Warnings) -> Result<(), Unreadable> {
    if ids.is_empty() {
        return Ok(());
    }
    let input: String = ids.iter().map(|id| format!("{id}\n")).collect();
    let each_commit = |options: &[&str], max_bytes| {
        // With `-c`, a merge shows what it has that none of its parents has.
        let command = ["diff-tree", "--stdin", "--root", "-c"];
        let arguments = [&command[..], &PLAIN_DIFF, options].concat();
        git.read(&arguments, &input, max_bytes)
    };

    let names = each_commit(&["--no-commit-id", "--name-only", "-z"], MAX_NAMES_BYTES)?;
    for path in names.text.split_terminator('\0') {
        warnings.note_path(path);
    }
    if names.is_cut {
        warnings.note_unexamined("some paths, since there are too many");
    }

    let patches = each_commit(&["-p", "-U0", "--text"], MAX_PATCH_BYTES)?;
    note_added_lines(&patches.text, warnings);
    if patches.is_cut {
        let limit = MAX_PATCH_BYTES >> 20;
        warnings.note_unexamined(&format!("the changes past the first {limit} MiB"));
    }
    Ok(())
}

/// Every line of a file stands behind a sign, so none can pass for a commit's id or a header.
pub(super) fn note_added_lines(patches: &str, warnings: &mut Warnings) {
    let mut commit = "";
    let mut path = "";
    // In a hunk, the signs before an added line: one `+` for each parent.
    let mut added_signs: Option<String> = None;
    for line in patches.split('\n') {
        if line.starts_with("diff --") {
            added_signs = None;
        } else if line.starts_with("@@") {
            let parents = line.bytes().take_while(|byte| *byte == b'@').count() - 1;
            added_signs = Some("+".repeat(parents));
        } else if let Some(added) = added_signs.as_ref().and_then(|it| line.strip_prefix(it)) {
            warnings.note_text(added, || format!("{commit:.9} {path}"));
        } else if line.starts_with("Binary files ") {
            warnings.note_unexamined(&format!("a binary file that the merge {commit:.9} changes"));
        } else if added_signs.is_none()
            && let Some(name) = line.strip_prefix("+++ ")
        {
            path = name.strip_prefix("b/").unwrap_or(name).trim_end();
        } else if line.parse::<ObjectId>().is_ok() {
            commit = line;
        }
    }
}
