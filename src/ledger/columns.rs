//! Maps a record's fields to its table's columns, so that no table needs SQL of its own.

use crate::model::{Result, Row};
use rusqlite::types::{Value as Sql, ValueRef};
use serde_json::{Map, Value};

/// A record's fields, by name.
pub type Fields = Map<String, Value>;

/// A number as SQLite holds it. One that is too large becomes the largest, which no entry has.
pub fn int(number: u64) -> i64 {
    i64::try_from(number).unwrap_or(i64::MAX)
}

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

/// Reads a result row as a record.
pub fn decode<T: serde::de::DeserializeOwned>(row: &rusqlite::Row) -> Result<T> {
    Ok(serde_json::from_value(fields_in(row)?.into())?)
}

/// A field as its column holds it.
pub fn column(value: Option<&Value>) -> Sql {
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
