//! opencode takes the hook as a plugin, which the settings in `OPENCODE_CONFIG_CONTENT` name.
//!
//! Lists of plugins are joined, so no other settings can take ours away. It is loaded last, and so sees a call as other plugins left it.

use super::{
    hook_table::NAME,
    hooked::Hooked,
    settings_file::{self, Table},
};
use crate::{
    host::{self, harness::OPENCODE_PLUGIN},
    model::{Code, Result},
};
use serde_json::Value;
use std::{ffi::OsString, path::Path};
use url::Url;

const VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";

/// opencode's arguments as they were, with the variable that gives it the hook.
pub fn hand_over(arguments: &[OsString], hook_command: &str, folder: &Path) -> Result<Hooked> {
    let mut settings = match host::variable(VARIABLE) {
        Some(text) => settings_file::parse(&text, VARIABLE)?,
        None => Table::new(),
    };
    let name = format!("{NAME}.js");
    let file = folder.join(&name);
    host::create_text(&file, &OPENCODE_PLUGIN.running(hook_command))?;
    let Ok(address) = Url::from_file_path(&file) else {
        let cause = format!("{} is not an absolute path", file.display());
        return Err(Code::Invalid.because(cause, "check TMPDIR"));
    };

    let plugins = settings_file::list_at(&mut settings, "plugin")?;
    // An outer run's plugin would decide each call a second time.
    plugins.retain(|plugin| !plugin.as_str().is_some_and(|it| it.ends_with(&name)));
    plugins.push(address.as_str().into());
    let mut hooked = Hooked::by_words(arguments.to_vec());
    let settings = Value::Object(settings).to_string();
    hooked.variables.push((VARIABLE.into(), settings.into()));
    Ok(hooked)
}
