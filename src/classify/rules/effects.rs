//! Carrying out the effects of a rule, which stand after its `=>`.

use super::{call::Call, table::Rule};
use crate::classify::{record::Reach, walker::Walker};

/// One effect. An action has a dot in its name, and a verb has none.
pub enum Effect<'a> {
    /// `git.write`
    InFolder { action: &'a str },
    /// `fs.read:all` or `fs.read*:all`
    OnFiles {
        action: &'a str,
        selector: &'a str,
        reach: Reach,
    },
    /// `net.send@first`
    Toward { action: &'a str, selector: &'a str },
    /// `run` or `shell:-c`
    Verb { verb: &'a str, selector: &'a str },
}

impl<'a> Effect<'a> {
    /// The effects of a rule, in order.
    pub fn all_of(rule: &Rule) -> impl Iterator<Item = Self> {
        rule.effects.split(' ').map(Self::parse)
    }

    fn parse(text: &'a str) -> Self {
        if let Some((action, selector)) = text.split_once('@') {
            return Self::Toward { action, selector };
        }
        let (name, selector) = match text.split_once(':') {
            Some((name, selector)) => (name, Some(selector)),
            None => (text, None),
        };
        let (name, reach) = match name.strip_suffix('*') {
            Some(name) => (name, Reach::Recursive),
            None => (name, Reach::Itself),
        };
        if !name.contains('.') {
            return Self::Verb {
                verb: name,
                selector: selector.unwrap_or("all"),
            };
        }
        match selector {
            Some(selector) => Self::OnFiles {
                action: name,
                selector,
                reach,
            },
            None => Self::InFolder { action: name },
        }
    }
}

/// Whether one of these verbs is among a rule's effects.
pub fn uses_verb(rule: &Rule, verbs: &[&str]) -> bool {
    Effect::all_of(rule)
        .any(|effect| matches!(effect, Effect::Verb { verb, .. } if verbs.contains(&verb)))
}

impl Walker<'_> {
    /// Carries out each effect of a rule, in order.
    pub fn apply_rule(&mut self, rule: &Rule, call: &Call) {
        for effect in Effect::all_of(rule) {
            match effect {
                Effect::InFolder { action } => self.record_action(action),
                Effect::OnFiles {
                    action,
                    selector,
                    reach,
                } => {
                    for file in call.select(selector) {
                        self.record_on_files(action, &file, reach);
                    }
                }
                Effect::Toward { action, selector } => {
                    self.record_toward_selected(action, selector, call)
                }
                Effect::Verb { verb, selector } => {
                    self.apply_verb(verb, &call.select(selector), call)
                }
            }
        }
    }
}
