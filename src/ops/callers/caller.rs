//! How credentials become a caller.

use crate::{
    model::Result,
    ops::{context::Cx, credentials::Credentials},
};

/// A kind of caller of the operation `O`. Having a value of the type proves that the credentials were good for it.
pub trait Caller<O>: Sized {
    /// Checks the credentials, and refuses whoever is not of this kind.
    fn identify(cx: &Cx, credentials: &Credentials, op: &O) -> Result<Self>;
}

/// The caller of an operation that is public, or that checks a signature itself.
pub struct Anybody;

impl<O> Caller<O> for Anybody {
    fn identify(_: &Cx, _: &Credentials, _: &O) -> Result<Self> {
        Ok(Self)
    }
}
