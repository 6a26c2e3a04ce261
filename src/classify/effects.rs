//! Running one program: finding its rules, and carrying out what they say.

use super::{
    expand::Word,
    options::Arguments,
    paths::Target,
    table::{Entry, Match},
    walk::Walker,
};
use crate::model::{ActionId, Class, CommandPattern, builtin, covers};

/// A program's arguments, as one rule sees them.
pub struct Call<'a> {
    pub name: &'a str,
    pub words: &'a [Word],
    pub arguments: &'a Arguments,
    /// The operands after those that the rule's words took.
    pub rest: &'a [Word],
    pub taken: usize,
}

impl Call<'_> {
    /// The words as they were given, from this operand on.
    pub fn from(&self, operand: Option<&Word>) -> &[Word] {
        let earlier = self
            .arguments
            .operands
            .iter()
            .take(self.taken)
            .filter(|word| Some(*word) == operand)
            .count();
        // In `uv run --with twine twine`, the first is an option's value.
        let is_value = |at: usize, word: &Word| {
            let before = at.checked_sub(1).and_then(|before| self.words.get(before));
            before.is_some_and(|option| self.arguments.values(&option.text).contains(word))
        };
        let at = self
            .words
            .iter()
            .enumerate()
            .filter(|(at, word)| Some(*word) == operand && !is_value(*at, word))
            .nth(earlier);
        at.and_then(|(at, _)| self.words.get(at..))
            .unwrap_or_default()
    }

    /// The words that a selector picks. Of several, separated by commas, the first that picks any.
    pub fn select(&self, selectors: &str) -> Vec<Word> {
        let (rest, last) = (self.rest, self.rest.len().saturating_sub(1));
        let pick = |selector: &str| match selector {
            "all" => rest.to_vec(),
            "first" => rest.iter().take(1).cloned().collect(),
            "second" => rest.iter().skip(1).take(1).cloned().collect(),
            "last" => rest.iter().skip(last).cloned().collect(),
            "tail" => rest.iter().skip(1).cloned().collect(),
            "init" => rest.iter().take(last).cloned().collect(),
            "word" => self
                .arguments
                .operands
                .iter()
                .take(self.taken)
                .next_back()
                .cloned()
                .into_iter()
                .collect(),
            options if options.starts_with('-') => self.arguments.values(options),
            literal => vec![Word::plain(literal)],
        };
        selectors
            .split(',')
            .map(pick)
            .find(|words| !words.is_empty())
            .unwrap_or_default()
    }
}

impl Walker<'_> {
    pub fn run(&mut self, words: &[Word]) {
        let Some((program, words)) = words.split_first() else {
            return;
        };
        self.deeper(|this| {
            let name = program.text.rsplit('/').next().unwrap_or_default();
            if words.iter().any(Word::is_cut) {
                this.give_up();
            }
            if !program.is_known() || (program.glob && name != "[") {
                return this.opaque();
            }
            this.program = name.parse().ok();
            let taught = this.taught(program, words);
            let entry = Entry::of(name)
                .filter(|_| !program.text.contains('/') || this.is_installed(program));
            taught.iter().for_each(|action| this.here(action));
            match entry {
                Some(entry) => this.known(entry, name, words),
                None if program.text.contains('/') && this.is_followable(program) => {
                    this.script(program, words, None)
                }
                None if taught.is_some() => {}
                None if program.text.contains('/') => this.script(program, words, None),
                None => this.stranger(name, words),
            }
            if !matches!(name, "cd" | "pushd") {
                this.may_fail();
            }
        });
    }

    /// The action of the org's longest pattern that the command starts with.
    fn taught(&self, program: &Word, words: &[Word]) -> Option<ActionId> {
        let operands = words
            .iter()
            .map(|word| &*word.text)
            .filter(|word| !word.starts_with('-'));
        let spoken: Vec<_> = [program.text.trim_start_matches("./")]
            .into_iter()
            .chain(operands)
            .collect();
        let starts = |pattern: &CommandPattern| {
            let mut spoken = spoken.iter();
            pattern
                .trim_start_matches("./")
                .split(' ')
                .all(|wanted| spoken.next().is_some_and(|word| covers(wanted, word)))
        };
        let matching = self
            .setting
            .taught
            .iter()
            .filter(|(pattern, _)| starts(pattern));
        matching
            .max_by_key(|(pattern, _)| pattern.len())
            .map(|(_, action)| action.clone())
    }

    pub fn known(&mut self, entry: Entry, name: &str, words: &[Word]) {
        let arguments = Arguments::parse(words, entry.options, false);
        let (matches, before, program) = (
            entry.matches(&arguments),
            self.acts.len(),
            self.program.clone(),
        );
        let folders = self.scope.folders.clone();
        matches
            .iter()
            .for_each(|matched| self.carry_out(matched, name, words, &arguments));
        // `tool --zone list delete` deletes, if `--zone` takes a value.
        if arguments.ambiguous
            && !self
                .acts
                .iter()
                .skip(before)
                .any(|act| class(&act.action) >= Class::Outward)
        {
            let other = Arguments::parse(words, entry.options, true);
            let outward = |it: &Match| {
                it.taken > 0
                    && builtin(it.effects.split([' ', '@']).next().unwrap_or_default())
                        .is_some_and(|it| it.class == Class::Outward)
            };
            entry
                .matches(&other)
                .pop()
                .filter(outward)
                .iter()
                .for_each(|matched| self.carry_out(matched, name, words, &other));
        }
        if matches
            .iter()
            .any(|matched| matched.effects.contains("chdir:"))
        {
            self.scope.folders = folders;
        }
        self.program = program;
        match self
            .acts
            .iter()
            .skip(before)
            .map(|act| class(&act.action))
            .max()
        {
            None => self.here("shell.read"),
            Some(Class::Read) => {}
            Some(_) => self.mentions(words),
        }
    }

    fn carry_out(&mut self, matched: &Match, name: &str, words: &[Word], arguments: &Arguments) {
        let rest = arguments.operands.get(matched.taken..).unwrap_or_default();
        let call = Call {
            name,
            words,
            arguments,
            rest,
            taken: matched.taken,
        };
        for effect in matched.effects.split(' ') {
            if let Some((action, selector)) = effect.split_once('@') {
                self.toward(action, selector, &call);
                continue;
            }
            let (verb, selector) = effect
                .split_once(':')
                .map_or((effect, None), |(verb, selector)| (verb, Some(selector)));
            let (verb, recursive) = (verb.trim_end_matches('*'), verb.ends_with('*'));
            let picked = call.select(selector.unwrap_or("all"));
            match (verb.contains('.'), selector) {
                (true, None) => self.here(verb),
                (true, Some(_)) => picked
                    .iter()
                    .for_each(|path| self.at(verb, path, recursive)),
                (false, _) => self.special(verb, &picked, &call),
            }
        }
    }

    /// An action toward each destination that the selector picks.
    fn toward(&mut self, action: &str, selector: &str, call: &Call) {
        let picked = match selector {
            "remote" => return self.push(call.words),
            "api" => {
                let repository = |path: &Word| {
                    Some(path.with(&format!(
                            "github.com/{}",
                            path.text
                                .trim_start_matches('/')
                                .strip_prefix("repos/")?
                                .split('/')
                                .take(2)
                                .collect::<Vec<_>>()
                                .join("/")
                        )))
                };
                call.rest
                    .first()
                    .filter(|path| !path.text.contains("..") && !path.text.contains('{'))
                    .and_then(repository)
                    .into_iter()
                    .collect()
            }
            "forge" => self.forge(call),
            "host" => call
                .arguments
                .operands
                .iter()
                .filter(|word| {
                    word.text
                        .split('/')
                        .next()
                        .is_some_and(|host| host.contains(':'))
                })
                .cloned()
                .collect(),
            _ => call.select(selector),
        };
        if picked.is_empty() {
            // These always choose a destination. Others leave it to their settings, and a flag may then name it.
            let chooses = matches!(selector, "api" | "forge" | "host") || action == "net.send";
            self.in_each_folder(
                action,
                if chooses {
                    Target::unknown()
                } else {
                    Target::default()
                },
            );
        }
        for word in picked {
            // An address that is computed can carry anything out.
            let action = if action == "net.fetch" && !word.is_known() {
                "net.send"
            } else {
                action
            };
            self.in_each_folder(action, Target::named(&word));
        }
    }

    /// A request that only fetches still sends out any file that is put in a header, a cookie or a login.
    pub fn file_in_request(&mut self, addresses: &[Word], call: &Call) {
        let headers = call.arguments.values("-H|--header|--proxy-header");
        let mut files: Vec<_> = headers
            .iter()
            .filter_map(|it| Some(it.with(it.text.strip_prefix('@')?)))
            .collect();
        let items = call
            .arguments
            .values("--variable")
            .into_iter()
            .chain(call.rest.iter().skip(1).cloned());
        let items = items.filter(|item| !item.text.contains("://"));
        files.extend(items.filter_map(|item| Some(item.with(item.text.split_once('@')?.1))));
        for file in &files {
            self.at("fs.read", file, false);
        }
        if files.is_empty() && !call.words.iter().any(|word| word.from_file) {
            return;
        }
        // A computed address has been counted as sending already.
        for address in addresses.iter().filter(|address| address.is_known()) {
            self.in_each_folder("net.send", Target::named(address));
        }
    }

    /// The repository that `gh` or `glab` acts on.
    fn forge(&mut self, call: &Call) -> Vec<Word> {
        let host = if call.name == "glab" {
            "gitlab.com"
        } else {
            "github.com"
        };
        let linked = call
            .rest
            .iter()
            .filter(|word| word.text.starts_with("https://"));
        let named = call.arguments.values("-R|--repo").into_iter().map(|repo| {
            match repo.text.matches('/').count() {
                1 => repo.with(&format!("{host}/{}", repo.text)),
                _ => repo,
            }
        });
        let repositories =
            linked.map(|url| url.with(&url.text.split('/').take(5).collect::<Vec<_>>().join("/")));
        Some(named.chain(repositories).collect::<Vec<_>>())
            .filter(|named| !named.is_empty())
            .unwrap_or_else(|| self.usual_remote_urls())
    }
}

/// An action that is not built in counts as outward here.
pub fn class(action: &str) -> Class {
    builtin(action).map_or(Class::Outward, |known| known.class)
}
