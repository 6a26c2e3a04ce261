//! Judges a push whose objects have arrived, and a fetch from one of the run's remotes.

use super::{
    judge::{self, Caller},
    state::Run,
};
use crate::{
    client::supervisor_socket::Ruling,
    host::paths,
    model::{Act, Code, Error, ObjectId, PushPreview, PushedRef, Result, text},
    ops::actions::{ActionRequest, GetBriefing},
    request::Purpose,
    supervise::{
        broker::Route,
        push_preview::{self, Source},
    },
};
use std::process::Command;

/// The most refs in one push. Each is in the request's entry, whose size is limited.
const MAX_REFS: usize = 500;

/// A push that is in the staging repository, and has not gone to the remote.
pub struct ArrivedPush<'a> {
    pub route: &'a Route,
    /// Each with its name. One with no `new` is a deletion, whatever its `delete` says.
    pub refs: Vec<PushedRef>,
    pub options: &'a [String],
    /// What the remote has already. All are in the repository.
    pub remote_tips: &'a [ObjectId],
    /// Makes a `git` for the staging repository, with no subcommand yet, that sees the pushed objects.
    pub git: &'a dyn Fn() -> Command,
}

/// Decides a push as one request, and waits while a person is asked. The caller finishes the permit's intent.
pub fn judge_push(run: &Run, caller: Caller, push: &ArrivedPush) -> Result<Ruling> {
    let refs = checked_refs(&push.refs)?;
    let mut request = ActionRequest {
        acts: acts_of(push, &refs)?,
        command: Some(command_of(push, &refs)),
        ..request_of(run)
    };
    judge::wait_for_renewal(run, caller);
    let ruling = judge::decide(run, caller, request.clone(), Purpose::begin(None))?;
    if !ruling.decision.wants_push_preview() {
        return Ok(ruling);
    }
    request.push_preview = Some(preview_of(run, caller, push, &refs)?);
    judge::decide(run, caller, request, Purpose::begin(None))
}

/// Decides a fetch. It is a read, so it spends nothing, and asks only if a policy says so. The caller finishes the permit's intent.
pub fn judge_fetch(run: &Run, caller: Caller, route: &Route) -> Result<Ruling> {
    let request = ActionRequest {
        acts: vec![act_toward("net.fetch", route)?],
        command: Some(format!("git fetch {}", text::quoted(&route.destination))),
        ..request_of(run)
    };
    judge::wait_for_renewal(run, caller);
    judge::decide(run, caller, request, Purpose::begin(None))
}

fn request_of(run: &Run) -> ActionRequest {
    ActionRequest {
        home: paths::caller_home(),
        account_home: paths::account_home(),
        supervisor: run.settings.lease.held.supervisor.clone(),
        ..ActionRequest::default()
    }
}

/// The refs in one order, so that the same push is the same request.
fn checked_refs(given: &[PushedRef]) -> Result<Vec<PushedRef>> {
    Code::Invalid.unless(
        (1..=MAX_REFS).contains(&given.len()),
        format_args!("a push changes 1 to {MAX_REFS} refs"),
        "push them in parts",
    )?;
    let mut refs = Vec::new();
    for pushed in given {
        let Some(name) = pushed.name.as_ref().filter(|name| !name.contains('*')) else {
            return Err(Code::Invalid.because("a pushed ref has no name", "name each ref"));
        };
        Code::Invalid.unless(
            pushed.has_ids(),
            format_args!("the remote has no {name} to delete"),
            "git fetch --prune",
        )?;
        let delete = pushed.new.is_none();
        refs.push(PushedRef {
            force: pushed.force && !delete,
            delete,
            ..pushed.clone()
        });
    }
    refs.sort();
    Ok(refs)
}

/// A deletion is a push too, so whatever refuses `git.push` refuses it.
fn acts_of(push: &ArrivedPush, refs: &[PushedRef]) -> Result<Vec<Act>> {
    let mut acts = Vec::new();
    let deleted: Vec<PushedRef> = refs.iter().filter(|it| it.delete).cloned().collect();
    if !deleted.is_empty() {
        acts.push(Act {
            refs: deleted,
            ..act_toward("remote.delete", push.route)?
        });
    }
    acts.push(Act {
        refs: refs.to_vec(),
        has_push_options: !push.options.is_empty(),
        ..act_toward("git.push", push.route)?
    });
    Ok(acts)
}

fn act_toward(action: &str, route: &Route) -> Result<Act> {
    Ok(Act {
        path: Some(route.checkout.clone()),
        destination: Some(route.destination.clone()),
        program: "git".parse().ok(),
        ..Act::new(action.parse().map_err(Error::damaged)?)
    })
}

/// The push as a command. An approval is bound to this text, and so to the options.
fn command_of(push: &ArrivedPush, refs: &[PushedRef]) -> String {
    let mut words = vec!["git".to_owned(), "push".to_owned()];
    for option in push.options {
        words.push("-o".to_owned());
        words.push(text::quoted(option).into_owned());
    }
    words.push(text::quoted(&push.route.destination).into_owned());
    for pushed in refs {
        let force = if pushed.force { "+" } else { "" };
        let new = pushed.new.as_deref().unwrap_or_default();
        let name = pushed.name.as_deref().unwrap_or_default();
        words.push(text::quoted(&format!("{force}{new:.12}:{name}")).into_owned());
    }
    words.join(" ")
}

fn preview_of(
    run: &Run,
    caller: Caller,
    push: &ArrivedPush,
    refs: &[PushedRef],
) -> Result<PushPreview> {
    let bearer = judge::current(run, caller);
    let briefing = run
        .desk()
        .as_bearer(bearer.as_ref(), |client| client.call(GetBriefing {}))?;
    let excluder = briefing.exclusions.compile(&paths::homes());

    let top = &push.route.checkout;
    let source = Source {
        git: push.git,
        remote_tips: push.remote_tips,
        is_excluded: &|path| excluder.of_path(&format!("{top}/{path}")).is_some(),
    };
    Ok(push_preview::of(&source, refs))
}
