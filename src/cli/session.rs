//! What one invocation works with: the ledger or a server, the caller's credentials, and their key.

use super::{Globals, terminal::Out};
use crate::{
    decide::gate::Gate,
    host::{self, home::Home, keys::Key},
    http::client::Client,
    model::{Code, Error, Explain, Result, Secret, text},
    ops::{Access, Credentials, Local, Service, routes::Routed},
};
use std::{path::PathBuf, sync::Arc};

pub struct Session {
    pub out: Out,
    pub home: Home,
    pub key_path: PathBuf,
    pub key: Option<Key>,
    pub service: Option<Service>,
    pub server: Option<Arc<Client>>,
    pub token: Option<Secret>,
    /// Presented in place of the environment's.
    pub bearer: Option<Secret>,
    pub has_signed: bool,
    /// Whether being able to open the ledger counts for nothing.
    by_credentials_alone: bool,
}

impl Session {
    pub fn new(globals: &Globals, out: Out) -> Result<Self> {
        let named = || {
            host::variable("DELEGATION_TENANT")
                .unwrap_or("default".into())
                .parse()
        };
        let tenant = globals.tenant.clone().map_or_else(named, Ok);
        let home = Home::find(tenant.explain(
            Code::Invalid,
            "DELEGATION_TENANT",
            "correct or unset it",
        )?)?;
        let key_path = globals
            .key
            .clone()
            .or_else(|| host::variable("DELEGATION_KEY").map(PathBuf::from));
        let key_path = key_path.unwrap_or_else(|| home.root.join("key"));
        let server = host::variable("DELEGATION_URL")
            .map(|url| Client::new(&url).map(Arc::new))
            .transpose()?;
        let (key, service, token, bearer) = (None, None, host::home::token(), None);
        Ok(Self {
            out,
            home,
            key_path,
            key,
            service,
            server,
            token,
            bearer,
            has_signed: false,
            by_credentials_alone: false,
        })
    }

    pub fn without_key(&self) -> Self {
        let (home, key_path, server, token) = (
            self.home.clone(),
            self.key_path.clone(),
            self.server.clone(),
            self.token.clone(),
        );
        Self {
            home,
            key_path,
            key: None,
            service: None,
            server,
            token,
            bearer: None,
            by_credentials_alone: true,
            ..*self
        }
    }

    pub fn locally(&self) -> Result<()> {
        Code::Invalid.unless(
            self.server.is_none(),
            "this works on the ledger's own file",
            "run it on the server, without DELEGATION_URL",
        )
    }

    /// A server's client heeds a stop file of its own, which no ledger latches.
    pub fn not_halted_here(&self) -> Result<()> {
        let Some(file) = self.server.as_ref().and_then(|_| self.home.stopped_by()) else {
            return Ok(());
        };
        let hint = format!("rm {}", text::quoted(&file.to_string_lossy()));
        Err(Code::KillSwitch.because("a stop file has halted all work on this machine", hint))
    }

    pub fn service(&mut self) -> Result<&mut Service> {
        self.locally()?;
        let service = self
            .service
            .take()
            .map_or_else(|| Service::open(&self.home), Ok)?;
        Ok(self.service.insert(service))
    }

    /// Lets go of the ledger, which leaves its file whole. The next call opens it again.
    pub fn close(&mut self) {
        self.service = None;
    }

    pub fn bearer(&self) -> Result<Option<Secret>> {
        self.bearer
            .clone()
            .map_or_else(host::home::bearer, |own| Ok(Some(own)))
    }

    pub fn key(&mut self) -> Result<&mut Key> {
        let cause = format_args!("there is no key at {}", self.key_path.display());
        Code::KeyUnavailable.unless(
            self.key_path.exists(),
            cause,
            "pass --key FILE, or set DELEGATION_KEY",
        )?;
        let key = self
            .key
            .take()
            .map_or_else(|| Key::read(&self.key_path), Ok)?;
        Ok(self.key.insert(key))
    }

    pub fn call<O: Routed>(&mut self, op: O) -> Result<O::Output> {
        let acts = matches!(O::ACCESS, Access::Act | Access::ReadOwn);
        let bearer = self
            .bearer()
            .or_else(|unreadable| if acts { Err(unreadable) } else { Ok(None) })?;
        let mut credentials = Credentials {
            bearer,
            token: self.token.clone(),
            local: None,
        };
        if let Some(server) = &self.server {
            let gate = Gate {
                disabled: !host::home::gate_is_on(),
                ..Gate::default()
            };
            match (O::ROUTE.starts_work(), O::ACCESS) {
                (true, _) => gate.enabled().and(self.not_halted_here()),
                (_, Access::Propose | Access::Sign) => gate.enabled(),
                _ => Ok(()),
            }?;
            let lacks_bearer = |error: Error| {
                if acts && error == Credentials::lacking() {
                    Credentials::no_bearer()
                } else {
                    error
                }
            };
            return server
                .call(&self.home.tenant, &credentials, &op)
                .map_err(lacks_bearer);
        }
        if !self.by_credentials_alone {
            let key = match (!acts || credentials.bearer.is_none()).then(|| self.key()) {
                Some(Ok(key)) => Some(key.public.principal()),
                // A broken key must not stand in the way of looking or revoking.
                Some(Err(broken))
                    if O::ACCESS == Access::Propose && broken.code != Code::KeyUnavailable =>
                {
                    return Err(broken);
                }
                _ => None,
            };
            credentials.local = Some(Local { key });
        }
        self.service()?.call(&credentials, op)
    }
}
