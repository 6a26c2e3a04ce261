//! A harness's plans and memory, which it writes in its own folder with its ordinary file tools.

use crate::{
    classify::steers_an_agent,
    host::harness::Harness,
    host::paths,
    model::{AbsolutePath, Act, Error, Result},
};
use std::{os::unix::fs::MetadataExt, path::Path};

/// Turns a write of a plan or a memory into bookkeeping, which no asset confines. Exclusions still see its path.
pub fn as_bookkeeping(harness: Harness, act: Act) -> Result<Act> {
    let writes_a_note =
        &*act.action == "fs.write" && act.path.as_ref().is_some_and(|path| is_note(harness, path));
    if !writes_a_note {
        return Ok(act);
    }
    Ok(Act {
        action: "shell.read".parse().map_err(Error::damaged)?,
        ..act
    })
}

/// `path` has its links followed, so a link among the notes cannot lead a write elsewhere.
fn is_note(harness: Harness, path: &AbsolutePath) -> bool {
    let Ok(folder) = harness
        .user_folder()
        .and_then(|folder| paths::resolve(&folder))
    else {
        return false;
    };
    let Some(inside) = path.strip_prefix(&format!("{folder}/")) else {
        return false;
    };
    let names: Vec<_> = inside.split('/').collect();
    let is_in_place = (harness.facts().is_note)(&names);
    let has_another_name = Path::new(&**path)
        .metadata()
        .is_ok_and(|file| file.nlink() > 1);
    is_in_place && inside.ends_with(".md") && !steers_an_agent(inside) && !has_another_name
}
