//! What the pure core is handed from outside: the time, random bytes and variables.

use crate::model::{Code, Explain, Fresh, Result, Time};

/// The wall clock's time.
pub fn now() -> Time {
    jiff::Timestamp::now().into()
}

/// 256 bits from the system's generator.
pub fn random() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).explain(
        Code::Unavailable,
        "the system gave no random bytes",
        "try again",
    )?;
    Ok(bytes)
}

/// A new id.
pub fn fresh<Id: Fresh>() -> Result<Id> {
    Ok(Id::from_random(&random()?))
}

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

/// Whether a switch that is on by default still is. Any value that is not plainly "on" turns it off.
pub fn is_left_on(name: &str) -> bool {
    variable(name).is_none_or(|value| matches!(&*value, "1" | "true" | "on" | "yes"))
}

/// Keeps the user's other processes from reading this one's memory, which is about to hold an unlocked key.
pub fn keep_memory_private() -> Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)
        .explain(
            Code::Unavailable,
            "cannot protect this process's memory",
            "delegation doctor",
        )?;
    Ok(())
}
