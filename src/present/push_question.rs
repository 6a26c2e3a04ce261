//! The question about a push, made to fit the screen.

use super::{
    card::Card,
    push::{Push, Room},
};

/// The rows that the prompt and the space around a card take.
const PROMPT_ROWS: usize = 3;
/// The columns that a row's label takes, and one to spare.
const LABEL_COLUMNS: usize = 13;
/// The most commits or files in one list.
const MAX_ITEMS: usize = 8;

/// A push that waits, and why it does.
pub struct PushQuestion<'a> {
    pub push: Push<'a>,
    pub proposal_id: &'a str,
    pub objective: Option<&'a str>,
    /// The start of its command, which has the options, and whether there is more.
    pub command: (String, bool),
    pub context: Option<String>,
    pub why: &'a str,
}

impl PushQuestion<'_> {
    /// As much as a screen of this size holds. Lists are shortened first, and then refs are left out.
    pub fn on_screen(&self, columns: u16, rows: u16) -> Card {
        let columns = usize::from(columns).max(40);
        let rows = usize::from(rows).saturating_sub(PROMPT_ROWS);
        let mut room = Room {
            refs: self.push.act.refs.len().min(rows).max(1),
            items: MAX_ITEMS,
            columns: columns - LABEL_COLUMNS,
        };
        loop {
            let card = self.card(room);
            let rows_of = |line| console::measure_text_width(line).div_ceil(columns).max(1);
            if card.to_string().lines().map(rows_of).sum::<usize>() <= rows {
                return card;
            }
            if room.items > 0 {
                room.items -= 1;
            } else if room.refs > 1 {
                room.refs -= 1;
            } else {
                return card;
            }
        }
    }

    fn card(&self, room: Room) -> Card {
        let act = self.push.act;
        let what = if act.refs.iter().any(|pushed| pushed.delete) {
            "git.push and remote.delete"
        } else {
            "git.push"
        };
        let objective = self
            .objective
            .map(|it| console::truncate_str(it, room.columns, "…"));
        let card = Card::new(format!("delegation asks: {what}, which cannot be undone"))
            .list("Objective", objective);
        let mut card = self.push.add_to(card, room);
        // The options are all that the command says and the other rows do not.
        if act.has_push_options {
            let (shown, is_cut) = &self.command;
            card = card
                .verbatim("Command", shown)
                .list("", is_cut.then_some("THERE IS MORE"));
        }
        let show = format!("delegation proposal show {}", self.proposal_id);
        card.list("Context", &self.context)
            .line("Why", self.why)
            .unwrapped("In full", show)
    }
}

#[cfg(test)]
mod tests {
    use super::{Push, PushQuestion};
    use serde_json::{Value, json};

    fn question(refs: Vec<Value>, warnings: &[&str], has_push_options: bool) -> String {
        let commit = json!({ "id": "3".repeat(40), "author": "agent", "subject": "Fix the test. ".repeat(9) });
        let commits =
            |count| json!({ "count": count, "has_more": false, "newest": vec![&commit; count] });
        let described = refs.iter().filter(|it| !it["new"].is_null()).map(|it| {
            let files = vec![json!({ "path": "src/a.rs", "added": 2, "removed": 1 }); 3];
            json!({
                "name": it["name"], "commits": commits(12), "dropped": commits(if it["force"] == true { 2 } else { 0 }),
                "changes": { "files": 3, "added": 6, "removed": 3, "largest": files },
            })
        });
        let described: Vec<_> = described.collect();
        let warning = |kind| json!({ "kind": kind, "count": 2, "places": ["a", "b"] });
        let warnings: Vec<_> = warnings.iter().map(warning).collect();
        let preview =
            json!({ "refs": described, "warnings": warnings, "diff": "", "is_diff_cut": false });
        let act = json!({ "action": "git.push", "destination": "github.com/acme/site", "refs": refs, "has_push_options": has_push_options });
        let question = PushQuestion {
            push: Push {
                act: &serde_json::from_value(act).unwrap(),
                preview: Some(&serde_json::from_value(preview).unwrap()),
                is_waiting: true,
            },
            proposal_id: "prop_7h2k9q4m1c8d",
            objective: Some("Fix the test"),
            command: ("git push -o ci.skip".into(), true),
            context: None,
            why: "level bounded asks before outward actions",
        };
        question.on_screen(80, 24).to_string()
    }

    #[test]
    fn a_push_fits_the_screen_and_what_is_grave_stays_in_view() {
        let (old, new) = ("1".repeat(40), "2".repeat(40));
        let created = |number| json!({ "name": format!("refs/heads/agent/{number}"), "new": new });
        let forced = json!({ "name": "refs/heads/main", "old": old, "new": new, "force": true });
        let deleted = json!({ "name": "refs/tags/v1", "old": old, "delete": true });
        let many = (0..40).map(created).chain([forced.clone(), deleted]);
        let all_warnings = ["secret", "excluded_path", "ci_workflow", "incomplete"];
        let cards = [
            question(vec![created(0)], &[], false),
            question(vec![forced], &["secret"], false),
            question(many.collect(), &all_warnings, true),
        ];
        for card in &cards {
            assert!(card.lines().count() <= 21, "{card}");
            assert!(
                card.lines().all(|line| line.chars().count() <= 80),
                "{card}"
            );
        }
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!("push_questions", cards.join("\n\n"));
        });
    }
}
