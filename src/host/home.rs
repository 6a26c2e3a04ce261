//! Where a tenant's ledger lives, and what the environment says about using it.

use super::{
    environment::{is_left_on, variable},
    paths,
    reading::{is_present, read_text},
    writing::make_private_folder,
};
use crate::{
    decide::gate::Gate,
    model::{AbsolutePath, Code, Explain, Result, Secret, Tenant},
};
use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
};

/// The folder that has the key and every tenant, and the tenant that is in use.
#[derive(Clone)]
pub struct Home {
    pub root: PathBuf,
    pub tenant: Tenant,
    own: std::sync::OnceLock<Vec<AbsolutePath>>,
    /// Shared by every clone, so that all of a server's threads see it.
    pub(super) stopped_in_memory: Arc<AtomicBool>,
}

impl Home {
    /// The home of a tenant.
    pub fn find(tenant: Tenant) -> Result<Self> {
        Ok(Self {
            root: root()?,
            tenant,
            own: Default::default(),
            stopped_in_memory: Arc::default(),
        })
    }

    /// The tenant's folder.
    pub fn folder(&self) -> PathBuf {
        self.root.join(&*self.tenant)
    }

    /// The home as it is spelled, and as it really is.
    pub fn own_paths(&self) -> &[AbsolutePath] {
        self.own
            .get_or_init(|| paths::both_names(&self.root).collect())
    }

    /// Where the key is, unless a flag or a variable names another.
    pub fn usual_key(&self) -> PathBuf {
        self.root.join("key")
    }

    /// The tenant's ledger.
    pub fn ledger(&self) -> PathBuf {
        self.folder().join("ledger.db")
    }

    /// An error in looking counts as a ledger, so that opening it reports the cause.
    pub fn has_ledger(&self) -> bool {
        is_present(&self.ledger())
    }

    /// Makes the home and the tenant's folder, private to their owner.
    pub fn create(&self) -> Result<()> {
        let private = || Permissions::from_mode(0o700);
        make_private_folder(&self.folder())
            .and_then(|()| fs::set_permissions(self.folder(), private()))
            .and_then(|()| fs::set_permissions(&self.root, private()))
            .explain(
                Code::Unavailable,
                self.folder().display(),
                "set DELEGATION_HOME to a folder of your own",
            )
    }
}

/// The folder that `DELEGATION_HOME` names, or else the user's data folder.
pub fn root() -> Result<PathBuf> {
    let usual = || {
        directories::ProjectDirs::from("", "", "delegation").map(|dirs| dirs.data_dir().to_owned())
    };
    let root = variable("DELEGATION_HOME")
        .map(PathBuf::from)
        .or_else(usual);
    root.and_then(|root| std::path::absolute(root).ok())
        .ok_or_else(|| Code::Invalid.because("there is no home directory", "set DELEGATION_HOME"))
}

/// The variable can only turn the gate off.
pub fn gate_is_on() -> bool {
    is_left_on("DELEGATION_ENABLED")
}

/// Refuses if that variable has turned the gate off. This is for work that no local ledger sees, and so cannot refuse.
pub fn check_gate_is_on() -> Result<()> {
    let gate = Gate {
        disabled: !gate_is_on(),
        ..Gate::default()
    };
    gate.enabled()
}

/// The principal's token in the environment.
pub fn token() -> Option<Secret> {
    variable("DELEGATION_TOKEN").map(|token| Secret::presented(&token))
}

/// The bearer in the environment, or in the file that it names.
pub fn bearer() -> Result<Option<Secret>> {
    match (
        variable("DELEGATION_BEARER"),
        variable("DELEGATION_BEARER_FILE"),
    ) {
        (Some(bearer), _) => Ok(Some(Secret::presented(&bearer))),
        (None, Some(file)) => bearer_in(Path::new(&file)).map(Some),
        (None, None) => Ok(None),
    }
}

/// The bearer in a file.
pub fn bearer_in(file: &Path) -> Result<Secret> {
    let text = read_text(file).explain(
        Code::ChainInvalid,
        "no bearer",
        "check DELEGATION_BEARER_FILE",
    )?;
    Ok(Secret::presented(text.trim()))
}
