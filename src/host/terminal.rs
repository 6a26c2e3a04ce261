//! The one file that writes to, and reads from, the standard streams on a person's behalf.

use crate::model::{Code, Explain, Result, text::visible};
use console::{Term, style};
use indicatif::{ProgressBar, ProgressStyle};
use rustix::termios::{self, OptionalActions, Termios};
use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    os::fd::{AsFd, OwnedFd},
    path::Path,
};

/// Leaves the other screen, stops reports of keys, the mouse and pastes, and shows the cursor on a clear line.
const RESET_SCREEN: &str =
    "\x1b[?1047l\x1b>\x1b[?1;1000;1002;1003;1006;2004l\x1b[?25h\x1b[0m\x1b[999;1H";

/// Whether anybody still reads the output.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Present,
    Gone,
}

/// Writes a result. A reader that has gone away does not change the exit status.
pub fn print(text: &str) -> Result<()> {
    print_line(text.as_bytes())?;
    Ok(())
}

/// Writes one line of many.
pub fn print_line(line: &[u8]) -> Result<Reader> {
    reader_after(io::stdout().lock().write_all(&[line, b"\n"].concat()))
}

/// What a write to stdout says about its reader.
pub fn reader_after(written: io::Result<()>) -> Result<Reader> {
    match written {
        Ok(()) => Ok(Reader::Present),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Reader::Gone),
        Err(error) => Err(error).explain(
            Code::Unavailable,
            "cannot write the output",
            "check where it goes",
        ),
    }
}

/// Writes what is not a result. If stderr fails, there is nowhere left to say so.
pub fn say(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Writes one labelled line to stderr, with its control characters made visible.
pub fn tell(label: &str, message: impl Display) {
    let label = format!("{label}:");
    say(format_args!(
        "{} {}",
        style(label).for_stderr().bold(),
        visible(message)
    ));
}

/// Rings the bell, if stderr is a terminal.
pub fn ring() {
    if io::stderr().is_terminal() {
        let _ = io::stderr().write_all(b"\x07");
    }
}

/// The number of columns of stdout, if that is a terminal.
pub fn stdout_width() -> Option<u16> {
    Term::stdout().size_checked().map(|(_, columns)| columns)
}

/// The number of columns of stdout, or else of stderr.
pub fn width() -> Option<u16> {
    stdout_width().or_else(|| Term::stderr().size_checked().map(|(_, columns)| columns))
}

/// The number of rows of stdout, or else of stderr.
pub fn height() -> Option<u16> {
    let size = Term::stdout()
        .size_checked()
        .or_else(|| Term::stderr().size_checked());
    size.map(|(rows, _)| rows)
}

/// A bar on stderr, if it is wanted and that is a terminal. It is wiped when it is dropped.
pub fn progress(
    wanted: bool,
    doing: &'static str,
    total: impl FnOnce() -> Option<u64>,
) -> ProgressBar {
    if !wanted || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    match total() {
        Some(total) => ProgressBar::new(total)
            .with_message(doing)
            .with_style(styled("{msg} {wide_bar} {percent:>3}% {elapsed}")),
        None => ProgressBar::hidden(),
    }
}

/// A running count, in place of a bar whose total is not known.
pub fn counter(wanted: bool, counted: &'static str) -> ProgressBar {
    progress(wanted, counted, || Some(u64::MAX)).with_style(styled("{msg} {pos} {elapsed}"))
}

fn styled(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

/// Whether there is a person to ask.
pub fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Whether a person can be asked through `/dev/tty`, even if stdin is a pipe.
pub fn is_reachable() -> bool {
    is_attended() || (io::stderr().is_terminal() && std::fs::File::open("/dev/tty").is_ok())
}

/// Whether this process's job is the one that stdin's terminal is given to.
pub fn is_in_front() -> bool {
    termios::tcgetpgrp(io::stdin()) == Ok(rustix::process::getpgrp())
}

/// The terminal of the first of stdin, stderr and stdout that is on one.
pub fn of_any_stream() -> io::Result<Option<OwnedFd>> {
    let (stdin, stderr, stdout) = (io::stdin(), io::stderr(), io::stdout());
    let streams = [stdin.as_fd(), stderr.as_fd(), stdout.as_fd()];
    let first = streams.into_iter().find(IsTerminal::is_terminal);
    first.map(|stream| stream.try_clone_to_owned()).transpose()
}

/// Asks for one line.
pub fn ask(prompt: &str) -> Result<String> {
    let input = dialoguer::Input::<String>::new()
        .with_prompt(prompt)
        .allow_empty(true)
        .report(false);
    let answer =
        input
            .interact()
            .explain(Code::Waiting, "no answer", "delegation proposal approve")?;
    Ok(answer.trim().to_owned())
}

/// Asks for the passphrase of a key. `again` says that the last one was wrong.
pub fn ask_passphrase(key: &Path, again: bool) -> Result<String> {
    if !is_attended() {
        let cause = format!(
            "{} is locked, and there is no terminal to ask on",
            key.display()
        );
        return Err(Code::KeyUnavailable.because(
            cause,
            "run this in a terminal, or load the key with `ssh-add`",
        ));
    }
    prompt_for_passphrase(key, again)
}

/// The same, whatever stdin is.
pub fn prompt_for_passphrase(key: &Path, again: bool) -> Result<String> {
    if again {
        say("That was not it.");
    }
    dialoguer::Password::new()
        .with_prompt(format!("Passphrase for {}", visible(key.display())))
        .allow_empty_password(true)
        .report(false)
        .interact()
        .explain(Code::KeyUnavailable, "no passphrase", "try again")
}

/// Asks twice for the passphrase of a key that is about to be made.
pub fn ask_new_passphrase() -> Result<String> {
    if !is_attended() {
        let cause = "a new key needs a passphrase, and there is no terminal to ask on";
        return Err(
            Code::Invalid.because(cause, "pass --no-passphrase, or an existing key as --key")
        );
    }
    dialoguer::Password::new()
        .with_prompt("Passphrase for your new key (required)")
        .with_confirmation("The same passphrase again", "They differ.")
        .report(false)
        .interact()
        .explain(Code::Invalid, "no passphrase", "try again")
}

/// The terminal's settings, to put back after a full-screen program has been killed.
pub struct SavedModes(Option<Termios>);

impl SavedModes {
    /// Notes the settings as they are now.
    pub fn save() -> Self {
        Self(
            termios::tcgetattr(io::stdin())
                .ok()
                .filter(|_| is_attended()),
        )
    }

    /// Puts them back, unless another job has the terminal by now.
    pub fn restore(self) {
        if let Some(saved) = self.0
            && is_in_front()
        {
            let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &saved);
            say(RESET_SCREEN);
        }
    }
}
