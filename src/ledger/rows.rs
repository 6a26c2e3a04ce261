//! Maps a record's fields to its table's columns, so that no table needs SQL of its own.

use super::Tx;
use crate::model::{Change, Result, Row, State, text};
use rusqlite::{
    params_from_iter,
    types::{Value as Sql, ValueRef},
};
use serde_json::{Map, Value};
use std::{any::Any, cell::RefCell, collections::HashMap, rc::Rc};

pub type Fields = Map<String, Value>;

/// The rows that this transaction has read. Writes go through it to the file, so it can be emptied at any time.
pub type Cache = RefCell<HashMap<(&'static str, String), Rc<dyn Any>>>;
const CACHED_ROWS: usize = 1024;

/// The fields that are set: a missing one and a NULL are the same.
pub fn fields_of(row: &impl Row) -> Result<Fields> {
    let Value::Object(mut fields) = serde_json::to_value(row)? else {
        return Ok(Fields::new());
    };
    fields.retain(|_, value| !value.is_null());
    Ok(fields)
}

/// Reads a result row by its columns' declared types, leaving out `rowid`.
pub fn fields_in(row: &rusqlite::Row) -> Result<Fields> {
    let mut fields = Fields::new();
    for (index, column) in row
        .as_ref()
        .columns()
        .enumerate()
        .filter(|(_, column)| column.name() != "rowid")
    {
        let value = match (row.get_ref(index)?, column.decl_type()) {
            (ValueRef::Null, _) => continue,
            (ValueRef::Integer(flag @ (0 | 1)), Some("BOOLEAN")) => Value::Bool(flag == 1),
            (ValueRef::Integer(number), _) => number.into(),
            (ValueRef::Text(json), Some("JSON")) => serde_json::from_slice(json)?,
            _ => row.get::<_, String>(index)?.into(),
        };
        fields.insert(column.name().to_owned(), value);
    }
    Ok(fields)
}

pub fn decode<T: serde::de::DeserializeOwned>(row: &rusqlite::Row) -> Result<T> {
    Ok(serde_json::from_value(fields_in(row)?.into())?)
}

fn column(value: Option<&Value>) -> Sql {
    match value {
        None | Some(Value::Null) => Sql::Null,
        Some(Value::Bool(flag)) => Sql::Integer((*flag).into()),
        Some(Value::String(text)) => Sql::Text(text.clone()),
        Some(other) => other
            .as_i64()
            .map_or_else(|| Sql::Text(other.to_string()), Sql::Integer),
    }
}

/// The names of the fields in which two rows differ.
pub fn differences<'a>(old: &'a Fields, new: &'a Fields) -> impl Iterator<Item = &'a String> {
    let changed = new
        .iter()
        .filter(|(name, value)| old.get(*name) != Some(value))
        .map(|(name, _)| name);
    changed.chain(old.keys().filter(|name| !new.contains_key(*name)))
}

impl Tx<'_> {
    fn remember<R: Row>(&self, row: R) -> Rc<R> {
        let (mut cache, row) = (self.cache.borrow_mut(), Rc::new(row));
        if cache.len() >= CACHED_ROWS {
            cache.clear();
        }
        cache.insert((R::TABLE, row.key().to_owned()), row.clone());
        row
    }

    pub(super) fn insert_row<R: Row>(&self, row: R) -> Result<()> {
        let fields = fields_of(&row)?;
        let (names, slots) = (
            text::list(fields.keys()),
            text::list(fields.keys().map(|_| "?")),
        );
        let mut insert = self.sql.prepare_cached(&format!(
            "INSERT INTO {} ({names}) VALUES ({slots})",
            R::TABLE
        ))?;
        insert.execute(params_from_iter(fields.values().map(Some).map(column)))?;
        self.remember(row);
        Ok(())
    }

    pub(super) fn update_row<R: Row>(&self, key: &str, change: impl FnOnce(&mut R)) -> Result<()> {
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
        self.remember(row);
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
            return Ok(row.downcast().ok());
        }
        let mut select =
            self.sql
                .prepare_cached(&format!("SELECT * FROM {} WHERE {} = ?", R::TABLE, R::KEY))?;
        let row = select.query([key])?.next()?.map(decode).transpose()?;
        Ok(row.map(|row| self.remember(row)))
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
