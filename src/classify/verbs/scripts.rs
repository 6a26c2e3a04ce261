//! Code that a line runs. Shell code is followed wherever its text can be had. Other code is not.

use super::{file_text::FileText, tasks::sounds_like_shipping};
use crate::classify::{shell::word::Word, walker::Walker};

const SHELLS: [&str; 5] = ["sh", "bash", "dash", "zsh", "ksh"];

/// What runs a script.
#[derive(Clone, Copy, PartialEq)]
pub enum Interpreter {
    /// A shell, as in `sh file`.
    Shell,
    /// Something else, as in `python file`.
    Other,
    /// Whatever its `#!` line names, as in `./file`.
    ByFirstLine,
}

impl Interpreter {
    /// Whether a script with this name and text is run as shell code.
    fn is_shell_for(self, file: &Word, text: &str) -> bool {
        if self != Self::ByFirstLine {
            return self == Self::Shell;
        }
        match first_line(text).strip_prefix("#!") {
            Some(command) => command.split(['/', ' ']).any(|word| SHELLS.contains(&word)),
            None => !file.text.ends_with(".py"),
        }
    }
}

impl Walker<'_> {
    /// Runs shell code in a new shell. `arguments` starts with `$0`, as after `sh -c code`.
    pub fn run_shell_code(&mut self, code: &Word, arguments: &[Word]) {
        // What a search finds is a name. Anything else that is spliced in could be any code.
        if !code.is_known() && !code.is_search_result {
            self.record_unknown_code();
        }
        self.in_subshell(|this| {
            this.scope.set_arguments(arguments.get(1..));
            if let Some(name) = arguments.first() {
                this.assign("0", name.clone());
            }
            this.walk_text(&code.text);
        });
    }

    /// Runs each word as shell code, as `trap` and `hyperfine` do.
    pub fn run_each_as_shell_code(&mut self, words: &[Word]) {
        for code in words {
            self.run_shell_code(code, &[]);
        }
    }

    /// Runs what follows `sh -c`: the code, and then its arguments.
    pub fn run_shell_command_string(&mut self, words: &[Word]) {
        match words.split_first() {
            Some((code, arguments)) => self.run_shell_code(code, arguments),
            None => self.record_unknown_code(),
        }
    }

    /// Runs the words as one line, any number of times, as `watch` does.
    pub fn run_shell_code_repeatedly(&mut self, words: &[Word]) {
        self.in_subshell(|this| {
            this.in_loop = true;
            this.run_shell_code(&Word::joined(words, " "), &[]);
        });
    }

    /// Runs the words as one line, in this shell.
    pub fn run_eval(&mut self, words: &[Word]) {
        let code = Word::joined(words, " ");
        if !code.is_known() {
            self.record_unknown_code();
        }
        self.walk_text(&code.text);
    }

    /// Runs the script that the first word names, or with none, the code on the standard input.
    pub fn run_file_or_input(&mut self, words: &[Word], interpreter: Interpreter) {
        match words.split_first() {
            Some((file, arguments)) if file.text != "-" && file.text != "/dev/stdin" => {
                self.run_script(file, arguments, interpreter);
            }
            _ => self.run_input(interpreter),
        }
    }

    fn run_input(&mut self, interpreter: Interpreter) {
        let input = std::mem::take(&mut self.input);
        let is_shell = interpreter == Interpreter::Shell;
        match (&input.text, &input.file) {
            (Some(code), _) if is_shell => self.run_shell_code(code, &[]),
            (Some(code), _) => {
                self.record_action("shell.script");
                self.read_inline_code(code);
            }
            (None, Some(file)) => self.run_script(file, &[], interpreter),
            (None, None) => self.record_unknown_code(),
        }
        // What a command prints is only a good guess, and that is not enough for code.
        if is_shell && input.piped {
            self.record_unknown_code();
        }
    }

    /// Runs `source file`. The file is followed in a subshell, so whatever it may change in this
    /// shell is forgotten afterwards.
    pub fn run_sourced(&mut self, words: &[Word]) {
        let Some((file, arguments)) = words.split_first() else {
            return self.record_unknown_code();
        };
        self.run_script(file, arguments, Interpreter::Shell);
        let FileText::Known(text) = self.text_of(file) else {
            return;
        };
        self.scope
            .unsettle_variables(|name| text.contains(&format!("{name}=")));
        if text
            .split_whitespace()
            .any(|word| matches!(word, "cd" | "pushd"))
        {
            self.scope.forget_folder();
        }
    }

    /// Runs a script file, and follows it if it is shell code that can be read.
    pub fn run_script(&mut self, file: &Word, arguments: &[Word], interpreter: Interpreter) {
        self.record_read(file);
        self.guard_own_files_among(arguments);
        self.record_files_among(arguments);
        self.in_other_folders_with(file, |this| this.run_script(file, arguments, interpreter));

        // A generated `configure` is a build step, and like a Makefile it is not followed.
        let is_generated = file.text.ends_with("/configure");
        match self.text_of(file) {
            FileText::Known(text) if !is_generated && interpreter.is_shell_for(file, &text) => {
                self.follow_script(file, &text, arguments);
            }
            FileText::Rewritten if interpreter.is_shell_for(file, "") => {
                self.record_action("shell.unknown")
            }
            FileText::Unavailable
                if !is_generated && self.is_unreadable_shell_script(file, interpreter) =>
            {
                self.give_up();
                self.record_unfollowed_script(file);
            }
            _ => self.record_unfollowed_script(file),
        }
    }

    fn follow_script(&mut self, file: &Word, text: &str, arguments: &[Word]) {
        self.record_action("shell.script");
        // Scripts find their own folder by this element of an array, and arrays are not followed.
        let text = text
            .replace("\r\n", "\n")
            .replace("${BASH_SOURCE[0]}", "$0");
        self.in_subshell(|this| {
            this.in_script = true;
            this.scope.set_arguments(Some(arguments));
            this.assign("0", file.clone());
            this.assign("BASH_SOURCE", file.clone());
            this.walk_source(&text);
        });
    }

    /// The project's own script is local work, unless its name says that it ships something.
    fn record_unfollowed_script(&mut self, file: &Word) {
        let may_be_url = file.text.contains(':');
        if self.is_in_project(file) && !may_be_url && !sounds_like_shipping(&file.text) {
            self.record_action("shell.script");
        } else {
            self.record_action("shell.unknown");
        }
    }

    /// `text_of` looks only in the first folder that the shell may be in. This does `walk` in each
    /// other one from which `file` can be found.
    pub fn in_other_folders_with(&mut self, file: &Word, walk: impl Fn(&mut Self)) {
        if file.text.starts_with('/') {
            return;
        }
        for folder in self.scope.folders.clone().into_iter().skip(1) {
            self.in_subshell(|this| {
                this.scope.folders = vec![folder];
                let is_readable = matches!(this.text_of(file), FileText::Known(_));
                if is_readable || this.is_unreadable_shell_script(file, Interpreter::Shell) {
                    walk(this);
                }
            });
        }
    }

    /// Whether running this file by its path would run shell code.
    pub fn is_shell_script(&self, file: &Word) -> bool {
        let interpreter = Interpreter::ByFirstLine;
        match self.text_of(file) {
            FileText::Known(text) if interpreter.is_shell_for(file, &text) => true,
            _ => self.is_unreadable_shell_script(file, interpreter),
        }
    }

    fn is_unreadable_shell_script(&self, file: &Word, interpreter: Interpreter) -> bool {
        let path = self.literal_path_of(file);
        let Some(start) = path.and_then(|path| self.setting.machine.unreadable_start(&path)) else {
            return false;
        };
        let is_compiled =
            interpreter == Interpreter::ByFirstLine && first_line(&start).contains('\0');
        interpreter.is_shell_for(file, &start) && !is_compiled
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
