//! Accepting connections, within limits.

use super::connections::{Activity, Connections};
use axum::{
    Router,
    http::{HeaderValue, Request, header},
    serve::Listener,
};
use hyper::{
    body::Incoming,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use std::time::Duration;
use std::{
    fs, io,
    net::SocketAddr,
    os::unix::fs::{FileTypeExt, PermissionsExt},
    path::PathBuf,
    sync::Arc,
};
use tokio::{
    net::{TcpListener, UnixListener},
    signal::unix::{SignalKind, signal},
};

/// How long a client has to send a request's head, and then its body.
pub const READ_TIME: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 32 << 10;

#[derive(Clone)]
pub enum Address {
    Tcp(SocketAddr),
    Unix(PathBuf),
}

impl std::str::FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some(path) = text.strip_prefix("unix:") {
            return std::path::absolute(path)
                .map(Self::Unix)
                .map_err(|_| "expected unix:PATH");
        }
        let address = text
            .replace("localhost:", "127.0.0.1:")
            .parse::<SocketAddr>();
        let loopback = address.ok().filter(|address| address.ip().is_loopback());
        loopback
            .map(Self::Tcp)
            .ok_or("expected 127.0.0.1:PORT or unix:PATH; to reach it from elsewhere, put a TLS proxy in front")
    }
}

impl Address {
    pub(super) async fn serve(
        &self,
        router: Router,
        listening: impl FnOnce(&str),
    ) -> io::Result<()> {
        let (mut term, mut interrupt) = (
            signal(SignalKind::terminate())?,
            signal(SignalKind::interrupt())?,
        );
        let stop = async {
            tokio::select! { _ = term.recv() => {}, _ = interrupt.recv() => {} }
        };
        match self {
            Self::Tcp(address) => {
                let listener = TcpListener::bind(address).await?;
                listening(&format!("http://{}", listener.local_addr()?));
                accept(listener, router, stop).await;
                Ok(())
            }
            Self::Unix(path) => {
                let is_socket = path
                    .symlink_metadata()
                    .is_ok_and(|file| file.file_type().is_socket());
                if is_socket && std::os::unix::net::UnixStream::connect(path).is_err() {
                    fs::remove_file(path)?;
                }
                let listener = UnixListener::bind(path)
                    .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
                // Other users are the point. Their credentials say what they may do, and the folder who may try.
                fs::set_permissions(path, PermissionsExt::from_mode(0o666))?;
                listening(&format!("unix:{}", path.display()));
                accept(listener, router, stop).await;
                fs::remove_file(path)
            }
        }
    }
}

async fn accept(mut listener: impl Listener, router: Router, stop: impl Future<Output = ()>) {
    let mut connections = Connections::default();
    let graceful = GracefulShutdown::new();
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(READ_TIME)
        .max_buf_size(MAX_HEAD_BYTES);
    let accepting = async {
        loop {
            let (stream, _) = listener.accept().await;
            connections.make_room().await;
            let activity = Activity::new();
            let routes = TowerToHyperService::new(router.clone());
            let seat = Arc::new(connections.seat());
            let of_requests = activity.clone();
            let service = service_fn(move |mut request: Request<Incoming>| {
                request.extensions_mut().insert(of_requests.clone());
                let answer = routes.call(request);
                let seat = seat.clone();
                async move {
                    let mut response = answer.await?;
                    if seat.is_crowded() {
                        response
                            .headers_mut()
                            .insert(header::CONNECTION, HeaderValue::from_static("close"));
                    }
                    Ok::<_, std::convert::Infallible>(response)
                }
            });
            let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), service));
            connections.add(activity, tokio::spawn(async move { _ = connection.await }));
        }
    };
    tokio::select! { () = accepting => {}, () = stop => {} }
    drop(listener);
    let _ = tokio::time::timeout(READ_TIME, graceful.shutdown()).await;
}
