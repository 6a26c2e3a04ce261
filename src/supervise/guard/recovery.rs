//! Finishes the put-back of a run whose supervisor was killed.

use super::record::RecordFolder;
use crate::host::{entries_of, home::Home, terminal};

/// Makes the last check of each such run, and says on stderr what it did.
pub fn finish_abandoned(home: &Home) {
    for path in entries_of(&RecordFolder::all(home)) {
        let Some(folder) = RecordFolder::take_over(&path) else {
            continue;
        };
        match folder.load() {
            Ok((record, approved)) => {
                let report =
                    record.last_check(&folder, &mut folder.displaced(), &approved, |_| false);
                if !report.is_empty() {
                    terminal::say(report.card().line(
                        "Why now",
                        format!(
                            "{} did not end in order",
                            path.file_name().unwrap_or_default().display()
                        ),
                    ));
                }
            }
            Err(error) => terminal::tell(
                "warning",
                format!(
                    "a run's guarded files were not put back: {error}. Look at its project's .git/config, then remove {}",
                    path.display()
                ),
            ),
        }
    }
}
