//! What the operations that list records share.

/// Declares the envelope of a list.
macro_rules! list {
    ($(#[$doc:meta])* $name:ident, $schema:literal, $field:ident: $item:ty) => {
        $(#[$doc])*
        #[serde_with::skip_serializing_none]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub struct $name {
            pub schema: String,
            pub vault_id: crate::model::Tenant,
            pub $field: Vec<$item>,
            pub next_cursor: Option<u64>,
        }

        impl $name {
            fn new(cx: &Cx, page: crate::ledger::Page<$item>) -> Self {
                Self {
                    schema: $schema.into(),
                    vault_id: cx.vault_id(),
                    $field: page.items,
                    next_cursor: page.next_cursor,
                }
            }
        }
    };
}
pub(super) use list;

/// Whether a value passes a list's filter. A filter that was not given passes everything.
pub fn passes<T: PartialEq>(filter: &Option<T>, value: &T) -> bool {
    filter.as_ref().is_none_or(|wanted| wanted == value)
}
