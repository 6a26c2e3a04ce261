//! The destination of an effect such as `net.send@first`.

use super::call::Call;
use crate::classify::{record::Target, shell::word::Word, walker::Walker};

impl Walker<'_> {
    /// Records an action toward each destination that the selector picks.
    pub fn record_toward_selected(&mut self, action: &str, selector: &str, call: &Call) {
        let addresses = match selector {
            "remote" => return self.record_push(call.words),
            "api" => Vec::from_iter(call.rest.first().and_then(repository_of_api_path)),
            "forge" => self.forge_repositories(call),
            "host" => operands_with_host(call),
            _ => call.select(selector),
        };
        if addresses.is_empty() {
            // These always choose a destination. Other commands leave it to their settings, and
            // `--destination` may then name it.
            let chooses = matches!(selector, "api" | "forge" | "host") || action == "net.send";
            let target = if chooses {
                Target::unknown()
            } else {
                Target::default()
            };
            self.record_toward(action, target);
        }
        for address in addresses {
            // An address that is computed can carry anything out.
            let may_send = action == "net.fetch" && !address.is_known();
            let action = if may_send { "net.send" } else { action };
            self.record_toward(action, Target::named(&address));
        }
    }

    /// The repositories that `gh` or `glab` acts on: those that it is given, or else the
    /// checkout's.
    fn forge_repositories(&mut self, call: &Call) -> Vec<Word> {
        let host = if call.name == "glab" {
            "gitlab.com"
        } else {
            "github.com"
        };
        let mut repositories = Vec::new();
        for named in call.arguments.values("-R|--repo") {
            let lacks_host = named.text.matches('/').count() == 1;
            if lacks_host {
                repositories.push(named.with_text(&format!("{host}/{}", named.text)));
            } else {
                repositories.push(named);
            }
        }
        for operand in call.rest {
            if let Some(link) = operand.text.strip_prefix("https://") {
                let host_owner_and_name = first_components(link, 3);
                repositories.push(operand.with_text(&format!("https://{host_owner_and_name}")));
            }
        }
        if repositories.is_empty() {
            return self.default_push_urls();
        }
        repositories
    }
}

/// The repository in the `repos/OWNER/NAME/…` that `gh api` is given.
fn repository_of_api_path(path: &Word) -> Option<Word> {
    // `..` can lead to another repository, and gh fills in a `{placeholder}` itself.
    if path.text.contains("..") || path.text.contains('{') {
        return None;
    }
    let rest = path.text.trim_start_matches('/').strip_prefix("repos/")?;
    Some(path.with_text(&format!("github.com/{}", first_components(rest, 2))))
}

/// The operands that scp and rsync take for `host:path`.
fn operands_with_host(call: &Call) -> Vec<Word> {
    let has_host = |operand: &&Word| first_components(&operand.text, 1).contains(':');
    call.arguments
        .operands
        .iter()
        .filter(has_host)
        .cloned()
        .collect()
}

fn first_components(path: &str, count: usize) -> String {
    path.split('/').take(count).collect::<Vec<_>>().join("/")
}
