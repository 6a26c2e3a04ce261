//! A request's JSON, held to its schema's fields. A misspelt cap must not pass as no cap.

use crate::model::{Code, Result, text};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// A JSON object.
pub type Fields = Map<String, Value>;

/// A mint takes this as another name for `exclusions`, and a schema does not list such names.
const ALIAS: &str = "excludes";

/// The JSON schema of a request.
pub struct Shape(pub Fields);

impl Shape {
    /// The schema of a type, with nothing left to a reference, and no further field allowed.
    pub fn of<T: JsonSchema>() -> Self {
        let mut settings = SchemaSettings::draft2020_12();
        settings.inline_subschemas = true;
        settings.meta_schema = None;
        let root = settings.into_generator().into_root_schema_for::<T>();
        let mut schema = root.as_object().cloned().unwrap_or_default();
        schema
            .entry("properties")
            .or_insert_with(|| Fields::new().into());
        schema.insert("additionalProperties".into(), false.into());
        schema.remove("title");
        Self(schema)
    }

    /// The schema of one field.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.0.get("properties")?.get(name)
    }

    /// A value from a path or a query, as the type that its field has.
    pub fn typed(&self, name: &str, text: &str) -> Value {
        // A field that may be left out has a list of types.
        let types = self.field(name).and_then(|field| field.get("type"));
        let types = types.map(Value::to_string).unwrap_or_default();
        if (types.contains("integer") || types.contains("boolean"))
            && let Ok(value) = serde_json::from_str::<Value>(text)
            && !value.is_null()
        {
            return value;
        }
        text.into()
    }

    /// Reads a request. An error names the field that is unknown or wrong.
    pub fn read<T: DeserializeOwned>(&self, fields: Fields) -> Result<T> {
        self.check_names(&fields)?;
        T::deserialize(&fields).map_err(|error| {
            let cause = error.to_string();
            let culprit = self.culprit::<T>(&fields, &cause);
            let place = culprit.map_or("the request".into(), |name| format!("`{name}`"));
            Code::Invalid.because(
                format_args!("{place}: {cause:.200}"),
                "its schema gives each field's form",
            )
        })
    }

    fn check_names(&self, fields: &Fields) -> Result<()> {
        let is_unknown = |name: &&String| self.field(name).is_none() && *name != ALIAS;
        let Some(unknown) = fields.keys().find(is_unknown) else {
            return Ok(());
        };
        let known = self.0.get("properties").and_then(Value::as_object);
        let known = text::list(known.into_iter().flat_map(Fields::keys));
        Err(Code::Invalid.because(
            format_args!("the request has no field `{unknown:.64}`"),
            format_args!("its fields are: {known}"),
        ))
    }

    /// Serde does not say where it failed, so this finds the field without which the error is another, or none.
    fn culprit<'a, T: DeserializeOwned>(
        &self,
        fields: &'a Fields,
        cause: &str,
    ) -> Option<&'a String> {
        if cause.starts_with("missing field") {
            return None;
        }
        // Taking out a required field can change the error though that field is sound, so those are tried last.
        let mut names: Vec<_> = fields.keys().collect();
        names.sort_by_key(|name| self.is_required(name));
        names.into_iter().find(|name| {
            let mut others = fields.clone();
            others.retain(|other, _| other != *name);
            !T::deserialize(&others).is_err_and(|error| error.to_string() == cause)
        })
    }

    fn is_required(&self, name: &str) -> bool {
        let required = self.0.get("required").and_then(Value::as_array);
        required.is_some_and(|required| required.iter().any(|it| it == name))
    }
}
