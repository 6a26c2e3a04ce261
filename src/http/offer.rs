//! An operation as the server offers it. Its type ends here, so the rest of the server is compiled once for all of them.

use super::{exchange::Exchange, reading::fields, worker::Reply};
use crate::{
    model::{Result, text},
    ops::{
        Batch, Credentials, Operation,
        routes::{Route, Routed},
    },
    request::json_shape::{Fields, Shape},
};
use axum::body::Bytes;

/// An operation that has been read, and waits for its transaction. The results are those of `Batch::call`.
pub type Parsed =
    Box<dyn FnOnce(&mut Batch, &Credentials, &Exchange) -> Result<Result<Reply>> + Send>;

/// One route, and how its requests are read.
pub struct Offer {
    pub route: Route,
    pub shape: Shape,
    read: fn(&Shape, Fields) -> Result<Parsed>,
}

impl Offer {
    pub fn of<O: Routed>() -> Self {
        Self {
            route: O::ROUTE,
            shape: Shape::of::<O>(),
            read: read::<O>,
        }
    }

    /// Reads a request from its body, and from the values that its path and its query name.
    pub fn parse(&self, body: &Bytes, named: Vec<(String, String)>) -> Result<Parsed> {
        (self.read)(&self.shape, fields(&self.shape, body, named)?)
    }
}

fn read<O: Routed>(shape: &Shape, fields: Fields) -> Result<Parsed> {
    let operation: O = shape.read(fields)?;
    Ok(Box::new(move |batch, credentials, exchange| {
        let usual_status = O::ROUTE.usual_status();
        call(batch, credentials, operation, usual_status, |output| {
            exchange.note(output)
        })
    }))
}

/// Runs an operation, and words its answer.
pub fn call<O: Operation>(
    batch: &mut Batch,
    credentials: &Credentials,
    operation: O,
    usual_status: u16,
    note: impl FnOnce(&O::Output),
) -> Result<Result<Reply>> {
    let output = match batch.call(credentials, operation)? {
        Ok(output) => output,
        Err(refusal) => return Ok(Err(refusal)),
    };
    note(&output);
    let status = O::status(&output).unwrap_or(usual_status);
    Ok(text::json(&output).map(|body| (status, body)))
}
