//! Tools that change a database's schema. They are local work, unless the line points them at another machine.

use super::{effects::Call, expand::Word, paths::Target, walk::Walker};
use crate::model::covers;

const REMOVES: &str =
    "drop reset flush purge wipe fresh refresh reset_db down downgrade rollback revert undo redo";
const CHANGES: &str = "push migrate migration migrations upgrade up deploy seed execute load loaddata setup prepare \
    sync stamp update latest run";
/// With one of these, the tool only looks or writes files, as in `migrate status`.
const LOOKS: &str =
    "status diff info list show generate make new add check pending --plan --sql --dry-run --help";

const ADDRESS_VARIABLES: &str = "*DATABASE*URL *DATABASE*URI *DATABASE_HOST *DB_URL *DB_URI *DB_HOST *DBSTRING *_DSN \
    DIRECT_URL PGHOST POSTGRES*URL POSTGRES_HOST MYSQL_URL MYSQL_HOST MONGO*URL MONGO*URI";
const SCHEMES: &str = "postgres* mysql* mariadb* mongodb* sqlserver mssql* oracle* cockroach* libsql clickhouse jdbc:*";

impl Walker<'_> {
    pub fn migrate(&mut self, call: &Call) {
        let parts: Vec<_> = call
            .words
            .iter()
            .flat_map(|word| word.text.split([':', '.']))
            .collect();
        let says = |list: &str| list.split_whitespace().any(|word| parts.contains(&word));
        let action = if says(LOOKS) {
            return;
        } else if says(REMOVES) || says("--force-reset --accept-data-loss") {
            "remote.delete"
        } else if says(CHANGES) {
            "remote.configure"
        } else {
            return;
        };
        for address in self
            .database_addresses(call)
            .iter()
            .filter(|address| !is_on_this_machine(address))
        {
            self.in_each_folder(action, Target::named(address));
        }
    }

    /// The databases that the line names, in the tool's arguments or in variables that it has set.
    fn database_addresses(&self, call: &Call) -> Vec<Word> {
        let is_any = |patterns: &str, text: &str| {
            patterns
                .split_whitespace()
                .any(|pattern| covers(pattern, text))
        };
        let is_url = |word: &Word| {
            word.text
                .split_once("://")
                .is_some_and(|(scheme, _)| is_any(SCHEMES, scheme))
        };
        let variables = self
            .scope
            .known
            .iter()
            .filter(|(name, value)| is_any(ADDRESS_VARIABLES, name) || is_url(value));
        let arguments = call
            .words
            .iter()
            .map(|word| match word.text.split_once('=') {
                Some((option, value)) if option.starts_with('-') => word.with(value),
                _ => word.clone(),
            });
        let mut addresses = call.arguments.values("--url|--database-url|--connection");
        addresses.extend(
            variables
                .map(|(_, value)| value.clone())
                .chain(arguments.filter(is_url)),
        );
        addresses.sort_by(|one, other| one.text.cmp(&other.text));
        addresses.dedup_by(|one, other| one.text == other.text);
        addresses
    }
}

fn is_on_this_machine(address: &Word) -> bool {
    let text = address.text.to_lowercase();
    let is_file = ["file:", "sqlite", "/", "."]
        .iter()
        .any(|start| text.starts_with(start));
    if is_file || text.ends_with(".db") && !text.contains("://") {
        return true;
    }
    // A `host` parameter outranks the host before it.
    let parameter = text
        .split(['?', '&'])
        .find_map(|part| part.strip_prefix("host="));
    let rest = parameter.unwrap_or(text.split_once("://").map_or(&text, |(_, rest)| rest));
    let authority = rest.split(['/', '?', ';']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    host.starts_with("[::1]")
        || matches!(
            host.split(':').next(),
            Some("" | "localhost" | "127.0.0.1" | "0.0.0.0")
        )
}
