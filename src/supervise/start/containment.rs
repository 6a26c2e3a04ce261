//! Marks each act whose effect can be taken back, or that a box holds. Only the supervisor can know that, so only its word counts.

use super::state::Run;
use crate::{
    decide::containment::claims_a_box,
    model::{Act, Class, Containment, builtin},
    ops::actions::ActionRequest,
};

/// Marks the unknown programs, connections and pushes that were found in a shell line which runs in a box.
/// A declared action is the caller's own word, and what could not be examined always asks, so neither is marked.
pub fn mark_boxed(request: &mut ActionRequest) {
    for act in &mut request.acts {
        if act.unexamined || request.action.as_ref() == Some(&act.action) {
            continue;
        }
        act.contained = match &*act.action {
            "shell.unknown" => Some(Containment::Box),
            "net.fetch" | "net.send" | "git.push" => Some(Containment::Door),
            "remote.delete" if !act.refs.is_empty() => Some(Containment::Door),
            _ => None,
        };
    }
}

/// Marks what a lent tool would do beyond the box. Its stand-in has that judged, and no other program there has its credential.
pub fn mark_lent(run: &Run, request: &mut ActionRequest) {
    for act in &mut request.acts {
        if act.unexamined || request.action.as_ref() == Some(&act.action) {
            continue;
        }
        let Some((loan, _)) = act.program.as_ref().and_then(|name| run.loan(name)) else {
            continue;
        };
        let is_left_to_the_stand_in = match loan.tool.only {
            // Its other subcommands run in the box, like any program.
            Some(_) => &*act.action == "package.publish",
            None => matches!(class_of(act), Some(Class::Outward | Class::Unknown)),
        };
        if is_left_to_the_stand_in {
            act.contained = Some(Containment::Door);
        }
    }
}

/// Marks the acts, after a snapshot if one of them could destroy something.
/// Returns why a destructive act cannot be undone, if there is such an act.
pub fn mark(run: &Run, acts: &mut [Act]) -> Option<String> {
    for act in acts.iter_mut().filter(|act| !claims_a_box(act)) {
        act.contained = is_own_file(run, act).then_some(Containment::OwnFiles);
    }
    let may_destroy = |act: &Act| match class_of(act) {
        // In a box, a link in a private folder may lead into the asset, and is not seen from here.
        Some(Class::Destructive) => act.contained.is_none() || run.settings.confined.is_some(),
        Some(Class::Unknown) | None => true,
        Some(_) => false,
    };
    if !acts.iter().any(may_destroy) {
        return None;
    }

    let mut snapshots = run.snapshots();
    snapshots.take();
    let mut obstacle = None;
    for act in acts
        .iter_mut()
        .filter(|act| class_of(act) == Some(Class::Destructive) && act.contained.is_none())
    {
        match snapshots.covers(act) {
            Ok(()) => act.contained = Some(Containment::Snapshot),
            Err(why) => obstacle = obstacle.or(Some(why)),
        }
    }
    obstacle
}

fn is_own_file(run: &Run, act: &Act) -> bool {
    match &run.settings.confined {
        Some(confined) => {
            act.path.is_some() && act.paths().all(|path| confined.is_private(path.as_path()))
        }
        None => run.own_files.include(act),
    }
}

/// None for an action that is not built in, such as an MCP tool's.
fn class_of(act: &Act) -> Option<Class> {
    builtin(&act.action).map(|known| known.class)
}
