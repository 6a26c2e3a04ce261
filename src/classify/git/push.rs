//! Where a `git push` goes. `refspecs.rs` finds what it changes there.

use super::{push_options::PushOptions, repository::Repository};
use crate::classify::{record::Target, shell::word::Word, walker::Walker};

impl Walker<'_> {
    /// Records a push toward each address of its remote. `words` follow `git push`.
    pub fn record_push(&mut self, words: &[Word]) {
        let options = PushOptions::parse(words);
        // These name a program, which git runs on this machine if the remote is a folder.
        if options.has("receive-pack") || options.has("exec") {
            self.record_action("shell.unknown");
        }
        let repository = if options.is_doubtful {
            None
        } else {
            self.repository()
        };
        let repository = repository.as_ref();
        let remote = repository.and_then(|repository| remote_of(&options, repository));
        let refs = self.pushed_refs(&options, repository, remote.as_deref());
        let mut urls = self.push_urls(repository, remote.as_deref());
        if urls.is_empty() {
            urls.push(Word::computed());
        }

        if options.is_dry_run() {
            for url in &urls {
                self.record_toward("net.fetch", Target::named(url));
            }
            return;
        }
        for url in &urls {
            let mut target = Target::named(url);
            target.refs.clone_from(&refs);
            target.has_push_options = has_push_options(&options, repository);
            self.record_toward("git.push", target);
        }
        // Submodules have remotes of their own.
        if pushes_submodules(&options, repository) {
            self.record_toward("git.push", Target::unknown());
        }
        self.changes.branch |= options.has("set-upstream");
    }

    /// Where a `git push` with no arguments would go. It is empty if that cannot be told.
    pub fn default_push_urls(&mut self) -> Vec<Word> {
        let repository = self.repository();
        let remote = repository.as_ref().and_then(Repository::default_remote);
        self.push_urls(repository.as_ref(), remote.as_deref())
    }

    fn push_urls(&self, repository: Option<&Repository>, remote: Option<&str>) -> Vec<Word> {
        let (Some(repository), Some(remote)) = (repository, remote) else {
            return Vec::new();
        };
        let urls = self.setting.machine.push_urls(&repository.folder, remote);
        urls.iter().map(|url| Word::literal(url)).collect()
    }
}

/// The remote's name or address, if that can be told.
fn remote_of(options: &PushOptions, repository: &Repository) -> Option<String> {
    match options.remote() {
        Some(named) if named.is_known() && !named.has_wildcard => Some(named.text.clone()),
        Some(_) => None,
        None => repository.default_remote(),
    }
}

fn has_push_options(options: &PushOptions, repository: Option<&Repository>) -> bool {
    let configured = repository.and_then(|repository| repository.config.get("push.pushoption"));
    options.has("push-option") || configured.is_some_and(|option| !option.is_empty())
}

fn pushes_submodules(options: &PushOptions, repository: Option<&Repository>) -> bool {
    let given = options.value("recurse-submodules").map(|mode| &*mode.text);
    let configured =
        repository.and_then(|repository| repository.config.get("push.recursesubmodules"));
    !matches!(given.or(configured), None | Some("check" | "no" | "false"))
}
