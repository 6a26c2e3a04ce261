//! The consoles that run on this machine. Each holds a lock on a file that is named after its port.

use super::{
    home::Home,
    reading::{entries_of, read_text},
};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

fn folder(root: &Path) -> PathBuf {
    // No tenant's name has a dot.
    root.join("consoles.d")
}

/// Says that this process serves a console at a port, for as long as the file is kept open. A person's own names its tenant.
pub fn announce(home: &Home, port: u16, is_personal: bool) -> io::Result<File> {
    fs::create_dir_all(folder(&home.root))?;
    let mut file = File::create(folder(&home.root).join(port.to_string()))?;
    file.lock()?;
    if is_personal {
        file.write_all(home.tenant.as_bytes())?;
    }
    Ok(file)
}

/// Whether any tenant's console is at this port.
pub fn is_at(root: &Path, port: u16) -> bool {
    File::open(folder(root).join(port.to_string()))
        .is_ok_and(|file| file.try_lock_shared().is_err())
}

/// The address of the tenant's own `delegation console`, if one runs.
pub fn address(home: &Home) -> Option<String> {
    entries_of(&folder(&home.root)).find_map(|file| {
        let port = file.file_name()?.to_str()?.parse().ok()?;
        let is_own = read_text(&file).is_ok_and(|tenant| tenant == *home.tenant);
        (is_own && is_at(&home.root, port)).then(|| format!("http://localhost:{port}"))
    })
}
