//! How much work one line may take. What lies past a limit is reported as unexamined, and no grant
//! allows that without a person's approval.

use super::state::Walker;
use crate::{
    classify::record::class_of,
    model::{Act, MAX_ACTS},
};
use std::cmp::Reverse;

/// How deep syntax, wrappers and scripts may nest.
const MAX_DEPTH: usize = 200;
/// How many commands and words one line may take, with every turn of its loops.
const MAX_STEPS: usize = 50_000;
/// How many times the file system may be consulted.
const MAX_LOOKS: usize = 30_000;
/// Starting git takes about as long as this many looks at a file.
pub const LOOKS_PER_GIT_CALL: usize = 100;
/// How many values of a `for` loop are followed.
pub const MAX_LOOP_VALUES: usize = 1024;
/// Past this many turns of nested loops in all, a range of numbers is not listed.
pub const MAX_NESTED_TURNS: usize = 4096;
/// How many words one word's braces may give.
pub const MAX_BRACE_WORDS: usize = 4096;
/// How many bytes one word's braces may give in all.
pub const MAX_BRACE_BYTES: usize = 4 << 20;
/// How many names a wildcard may match, at any level of its path.
pub const MAX_MATCHES: usize = 10_000;
/// This leaves room in the request for the graver act that guarding can add to each.
const ACTS_KEPT: usize = MAX_ACTS / 4;

impl Walker<'_> {
    /// Records that part of the line was not read. One such act is enough for the whole line.
    pub fn give_up(&mut self) {
        if self.work.gave_up {
            return;
        }
        self.work.gave_up = true;
        let Ok(action) = "shell.unknown".parse() else {
            return;
        };
        let act = Act {
            unexamined: true,
            ..Act::new(action)
        };
        // With no path, the act says that the working directory itself cannot be named.
        let located = self.locate(act.clone(), self.setting.cwd);
        self.acts.push(located.unwrap_or(act));
    }

    /// A line that spells out too many actions is refused, and can be split. One that gets them
    /// from a loop, braces or a wildcard keeps the gravest, so that a person can still be asked.
    pub fn trim_multiplied_acts(&mut self) {
        if self.acts.len() <= MAX_ACTS || !self.work.multiplied {
            return;
        }
        self.acts.retain(|act| !act.unexamined);
        self.acts.sort_by_key(|act| Reverse(class_of(&act.action)));
        self.acts.truncate(ACTS_KEPT);
        self.work.gave_up = false;
        self.give_up();
    }

    /// Does `walk` one level down, unless a limit has been reached. All recursion passes here.
    pub fn descend(&mut self, walk: impl FnOnce(&mut Self)) {
        self.work.steps += 1;
        if self.scope.has_too_many_folders {
            self.give_up();
        }
        if self.work.depth >= MAX_DEPTH || self.is_out_of_steps() || self.acts.len() > MAX_ACTS {
            return self.give_up();
        }
        self.work.depth += 1;
        walk(self);
        self.work.depth -= 1;
    }

    /// Charges for work that is cheap for each item, such as a byte parsed or a word listed.
    pub fn charge_for_items(&mut self, items: usize) {
        const ITEMS_PER_STEP: usize = 16;
        self.work.steps = self.work.steps.saturating_add(items / ITEMS_PER_STEP);
    }

    /// Whether the line has taken all the steps that it may.
    pub fn is_out_of_steps(&self) -> bool {
        self.work.steps >= MAX_STEPS
    }

    /// Charges for looks at the file system, and says whether they may be taken. If they may not,
    /// the line has been marked as unexamined.
    #[must_use]
    pub fn charge_for_looks(&mut self, looks: usize) -> bool {
        self.work.looks = self.work.looks.saturating_add(looks);
        let is_within_limits = self.work.looks <= MAX_LOOKS && self.acts.len() <= MAX_ACTS;
        if !is_within_limits {
            self.give_up();
        }
        is_within_limits
    }
}
