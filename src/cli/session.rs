//! What one invocation works with: the ledger, the caller's credentials, and their key.

use super::{Globals, terminal::Out};
use crate::{
    host::{self, home::Home, keys::Key},
    model::*,
    ops::{Access, Credentials, Local, Op, Service},
};
use std::path::PathBuf;

pub struct Session {
    pub out: Out,
    pub home: Home,
    pub key_path: PathBuf,
    pub key: Option<Key>,
    pub service: Option<Service>,
    pub token: Option<Secret>,
    /// Presented in place of the environment's.
    pub bearer: Option<Secret>,
    pub has_signed: bool,
}

impl Session {
    pub fn new(globals: &Globals, out: Out) -> Result<Self> {
        let named = || host::variable("DELEGATION_TENANT").unwrap_or("default".into()).parse();
        let tenant = globals.tenant.clone().map_or_else(named, Ok);
        let home = Home::find(tenant.explain(Code::Invalid, "DELEGATION_TENANT", "correct or unset it")?)?;
        let key_path = globals.key.clone().or_else(|| host::variable("DELEGATION_KEY").map(PathBuf::from));
        let key_path = key_path.unwrap_or_else(|| home.root.join("key"));
        Ok(Self {
            out,
            home,
            key_path,
            key: None,
            service: None,
            token: host::home::token(),
            bearer: None,
            has_signed: false,
        })
    }

    pub fn service(&mut self) -> Result<&mut Service> {
        let service = self.service.take().map_or_else(|| Service::open(&self.home), Ok)?;
        Ok(self.service.insert(service))
    }

    /// Lets go of the ledger, which leaves its file whole. The next call opens it again.
    pub fn close(&mut self) {
        self.service = None;
    }

    pub fn bearer(&self) -> Result<Option<Secret>> {
        self.bearer.clone().map_or_else(host::home::bearer, |own| Ok(Some(own)))
    }

    pub fn key(&mut self) -> Result<&mut Key> {
        let cause = format_args!("there is no key at {}", self.key_path.display());
        Code::KeyUnavailable.unless(self.key_path.exists(), cause, "pass --key FILE, or set DELEGATION_KEY")?;
        let key = self.key.take().map_or_else(|| Key::read(&self.key_path), Ok)?;
        Ok(self.key.insert(key))
    }

    pub fn call<O: Op>(&mut self, op: O) -> Result<O::Output> {
        let acts = matches!(O::ACCESS, Access::Act | Access::Peek);
        let bearer = self.bearer().or_else(|unreadable| if acts { Err(unreadable) } else { Ok(None) })?;
        let key = match (!acts || bearer.is_none()).then(|| self.key()) {
            Some(Ok(key)) => Some(key.public.principal()),
            // A broken key must not stand in the way of looking or revoking.
            Some(Err(broken)) if O::ACCESS == Access::Propose && broken.code != Code::KeyUnavailable => {
                return Err(broken);
            }
            _ => None,
        };
        let credentials = Credentials { bearer, token: self.token.clone(), local: Some(Local { key }) };
        self.service()?.call(&credentials, op)
    }
}
