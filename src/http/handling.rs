//! From an HTTP request to an operation, and to the thread that runs it.

use super::{
    connections::{Activity, MAX_WAITING_REQUESTS},
    exchange::Exchange,
    id_token::IdToken,
    issuer_keys::IssuerKeys,
    listen::READ_TIME,
    metrics::{self, Metrics},
    offer::{Offer, Parsed, call},
    reading::{credentials, named_values},
    response::{refusal, respond},
    worker::{self, Duty, Lane, Reply, Work, Worker},
};
use crate::{
    decide::gate,
    host::home::Home,
    model::{Code, Result},
    ops::{
        Access, Batch, Credentials,
        halt::MakeStopFile,
        leases::Watch,
        mint::Mint,
        routes::{Route, Routed},
        status::ShowStatus,
        vitals::ShowVitals,
        workloads::CheckIssuer,
    },
};
use axum::{
    body::to_bytes,
    extract::{RawPathParams, Request, rejection::RawPathParamsRejection},
    http::{HeaderValue, header},
    response::Response,
};
use std::{io, sync::Arc, thread::JoinHandle, time::Duration};
use tokio::sync::Semaphore;

const MAX_BODY_BYTES: usize = 1 << 20;
/// A larger body is parsed on a thread of its own, where it holds up neither the connections nor the ledger.
const SMALL_BODY_BYTES: usize = 16 << 10;
/// How long the answer to a stop waits for the ledger's latch. Work is halted before that wait begins.
const LATCH_TIME: Duration = Duration::from_millis(750);

/// What all the routes share.
pub struct Shared {
    home: Home,
    /// Reads have a thread of their own, so that a long one holds up no decision.
    reader: Worker,
    writer: Worker,
    /// Makes the stop file, whatever the other two are held up by.
    stopper: Worker,
    issuer_keys: IssuerKeys,
    waiting_room: Semaphore,
    large_body_parser: Arc<Semaphore>,
    pub metrics: Arc<Metrics>,
}

pub async fn handle(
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
        return Err(gate::halted());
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
    /// Starts the ledger's threads. Each ends once this is dropped and its work is done.
    pub fn start(home: &Home, metrics: Arc<Metrics>) -> io::Result<(Self, Vec<JoinHandle<()>>)> {
        let (reader, reading) = Worker::start(home.clone(), Duty::Read)?;
        let (writer, writing) = Worker::start(home.clone(), Duty::Write)?;
        let (stopper, stopping) = Worker::start(home.clone(), Duty::ReadUnsettled)?;
        let shared = Self {
            home: home.clone(),
            reader,
            writer,
            stopper,
            issuer_keys: IssuerKeys::default(),
            waiting_room: Semaphore::new(MAX_WAITING_REQUESTS),
            large_body_parser: Arc::new(Semaphore::new(1)),
            metrics,
        };
        Ok((shared, vec![reading, writing, stopping]))
    }

    /// Answers `GET /metrics`, with the ledger's own numbers read as its caller.
    pub async fn scrape(&self, request: Request) -> Response {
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
