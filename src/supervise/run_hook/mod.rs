//! The hook that a harness is handed for one run.
use crate::{host::harness::Harness, model::Result};
use std::{ffi::OsString, path::Path};
pub struct Hooked {
    pub words: Vec<OsString>,
    pub variables: Vec<(String, OsString)>,
    pub notes: Vec<String>,
}
pub fn hand_over(_: Harness, words: &[OsString], _: &str, _: &Path) -> Result<Hooked> {
    Ok(Hooked {
        words: words.into(),
        variables: Vec::new(),
        notes: vec!["it is handed no hook".into()],
    })
}
