//! Input past a limit is refused, within 64 MiB of memory, however much of it there is.

use crate::world::*;

#[test]
fn input_past_each_limit_is_refused_under_a_memory_cap() {
    let agent = World::new().mint("");
    agent.write("site/.claude/settings.local.json", "[".repeat(200_000));
    agent.write("site/.gemini/settings.json", " ".repeat(300_000));
    agent.write(
        "site/deep.toml",
        format!("exclude = {}", "[".repeat(200_000)),
    );
    let many = |flag: &str| (0..65).map(|n| format!(" --{flag}{n}")).collect::<String>();
    let (endless, long) = (
        "{ printf '{\"tool_name\":\"'; yes | tr -d '\\n'; }",
        "x".repeat(257),
    );
    for (script, exit, limit) in [
        ("delegation policy check /dev/zero", 2, "256 KiB"),
        ("delegation policy check deep.toml", 2, "recurs"),
        (
            "delegation principal add --public-key /dev/zero",
            2,
            "256 KiB",
        ),
        ("delegation grant mint --key /dev/zero", 2, "256 KiB"),
        (
            "DELEGATION_BEARER= DELEGATION_BEARER_FILE=/dev/zero delegation check -- ls",
            77,
            "256 KiB",
        ),
        ("delegation hook install gemini", 2, "256 KiB"),
        ("delegation hook install claude", 2, "depth"),
        ("delegation audit verify --file /dev/zero", 65, "1 MiB"),
        (
            &format!("{endless} | delegation hook run claude"),
            2,
            "16 MiB",
        ),
        (
            "head -c 100000000 /dev/zero | delegation classify --jsonl",
            2,
            "1 MiB",
        ),
        ("delegation check -- echo $(seq 60000)", 2, "256 KiB"),
        (
            "delegation check -- \"$(seq -f 'touch %g' 1001)\"",
            2,
            "1000",
        ),
        (
            &format!("delegation agent identity register --kind delegate --label {long}"),
            2,
            "256",
        ),
        (&format!("delegation grant mint --exclude {long}"), 2, "256"),
        (
            &format!("delegation grant mint {}", many("exclude a")),
            2,
            "64",
        ),
        (
            &format!("delegation {STEP} {}", many("evidence-refs a:")),
            2,
            "32",
        ),
        ("delegation audit list --limit 10001", 2, "10000"),
    ] {
        let ran = Ran::from(
            agent
                .program("sh")
                .args(["-c", &format!("ulimit -d 65536; {script} 2>&1")])
                .output()
                .unwrap(),
        );
        assert!(
            ran.exit == exit && ran.out.contains(limit),
            "{script}: {ran:?}"
        );
    }
}
