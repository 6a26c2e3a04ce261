//! Which refs a `git push` changes at its remote, and whether it may force or delete them.
//!
//! A repository or a remote that is None cannot be told. A ref whose name depends on one has none.

use super::{push_options::PushOptions, repository::Repository};
use crate::{
    classify::{
        record::UNKNOWN_REF,
        shell::word::Word,
        walker::{Walker, limits::LOOKS_PER_GIT_CALL},
    },
    model::PushedRef,
};

/// Past this many, the refs of one push are reported as one that could not be told.
const MAX_REFS: usize = 64;

impl Walker<'_> {
    /// The refs that a push changes.
    pub fn pushed_refs(
        &mut self,
        options: &PushOptions,
        repository: Option<&Repository>,
        remote: Option<&str>,
    ) -> Vec<PushedRef> {
        let is_on = |key: &str| repository.is_some_and(|repository| repository.config.is_on(key));
        let is_mirror = remote.is_some_and(|remote| is_on(&format!("remote.{remote}.mirror")));
        if options.has("mirror") || is_mirror {
            return vec![PushedRef {
                force: true,
                delete: true,
                ..named("refs/*")
            }];
        }

        let route = repository.zip(remote);
        let mut refs = Vec::new();
        for refspec in options.refspecs() {
            refs.push(self.ref_of_argument(&refspec, options.has("delete"), route));
        }
        if options.has("all") || options.has("branches") {
            refs.push(named("refs/heads/*"));
        }
        if refs.is_empty() && !options.has("tags") {
            refs = match route {
                Some((repository, remote)) => self.default_refs(repository, remote),
                None => vec![UNKNOWN_REF],
            };
        }
        if options.has("tags") || options.has("follow-tags") || is_on("push.followtags") {
            refs.push(named("refs/tags/*"));
        }

        for pushed in &mut refs {
            let is_one_ref = pushed.name.as_ref().is_some_and(|name| !name.contains('*'));
            pushed.force |= options.has("force") || options.has("force-with-lease");
            pushed.delete |= options.has("delete") || (options.has("prune") && !is_one_ref);
        }
        if refs.len() > MAX_REFS {
            return vec![as_one_unknown_ref(&refs)];
        }
        refs
    }

    /// A refspec on the command line. The settings can send one with no `:` to a ref of another
    /// name.
    fn ref_of_argument(
        &mut self,
        refspec: &Word,
        deletes: bool,
        route: Option<(&Repository, &str)>,
    ) -> PushedRef {
        let mut pushed = self.ref_of_refspec(refspec, route.map(|(repository, _)| repository));
        if deletes || refspec.text.contains(':') || is_head(&refspec.text) {
            return pushed;
        }
        let (Some((repository, remote)), Some(name)) = (route, &pushed.name) else {
            pushed.name = None;
            return pushed;
        };
        match redirected_by_settings(name, repository, remote) {
            Some(mut redirected) => {
                redirected.force |= pushed.force;
                redirected
            }
            None => pushed,
        }
    }

    /// What `[+]SOURCE[:TARGET]` says by itself.
    fn ref_of_refspec(&mut self, refspec: &Word, repository: Option<&Repository>) -> PushedRef {
        let text = refspec.text.trim_start_matches('+');
        let (source, target) = text.rsplit_once(':').unwrap_or((text, text));
        let name = if !refspec.is_known() {
            None
        } else if source.is_empty() && target.is_empty() {
            // A lone `:` pushes every branch that both sides have.
            Some("refs/heads/*".to_owned())
        } else if target.starts_with("refs/") {
            Some(target.to_owned())
        } else if refspec.has_wildcard {
            None
        } else {
            self.full_name_of_target(source, target, repository)
        };
        PushedRef {
            name: name.and_then(|name| name.parse().ok()),
            force: refspec.text.starts_with('+'),
            delete: source.is_empty() && text != ":",
            ..UNKNOWN_REF
        }
    }

    /// A target with a short name is a tag if its source is one, and else a branch.
    fn full_name_of_target(
        &mut self,
        source: &str,
        target: &str,
        repository: Option<&Repository>,
    ) -> Option<String> {
        if target.starts_with("heads/") || target.starts_with("tags/") {
            return Some(format!("refs/{target}"));
        }
        if source.is_empty() || source == target {
            return self.full_local_name(target, repository);
        }
        match self.full_local_name(source, repository) {
            Some(source) if source.starts_with("refs/tags/") => Some(format!("refs/tags/{target}")),
            _ => Some(format!("refs/heads/{target}")),
        }
    }

    /// The full name of a branch or tag in this repository.
    fn full_local_name(&mut self, name: &str, repository: Option<&Repository>) -> Option<String> {
        let repository = repository?;
        if is_head(name) {
            return Some(format!("refs/heads/{}", repository.branch.as_ref()?));
        }
        if name.contains("@{") || !self.charge_for_looks(LOOKS_PER_GIT_CALL) {
            return None;
        }
        match self.setting.machine.full_ref(&repository.folder, name) {
            Some(existing) => Some(existing),
            // One that does not exist yet is a branch, unless the line makes a tag.
            None if self.changes.tags => None,
            None => Some(format!("refs/heads/{name}")),
        }
    }

    /// What a push with no refspec changes.
    fn default_refs(&mut self, repository: &Repository, remote: &str) -> Vec<PushedRef> {
        let mut refs = Vec::new();
        for rule in repository.push_rules(remote) {
            refs.push(self.ref_of_refspec(&Word::literal(rule), Some(repository)));
        }
        if refs.is_empty() {
            refs.push(ref_by_push_default(repository));
        }
        refs
    }
}

fn ref_by_push_default(repository: &Repository) -> PushedRef {
    let Some(branch) = &repository.branch else {
        return UNKNOWN_REF;
    };
    match repository.config.get("push.default").unwrap_or("simple") {
        "simple" | "current" => named(&format!("refs/heads/{branch}")),
        "matching" => named("refs/heads/*"),
        _ => repository
            .upstream_for_push(branch)
            .map_or(UNKNOWN_REF, named),
    }
}

/// Where the remote's push rules, or else the branch's upstream, send a local ref.
fn redirected_by_settings(name: &str, repository: &Repository, remote: &str) -> Option<PushedRef> {
    for rule in repository.push_rules(remote) {
        if let Some(redirected) = apply_push_rule(rule, name) {
            return Some(redirected);
        }
    }
    let branch = name.strip_prefix("refs/heads/")?;
    repository.upstream_for_push(branch).map(named)
}

/// Where a rule such as `+refs/heads/*:refs/for/*` sends a ref. None if it does not match the ref.
fn apply_push_rule(rule: &str, name: &str) -> Option<PushedRef> {
    let (source, target) = rule.trim_start_matches('+').split_once(':')?;
    let target = match source.split_once('*') {
        Some((before, after)) => {
            target.replace('*', name.strip_prefix(before)?.strip_suffix(after)?)
        }
        None if source == name => target.to_owned(),
        None => return None,
    };
    Some(PushedRef {
        force: rule.starts_with('+'),
        ..named(&target)
    })
}

fn as_one_unknown_ref(refs: &[PushedRef]) -> PushedRef {
    PushedRef {
        force: refs.iter().any(|pushed| pushed.force),
        delete: refs.iter().any(|pushed| pushed.delete),
        ..UNKNOWN_REF
    }
}

fn named(name: &str) -> PushedRef {
    PushedRef {
        name: name.parse().ok(),
        ..UNKNOWN_REF
    }
}

fn is_head(name: &str) -> bool {
    matches!(name, "HEAD" | "@")
}
