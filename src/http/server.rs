//! Putting the server's routes together, and serving them.

use super::{
    console::{self, Site},
    exchange::Exchange,
    handling::{Shared, handle},
    listen::Address,
    metrics::Metrics,
    offer::Offer,
    openapi,
    response::{refusal, respond},
    wording,
    worker::{Duty, Worker},
};
use crate::{
    client::headers,
    host::{consoles, home::Home},
    model::{Code, Explain, Result},
    ops::routes::{EachRoute, Routed, each_route},
};
use axum::{
    Router,
    extract::{RawPathParams, Request, rejection::RawPathParamsRejection},
    http::Method,
    routing::{MethodFilter, get, on},
};
use std::sync::Arc;
use url::Url;

struct Routes {
    router: Router,
    shared: Arc<Shared>,
}

/// Serves until SIGINT or SIGTERM, and then finishes what it has begun.
pub fn serve(
    home: &Home,
    address: &Address,
    site: Site,
    metrics: Arc<Metrics>,
    listening: impl FnOnce(&str),
) -> Result<()> {
    let run = || {
        let (shared, mut threads) = Shared::start(home, metrics)?;
        let document = openapi::document().to_string();
        let (of_console, drawing) = Worker::start(home.clone(), Duty::Read)?;
        threads.push(drawing);
        let mut routes = Routes {
            router: Router::new(),
            shared: Arc::new(shared),
        };
        each_route(&mut routes);
        let Routes { router, shared } = routes;
        let is_personal = site.is_personal;
        let console = console::routes(site, home, of_console, router.clone());
        let router = router
            .merge(console)
            .route(
                "/healthz",
                get(async || respond(Ok((200, r#"{"ok":true}"#.into())))),
            )
            .route(
                "/openapi.json",
                get(async move || respond(Ok((200, document)))),
            );
        let unknown = |cause| Code::UnknownRoute.because(cause, "GET /openapi.json lists them");
        let scrape = async move |request: Request| shared.scrape(request).await;
        let router = router
            .route("/metrics", get(scrape))
            .fallback(async move || respond(Err(unknown("no such route"))))
            .method_not_allowed_fallback(async move || {
                respond(refusal(405, &unknown("no such method")))
            });
        let mut _announced = None;
        let listening = |url: &str| {
            if let Some(port) = Url::parse(url).ok().and_then(|url| url.port()) {
                _announced = consoles::announce(home, port, is_personal).ok();
            }
            listening(url);
        };
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?
            .block_on(address.serve(router, listening))?;
        for thread in threads {
            let _ = thread.join();
        }
        Ok::<_, std::io::Error>(())
    };
    run().explain(
        Code::Unavailable,
        "cannot serve",
        "choose another address or port",
    )
}

impl EachRoute for Routes {
    fn visit<O: Routed>(&mut self) {
        self.add(Arc::new(Offer::of::<O>()));
    }
}

impl Routes {
    fn add(&mut self, offer: Arc<Offer>) {
        let (shared, route) = (self.shared.clone(), offer.route);
        let method = route.method.parse::<Method>().ok();
        let filter = method.and_then(|method| MethodFilter::try_from(method).ok());
        let handler = async move |path: Result<RawPathParams, RawPathParamsRejection>,
                                  request: Request| {
            let from_cli = request.headers().contains_key(headers::CLI);
            let exchange = Exchange::begin(request.headers());
            let reply = handle(&shared, offer.clone(), path, request, &exchange).await;
            let code = reply.as_ref().err().map(|error| error.code);
            let mut response = match reply {
                Err(error) if !from_cli => respond(Err(wording::for_rest(error, &offer.shape))),
                reply => respond(reply),
            };
            if let Some(head) = exchange.head(code) {
                response.headers_mut().insert(headers::HEAD, head);
            }
            exchange.end(&shared.metrics, route, response.status().as_u16(), code);
            response
        };
        self.router = std::mem::take(&mut self.router)
            .route(route.path, on(filter.unwrap_or(MethodFilter::GET), handler));
    }
}
