//! The example under a command's help.

/// The text of an example, from its lines.
macro_rules! example {
    ($($line:literal),+) => { concat!("Example:", $("\n  ", $line),+) };
}
pub(super) use example;
