//! The state that a replay builds. Rows that have not changed lately wait in a temporary file, to keep memory small.

use crate::model::{Change, Code, Error, Result, Row, State};
use std::{any::Any, collections::HashMap, fs::File, io::Write, os::unix::fs::FileExt, rc::Rc};

const ROWS_IN_MEMORY: usize = if cfg!(test) { 3 } else { 1024 };

/// Each row is in one of the two.
struct Table<R> {
    recent: HashMap<Box<str>, Rc<R>>,
    /// The offset and length of its JSON in the file.
    shelved: HashMap<Box<str>, (u64, usize)>,
}

/// The state tables of a replay.
#[derive(Default)]
pub struct ReplayState {
    tables: Vec<Box<dyn Any>>,
    /// A small log never needs it.
    file: Option<File>,
    length: u64,
}

fn unusable(error: std::io::Error) -> Error {
    let hint = "set TMPDIR to a folder with as much free space as the log takes";
    Code::Unavailable.because(
        format_args!("the replay cannot use a temporary file: {error}"),
        hint,
    )
}

impl ReplayState {
    fn table<R: Row>(&self) -> Option<&Table<R>> {
        self.tables.iter().find_map(|table| table.downcast_ref())
    }

    fn table_mut<R: Row>(&mut self) -> Result<&mut Table<R>> {
        if self.table::<R>().is_none() {
            self.tables.push(Box::new(Table::<R> {
                recent: HashMap::new(),
                shelved: HashMap::new(),
            }));
        }
        self.tables
            .iter_mut()
            .find_map(|table| table.downcast_mut())
            .ok_or_else(|| R::missing("its table"))
    }

    /// The key of each row of one table, in no order.
    pub fn keys<R: Row>(&self) -> impl Iterator<Item = &str> {
        self.table::<R>()
            .into_iter()
            .flat_map(|table| table.recent.keys().chain(table.shelved.keys()))
            .map(|key| &**key)
    }

    fn shelve<R: Row>(&mut self) -> Result<()> {
        let (mut bytes, start) = (Vec::new(), self.length);
        let table = self.table_mut::<R>()?;
        for (key, row) in table.recent.drain() {
            let before = bytes.len();
            serde_json::to_writer(&mut bytes, &*row)?;
            table
                .shelved
                .insert(key, (start + before as u64, bytes.len() - before));
        }
        self.length += bytes.len() as u64;
        let file = self
            .file
            .take()
            .map_or_else(tempfile::tempfile, Ok)
            .map_err(unusable)?;
        self.file.insert(file).write_all(&bytes).map_err(unusable)
    }
}

impl State for ReplayState {
    fn get<R: Row>(&self, key: &str) -> Result<Option<Rc<R>>> {
        let Some(table) = self.table::<R>() else {
            return Ok(None);
        };
        if let Some(row) = table.recent.get(key) {
            return Ok(Some(row.clone()));
        }
        let (Some((offset, length)), Some(file)) = (table.shelved.get(key), &self.file) else {
            return Ok(None);
        };
        let mut bytes = vec![0; *length];
        file.read_exact_at(&mut bytes, *offset).map_err(unusable)?;
        let json = String::from_utf8(bytes).map_err(Error::damaged)?;
        Ok(Some(serde_json::from_str(&json)?))
    }
}

impl Change for ReplayState {
    fn insert<R: Row>(&mut self, row: R) -> Result<()> {
        if self.table_mut::<R>()?.recent.len() >= ROWS_IN_MEMORY {
            self.shelve::<R>()?;
        }
        let (table, key) = (self.table_mut::<R>()?, row.key());
        if table.recent.contains_key(key) || table.shelved.contains_key(key) {
            return Err(Error::damaged(format_args!("{key} is created twice")));
        }
        table.recent.insert(key.into(), Rc::new(row));
        Ok(())
    }

    fn update<R: Row>(&mut self, key: &str, change: impl FnOnce(&mut R)) -> Result<()> {
        if let Some(row) = self.table_mut::<R>()?.recent.get_mut(key) {
            change(Rc::make_mut(row));
            return Ok(());
        }
        let mut row = Rc::unwrap_or_clone(self.need::<R>(key)?);
        change(&mut row);
        self.replace(row)
    }

    fn remove<R: Row>(&mut self, key: &str) -> Result<()> {
        let table = self.table_mut::<R>()?;
        if table.recent.remove(key).is_none() {
            table.shelved.remove(key);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Digest, IdempotencyKey, IntentId};

    #[test]
    fn it_holds_what_a_map_would_wherever_its_rows_are() {
        let (mut random, mut scratch, mut map) = (
            fastrand::Rng::with_seed(1),
            ReplayState::default(),
            HashMap::new(),
        );
        for step in 0..3000 {
            let (key, id) = (Digest::of([random.u8(..20)]), IntentId::at(step));
            match random.u8(..5) {
                0 | 1 => {
                    let inserted = scratch.insert(IdempotencyKey {
                        once_sha256: key.clone(),
                        intent_id: id.clone(),
                    });
                    assert_eq!(inserted.is_err(), map.contains_key(&key));
                    map.entry(key).or_insert(id);
                }
                2 | 3 => {
                    let updated = scratch.update(&key, |once: &mut IdempotencyKey| {
                        once.intent_id = id.clone()
                    });
                    assert_eq!(
                        updated.is_ok(),
                        map.get_mut(&key).map(|held| *held = id).is_some()
                    );
                }
                _ => scratch
                    .remove::<IdempotencyKey>(&key)
                    .map(|()| _ = map.remove(&key))
                    .unwrap(),
            }
            assert_eq!(scratch.keys::<IdempotencyKey>().count(), map.len());
            assert!(
                map.iter()
                    .all(|(key, id)| scratch.need::<IdempotencyKey>(key).unwrap().intent_id == *id)
            );
        }
        assert!(scratch.length > 0);
    }
}
