//! The arguments of `git push`, read as git reads them: a long option can be cut short, and `--no-`
//! undoes it.

use crate::classify::shell::word::Word;
use std::slice::Iter;

const WITH_VALUE: [&str; 5] = [
    "repo",
    "push-option",
    "receive-pack",
    "exec",
    "recurse-submodules",
];
const SWITCHES: &str = "all branches mirror delete tags dry-run porcelain force force-with-lease \
    force-if-includes thin set-upstream progress prune verify follow-tags signed atomic verbose \
    quiet ipv4 ipv6";

/// The options and operands of one push.
#[derive(Default)]
pub struct PushOptions {
    /// Each option that is in force, by its full name.
    given: Vec<(&'static str, Option<Word>)>,
    operands: Vec<Word>,
    /// Whether an option was not understood, so that any operand might be its value.
    pub is_doubtful: bool,
}

impl PushOptions {
    /// Sorts the words that follow `git push`.
    pub fn parse(words: &[Word]) -> Self {
        let mut options = Self::default();
        let mut rest = words.iter();
        while let Some(word) = rest.next() {
            if word.text == "--" || word.text == "--end-of-options" {
                break;
            } else if let Some(long) = word.strip_prefix("--") {
                options.read_long(&long, &mut rest);
            } else if let Some(letters) = word.text.strip_prefix('-') {
                options.read_short(letters, &mut rest);
            } else {
                options.operands.push(word.clone());
            }
        }
        options.operands.extend(rest.cloned());
        options
    }

    fn read_long(&mut self, word: &Word, rest: &mut Iter<Word>) {
        let written = word.text.split('=').next().unwrap_or_default();
        let attached = word.after('=');
        let negated = written.strip_prefix("no-");
        let Some(name) = full_name(negated.unwrap_or(written)) else {
            self.is_doubtful = true;
            return;
        };
        if negated.is_some() {
            self.given.retain(|(given, _)| *given != name);
        } else if WITH_VALUE.contains(&name) && attached.is_none() {
            self.given.push((name, rest.next().cloned()));
        } else {
            self.given.push((name, attached));
        }
    }

    fn read_short(&mut self, letters: &str, rest: &mut Iter<Word>) {
        // `-o` takes the rest of its word as a value, or else the next word.
        let switches = match letters.split_once('o') {
            Some((switches, "")) => {
                rest.next();
                switches
            }
            Some((switches, _value)) => switches,
            None => letters,
        };
        if letters.contains('o') {
            self.given.push(("push-option", None));
        }
        for letter in switches.chars() {
            match letter {
                'f' => self.given.push(("force", None)),
                'd' => self.given.push(("delete", None)),
                'n' => self.given.push(("dry-run", None)),
                'u' => self.given.push(("set-upstream", None)),
                'q' | 'v' | '4' | '6' => {}
                _ => self.is_doubtful = true,
            }
        }
    }

    /// Whether the option with this full name is in force.
    pub fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(given, _)| *given == name)
    }

    /// The value from the last use of an option.
    pub fn value(&self, name: &str) -> Option<&Word> {
        let (_, value) = self.given.iter().rfind(|(given, _)| *given == name)?;
        value.as_ref()
    }

    /// The remote that is named. An operand outranks `--repo`.
    pub fn remote(&self) -> Option<&Word> {
        self.operands.first().or(self.value("repo"))
    }

    /// The refspecs after the remote, with `tag v1` written as `refs/tags/v1`.
    pub fn refspecs(&self) -> Vec<Word> {
        let mut refspecs = Vec::new();
        let mut operands = self.operands.iter().skip(1);
        while let Some(operand) = operands.next() {
            if operand.text != "tag" {
                refspecs.push(operand.clone());
            } else if let Some(tag) = operands.next() {
                refspecs.push(tag.with_text(&format!("refs/tags/{}", tag.text)));
            } else {
                refspecs.push(Word::computed());
            }
        }
        refspecs
    }

    /// Whether the push certainly changes nothing. A computed word might be `--no-dry-run`.
    pub fn is_dry_run(&self) -> bool {
        let may_be_option = |word: &Word| word.known_start().is_empty();
        self.has("dry-run") && !self.is_doubtful && !self.operands.iter().any(may_be_option)
    }
}

/// The option that is written so, or else the only one that starts so.
fn full_name(written: &str) -> Option<&'static str> {
    let all = WITH_VALUE.into_iter().chain(SWITCHES.split_whitespace());
    let candidates: Vec<_> = all.filter(|name| name.starts_with(written)).collect();
    match candidates[..] {
        [only] => Some(only),
        _ => candidates.into_iter().find(|name| *name == written),
    }
}
