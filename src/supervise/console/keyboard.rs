//! Tells an answer to a card from what is meant for the command.
//!
//! A key answers only if it comes alone: after a second with no input since the card appeared, and with none straight after it.
//! What is pasted, and what the terminal itself replies to an escape sequence, never answers.

use super::questions::{Answer, Expects};
use std::time::{Duration, Instant};

/// How long there has to be no input before a card takes an answer.
const ARMING: Duration = Duration::from_secs(1);
/// How long a key is held back, in case it is the first of a word such as "yes".
const SETTLING: Duration = Duration::from_millis(250);
const MAX_LINE_CHARS: usize = 100;

/// What has been typed so far, as far as that matters.
pub struct Keyboard {
    parser: vte::Parser,
    typed: Typed,
    expects: Option<Expects>,
    /// When the last input came, or the card appeared.
    quiet_since: Instant,
    /// A key that will be the answer unless more input follows.
    held: Option<u8>,
    line: String,
    is_line_done: bool,
}

/// The keys in one piece of input, without escape sequences and pasted text.
#[derive(Default)]
struct Typed {
    keys: Vec<char>,
    is_pasting: bool,
}

impl vte::Perform for Typed {
    fn print(&mut self, key: char) {
        if !self.is_pasting {
            self.keys.push(key);
        }
    }

    fn execute(&mut self, control: u8) {
        self.print(control.into());
    }

    fn csi_dispatch(&mut self, parameters: &vte::Params, _: &[u8], _: bool, action: char) {
        match (parameters.iter().next(), action) {
            (Some([200]), '~') => self.is_pasting = true,
            (Some([201]), '~') => self.is_pasting = false,
            _ => {}
        }
    }
}

impl Keyboard {
    /// A keyboard with no card up.
    pub fn new(now: Instant) -> Self {
        Self {
            parser: vte::Parser::new(),
            typed: Typed::default(),
            expects: None,
            quiet_since: now,
            held: None,
            line: String::new(),
            is_line_done: false,
        }
    }

    /// A card has appeared, or with nothing expected has gone. A key that was held for an earlier card is dropped.
    pub fn expect(&mut self, expects: Option<Expects>, now: Instant) {
        self.expects = expects;
        self.quiet_since = now;
        self.held = None;
        self.line.clear();
        self.is_line_done = false;
    }

    /// Takes what one read of the terminal gave, and returns what the command is to get.
    pub fn take(&mut self, input: &[u8], now: Instant) -> Vec<u8> {
        let was_armed = self.is_armed(now);
        self.quiet_since = now;
        self.typed.keys.clear();
        self.parser.advance(&mut self.typed, input);

        match (self.expects, input, &self.typed.keys[..]) {
            (Some(Expects::Line), ..) => {
                self.edit_line(input == b"\x1b");
                Vec::new()
            }
            (Some(Expects::Key(answers)), [key], [_])
                if was_armed && self.held.is_none() && answers.contains(key) =>
            {
                self.held = Some(*key);
                Vec::new()
            }
            _ => self
                .held
                .take()
                .into_iter()
                .chain(input.iter().copied())
                .collect(),
        }
    }

    fn edit_line(&mut self, is_escape: bool) {
        if is_escape || self.typed.keys.contains(&'\x03') {
            self.line.clear();
            self.is_line_done = true;
        }
        for key in &self.typed.keys {
            match key {
                _ if self.is_line_done => {}
                '\r' | '\n' => self.is_line_done = true,
                '\x7f' | '\x08' => {
                    self.line.pop();
                }
                ' '..='~' if self.line.len() < MAX_LINE_CHARS => self.line.push(*key),
                _ => {}
            }
        }
    }

    /// Whether a key would be taken as an answer now.
    pub fn is_armed(&self, now: Instant) -> bool {
        self.expects == Some(Expects::Line)
            || self.held.is_some()
            || now >= self.quiet_since + ARMING
    }

    /// The line so far.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// The answer, once there is one.
    pub fn answer(&mut self, now: Instant) -> Option<Answer> {
        if self.is_line_done {
            return Some(Answer::Line(self.line.trim().into()));
        }
        self.held
            .take_if(|_| now >= self.quiet_since + SETTLING)
            .map(Answer::Key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives each piece of input at its time in milliseconds since the card appeared. Returns the answer, and what the command got.
    fn outcome(expects: Expects, input: &[(u64, &str)]) -> (Option<Answer>, String) {
        let shown = Instant::now();
        let mut keyboard = Keyboard::new(shown);
        keyboard.expect(Some(expects), shown);
        let mut passed = Vec::new();
        for (millis, piece) in input {
            passed.extend(keyboard.take(piece.as_bytes(), shown + Duration::from_millis(*millis)));
        }
        (
            keyboard.answer(shown + Duration::from_secs(60)),
            String::from_utf8(passed).unwrap(),
        )
    }

    #[test]
    fn only_a_lone_key_after_a_quiet_second_answers() {
        let for_the_command: [&[(u64, &str)]; 9] = [
            &[(900, "y")],
            &[(800, "x"), (1500, "y")],
            &[(2000, "y"), (2100, "e"), (2200, "s")],
            &[(2000, "y"), (2100, "y")],
            &[(2000, "y\r")],
            &[(2000, "\x1b[200~y\x1b[201~")],
            &[(0, "\x1b[200~"), (2000, "y")],
            &[(0, "\x1b[?2026;2$"), (2000, "y")],
            &[(0, "\x1b]52;c;"), (2000, "y")],
        ];
        for input in for_the_command {
            let all: String = input.iter().map(|(_, piece)| *piece).collect();
            assert_eq!(
                outcome(Expects::Key(b"yna"), input),
                (None, all),
                "{input:?}"
            );
        }
        let answered = outcome(Expects::Key(b"yna"), &[(100, "hey"), (1100, "n")]);
        assert_eq!(answered, (Some(Answer::Key(b'n')), "hey".into()));
    }

    #[test]
    fn a_line_can_be_corrected_or_given_up_and_never_reaches_the_command() {
        for (input, line) in [
            ("allow x\x7fit\r", "allow it"),
            ("allow\x03", ""),
            ("\x1b", ""),
        ] {
            assert_eq!(
                outcome(Expects::Line, &[(0, input)]),
                (Some(Answer::Line(line.into())), String::new())
            );
        }
    }
}
