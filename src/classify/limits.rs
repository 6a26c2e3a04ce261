//! How much work one command line may take. What lies past a limit is reported as unexamined, and is never allowed.

use super::{effects::class, walk::Walker};
use crate::model::{Act, MAX_ACTS};

/// How deep syntax, wrappers and scripts may nest.
const MAX_DEPTH: usize = 200;
/// How many commands and words one line may take, with every turn of its loops.
pub const MAX_STEPS: usize = 50_000;
/// How many times the file system may be consulted.
const MAX_LOOKS: usize = 30_000;
/// Starting git takes about as long as this many looks at a file.
pub const LOOKS_PER_GIT_CALL: usize = 100;
/// How many folders the shell may be in at one point of the line.
pub const MAX_FOLDERS: usize = 64;
pub const MAX_LOOP_VALUES: usize = 1024;
/// How many words, and how many bytes in all, one word's braces may give.
pub const MAX_BRACE_WORDS: usize = 4096;
pub const MAX_BRACE_BYTES: usize = 4 << 20;
/// How many names a wildcard may match, at any level of its path.
pub const MAX_MATCHES: usize = 10_000;
/// This leaves room in the request for the graver act that guarding can add to each.
const ACTS_KEPT: usize = MAX_ACTS / 4;

impl Walker<'_> {
    /// Records that part of the line was not read. One such act speaks for the whole line.
    pub fn give_up(&mut self) {
        if self.gave_up {
            return;
        }
        self.gave_up = true;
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

    /// A line that spells out too many actions is refused, and can be split. One that gets them from a loop, braces
    /// or a wildcard keeps the gravest, so that a person can still be asked.
    pub fn trim_multiplied_acts(&mut self) {
        if self.acts.len() <= MAX_ACTS || !self.multiplied {
            return;
        }
        self.acts.retain(|act| !act.unexamined);
        self.acts
            .sort_by_key(|act| std::cmp::Reverse(class(&act.action)));
        self.acts.truncate(ACTS_KEPT);
        self.gave_up = false;
        self.give_up();
    }

    /// Runs `work` one level down, unless a limit has been reached.
    pub fn deeper(&mut self, work: impl FnOnce(&mut Self)) {
        self.steps += 1;
        if self.scope.lost_count {
            self.give_up();
        }
        if self.depth >= MAX_DEPTH || self.steps >= MAX_STEPS || self.acts.len() > MAX_ACTS {
            return self.give_up();
        }
        self.depth += 1;
        work(self);
        self.depth -= 1;
    }

    /// Charges for looks at the file system, and says whether they may be taken.
    #[must_use]
    pub fn may_look(&mut self, looks: usize) -> bool {
        self.looks = self.looks.saturating_add(looks);
        let within = self.looks <= MAX_LOOKS && self.acts.len() <= MAX_ACTS;
        if !within {
            self.give_up();
        }
        within
    }
}
