//! Tools that change a database's schema. They are local work, unless the line points them at
//! another machine.

use crate::classify::{
    record::Target, rules::call::Call, shell::word::Word, walker::Walker, word_lists::is_listed,
};

const REMOVES: &str = "drop reset flush purge wipe fresh refresh reset_db down downgrade rollback \
    revert undo redo --force-reset --accept-data-loss";
const CHANGES: &str = "push migrate migration migrations upgrade up deploy seed execute load \
    loaddata setup prepare sync stamp update latest run";
/// With one of these, the tool only looks or writes files, as in `migrate status`.
const LOOKS: &str =
    "status diff info list show generate make new add check pending --plan --sql --dry-run --help";

const ADDRESS_VARIABLES: &str = "*DATABASE*URL *DATABASE*URI *DATABASE_HOST *DB_URL *DB_URI \
    *DB_HOST *DBSTRING *_DSN DIRECT_URL PGHOST POSTGRES*URL POSTGRES_HOST MYSQL_URL MYSQL_HOST \
    MONGO*URL MONGO*URI";
const SCHEMES: &str = "postgres* mysql* mariadb* mongodb* sqlserver mssql* oracle* cockroach* \
    libsql clickhouse jdbc:*";

impl Walker<'_> {
    /// Records a migration's action toward each database on another machine that the line names.
    pub fn record_migration(&mut self, call: &Call) {
        let Some(action) = action_of_migration(call.words) else {
            return;
        };
        for address in self.database_addresses(call) {
            if !is_on_this_machine(&address) {
                self.record_toward(action, Target::named(&address));
            }
        }
    }

    /// The databases that the line names, in the tool's arguments or in variables that it has set.
    fn database_addresses(&self, call: &Call) -> Vec<Word> {
        let mut addresses = call.arguments.values("--url|--database-url|--connection");
        for (name, value) in self.scope.variables() {
            if is_listed(ADDRESS_VARIABLES, name) || is_database_url(value) {
                addresses.push(value.clone());
            }
        }
        for word in call.words {
            let value = match word.after('=') {
                Some(value) if word.text.starts_with('-') => value,
                _ => word.clone(),
            };
            if is_database_url(&value) {
                addresses.push(value);
            }
        }
        addresses.sort_by(|one, other| one.text.cmp(&other.text));
        addresses.dedup_by(|one, other| one.text == other.text);
        addresses
    }
}

/// None if the command does not change the database.
fn action_of_migration(words: &[Word]) -> Option<&'static str> {
    let parts: Vec<&str> = words
        .iter()
        .flat_map(|word| word.text.split([':', '.']))
        .collect();
    let has_one_of = |list: &str| parts.iter().any(|part| is_listed(list, part));
    if has_one_of(LOOKS) {
        None
    } else if has_one_of(REMOVES) {
        Some("remote.delete")
    } else if has_one_of(CHANGES) {
        Some("remote.configure")
    } else {
        None
    }
}

fn is_database_url(word: &Word) -> bool {
    word.text
        .split_once("://")
        .is_some_and(|(scheme, _)| is_listed(SCHEMES, scheme))
}

fn is_on_this_machine(address: &Word) -> bool {
    let address = address.text.to_lowercase();
    let starts_as_file = ["file:", "sqlite", "/", "."]
        .iter()
        .any(|start| address.starts_with(start));
    let ends_as_file = address.ends_with(".db") && !address.contains("://");
    if starts_as_file || ends_as_file {
        return true;
    }
    let host_and_port = host_and_port_of(&address);
    let host = host_and_port.split(':').next().unwrap_or_default();
    host_and_port.starts_with("[::1]") || matches!(host, "" | "localhost" | "127.0.0.1" | "0.0.0.0")
}

fn host_and_port_of(address: &str) -> &str {
    let after_scheme = address.split_once("://").map_or(address, |(_, rest)| rest);
    // A `host` parameter outranks the host before it.
    let parameter = address
        .split(['?', '&'])
        .find_map(|part| part.strip_prefix("host="));
    let rest = parameter.unwrap_or(after_scheme);
    let authority = rest.split(['/', '?', ';']).next().unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default()
}
