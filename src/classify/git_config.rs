//! Git's settings: reading them, and telling which of them steer git.

use super::{effects::Call, expand::Word, walk::Walker};
use crate::model::covers;

/// Keys that make git run a program, load other settings, or reach another remote. Git ignores their letter case.
const STEERING_KEYS: &str = "core.hookspath core.fsmonitor core.sshcommand core.editor core.pager core.askpass \
    core.gitproxy core.alternaterefscommand core.worktree gpg.*program gpg.*command credential.*helper alias.* pager.* \
    sequence.editor diff.external diff.*.command diff.*.textconv filter.* merge.*.driver *tool.*.cmd *tool.*.path \
    browser.*.cmd browser.*.path man.*.cmd man.*.path interactive.difffilter init.templatedir hook.* tar.*.command \
    trailer.*.cmd trailer.*.command sendemail.*cmd sendemail.*smtpserver imap.tunnel submodule.*.update \
    gc.recentobjectshook uploadpack.packobjectshook protocol.*allow include*.path \
    remote.*.uploadpack remote.*.receivepack remote.*.vcs remote.*.url remote.*.pushurl url.*insteadof";

/// Sections that decide where a push goes and what it changes.
const PUSH_SECTIONS: [&str; 4] = ["remote", "branch", "push", "http"];

/// A repository's settings in the order that git reads them. Sections and names are in lower case.
#[derive(Default)]
pub struct GitConfig(pub Vec<(String, String)>);

impl GitConfig {
    pub fn all(&self, key: &str) -> Vec<&str> {
        self.0
            .iter()
            .filter(|(name, _)| name == key)
            .map(|(_, value)| &**value)
            .collect()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key)
            .is_some_and(|value| !["false", "no", "off", "0"].contains(&&*value.to_lowercase()))
    }

    pub fn matching<'a>(&'a self, pattern: &'a str) -> impl Iterator<Item = &'a (String, String)> {
        self.0.iter().filter(move |(key, _)| covers(pattern, key))
    }
}

impl Walker<'_> {
    /// A `git config` that changes something.
    pub fn set_git_config(&mut self, call: &Call) {
        let operands = match call.rest {
            [verb, rest @ ..] if matches!(&*verb.text, "set" | "unset") => rest,
            all => all,
        };
        // The last of several operands is a value. Any other may be the key, if an option took a value before it.
        let keys = match operands {
            [keys @ .., _value] if !keys.is_empty() => keys,
            all => all,
        };
        if keys.iter().any(steers_git) {
            self.here("agent.modify");
            self.rewired = true;
        } else if keys.iter().any(|key| !key.is_known()) {
            self.opaque();
            self.rewired = true;
        } else {
            self.here("git.write");
            self.rewired |= keys.iter().any(shapes_a_push);
        }
    }
}

fn steers_git(key: &Word) -> bool {
    let key = key.text.to_lowercase();
    STEERING_KEYS
        .split_whitespace()
        .any(|pattern| covers(pattern, &key))
}

fn shapes_a_push(key: &Word) -> bool {
    key.text
        .to_lowercase()
        .split('.')
        .next()
        .is_some_and(|section| PUSH_SECTIONS.contains(&section))
}
