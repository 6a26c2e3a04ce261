//! Programs that run a command for each of many items: `find`, `fd` and `xargs`.

use crate::classify::{
    guard::steers_an_agent,
    record::Reach,
    rules::call::Call,
    shell::word::Word,
    walker::{Input, Walker},
};

/// Stands in a command for the item that it is run on.
const PLACEHOLDER: &str = "{}";

impl Walker<'_> {
    /// Runs `find`. Its tests are not evaluated, so each action is taken on all under its roots.
    pub fn run_find(&mut self, words: &[Word]) {
        let is_link_option = |word: &&Word| matches!(&*word.text, "-L" | "-H" | "-P");
        let words: Vec<Word> = words.iter().skip_while(is_link_option).cloned().collect();
        let roots = roots_of_find(&words);
        for root in &roots {
            self.record_read(root);
        }
        self.run_actions_of_find(&words, &items_of_find(&roots, &words));
        self.output = match &roots[..] {
            [only] => Some(Word::found_in(only)),
            _ => None,
        };
    }

    fn run_actions_of_find(&mut self, words: &[Word], items: &[Word]) {
        let mut rest = words.iter();
        while let Some(word) = rest.next() {
            match &*word.text {
                "-delete" => {
                    for item in items {
                        self.record_on_files("fs.delete", item, Reach::Recursive);
                    }
                }
                "-fprint" | "-fprint0" | "-fprintf" | "-fls" => {
                    if let Some(file) = rest.next() {
                        self.record_write(file);
                    }
                }
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let is_in_command = |word: &&Word| word.text != ";" && word.text != "+";
                    let command: Vec<Word> =
                        rest.by_ref().take_while(is_in_command).cloned().collect();
                    self.run_for_each(&command, PLACEHOLDER, items);
                }
                _ => {}
            }
        }
    }

    /// Runs the command of `fd --exec`.
    pub fn run_fd(&mut self, call: &Call) {
        let is_exec = |word: &Word| matches!(&*word.text, "-x" | "-X" | "--exec" | "--exec-batch");
        let mut halves = call.words.splitn(2, is_exec);
        let search = halves.next().unwrap_or_default();
        let mut command = halves.next().unwrap_or_default().to_vec();
        if !command.iter().any(|word| word.text.contains(PLACEHOLDER)) {
            command.push(Word::literal(PLACEHOLDER));
        }

        let mut roots = call.select("tail");
        roots.retain(|root| search.contains(root));
        roots.push(Word::literal("."));
        let mut items: Vec<Word> = roots.iter().map(Word::found_in).collect();
        // The name that it looks for may be that of a file which steers an agent.
        items.extend(
            search
                .iter()
                .filter(|word| steers_an_agent(&word.text))
                .cloned(),
        );
        self.run_for_each(&command, PLACEHOLDER, &items);
    }

    /// Runs the command of `xargs`, on the items of its input.
    pub fn run_xargs(&mut self, command: &[Word], call: &Call) {
        let items = self.items_of_input();
        match placeholder_of_xargs(call) {
            Some(placeholder) => self.run_for_each(command, &placeholder, &items),
            None if command.is_empty() => {}
            None => self.run_repeatedly(&[command, &items].concat()),
        }
    }

    /// Input that cannot be told is taken for names under the working directory.
    fn items_of_input(&self) -> Vec<Word> {
        match &self.input.text {
            Some(input) if input.is_search_result => vec![input.clone()],
            Some(input) if input.is_known() => {
                let items = input.text.split_whitespace();
                items.map(|item| input.with_text(item)).collect()
            }
            Some(input) if input.has_unlisted_range() || !input.choices.is_empty() => {
                let mut items = input.clone().unquoted().items();
                items.push(Word::found_in(&Word::literal(".")));
                items
            }
            _ => vec![Word::found_in(&Word::literal("."))],
        }
    }

    fn run_for_each(&mut self, command: &[Word], placeholder: &str, items: &[Word]) {
        for item in items {
            let mut filled = command.to_vec();
            for word in &mut filled {
                if word.text.contains(placeholder) {
                    *word = item.with_text(&word.text.replace(placeholder, &item.text));
                }
            }
            self.run_repeatedly(&filled);
        }
    }

    fn run_repeatedly(&mut self, command: &[Word]) {
        self.in_subshell(|this| {
            this.in_loop = true;
            this.input = Input::default();
            this.run_wrapped(command);
        });
    }
}

fn roots_of_find(words: &[Word]) -> Vec<Word> {
    let is_root = |word: &&Word| !word.text.starts_with(['-', '(', '!']);
    let mut roots: Vec<Word> = words.iter().take_while(is_root).cloned().collect();
    if roots.is_empty() {
        roots.push(Word::literal("."));
    }
    roots
}

/// Anything under each root. A name that is looked for and that steers an agent is spelled out
/// too, so that changing it is guarded.
fn items_of_find(roots: &[Word], words: &[Word]) -> Vec<Word> {
    let mut items = Vec::new();
    for root in roots {
        for [test, name] in words.array_windows() {
            if matches!(&*test.text, "-name" | "-iname") && steers_an_agent(&name.text) {
                items.push(root.with_text(&format!("{}/{}", root.text, name.text)));
            }
        }
        items.push(Word::found_in(root));
    }
    items
}

/// None if the items are added to the end of the command.
fn placeholder_of_xargs(call: &Call) -> Option<String> {
    match call.arguments.values("-I|-i|-J|--replace").first() {
        Some(given) if !given.text.is_empty() => Some(given.text.clone()),
        None if !call.arguments.has("-i|--replace") => None,
        _ => Some(PLACEHOLDER.to_owned()),
    }
}
