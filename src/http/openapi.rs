//! The OpenAPI document, from the table of routes and their types.

use crate::{
    client::headers,
    model::Error,
    ops::{
        Access,
        routes::{EachRoute, Route, Routed, each_route},
    },
    request::json_shape::{Fields, Shape},
};
use schemars::{SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};
use std::collections::BTreeMap;

struct Document {
    answers: SchemaGenerator,
    paths: BTreeMap<&'static str, Fields>,
}

pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .for_serialize()
        .with(|it| it.definitions_path = "/components/schemas".into());
    let mut document = Document {
        answers: settings.into_generator(),
        paths: BTreeMap::new(),
    };
    each_route(&mut document);
    for (path, summary) in [
        ("/healthz", "Say that the server is up"),
        ("/openapi.json", "This document"),
    ] {
        let answer = described(summary, &json!({ "type": "object" }));
        document.paths.entry(path).or_default().insert(
            "get".into(),
            json!({ "summary": summary, "security": [], "responses": { "200": answer } }),
        );
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "delegation", "version": env!("CARGO_PKG_VERSION") },
        "security": [{ "token": [] }, { "bearer": [] }],
        "paths": document.paths,
        "components": {
            "schemas": document.answers.take_definitions(true),
            "securitySchemes": {
                "token": { "type": "http", "scheme": "bearer", "description": "A principal's token; or, only to mint a grant, a CI job's OIDC token" },
                "bearer": { "type": "apiKey", "in": "header", "name": headers::BEARER, "description": "A grant's or a lease's bearer" },
            },
        },
    })
}

fn described(description: &str, schema: &Value) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schema } } })
}

const REFUSALS: [(u16, &str); 9] = [
    (400, "Bad input"),
    (
        401,
        "No credential, or a token that is unknown, expired or revoked",
    ),
    (403, "Denied: the code says why"),
    (404, "Missing, or somebody else's"),
    (408, "The body took over 10 s"),
    (409, "A conflict, or something that has to wait"),
    (413, "The body is over 1 MiB"),
    (423, "Work is halted"),
    (
        503,
        "The ledger is unavailable, its commit is in doubt, or too many requests wait",
    ),
];

fn responses(route: Route, other_statuses: &[u16], output: &Value, error: &Value) -> Fields {
    let mut responses = Fields::new();
    for status in [route.usual_status()].iter().chain(other_statuses) {
        let meaning = match status {
            201 => "Created",
            202 => "It waits for approval",
            _ => "The answer",
        };
        responses.insert(status.to_string(), described(meaning, output));
    }
    for (status, meaning) in REFUSALS {
        let possible = match status {
            401 => route.needs_credential(),
            404 | 409 | 423 => route.access != Access::Public,
            _ => true,
        };
        if possible {
            responses.insert(status.to_string(), described(meaning, error));
        }
    }
    responses.insert(
        "431".into(),
        json!({ "description": "The headers are over 32 KiB" }),
    );
    responses
}

impl EachRoute for Document {
    fn visit<O: Routed>(&mut self) {
        let output = self.answers.subschema_for::<O::Output>().into();
        self.add(O::ROUTE, Shape::of::<O>(), O::OTHER_STATUSES, &output);
    }
}

impl Document {
    fn add(&mut self, route: Route, request: Shape, other_statuses: &[u16], output: &Value) {
        let Shape(mut request) = request;
        let error = self.answers.subschema_for::<Error>().into();
        let take = |request: &mut Fields, key| request.remove(key).unwrap_or_default();
        let required: Vec<String> =
            serde_json::from_value(take(&mut request, "required")).unwrap_or_default();
        let fields: Fields =
            serde_json::from_value(take(&mut request, "properties")).unwrap_or_default();
        let in_path = |name: &String| route.parameters().any(|parameter| parameter == name);
        let (outside, inside): (Fields, Fields) = fields
            .into_iter()
            .partition(|(name, _)| in_path(name) || !route.has_body());
        let parameters = outside.iter().map(|(name, schema)| {
            json!({ "name": name, "in": if in_path(name) { "path" } else { "query" }, "required": required.contains(name), "schema": schema })
        });
        let mut operation = Fields::from_iter([
            ("summary".into(), route.summary.into()),
            ("parameters".into(), parameters.collect()),
            (
                "responses".into(),
                responses(route, other_statuses, output, &error).into(),
            ),
        ]);
        if route.has_body() {
            request.insert(
                "required".into(),
                required
                    .iter()
                    .filter(|name| inside.contains_key(*name))
                    .cloned()
                    .collect(),
            );
            request.insert("properties".into(), inside.into());
            operation.insert(
                "requestBody".into(),
                described("The request's fields", &request.into()),
            );
        }
        if !route.needs_credential() {
            operation.insert("security".into(), json!([]));
        }
        self.paths
            .entry(route.path)
            .or_default()
            .insert(route.method.to_lowercase(), operation.into());
    }
}
