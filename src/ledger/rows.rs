//! Reading and writing the rows of the state tables by their keys.

use super::{
    Tx,
    columns::{column, decode, differences, fields_of},
};
use crate::model::{Change, PolicyInForce, Result, Row, State, text};
use rusqlite::{params_from_iter, types::Value as Sql};
use std::{any::Any, rc::Rc};

const CACHED_ROWS: usize = 1024;

impl Tx<'_> {
    /// Notes a row, or that there is none.
    fn remember<R: Row>(&self, key: &str, row: Option<Rc<R>>) {
        let mut cache = self.cache.borrow_mut();
        if cache.len() >= CACHED_ROWS {
            cache.clear();
        }
        cache.insert(
            (R::TABLE, key.to_owned()),
            row.map(|row| row as Rc<dyn Any>),
        );
    }

    fn remember_written<R: Row>(&self, row: R) {
        let row = Rc::new(row);
        self.remember(row.key(), Some(row.clone()));
    }

    fn read_row<R: Row>(&self, key: &str) -> Result<Option<Rc<R>>> {
        if R::TABLE == PolicyInForce::TABLE {
            let row = self.parsed_policies.in_force(&self.sql, key)?;
            return Ok(row.and_then(|row| (Rc::new(row) as Rc<dyn Any>).downcast().ok()));
        }
        let sql = format!("SELECT * FROM {} WHERE {} = ?", R::TABLE, R::KEY);
        let mut select = self.sql.prepare_cached(&sql)?;
        let row = select.query([key])?.next()?.map(decode).transpose()?;
        Ok(row.map(Rc::new))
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
        let mut row = Rc::unwrap_or_clone(self.need::<R>(key)?);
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
    fn get<R: Row>(&self, key: &str) -> Result<Option<Rc<R>>> {
        let cached = self
            .cache
            .borrow()
            .get(&(R::TABLE, key.to_owned()))
            .cloned();
        if let Some(row) = cached {
            return Ok(row.and_then(|row| row.downcast().ok()));
        }
        let row = self.read_row(key)?;
        self.remember(key, row.clone());
        Ok(row)
    }
}

/// The right to change state, which only appending an entry has.
pub(super) struct Applying<'a, 'b>(pub &'a Tx<'b>);

impl State for Applying<'_, '_> {
    fn get<R: Row>(&self, key: &str) -> Result<Option<Rc<R>>> {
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
            .cache
            .borrow_mut()
            .remove(&(R::TABLE, key.to_owned()));
        self.0
            .sql
            .prepare_cached(&format!("DELETE FROM {} WHERE {} = ?", R::TABLE, R::KEY))?
            .execute([key])?;
        Ok(())
    }
}
