//! Whether a destination can have anything to do with a rule's. Every doubt counts as yes, since that only asks more people.

use crate::model::covers;

/// Whether `place`, which may be a pattern too, is at the rule's destination, under it, or around it.
pub fn may_meet(of_rule: &str, place: &str) -> bool {
    let (of_rule, place) = (plain(of_rule), plain(place));
    meet(&components(&of_rule), &components(&place))
}

fn plain(destination: &str) -> String {
    destination.to_lowercase().replace("%2f", "/")
}

/// Another port of a host, its name with a final dot, or a `/` before it, is taken for the same place.
fn components(destination: &str) -> Vec<&str> {
    let mut components: Vec<&str> = destination
        .split('/')
        .filter(|name| !name.is_empty())
        .collect();
    if let Some(host) = components.first_mut() {
        let without_port = host
            .rsplit_once(':')
            .filter(|(_, port)| {
                port.bytes()
                    .all(|byte| byte.is_ascii_digit() || byte == b'*')
            })
            .map_or(*host, |(name, _)| name);
        *host = without_port.trim_end_matches('.');
    }
    components
}

fn meet(of_rule: &[&str], place: &[&str]) -> bool {
    let (Some((wanted, later_wanted)), Some((given, later_given))) =
        (of_rule.split_first(), place.split_first())
    else {
        // One of them holds the other.
        return true;
    };
    if !wanted.contains("**") && !given.contains("**") {
        return names_meet(wanted, given) && meet(later_wanted, later_given);
    }
    if !starts_meet(wanted, given) {
        return false;
    }
    // Every place could have `**/prod` under it. So such a rule binds only the places that have its last name in them.
    match later_wanted.last() {
        Some(last) if wanted.contains("**") => place.iter().any(|name| names_meet(last, name)),
        Some(_) | None => true,
    }
}

fn names_meet(one: &str, other: &str) -> bool {
    if one.contains('*') && other.contains('*') {
        return starts_meet(one, other);
    }
    covers(one, other) || covers(other, one)
}

/// Whether the text before the first wildcard of one name goes on as the other's does.
fn starts_meet(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| name.split('*').next().unwrap_or_default());
    one.starts_with(other) || other.starts_with(one)
}

#[cfg(test)]
mod tests {
    use super::may_meet;

    #[test]
    fn a_wider_place_a_wildcard_or_another_spelling_is_no_way_round() {
        for (of_rule, place, is_bound) in [
            ("prod/**", "prod/web", true),
            ("prod/**", "prod/eu/web", true),
            ("prod/**", "prod", true),
            ("prod/**", "prod:8443/web", true),
            ("prod/**", "prod.", true),
            ("prod/**", "/prod/web", true),
            ("/prod/**", "prod/web", true),
            ("prod/**", "prod%2Fweb", true),
            ("prod/**", "**", true),
            ("prod/**", "*", true),
            ("prod/**", "p*/web", true),
            ("prod/**", "pr**", true),
            ("prod/**", "staging/web", false),
            ("prod/**", "staging/**", false),
            ("prod/**", "production/web", false),
            ("prod/**", "s*/web", false),
            ("prod", "prod/web", true),
            ("prod/web", "prod/WEB", true),
            ("prod/web", "prod/api", false),
            ("prod/web", "prod:*/web", true),
            ("prod/web", "pr**/api", true),
            ("*-eu", "prod-us", false),
            ("prod-*", "*-eu", true),
            ("prod-*", "test-*", false),
            ("github.com/*/site", "github.com/acme", true),
            ("github.com/*/site", "github.com/acme/docs", false),
            ("**/prod", "eu/prod/web", true),
            ("**/prod", "eu/*", true),
            ("**/prod", "eu/staging", false),
        ] {
            assert_eq!(may_meet(of_rule, place), is_bound, "{of_rule} {place}");
        }
    }
}
