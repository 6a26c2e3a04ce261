//! Words as the shell would hand them to a program, as far as that can be told.

use super::{
    braces, escapes,
    walk::{Walker, children, source},
};
use crate::model::{ADMIN_ACTION, MAX_COMMAND_BYTES};
use tree_sitter::Node;

/// Stands in a word for text that cannot be told.
const UNKNOWN: char = '\u{f8f0}';
/// Stands where an expansion splits into several words.
const BREAK: char = '\u{f8f1}';
/// Stands, after `UNKNOWN`, where a word grew too long to keep.
const CUT: char = '\u{f8f2}';

/// Text that holds one of these characters of its own would be misread.
pub fn holds_a_marker(text: &str) -> bool {
    text.contains([UNKNOWN, BREAK, CUT])
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    pub text: String,
    /// It has a wildcard outside quotes.
    pub glob: bool,
    /// It stands for whatever a search finds under the folder that is its text.
    pub found: bool,
    /// It may hold the contents of a file.
    pub from_file: bool,
    /// The text in it that stands for a home folder which may not be the real one.
    pub doubtful_home: Option<String>,
    braces: bool,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn unknown() -> Self {
        Self::plain(&UNKNOWN.to_string())
    }

    pub fn found_in(folder: &Self) -> Self {
        Self {
            text: format!("{}/{UNKNOWN}", folder.text),
            found: true,
            ..folder.clone()
        }
    }

    pub fn list(words: &[Self]) -> Self {
        Self::joined(words, &BREAK.to_string())
    }

    pub fn joined(words: &[Self], between: &str) -> Self {
        let text = words
            .iter()
            .map(|word| &*word.text)
            .collect::<Vec<_>>()
            .join(between);
        Self {
            text,
            glob: words.iter().any(|word| word.glob),
            found: words.iter().any(|word| word.found),
            from_file: words.iter().any(|word| word.from_file),
            doubtful_home: words.iter().find_map(|word| word.doubtful_home.clone()),
            braces: false,
        }
    }

    /// The words of a list.
    pub fn split(&self) -> Vec<Self> {
        let blank = self.with("");
        self.text
            .split(BREAK)
            .map(|text| blank.with(text))
            .collect()
    }

    pub fn standing_for_home(self) -> Self {
        Self {
            doubtful_home: Some(self.text.clone()),
            ..self
        }
    }

    pub fn is_cut(&self) -> bool {
        self.text.contains(CUT)
    }

    pub fn with(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            ..self.clone()
        }
    }

    pub fn is_known(&self) -> bool {
        !self.text.contains(UNKNOWN)
    }

    /// The text before the first part that cannot be told.
    pub fn start(&self) -> &str {
        self.text.split(UNKNOWN).next().unwrap_or_default()
    }

    pub fn push(&mut self, more: &Self) {
        // A variable that is doubled again and again would fill the memory.
        match self.text.len() + more.text.len() <= MAX_COMMAND_BYTES {
            true => self.text += &more.text,
            false => self.text.extend([UNKNOWN, CUT]),
        }
        self.from_file |= more.from_file;
        if self.doubtful_home.is_none() {
            self.doubtful_home.clone_from(&more.doubtful_home);
        }
        (self.glob, self.found, self.braces) = (
            self.glob || more.glob,
            self.found || more.found,
            self.braces || more.braces,
        );
    }
}

/// Removes each backslash before a character that it `quotes`. Returns the characters that were left bare, too.
fn unescape(text: &str, quotes: impl Fn(char) -> bool) -> (String, String) {
    let (mut plain, mut bare, mut chars) = (String::new(), String::new(), text.chars().peekable());
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && quotes(*next)) {
            Some('\n') => {}
            Some(quoted) => plain.push(quoted),
            None => [&mut plain, &mut bare]
                .into_iter()
                .for_each(|text| text.push(c)),
        }
    }
    (plain, bare)
}

fn substitutes(text: &str) -> bool {
    let (_, bare) = unescape(text, |_| true);
    bare.contains('`') || bare.contains("$(")
}

impl Walker<'_> {
    /// One argument as written, which may become several.
    pub fn words(&mut self, node: Node, text: &str) -> Vec<Word> {
        let word = self.word(node, text);
        let Some(spelled) = (if word.braces {
            braces::expand(&word.text)
        } else {
            Some(vec![word.text.clone()])
        }) else {
            self.give_up();
            return vec![Word::unknown()];
        };
        self.multiplied |= spelled.len() > 1;
        self.steps += spelled.len() / 16;
        let may_vanish = word.text.contains(BREAK) || !source(node, text).contains(['"', '\'']);
        let pieces = spelled
            .iter()
            .flat_map(|one| one.split(BREAK))
            .filter(|piece| !piece.is_empty() || !may_vanish);
        let blank = Word {
            braces: false,
            ..word.with("")
        };
        let words = pieces.map(|piece| blank.with(piece));
        // Braces are expanded first, so each choice in `{~/a,~/b}` starts with a `~`.
        match source(node, text).trim_start().starts_with('{') {
            true => words.map(|word| self.tilde(&word)).collect(),
            false => words.collect(),
        }
    }

    pub fn word(&mut self, node: Node, text: &str) -> Word {
        let mut word = Word::unknown();
        self.deeper(|this| word = this.piece(node, text, false));
        if word.is_cut() {
            self.give_up();
        }
        let spelled = source(node, text).trim_start();
        if spelled.starts_with('~') {
            return self.tilde(&word);
        }
        // The shell also expands it in an argument that looks like an assignment, such as dd's `if=~/a`.
        match spelled.split_once("=~") {
            Some((name, _)) if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
                let value =
                    self.tilde(&word.with(word.text.get(name.len() + 1..).unwrap_or_default()));
                value.with(&format!("{name}={}", value.text))
            }
            _ => word,
        }
    }

    pub fn variable(&mut self, name: &str) -> Word {
        if name == "DELEGATION_KEY" {
            self.here(ADMIN_ACTION);
        }
        match (self.scope.known.get(name), &self.scope.folders[..]) {
            _ if name == "HOME" => self.home(),
            (Some(value), _) => value.clone(),
            (None, [Some(only)]) if name == "PWD" => Word::plain(&only.to_string_lossy()),
            (None, _) if name == "PATH" => Word::plain("/usr/bin"),
            (None, _) if matches!(name, "$" | "?" | "RANDOM") => Word::plain("0"),
            _ => Word::unknown(),
        }
    }

    fn piece(&mut self, node: Node, text: &str, quoted: bool) -> Word {
        let (spelled, parts) = (source(node, text), children(node));
        let value = match (node.kind(), &parts[..]) {
            ("word" | "number" | "variable_name", []) | ("brace_expression", _)
                if !substitutes(spelled) =>
            {
                let (text, bare) = unescape(spelled.trim_start(), |_| true);
                let (glob, braces) = (bare.contains(['*', '?', '[']), bare.contains('{'));
                return Word {
                    text,
                    glob,
                    braces,
                    ..Word::default()
                };
            }
            ("raw_string", _) => {
                return Word::plain(
                    spelled
                        .get(1..spelled.len().saturating_sub(1))
                        .unwrap_or_default(),
                );
            }
            ("ansi_c_string", _) => {
                let inside = spelled
                    .get(2..spelled.len().saturating_sub(1))
                    .unwrap_or_default();
                let decoded = escapes::decode(inside);
                if holds_a_marker(&decoded) {
                    self.give_up();
                }
                return Word::plain(&decoded);
            }
            ("string", _) => {
                return self.quoted(
                    node.start_byte() + 1..node.end_byte().saturating_sub(1),
                    &parts,
                    text,
                );
            }
            ("concatenation" | "command_name", _) => {
                let mut whole = Word::default();
                parts.iter().for_each(|part| {
                    self.deeper(|this| whole.push(&this.piece(*part, text, false)))
                });
                return if parts
                    .iter()
                    .map(|part| part.byte_range().len())
                    .sum::<usize>()
                    == spelled.len()
                {
                    whole
                } else {
                    Word::unknown()
                };
            }
            ("simple_expansion" | "expansion", [name])
                if spelled.trim().trim_matches(['$', '{', '}'])
                    == source(*name, text).trim_matches('$') =>
            {
                self.embedded(*name, text);
                self.variable(source(*name, text))
            }
            ("expansion", [name, ..]) if source(*name, text) == "HOME" => {
                self.embedded(node, text);
                Word::unknown().standing_for_home()
            }
            ("command_substitution" | "process_substitution", _) => {
                let files_read = self.files_read;
                self.apart(|this| {
                    parts
                        .iter()
                        .for_each(|part| this.statement(*part, text, &[]));
                    // Inside backticks, a backtick behind a backslash is another substitution.
                    if spelled.trim_start().starts_with('`') && spelled.contains("\\`") {
                        this.line(&spelled.trim().trim_matches('`').replace("\\`", "`"));
                    }
                });
                let output = self
                    .output
                    .take()
                    .filter(|_| parts.len() == 1)
                    .unwrap_or_else(Word::unknown);
                let output = Word {
                    from_file: output.from_file || self.files_read > files_read,
                    ..output
                };
                if node.kind() == "process_substitution" {
                    Word::plain("/dev/fd/63")
                } else {
                    output.with(output.text.trim_end_matches('\n'))
                }
            }
            _ => {
                self.embedded(node, text);
                Word::unknown()
            }
        };
        match (quoted, self.scope.known.get("IFS")) {
            (true, _) => value,
            (false, Some(ifs)) if !ifs.text.trim().is_empty() => Word::unknown(),
            (false, _) => {
                let glob = value.glob || value.text.contains(['*', '?', '[']);
                Word {
                    text: value.text.replace([' ', '\t', '\n'], &BREAK.to_string()),
                    glob,
                    ..value
                }
            }
        }
    }

    /// Text in double quotes or a here-document, in which `parts` are what the parser found.
    fn quoted(&mut self, range: std::ops::Range<usize>, parts: &[Node], text: &str) -> Word {
        let (mut whole, mut from, mut missed) = (Word::default(), range.start, false);
        let expansions = parts
            .iter()
            .filter(|part| !part.kind().ends_with("_content"));
        for part in expansions.map(Some).chain([None]) {
            let start = part.map_or(range.end, |part| {
                part.end_byte() - source(*part, text).trim_start().len()
            });
            let literal = text.get(from..start).unwrap_or_default();
            missed |= substitutes(literal);
            whole.push(&Word::plain(
                &unescape(literal, |c| "$`\"\\\n".contains(c)).0,
            ));
            if let Some(part) = part {
                self.deeper(|this| whole.push(&this.piece(*part, text, true)));
                from = part.end_byte();
            }
        }
        // The parser overlooks some substitutions in a here-document, and finds them in a string.
        if missed {
            let inside = text.get(range).unwrap_or_default();
            match text.starts_with(": \"") {
                true => self.give_up(),
                false => {
                    self.apart(|this| this.line(&format!(": \"{}\"", inside.replace('"', "'"))))
                }
            }
            whole.push(&Word::unknown());
        }
        if whole.is_cut() {
            self.give_up();
        }
        whole
    }

    pub fn heredoc(&mut self, redirect: Node, text: &str) -> Word {
        let part = |kind| {
            children(redirect)
                .into_iter()
                .find(|part| part.kind() == kind)
        };
        let (Some(start), Some(body)) = (part("heredoc_start"), part("heredoc_body")) else {
            return Word::default();
        };
        match source(start, text).contains(['\'', '"', '\\']) {
            true => Word::plain(source(body, text)),
            false => self.quoted(body.byte_range(), &children(body), text),
        }
    }

    /// Finds the commands inside something whose value does not matter.
    pub fn embedded(&mut self, node: Node, text: &str) {
        self.deeper(|this| match (node.kind(), &children(node)[..]) {
            ("command_substitution" | "process_substitution" | "string", _) => {
                drop(this.piece(node, text, true))
            }
            ("command" | "redirected_statement" | "variable_assignment", _) => {
                this.statement(node, text, &[])
            }
            ("raw_string", _) => {}
            (_, []) if substitutes(source(node, text)) => this.give_up(),
            (kind, parts) => {
                parts.iter().for_each(|part| this.embedded(*part, text));
                // `${name:=value}` assigns, and `${name@P}` runs what the variable holds.
                let operators: Vec<_> = node
                    .children(&mut node.walk())
                    .map(|part| part.kind())
                    .filter(|_| kind == "expansion")
                    .collect();
                if operators.contains(&"P") {
                    this.opaque();
                } else if let Some(name) = parts
                    .first()
                    .filter(|_| operators.contains(&":=") || operators.contains(&"="))
                {
                    this.assign(source(*name, text), Word::unknown());
                }
            }
        });
    }
}
