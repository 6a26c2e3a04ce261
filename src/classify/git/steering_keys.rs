//! `git config`: which keys steer git, and which change a later push.

use crate::classify::{
    rules::call::Call, shell::word::Word, walker::Walker, word_lists::is_listed,
};

/// Keys that make git run a program, load other settings, or reach another remote. Git ignores
/// their letter case.
const STEERING_KEYS: &str = "core.hookspath core.fsmonitor core.sshcommand core.editor core.pager \
    core.askpass core.gitproxy core.alternaterefscommand core.worktree gpg.*program gpg.*command \
    credential.*helper alias.* pager.* sequence.editor diff.external diff.*.command \
    diff.*.textconv filter.* merge.*.driver *tool.*.cmd *tool.*.path browser.*.cmd browser.*.path \
    man.*.cmd man.*.path interactive.difffilter init.templatedir hook.* tar.*.command \
    trailer.*.cmd trailer.*.command sendemail.*cmd sendemail.*smtpserver imap.tunnel \
    submodule.*.update gc.recentobjectshook uploadpack.packobjectshook protocol.*allow \
    include*.path remote.*.uploadpack remote.*.receivepack remote.*.vcs remote.*.url \
    remote.*.pushurl url.*insteadof";

/// Sections that decide where a push goes and what it changes.
const PUSH_SECTIONS: [&str; 4] = ["remote", "branch", "push", "http"];

impl Walker<'_> {
    /// Records a `git config` that changes something.
    pub fn record_config_change(&mut self, call: &Call) {
        let keys = possible_keys(call.rest);
        if keys.iter().any(steers_git) {
            self.record_action("agent.modify");
            self.changes.push_destination = true;
        } else if keys.iter().any(|key| !key.is_known()) {
            self.record_unknown_code();
            self.changes.push_destination = true;
        } else {
            self.record_action("git.write");
            self.changes.push_destination |= keys.iter().any(shapes_a_push);
        }
    }
}

/// The last of several operands is a value. Any other may be the key, since an option that the
/// table lacks may have a value before it.
fn possible_keys(operands: &[Word]) -> &[Word] {
    let operands = match operands {
        [subcommand, rest @ ..] if matches!(&*subcommand.text, "set" | "unset") => rest,
        all => all,
    };
    match operands {
        [keys @ .., _value] if !keys.is_empty() => keys,
        all => all,
    }
}

fn steers_git(key: &Word) -> bool {
    is_listed(STEERING_KEYS, &key.text.to_lowercase())
}

fn shapes_a_push(key: &Word) -> bool {
    let section = key.text.split('.').next().unwrap_or_default();
    PUSH_SECTIONS.contains(&&*section.to_lowercase())
}
