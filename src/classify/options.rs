//! A program's arguments, as options and operands.

use super::expand::Word;

/// Options that make a command milder, with their short forms. A later `--no-…` or `…=false` takes them back.
const SOFTENERS: [(&str, &str); 9] = [
    ("--dry-run", "-n"),
    ("--dryrun", ""),
    ("--check", ""),
    ("--stat", ""),
    ("--numstat", ""),
    ("--summary", ""),
    ("--cached", ""),
    ("--staged", "-S"),
    ("--snapshot", ""),
];

#[derive(Default)]
pub struct Arguments {
    options: Vec<(String, Option<Word>)>,
    pub operands: Vec<Word>,
    /// Whether an option that the table does not know stands before an operand, which may be its value.
    pub ambiguous: bool,
}

impl Arguments {
    /// `declared` has `-x=` for an option with a value, `-x` for one without, `-x?` for one whose value can only be
    /// attached, `-x==` for one with two, `^` if options end at the first operand, `^^` at the second, and `~` if the
    /// first word is options without a dash. With `greedy`, an unknown option takes a value.
    pub fn parse(words: &[Word], declared: &str, greedy: bool) -> Self {
        let has = |token: &str| declared.split(' ').any(|known| known == token);
        let takes = |name: &str| has(&format!("{name}="));
        let stop = if has("^") {
            1
        } else if has("^^") {
            2
        } else {
            usize::MAX
        };
        let (mut parsed, mut rest, mut unknown) = (Self::default(), words.iter(), false);
        while let Some(word) = rest.next() {
            let dashless = has("~") && rest.len() + 1 == words.len() && !word.text.starts_with('-');
            let text = if dashless {
                format!("-{}", word.text)
            } else {
                word.text.clone()
            };
            let (name, attached) = text
                .split_once('=')
                .map_or((&*text, None), |(name, value)| {
                    (name, Some(word.with(value)))
                });
            if text == "--" {
                parsed.options.push((text, None));
                break;
            } else if !text.starts_with('-') || text == "-" {
                parsed.ambiguous |= unknown;
                parsed.operands.push(word.clone());
                if parsed.operands.len() == stop {
                    break;
                }
                continue;
            }
            unknown = attached.is_none() && !has(name) && !takes(name) && parsed.operands.len() < 2;
            if has(&format!("{name}==")) {
                parsed.options.push((name.into(), rest.nth(1).cloned()));
            } else if text.starts_with("--") || takes(name) || has(name) || (greedy && unknown) {
                let value = attached.or_else(|| {
                    (takes(name) || (greedy && unknown))
                        .then(|| rest.next().cloned())
                        .flatten()
                });
                parsed.options.push((name.into(), value));
            } else {
                parsed.options.push((name.into(), attached));
                for (at, letter) in text.char_indices().skip(1) {
                    let (name, tail) = (
                        format!("-{letter}"),
                        text.get(at + letter.len_utf8()..).unwrap_or_default(),
                    );
                    let value = match (takes(&name), tail.is_empty() || dashless) {
                        (true, true) => rest.next().cloned(),
                        (false, _) if !has(&format!("{name}?")) => None,
                        _ => Some(word.with(tail)),
                    };
                    let ends = value.is_some() && !dashless;
                    parsed.options.push((name, value));
                    if ends {
                        unknown = false;
                        break;
                    }
                }
            }
        }
        parsed.operands.extend(rest.cloned());
        for (long, short) in SOFTENERS {
            parsed.drop_if_undone(long, short, words);
        }
        parsed
    }

    fn drop_if_undone(&mut self, long: &str, short: &str, words: &[Word]) {
        let is_it = |name: &str| name == short || (name.len() > 2 && long.starts_with(name));
        let is_off = |value: &Word| {
            !value.is_known()
                || ["false", "f", "0", "no", "off", "none", "null", ""]
                    .contains(&&*value.text.to_lowercase())
        };
        let undoes = |(name, value): &(String, Option<Word>)| match name.strip_prefix("--no-") {
            Some(rest) => is_it(&format!("--{rest}")) || short.strip_prefix('-') == Some(rest),
            None => name != short && is_it(name) && value.as_ref().is_some_and(is_off),
        };
        // npm also takes the value as a word of its own.
        let is_off_by_word = words
            .array_windows()
            .any(|[option, value]| option.text == long && value.text == "false");
        let undone = match self.options.iter().rposition(undoes) {
            _ if is_off_by_word => self.options.len(),
            Some(last) => last + 1,
            None => return,
        };
        let later = self.options.split_off(undone);
        // With a value, `-n` is another option, such as a namespace.
        self.options
            .retain(|(name, value)| !is_it(name) || (name == short && value.is_some()));
        self.options.extend(later);
    }

    /// Each use of one of these options, which `|` separates. A long one may be cut short, as `getopt` allows.
    fn uses<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Option<Word>> {
        let is = |given: &str, name: &str| {
            given == name
                || (given.len() > 4
                    && given.starts_with("--")
                    && name.starts_with(given)
                    && !name
                        .get(given.len()..)
                        .is_some_and(|rest| rest.contains('-')))
        };
        self.options
            .iter()
            .filter(move |(given, _)| names.split('|').any(|name| is(given, name)))
            .map(|(_, value)| value)
    }

    pub fn has(&self, names: &str) -> bool {
        self.uses(names).next().is_some()
    }

    pub fn values(&self, names: &str) -> Vec<Word> {
        self.uses(names).flatten().cloned().collect()
    }

    pub fn any_option(&self) -> bool {
        !self.options.is_empty()
    }
}
