//! Reads a call's arguments as the tool will, and matches a tool's rules against them. It touches nothing.

use super::tool::{Rule, Tool};
use crate::model::covers;

/// Options by which the classifier takes a call to do nothing.
const INERT: [&str; 4] = ["--help", "--version", "--dry-run", "--dryrun"];

/// One call of a tool.
pub struct Call<'a> {
    tool: &'a Tool,
    pub(super) arguments: &'a [String],
    /// The words before the first option that is not known.
    command: Vec<&'a str>,
    /// Whether such an option comes before the subcommand is whole. The next word may then be its value, or the subcommand.
    is_ambiguous: bool,
}

impl<'a> Call<'a> {
    /// Reads the arguments.
    pub fn new(tool: &'a Tool, arguments: &'a [String]) -> Self {
        let mut command = Vec::new();
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            let name = word.split('=').next().unwrap_or_default();
            if !word.starts_with('-') {
                command.push(&**word);
            } else if tool.valued.contains(word) {
                words.next();
            } else if !tool.valued.iter().any(|valued| valued == name) {
                break;
            }
        }
        let is_whole = match command[..] {
            [] => false,
            [only] => tool.one_word.iter().any(|word| word == only),
            _ => true,
        };
        let has_more_words = words.any(|word| !word.starts_with('-'));
        Self {
            tool,
            arguments,
            is_ambiguous: !tool.one_word.is_empty() && !is_whole && has_more_words,
            command,
        }
    }

    /// Why the call is never allowed, to follow "it".
    pub fn denial(&self) -> Option<&'a str> {
        if self.tool.only.is_some() && self.tool.only.as_ref() != self.arguments.first() {
            return Some("is not the subcommand that is lent");
        }
        if let Some(rule) = self.tool.deny.iter().find(|rule| self.matches(rule)) {
            return Some(&rule.why);
        }
        self.is_ambiguous.then_some("has an option before its subcommand, which could be read in two ways; put the subcommand first")
    }

    /// Whether it asks, though the classifier may say that it only reads.
    pub fn always_asks(&self) -> bool {
        self.tool.ask.iter().any(|rule| self.matches(rule))
    }

    /// Whether it is given the caller's input. One that is not leaves that for the next command, as in a `while read` loop.
    pub fn reads_input(&self) -> bool {
        let rules = &self.tool.reads_input;
        rules.is_empty() || rules.iter().any(|rule| self.matches(rule))
    }

    pub(super) fn takes_folders(&self) -> bool {
        self.tool
            .takes_folders
            .iter()
            .any(|rule| self.matches(rule))
    }

    /// The arguments to classify. `--help` and its like are left out, unless the tool is sure to take them as such.
    pub fn to_classify(&self) -> Vec<&'a String> {
        let is_kept = |(at, word): &(usize, &String)| {
            let name = word.split('=').next().unwrap_or_default();
            !INERT.contains(&name) || self.is_sure_to_obey(*at)
        };
        let kept = self.arguments.iter().enumerate().filter(is_kept);
        kept.map(|(_, word)| word).collect()
    }

    /// Whether the option at a place is on, is no other option's value or other program's, and is not taken back.
    fn is_sure_to_obey(&self, at: usize) -> bool {
        let Some((before, [word, after @ ..])) = self.arguments.split_at_checked(at) else {
            return false;
        };
        let is_on = matches!(word.split_once('='), None | Some((_, "client" | "server")));
        let may_be_a_value = before
            .last()
            .is_some_and(|last| last.starts_with('-') && !last.contains('='));
        let may_be_taken_back = after.iter().any(|later| {
            !word.starts_with("--dry") || later.contains("dry") || later.starts_with("--no-d")
        });
        is_on && !may_be_a_value && !may_be_taken_back && !before.iter().any(|word| word == "--")
    }

    pub(super) fn matches(&self, rule: &Rule) -> bool {
        let holds =
            |field: &Option<String>, test: &dyn Fn(&str) -> bool| field.as_deref().is_none_or(test);
        let options = self.options();
        holds(&rule.command, &|pattern| self.starts_with(pattern))
            && holds(&rule.option, &|names| {
                options.iter().any(|given| self.may_mean(given, names))
            })
            && holds(&rule.option_but, &|names| {
                options.iter().any(|given| !is_among(given, names))
            })
            && holds(&rule.argument, &|choices| {
                self.arguments.iter().any(|word| is_among(word, choices))
            })
            && holds(&rule.word, &|choices| {
                choices.split('|').any(|word| self.mentions(word))
            })
            && holds(&rule.unless, &|choices| {
                !is_among(&self.arguments.join(" "), choices)
            })
    }

    fn starts_with(&self, pattern: &str) -> bool {
        let mut words = self.command.iter();
        pattern
            .split(' ')
            .all(|choices| words.next().is_some_and(|word| is_among(word, choices)))
    }

    /// Every option that may be given. One that is really another's value counts too, which errs toward refusing.
    fn options(&self) -> Vec<String> {
        let mut options = Vec::new();
        for word in self.arguments {
            let name = word.split('=').next().unwrap_or_default();
            if name.starts_with("--") {
                // kubectl takes `_` for `-`.
                options.push(name.replace('_', "-"));
            } else if let Some(letters) = name.strip_prefix('-') {
                for letter in letters.chars().take_while(|letter| !letter.is_whitespace()) {
                    let option = format!("-{letter}");
                    let is_rest_its_value = self.tool.valued.contains(&option);
                    options.push(option);
                    if is_rest_its_value {
                        break;
                    }
                }
            }
        }
        options
    }

    fn may_mean(&self, given: &str, names: &str) -> bool {
        let is_abbreviation = self.tool.abbreviates && given.len() > "--".len();
        is_among(given, names)
            || (is_abbreviation && names.split('|').any(|name| name.starts_with(given)))
    }

    fn mentions(&self, wanted: &str) -> bool {
        self.arguments.iter().any(|argument| {
            let mut words = argument.split(|c: char| !c.is_ascii_alphabetic());
            // A short option's value may follow it with nothing between.
            let is_short_option = argument.starts_with('-') && !argument.starts_with("--");
            words.any(|word| word == wanted || (is_short_option && word.ends_with(wanted)))
        })
    }
}

fn is_among(word: &str, choices: &str) -> bool {
    choices.split('|').any(|choice| covers(choice, word))
}

#[cfg(test)]
mod tests {
    use super::{super::catalogue::built_in, Call};

    #[test]
    fn each_rule_of_a_built_in_tool_matches_its_examples() {
        for (name, tool) in built_in().unwrap() {
            let harmless = [&tool.ask, &tool.reads_input, &tool.takes_folders]
                .into_iter()
                .flatten();
            let rules = tool
                .deny
                .iter()
                .map(|rule| (rule, true))
                .chain(harmless.map(|rule| (rule, false)));
            for (rule, is_denied) in rules {
                assert!(!rule.examples.is_empty(), "{name}: {}", rule.why);
                for example in &rule.examples {
                    let arguments = shlex::split(example).unwrap();
                    let call = Call::new(&tool, &arguments);
                    assert!(call.matches(rule), "{name} {example}");
                    assert_eq!(call.denial().is_some(), is_denied, "{name} {example}");
                }
            }
        }
    }

    #[test]
    fn everyday_calls_pass_and_a_hidden_subcommand_does_not() {
        let tools = built_in().unwrap();
        for (line, is_denied) in [
            ("gh auth status", false),
            ("gh --version", false),
            ("gh pr --help", false),
            ("gh -R a/b pr view 1 --json title --jq .environment", false),
            ("gh pr create --title auth --body '- token: see env'", false),
            ("gh api -X GET repos/a/b", false),
            ("gh auth --hostname x token", true),
            ("gh pr --subject view merge 1", true),
            ("glab mr create --fill --yes", false),
            ("kubectl -n kube-system get pods -ojson", false),
            ("kubectl apply -f a.yaml --server-side", false),
            ("kubectl config current-context", false),
            (
                "kubectl --warnings-as-errors --field-manager get apply -f a",
                true,
            ),
            ("aws --region eu-west-1 s3 ls", false),
            ("aws sts get-caller-identity", false),
            ("npm publish a-1.0.0.tgz --access public", false),
            ("npm token list", true),
            ("cargo publish -p a", false),
        ] {
            let words = shlex::split(line).unwrap();
            let (name, arguments) = words.split_first().unwrap();
            let denial = Call::new(tools.get(&**name).unwrap(), arguments).denial();
            assert_eq!(denial.is_some(), is_denied, "{line}: {denial:?}");
        }
    }

    #[test]
    fn help_counts_only_where_the_tool_is_sure_to_obey_it() {
        let tool = super::Tool::default();
        for (line, classified) in [
            ("pr merge --help", "pr merge --help"),
            ("pr merge --help=false", "pr merge"),
            ("delete a --help -h=false", "delete a -h=false"),
            ("ec2 stop --dry-run --no-d", "ec2 stop --no-d"),
            ("pr merge --subject --help", "pr merge --subject"),
            ("exec a -- rm x --help", "exec a -- rm x"),
            ("delete a --dry-run=client", "delete a --dry-run=client"),
            ("delete a --dry-run=client --dry-run=none", "delete a"),
        ] {
            let arguments = shlex::split(line).unwrap();
            let kept = Call::new(&tool, &arguments).to_classify();
            assert_eq!(
                kept,
                shlex::split(classified).unwrap().iter().collect::<Vec<_>>()
            );
        }
    }
}
