//! Double quotes and here-documents: literal text, with expansions between.

use super::{
    escapes::{holds_substitution, remove_backslashes},
    syntax::{children, source, start_after_blanks},
    word::Word,
};
use crate::classify::walker::Walker;
use std::ops::Range;
use tree_sitter::Node;

/// Starts a command that does nothing but expand a string.
const EXPAND_ONLY: &str = ": \"";

impl Walker<'_> {
    /// The value of a string in double quotes.
    pub fn expand_double_quotes(&mut self, string: Node, text: &str) -> Word {
        let inside = string.start_byte() + 1..string.end_byte().saturating_sub(1);
        self.interpolate(inside, &children(string), text)
    }

    /// The text of a here-document.
    pub fn expand_heredoc(&mut self, heredoc: Node, text: &str) -> Word {
        let parts = children(heredoc);
        let part = |kind| parts.iter().copied().find(|part| part.kind() == kind);
        let (Some(delimiter), Some(body)) = (part("heredoc_start"), part("heredoc_body")) else {
            return Word::default();
        };
        // Any quoting in the delimiter turns expansion off.
        if source(delimiter, text).contains(['\'', '"', '\\']) {
            return Word::literal(source(body, text));
        }
        self.interpolate(body.byte_range(), &children(body), text)
    }

    /// The value of the text in `range`, in which `parts` are what the parser found.
    fn interpolate(&mut self, range: Range<usize>, parts: &[Node], text: &str) -> Word {
        let mut whole = Word::default();
        let mut has_missed_substitution = false;
        let mut literal_start = range.start;
        let is_expansion = |part: &&Node| !part.kind().ends_with("_content");
        for &expansion in parts.iter().filter(is_expansion) {
            let literal = text.get(literal_start..start_after_blanks(expansion, text));
            let literal = literal.unwrap_or_default();
            has_missed_substitution |= holds_substitution(literal);
            whole.append(&quoted_literal(literal));
            self.descend(|this| whole.append(&this.expand_quoted(expansion, text)));
            literal_start = expansion.end_byte();
        }
        let last_literal = text.get(literal_start..range.end).unwrap_or_default();
        has_missed_substitution |= holds_substitution(last_literal);
        whole.append(&quoted_literal(last_literal));

        if has_missed_substitution {
            self.walk_again_as_string(range, text);
            whole.append(&Word::computed());
        }
        if whole.is_truncated() {
            self.give_up();
        }
        whole
    }

    /// The parser overlooks some substitutions in a here-document that it finds in a string.
    fn walk_again_as_string(&mut self, range: Range<usize>, text: &str) {
        let is_second_try = text.starts_with(EXPAND_ONLY);
        if is_second_try {
            return self.give_up();
        }
        let inside = text.get(range).unwrap_or_default().replace('"', "'");
        self.in_subshell(|this| this.walk_text(&format!("{EXPAND_ONLY}{inside}\"")));
    }
}

/// Inside double quotes, a backslash quotes only a few characters.
fn quoted_literal(written: &str) -> Word {
    Word::literal(&remove_backslashes(written, |c| "$`\"\\\n".contains(c)).text)
}
