//! Reading and writing the rows of the state tables by their keys.

use super::{
    Tx,
    columns::{column, decode, differences, fields_of},
};
use crate::model::{Change, Result, Row, State, text};
use rusqlite::{params_from_iter, types::Value as Sql};
use std::sync::Arc;

impl Tx<'_> {
    fn remember_written<R: Row>(&self, row: R) {
        let row = Arc::new(row);
        self.cache.note_written(row.key(), Some(row.clone()));
    }

    fn read_row<R: Row>(&self, key: &str) -> Result<Option<Arc<R>>> {
        let sql = format!("SELECT * FROM {} WHERE {} = ?", R::TABLE, R::KEY);
        let mut select = self.sql.prepare_cached(&sql)?;
        let row = select.query([key])?.next()?.map(decode).transpose()?;
        Ok(row.map(Arc::new))
    }

    fn insert_row<R: Row>(&self, row: R) -> Result<()> {
        let fields = fields_of(&row)?;
        let names = text::list(fields.keys());
        let slots = text::list(fields.keys().map(|_| "?"));
        let mut insert = self.sql.prepare_cached(&format!(
            "INSERT INTO {} ({names}) VALUES ({slots})",
            R::TABLE
        ))?;
        insert.execute(params_from_iter(fields.values().map(Some).map(column)))?;
        self.remember_written(row);
        Ok(())
    }

    fn update_row<R: Row>(&self, key: &str, change: impl FnOnce(&mut R)) -> Result<()> {
        let mut row = Arc::unwrap_or_clone(self.need::<R>(key)?);
        let old = fields_of(&row)?;
        change(&mut row);
        let new = fields_of(&row)?;
        let changed: Vec<_> = differences(&old, &new).collect();
        if !changed.is_empty() {
            let slots = text::list(changed.iter().map(|name| format!("{name} = ?")));
            let values = changed
                .iter()
                .map(|name| column(new.get(*name)))
                .chain([Sql::Text(key.to_owned())]);
            let sql = format!("UPDATE {} SET {slots} WHERE {} = ?", R::TABLE, R::KEY);
            self.sql
                .prepare_cached(&sql)?
                .execute(params_from_iter(values))?;
        }
        self.remember_written(row);
        Ok(())
    }
}

impl State for Tx<'_> {
    fn get<R: Row>(&self, key: &str) -> Result<Option<Arc<R>>> {
        if let Some(known) = self.cache.get(key) {
            return Ok(known);
        }
        let row = self.read_row(key)?;
        self.cache.note_read(key, row.clone());
        Ok(row)
    }
}

/// The right to change state, which only appending an entry has.
pub(super) struct Applying<'a, 'b>(pub &'a Tx<'b>);

impl State for Applying<'_, '_> {
    fn get<R: Row>(&self, key: &str) -> Result<Option<Arc<R>>> {
        self.0.get(key)
    }
}

impl Change for Applying<'_, '_> {
    fn insert<R: Row>(&mut self, row: R) -> Result<()> {
        self.0.insert_row(row)
    }

    fn update<R: Row>(&mut self, key: &str, change: impl FnOnce(&mut R)) -> Result<()> {
        self.0.update_row(key, change)
    }

    fn remove<R: Row>(&mut self, key: &str) -> Result<()> {
        self.0
            .sql
            .prepare_cached(&format!("DELETE FROM {} WHERE {} = ?", R::TABLE, R::KEY))?
            .execute([key])?;
        self.0.cache.note_written::<R>(key, None);
        Ok(())
    }
}
