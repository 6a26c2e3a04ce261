//! Filling `daily_spend` for a ledger of format 1, which spent money and kept no total for the day.

use crate::model::{DailySpend, Entry, Event, Result, Usd};
use rusqlite::Connection;
use std::collections::BTreeMap;

/// Format 1 wrote compact JSON, and ended `spent` with its cost. Most entries cost nothing, and need not be parsed.
const COSTLY_LINES: &str = r#"SELECT CAST(line AS BLOB) FROM log
    WHERE instr(line, '"spent":{') AND NOT instr(line, '"cost_usd":"0"}')"#;

/// Makes the rows that a replay of the log gives. SQL cannot, because it has no exact decimals.
pub fn fill_from_log(connection: &Connection) -> Result<()> {
    let mut totals = BTreeMap::<String, Usd>::new();
    let mut select = connection.prepare(COSTLY_LINES)?;
    let mut lines = select.query([])?;
    while let Some(line) = lines.next()? {
        // A damaged line is for `audit verify` to report, which it can only do once the ledger opens.
        if let Ok(entry) = Entry::read(&line.get::<_, Vec<u8>>(0)?)
            && let Event::Decided(decided) = &entry.event
            && let (Some(principal_ref), Some(spent)) = (&decided.principal_ref, decided.spent)
        {
            let total = totals
                .entry(DailySpend::key_of(principal_ref, entry.at))
                .or_default();
            *total = total.plus(spent.cost_usd);
        }
    }
    let mut insert = connection.prepare("INSERT INTO daily_spend VALUES (?, ?)")?;
    for (principal_day, cost) in totals {
        insert.execute([principal_day, cost.to_string()])?;
    }
    Ok(())
}
