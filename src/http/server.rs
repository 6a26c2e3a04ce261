//! From an HTTP request to an operation, and back.

use super::{
    Address, BEARER_HEADER, TENANT_HEADER, openapi,
    request::{Fields, Shape},
    status,
    worker::{Reply, Worker},
};
use crate::{
    host::home::Home,
    model::*,
    ops::{
        Credentials,
        routes::{EachRoute, Routed, each_route},
    },
};
use axum::{
    Router,
    body::{Body, to_bytes},
    extract::{RawPathParams, Request, rejection::RawPathParamsRejection},
    http::{HeaderValue, Method, StatusCode, header},
    response::Response,
    routing::{MethodFilter, get, on},
};
use std::{sync::Arc, time::Duration};

const MAX_BODY_BYTES: usize = 1 << 20;
pub(super) const READ_TIME: Duration = Duration::from_secs(10);

struct Routes {
    router: Router,
    shared: Arc<Shared>,
}

struct Shared {
    tenant: Tenant,
    /// Reads have a thread of their own, so that a long one holds up no decision.
    reader: Worker,
    writer: Worker,
}

/// Serves until SIGINT or SIGTERM, and then finishes what it has begun.
pub fn serve(home: &Home, address: &Address, listening: impl FnOnce(&str)) -> Result<()> {
    let run = || {
        let ((reader, reading), (writer, writing)) =
            (Worker::start(home.clone(), false)?, Worker::start(home.clone(), true)?);
        let document = openapi::document().to_string();
        let router = Router::new()
            .route("/healthz", get(async || respond(Ok((200, r#"{"ok":true}"#.into())))))
            .route("/openapi.json", get(async move || respond(Ok((200, document)))));
        let mut routes = Routes { router, shared: Arc::new(Shared { tenant: home.tenant.clone(), reader, writer }) };
        each_route(&mut routes);
        let Routes { router, shared } = routes;
        let unknown = |cause| Code::UnknownRoute.because(cause, "GET /openapi.json lists them");
        let router = router
            .fallback(async move || respond(Err(unknown("no such route"))))
            .method_not_allowed_fallback(async move || respond(refusal(405, &unknown("no such method"))));
        drop(shared);
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?
            .block_on(address.serve(router, listening))?;
        [reading, writing].into_iter().for_each(|thread| _ = thread.join());
        Ok::<_, std::io::Error>(())
    };
    run().explain(Code::Unavailable, "cannot serve", "pass another --listen")
}

impl EachRoute for Routes {
    fn visit<O: Routed>(&mut self) {
        let (shared, shape) = (self.shared.clone(), Arc::new(Shape::of::<O>()));
        let filter = O::ROUTE.method.parse::<Method>().ok().and_then(|method| MethodFilter::try_from(method).ok());
        let handler = async move |path: Result<RawPathParams, RawPathParamsRejection>, request: Request| {
            respond(handle::<O>(&shared, shape, path, request).await)
        };
        self.router =
            std::mem::take(&mut self.router).route(O::ROUTE.path, on(filter.unwrap_or(MethodFilter::GET), handler));
    }
}

async fn handle<O: Routed>(
    shared: &Shared,
    shape: Arc<Shape>,
    path: Result<RawPathParams, RawPathParamsRejection>,
    request: Request,
) -> Result<Reply> {
    let (head, body) = request.into_parts();
    // The body comes first: a client that is refused while it still writes sees a broken pipe, and not the reason.
    let unread = |status, cause| refusal(status, &Code::Invalid.because(cause, "send at most 1 MiB, within 10 s"));
    let body = match tokio::time::timeout(READ_TIME, to_bytes(body, MAX_BODY_BYTES)).await {
        Ok(Ok(body)) => body,
        Ok(Err(_)) => return unread(413, "the body is too large, or broken"),
        Err(_) => return unread(408, "the body came too slowly"),
    };
    let header = |name: &str| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let token = header("authorization")
        .map(|value| value.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")));
    let token = token.map(|given| Secret::presented(given.unwrap_or_default().1));
    let credentials = Credentials { token, bearer: header(BEARER_HEADER).map(Secret::presented), local: None };
    if O::ROUTE.needs_credential() && credentials.token.is_none() && credentials.bearer.is_none() {
        return Err(Credentials::lacking());
    }
    let ours = header(TENANT_HEADER).is_none_or(|tenant| tenant == &*shared.tenant);
    Code::Disabled.unless(ours, "this server does not have that tenant", "unset DELEGATION_TENANT")?;
    let hint = "send one JSON object; GET /openapi.json gives its form";
    let mut fields: Fields = if body.is_empty() {
        Fields::new()
    } else {
        serde_json::from_slice(&body).explain(Code::Invalid, "the body", hint)?
    };
    let path = path.explain(Code::Invalid, "the path", hint)?;
    let query = url::form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes());
    for (name, text) in path.iter().map(|(name, text)| (name.into(), text.into())).chain(query) {
        let once = fields.insert(name.to_string(), shape.typed(&name, &text)).is_none();
        Code::Invalid.unless(once, format_args!("`{name:.64}` is given twice"), hint)?;
    }
    let worker = if O::ACCESS.only_reads() { &shared.reader } else { &shared.writer };
    let answer = |output: O::Output| {
        Ok((O::status(&output).unwrap_or(if O::ROUTE.creates() { 201 } else { 200 }), text::json(&output)?))
    };
    let work = move |batch: &mut crate::ops::Batch| match shape.read::<O>(fields) {
        Ok(op) => Ok(batch.call(&credentials, op)?.and_then(answer)),
        Err(error) => Ok(Err(error)),
    };
    worker.run(Box::new(work)).await
}

fn refusal(status: u16, error: &Error) -> Result<Reply> {
    Ok((status, text::json(error)?))
}

fn respond(reply: Result<Reply>) -> Response {
    let (status, body) = reply.or_else(|error| refusal(status(error.code), &error)).unwrap_or((503, String::new()));
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::SERVICE_UNAVAILABLE);
    let challenge = (status == 401).then_some((header::WWW_AUTHENTICATE, "Bearer"));
    let headers =
        [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")].into_iter().chain(challenge);
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
