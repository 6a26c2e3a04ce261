//! The HTTP status that goes with each error.

use crate::model::Code;
use axum::http::StatusCode;

/// It follows the exit status, except where HTTP has a closer word.
pub fn status(code: Code) -> u16 {
    match (code, code.exit()) {
        (Code::Unauthenticated, _) => 401,
        (Code::Conflict | Code::VerificationFailed, _) | (_, 75) => 409,
        (Code::KillSwitch | Code::ClockRegressed, _) => 423,
        (_, 2) => 400,
        (_, 66) => 404,
        (_, 77) => 403,
        _ => 503,
    }
}

/// A status as axum takes it.
pub fn typed(status: u16) -> StatusCode {
    StatusCode::from_u16(status).unwrap_or(StatusCode::SERVICE_UNAVAILABLE)
}
