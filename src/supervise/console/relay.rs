//! Carries bytes between the real terminal and the command's, and puts a card between them when a question waits.

use super::{
    keyboard::Keyboard,
    questions::{Answer, Expects, Questions, Queued},
    screen::{self, Placement, Screen},
    tty::Tty,
};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::{Errno, read, write},
};
use std::{
    os::fd::{AsFd, BorrowedFd},
    time::{Duration, Instant},
};

const BUFFER_BYTES: usize = 1 << 16;
/// How often the clock is looked at while a card is up or a redraw is under way.
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};
/// How long the command's terminal stays a column narrower, so that the command notices and redraws.
const REDRAW: Duration = Duration::from_millis(150);

/// The relay. With no terminal it only waits.
pub struct Relay<'a> {
    tty: Option<Tty>,
    questions: &'a Questions,
    keyboard: Keyboard,
    screen: Screen,
    /// The card that is up. Meanwhile the command's output is not read, so it cannot paint over the card.
    card: Option<ShownCard>,
    /// What has been typed for the command, and its terminal has had no room for yet.
    typed: Vec<u8>,
    buffer: Vec<u8>,
    has_hung_up: bool,
    narrowed_until: Option<Instant>,
}

struct ShownCard {
    queued: Queued,
    placement: Placement,
    /// The last line, as it is on the screen now.
    prompt_shown: String,
}

impl<'a> Relay<'a> {
    /// Takes the terminal, if there is one.
    pub fn new(tty: Option<Tty>, questions: &'a Questions) -> Self {
        let mut relay = Self {
            tty,
            questions,
            keyboard: Keyboard::new(Instant::now()),
            screen: Screen::default(),
            card: None,
            typed: Vec::new(),
            buffer: vec![0; BUFFER_BYTES],
            has_hung_up: false,
            narrowed_until: None,
        };
        relay.resume();
        relay
    }

    /// Whether keys such as Ctrl-C come to us as bytes, and not as signals.
    pub fn has_the_keyboard(&self) -> bool {
        self.tty.as_ref().is_some_and(Tty::is_taken) && !self.has_hung_up
    }

    /// Relays until `also` can be read or `Questions::wake_relay` is called.
    pub fn relay_until_woken(&mut self, also: BorrowedFd) {
        loop {
            self.update_card();
            self.finish_redraw();
            let ready = self.wait(also);
            if ready.input {
                self.take_input();
            }
            self.pass_on_typed();
            if ready.output {
                self.pass_on_output();
            }
            if ready.woken {
                while read(&self.questions.rung, &mut [0; 64]).is_ok_and(|count| count > 0) {}
                return;
            }
        }
    }

    fn wait(&self, also: BorrowedFd) -> Ready {
        let mut watched = vec![
            PollFd::new(&also, PollFlags::IN),
            PollFd::new(&self.questions.rung, PollFlags::IN),
        ];
        if let Some(tty) = &self.tty {
            let mut of_command = PollFlags::empty();
            of_command.set(PollFlags::IN, self.card.is_none());
            of_command.set(PollFlags::OUT, !self.typed.is_empty());
            watched.push(PollFd::new(&tty.master, of_command));
            if self.has_the_keyboard() && (self.typed.len() < BUFFER_BYTES || self.card.is_some()) {
                watched.push(PollFd::from_borrowed_fd(tty.real.as_fd(), PollFlags::IN));
            }
        }
        // A shell's `fg` sends no signal to a job that is running, so one in the background has to look.
        let is_behind = self
            .tty
            .as_ref()
            .is_some_and(|tty| tty.is_attended && !tty.is_taken());
        let needs_clock = self.card.is_some() || self.narrowed_until.is_some() || is_behind;
        // A signal that interrupts this has written to `also`, so the next wait ends at once.
        let _ = poll(&mut watched, needs_clock.then_some(&TICK));
        let is_ready = |index: usize| {
            watched
                .get(index)
                .is_some_and(|fd| !(fd.revents() - PollFlags::OUT).is_empty())
        };
        Ready {
            woken: is_ready(0) || is_ready(1),
            output: is_ready(2),
            input: is_ready(3),
        }
    }

    fn take_input(&mut self) {
        let Some(tty) = &self.tty else { return };
        let mut input = [0; 4096];
        match read(&tty.real, &mut input) {
            Err(Errno::INTR | Errno::AGAIN) => {}
            Ok(0) | Err(_) => {
                self.has_hung_up = true;
                self.questions.set_attended(false);
            }
            Ok(count) => {
                let for_the_command = self
                    .keyboard
                    .take(input.get(..count).unwrap_or_default(), Instant::now());
                // A card can be answered even if the command has stopped reading. What it has no room for is lost.
                if self.typed.len() < BUFFER_BYTES {
                    self.typed.extend(for_the_command);
                }
            }
        }
    }

    fn pass_on_typed(&mut self) {
        if let Some(tty) = &self.tty
            && !self.typed.is_empty()
            && let Ok(written) = write(&tty.master, &self.typed)
        {
            self.typed.drain(..written);
        }
    }

    /// Passes on up to a buffer of what the command has written. Says whether there was any.
    fn pass_on_output(&mut self) -> bool {
        let Some(tty) = &mut self.tty else {
            return false;
        };
        let mut filled = 0;
        while let Some(room @ [_, ..]) = self.buffer.get_mut(filled..)
            && let Ok(count @ 1..) = read(&tty.master, room)
        {
            filled += count;
        }
        let output = self.buffer.get(..filled).unwrap_or_default();
        if self.screen.note(output) {
            tty.standby.note_screen(self.screen.reset());
        }
        tty.show(output);
        filled > 0
    }

    /// Passes on what the command has written so far. One that writes without end is not waited for.
    fn catch_up(&mut self) {
        for _ in 0..16 {
            if !self.pass_on_output() {
                return;
            }
        }
    }

    fn update_card(&mut self) {
        if let Some(tty) = &mut self.tty
            && !tty.is_taken()
        {
            tty.take();
        }
        if let Some(card) = &self.card {
            let id = card.queued.id;
            if let Some(answer) = self.keyboard.answer(Instant::now()) {
                self.close_card(&match &answer {
                    Answer::Key(key) => format!("You pressed {}.", char::from(*key)),
                    Answer::Line(_) | Answer::NobodyThere => String::new(),
                });
                self.questions.answer(id, answer);
            } else if self.questions.first_id() != Some(id) {
                self.close_unanswered_card("This no longer waits here.");
            }
        }
        if self.card.is_none()
            && self.has_the_keyboard()
            && let Some(first) = self.questions.first()
        {
            self.open_card(first);
        }
        self.update_prompt();
    }

    fn open_card(&mut self, queued: Queued) {
        let question = &queued.question;
        self.catch_up();
        let Some(tty) = &mut self.tty else { return };
        let placement = self.screen.placement(tty.command_reads_lines());
        tty.standby
            .note_screen(self.screen.closing(placement, "") + &self.screen.reset());
        tty.show(self.screen.opening(placement, &question.card).as_bytes());
        if question.expects != Expects::Line {
            tty.show(screen::attention().as_bytes());
        }
        self.keyboard.expect(Some(question.expects), Instant::now());
        self.card = Some(ShownCard {
            queued,
            placement,
            prompt_shown: String::new(),
        });
    }

    /// The prompt is faint until the card takes an answer.
    fn update_prompt(&mut self) {
        let (Some(card), Some(tty)) = (&mut self.card, &self.tty) else {
            return;
        };
        let weight = if self.keyboard.is_armed(Instant::now()) {
            1
        } else {
            2
        };
        let prompt = format!(
            "\r\x1b[K\x1b[{weight}m{}\x1b[0m {}",
            card.queued.question.prompt,
            self.keyboard.line()
        );
        if prompt != card.prompt_shown {
            tty.show(prompt.as_bytes());
            card.prompt_shown = prompt;
        }
    }

    /// Closes it with its asker's last word, or else with `otherwise`.
    fn close_unanswered_card(&mut self, otherwise: &str) {
        let card = self.card.as_ref();
        let said = card.and_then(|card| card.queued.last_word.get().cloned());
        self.close_card(said.as_deref().unwrap_or(otherwise));
    }

    fn close_card(&mut self, last_word: &str) {
        let (Some(card), Some(tty)) = (self.card.take(), &mut self.tty) else {
            return;
        };
        self.keyboard.expect(None, Instant::now());
        tty.show(self.screen.closing(card.placement, last_word).as_bytes());
        tty.standby.note_screen(self.screen.reset());
        if card.placement == Placement::Over {
            tty.copy_size(1);
            self.narrowed_until = Some(Instant::now() + REDRAW);
        }
    }

    fn finish_redraw(&mut self) {
        if self
            .narrowed_until
            .is_some_and(|until| Instant::now() >= until)
        {
            self.narrowed_until = None;
            self.resize();
        }
    }

    /// Gives the command's terminal the size that the real one has now.
    pub fn resize(&self) {
        if let Some(tty) = &self.tty {
            tty.copy_size(0);
        }
    }

    /// Hands the terminal back to the shell. A card that is up is shown again after `resume`.
    pub fn pause(&mut self) {
        self.close_card("");
        self.catch_up();
        if let Some(tty) = &mut self.tty {
            tty.give_back();
        }
    }

    /// Takes the terminal again, if we are the job in front.
    pub fn resume(&mut self) {
        if let Some(tty) = &mut self.tty {
            tty.take();
        }
        self.resize();
    }

    /// Shows the last of the command's output, and leaves the terminal as it was found.
    pub fn finish(mut self) {
        self.questions.set_attended(false);
        self.close_unanswered_card("The command has ended.");
        self.catch_up();
        if let Some(tty) = &self.tty {
            tty.show(self.screen.reset().as_bytes());
        }
    }
}

/// What a wait has found.
struct Ready {
    woken: bool,
    output: bool,
    input: bool,
}
