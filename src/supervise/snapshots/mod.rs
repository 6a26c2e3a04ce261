//! Snapshots of the assets.
use crate::{
    host::home::Home,
    model::{AbsolutePath, Act, Result, RunId},
};
pub struct Snapshots;
#[derive(Default, serde::Serialize)]
pub struct Changes {
    pub added: u64,
    pub changed: u64,
    pub deleted: u64,
    pub refs: u64,
}
impl Snapshots {
    pub fn begin(_: &Home, _: &RunId, _: &[AbsolutePath], _: bool) -> Self {
        Self
    }
    pub fn uncovered_lines(&self) -> Vec<String> {
        vec!["everything: no snapshot is taken".into()]
    }
    pub fn take(&mut self) {}
    pub fn covers(&self, _: &Act) -> Result<(), String> {
        Err("no snapshot is taken".into())
    }
    pub fn finish(&mut self) -> Result<Changes> {
        Ok(Changes::default())
    }
}
