//! PowerShell lines. A plain one means the same in bash, so it is read as bash. Any other is also unexamined.

/// The line with PowerShell's path separator and its empty device spelled as bash has them.
pub fn as_bash(line: &str) -> String {
    line.replace('\\', "/")
        .replace(">$null", ">/dev/null")
        .replace("> $null", "> /dev/null")
}

/// Whether the line has only words, quoted text, redirects and the operators that the two shells share.
pub fn reads_as_bash(line: &str) -> bool {
    // PowerShell takes typographic quotes and dashes for plain ones, and a bare carriage return for a line's end.
    let line = as_bash(line).replace("\r\n", "\n");
    if line.contains(|c| ('\u{2013}'..='\u{201e}').contains(&c) || c == '\r') {
        return false;
    }
    let (mut quote, mut bare) = (None, String::new());
    for c in line.chars() {
        match (quote, c) {
            (None, '\'' | '"') => quote = Some(c),
            (None, _) => bare.push(c),
            (Some(open), _) if open == c => quote = None,
            (Some('"'), '$' | '`') => return false,
            (Some(_), _) => {}
        }
    }
    let is_shared = |c: char| c.is_alphanumeric() || " \t\n-_./:=+~*?|&;>@".contains(c);
    // `@name` spreads a variable, and `-Path:file` attaches a value.
    let is_own_word = |word: &str| {
        word.starts_with('@')
            || (word.starts_with('-') && !word.starts_with("--") && word.contains(':'))
    };
    bare.chars().all(is_shared) && !bare.split_whitespace().any(is_own_word)
}
