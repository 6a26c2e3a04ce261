//! Looks under the folders that a request sweeps, for a file that is excluded. The decision itself sees no files.

use crate::{
    decide::exclusions::Excluder,
    host::{paths, view::View},
    model::{AbsolutePath, Act, Code, Result},
};
use std::path::Path;
use walkdir::WalkDir;

const MAX_FILES: usize = 500_000;

/// An act on the first excluded file that one of these acts would reach. One is enough to refuse the whole request.
pub fn first_excluded(acts: &[Act], excluder: &Excluder, view: &View) -> Result<Option<Act>> {
    let mut searched: Vec<&AbsolutePath> = Vec::new();
    for act in acts.iter().filter(|act| act.recursive) {
        let Some(folder) = &act.path else { continue };
        let is_done = searched.iter().any(|above| above.encloses(folder));
        if is_done
            || !view.shows(folder.as_path())
            || !act.paths().any(|name| excluder.needs_search(name))
        {
            continue;
        }
        searched.push(folder);
        if let Some(found) = search(act, folder, excluder)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Each file is tried under every name that the act has for `folder`.
fn search(act: &Act, folder: &AbsolutePath, excluder: &Excluder) -> Result<Option<Act>> {
    // What cannot be listed is passed over, as the command cannot list it either.
    for (count, entry) in WalkDir::new(&**folder).into_iter().flatten().enumerate() {
        if count == MAX_FILES {
            let cause = format!(
                "{folder} holds over {MAX_FILES} files, too many to search for excluded ones"
            );
            return Err(Code::Invalid.because(cause, "name a smaller folder"));
        }
        let below = entry.path().strip_prefix(&**folder).unwrap_or(entry.path());
        if act
            .paths()
            .any(|top| excluder.excludes_found(&joined(top, below)))
        {
            return Ok(Some(Act {
                path: moved_down(act.path.as_ref(), below)?,
                spelled: moved_down(act.spelled.as_ref(), below)?,
                in_main: moved_down(act.in_main.as_ref(), below)?,
                ..act.clone()
            }));
        }
    }
    Ok(None)
}

fn joined(top: &AbsolutePath, below: &Path) -> String {
    top.as_path().join(below).to_string_lossy().into_owned()
}

fn moved_down(top: Option<&AbsolutePath>, below: &Path) -> Result<Option<AbsolutePath>> {
    top.map(|top| paths::absolute(joined(top, below).as_ref()))
        .transpose()
}
