//! Leaving a field out of JSON while it is unset, so that adding one changes no earlier digest.

/// For `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
