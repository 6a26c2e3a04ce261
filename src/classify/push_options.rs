//! The arguments of `git push`, read as git reads them: a long option can be cut short, and `--no-` undoes it.

use super::expand::Word;

const WITH_VALUE: [&str; 5] = [
    "repo",
    "push-option",
    "receive-pack",
    "exec",
    "recurse-submodules",
];
const SWITCHES: &str = "all branches mirror delete tags dry-run porcelain force force-with-lease force-if-includes \
    thin set-upstream progress prune verify follow-tags signed atomic verbose quiet ipv4 ipv6";

#[derive(Default)]
pub struct PushOptions {
    /// Each option that is in force, by its full name.
    given: Vec<(&'static str, Option<Word>)>,
    operands: Vec<Word>,
    /// Whether an option was not understood, so that any operand might be its value.
    pub is_doubtful: bool,
}

impl PushOptions {
    pub fn parse(words: &[Word]) -> Self {
        let (mut options, mut rest) = (Self::default(), words.iter());
        while let Some(word) = rest.next() {
            if word.text == "--" || word.text == "--end-of-options" {
                break;
            } else if let Some(long) = word.text.strip_prefix("--") {
                options.long(&word.with(long), &mut rest);
            } else if let Some(letters) = word.text.strip_prefix('-') {
                options.short(letters, &mut rest);
            } else {
                options.operands.push(word.clone());
            }
        }
        options.operands.extend(rest.cloned());
        options
    }

    fn long(&mut self, word: &Word, rest: &mut std::slice::Iter<Word>) {
        let (spelled, attached) = match word.text.split_once('=') {
            Some((name, value)) => (name, Some(word.with(value))),
            None => (&*word.text, None),
        };
        let undone = spelled.strip_prefix("no-");
        match full_name(undone.unwrap_or(spelled)) {
            None => self.is_doubtful = true,
            Some(name) if undone.is_some() => self.given.retain(|(given, _)| *given != name),
            Some(name) if WITH_VALUE.contains(&name) && attached.is_none() => {
                self.given.push((name, rest.next().cloned()));
            }
            Some(name) => self.given.push((name, attached)),
        }
    }

    fn short(&mut self, letters: &str, rest: &mut std::slice::Iter<Word>) {
        let (switches, push_option) = letters
            .split_once('o')
            .map_or((letters, None), |(a, b)| (a, Some(b)));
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
        if push_option == Some("") {
            rest.next();
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(given, _)| *given == name)
    }

    pub fn value(&self, name: &str) -> Option<&Word> {
        self.given
            .iter()
            .rfind(|(given, _)| *given == name)?
            .1
            .as_ref()
    }

    /// An operand outranks `--repo`.
    pub fn remote(&self) -> Option<&Word> {
        self.operands.first().or(self.value("repo"))
    }

    pub fn refspecs(&self) -> &[Word] {
        self.operands.get(1..).unwrap_or_default()
    }

    /// A computed word might be `--no-dry-run`.
    pub fn is_dry_run(&self) -> bool {
        self.has("dry-run")
            && !self.is_doubtful
            && self.operands.iter().all(|word| !word.start().is_empty())
    }
}

fn full_name(spelled: &str) -> Option<&'static str> {
    let all = WITH_VALUE.into_iter().chain(SWITCHES.split_whitespace());
    let candidates: Vec<_> = all.filter(|name| name.starts_with(spelled)).collect();
    match candidates[..] {
        [only] => Some(only),
        _ => candidates.into_iter().find(|name| *name == spelled),
    }
}
