//! Git's settings as text: reading what `git config --null` lists, and writing a file of them.

/// Each key with its value. A key that stands alone has none, which git reads as `true`.
pub fn entries(listing: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    listing.split_terminator('\0').map(entry)
}

/// One of those entries.
pub fn entry(listed: &str) -> (&str, Option<&str>) {
    match listed.split_once('\n') {
        Some((key, value)) => (key, Some(value)),
        None => (listed, None),
    }
}

/// The file that has these keys and values, in this order.
///
/// A name cannot be quoted, so one that is more than a word is left out. Git lists such a name when a NUL cuts a key short.
pub fn text<'a>(entries: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> String {
    let (mut text, mut last_section) = (String::new(), "");
    for (key, value) in entries {
        let (section, name) = key.rsplit_once('.').unwrap_or(("", key));
        if !name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        {
            continue;
        }
        if section != last_section {
            text += &match section.split_once('.') {
                Some((section, subsection)) => format!("[{section} {}]\n", quoted(subsection)),
                None => format!("[{section}]\n"),
            };
            last_section = section;
        }
        text += &match value {
            Some(value) => format!("\t{name} = {}\n", quoted(value)),
            None => format!("\t{name}\n"),
        };
    }
    text
}

/// A value or a subsection's name, as a file spells it.
pub fn quoted(text: &str) -> String {
    let escaped = text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n");
    format!("\"{escaped}\"")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_cannot_open_another_section() {
        let entries = [
            ("advice.[core]fsmonitor", Some("decoy")),
            ("branch.a]b.vscode-merge-base", Some("main")),
        ];
        let wanted = "[branch \"a]b\"]\n\tvscode-merge-base = \"main\"\n";
        assert_eq!(super::text(entries), wanted);
    }
}
