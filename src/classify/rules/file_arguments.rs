//! Which arguments of a listed program may name files: all but those known to be something else.

use super::{
    call::Call,
    effects::{Effect, uses_verb},
    table::Rule,
};
use crate::classify::shell::word::Word;

/// Verbs that hand their words to another command, which judges them as its own arguments.
const HANDING_ON: [&str; 7] = [
    "run", "forward", "builtin", "sub", "module", "xargs", "loop",
];

/// Whether a rule runs another command, with some of its own arguments.
pub fn is_wrapper(rule: &Rule) -> bool {
    uses_verb(rule, &HANDING_ON)
}

/// The arguments that may name files, for a call that this rule has matched.
pub fn possible_files(rule: &Rule, call: &Call) -> Vec<Word> {
    let mut not_files = call.arguments.text_values.clone();
    not_files.extend(
        call.taken
            .iter()
            .filter(|operand| rule.spells_out(&operand.text))
            .cloned(),
    );
    for effect in Effect::all_of(rule) {
        if let Effect::Verb { verb, selector } = effect {
            not_files.extend(not_files_to_verb(verb, call.select(selector), call));
        }
    }
    let mut words = call.words.to_vec();
    // Each stands for one use, as the same word may be given again as a file.
    for not_file in &not_files {
        if let Some(position) = words.iter().position(|word| word == not_file) {
            words.swap_remove(position);
        }
    }
    words
}

fn not_files_to_verb(verb: &str, mut picked: Vec<Word>, call: &Call) -> Vec<Word> {
    match (verb, picked.first()) {
        ("forward", Some(program)) => call.words_from(program).to_vec(),
        _ if HANDING_ON.contains(&verb) => picked,
        ("sed" | "awk" | "sql" | "inline", _) => picked,
        // A task often has the name of a folder, as in `make build`.
        ("task" | "package" | "packages", _) => {
            picked.retain(|name| {
                name.is_known() && !name.has_wildcard && !name.text.contains(['/', '.', '='])
            });
            picked
        }
        _ => Vec::new(),
    }
}
