//! The OpenAPI document, from the table of routes and their types.

use super::{
    BEARER_HEADER,
    request::{Fields, Shape},
};
use crate::{
    model::Error,
    ops::routes::{EachRoute, Routed, each_route},
};
use schemars::{SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};
use std::collections::BTreeMap;

struct Document {
    answers: SchemaGenerator,
    paths: BTreeMap<&'static str, Fields>,
}

pub fn document() -> Value {
    let settings =
        SchemaSettings::draft2020_12().for_serialize().with(|it| it.definitions_path = "/components/schemas".into());
    let mut document = Document { answers: settings.into_generator(), paths: BTreeMap::new() };
    each_route(&mut document);
    for (path, summary) in [("/healthz", "Say that the server is up"), ("/openapi.json", "This document")] {
        let answer = described(summary, &json!({ "type": "object" }));
        document
            .paths
            .entry(path)
            .or_default()
            .insert("get".into(), json!({ "summary": summary, "security": [], "responses": { "200": answer } }));
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "delegation", "version": env!("CARGO_PKG_VERSION") },
        "security": [{ "token": [] }, { "bearer": [] }],
        "paths": document.paths,
        "components": {
            "schemas": document.answers.take_definitions(true),
            "securitySchemes": {
                "token": { "type": "http", "scheme": "bearer", "description": "A principal's token" },
                "bearer": { "type": "apiKey", "in": "header", "name": BEARER_HEADER, "description": "A grant's or a lease's bearer" },
            },
        },
    })
}

fn described(description: &str, schema: &Value) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schema } } })
}

impl EachRoute for Document {
    fn visit<O: Routed>(&mut self) {
        let (route, Shape(mut request)) = (O::ROUTE, Shape::of::<O>());
        let (output, error) =
            (self.answers.subschema_for::<O::Output>().into(), self.answers.subschema_for::<Error>().into());
        let take = |request: &mut Fields, key| request.remove(key).unwrap_or_default();
        let required: Vec<String> = serde_json::from_value(take(&mut request, "required")).unwrap_or_default();
        let fields: Fields = serde_json::from_value(take(&mut request, "properties")).unwrap_or_default();
        let in_path = |name: &String| route.parameters().any(|parameter| parameter == name);
        let (outside, inside): (Fields, Fields) =
            fields.into_iter().partition(|(name, _)| in_path(name) || !route.has_body());
        let parameters = outside.iter().map(|(name, schema)| {
            json!({ "name": name, "in": if in_path(name) { "path" } else { "query" }, "required": required.contains(name), "schema": schema })
        });
        let mut operation = Fields::from_iter([
            ("summary".into(), route.summary.into()),
            ("parameters".into(), parameters.collect()),
            (
                "responses".into(),
                json!({
                    "2XX": described(if route.creates() { "201: created" } else { "200: the answer" }, &output),
                    "4XX": described("Refused: the code says why", &error),
                    "503": described("The ledger is unavailable", &error),
                }),
            ),
        ]);
        if route.has_body() {
            request.insert(
                "required".into(),
                required.iter().filter(|name| inside.contains_key(*name)).cloned().collect(),
            );
            request.insert("properties".into(), inside.into());
            operation.insert("requestBody".into(), described("The request's fields", &request.into()));
        }
        if !route.needs_credential() {
            operation.insert("security".into(), json!([]));
        }
        self.paths.entry(route.path).or_default().insert(route.method.to_lowercase(), operation.into());
    }
}
