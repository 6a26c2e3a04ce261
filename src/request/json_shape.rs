//! A request's JSON, held to its schema's fields. A misspelt cap must not pass as no cap.

use crate::model::{Code, Error, Result, text};
use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings};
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
        Self::from_schema(SchemaGenerator::into_root_schema_for::<T>)
    }

    fn from_schema(schema_of: fn(SchemaGenerator) -> Schema) -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
        let schema = schema_of(settings.into_generator());
        let mut schema = schema.as_object().cloned().unwrap_or_default();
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
        let kind = self
            .field(name)
            .and_then(|field| field.get("type"))
            .map(Value::to_string)
            .unwrap_or_default();
        let parsed = (kind.contains("integer") || kind.contains("boolean"))
            .then(|| serde_json::from_str(text).ok());
        parsed
            .flatten()
            .filter(|value: &Value| !value.is_null())
            .unwrap_or_else(|| text.into())
    }

    /// The request that these fields make.
    pub fn read<T: DeserializeOwned>(&self, fields: Fields) -> Result<T> {
        self.refuse_strangers(&fields)?;
        let request = Value::Object(fields);
        T::deserialize(&request)
            .map_err(|error| self.blame(&request, &error, |request| T::deserialize(request).err()))
    }

    fn refuse_strangers(&self, fields: &Fields) -> Result<()> {
        let is_known = |name: &str| self.field(name).is_some() || name == ALIAS;
        let Some(stranger) = fields.keys().find(|name| !is_known(name)) else {
            return Ok(());
        };
        let known = self.0.get("properties").and_then(Value::as_object);
        let known = text::list(known.into_iter().flat_map(Fields::keys));
        Err(Code::Invalid.because(
            format_args!("the request has no field `{stranger:.64}`"),
            format_args!("its fields are: {known}"),
        ))
    }

    /// Serde does not say where it failed, so the culprit is the field without which the answer changes.
    fn blame(
        &self,
        request: &Value,
        error: &serde_json::Error,
        error_of: fn(&Value) -> Option<serde_json::Error>,
    ) -> Error {
        let fields = request.as_object().cloned().unwrap_or_default();
        let cause = error.to_string();
        let changes_the_answer = |name: &&String| {
            let mut others = fields.clone();
            others.remove(*name);
            error_of(&others.into()).is_none_or(|other| other.to_string() != cause)
        };
        // Taking a required field away always changes the answer, so those are tried last.
        let (required, optional): (Vec<_>, Vec<_>) =
            fields.keys().partition(|name| self.requires(name));
        let mut suspects = optional.into_iter().chain(required);
        let place = match suspects.find(changes_the_answer) {
            Some(name) if !cause.starts_with("missing field") => format!("`{name}`"),
            _ => "the request".into(),
        };
        Code::Invalid.because(
            format_args!("{place}: {cause:.200}"),
            "its schema gives each field's form",
        )
    }

    fn requires(&self, name: &str) -> bool {
        let required = self.0.get("required").and_then(Value::as_array);
        required.is_some_and(|required| required.iter().any(|it| it == name))
    }
}
