//! From an HTTP request to an operation, and back.

use super::{
    connections::{Activity, MAX_WAITING_REQUESTS},
    console::{self, Site},
    exchange::Exchange,
    id_token::IdToken,
    issuer_keys::IssuerKeys,
    listen::{Address, READ_TIME},
    metrics::{self, Metrics},
    offer::{Offer, Parsed, call},
    openapi,
    reading::{credentials, named_values},
    status_code::{status, typed},
    wording,
    worker::{self, Duty, Lane, Reply, Work, Worker},
};
use crate::{
    client::headers,
    host::{consoles, home::Home},
    model::{Code, Error, Explain, Result, text},
    ops::{
        Access, Batch, Credentials,
        halt::{self, MakeStopFile},
        leases::Watch,
        mint::Mint,
        routes::{EachRoute, Route, Routed, each_route},
        status::ShowStatus,
        vitals::ShowVitals,
        workloads::CheckIssuer,
    },
};
use axum::{
    Router,
    body::{Body, to_bytes},
    extract::{RawPathParams, Request, rejection::RawPathParamsRejection},
    http::{HeaderValue, Method, header},
    response::Response,
    routing::{MethodFilter, get, on},
};
use std::{sync::Arc, time::Duration};
use tokio::sync::Semaphore;
use url::Url;

const MAX_BODY_BYTES: usize = 1 << 20;
/// A larger body is parsed on a thread of its own, where it holds up neither the connections nor the ledger.
const SMALL_BODY_BYTES: usize = 16 << 10;
/// How long the answer to a stop waits for the ledger's latch. Work is halted before that wait begins.
const LATCH_TIME: Duration = Duration::from_millis(750);

struct Routes {
    router: Router,
    shared: Arc<Shared>,
}

struct Shared {
    home: Home,
    /// Reads have a thread of their own, so that a long one holds up no decision.
    reader: Worker,
    writer: Worker,
    /// Makes the stop file, whatever the other two are held up by.
    stopper: Worker,
    issuer_keys: IssuerKeys,
    waiting_room: Semaphore,
    large_body_parser: Arc<Semaphore>,
    metrics: Arc<Metrics>,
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
        let (reader, reading) = Worker::start(home.clone(), Duty::Read)?;
        let (writer, writing) = Worker::start(home.clone(), Duty::Write)?;
        let (stopper, stopping) = Worker::start(home.clone(), Duty::ReadUnsettled)?;
        let shared = Shared {
            home: home.clone(),
            reader,
            writer,
            stopper,
            issuer_keys: IssuerKeys::default(),
            waiting_room: Semaphore::new(MAX_WAITING_REQUESTS),
            large_body_parser: Arc::new(Semaphore::new(1)),
            metrics,
        };
        let document = openapi::document().to_string();
        let (of_console, drawing) = Worker::start(home.clone(), Duty::Read)?;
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
        [reading, writing, stopping, drawing]
            .into_iter()
            .for_each(|thread| _ = thread.join());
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

async fn handle(
    shared: &Shared,
    offer: Arc<Offer>,
    path: Result<RawPathParams, RawPathParamsRejection>,
    request: Request,
    exchange: &Arc<Exchange>,
) -> Result<Reply> {
    let route = offer.route;
    let (head, body) = request.into_parts();
    // The body comes first: a client that is refused while it still writes sees a broken pipe, and not the reason.
    let unread = |status, cause| {
        refusal(
            status,
            &Code::Invalid.because(cause, "send at most 1 MiB, within 10 s"),
        )
    };
    let body = match tokio::time::timeout(READ_TIME, to_bytes(body, MAX_BODY_BYTES)).await {
        Ok(Ok(body)) => body,
        Ok(Err(_)) => return unread(413, "the body is too large, or broken"),
        Err(_) => return unread(408, "the body came too slowly"),
    };
    let _answering = head.extensions.get::<Activity>().map(Activity::answering);
    let mut credentials = credentials(route, &head, &shared.home.tenant)?;
    let named = named_values(&head, path)?;
    let lane = match route.access {
        Access::Stop => Lane::Stop,
        Access::Narrow => Lane::Narrowing,
        _ => Lane::Ordinary,
    };
    // The room that is kept for stops and revokes is not for bodies that are slow to parse.
    let is_large = body.len() > SMALL_BODY_BYTES;
    let takes_place = lane == Lane::Ordinary || is_large;
    let too_busy = |_| {
        Code::Unavailable.because(
            "too many requests wait, and this one was not begun",
            "try again",
        )
    };
    let _place = takes_place
        .then(|| shared.waiting_room.try_acquire())
        .transpose()
        .map_err(too_busy)?;
    if route.is::<Mint>() {
        shared.check_id_token(&mut credentials).await?;
    }

    let parse = move || offer.parse(&body, named);
    let caller = credentials.clone();
    let work = if is_large {
        let parsed = shared.parse_aside(parse).await?;
        work(route, caller, exchange, move || Ok(parsed))
    } else if lane == Lane::Stop {
        // A stop that cannot be read must not make the stop file.
        let parsed = parse()?;
        work(route, caller, exchange, move || Ok(parsed))
    } else {
        work(route, caller, exchange, parse)
    };
    if lane == Lane::Stop {
        return shared.stop(credentials, work, exchange).await;
    }
    let worker = if route.access.only_reads() {
        &shared.reader
    } else {
        &shared.writer
    };
    let reply = worker.run(lane, work).await;
    // A supervisor has to hear of a stop even if the ledger cannot be read.
    if reply.is_err() && route.is::<Watch>() && shared.home.is_stopped() {
        return Err(halt::halted());
    }
    reply
}

/// The job that gets an operation from `parse`, runs it, and words its answer.
fn work(
    route: Route,
    credentials: Credentials,
    exchange: &Arc<Exchange>,
    parse: impl FnOnce() -> Result<Parsed> + Send + 'static,
) -> Work {
    let exchange = exchange.clone();
    Box::new(move |batch: &mut Batch| match parse() {
        Ok(run) => exchange.witnessed(route, batch, |batch| run(batch, &credentials, &exchange)),
        Err(error) => Ok(Err(error)),
    })
}

impl Shared {
    /// Answers `GET /metrics`, with the ledger's own numbers read as its caller.
    async fn scrape(&self, request: Request) -> Response {
        let page = async {
            // It takes its credentials as `status` does.
            let credentials = credentials(
                ShowStatus::ROUTE,
                &request.into_parts().0,
                &self.home.tenant,
            )?;
            let read =
                move |batch: &mut Batch| call(batch, &credentials, ShowVitals {}, 200, |_| {});
            let (_, vitals) = self.reader.run(Lane::Ordinary, Box::new(read)).await?;
            let queue_depth = MAX_WAITING_REQUESTS - self.waiting_room.available_permits();
            Ok((
                200,
                self.metrics
                    .render(&serde_json::from_str(&vitals)?, queue_depth),
            ))
        };
        let mut response = respond(page.await);
        if response.status().is_success() {
            let plain = HeaderValue::from_static(metrics::CONTENT_TYPE);
            response.headers_mut().insert(header::CONTENT_TYPE, plain);
        }
        response
    }

    /// If the caller's token is an OIDC token, puts what its issuer has signed in its place.
    async fn check_id_token(&self, credentials: &mut Credentials) -> Result<()> {
        let Some(token) = credentials.token.take_if(|token| IdToken::is_one(token)) else {
            return Ok(());
        };
        let token = IdToken::read(token)?;
        let listed = CheckIssuer {
            issuer: token.issuer.clone(),
        };
        let check =
            move |batch: &mut Batch| call(batch, &Credentials::default(), listed, 200, |_| {});
        self.reader.run(Lane::Ordinary, Box::new(check)).await?;
        credentials.job = Some(self.issuer_keys.verify(token).await?);
        Ok(())
    }

    /// Large bodies are parsed one at a time, so that they cannot take every core.
    async fn parse_aside(
        &self,
        parse: impl FnOnce() -> Result<Parsed> + Send + 'static,
    ) -> Result<Parsed> {
        let turn = self
            .large_body_parser
            .clone()
            .acquire_owned()
            .await
            .map_err(|_| worker::gone())?;
        let parsing = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            parse()
        });
        parsing.await.map_err(|_| worker::gone())?
    }

    /// The stop file and the ledger's latch each halt by themselves, so one of the two is enough.
    async fn stop(
        &self,
        credentials: Credentials,
        latch: Work,
        exchange: &Exchange,
    ) -> Result<Reply> {
        let make_file =
            move |batch: &mut Batch| call(batch, &credentials, MakeStopFile {}, 200, |_| {});
        let unlatched = self.stopper.run(Lane::Stop, Box::new(make_file)).await?;
        match tokio::time::timeout(LATCH_TIME, self.writer.run(Lane::Stop, latch)).await {
            Ok(Ok(latched)) => Ok(latched),
            Ok(Err(error)) if !matches!(error.code, Code::Unavailable | Code::CommittedStateUnknown) => Err(error),
            _ if self.home.stopped_by().is_some() => {
                exchange.answered_unwritten();
                Ok(unlatched)
            }
            _ => Err(Code::Unavailable.because(
                "the server has halted all work, but could write neither its stop file nor its ledger",
                "a restart would forget the stop; mend the server's disk, then stop it again",
            )),
        }
    }
}

fn refusal(status: u16, error: &Error) -> Result<Reply> {
    Ok((status, text::json(error)?))
}

fn respond(reply: Result<Reply>) -> Response {
    let (status, body) = reply
        .or_else(|error| refusal(status(error.code), &error))
        .unwrap_or((503, String::new()));
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = typed(status);
    let challenge = (status == 401).then_some((header::WWW_AUTHENTICATE, "Bearer"));
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CACHE_CONTROL, "no-store"),
    ]
    .into_iter()
    .chain(challenge);
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
