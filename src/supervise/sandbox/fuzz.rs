//! What has to hold of the package settings that a box gets, on any input. `src/fuzz.rs` runs this.

use super::package_settings::{FoundBy, lines, tables};
use url::Url;

/// The input is a mirror's address. If that has a password, no file of settings that the box gets has it.
pub fn package_settings(bytes: &[u8]) -> Option<()> {
    let text = str::from_utf8(bytes).ok()?;
    let as_lines = |text: &str| lines("npmrc", "A", "", text, &["registry"]);
    let as_tables = |text: &str| tables("uv.toml", FoundBy::Variable("A"), text);
    drop((as_lines(text), as_tables(text)));

    const MARK: &str = "the-password";
    let password = Url::parse(text).ok()?.password()?.to_owned();
    let (scheme, _) = text.split_once("://")?;
    let is_web = ["http", "https", "sparse+https"].contains(&&*scheme.to_lowercase());
    if !is_web || text.matches(MARK).count() != 1 || !password.contains(MARK) {
        return None;
    }
    if text.contains(char::is_whitespace) {
        return None;
    }
    let files = [
        as_lines(&format!("registry={text}")),
        as_tables(&format!("index-url = {}", toml::Value::from(text))),
    ];
    for file in files {
        assert!(!file?.text.contains(MARK));
    }
    Some(())
}
