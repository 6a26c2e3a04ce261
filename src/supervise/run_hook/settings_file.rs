//! Reads a harness's JSON settings, and adds to them in memory.

use crate::{
    host,
    model::{Code, Error, Explain, Result},
};
use jsonc_parser::{ParseOptions, cst::CstRootNode};
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

/// A JSON object.
pub type Table = Map<String, Value>;

const MEND: &str = "mend those settings";

/// The settings in a file. A file that is not there holds none, but one that cannot be looked at is an error.
pub fn read_if_present(file: &Path) -> Result<Table> {
    if matches!(file.try_exists(), Ok(false)) {
        return Ok(Table::new());
    }
    read(file)
}

/// The settings in a file that has to be there.
pub fn read(file: &Path) -> Result<Table> {
    parse(&host::read_text(file)?, &file.display().to_string())
}

/// The settings in a text, which may have comments. `source` names it in an error.
pub fn parse(text: &str, source: &str) -> Result<Table> {
    let document =
        CstRootNode::parse(text, &ParseOptions::default()).explain(Code::Invalid, source, MEND)?;
    match document.value().and_then(|root| root.to_serde_value()) {
        Some(Value::Object(table)) => Ok(table),
        None => Ok(Table::new()),
        Some(_) => Err(Code::Invalid.because(format!("{source} is not a JSON object"), MEND)),
    }
}

/// The first of these files that has `disableAllHooks`, as anything but a plain no.
pub fn first_that_disables_hooks(files: Vec<PathBuf>) -> Result<Option<PathBuf>> {
    for file in files {
        let settings = read_if_present(&file)?;
        if settings
            .get("disableAllHooks")
            .is_some_and(|off| off != false)
        {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

/// The object under a key, which is made if it is missing.
pub fn table_at<'a>(table: &'a mut Table, key: &str) -> Result<&'a mut Table> {
    let value = table.entry(key).or_insert(Value::Object(Table::new()));
    value
        .as_object_mut()
        .ok_or_else(|| misshapen(key, "an object"))
}

/// The list under a key, which is made if it is missing.
pub fn list_at<'a>(table: &'a mut Table, key: &str) -> Result<&'a mut Vec<Value>> {
    let value = table.entry(key).or_insert(Value::Array(Vec::new()));
    value.as_array_mut().ok_or_else(|| misshapen(key, "a list"))
}

fn misshapen(key: &str, shape: &str) -> Error {
    Code::Invalid.because(format!("`{key}` in your settings is not {shape}"), MEND)
}

/// Writes settings into a new private file.
pub fn create(file: &Path, settings: Table) -> Result<()> {
    host::create_text(file, &format!("{:#}\n", Value::Object(settings)))
}
