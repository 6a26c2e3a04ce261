//! The one file that writes to, and reads from, the terminal. Whatever it shows is escaped first.

use crate::model::{Code, Error, Explain, Result, text, text::visible};
use comfy_table::{ContentArrangement, presets};
use console::{Term, style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use std::{
    fmt::Display,
    io::{IsTerminal, Write},
    path::Path,
};

/// Writes a result. A reader that has gone away does not change the exit status.
pub fn print(text: &str) -> Result<()> {
    stream(text.as_bytes()).map(drop)
}

/// Writes one line of many, and says whether anybody still reads them.
pub fn stream(line: &[u8]) -> Result<bool> {
    written(std::io::stdout().lock().write_all(&[line, b"\n"].concat()))
}

pub fn written(result: std::io::Result<()>) -> Result<bool> {
    match result {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(false),
        other => other.map(|()| true).explain(
            Code::Unavailable,
            "cannot write the output",
            "check where it goes",
        ),
    }
}

/// Writes what is not a result. If stderr fails, there is nowhere left to say so.
pub fn say(text: &str) {
    let _ = std::io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn tell(label: &str, message: impl Display) {
    say(&format!(
        "{} {}",
        style(format_args!("{label}:")).for_stderr().bold(),
        visible(message)
    ));
}

#[derive(Clone, Copy, Default)]
pub struct Out {
    pub json: bool,
    pub quiet: bool,
    /// A child owns stdout, so results go to stderr.
    pub aside: bool,
}

impl Out {
    fn print(self, text: &str) -> Result<()> {
        if !self.aside {
            return print(text);
        }
        say(text);
        Ok(())
    }

    /// Prints a result: as JSON, as the bare `id`, or for a person.
    pub fn created(
        self,
        value: &impl Serialize,
        id: Option<&str>,
        human: impl FnOnce() -> String,
    ) -> super::Exit {
        match (self.json, self.quiet, id) {
            (true, ..) => self.print(&text::json(value)?),
            (_, true, Some(id)) => self.print(id),
            (_, true, None) => Ok(()),
            _ => self.print(&human()),
        }
        .map(|()| 0)
    }

    pub fn result(self, value: &impl Serialize, human: impl FnOnce() -> String) -> super::Exit {
        self.created(value, None, human)
    }

    /// Prints a list. With `-q` it is the first column alone.
    pub fn list<const N: usize>(
        self,
        value: &impl Serialize,
        next_cursor: Option<u64>,
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> super::Exit {
        let rows: Vec<_> = rows.into_iter().collect();
        let ids = rows
            .iter()
            .filter_map(|row| row.first())
            .cloned()
            .collect::<Vec<_>>()
            .join("\n");
        self.created(value, Some(&*ids).filter(|ids| !ids.is_empty()), || {
            table(Some(header), rows)
        })?;
        if let Some(cursor) = next_cursor.filter(|_| !self.json) {
            tell(
                "more",
                format_args!("for older ones, add --cursor {cursor}"),
            );
        }
        Ok(0)
    }

    /// The next step, for a person.
    pub fn next(self, command: impl Display) {
        if !self.json && !self.quiet {
            tell("next", command);
        }
    }

    pub fn fail(self, error: &Error) -> u8 {
        if !self.json
            || text::json(error)
                .and_then(|json| self.print(&json))
                .is_err()
        {
            tell("error", format_args!("{error} [{}]", error.code.as_str()));
            tell("hint", &error.hint);
        }
        error.code.exit()
    }
}

/// Columns fit a terminal. In a pipe each row is one line.
pub fn table<const N: usize>(
    header: Option<[&str; N]>,
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = comfy_table::Table::new();
    table
        .load_style(presets::NOTHING)
        .add_rows(header)
        .add_rows(rows.into_iter().map(|row| row.map(visible)));
    if let Some((_, width)) = Term::stdout().size_checked() {
        table
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(width.saturating_add(2));
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    // Only the last column wraps, so that ids stay whole.
    table.set_constraints(vec![
        comfy_table::ColumnConstraint::ContentWidth;
        N.saturating_sub(1)
    ]);
    table.trim_fmt()
}

/// A title over labelled lines.
pub struct Card(String);

const LABEL_WIDTH: usize = 12;

impl Card {
    pub fn new(title: impl Display) -> Self {
        Self(visible(title))
    }

    /// Wraps at spaces only, so that an id or a path can be copied.
    pub fn lines(mut self, label: &str, lines: impl IntoIterator<Item = impl Display>) -> Self {
        let width = Term::stdout()
            .size_checked()
            .or(Term::stderr().size_checked())
            .map_or(80, |(_, width)| width.min(100));
        let (mut first, blank) = (
            format!("  {label:<0$}", LABEL_WIDTH - 2),
            " ".repeat(LABEL_WIDTH),
        );
        for line in lines.into_iter().map(visible) {
            let hanging = if line.starts_with("- ") {
                format!("{blank}  ")
            } else {
                blank.clone()
            };
            let options = textwrap::Options::new(width.into())
                .initial_indent(&first)
                .subsequent_indent(&hanging);
            self.0.push('\n');
            self.0 += &textwrap::fill(
                &line,
                options
                    .break_words(false)
                    .word_splitter(textwrap::WordSplitter::NoHyphenation),
            );
            first.clone_from(&blank);
        }
        self
    }

    pub fn line(self, label: &str, line: impl Display) -> Self {
        self.lines(label, [line])
    }

    /// A line that is left out when there is nothing to list.
    pub fn any(self, label: &str, items: impl IntoIterator<Item = impl Display>) -> Self {
        self.lines(
            label,
            Some(text::list(items)).filter(|line| !line.is_empty()),
        )
    }

    /// Text with its own lines and spaces, each line behind a bar so that none can pass for part of the card.
    pub fn verbatim(self, label: &str, text: &str) -> Self {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        text.split_terminator('\n')
            .zip(labels)
            .fold(self, |card, (line, label)| {
                card.whole(label, &format!("| {line}"))
            })
    }

    /// A line that is never wrapped.
    pub fn whole(mut self, label: &str, line: &str) -> Self {
        self.0 += &format!("\n  {label:<0$}{1}", LABEL_WIDTH - 2, visible(line));
        self
    }

    pub fn end(self) -> String {
        self.0
    }
}

/// A bar on stderr, if that is a terminal. It is wiped when it is dropped.
pub fn progress(
    wanted: bool,
    doing: &'static str,
    total: impl FnOnce() -> Option<u64>,
) -> ProgressBar {
    let Some(total) = (wanted && std::io::stderr().is_terminal())
        .then(total)
        .flatten()
    else {
        return ProgressBar::hidden();
    };
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
    ProgressBar::new(total)
        .with_message(doing)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A running count, in place of a bar whose total is not known.
pub fn counter(wanted: bool, counted: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {pos} {elapsed}");
    progress(wanted, counted, || Some(u64::MAX))
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}

pub fn ring() {
    if std::io::stderr().is_terminal() {
        let _ = std::io::stderr().write_all(b"\x07");
    }
}

/// Whether there is a person to ask.
pub fn attended() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

pub fn ask(prompt: &str) -> Result<String> {
    let input = dialoguer::Input::<String>::new()
        .with_prompt(prompt)
        .allow_empty(true)
        .report(false);
    input
        .interact()
        .map(|answer| answer.trim().to_owned())
        .explain(Code::Waiting, "no answer", "delegation proposal approve")
}

pub fn passphrase(key: &Path, again: bool) -> Result<String> {
    if again {
        say("That was not it.");
    }
    let cause = format_args!(
        "{} is locked, and there is no terminal to ask on",
        key.display()
    );
    Code::KeyUnavailable.unless(
        attended(),
        cause,
        "run this in a terminal, or load the key with `ssh-add`",
    )?;
    let prompt = dialoguer::Password::new()
        .with_prompt(format!("Passphrase for {}", visible(key.display())));
    prompt
        .allow_empty_password(true)
        .report(false)
        .interact()
        .explain(Code::KeyUnavailable, "no passphrase", "try again")
}

pub fn new_passphrase() -> Result<String> {
    let cause = "a new key needs a passphrase, and there is no terminal to ask on";
    Code::Invalid.unless(
        attended(),
        cause,
        "pass --no-passphrase, or an existing key as --key",
    )?;
    let prompt = dialoguer::Password::new()
        .with_prompt("Passphrase for your new key (required)")
        .report(false);
    prompt
        .with_confirmation("The same passphrase again", "They differ.")
        .interact()
        .explain(Code::Invalid, "no passphrase", "try again")
}

/// The terminal's settings, to put back after a full-screen program has been killed.
pub struct Modes(Option<rustix::termios::Termios>);

impl Modes {
    pub fn save() -> Self {
        Self(
            rustix::termios::tcgetattr(std::io::stdin())
                .ok()
                .filter(|_| attended()),
        )
    }

    pub fn restore(self) {
        let in_front =
            rustix::termios::tcgetpgrp(std::io::stdin()) == Ok(rustix::process::getpgrp());
        if let Some(saved) = self.0.filter(|_| in_front) {
            let _ = rustix::termios::tcsetattr(
                std::io::stdin(),
                rustix::termios::OptionalActions::Now,
                &saved,
            );
            // Leave the other screen, stop reporting keys, the mouse and pastes, and show the cursor on a clear line.
            say("\x1b[?1047l\x1b>\x1b[?1;1000;1002;1003;1006;2004l\x1b[?25h\x1b[0m\x1b[999;1H");
        }
    }
}
