//! The released log, as a source of real states and entries.

use super::*;
use crate::{decide::apply::apply, ledger::ReplayState};

pub const LOG: &str = include_str!("../../../tests/formats/1/log.jsonl");
pub const GRANT: &str = "dgrnt_227ttvgl46ru";
pub const SUB_GRANT: &str = "dgrnt_1lav0ap683hi";

pub fn entry(seq: u64) -> Entry {
    Entry::read(LOG.lines().nth(seq as usize - 1).unwrap().as_bytes()).unwrap()
}

pub fn terms(seq: u64) -> Terms {
    let Event::Filed { terms, .. } = entry(seq).event else {
        unreachable!()
    };
    terms
}

/// The founder, and the member who is enrolled in entry 7 and removed in entry 13.
pub fn people() -> [PrincipalRef; 2] {
    [2, 6].map(|seq| terms(seq).subject().principal_ref.unwrap())
}

/// The state that entry `seq` met. `changes` gives, by table, what to change in each row.
pub fn before(seq: u64, changes: &Value) -> ReplayState {
    struct Edit<'a>(ReplayState, &'a Value);
    impl EachTable for Edit<'_> {
        fn visit<R: Row>(&mut self) -> Result<()> {
            let Some(changes) = self.1.get(R::TABLE) else {
                return Ok(());
            };
            let keys: Vec<_> = self.0.keys::<R>().map(str::to_owned).collect();
            keys.iter().try_for_each(|key| {
                self.0
                    .update(key, |row: &mut R| *row = changed(row, changes))
            })
        }
    }
    let mut edit = Edit(ReplayState::default(), changes);
    (1..seq).for_each(|seq| apply(&mut edit.0, &entry(seq)).unwrap());
    each_table(&mut edit).unwrap();
    edit.0
}
