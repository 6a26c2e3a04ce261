//! The top-level help, which lists the commands in groups. Clap itself has only one list.

/// No help is wider than this.
pub const COLUMNS: usize = 80;

/// Every command that is not hidden is in one of these.
const GROUPS: [(&str, &[&str]); 6] = [
    (
        "Everyday commands",
        &["start", "run", "status", "console", "stop"],
    ),
    (
        "Give and take back authority",
        &["proposal", "grant", "rule", "project", "policy", "resume"],
    ),
    (
        "Set up",
        &["doctor", "init", "setup", "agent", "consent", "completions"],
    ),
    (
        "For agents and scripts",
        &["exec", "check", "classify", "action", "hook", "mcp"],
    ),
    ("The log and the ledger", &["audit", "backup", "restore"]),
    ("For a team", &["serve", "principal"]),
];

/// The same program, whose help has the groups in place of the one list.
pub fn with_groups(program: clap::Command) -> clap::Command {
    let mut groups = String::new();
    for (heading, names) in GROUPS {
        groups += &format!("{heading}:\n");
        for command in names
            .iter()
            .filter_map(|name| program.find_subcommand(name))
        {
            let about = command.get_about().unwrap_or_default();
            groups += &format!("  {:<13}{about}\n", command.get_name());
        }
        groups += "\n";
    }
    let template =
        format!("{{about}}\n\nUsage: {{usage}}\n\n{groups}Options:\n{{options}}{{after-help}}");
    program.help_template(template)
}
