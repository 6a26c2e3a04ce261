//! The person who is signed in: their passkeys, and signing out.

use super::{
    forms::Form,
    frame::{Page, Tab},
    parts::live,
};
use crate::{
    model::text,
    ops::{
        keys::{self, KeyView},
        principals::PrincipalView,
        tokens,
    },
};
use maud::html;
use serde_json::json;

/// `passkeys` are those that work at this address. `token_id` is this sign-in's.
pub fn page(me: &PrincipalView, passkeys: &[KeyView], token_id: &str) -> Page {
    let short_ref = text::short(&me.principal_ref);
    let name = me.label.as_deref().map_or(short_ref.clone(), text::visible);
    let enrol =
        Form::of_script("enrol").with(json!({ "principal_ref": me.principal_ref, "name": name }));
    let list = html! {
        @for key in passkeys {
            div.item {
                p {
                    strong { (key.label.as_deref().map_or("A passkey".into(), text::visible)) }
                    br;
                    small { code { (key.key_id.short()) } ", added " (key.created.brief()) }
                }
                (Form::calling::<keys::Remove>("").with(json!({ "key": key.key_id })).then("proposal").around(html! { button.danger { "Remove" } }))
            }
        }
        @if passkeys.is_empty() { p.faint { "You have none yet, so you can look and narrow here, but not approve." } }
    };
    let body = html! {
        p { (name) ", " (me.role) " " code.faint { (short_ref) } }
        section.panel {
            h2 { "Passkeys" }
            (live("passkeys", list))
            (enrol.around(html! {
                label { "A name for a new one" input name="label" placeholder="My phone" maxlength="64" autocomplete="off"; }
                button.primary { "Add a passkey" }
                p.faint { "It works once you have signed for it with your SSH key. The next page gives the command." }
            }))
        }
        (Form::calling::<tokens::Revoke>(token_id).then("/console").around(html! { button { "Sign out" } }))
    };
    Page {
        tab: Some(Tab::You),
        title: "You".into(),
        body,
    }
}
