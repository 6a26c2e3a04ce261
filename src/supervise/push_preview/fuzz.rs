//! What has to hold of the reading of a push's patches, on any input. `src/fuzz.rs` runs this.

use super::{scan::note_added_lines, warnings::Warnings};

/// The input is a file that a commit adds, before a line with a secret. No contents can hide that line, or break the reader as a patch.
pub fn patch(bytes: &[u8]) -> Option<()> {
    let text = String::from_utf8_lossy(bytes);
    note_added_lines(&text, &mut Warnings::new(&|_| false));

    let mut patch = "diff --git a/f b/f\n+++ b/f\n@@ -0,0 +1 @@\n".to_owned();
    let secret = format!("ghp_{}", "a1B2".repeat(9));
    for line in text.split('\n').chain([&*secret]) {
        patch += &format!("+{line}\n");
    }
    let mut warnings = Warnings::new(&|_| false);
    note_added_lines(&patch, &mut warnings);
    let places: Vec<_> = warnings
        .into_list()
        .into_iter()
        .map(|it| it.places)
        .collect();
    assert_eq!(places, [[" f"]]);
    Some(())
}
