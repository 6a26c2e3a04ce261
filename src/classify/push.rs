//! Where a `git push` goes, and which refs it changes there.

use super::{
    expand::Word, git_config::GitConfig, limits::LOOKS_PER_GIT_CALL, paths::Target,
    push_options::PushOptions, walk::Walker,
};
use crate::model::PushedRef;
use std::{collections::BTreeSet, path::PathBuf};

/// Past this many, the refs of one push are reported as one that could not be told.
const MAX_REFS: usize = 64;

/// The repository as it will be when the push runs.
struct Repository {
    folder: PathBuf,
    config: GitConfig,
    /// None if no branch is checked out, or the line changes it.
    branch: Option<String>,
}

impl Walker<'_> {
    pub fn push(&mut self, words: &[Word]) {
        let options = PushOptions::parse(words);
        if options.has("receive-pack") || options.has("exec") {
            self.here("shell.unknown");
        }
        let repository = if options.is_doubtful {
            None
        } else {
            self.repository()
        };
        let remote = repository
            .as_ref()
            .and_then(|repository| self.remote(repository, options.remote()));
        let refs = self.pushed_refs(&options, repository.as_ref(), remote.as_deref());
        let mut urls = match (&repository, &remote) {
            (Some(repository), Some(remote)) => self.urls(repository, remote),
            _ => Vec::new(),
        };
        if urls.is_empty() {
            urls.push(Word::unknown());
        }
        if options.is_dry_run() {
            for url in &urls {
                self.in_each_folder("net.fetch", Target::named(url));
            }
            return;
        }
        for url in &urls {
            self.in_each_folder(
                "git.push",
                Target {
                    refs: refs.clone(),
                    ..Target::named(url)
                },
            );
        }
        if pushes_submodules(&options, repository.as_ref()) {
            self.in_each_folder("git.push", Target::unknown());
        }
        self.branch_changed |= options.has("set-upstream");
    }

    /// Where a bare `git push` would go. It is empty if that cannot be told.
    pub fn usual_remote_urls(&mut self) -> Vec<Word> {
        let Some(repository) = self.repository() else {
            return Vec::new();
        };
        let Some(remote) = self.remote(&repository, None) else {
            return Vec::new();
        };
        self.urls(&repository, &remote)
    }

    fn repository(&mut self) -> Option<Repository> {
        let [Some(folder)] = &self.scope.folders[..] else {
            return None;
        };
        let folder = folder.clone();
        if self.rewired || self.wrote_git_settings(&folder) || !self.may_look(LOOKS_PER_GIT_CALL) {
            return None;
        }
        let config = self.setting.machine.git_config(&folder);
        if self.branch_changed && config.matching("includeif.onbranch:*").next().is_some() {
            return None;
        }
        let branch = if self.branch_changed {
            None
        } else {
            self.setting.machine.branch(&folder)
        };
        Some(Repository {
            folder,
            config,
            branch,
        })
    }

    /// The remote's name or address.
    fn remote(
        &self,
        Repository { config, branch, .. }: &Repository,
        named: Option<&Word>,
    ) -> Option<String> {
        if let Some(named) = named {
            return (named.is_known() && !named.glob).then(|| named.text.clone());
        }
        if self.branch_changed {
            return only_remote(config);
        }
        let of_branch = |name| config.get(&format!("branch.{}.{name}", branch.as_ref()?));
        let configured = of_branch("pushremote")
            .or(config.get("remote.pushdefault"))
            .or(of_branch("remote"));
        Some(configured.unwrap_or("origin").to_owned())
    }

    fn urls(&self, repository: &Repository, remote: &str) -> Vec<Word> {
        self.setting
            .machine
            .push_urls(&repository.folder, remote)
            .iter()
            .map(|url| Word::plain(url))
            .collect()
    }

    fn pushed_refs(
        &mut self,
        options: &PushOptions,
        repository: Option<&Repository>,
        remote: Option<&str>,
    ) -> Vec<PushedRef> {
        let is_on = |key: &str| repository.is_some_and(|repository| repository.config.is_on(key));
        if options.has("mirror")
            || remote.is_some_and(|remote| is_on(&format!("remote.{remote}.mirror")))
        {
            return vec![PushedRef {
                force: true,
                delete: true,
                ..named("refs/*")
            }];
        }
        let known = repository.zip(remote);
        let mut refs = Vec::new();
        let mut refspecs = options.refspecs().iter();
        while let Some(refspec) = refspecs.next() {
            let refspec = match refspec.text == "tag" {
                true => refspecs.next().map_or_else(Word::unknown, |tag| {
                    tag.with(&format!("refs/tags/{}", tag.text))
                }),
                false => refspec.clone(),
            };
            refs.push(self.given_ref(&refspec, options.has("delete"), known));
        }
        if options.has("all") || options.has("branches") {
            refs.push(named("refs/heads/*"));
        }
        if refs.is_empty() && !options.has("tags") {
            refs = known.map_or_else(
                || vec![untold()],
                |(repository, remote)| self.default_refs(repository, remote),
            );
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
            let (force, delete) = (
                refs.iter().any(|it| it.force),
                refs.iter().any(|it| it.delete),
            );
            return vec![PushedRef {
                name: None,
                force,
                delete,
            }];
        }
        refs
    }

    /// A refspec on the command line. The settings can send one with no `:` to a ref of another name.
    fn given_ref(
        &mut self,
        refspec: &Word,
        deletes: bool,
        known: Option<(&Repository, &str)>,
    ) -> PushedRef {
        let pushed = self.spelled_ref(refspec, known.map(|(repository, _)| repository));
        if deletes || refspec.text.contains(':') || matches!(&*refspec.text, "HEAD" | "@") {
            return pushed;
        }
        let (Some((Repository { config, .. }, remote)), Some(name)) = (known, &pushed.name) else {
            return PushedRef {
                name: None,
                ..pushed
            };
        };
        let rules = config.all(&format!("remote.{remote}.push"));
        let by_rule = rules.into_iter().find_map(|rule| mapped(rule, name));
        let by_upstream = || upstream(config, name.strip_prefix("refs/heads/")?).map(named);
        match by_rule.or_else(by_upstream) {
            Some(mapped) => PushedRef {
                force: mapped.force || pushed.force,
                ..mapped
            },
            None => pushed,
        }
    }

    /// What `[+]SOURCE[:TARGET]` says by itself.
    fn spelled_ref(&mut self, refspec: &Word, repository: Option<&Repository>) -> PushedRef {
        let force = refspec.text.starts_with('+');
        let text = refspec.text.trim_start_matches('+');
        let (source, target) = text.rsplit_once(':').unwrap_or((text, text));
        let name = match target {
            _ if !refspec.is_known() => None,
            "" if source.is_empty() => Some("refs/heads/*".to_owned()),
            _ if target.starts_with("refs/") => Some(target.to_owned()),
            _ if refspec.glob => None,
            _ if target.starts_with("heads/") || target.starts_with("tags/") => {
                Some(format!("refs/{target}"))
            }
            _ if source.is_empty() || source == target => self.local_ref(target, repository),
            _ => {
                let is_tag = self
                    .local_ref(source, repository)
                    .is_some_and(|name| name.starts_with("refs/tags/"));
                Some(format!(
                    "refs/{}/{target}",
                    if is_tag { "tags" } else { "heads" }
                ))
            }
        };
        PushedRef {
            name: name.and_then(|name| name.parse().ok()),
            force,
            delete: source.is_empty() && text != ":",
        }
    }

    /// The full name of a branch or tag here. One that does not exist yet is a branch, unless the line makes a tag.
    fn local_ref(&mut self, name: &str, repository: Option<&Repository>) -> Option<String> {
        let repository = repository?;
        if matches!(name, "HEAD" | "@") {
            return Some(format!("refs/heads/{}", repository.branch.as_ref()?));
        }
        if name.contains("@{") || !self.may_look(LOOKS_PER_GIT_CALL) {
            return None;
        }
        let existing = self.setting.machine.full_ref(&repository.folder, name);
        existing.or_else(|| (!self.tagged).then(|| format!("refs/heads/{name}")))
    }

    /// What a push with no refspec changes.
    fn default_refs(&mut self, repository: &Repository, remote: &str) -> Vec<PushedRef> {
        let config = &repository.config;
        let rules = config.all(&format!("remote.{remote}.push"));
        if !rules.is_empty() {
            return rules
                .into_iter()
                .map(|rule| self.spelled_ref(&Word::plain(rule), Some(repository)))
                .collect();
        }
        let Some(branch) = &repository.branch else {
            return vec![untold()];
        };
        vec![match config.get("push.default").unwrap_or("simple") {
            "simple" | "current" => named(&format!("refs/heads/{branch}")),
            "matching" => named("refs/heads/*"),
            _ => upstream(config, branch).map_or_else(untold, named),
        }]
    }
}

pub fn untold() -> PushedRef {
    PushedRef {
        name: None,
        force: false,
        delete: false,
    }
}

fn named(name: &str) -> PushedRef {
    PushedRef {
        name: name.parse().ok(),
        ..untold()
    }
}

/// The ref that a branch tracks, if `push.default` sends it there.
fn upstream<'a>(config: &'a GitConfig, branch: &str) -> Option<&'a str> {
    let follows = matches!(config.get("push.default"), Some("upstream" | "tracking"));
    config
        .get(&format!("branch.{branch}.merge"))
        .filter(|_| follows)
}

/// Where a `remote.*.push` rule, such as `+refs/heads/*:refs/for/*`, sends a ref.
fn mapped(rule: &str, name: &str) -> Option<PushedRef> {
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

/// The remote that every branch pushes to, if the settings name no other.
fn only_remote(config: &GitConfig) -> Option<String> {
    let defined = config
        .matching("remote.*.*")
        .filter_map(|(key, _)| key.strip_prefix("remote.")?.rsplit_once('.'));
    let chosen = config
        .matching("branch.*remote")
        .chain(config.matching("remote.pushdefault"));
    let names: BTreeSet<_> = defined
        .map(|(name, _)| name)
        .chain(chosen.map(|(_, name)| &**name))
        .collect();
    names
        .first()
        .filter(|_| names.len() == 1)
        .map(|name| (*name).to_owned())
}

/// Submodules have remotes of their own.
fn pushes_submodules(options: &PushOptions, repository: Option<&Repository>) -> bool {
    let configured =
        repository.and_then(|repository| repository.config.get("push.recursesubmodules"));
    let mode = options
        .value("recurse-submodules")
        .map(|mode| &*mode.text)
        .or(configured);
    mode.is_some_and(|mode| !matches!(mode, "check" | "no" | "false"))
}
