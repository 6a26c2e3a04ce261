//! A second process that puts the real terminal back if the supervisor is killed, and so cannot.

use crate::model::{Code, Explain, Result};
use rustix::termios::{
    self, ControlModes, InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex,
    Termios,
};
use serde::{Deserialize, Serialize};
use std::{
    io::{self, Write},
    os::fd::OwnedFd,
    process::{Child, Command, Stdio},
};

/// What would have to be done to the terminal now. The supervisor sends it as a line whenever it changes.
#[derive(Default, Serialize, Deserialize)]
struct Repairs {
    settings: Option<Settings>,
    /// The escape sequences that undo the screen's modes.
    screen: String,
}

/// Those of a terminal's settings that making it raw changes.
#[derive(Serialize, Deserialize)]
struct Settings {
    modes: [u64; 4],
    read_limits: [u8; 2],
}

/// The supervisor's end. Dropping it ends the process, which then does nothing.
pub struct Standby {
    process: Child,
    repairs: Repairs,
}

impl Standby {
    /// Starts it for this terminal.
    pub fn start(terminal: OwnedFd) -> io::Result<Self> {
        let process = Command::new(std::env::current_exe()?)
            .arg("standby")
            .stdin(Stdio::piped())
            .stdout(terminal)
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self {
            process,
            repairs: Repairs::default(),
        })
    }

    /// Tells it the terminal's own settings, or that the terminal has them.
    pub fn note_settings(&mut self, own: Option<&Termios>) {
        self.repairs.settings = own.map(Settings::of);
        self.send();
    }

    /// Tells it what undoes the screen's modes.
    pub fn note_screen(&mut self, reset: String) {
        self.repairs.screen = reset;
        self.send();
    }

    /// The run goes on without a standby that has gone.
    fn send(&mut self) {
        if let Some(pipe) = &mut self.process.stdin
            && let Ok(line) = serde_json::to_string(&self.repairs)
        {
            let _ = pipe.write_all(format!("{line}\n").as_bytes());
        }
    }
}

impl Drop for Standby {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The process's own work. Its stdin closes when the supervisor dies, and its stdout is the terminal.
pub fn stand_by() -> Result<()> {
    wait_and_repair().explain(
        Code::Unavailable,
        "the terminal was not put back",
        "only `delegation start` runs this",
    )
}

fn wait_and_repair() -> anyhow::Result<()> {
    // Outside the shell's session, it may set the terminal without being the job in front.
    rustix::process::setsid()?;
    let mut repairs = Repairs::default();
    for line in io::stdin().lines() {
        repairs = serde_json::from_str(&line?)?;
    }
    let mut terminal = io::stdout();
    let mut present = termios::tcgetattr(&terminal)?;
    // Some shells put the terminal back themselves, and then set it for their prompt. Only a raw one has signals off.
    if let Some(settings) = repairs.settings
        && !present.local_modes.contains(LocalModes::ISIG)
    {
        settings.apply_to(&mut present)?;
        termios::tcsetattr(&terminal, OptionalActions::Now, &present)?;
    }
    terminal.write_all(repairs.screen.as_bytes())?;
    Ok(terminal.flush()?)
}

const READ_LIMITS: [SpecialCodeIndex; 2] = [SpecialCodeIndex::VMIN, SpecialCodeIndex::VTIME];

impl Settings {
    fn of(own: &Termios) -> Self {
        let modes = [
            own.input_modes.bits(),
            own.output_modes.bits(),
            own.control_modes.bits(),
            own.local_modes.bits(),
        ];
        Self {
            modes: modes.map(u64::from),
            read_limits: READ_LIMITS.map(|index| own.special_codes[index]),
        }
    }

    fn apply_to(self, settings: &mut Termios) -> anyhow::Result<()> {
        let [input, output, control, local] = self.modes;
        settings.input_modes = InputModes::from_bits_retain(input.try_into()?);
        settings.output_modes = OutputModes::from_bits_retain(output.try_into()?);
        settings.control_modes = ControlModes::from_bits_retain(control.try_into()?);
        settings.local_modes = LocalModes::from_bits_retain(local.try_into()?);
        for (index, value) in READ_LIMITS.into_iter().zip(self.read_limits) {
            settings.special_codes[index] = value;
        }
        Ok(())
    }
}
