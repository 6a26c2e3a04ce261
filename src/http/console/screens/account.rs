//! `/console/you`.

use crate::{
    http::console::visit::Visit,
    model::Result,
    ops::tokens::ShowOwn,
    present::console::{account, frame::Page},
};

pub fn show(visit: &mut Visit) -> Result<Page> {
    let token = visit.call(ShowOwn {})?;
    let passkeys = visit.passkeys()?;
    Ok(account::page(&visit.me, &passkeys, &token.token_id))
}
