//! What has to hold of the reading of the terminal and of the command's output, on any input. `src/fuzz.rs` runs these.

use super::{
    keyboard::Keyboard,
    questions::{Answer, Expects},
    screen::{Placement, Screen},
};
use std::time::{Duration, Instant};

/// The input is cut into reads at each `|`, and each `_` is a pause of two seconds instead.
/// Only a lone key between two pauses answers, and the command gets everything else, in order.
pub fn keyboard(bytes: &[u8]) -> Option<()> {
    let mut now = Instant::now();
    let mut keyboard = Keyboard::new(now);
    keyboard.expect(Some(Expects::Key(b"yn")), now);
    let mut line_reader = Keyboard::new(now);
    line_reader.expect(Some(Expects::Line), now);

    let mut has_answered = false;
    for (number, burst) in bytes.split(|byte| *byte == b'_').enumerate() {
        let (mut typed, mut passed_on) = (Vec::<u8>::new(), Vec::new());
        for read in burst
            .split(|byte| *byte == b'|')
            .filter(|it| !it.is_empty())
        {
            typed.extend(read);
            passed_on.extend(keyboard.take(read, now));
            assert!(keyboard.answer(now).is_none() && line_reader.take(read, now).is_empty());
        }
        now += Duration::from_secs(2);
        match keyboard.answer(now) {
            Some(Answer::Key(key)) => {
                assert!(number > 0 && typed == [key] && passed_on.is_empty());
                has_answered = true;
            }
            Some(other) => unreachable!("{other:?}"),
            None => assert_eq!(passed_on, typed),
        }
    }
    assert!(!line_reader.line().contains(char::is_control));
    has_answered.then_some(())
}

/// The command's output, cut at each `|`, sets the same modes as it does whole. The reset then leaves the other screen.
pub fn screen(bytes: &[u8]) -> Option<()> {
    let pieces: Vec<&[u8]> = bytes.split(|byte| *byte == b'|').collect();
    let (mut whole, mut in_pieces) = (Screen::default(), Screen::default());
    whole.note(&pieces.concat());
    for piece in pieces {
        in_pieces.note(piece);
    }
    assert_eq!(in_pieces.reset(), whole.reset());
    whole.note(whole.reset().as_bytes());
    assert!(whole.placement(true) == Placement::Below);
    Some(())
}
