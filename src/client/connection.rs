//! Sends an operation to the ledger with the caller's credentials.

use super::{
    desktop,
    remote::Remote,
    supervisor_socket::{self, Message, SupervisorSocket},
    witness::Witness,
};
use crate::{
    host::{
        self,
        home::{self, Home},
        keys::Key,
        paths,
    },
    model::{AbsolutePath, Code, Error, KeyId, OIDC_TOKEN_FILE, Result, Secret, text},
    ops::{
        Access, Credentials, Local, Service,
        routes::{Route, Routed},
    },
};
use serde_json::value::RawValue;
use std::{path::PathBuf, sync::Arc};

/// A way to the ledger, and who is calling it.
pub struct Client {
    /// Where this machine keeps ledgers and stop files.
    pub home: Home,
    /// A principal's token, from the environment.
    pub token: Option<Secret>,
    /// A bearer to present in place of the environment's.
    pub bearer: Option<Secret>,
    key_path: PathBuf,
    /// A file with the bearer, which is then guarded like the key.
    pub bearer_file: Option<PathBuf>,
    /// Whether being able to open the ledger's file makes this the local user.
    is_local_user: bool,
    server: Option<Arc<Remote>>,
    /// Under `start`, the only way to the ledger.
    supervisor: Option<SupervisorSocket>,
    /// The local ledger, once it has been opened.
    service: Option<Service>,
}

/// The process that has the ledger, where this one has not.
enum Elsewhere<'a> {
    Supervisor(&'a SupervisorSocket),
    Server(&'a Remote),
}

impl Client {
    /// A client of the server that `DELEGATION_URL` names, or else of the ledger in `home`.
    pub fn new(home: Home, key_path: PathBuf) -> Result<Self> {
        let server = match host::variable("DELEGATION_URL") {
            Some(url) => Some(Arc::new(Remote::new(&url, Witness::of(&home, &url))?)),
            None => None,
        };
        Ok(Self {
            home,
            token: home::token(),
            bearer: None,
            key_path,
            bearer_file: None,
            is_local_user: true,
            server,
            supervisor: host::variable(supervisor_socket::VARIABLE)
                .map(|path| SupervisorSocket(path.into())),
            service: None,
        })
    }

    /// A client of the same ledger that has only what its token or bearer gives it, as on a server.
    pub fn by_credentials_alone(&self) -> Self {
        Self {
            home: self.home.clone(),
            token: self.token.clone(),
            bearer: None,
            key_path: self.key_path.clone(),
            bearer_file: self.bearer_file.clone(),
            is_local_user: false,
            server: self.server.clone(),
            supervisor: self.supervisor.clone(),
            service: None,
        }
    }

    /// A client of the server at this address, with the same token.
    pub fn of_server(&self, address: &str) -> Result<Self> {
        Ok(Self {
            server: Some(Arc::new(Remote::new(
                address,
                Witness::of(&self.home, address),
            )?)),
            ..self.by_credentials_alone()
        })
    }

    /// A client of the same ledger that has this bearer and nothing else.
    pub fn by_bearer_alone(&self, bearer: Secret) -> Self {
        Self {
            token: None,
            bearer: Some(bearer),
            ..self.by_credentials_alone()
        }
    }

    /// The supervisor of the run that this process is in, if it is under `start`.
    pub fn supervisor(&self) -> Option<&SupervisorSocket> {
        self.supervisor.as_ref()
    }

    /// What this machine remembers of its server, if it calls one itself.
    pub fn witness(&self) -> Option<&Witness> {
        let server = self.server.as_ref().filter(|_| self.supervisor.is_none());
        server.map(|server| &server.witness)
    }

    /// Runs one operation. Whatever it wrote is on disk before this returns.
    pub fn call<O: Routed>(&mut self, operation: O) -> Result<O::Output> {
        let output = self.send(operation)?;
        // Under `start`, the supervisor's own call does this.
        if self.supervisor.is_none() {
            // Only the local user can go on to sign what they have filed.
            let is_left_waiting = O::ACCESS == Access::Propose && !self.is_local_user;
            desktop::announce_what_waits(&self.home, &output, is_left_waiting);
        }
        Ok(output)
    }

    fn send<O: Routed>(&mut self, operation: O) -> Result<O::Output> {
        let credentials = self.credentials(O::ACCESS)?;
        if let Some(elsewhere) = self.elsewhere() {
            let answer =
                self.send_to(elsewhere, O::ROUTE, credentials, &text::json(&operation)?)?;
            return serde_json::from_str(answer.get()).map_err(strange_answer);
        }
        self.service()?.call(&credentials, operation)
    }

    fn credentials(&self, access: Access) -> Result<Credentials> {
        let bearer = self.bearer_for(access)?;
        let local = if self.is_remote() || !self.is_local_user {
            None
        } else if is_bearers(access) && bearer.is_some() {
            Some(Local { key: None })
        } else {
            let key = self.named_key(access)?;
            Some(Local { key })
        };
        Ok(Credentials {
            bearer,
            token: self.token.clone(),
            local,
            job: None,
        })
    }

    fn elsewhere(&self) -> Option<Elsewhere<'_>> {
        match (&self.supervisor, &self.server) {
            (Some(supervisor), _) => Some(Elsewhere::Supervisor(supervisor)),
            (None, Some(server)) => Some(Elsewhere::Server(server)),
            (None, None) => None,
        }
    }

    /// Has another process run an operation. Both it and its output are JSON.
    fn send_to(
        &self,
        elsewhere: Elsewhere,
        route: Route,
        credentials: Credentials,
        operation: &str,
    ) -> Result<Box<RawValue>> {
        let fields = serde_json::from_str(operation)?;
        match elsewhere {
            Elsewhere::Supervisor(supervisor) => {
                let call = Message::Call {
                    method: route.method.into(),
                    path: route.path.into(),
                    fields,
                };
                supervisor.send(credentials.bearer, call)
            }
            Elsewhere::Server(server) => {
                self.check_this_machine(route)?;
                match server.call(route, &self.home.tenant, &credentials, fields) {
                    Err(error) if is_bearers(route.access) && error == Credentials::lacking() => {
                        Err(Credentials::no_bearer())
                    }
                    answer => answer,
                }
            }
        }
    }

    /// The bearer that it presents.
    pub fn presented_bearer(&self) -> Result<Option<Secret>> {
        match &self.bearer {
            Some(own) => Ok(Some(own.clone())),
            None => home::bearer(),
        }
    }

    /// A bearer file that cannot be read stops only the operations that are the bearer's.
    fn bearer_for(&self, access: Access) -> Result<Option<Secret>> {
        match self.presented_bearer() {
            Err(_) if !is_bearers(access) => Ok(None),
            bearer => bearer,
        }
    }

    /// The key that the caller points at. A broken key must not stand in the way of looking or revoking.
    fn named_key(&self, access: Access) -> Result<Option<KeyId>> {
        if !self.key_path.exists() {
            return Ok(None);
        }
        match Key::read(&self.key_path) {
            Ok(key) => Ok(Some(key.public.id())),
            Err(broken) if access == Access::Propose => Err(broken),
            Err(_) => Ok(None),
        }
    }

    /// A server cannot see this machine's `DELEGATION_ENABLED` or stop file, so they are heeded here.
    fn check_this_machine(&self, route: Route) -> Result<()> {
        if route.starts_work() || matches!(route.access, Access::Propose | Access::Sign) {
            home::check_gate_is_on()?;
        }
        if route.starts_work() {
            self.check_own_stop_file()?;
        }
        Ok(())
    }

    /// A server's client heeds a stop file of its own, which no ledger latches.
    pub fn check_own_stop_file(&self) -> Result<()> {
        match self.home.stopped_by() {
            Some(file) if self.server.is_some() => {
                let hint = format!("rm {}", text::quoted(&file.to_string_lossy()));
                Err(Code::KillSwitch
                    .because("a stop file has halted all work on this machine", hint))
            }
            _ => Ok(()),
        }
    }

    /// Whether the ledger is a server's, or a supervisor's.
    pub fn is_remote(&self) -> bool {
        self.elsewhere().is_some()
    }

    /// Refuses a command that needs the ledger's own file, if the ledger is a server's.
    pub fn require_local(&self) -> Result<()> {
        if self.supervisor.is_some() {
            let hint = "ask the person to run it in their own terminal";
            return Err(Code::GrantDenied
                .because("a command in a run cannot reach the ledger's file", hint));
        }
        if self.is_remote() {
            let hint = "run it on the server, without DELEGATION_URL";
            return Err(Code::Invalid.because("this works on the ledger's own file", hint));
        }
        Ok(())
    }

    /// The local ledger, which is opened on first use.
    pub fn service(&mut self) -> Result<&mut Service> {
        self.require_local()?;
        let service = match self.service.take() {
            Some(open) => open,
            None => Service::open(&self.home)?,
        };
        Ok(self.service.insert(service))
    }

    /// Calls this ledger until `close`, in place of the home's.
    pub fn use_service(&mut self, service: Service) {
        self.service = Some(service);
    }

    /// Lets go of the ledger, which leaves its file whole. The next call opens it again.
    pub fn close(&mut self) {
        self.service = None;
    }

    /// The home, and each credential's file wherever it is.
    pub fn own_paths(&self) -> Vec<AbsolutePath> {
        let mut own = self.home.own_paths().to_vec();
        if !self.key_path.starts_with(&self.home.root)
            && let Ok(key) = std::path::absolute(&self.key_path)
        {
            own.extend(paths::resolve(&key));
        }
        if let Some(Ok(file)) = self.bearer_file.as_ref().map(std::path::absolute) {
            own.extend(paths::resolve(&file));
        }
        if let Some(Ok(file)) = host::variable(OIDC_TOKEN_FILE).map(std::path::absolute)
            && file.is_file()
        {
            own.extend(paths::resolve(&file));
        }
        own
    }
}

fn is_bearers(access: Access) -> bool {
    matches!(access, Access::Act | Access::ReadOwn)
}

fn strange_answer(error: serde_json::Error) -> Error {
    Code::Unavailable.because(
        format_args!("the answer is not delegation's, or is a later version's: {error}"),
        "check DELEGATION_URL; if it is right, upgrade delegation here",
    )
}
