//! A request's JSON, held to its schema's fields. A misspelt cap must not pass as no cap.

use crate::model::{Code, Result, text};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub type Fields = Map<String, Value>;

pub struct Shape(pub Fields);

impl Shape {
    pub fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
        let mut schema = settings
            .into_generator()
            .into_root_schema_for::<T>()
            .as_object()
            .cloned()
            .unwrap_or_default();
        schema
            .entry("properties")
            .or_insert_with(|| Fields::new().into());
        schema.insert("additionalProperties".into(), false.into());
        schema.remove("title");
        Self(schema)
    }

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

    pub fn read<T: DeserializeOwned>(&self, fields: Fields) -> Result<T> {
        if let Some(stranger) = fields
            .keys()
            .find(|name| self.field(name).is_none() && *name != "excludes")
        {
            let known = self
                .0
                .get("properties")
                .and_then(Value::as_object)
                .into_iter()
                .flat_map(Fields::keys);
            let hint = format_args!("its fields are: {}", text::list(known));
            return Err(Code::Invalid.because(
                format_args!("the request has no field `{stranger:.64}`"),
                hint,
            ));
        }
        let request = Value::Object(fields);
        T::deserialize(&request).map_err(|error| {
            let fields = request.as_object().cloned().unwrap_or_default();
            // Serde does not say where it failed, so the culprit is the field without which the answer changes.
            let (cause, required) = (
                error.to_string(),
                self.0.get("required").and_then(Value::as_array),
            );
            let mut names: Vec<_> = fields
                .keys()
                .filter(|_| !cause.starts_with("missing field"))
                .collect();
            names.sort_by_key(|name| {
                required.is_some_and(|required| required.iter().any(|it| it == *name))
            });
            let culprit = names.into_iter().find(|name| {
                let others: Fields = fields
                    .clone()
                    .into_iter()
                    .filter(|(other, _)| other != *name)
                    .collect();
                !T::deserialize(Value::Object(others))
                    .is_err_and(|error| error.to_string() == cause)
            });
            let place = culprit.map_or("the request".into(), |name| format!("`{name}`"));
            Code::Invalid.because(
                format_args!("{place}: {cause:.200}"),
                "its schema gives each field's form",
            )
        })
    }
}
