# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_delegation_global_optspecs
    string join \n json q/quiet tenant= key= h/help V/version
end

function __fish_delegation_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_delegation_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_delegation_using_subcommand
    set -l cmd (__fish_delegation_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c delegation -n "__fish_delegation_needs_command" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_needs_command" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_needs_command" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_needs_command" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_needs_command" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_needs_command" -s V -l version -d 'Print version'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "start" -d 'Run an agent in a box, and ask before what cannot be undone'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "setup" -d 'Set up a coding agent that you run without `start`'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "init" -d 'Make a ledger, and enrol your key as its first admin'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "status" -d 'Show live grants and runs, and what waits for you'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "console" -d 'See your agents in a browser, and approve with a passkey'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "run" -d 'See what a run changed, undo it, or supervise one with no box'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "exec" -d 'Run a command if its grant allows it, and log how it ends'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "check" -d 'Ask whether an action would be allowed; this authorises nothing'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "stop" -d 'Halt all work at once; this takes no key'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "resume" -d 'Let work go on after a stop; an admin signs'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "grant" -d 'Mint, show and revoke short-lived authority'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "proposal" -d 'Approve or reject what waits for a signature'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "rule" -d 'List and revoke standing rules'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "project" -d 'Sign the flags that a project keeps for `start`'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "audit" -d 'Record steps; read, export and verify the log'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "policy" -d 'Set the ceiling over every grant'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "action" -d 'Begin and finish an action that another program performs'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "agent" -d 'Register and manage agents'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "consent" -d 'Let an agent be given grants to act for you'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "principal" -d 'Manage people\'s keys and tokens'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "hook" -d 'Put a check before each of a coding agent\'s tool calls'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "classify" -d 'Show the actions on a command line; this needs no ledger'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "doctor" -d 'Check the ledger, key, permissions, clock, box and hooks'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "serve" -d 'Serve the ledger over REST, to other users and machines'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "mcp" -d 'Serve MCP on stdio, or wrap another MCP server'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "backup" -d 'Copy the ledger to a new file, while it is in use'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "restore" -d 'Verify a copy, put it in the ledger\'s place, and halt all work'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "completions" -d 'Print completions for a shell'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "monitor" -d 'Stand between a supervisor and its command; only `start` runs this'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "standby" -d 'Put the terminal back if a supervisor is killed; only `start` runs this'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "git-remote" -d 'Join git in a box to its supervisor; only that git runs this'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "detached" -d 'Run a program with no terminal; only `start` runs this'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "lent" -d 'Have a lent tool run outside the box; only its stand-in runs this'
complete -c delegation -n "__fish_delegation_needs_command" -f -a "man" -d 'Write the man pages into a folder'
complete -c delegation -n "__fish_delegation_using_subcommand start" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand start" -l run-id -d 'The run\'s id, such as run_nightly [default: a new one]' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l objective -d 'What the run is for; shown on its cards and in its digest' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l max-duration -d 'Cap on its time, from when it is first taken' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l max-duration-seconds -d 'The same, in seconds' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l asset -d 'A folder that it may change [default: this repository, else this folder]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand start" -l confirm -d 'An elevation\'s phrase, in place of typing it; --dry-run prints it' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l consent-id -d 'The consent to mint under [default: your only active one]' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l actor-agent-id -d 'The agent, which must be the consent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l level -d 'How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]' -r -f -a "attended\t''
bounded\t''
scoped\t''
operational\t''
full\t''"
complete -c delegation -n "__fish_delegation_using_subcommand start" -l action -d 'An action that an elevated grant names, such as git.push' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l destination -d 'Where its outward actions may go, such as github.com/acme/*' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l exclude -d 'A path, action or destination to refuse, whatever else allows it' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l max-external-actions -d 'Cap on outward actions' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l max-cost-usd -d 'Cap on spending, in dollars [default: 0]' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l task-ref -d 'The task, such as task_42' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l task-kind -d 'The kind of task, where the consent allows only some' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l run-ref -d 'The run, such as run_nightly' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l flow-id -d 'The flow, such as flow_release' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l flow-version -d 'The flow\'s version, such as 1.4.0' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l allow-host -d 'A host that it may reach without asking, such as *.example.com; localhost:PORT is that port of this machine' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l publish -d 'A port of the box to show on this machine\'s loopback' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l read -d 'A file or folder that it may read' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand start" -l write -d 'A file or folder that it may change, though that cannot be undone' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand start" -l env -d 'A variable to pass on' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l lend -d 'A tool that it may use with your login, without holding that: gh, glab, aws, kubectl, npm, cargo, or one in tools.toml' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l ttl -d 'Lifetime, such as 15m or 2h; at most 24h [default: 8h]' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l ttl-seconds -d 'Lifetime in seconds, at most 86400 [default: 3600]' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l max-actions -d 'Cap on actions other than reads [default: none]' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l ref -d 'Push only to these refs, such as \'agent/*\'. With no --level, do so without asking: it adds --level full --action git.push, toward origin' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l max-attempts -d 'Cap on acquisitions, or on the turns of auto [default for auto: 10]' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l wait -d 'With no terminal, wait this long for each approval [default: no time]' -r
complete -c delegation -n "__fish_delegation_using_subcommand start" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand start" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand start" -l no-passphrase -d 'If a key has to be made, leave it unlocked; whatever can read it can then approve'
complete -c delegation -n "__fish_delegation_using_subcommand start" -l parent -d 'Mint a narrower sub-grant of the presented bearer\'s grant; this takes no key'
complete -c delegation -n "__fish_delegation_using_subcommand start" -l no-force -d 'Refuse a push that forces or deletes a ref'
complete -c delegation -n "__fish_delegation_using_subcommand start" -l dry-run -d 'Show the card and the phrase, and change nothing'
complete -c delegation -n "__fish_delegation_using_subcommand start" -l unconfined -d 'Run with no box, so that only what the command itself asks about is checked'
complete -c delegation -n "__fish_delegation_using_subcommand start" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand setup" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand setup" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand setup" -l bearer-file -d 'A file that holds a bearer, for an editor that you start yourself' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand setup" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand setup" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand setup" -l no-passphrase -d 'Leave a new key unlocked; whatever can read it can then approve'
complete -c delegation -n "__fish_delegation_using_subcommand setup" -l user -d 'For every project of yours, and not only this one'
complete -c delegation -n "__fish_delegation_using_subcommand setup" -l shared -d 'In the project\'s committed settings, for everybody who works on it'
complete -c delegation -n "__fish_delegation_using_subcommand setup" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand init" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand init" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand init" -l policy -d 'Start with this policy; with none, every action is denied' -r -f -a "coding\t''"
complete -c delegation -n "__fish_delegation_using_subcommand init" -l label -d 'Your name, to show beside your ref [default: the key\'s comment, which for a new key is your login]' -r
complete -c delegation -n "__fish_delegation_using_subcommand init" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand init" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand init" -l no-passphrase -d 'Leave a new key unlocked, as CI needs; whatever can read it can then approve'
complete -c delegation -n "__fish_delegation_using_subcommand init" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand status" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand status" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand status" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand status" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand status" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand console" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand console" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand console" -l port -d 'The port on this machine; a passkey works only at the one that it was added at' -r
complete -c delegation -n "__fish_delegation_using_subcommand console" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand console" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand console" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "diff" -d 'Show the files and refs that changed while a run was live'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "undo" -d 'Restore the files and refs that changed while a run was live'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "digest" -d 'Show what a run did, asked and was refused, and how it ended'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "start" -d 'Supervise a command with no box, under a new grant or the presented bearer\'s'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "recover" -d 'Take a run up again, under the presented bearer\'s grant or a new one; you sign'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "close" -d 'Complete a run on evidence, or cancel it'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "list" -d 'List runs'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "show" -d 'Show a run as it stands now'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "create" -d 'Make a ready run under the presented bearer\'s grant'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "acquire" -d 'Take a ready run, and print its lease bearer'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "heartbeat" -d 'Renew the presented lease'
complete -c delegation -n "__fish_delegation_using_subcommand run; and not __fish_seen_subcommand_from diff undo digest start recover close list show create acquire heartbeat release" -f -a "release" -d 'Give up the presented lease, which makes the run ready again'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from diff" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from diff" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from diff" -l stat -d 'List the files and refs, without the patch'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from diff" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from diff" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from diff" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from undo" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from undo" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from undo" -l force -d 'Also replace what has changed since; it is stored first'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from undo" -l redo -d 'Reverse an earlier undo'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from undo" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from undo" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from undo" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from digest" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from digest" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from digest" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from digest" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from digest" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l mode -d 'auto repeats until --until passes; parallel waits for its asset; remote needs a server; continuous a budget' -r -f -a "auto\t''
parallel\t''
remote\t''
continuous\t''"
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l until -d 'The work is done when this shell command passes, whatever the command\'s own status' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l lease -d 'How long the command stays allowed after this process is gone' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l run-id -d 'The run\'s id, such as run_nightly [default: a new one]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l objective -d 'What the run is for; shown on its cards and in its digest' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l max-duration -d 'Cap on its time, from when it is first taken' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l max-duration-seconds -d 'The same, in seconds' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l max-attempts -d 'Cap on acquisitions, or on the turns of auto [default for auto: 10]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l ttl -d 'Lifetime, such as 15m or 2h; at most 24h [default: 1h]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l asset -d 'A folder that it may change [default: this repository, else this folder]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l confirm -d 'An elevation\'s phrase, in place of typing it; --dry-run prints it' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l wait -d 'If somebody has to approve, wait this long for them' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l consent-id -d 'The consent to mint under [default: your only active one]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l actor-agent-id -d 'The agent, which must be the consent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l level -d 'How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]' -r -f -a "attended\t''
bounded\t''
scoped\t''
operational\t''
full\t''"
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l ttl-seconds -d 'Lifetime in seconds, at most 86400 [default: 3600]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l action -d 'An action that an elevated grant names, such as git.push' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l destination -d 'Where its outward actions may go, such as github.com/acme/*' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l ref -d 'Refuse a push to any other branch or ref, such as \'refs/heads/agent/*\'' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l exclude -d 'A path, action or destination to refuse, whatever else allows it' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l max-actions -d 'Cap on actions other than reads; 0 is unlimited [default: 1000]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l max-external-actions -d 'Cap on outward actions' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l max-cost-usd -d 'Cap on spending, in dollars [default: 0]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l task-ref -d 'The task, such as task_42' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l task-kind -d 'The kind of task, where the consent allows only some' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l run-ref -d 'The run, such as run_nightly' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l flow-id -d 'The flow, such as flow_release' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l flow-version -d 'The flow\'s version, such as 1.4.0' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l parent -d 'Mint a narrower sub-grant of the presented bearer\'s grant; this takes no key'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l no-force -d 'Refuse a push that forces or deletes a ref'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l dry-run -d 'Show the card and the phrase, and change nothing'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from start" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l ttl -d 'Lifetime, such as 15m or 2h; at most 24h [default: 1h]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l asset -d 'A folder that it may change [default: this repository, else this folder]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l confirm -d 'An elevation\'s phrase, in place of typing it; --dry-run prints it' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l wait -d 'If somebody has to approve, wait this long for them' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l consent-id -d 'The consent to mint under [default: your only active one]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l actor-agent-id -d 'The agent, which must be the consent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l level -d 'How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]' -r -f -a "attended\t''
bounded\t''
scoped\t''
operational\t''
full\t''"
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l ttl-seconds -d 'Lifetime in seconds, at most 86400 [default: 3600]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l action -d 'An action that an elevated grant names, such as git.push' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l destination -d 'Where its outward actions may go, such as github.com/acme/*' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l ref -d 'Refuse a push to any other branch or ref, such as \'refs/heads/agent/*\'' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l exclude -d 'A path, action or destination to refuse, whatever else allows it' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l max-actions -d 'Cap on actions other than reads; 0 is unlimited [default: 1000]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l max-external-actions -d 'Cap on outward actions' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l max-cost-usd -d 'Cap on spending, in dollars [default: 0]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l task-ref -d 'The task, such as task_42' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l task-kind -d 'The kind of task, where the consent allows only some' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l run-ref -d 'The run, such as run_nightly' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l flow-id -d 'The flow, such as flow_release' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l flow-version -d 'The flow\'s version, such as 1.4.0' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l parent -d 'Mint a narrower sub-grant of the presented bearer\'s grant; this takes no key'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l no-force -d 'Refuse a push that forces or deletes a ref'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l dry-run -d 'Show the card and the phrase, and change nothing'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from recover" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from close" -l evidence-refs -d 'Complete it, on this evidence, such as commit:9fceb02' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from close" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from close" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from close" -l cancel -d 'Give it up; this takes no key'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from close" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from close" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from close" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l state -l status -d 'Only those in this state' -r -f -a "ready\t''
active\t''
waiting_approval\t''
waiting_external\t''
failed\t''
halted_kill_switch\t''
complete\t''
cancelled\t''"
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l since -d 'Only those made at or after this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l until -d 'Only those made before this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l limit -d 'Show the newest N, at most 10000 [default: 100]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l cursor -d 'Go on to older ones, from a list\'s next_cursor' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from show" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from show" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l asset -d 'The one folder that it may change [default: the grant\'s]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l max-actions -d 'Cap on actions other than reads' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l max-external-actions -d 'Cap on outward actions' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l max-cost-usd -d 'Cap on spending, in dollars' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l run-id -d 'The run\'s id, such as run_nightly [default: a new one]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l objective -d 'What the run is for; shown on its cards and in its digest' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l max-duration -d 'Cap on its time, from when it is first taken' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l max-duration-seconds -d 'The same, in seconds' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l max-attempts -d 'Cap on acquisitions, or on the turns of auto [default for auto: 10]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from create" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from acquire" -l lease -d 'How long the lease lasts after each heartbeat [default: 5m]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from acquire" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from acquire" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from acquire" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from acquire" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from acquire" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from heartbeat" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from heartbeat" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from heartbeat" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from heartbeat" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from heartbeat" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from release" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from release" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from release" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from release" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand run; and __fish_seen_subcommand_from release" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l wait -d 'If somebody has to approve, wait this long for them' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l idempotency-key -d 'Deny it if an earlier action for the same principal had this key' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l action -d 'What it does, such as git.push, beside what is found in the command' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l asset -d 'The path that it acts on [default: this folder]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l destination -d 'Where it sends something, such as github.com/acme/site' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l context -d 'A value for the policy\'s conditions' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l cost-usd -d 'What it costs, in dollars' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l trace-id -d 'An id of your own, to find the decision by' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l task-ref -d 'The task, such as task_42' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l task-kind -d 'The kind of task, where the consent allows only some' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l run-ref -d 'The run, such as run_nightly' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l flow-id -d 'The flow, such as flow_release' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l flow-version -d 'The flow\'s version, such as 1.4.0' -r
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand exec" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand exec" -l explain -d 'Show each layer\'s answer'
complete -c delegation -n "__fish_delegation_using_subcommand exec" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand check" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand check" -l action -d 'What it does, such as git.push, beside what is found in the command' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l asset -d 'The path that it acts on [default: this folder]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand check" -l destination -d 'Where it sends something, such as github.com/acme/site' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l context -d 'A value for the policy\'s conditions' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l cost-usd -d 'What it costs, in dollars' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l trace-id -d 'An id of your own, to find the decision by' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l task-ref -d 'The task, such as task_42' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l task-kind -d 'The kind of task, where the consent allows only some' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l run-ref -d 'The run, such as run_nightly' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l flow-id -d 'The flow, such as flow_release' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l flow-version -d 'The flow\'s version, such as 1.4.0' -r
complete -c delegation -n "__fish_delegation_using_subcommand check" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand check" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand check" -l explain -d 'Show each layer\'s answer'
complete -c delegation -n "__fish_delegation_using_subcommand check" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand stop" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand stop" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand stop" -l reason -d 'Why, for whoever resumes' -r
complete -c delegation -n "__fish_delegation_using_subcommand stop" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand stop" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand stop" -l all -d 'Halt every tenant in this home'
complete -c delegation -n "__fish_delegation_using_subcommand stop" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand resume" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand resume" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand resume" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand resume" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand resume" -l reset-clock -d 'Accept the present time although the log is ahead of it; this ends every grant, token and standing rule'
complete -c delegation -n "__fish_delegation_using_subcommand resume" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and not __fish_seen_subcommand_from mint list show revoke" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and not __fish_seen_subcommand_from mint list show revoke" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand grant; and not __fish_seen_subcommand_from mint list show revoke" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and not __fish_seen_subcommand_from mint list show revoke" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and not __fish_seen_subcommand_from mint list show revoke" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and not __fish_seen_subcommand_from mint list show revoke" -f -a "mint" -d 'Give an agent authority for a while, and print its bearer'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and not __fish_seen_subcommand_from mint list show revoke" -f -a "list" -d 'List grants'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and not __fish_seen_subcommand_from mint list show revoke" -f -a "show" -d 'Show a grant and the authority that it carries'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and not __fish_seen_subcommand_from mint list show revoke" -f -a "revoke" -d 'End a grant at once; this takes no key'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l ttl -d 'Lifetime, such as 15m or 2h; at most 24h [default: 1h]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l asset -d 'A folder that it may change [default: this repository, else this folder]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l confirm -d 'An elevation\'s phrase, in place of typing it; --dry-run prints it' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l wait -d 'If somebody has to approve, wait this long for them' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l consent-id -d 'The consent to mint under [default: your only active one]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l actor-agent-id -d 'The agent, which must be the consent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l level -d 'How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]' -r -f -a "attended\t''
bounded\t''
scoped\t''
operational\t''
full\t''"
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l ttl-seconds -d 'Lifetime in seconds, at most 86400 [default: 3600]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l action -d 'An action that an elevated grant names, such as git.push' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l destination -d 'Where its outward actions may go, such as github.com/acme/*' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l ref -d 'Refuse a push to any other branch or ref, such as \'refs/heads/agent/*\'' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l exclude -d 'A path, action or destination to refuse, whatever else allows it' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l max-actions -d 'Cap on actions other than reads; 0 is unlimited [default: 1000]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l max-external-actions -d 'Cap on outward actions' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l max-cost-usd -d 'Cap on spending, in dollars [default: 0]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l task-ref -d 'The task, such as task_42' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l task-kind -d 'The kind of task, where the consent allows only some' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l run-ref -d 'The run, such as run_nightly' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l flow-id -d 'The flow, such as flow_release' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l flow-version -d 'The flow\'s version, such as 1.4.0' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l parent -d 'Mint a narrower sub-grant of the presented bearer\'s grant; this takes no key'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l no-force -d 'Refuse a push that forces or deletes a ref'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l dry-run -d 'Show the card and the phrase, and change nothing'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from mint" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l actor-agent-id -d 'The same as --agent' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l status -d 'Only those in this state' -r -f -a "active\t''
revoked\t''
expired\t''
exhausted\t''"
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l since -d 'Only those made at or after this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l until -d 'Only those made before this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l limit -d 'Show the newest N, at most 10000 [default: 100]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l cursor -d 'Go on to older ones, from a list\'s next_cursor' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from show" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from show" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from revoke" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from revoke" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from revoke" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from revoke" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from revoke" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from revoke" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from revoke" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand grant; and __fish_seen_subcommand_from revoke" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and not __fish_seen_subcommand_from approve reject list show" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and not __fish_seen_subcommand_from approve reject list show" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and not __fish_seen_subcommand_from approve reject list show" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and not __fish_seen_subcommand_from approve reject list show" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and not __fish_seen_subcommand_from approve reject list show" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and not __fish_seen_subcommand_from approve reject list show" -f -a "approve" -d 'Sign one proposal, or go through all that wait'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and not __fish_seen_subcommand_from approve reject list show" -f -a "reject" -d 'Turn a proposal down'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and not __fish_seen_subcommand_from approve reject list show" -f -a "list" -d 'List proposals'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and not __fish_seen_subcommand_from approve reject list show" -f -a "show" -d 'Show a proposal\'s card'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -l confirm -d 'The phrase on its card, in place of typing it' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -l for -d 'How long it lasts [default: 1h with --similar, 30d with --always]' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -l max -d 'How many actions are admitted, this one included' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -l similar -d 'Also admit more of the same: that grant, action, destination and branch, under that path for a delete, and that program for an unknown command'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -l always -d 'Make a standing rule: this agent may do the same in this asset without asking, in later runs too'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from approve" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from reject" -l reason -d 'Why; the agent is told, and the log keeps it' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from reject" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from reject" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from reject" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from reject" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from reject" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l status -d 'Only those in this state' -r -f -a "waiting_approval\t''
approved\t''
rejected\t''
expired\t''"
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l since -d 'Only those made at or after this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l until -d 'Only those made before this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l limit -d 'Show the newest N, at most 10000 [default: 100]' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l cursor -d 'Go on to older ones, from a list\'s next_cursor' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l watch -d 'Print each proposal as it starts to wait, and ring the bell; with --json, one on each line'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from show" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from show" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand proposal; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and not __fish_seen_subcommand_from list revoke" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and not __fish_seen_subcommand_from list revoke" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand rule; and not __fish_seen_subcommand_from list revoke" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and not __fish_seen_subcommand_from list revoke" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and not __fish_seen_subcommand_from list revoke" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and not __fish_seen_subcommand_from list revoke" -f -a "list" -d 'List standing rules'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and not __fish_seen_subcommand_from list revoke" -f -a "revoke" -d 'End a standing rule; this takes no key'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l status -d 'Only those in this state' -r -f -a "active\t''
revoked\t''
expired\t''
exhausted\t''"
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l since -d 'Only those made at or after this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l until -d 'Only those made before this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l limit -d 'Show the newest N, at most 10000 [default: 100]' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l cursor -d 'Go on to older ones, from a list\'s next_cursor' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from revoke" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from revoke" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from revoke" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from revoke" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from revoke" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from revoke" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from revoke" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand rule; and __fish_seen_subcommand_from revoke" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand project; and not __fish_seen_subcommand_from approve" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand project; and not __fish_seen_subcommand_from approve" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand project; and not __fish_seen_subcommand_from approve" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand project; and not __fish_seen_subcommand_from approve" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand project; and not __fish_seen_subcommand_from approve" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand project; and not __fish_seen_subcommand_from approve" -f -a "approve" -d 'Sign .delegation.toml as it is now, so that `start` uses it for you'
complete -c delegation -n "__fish_delegation_using_subcommand project; and __fish_seen_subcommand_from approve" -l asset -d 'The folder that `start` is given [default: this repository, else this folder]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand project; and __fish_seen_subcommand_from approve" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand project; and __fish_seen_subcommand_from approve" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand project; and __fish_seen_subcommand_from approve" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand project; and __fish_seen_subcommand_from approve" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand project; and __fish_seen_subcommand_from approve" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "append" -d 'Record a step under the bearer\'s grant; it spends one action'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "list" -d 'List entries'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "why" -d 'Show who did something, under which grant and consent, and who signed them'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "evidence" -d 'Print one JSON bundle with a grant\'s terms, signatures, decisions, runs and revocation'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "export" -d 'Print the whole log, one entry on each line, exactly as it was hashed'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "erase" -d 'Erase the commands that are kept for some entries; the log records that, and still verifies'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "checkpoint" -d 'Print SEQ:HASH of the last entry, to keep somewhere else'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "witness" -d 'Show the last checkpoint that this machine saw of its server, or forget it'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "verify" -d 'Check every link, signature and signer, and the state against the log'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and not __fish_seen_subcommand_from append list why evidence export erase checkpoint witness verify report" -f -a "report" -d 'Verify the log, and write one page to look at: who delegated to whom, and what each grant did'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l action -d 'What kind of step it was' -r -f -a "advance_step\t''
complete_task\t''
propose_outcome\t''
invoke_tool\t''
mint_subgrant\t''"
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l evidence-refs -d 'Pointers to its evidence, such as commit:9fceb02; at most 32' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l grant-id -d 'Refuse unless the bearer is this grant\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l actor-agent-id -d 'Refuse unless the grant is this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l execution-location -d 'Where it ran' -r -f -a "local\t''
hosted\t''
hybrid\t''"
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l step-id -d 'The flow\'s step, such as flow_release#2' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l task-ref -d 'The task, such as task_42' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l task-kind -d 'The kind of task, where the consent allows only some' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l run-ref -d 'The run, such as run_nightly' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l flow-id -d 'The flow, such as flow_release' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l flow-version -d 'The flow\'s version, such as 1.4.0' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from append" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l grant-id -d 'Only entries about this grant' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l run-ref -d 'Only entries about this run' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l task-ref -d 'Only entries about this task' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l principal-ref -d 'The same as --principal' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l action -d 'Only this action, such as git.push, or this kind of step, such as advance_step' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l destination -d 'Only actions toward this destination' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l decision -d 'Only actions with this answer' -r -f -a "allow\t''
propose\t''
deny\t''"
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l grep -d 'Only actions whose command contains this plain text, in any case, and entries that name this id' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l since -d 'Only those made at or after this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l until -d 'Only those made before this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l after -d 'Read forward from this entry, rather than back from the end' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l limit -d 'Show the newest N, at most 10000 [default: 100]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l cursor -d 'Go on to older ones, from a list\'s next_cursor' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l follow -d 'Go on printing entries as they are written; with --json, one on each line'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from why" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from why" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from why" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from why" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from why" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from evidence" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from evidence" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from evidence" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from evidence" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from evidence" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from export" -l after -d 'Begin after this entry; with SEQ:HASH, refuse a log in which it has changed' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from export" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from export" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from export" -l texts -d 'Add a line for each command, name and reason that is kept, after the entries'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from export" -l follow -d 'Go on printing entries as they are written, through a server\'s restarts'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from export" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from export" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from export" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from erase" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from erase" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from erase" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from erase" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from erase" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from checkpoint" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from checkpoint" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from checkpoint" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from checkpoint" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from checkpoint" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from witness" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from witness" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from witness" -l forget -d 'Forget it, and so accept the server\'s log as it is now; for use after a restore'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from witness" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from witness" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from witness" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from verify" -l checkpoint -d 'A checkpoint that was kept elsewhere; without one, a cut tail or a full rewrite passes' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from verify" -l file -d 'Verify an export instead; this needs no ledger' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from verify" -l trust -d 'Require the first admin to have signed with this public key' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from verify" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from verify" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from verify" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from verify" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from verify" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -s o -l output -d 'The page to write; one that is there is replaced only if its name ends in .html' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -l since -d 'Show only what held or happened at or after this time or date; the whole log is still verified' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -l until -d 'Show only what held or happened before this time or date' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -l checkpoint -d 'A checkpoint that was kept elsewhere; without one, a cut tail or a full rewrite passes' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -l file -d 'Verify an export instead; this needs no ledger' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -l trust -d 'Require the first admin to have signed with this public key' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand audit; and __fish_seen_subcommand_from report" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -f -a "apply" -d 'Show what a policy file changes, and propose it'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -f -a "show" -d 'Print the effective policy, as TOML that can be applied'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -f -a "check" -d 'Check a policy file; this needs no ledger'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -f -a "test" -d 'Hold a policy file to a table of expected decisions; this needs no ledger'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and not __fish_seen_subcommand_from apply show check test delete" -f -a "delete" -d 'Delete a policy; you sign'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from apply" -l starter -d 'A built-in policy, in place of a file' -r -f -a "coding\t''"
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from apply" -l member -d 'A principal\'s name or ref, or `me`, for the policy that narrows the org\'s [default: the org\'s]' -r
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from apply" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from apply" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from apply" -l approve -d 'Sign it with your key at once'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from apply" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from apply" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from apply" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from show" -l member -d 'A principal\'s name or ref, or `me`, for the policy that narrows the org\'s [default: the org\'s]' -r
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from show" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from show" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from check" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from check" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from check" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from check" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from test" -l member-policy -d 'A member\'s policy, which narrows it' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from test" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from test" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from test" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from test" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from test" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from delete" -l member -d 'A principal\'s name or ref, or `me`, for the policy that narrows the org\'s [default: the org\'s]' -r
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from delete" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from delete" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from delete" -l approve -d 'Deleting always signs, so this changes nothing'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from delete" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from delete" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand policy; and __fish_seen_subcommand_from delete" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand action; and not __fish_seen_subcommand_from begin finish" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and not __fish_seen_subcommand_from begin finish" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand action; and not __fish_seen_subcommand_from begin finish" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand action; and not __fish_seen_subcommand_from begin finish" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand action; and not __fish_seen_subcommand_from begin finish" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand action; and not __fish_seen_subcommand_from begin finish" -f -a "begin" -d 'Decide, and if it is allowed commit the intent; finish it afterwards'
complete -c delegation -n "__fish_delegation_using_subcommand action; and not __fish_seen_subcommand_from begin finish" -f -a "finish" -d 'Record how an action ended'
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l wait -d 'If somebody has to approve, wait this long for them' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l idempotency-key -d 'Deny it if an earlier action for the same principal had this key' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l action -d 'What it does, such as git.push, beside what is found in the command' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l asset -d 'The path that it acts on [default: this folder]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l destination -d 'Where it sends something, such as github.com/acme/site' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l context -d 'A value for the policy\'s conditions' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l cost-usd -d 'What it costs, in dollars' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l trace-id -d 'An id of your own, to find the decision by' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l task-ref -d 'The task, such as task_42' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l task-kind -d 'The kind of task, where the consent allows only some' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l run-ref -d 'The run, such as run_nightly' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l flow-id -d 'The flow, such as flow_release' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l flow-version -d 'The flow\'s version, such as 1.4.0' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l explain -d 'Show each layer\'s answer'
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from begin" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from finish" -l outcome -d 'How it ended: succeeded, failed or unknown' -r -f -a "succeeded\t''
failed\t''
unknown\t''
ended\t''
unreported\t''"
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from finish" -l exit-status -d 'The command\'s exit status' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from finish" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from finish" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from finish" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from finish" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand action; and __fish_seen_subcommand_from finish" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and not __fish_seen_subcommand_from identity" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand agent; and not __fish_seen_subcommand_from identity" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand agent; and not __fish_seen_subcommand_from identity" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and not __fish_seen_subcommand_from identity" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and not __fish_seen_subcommand_from identity" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and not __fish_seen_subcommand_from identity" -f -a "identity" -d 'Who an agent is, and who owns it'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -f -a "register" -d 'Propose a new agent'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -f -a "list" -d 'List agents'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -f -a "show" -d 'Show an agent'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -f -a "update" -d 'Propose a new label, ceiling or owner, or the end of a suspension'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -f -a "suspend" -d 'Refuse everything that an agent tries, until it is made active again'
complete -c delegation -n "__fish_delegation_using_subcommand agent; and __fish_seen_subcommand_from identity" -f -a "revoke" -d 'End an agent, with its consents and grants, for good'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and not __fish_seen_subcommand_from propose list show revoke" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and not __fish_seen_subcommand_from propose list show revoke" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand consent; and not __fish_seen_subcommand_from propose list show revoke" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and not __fish_seen_subcommand_from propose list show revoke" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and not __fish_seen_subcommand_from propose list show revoke" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and not __fish_seen_subcommand_from propose list show revoke" -f -a "propose" -d 'Propose that an agent may be given grants to act for you'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and not __fish_seen_subcommand_from propose list show revoke" -f -a "list" -d 'List consents'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and not __fish_seen_subcommand_from propose list show revoke" -f -a "show" -d 'Show a consent'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and not __fish_seen_subcommand_from propose list show revoke" -f -a "revoke" -d 'End a consent and every grant under it'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l delegate-agent-id -d 'The agent that may act for you' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l consent-id -d 'Its id, such as dcons_daily_work [default: a new one]' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l scope -d 'How far it reaches [default: personal]' -r -f -a "personal\t''
project\t''
org\t''"
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l workspace-id -d 'Required for project and org scope' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l expires-at -d 'When it ends: an RFC 3339 time, or the start of a date in UTC [default: never]' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l allowed-flow-ids -d 'Allow only these flows' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l allowed-task-ids -d 'Allow only these tasks' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l allowed-task-kinds -d 'Allow only these kinds of task' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l approver -d 'A principal who approves its elevations and actions in your place, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l allow-host -d 'A host that it may reach without asking, such as *.example.com; localhost:PORT is that port of this machine' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l publish -d 'A port of the box to show on this machine\'s loopback' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l read -d 'A file or folder that it may read' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l write -d 'A file or folder that it may change, though that cannot be undone' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l env -d 'A variable to pass on' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l lend -d 'A tool that it may use with your login, without holding that: gh, glab, aws, kubectl, npm, cargo, or one in tools.toml' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l approve -d 'Sign it with your key at once'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from propose" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l status -d 'Only those in this state' -r -f -a "active\t''
revoked\t''
expired\t''
exhausted\t''"
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l since -d 'Only those made at or after this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l until -d 'Only those made before this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l limit -d 'Show the newest N, at most 10000 [default: 100]' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l cursor -d 'Go on to older ones, from a list\'s next_cursor' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from show" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from show" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from revoke" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from revoke" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from revoke" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from revoke" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from revoke" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from revoke" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from revoke" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand consent; and __fish_seen_subcommand_from revoke" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -f -a "add" -d 'Propose enrolling a person\'s public key'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -f -a "list" -d 'List principals'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -f -a "whoami" -d 'Show the principal that your key or token stands for'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -f -a "rename" -d 'Give yourself a name to show, or as an admin somebody else; you sign'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -f -a "remove" -d 'Remove a principal, ending their consents, grants and tokens; an admin signs'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -f -a "key" -d 'Give one person several keys, or replace a lost one'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -f -a "token" -d 'Make a token, with which a script lists, proposes and revokes as you'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -f -a "tokens" -d 'List tokens'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and not __fish_seen_subcommand_from add list whoami rename remove key token tokens token-revoke" -f -a "token-revoke" -d 'Revoke a token, and the grants that it minted'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -l public-key -d 'Their OpenSSH public key' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -l role -d 'An admin also approves principals, org-owned agents and the org\'s policy; an auditor reads everything and changes nothing [default: member]' -r -f -a "member\t''
admin\t''
auditor\t''"
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -l scope -d 'How far their consents may reach [default: personal, or org for an admin]' -r -f -a "personal\t''
project\t''
org\t''"
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -l workspace-id -d 'The one workspace that they work in' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -l label -d 'A name to show' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -l approve -d 'Sign it with your key at once'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l status -d 'Only those in this state; somebody who was removed is `revoked`' -r -f -a "active\t''
revoked\t''
expired\t''
exhausted\t''"
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l since -d 'Only those made at or after this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l until -d 'Only those made before this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l limit -d 'Show the newest N, at most 10000 [default: 100]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l cursor -d 'Go on to older ones, from a list\'s next_cursor' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from whoami" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from whoami" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from whoami" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from whoami" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from whoami" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from rename" -l principal-ref -d 'Whom to rename, by name or ref [default: you]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from rename" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from rename" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from rename" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from rename" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from rename" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from remove" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from remove" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from remove" -l approve -d 'Removing always signs, so this changes nothing'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from remove" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from key" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from key" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from key" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from key" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from key" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from key" -f -a "add" -d 'Propose another key for yourself, or as an admin for somebody who lost theirs'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from key" -f -a "list" -d 'List a principal\'s keys and passkeys'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from key" -f -a "remove" -d 'Remove a key or passkey, ending the tokens that it signed for; you sign'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token" -l ttl -d 'Its lifetime, at most 365d' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token" -l mint -d 'Let it mint this consent\'s unelevated grants, which end with it' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l status -d 'Only those in this state' -r -f -a "active\t''
revoked\t''
expired\t''
exhausted\t''"
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l since -d 'Only those made at or after this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l until -d 'Only those made before this time' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l limit -d 'Show the newest N, at most 10000 [default: 100]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l cursor -d 'Go on to older ones, from a list\'s next_cursor' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from tokens" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token-revoke" -l agent -d 'Only this agent\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token-revoke" -l principal -d 'Only this principal\'s, by name or ref' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token-revoke" -l workspace -d 'Only this workspace\'s' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token-revoke" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token-revoke" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token-revoke" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token-revoke" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand principal; and __fish_seen_subcommand_from token-revoke" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall run" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall run" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall run" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall run" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall run" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall run" -f -a "install" -d 'Add the hook to a harness\'s settings, keeping all else there'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall run" -f -a "uninstall" -d 'Take the hook out again'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall run" -f -a "run" -d 'Judge one tool call; the harness runs this, with the call on stdin'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from install" -l bearer-file -d 'A file that holds a bearer, for an editor that you start yourself' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from install" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from install" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from install" -l user -d 'For every project of yours, and not only this one'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from install" -l shared -d 'In the project\'s committed settings, for everybody who works on it'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from install" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from install" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from install" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l bearer-file -d 'A file that holds a bearer, for an editor that you start yourself' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l user -d 'For every project of yours, and not only this one'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l shared -d 'In the project\'s committed settings, for everybody who works on it'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from run" -l bearer-file -d 'Where to read the bearer when the environment has none' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from run" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from run" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from run" -l of-run -d 'This is the hook that `start` handed to the harness, to which an installed one defers'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from run" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from run" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand hook; and __fish_seen_subcommand_from run" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand classify" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand classify" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand classify" -l cwd -d 'The folder that it would run in [default: this one]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand classify" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand classify" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand classify" -l jsonl -d 'Read one {"command", "cwd"} from each line of stdin, and print one result for each'
complete -c delegation -n "__fish_delegation_using_subcommand classify" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand doctor" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand doctor" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand doctor" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand doctor" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand doctor" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l listen -d '127.0.0.1:PORT or unix:PATH' -r
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l log-format -d 'The form of the server\'s own log, on stderr' -r -f -a "text\t''
json\t''"
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l log-level -d 'What to log; debug adds each request [default: info, or warn with -q]' -r -f -a "error\t''
warn\t''
info\t''
debug\t''"
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l public-url -d 'The address at which people reach this server' -r
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l webhook-format -d 'The form of what is posted to DELEGATION_WEBHOOK_URL [default: standard]' -r -f -a "standard\t''
slack\t''
ntfy\t''"
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l checkpoint-every -d 'How often to publish a checkpoint [default: 1h]' -r
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l checkpoint-file -d 'Append each checkpoint to this file' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l checkpoint-command -d 'Run this shell command with each checkpoint on its stdin' -r
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand serve" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand serve" -l checkpoint-webhook -d 'Post each checkpoint to the webhook'
complete -c delegation -n "__fish_delegation_using_subcommand serve" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and not __fish_seen_subcommand_from wrap" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and not __fish_seen_subcommand_from wrap" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and not __fish_seen_subcommand_from wrap" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and not __fish_seen_subcommand_from wrap" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and not __fish_seen_subcommand_from wrap" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and not __fish_seen_subcommand_from wrap" -f -a "wrap" -d 'Run another MCP server, and pass on only the tool calls that the bearer\'s authority allows'
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and __fish_seen_subcommand_from wrap" -l name -d 'The server\'s name; a call of its tool is the action mcp.NAME.TOOL' -r
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and __fish_seen_subcommand_from wrap" -l wait -d 'If somebody has to approve a call, wait this long for them' -r
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and __fish_seen_subcommand_from wrap" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and __fish_seen_subcommand_from wrap" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and __fish_seen_subcommand_from wrap" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and __fish_seen_subcommand_from wrap" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand mcp; and __fish_seen_subcommand_from wrap" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand backup" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand backup" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand backup" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand backup" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand backup" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand restore" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand restore" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand restore" -l checkpoint -d 'A checkpoint that the copy must hold; without one, a cut tail or a full rewrite passes' -r
complete -c delegation -n "__fish_delegation_using_subcommand restore" -l trust -d 'Require the first admin to be this public key' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand restore" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand restore" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand restore" -l incomplete -d 'Take a copy whose -wal file is lost, without the entries that were in it'
complete -c delegation -n "__fish_delegation_using_subcommand restore" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand completions" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand completions" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand completions" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand completions" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand completions" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand monitor" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand monitor" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand monitor" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand monitor" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand monitor" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand standby" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand standby" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand standby" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand standby" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand standby" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand git-remote" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand git-remote" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand git-remote" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand git-remote" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand git-remote" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand detached" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand detached" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand detached" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand detached" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand detached" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand lent" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand lent" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand lent" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand lent" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand lent" -s h -l help -d 'Print help'
complete -c delegation -n "__fish_delegation_using_subcommand man" -l tenant -d 'The ledger to use [default: DELEGATION_TENANT, else `default`]' -r
complete -c delegation -n "__fish_delegation_using_subcommand man" -l key -d 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]' -r -F
complete -c delegation -n "__fish_delegation_using_subcommand man" -l json -d 'Print one JSON document, on failure too'
complete -c delegation -n "__fish_delegation_using_subcommand man" -s q -l quiet -d 'Print only the new id or secret'
complete -c delegation -n "__fish_delegation_using_subcommand man" -s h -l help -d 'Print help'
