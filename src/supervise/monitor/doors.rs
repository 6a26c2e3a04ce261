//! The gate's doors. The monitor makes sockets on the box's loopback and hands them to the supervisor. No socket goes the other way.

use crate::{
    host,
    model::{self, Code, Confinement, LOCALHOST},
};
use anyhow::Context;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};
use std::{
    io::{self, ErrorKind, IoSlice, IoSliceMut, Read, Write},
    mem::MaybeUninit,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream},
    os::{
        fd::{AsFd, OwnedFd},
        unix::net::UnixStream,
    },
    time::Duration,
};

const PROXY_VARIABLES: [&str; 6] = [
    "HTTP_PROXY",
    "http_proxy",
    "HTTPS_PROXY",
    "https_proxy",
    "ALL_PROXY",
    "all_proxy",
];
const FIRST_UNPRIVILEGED_PORT: u16 = 1024;
/// The names of the box's own loopback, which its programs reach directly.
const DIRECT: &str = "localhost,.localhost,127.0.0.1,::1,0.0.0.0";
const CONNECT_TIME: Duration = Duration::from_secs(2);
#[cfg(target_os = "linux")]
const CLOSE_ON_EXEC: RecvFlags = RecvFlags::CMSG_CLOEXEC;
/// Only Linux has a box, so no descriptor is ever received here.
#[cfg(not(target_os = "linux"))]
const CLOSE_ON_EXEC: RecvFlags = RecvFlags::empty();

/// The doors that a box is to have, beside the proxy.
#[derive(Serialize, Deserialize)]
pub struct DoorPlan {
    forwarded: Vec<u16>,
}

/// The doors, as the supervisor holds them.
pub struct Doors {
    pub proxy: TcpListener,
    /// Listeners in the box, each for the same port of this machine.
    pub forwarded: Vec<(u16, TcpListener)>,
    pub hatch: Hatch,
}

/// The way to ask the monitor for a connection to a port in the box.
pub struct Hatch(UnixStream);

impl DoorPlan {
    /// The doors that these terms call for.
    pub fn of(terms: &Confinement) -> Self {
        let local = terms
            .hosts
            .iter()
            .filter(|pattern| pattern.host() == LOCALHOST);
        Self {
            forwarded: local.filter_map(|pattern| pattern.port()).collect(),
        }
    }

    /// Refuses terms that join a port on which nothing in a box can listen.
    pub fn check(terms: &Confinement) -> model::Result<()> {
        let published = terms.publish.iter().map(|port| port.get());
        for port in Self::of(terms).forwarded.into_iter().chain(published) {
            Code::Invalid.unless(
                port >= FIRST_UNPRIVILEGED_PORT,
                format_args!("a box cannot listen on port {port}, so --publish and --allow-host localhost cannot have it"),
                format_args!("use a port from {FIRST_UNPRIVILEGED_PORT} up"),
            )?;
        }
        Ok(())
    }

    /// The monitor's part, before it starts the command. Returns the variables that name the proxy.
    pub(super) fn hand_over(
        &self,
        link: &UnixStream,
    ) -> anyhow::Result<Vec<(&'static str, String)>> {
        // The command must not be able to take the monitor's sockets, or to speak in its name.
        host::keep_memory_private()?;
        for port in &self.forwarded {
            let (v4, v6) = listen_on_loopback(*port)
                .with_context(|| format!("--allow-host localhost:{port} cannot have that port in the box, where ports start at 1024"))?;
            send(link, Some(v4))?;
            send(link, v6)?;
        }
        let proxy = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .context("the gate cannot listen in the box")?;
        let address = format!("http://{}", proxy.local_addr()?);
        send(link, Some(proxy))?;
        let (ours, theirs) = UnixStream::pair()?;
        send(link, Some(theirs))?;
        std::thread::Builder::new().spawn(move || serve_hatch(&ours))?;

        let mut variables = Vec::from(PROXY_VARIABLES.map(|name| (name, address.clone())));
        variables.extend([
            ("NO_PROXY", DIRECT.into()),
            ("no_proxy", DIRECT.into()),
            ("NODE_USE_ENV_PROXY", "1".into()),
        ]);
        Ok(variables)
    }

    /// The supervisor's part. It takes the sockets in the order in which `hand_over` sends them.
    pub(super) fn take_over(&self, link: &UnixStream) -> anyhow::Result<Doors> {
        let mut forwarded = Vec::new();
        for port in &self.forwarded {
            for socket in [receive(link)?, receive(link)?].into_iter().flatten() {
                forwarded.push((*port, socket.into()));
            }
        }
        let proxy = receive(link)?
            .context("no socket came for the proxy")?
            .into();
        let hatch = Hatch(
            receive(link)?
                .context("no socket came for published ports")?
                .into(),
        );
        Ok(Doors {
            proxy,
            forwarded,
            hatch,
        })
    }
}

impl Hatch {
    /// Connects to a port of the box's loopback. It waits until the monitor answers or has gone.
    pub fn connect(&mut self, port: u16) -> io::Result<TcpStream> {
        self.0.write_all(&port.to_be_bytes())?;
        Ok(receive(&self.0)?
            .ok_or(ErrorKind::ConnectionRefused)?
            .into())
    }
}

/// Ends with an error when the supervisor has gone.
fn serve_hatch(mut hatch: &UnixStream) -> io::Result<()> {
    loop {
        let mut port = [0; 2];
        hatch.read_exact(&mut port)?;
        let connect = |address: IpAddr| {
            TcpStream::connect_timeout(&(address, u16::from_be_bytes(port)).into(), CONNECT_TIME)
        };
        let stream =
            connect(Ipv4Addr::LOCALHOST.into()).or_else(|_| connect(Ipv6Addr::LOCALHOST.into()));
        send(hatch, stream.ok())?;
    }
}

/// Listens on 127.0.0.1, and on ::1 where there is IPv6.
pub fn listen_on_loopback(port: u16) -> io::Result<(TcpListener, Option<TcpListener>)> {
    let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Err(taken) if taken.kind() == ErrorKind::AddrInUse => Err(taken),
        v6 => Ok((v4, v6.ok())),
    }
}

/// Sends one byte, with the socket if there is one. Our own copy of it is closed.
fn send(link: &UnixStream, socket: Option<impl AsFd>) -> io::Result<()> {
    let descriptors = Vec::from_iter(socket.as_ref().map(AsFd::as_fd));
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(&descriptors));
    }
    rustix::io::retry_on_intr(|| {
        sendmsg(
            link,
            &[IoSlice::new(&[0])],
            &mut control,
            SendFlags::empty(),
        )
    })?;
    Ok(())
}

fn receive(link: &UnixStream) -> io::Result<Option<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = rustix::io::retry_on_intr(|| {
        recvmsg(
            link,
            &mut [IoSliceMut::new(&mut [0])],
            &mut control,
            CLOSE_ON_EXEC,
        )
    })?;
    if received.bytes == 0 {
        return Err(io::Error::other("the monitor has ended"));
    }
    Ok(control.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    }))
}
