//! What the command has done to the screen, and so how to put a card on it and take that away again.

use crate::host;

const ESCAPE: u8 = 0x1b;
/// Ends any sequence that the command left open, and undoes whatever could hide or garble text.
const PLAIN_TEXT: &str = "\x18\x1b\\\x1b[0m\x1b(B\x0f\x1b[?2026l\x1b[?7h";
const ENTER_OTHER_SCREEN: &str = "\x1b[?1049h\x1b[H\x1b[2J";
const LEAVE_OTHER_SCREEN: &str = "\x1b[?1049l";
/// Stops reports of keys, the mouse, focus and pastes, and shows the cursor.
const USUAL_MODES: &str = "\x1b>\x1b[?1;1000;1002;1003;1004;1006;2004l\x1b[?25h\x1b[0m";

/// The modes that the command's output has set.
#[derive(Default)]
pub struct Screen {
    parser: vte::Parser,
    modes: Modes,
    /// Whether the last piece of output may have ended inside an escape sequence.
    follows_escape: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Modes {
    has_set_any: bool,
    is_on_other_screen: bool,
    /// Whether it has asked for keys to be reported as escape sequences.
    has_encoded_keys: bool,
}

impl vte::Perform for Modes {
    fn csi_dispatch(&mut self, parameters: &vte::Params, prefix: &[u8], _: bool, action: char) {
        match (prefix, action) {
            (b"?", 'h' | 'l') => {
                self.has_set_any = true;
                if parameters
                    .iter()
                    .any(|mode| matches!(mode, [47 | 1047 | 1049]))
                {
                    self.is_on_other_screen = action == 'h';
                }
            }
            (b">", 'u') => self.has_encoded_keys = true,
            (b"<", 'u') => self.has_encoded_keys = false,
            _ => {}
        }
    }
}

/// Where a card is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// Under what a line-by-line program has printed, where it stays.
    Below,
    /// On the terminal's other screen. The terminal itself brings back what the command had drawn.
    OtherScreen,
    /// Over a program that has the other screen itself, and that has to redraw afterwards.
    Over,
}

impl Screen {
    /// Notes a piece of the command's output, and says whether it changed a mode. Plain text is passed over unread, which keeps the relay fast.
    pub fn note(&mut self, output: &[u8]) -> bool {
        let before = self.modes;
        let has_escape = output.contains(&ESCAPE);
        if has_escape || self.follows_escape {
            self.parser.advance(&mut self.modes, output);
        }
        // A sequence that sets a mode can come in any number of pieces, and has ended by its first letter.
        self.follows_escape =
            has_escape || (self.follows_escape && !output.iter().any(u8::is_ascii_alphabetic));
        self.modes != before
    }

    /// Where a card goes. `reads_lines` is false for a program that takes single keys.
    pub fn placement(&self, reads_lines: bool) -> Placement {
        if self.modes.is_on_other_screen {
            Placement::Over
        } else if reads_lines {
            Placement::Below
        } else {
            Placement::OtherScreen
        }
    }

    /// What to write in order to show a card, up to its prompt.
    pub fn opening(&self, placement: Placement, card: &str) -> String {
        let room = match placement {
            Placement::Below => "\r\n\x1b[J",
            Placement::OtherScreen => ENTER_OTHER_SCREEN,
            Placement::Over => "\x1b[r\x1b[H\x1b[2J",
        };
        let plain_keys = if self.modes.has_encoded_keys {
            "\x1b[>0u"
        } else {
            ""
        };
        format!(
            "{PLAIN_TEXT}{room}{plain_keys}{}\r\n\r\n",
            card.replace('\n', "\r\n")
        )
    }

    /// What to write once a card is done with. `last_word` replaces the prompt of one that stays.
    pub fn closing(&self, placement: Placement, last_word: &str) -> String {
        let own_keys = if self.modes.has_encoded_keys {
            "\x1b[<u"
        } else {
            ""
        };
        match placement {
            Placement::Below => format!("{own_keys}\r\x1b[K{last_word}\r\n"),
            Placement::OtherScreen => format!("{own_keys}{LEAVE_OTHER_SCREEN}"),
            Placement::Over => format!("{own_keys}\x1b[H\x1b[2J"),
        }
    }

    /// What puts the terminal back as a shell expects it, whatever the command left undone.
    pub fn reset(&self) -> String {
        let Modes {
            has_set_any,
            is_on_other_screen,
            has_encoded_keys,
        } = self.modes;
        let steps = [
            (has_set_any, PLAIN_TEXT),
            (has_encoded_keys, "\x1b[<u"),
            (is_on_other_screen, LEAVE_OTHER_SCREEN),
            (has_set_any, USUAL_MODES),
        ];
        steps
            .iter()
            .filter(|(is_needed, _)| *is_needed)
            .map(|(_, step)| *step)
            .collect()
    }
}

/// The bell, and the terminal's own notification. Terminals know one of two forms of that.
pub fn attention() -> &'static str {
    let term = host::variable("TERM").unwrap_or_default();
    if host::variable("VTE_VERSION").is_some()
        || term.starts_with("foot")
        || term.starts_with("rxvt")
    {
        "\x07\x1b]777;notify;delegation;A question waits for you\x1b\\"
    } else {
        "\x07\x1b]9;delegation: a question waits for you\x1b\\"
    }
}
