
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'delegation' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'delegation'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'delegation' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('start', 'start', [CompletionResultType]::ParameterValue, 'Run an agent in a box, and ask before what cannot be undone')
            [CompletionResult]::new('setup', 'setup', [CompletionResultType]::ParameterValue, 'Set up a coding agent that you run without `start`')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Make a ledger, and enrol your key as its first admin')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Show live grants and runs, and what waits for you')
            [CompletionResult]::new('console', 'console', [CompletionResultType]::ParameterValue, 'See your agents in a browser, and approve with a passkey')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'See what a run changed, undo it, or supervise one with no box')
            [CompletionResult]::new('exec', 'exec', [CompletionResultType]::ParameterValue, 'Run a command if its grant allows it, and log how it ends')
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Ask whether an action would be allowed; this authorises nothing')
            [CompletionResult]::new('stop', 'stop', [CompletionResultType]::ParameterValue, 'Halt all work at once; this takes no key')
            [CompletionResult]::new('resume', 'resume', [CompletionResultType]::ParameterValue, 'Let work go on after a stop; an admin signs')
            [CompletionResult]::new('grant', 'grant', [CompletionResultType]::ParameterValue, 'Mint, show and revoke short-lived authority')
            [CompletionResult]::new('proposal', 'proposal', [CompletionResultType]::ParameterValue, 'Approve or reject what waits for a signature')
            [CompletionResult]::new('rule', 'rule', [CompletionResultType]::ParameterValue, 'List and revoke standing rules')
            [CompletionResult]::new('project', 'project', [CompletionResultType]::ParameterValue, 'Sign the flags that a project keeps for `start`')
            [CompletionResult]::new('audit', 'audit', [CompletionResultType]::ParameterValue, 'Record steps; read, export and verify the log')
            [CompletionResult]::new('policy', 'policy', [CompletionResultType]::ParameterValue, 'Set the ceiling over every grant')
            [CompletionResult]::new('action', 'action', [CompletionResultType]::ParameterValue, 'Begin and finish an action that another program performs')
            [CompletionResult]::new('agent', 'agent', [CompletionResultType]::ParameterValue, 'Register and manage agents')
            [CompletionResult]::new('consent', 'consent', [CompletionResultType]::ParameterValue, 'Let an agent be given grants to act for you')
            [CompletionResult]::new('principal', 'principal', [CompletionResultType]::ParameterValue, 'Manage people''s keys and tokens')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Put a check before each of a coding agent''s tool calls')
            [CompletionResult]::new('classify', 'classify', [CompletionResultType]::ParameterValue, 'Show the actions on a command line; this needs no ledger')
            [CompletionResult]::new('doctor', 'doctor', [CompletionResultType]::ParameterValue, 'Check the ledger, key, permissions, clock, box and hooks')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Serve the ledger over REST, to other users and machines')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'Serve MCP on stdio, or wrap another MCP server')
            [CompletionResult]::new('backup', 'backup', [CompletionResultType]::ParameterValue, 'Copy the ledger to a new file, while it is in use')
            [CompletionResult]::new('restore', 'restore', [CompletionResultType]::ParameterValue, 'Verify a copy, put it in the ledger''s place, and halt all work')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print completions for a shell')
            [CompletionResult]::new('monitor', 'monitor', [CompletionResultType]::ParameterValue, 'Stand between a supervisor and its command; only `start` runs this')
            [CompletionResult]::new('standby', 'standby', [CompletionResultType]::ParameterValue, 'Put the terminal back if a supervisor is killed; only `start` runs this')
            [CompletionResult]::new('git-remote', 'git-remote', [CompletionResultType]::ParameterValue, 'Join git in a box to its supervisor; only that git runs this')
            [CompletionResult]::new('detached', 'detached', [CompletionResultType]::ParameterValue, 'Run a program with no terminal; only `start` runs this')
            [CompletionResult]::new('lent', 'lent', [CompletionResultType]::ParameterValue, 'Have a lent tool run outside the box; only its stand-in runs this')
            [CompletionResult]::new('man', 'man', [CompletionResultType]::ParameterValue, 'Write the man pages into a folder')
            break
        }
        'delegation;start' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--run-id', '--run-id', [CompletionResultType]::ParameterName, 'The run''s id, such as run_nightly [default: a new one]')
            [CompletionResult]::new('--objective', '--objective', [CompletionResultType]::ParameterName, 'What the run is for; shown on its cards and in its digest')
            [CompletionResult]::new('--max-duration', '--max-duration', [CompletionResultType]::ParameterName, 'Cap on its time, from when it is first taken')
            [CompletionResult]::new('--max-duration-seconds', '--max-duration-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--asset', '--asset', [CompletionResultType]::ParameterName, 'A folder that it may change [default: this repository, else this folder]')
            [CompletionResult]::new('--confirm', '--confirm', [CompletionResultType]::ParameterName, 'An elevation''s phrase, in place of typing it; --dry-run prints it')
            [CompletionResult]::new('--consent-id', '--consent-id', [CompletionResultType]::ParameterName, 'The consent to mint under [default: your only active one]')
            [CompletionResult]::new('--actor-agent-id', '--actor-agent-id', [CompletionResultType]::ParameterName, 'The agent, which must be the consent''s')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'An action that an elevated grant names, such as git.push')
            [CompletionResult]::new('--destination', '--destination', [CompletionResultType]::ParameterName, 'Where its outward actions may go, such as github.com/acme/*')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'A path, action or destination to refuse, whatever else allows it')
            [CompletionResult]::new('--max-external-actions', '--max-external-actions', [CompletionResultType]::ParameterName, 'Cap on outward actions')
            [CompletionResult]::new('--max-cost-usd', '--max-cost-usd', [CompletionResultType]::ParameterName, 'Cap on spending, in dollars [default: 0]')
            [CompletionResult]::new('--task-ref', '--task-ref', [CompletionResultType]::ParameterName, 'The task, such as task_42')
            [CompletionResult]::new('--task-kind', '--task-kind', [CompletionResultType]::ParameterName, 'The kind of task, where the consent allows only some')
            [CompletionResult]::new('--run-ref', '--run-ref', [CompletionResultType]::ParameterName, 'The run, such as run_nightly')
            [CompletionResult]::new('--flow-id', '--flow-id', [CompletionResultType]::ParameterName, 'The flow, such as flow_release')
            [CompletionResult]::new('--flow-version', '--flow-version', [CompletionResultType]::ParameterName, 'The flow''s version, such as 1.4.0')
            [CompletionResult]::new('--allow-host', '--allow-host', [CompletionResultType]::ParameterName, 'A host that it may reach without asking, such as *.example.com; localhost:PORT is that port of this machine')
            [CompletionResult]::new('--publish', '--publish', [CompletionResultType]::ParameterName, 'A port of the box to show on this machine''s loopback')
            [CompletionResult]::new('--read', '--read', [CompletionResultType]::ParameterName, 'A file or folder that it may read')
            [CompletionResult]::new('--write', '--write', [CompletionResultType]::ParameterName, 'A file or folder that it may change, though that cannot be undone')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A variable to pass on')
            [CompletionResult]::new('--lend', '--lend', [CompletionResultType]::ParameterName, 'A tool that it may use with your login, without holding that: gh, glab, aws, kubectl, npm, cargo, or one in tools.toml')
            [CompletionResult]::new('--ttl', '--ttl', [CompletionResultType]::ParameterName, 'Lifetime, such as 15m or 2h; at most 24h [default: 8h]')
            [CompletionResult]::new('--ttl-seconds', '--ttl-seconds', [CompletionResultType]::ParameterName, 'Lifetime in seconds, at most 86400 [default: 3600]')
            [CompletionResult]::new('--max-actions', '--max-actions', [CompletionResultType]::ParameterName, 'Cap on actions other than reads [default: none]')
            [CompletionResult]::new('--ref', '--ref', [CompletionResultType]::ParameterName, 'Push only to these refs, such as ''agent/*''. With no --level, do so without asking: it adds --level full --action git.push, toward origin')
            [CompletionResult]::new('--max-attempts', '--max-attempts', [CompletionResultType]::ParameterName, 'Cap on acquisitions, or on the turns of auto [default for auto: 10]')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'With no terminal, wait this long for each approval [default: no time]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--no-passphrase', '--no-passphrase', [CompletionResultType]::ParameterName, 'If a key has to be made, leave it unlocked; whatever can read it can then approve')
            [CompletionResult]::new('--parent', '--parent', [CompletionResultType]::ParameterName, 'Mint a narrower sub-grant of the presented bearer''s grant; this takes no key')
            [CompletionResult]::new('--no-force', '--no-force', [CompletionResultType]::ParameterName, 'Refuse a push that forces or deletes a ref')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the card and the phrase, and change nothing')
            [CompletionResult]::new('--unconfined', '--unconfined', [CompletionResultType]::ParameterName, 'Run with no box, so that only what the command itself asks about is checked')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;setup' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--bearer-file', '--bearer-file', [CompletionResultType]::ParameterName, 'A file that holds a bearer, for an editor that you start yourself')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--no-passphrase', '--no-passphrase', [CompletionResultType]::ParameterName, 'Leave a new key unlocked; whatever can read it can then approve')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'For every project of yours, and not only this one')
            [CompletionResult]::new('--shared', '--shared', [CompletionResultType]::ParameterName, 'In the project''s committed settings, for everybody who works on it')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;init' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--policy', '--policy', [CompletionResultType]::ParameterName, 'Start with this policy; with none, every action is denied')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Your name, to show beside your ref [default: the key''s comment, which for a new key is your login]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--no-passphrase', '--no-passphrase', [CompletionResultType]::ParameterName, 'Leave a new key unlocked, as CI needs; whatever can read it can then approve')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;status' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;console' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The port on this machine; a passkey works only at the one that it was added at')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('diff', 'diff', [CompletionResultType]::ParameterValue, 'Show the files and refs that changed while a run was live')
            [CompletionResult]::new('undo', 'undo', [CompletionResultType]::ParameterValue, 'Restore the files and refs that changed while a run was live')
            [CompletionResult]::new('digest', 'digest', [CompletionResultType]::ParameterValue, 'Show what a run did, asked and was refused, and how it ended')
            [CompletionResult]::new('start', 'start', [CompletionResultType]::ParameterValue, 'Supervise a command with no box, under a new grant or the presented bearer''s')
            [CompletionResult]::new('recover', 'recover', [CompletionResultType]::ParameterValue, 'Take a run up again, under the presented bearer''s grant or a new one; you sign')
            [CompletionResult]::new('close', 'close', [CompletionResultType]::ParameterValue, 'Complete a run on evidence, or cancel it')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List runs')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show a run as it stands now')
            [CompletionResult]::new('create', 'create', [CompletionResultType]::ParameterValue, 'Make a ready run under the presented bearer''s grant')
            [CompletionResult]::new('acquire', 'acquire', [CompletionResultType]::ParameterValue, 'Take a ready run, and print its lease bearer')
            [CompletionResult]::new('heartbeat', 'heartbeat', [CompletionResultType]::ParameterValue, 'Renew the presented lease')
            [CompletionResult]::new('release', 'release', [CompletionResultType]::ParameterValue, 'Give up the presented lease, which makes the run ready again')
            break
        }
        'delegation;run;diff' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--stat', '--stat', [CompletionResultType]::ParameterName, 'List the files and refs, without the patch')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;undo' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Also replace what has changed since; it is stored first')
            [CompletionResult]::new('--redo', '--redo', [CompletionResultType]::ParameterName, 'Reverse an earlier undo')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;digest' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;start' {
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'auto repeats until --until passes; parallel waits for its asset; remote needs a server; continuous a budget')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'The work is done when this shell command passes, whatever the command''s own status')
            [CompletionResult]::new('--lease', '--lease', [CompletionResultType]::ParameterName, 'How long the command stays allowed after this process is gone')
            [CompletionResult]::new('--run-id', '--run-id', [CompletionResultType]::ParameterName, 'The run''s id, such as run_nightly [default: a new one]')
            [CompletionResult]::new('--objective', '--objective', [CompletionResultType]::ParameterName, 'What the run is for; shown on its cards and in its digest')
            [CompletionResult]::new('--max-duration', '--max-duration', [CompletionResultType]::ParameterName, 'Cap on its time, from when it is first taken')
            [CompletionResult]::new('--max-duration-seconds', '--max-duration-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--max-attempts', '--max-attempts', [CompletionResultType]::ParameterName, 'Cap on acquisitions, or on the turns of auto [default for auto: 10]')
            [CompletionResult]::new('--ttl', '--ttl', [CompletionResultType]::ParameterName, 'Lifetime, such as 15m or 2h; at most 24h [default: 1h]')
            [CompletionResult]::new('--asset', '--asset', [CompletionResultType]::ParameterName, 'A folder that it may change [default: this repository, else this folder]')
            [CompletionResult]::new('--confirm', '--confirm', [CompletionResultType]::ParameterName, 'An elevation''s phrase, in place of typing it; --dry-run prints it')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'If somebody has to approve, wait this long for them')
            [CompletionResult]::new('--consent-id', '--consent-id', [CompletionResultType]::ParameterName, 'The consent to mint under [default: your only active one]')
            [CompletionResult]::new('--actor-agent-id', '--actor-agent-id', [CompletionResultType]::ParameterName, 'The agent, which must be the consent''s')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]')
            [CompletionResult]::new('--ttl-seconds', '--ttl-seconds', [CompletionResultType]::ParameterName, 'Lifetime in seconds, at most 86400 [default: 3600]')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'An action that an elevated grant names, such as git.push')
            [CompletionResult]::new('--destination', '--destination', [CompletionResultType]::ParameterName, 'Where its outward actions may go, such as github.com/acme/*')
            [CompletionResult]::new('--ref', '--ref', [CompletionResultType]::ParameterName, 'Refuse a push to any other branch or ref, such as ''refs/heads/agent/*''')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'A path, action or destination to refuse, whatever else allows it')
            [CompletionResult]::new('--max-actions', '--max-actions', [CompletionResultType]::ParameterName, 'Cap on actions other than reads; 0 is unlimited [default: 1000]')
            [CompletionResult]::new('--max-external-actions', '--max-external-actions', [CompletionResultType]::ParameterName, 'Cap on outward actions')
            [CompletionResult]::new('--max-cost-usd', '--max-cost-usd', [CompletionResultType]::ParameterName, 'Cap on spending, in dollars [default: 0]')
            [CompletionResult]::new('--task-ref', '--task-ref', [CompletionResultType]::ParameterName, 'The task, such as task_42')
            [CompletionResult]::new('--task-kind', '--task-kind', [CompletionResultType]::ParameterName, 'The kind of task, where the consent allows only some')
            [CompletionResult]::new('--run-ref', '--run-ref', [CompletionResultType]::ParameterName, 'The run, such as run_nightly')
            [CompletionResult]::new('--flow-id', '--flow-id', [CompletionResultType]::ParameterName, 'The flow, such as flow_release')
            [CompletionResult]::new('--flow-version', '--flow-version', [CompletionResultType]::ParameterName, 'The flow''s version, such as 1.4.0')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--parent', '--parent', [CompletionResultType]::ParameterName, 'Mint a narrower sub-grant of the presented bearer''s grant; this takes no key')
            [CompletionResult]::new('--no-force', '--no-force', [CompletionResultType]::ParameterName, 'Refuse a push that forces or deletes a ref')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the card and the phrase, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;recover' {
            [CompletionResult]::new('--ttl', '--ttl', [CompletionResultType]::ParameterName, 'Lifetime, such as 15m or 2h; at most 24h [default: 1h]')
            [CompletionResult]::new('--asset', '--asset', [CompletionResultType]::ParameterName, 'A folder that it may change [default: this repository, else this folder]')
            [CompletionResult]::new('--confirm', '--confirm', [CompletionResultType]::ParameterName, 'An elevation''s phrase, in place of typing it; --dry-run prints it')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'If somebody has to approve, wait this long for them')
            [CompletionResult]::new('--consent-id', '--consent-id', [CompletionResultType]::ParameterName, 'The consent to mint under [default: your only active one]')
            [CompletionResult]::new('--actor-agent-id', '--actor-agent-id', [CompletionResultType]::ParameterName, 'The agent, which must be the consent''s')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]')
            [CompletionResult]::new('--ttl-seconds', '--ttl-seconds', [CompletionResultType]::ParameterName, 'Lifetime in seconds, at most 86400 [default: 3600]')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'An action that an elevated grant names, such as git.push')
            [CompletionResult]::new('--destination', '--destination', [CompletionResultType]::ParameterName, 'Where its outward actions may go, such as github.com/acme/*')
            [CompletionResult]::new('--ref', '--ref', [CompletionResultType]::ParameterName, 'Refuse a push to any other branch or ref, such as ''refs/heads/agent/*''')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'A path, action or destination to refuse, whatever else allows it')
            [CompletionResult]::new('--max-actions', '--max-actions', [CompletionResultType]::ParameterName, 'Cap on actions other than reads; 0 is unlimited [default: 1000]')
            [CompletionResult]::new('--max-external-actions', '--max-external-actions', [CompletionResultType]::ParameterName, 'Cap on outward actions')
            [CompletionResult]::new('--max-cost-usd', '--max-cost-usd', [CompletionResultType]::ParameterName, 'Cap on spending, in dollars [default: 0]')
            [CompletionResult]::new('--task-ref', '--task-ref', [CompletionResultType]::ParameterName, 'The task, such as task_42')
            [CompletionResult]::new('--task-kind', '--task-kind', [CompletionResultType]::ParameterName, 'The kind of task, where the consent allows only some')
            [CompletionResult]::new('--run-ref', '--run-ref', [CompletionResultType]::ParameterName, 'The run, such as run_nightly')
            [CompletionResult]::new('--flow-id', '--flow-id', [CompletionResultType]::ParameterName, 'The flow, such as flow_release')
            [CompletionResult]::new('--flow-version', '--flow-version', [CompletionResultType]::ParameterName, 'The flow''s version, such as 1.4.0')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--parent', '--parent', [CompletionResultType]::ParameterName, 'Mint a narrower sub-grant of the presented bearer''s grant; this takes no key')
            [CompletionResult]::new('--no-force', '--no-force', [CompletionResultType]::ParameterName, 'Refuse a push that forces or deletes a ref')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the card and the phrase, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'delegation;run;close' {
            [CompletionResult]::new('--evidence-refs', '--evidence-refs', [CompletionResultType]::ParameterName, 'Complete it, on this evidence, such as commit:9fceb02')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--cancel', '--cancel', [CompletionResultType]::ParameterName, 'Give it up; this takes no key')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;list' {
            [CompletionResult]::new('--state', '--state', [CompletionResultType]::ParameterName, 'Only those in this state')
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those in this state')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those made at or after this time')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only those made before this time')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;show' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;create' {
            [CompletionResult]::new('--asset', '--asset', [CompletionResultType]::ParameterName, 'The one folder that it may change [default: the grant''s]')
            [CompletionResult]::new('--max-actions', '--max-actions', [CompletionResultType]::ParameterName, 'Cap on actions other than reads')
            [CompletionResult]::new('--max-external-actions', '--max-external-actions', [CompletionResultType]::ParameterName, 'Cap on outward actions')
            [CompletionResult]::new('--max-cost-usd', '--max-cost-usd', [CompletionResultType]::ParameterName, 'Cap on spending, in dollars')
            [CompletionResult]::new('--run-id', '--run-id', [CompletionResultType]::ParameterName, 'The run''s id, such as run_nightly [default: a new one]')
            [CompletionResult]::new('--objective', '--objective', [CompletionResultType]::ParameterName, 'What the run is for; shown on its cards and in its digest')
            [CompletionResult]::new('--max-duration', '--max-duration', [CompletionResultType]::ParameterName, 'Cap on its time, from when it is first taken')
            [CompletionResult]::new('--max-duration-seconds', '--max-duration-seconds', [CompletionResultType]::ParameterName, 'The same, in seconds')
            [CompletionResult]::new('--max-attempts', '--max-attempts', [CompletionResultType]::ParameterName, 'Cap on acquisitions, or on the turns of auto [default for auto: 10]')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;acquire' {
            [CompletionResult]::new('--lease', '--lease', [CompletionResultType]::ParameterName, 'How long the lease lasts after each heartbeat [default: 5m]')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;heartbeat' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;run;release' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;exec' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'If somebody has to approve, wait this long for them')
            [CompletionResult]::new('--idempotency-key', '--idempotency-key', [CompletionResultType]::ParameterName, 'Deny it if an earlier action for the same principal had this key')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'What it does, such as git.push, beside what is found in the command')
            [CompletionResult]::new('--asset', '--asset', [CompletionResultType]::ParameterName, 'The path that it acts on [default: this folder]')
            [CompletionResult]::new('--destination', '--destination', [CompletionResultType]::ParameterName, 'Where it sends something, such as github.com/acme/site')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'A value for the policy''s conditions')
            [CompletionResult]::new('--cost-usd', '--cost-usd', [CompletionResultType]::ParameterName, 'What it costs, in dollars')
            [CompletionResult]::new('--trace-id', '--trace-id', [CompletionResultType]::ParameterName, 'An id of your own, to find the decision by')
            [CompletionResult]::new('--task-ref', '--task-ref', [CompletionResultType]::ParameterName, 'The task, such as task_42')
            [CompletionResult]::new('--task-kind', '--task-kind', [CompletionResultType]::ParameterName, 'The kind of task, where the consent allows only some')
            [CompletionResult]::new('--run-ref', '--run-ref', [CompletionResultType]::ParameterName, 'The run, such as run_nightly')
            [CompletionResult]::new('--flow-id', '--flow-id', [CompletionResultType]::ParameterName, 'The flow, such as flow_release')
            [CompletionResult]::new('--flow-version', '--flow-version', [CompletionResultType]::ParameterName, 'The flow''s version, such as 1.4.0')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Show each layer''s answer')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;check' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'What it does, such as git.push, beside what is found in the command')
            [CompletionResult]::new('--asset', '--asset', [CompletionResultType]::ParameterName, 'The path that it acts on [default: this folder]')
            [CompletionResult]::new('--destination', '--destination', [CompletionResultType]::ParameterName, 'Where it sends something, such as github.com/acme/site')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'A value for the policy''s conditions')
            [CompletionResult]::new('--cost-usd', '--cost-usd', [CompletionResultType]::ParameterName, 'What it costs, in dollars')
            [CompletionResult]::new('--trace-id', '--trace-id', [CompletionResultType]::ParameterName, 'An id of your own, to find the decision by')
            [CompletionResult]::new('--task-ref', '--task-ref', [CompletionResultType]::ParameterName, 'The task, such as task_42')
            [CompletionResult]::new('--task-kind', '--task-kind', [CompletionResultType]::ParameterName, 'The kind of task, where the consent allows only some')
            [CompletionResult]::new('--run-ref', '--run-ref', [CompletionResultType]::ParameterName, 'The run, such as run_nightly')
            [CompletionResult]::new('--flow-id', '--flow-id', [CompletionResultType]::ParameterName, 'The flow, such as flow_release')
            [CompletionResult]::new('--flow-version', '--flow-version', [CompletionResultType]::ParameterName, 'The flow''s version, such as 1.4.0')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Show each layer''s answer')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;stop' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why, for whoever resumes')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Halt every tenant in this home')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;resume' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--reset-clock', '--reset-clock', [CompletionResultType]::ParameterName, 'Accept the present time although the log is ahead of it; this ends every grant, token and standing rule')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;grant' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('mint', 'mint', [CompletionResultType]::ParameterValue, 'Give an agent authority for a while, and print its bearer')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List grants')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show a grant and the authority that it carries')
            [CompletionResult]::new('revoke', 'revoke', [CompletionResultType]::ParameterValue, 'End a grant at once; this takes no key')
            break
        }
        'delegation;grant;mint' {
            [CompletionResult]::new('--ttl', '--ttl', [CompletionResultType]::ParameterName, 'Lifetime, such as 15m or 2h; at most 24h [default: 1h]')
            [CompletionResult]::new('--asset', '--asset', [CompletionResultType]::ParameterName, 'A folder that it may change [default: this repository, else this folder]')
            [CompletionResult]::new('--confirm', '--confirm', [CompletionResultType]::ParameterName, 'An elevation''s phrase, in place of typing it; --dry-run prints it')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'If somebody has to approve, wait this long for them')
            [CompletionResult]::new('--consent-id', '--consent-id', [CompletionResultType]::ParameterName, 'The consent to mint under [default: your only active one]')
            [CompletionResult]::new('--actor-agent-id', '--actor-agent-id', [CompletionResultType]::ParameterName, 'The agent, which must be the consent''s')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]')
            [CompletionResult]::new('--ttl-seconds', '--ttl-seconds', [CompletionResultType]::ParameterName, 'Lifetime in seconds, at most 86400 [default: 3600]')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'An action that an elevated grant names, such as git.push')
            [CompletionResult]::new('--destination', '--destination', [CompletionResultType]::ParameterName, 'Where its outward actions may go, such as github.com/acme/*')
            [CompletionResult]::new('--ref', '--ref', [CompletionResultType]::ParameterName, 'Refuse a push to any other branch or ref, such as ''refs/heads/agent/*''')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'A path, action or destination to refuse, whatever else allows it')
            [CompletionResult]::new('--max-actions', '--max-actions', [CompletionResultType]::ParameterName, 'Cap on actions other than reads; 0 is unlimited [default: 1000]')
            [CompletionResult]::new('--max-external-actions', '--max-external-actions', [CompletionResultType]::ParameterName, 'Cap on outward actions')
            [CompletionResult]::new('--max-cost-usd', '--max-cost-usd', [CompletionResultType]::ParameterName, 'Cap on spending, in dollars [default: 0]')
            [CompletionResult]::new('--task-ref', '--task-ref', [CompletionResultType]::ParameterName, 'The task, such as task_42')
            [CompletionResult]::new('--task-kind', '--task-kind', [CompletionResultType]::ParameterName, 'The kind of task, where the consent allows only some')
            [CompletionResult]::new('--run-ref', '--run-ref', [CompletionResultType]::ParameterName, 'The run, such as run_nightly')
            [CompletionResult]::new('--flow-id', '--flow-id', [CompletionResultType]::ParameterName, 'The flow, such as flow_release')
            [CompletionResult]::new('--flow-version', '--flow-version', [CompletionResultType]::ParameterName, 'The flow''s version, such as 1.4.0')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--parent', '--parent', [CompletionResultType]::ParameterName, 'Mint a narrower sub-grant of the presented bearer''s grant; this takes no key')
            [CompletionResult]::new('--no-force', '--no-force', [CompletionResultType]::ParameterName, 'Refuse a push that forces or deletes a ref')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the card and the phrase, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;grant;list' {
            [CompletionResult]::new('--actor-agent-id', '--actor-agent-id', [CompletionResultType]::ParameterName, 'The same as --agent')
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those in this state')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those made at or after this time')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only those made before this time')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;grant;show' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;grant;revoke' {
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;proposal' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('approve', 'approve', [CompletionResultType]::ParameterValue, 'Sign one proposal, or go through all that wait')
            [CompletionResult]::new('reject', 'reject', [CompletionResultType]::ParameterValue, 'Turn a proposal down')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List proposals')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show a proposal''s card')
            break
        }
        'delegation;proposal;approve' {
            [CompletionResult]::new('--confirm', '--confirm', [CompletionResultType]::ParameterName, 'The phrase on its card, in place of typing it')
            [CompletionResult]::new('--for', '--for', [CompletionResultType]::ParameterName, 'How long it lasts [default: 1h with --similar, 30d with --always]')
            [CompletionResult]::new('--max', '--max', [CompletionResultType]::ParameterName, 'How many actions are admitted, this one included')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--similar', '--similar', [CompletionResultType]::ParameterName, 'Also admit more of the same: that grant, action, destination and branch, under that path for a delete, and that program for an unknown command')
            [CompletionResult]::new('--always', '--always', [CompletionResultType]::ParameterName, 'Make a standing rule: this agent may do the same in this asset without asking, in later runs too')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;proposal;reject' {
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why; the agent is told, and the log keeps it')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;proposal;list' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those in this state')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those made at or after this time')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only those made before this time')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Print each proposal as it starts to wait, and ring the bell; with --json, one on each line')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;proposal;show' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;rule' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List standing rules')
            [CompletionResult]::new('revoke', 'revoke', [CompletionResultType]::ParameterValue, 'End a standing rule; this takes no key')
            break
        }
        'delegation;rule;list' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those in this state')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those made at or after this time')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only those made before this time')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;rule;revoke' {
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;project' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('approve', 'approve', [CompletionResultType]::ParameterValue, 'Sign .delegation.toml as it is now, so that `start` uses it for you')
            break
        }
        'delegation;project;approve' {
            [CompletionResult]::new('--asset', '--asset', [CompletionResultType]::ParameterName, 'The folder that `start` is given [default: this repository, else this folder]')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('append', 'append', [CompletionResultType]::ParameterValue, 'Record a step under the bearer''s grant; it spends one action')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List entries')
            [CompletionResult]::new('why', 'why', [CompletionResultType]::ParameterValue, 'Show who did something, under which grant and consent, and who signed them')
            [CompletionResult]::new('evidence', 'evidence', [CompletionResultType]::ParameterValue, 'Print one JSON bundle with a grant''s terms, signatures, decisions, runs and revocation')
            [CompletionResult]::new('export', 'export', [CompletionResultType]::ParameterValue, 'Print the whole log, one entry on each line, exactly as it was hashed')
            [CompletionResult]::new('erase', 'erase', [CompletionResultType]::ParameterValue, 'Erase the commands that are kept for some entries; the log records that, and still verifies')
            [CompletionResult]::new('checkpoint', 'checkpoint', [CompletionResultType]::ParameterValue, 'Print SEQ:HASH of the last entry, to keep somewhere else')
            [CompletionResult]::new('witness', 'witness', [CompletionResultType]::ParameterValue, 'Show the last checkpoint that this machine saw of its server, or forget it')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Check every link, signature and signer, and the state against the log')
            [CompletionResult]::new('report', 'report', [CompletionResultType]::ParameterValue, 'Verify the log, and write one page to look at: who delegated to whom, and what each grant did')
            break
        }
        'delegation;audit;append' {
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'What kind of step it was')
            [CompletionResult]::new('--evidence-refs', '--evidence-refs', [CompletionResultType]::ParameterName, 'Pointers to its evidence, such as commit:9fceb02; at most 32')
            [CompletionResult]::new('--grant-id', '--grant-id', [CompletionResultType]::ParameterName, 'Refuse unless the bearer is this grant''s')
            [CompletionResult]::new('--actor-agent-id', '--actor-agent-id', [CompletionResultType]::ParameterName, 'Refuse unless the grant is this agent''s')
            [CompletionResult]::new('--execution-location', '--execution-location', [CompletionResultType]::ParameterName, 'Where it ran')
            [CompletionResult]::new('--step-id', '--step-id', [CompletionResultType]::ParameterName, 'The flow''s step, such as flow_release#2')
            [CompletionResult]::new('--task-ref', '--task-ref', [CompletionResultType]::ParameterName, 'The task, such as task_42')
            [CompletionResult]::new('--task-kind', '--task-kind', [CompletionResultType]::ParameterName, 'The kind of task, where the consent allows only some')
            [CompletionResult]::new('--run-ref', '--run-ref', [CompletionResultType]::ParameterName, 'The run, such as run_nightly')
            [CompletionResult]::new('--flow-id', '--flow-id', [CompletionResultType]::ParameterName, 'The flow, such as flow_release')
            [CompletionResult]::new('--flow-version', '--flow-version', [CompletionResultType]::ParameterName, 'The flow''s version, such as 1.4.0')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit;list' {
            [CompletionResult]::new('--grant-id', '--grant-id', [CompletionResultType]::ParameterName, 'Only entries about this grant')
            [CompletionResult]::new('--run-ref', '--run-ref', [CompletionResultType]::ParameterName, 'Only entries about this run')
            [CompletionResult]::new('--task-ref', '--task-ref', [CompletionResultType]::ParameterName, 'Only entries about this task')
            [CompletionResult]::new('--principal-ref', '--principal-ref', [CompletionResultType]::ParameterName, 'The same as --principal')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'Only this action, such as git.push, or this kind of step, such as advance_step')
            [CompletionResult]::new('--destination', '--destination', [CompletionResultType]::ParameterName, 'Only actions toward this destination')
            [CompletionResult]::new('--decision', '--decision', [CompletionResultType]::ParameterName, 'Only actions with this answer')
            [CompletionResult]::new('--grep', '--grep', [CompletionResultType]::ParameterName, 'Only actions whose command contains this plain text, in any case, and entries that name this id')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those made at or after this time')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only those made before this time')
            [CompletionResult]::new('--after', '--after', [CompletionResultType]::ParameterName, 'Read forward from this entry, rather than back from the end')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--follow', '--follow', [CompletionResultType]::ParameterName, 'Go on printing entries as they are written; with --json, one on each line')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit;why' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit;evidence' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit;export' {
            [CompletionResult]::new('--after', '--after', [CompletionResultType]::ParameterName, 'Begin after this entry; with SEQ:HASH, refuse a log in which it has changed')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--texts', '--texts', [CompletionResultType]::ParameterName, 'Add a line for each command, name and reason that is kept, after the entries')
            [CompletionResult]::new('--follow', '--follow', [CompletionResultType]::ParameterName, 'Go on printing entries as they are written, through a server''s restarts')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit;erase' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit;checkpoint' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit;witness' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--forget', '--forget', [CompletionResultType]::ParameterName, 'Forget it, and so accept the server''s log as it is now; for use after a restore')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit;verify' {
            [CompletionResult]::new('--checkpoint', '--checkpoint', [CompletionResultType]::ParameterName, 'A checkpoint that was kept elsewhere; without one, a cut tail or a full rewrite passes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Verify an export instead; this needs no ledger')
            [CompletionResult]::new('--trust', '--trust', [CompletionResultType]::ParameterName, 'Require the first admin to have signed with this public key')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;audit;report' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The page to write; one that is there is replaced only if its name ends in .html')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The page to write; one that is there is replaced only if its name ends in .html')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Show only what held or happened at or after this time or date; the whole log is still verified')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Show only what held or happened before this time or date')
            [CompletionResult]::new('--checkpoint', '--checkpoint', [CompletionResultType]::ParameterName, 'A checkpoint that was kept elsewhere; without one, a cut tail or a full rewrite passes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Verify an export instead; this needs no ledger')
            [CompletionResult]::new('--trust', '--trust', [CompletionResultType]::ParameterName, 'Require the first admin to have signed with this public key')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;policy' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('apply', 'apply', [CompletionResultType]::ParameterValue, 'Show what a policy file changes, and propose it')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print the effective policy, as TOML that can be applied')
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Check a policy file; this needs no ledger')
            [CompletionResult]::new('test', 'test', [CompletionResultType]::ParameterValue, 'Hold a policy file to a table of expected decisions; this needs no ledger')
            [CompletionResult]::new('delete', 'delete', [CompletionResultType]::ParameterValue, 'Delete a policy; you sign')
            break
        }
        'delegation;policy;apply' {
            [CompletionResult]::new('--starter', '--starter', [CompletionResultType]::ParameterName, 'A built-in policy, in place of a file')
            [CompletionResult]::new('--member', '--member', [CompletionResultType]::ParameterName, 'A principal''s name or ref, or `me`, for the policy that narrows the org''s [default: the org''s]')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--approve', '--approve', [CompletionResultType]::ParameterName, 'Sign it with your key at once')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;policy;show' {
            [CompletionResult]::new('--member', '--member', [CompletionResultType]::ParameterName, 'A principal''s name or ref, or `me`, for the policy that narrows the org''s [default: the org''s]')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;policy;check' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;policy;test' {
            [CompletionResult]::new('--member-policy', '--member-policy', [CompletionResultType]::ParameterName, 'A member''s policy, which narrows it')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;policy;delete' {
            [CompletionResult]::new('--member', '--member', [CompletionResultType]::ParameterName, 'A principal''s name or ref, or `me`, for the policy that narrows the org''s [default: the org''s]')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--approve', '--approve', [CompletionResultType]::ParameterName, 'Deleting always signs, so this changes nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;action' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('begin', 'begin', [CompletionResultType]::ParameterValue, 'Decide, and if it is allowed commit the intent; finish it afterwards')
            [CompletionResult]::new('finish', 'finish', [CompletionResultType]::ParameterValue, 'Record how an action ended')
            break
        }
        'delegation;action;begin' {
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'If somebody has to approve, wait this long for them')
            [CompletionResult]::new('--idempotency-key', '--idempotency-key', [CompletionResultType]::ParameterName, 'Deny it if an earlier action for the same principal had this key')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'What it does, such as git.push, beside what is found in the command')
            [CompletionResult]::new('--asset', '--asset', [CompletionResultType]::ParameterName, 'The path that it acts on [default: this folder]')
            [CompletionResult]::new('--destination', '--destination', [CompletionResultType]::ParameterName, 'Where it sends something, such as github.com/acme/site')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'A value for the policy''s conditions')
            [CompletionResult]::new('--cost-usd', '--cost-usd', [CompletionResultType]::ParameterName, 'What it costs, in dollars')
            [CompletionResult]::new('--trace-id', '--trace-id', [CompletionResultType]::ParameterName, 'An id of your own, to find the decision by')
            [CompletionResult]::new('--task-ref', '--task-ref', [CompletionResultType]::ParameterName, 'The task, such as task_42')
            [CompletionResult]::new('--task-kind', '--task-kind', [CompletionResultType]::ParameterName, 'The kind of task, where the consent allows only some')
            [CompletionResult]::new('--run-ref', '--run-ref', [CompletionResultType]::ParameterName, 'The run, such as run_nightly')
            [CompletionResult]::new('--flow-id', '--flow-id', [CompletionResultType]::ParameterName, 'The flow, such as flow_release')
            [CompletionResult]::new('--flow-version', '--flow-version', [CompletionResultType]::ParameterName, 'The flow''s version, such as 1.4.0')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Show each layer''s answer')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;action;finish' {
            [CompletionResult]::new('--outcome', '--outcome', [CompletionResultType]::ParameterName, 'How it ended: succeeded, failed or unknown')
            [CompletionResult]::new('--exit-status', '--exit-status', [CompletionResultType]::ParameterName, 'The command''s exit status')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;agent' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('identity', 'identity', [CompletionResultType]::ParameterValue, 'Who an agent is, and who owns it')
            break
        }
        'delegation;agent;identity' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('register', 'register', [CompletionResultType]::ParameterValue, 'Propose a new agent')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List agents')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show an agent')
            [CompletionResult]::new('update', 'update', [CompletionResultType]::ParameterValue, 'Propose a new label, ceiling or owner, or the end of a suspension')
            [CompletionResult]::new('suspend', 'suspend', [CompletionResultType]::ParameterValue, 'Refuse everything that an agent tries, until it is made active again')
            [CompletionResult]::new('revoke', 'revoke', [CompletionResultType]::ParameterValue, 'End an agent, with its consents and grants, for good')
            break
        }
        'delegation;agent;identity;register' {
            [CompletionResult]::new('--kind', '--kind', [CompletionResultType]::ParameterName, 'user_owned acts for you alone; org_owned belongs to a workspace; delegate is yours, and others may consent to it')
            [CompletionResult]::new('--agent-id', '--agent-id', [CompletionResultType]::ParameterName, 'Its id, such as agent_coder_01 [default: a new one]')
            [CompletionResult]::new('--scope-ceiling', '--scope-ceiling', [CompletionResultType]::ParameterName, 'The widest scope of a consent to it [default: personal]')
            [CompletionResult]::new('--workspace-id', '--workspace-id', [CompletionResultType]::ParameterName, 'The one workspace that it works in; required for org_owned')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'A name to show')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--approve', '--approve', [CompletionResultType]::ParameterName, 'Sign it with your key at once')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;agent;identity;list' {
            [CompletionResult]::new('--kind', '--kind', [CompletionResultType]::ParameterName, 'Only those of this kind')
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those in this state')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those made at or after this time')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only those made before this time')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;agent;identity;show' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;agent;identity;update' {
            [CompletionResult]::new('--scope-ceiling', '--scope-ceiling', [CompletionResultType]::ParameterName, 'The widest scope of a consent to it')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'A name to show')
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, '`active` lifts a suspension')
            [CompletionResult]::new('--owner', '--owner', [CompletionResultType]::ParameterName, 'Hand it over to this person, by name or ref; the old owner''s consents to it end')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--approve', '--approve', [CompletionResultType]::ParameterName, 'Sign it with your key at once')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;agent;identity;suspend' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;agent;identity;revoke' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;consent' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('propose', 'propose', [CompletionResultType]::ParameterValue, 'Propose that an agent may be given grants to act for you')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List consents')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show a consent')
            [CompletionResult]::new('revoke', 'revoke', [CompletionResultType]::ParameterValue, 'End a consent and every grant under it')
            break
        }
        'delegation;consent;propose' {
            [CompletionResult]::new('--delegate-agent-id', '--delegate-agent-id', [CompletionResultType]::ParameterName, 'The agent that may act for you')
            [CompletionResult]::new('--consent-id', '--consent-id', [CompletionResultType]::ParameterName, 'Its id, such as dcons_daily_work [default: a new one]')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'How far it reaches [default: personal]')
            [CompletionResult]::new('--workspace-id', '--workspace-id', [CompletionResultType]::ParameterName, 'Required for project and org scope')
            [CompletionResult]::new('--expires-at', '--expires-at', [CompletionResultType]::ParameterName, 'When it ends: an RFC 3339 time, or the start of a date in UTC [default: never]')
            [CompletionResult]::new('--allowed-flow-ids', '--allowed-flow-ids', [CompletionResultType]::ParameterName, 'Allow only these flows')
            [CompletionResult]::new('--allowed-task-ids', '--allowed-task-ids', [CompletionResultType]::ParameterName, 'Allow only these tasks')
            [CompletionResult]::new('--allowed-task-kinds', '--allowed-task-kinds', [CompletionResultType]::ParameterName, 'Allow only these kinds of task')
            [CompletionResult]::new('--approver', '--approver', [CompletionResultType]::ParameterName, 'A principal who approves its elevations and actions in your place, by name or ref')
            [CompletionResult]::new('--allow-host', '--allow-host', [CompletionResultType]::ParameterName, 'A host that it may reach without asking, such as *.example.com; localhost:PORT is that port of this machine')
            [CompletionResult]::new('--publish', '--publish', [CompletionResultType]::ParameterName, 'A port of the box to show on this machine''s loopback')
            [CompletionResult]::new('--read', '--read', [CompletionResultType]::ParameterName, 'A file or folder that it may read')
            [CompletionResult]::new('--write', '--write', [CompletionResultType]::ParameterName, 'A file or folder that it may change, though that cannot be undone')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A variable to pass on')
            [CompletionResult]::new('--lend', '--lend', [CompletionResultType]::ParameterName, 'A tool that it may use with your login, without holding that: gh, glab, aws, kubectl, npm, cargo, or one in tools.toml')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--approve', '--approve', [CompletionResultType]::ParameterName, 'Sign it with your key at once')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;consent;list' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those in this state')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those made at or after this time')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only those made before this time')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;consent;show' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;consent;revoke' {
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Propose enrolling a person''s public key')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List principals')
            [CompletionResult]::new('whoami', 'whoami', [CompletionResultType]::ParameterValue, 'Show the principal that your key or token stands for')
            [CompletionResult]::new('rename', 'rename', [CompletionResultType]::ParameterValue, 'Give yourself a name to show, or as an admin somebody else; you sign')
            [CompletionResult]::new('remove', 'remove', [CompletionResultType]::ParameterValue, 'Remove a principal, ending their consents, grants and tokens; an admin signs')
            [CompletionResult]::new('key', 'key', [CompletionResultType]::ParameterValue, 'Give one person several keys, or replace a lost one')
            [CompletionResult]::new('token', 'token', [CompletionResultType]::ParameterValue, 'Make a token, with which a script lists, proposes and revokes as you')
            [CompletionResult]::new('tokens', 'tokens', [CompletionResultType]::ParameterValue, 'List tokens')
            [CompletionResult]::new('token-revoke', 'token-revoke', [CompletionResultType]::ParameterValue, 'Revoke a token, and the grants that it minted')
            break
        }
        'delegation;principal;add' {
            [CompletionResult]::new('--public-key', '--public-key', [CompletionResultType]::ParameterName, 'Their OpenSSH public key')
            [CompletionResult]::new('--role', '--role', [CompletionResultType]::ParameterName, 'An admin also approves principals, org-owned agents and the org''s policy; an auditor reads everything and changes nothing [default: member]')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'How far their consents may reach [default: personal, or org for an admin]')
            [CompletionResult]::new('--workspace-id', '--workspace-id', [CompletionResultType]::ParameterName, 'The one workspace that they work in')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'A name to show')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--approve', '--approve', [CompletionResultType]::ParameterName, 'Sign it with your key at once')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;list' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those in this state; somebody who was removed is `revoked`')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those made at or after this time')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only those made before this time')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;whoami' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;rename' {
            [CompletionResult]::new('--principal-ref', '--principal-ref', [CompletionResultType]::ParameterName, 'Whom to rename, by name or ref [default: you]')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;remove' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--approve', '--approve', [CompletionResultType]::ParameterName, 'Removing always signs, so this changes nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;key' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Propose another key for yourself, or as an admin for somebody who lost theirs')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List a principal''s keys and passkeys')
            [CompletionResult]::new('remove', 'remove', [CompletionResultType]::ParameterValue, 'Remove a key or passkey, ending the tokens that it signed for; you sign')
            break
        }
        'delegation;principal;key;add' {
            [CompletionResult]::new('--public-key', '--public-key', [CompletionResultType]::ParameterName, 'The new OpenSSH public key')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Whose key it is, by name or ref [default: yours]')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'A name for the key [default: its comment]')
            [CompletionResult]::new('--replace', '--replace', [CompletionResultType]::ParameterName, 'Remove this key of theirs in the same step [default: their only SSH key]')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--approve', '--approve', [CompletionResultType]::ParameterName, 'Sign it with your key at once')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;key;list' {
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Whose keys, by name or ref [default: yours]')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;key;remove' {
            [CompletionResult]::new('--public-key', '--public-key', [CompletionResultType]::ParameterName, 'Its OpenSSH public key, in place of its id')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Whose key it is, by name or ref [default: yours]')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--approve', '--approve', [CompletionResultType]::ParameterName, 'Removing always signs, so this changes nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;token' {
            [CompletionResult]::new('--ttl', '--ttl', [CompletionResultType]::ParameterName, 'Its lifetime, at most 365d')
            [CompletionResult]::new('--mint', '--mint', [CompletionResultType]::ParameterName, 'Let it mint this consent''s unelevated grants, which end with it')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;tokens' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those in this state')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those made at or after this time')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only those made before this time')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show the newest N, at most 10000 [default: 100]')
            [CompletionResult]::new('--cursor', '--cursor', [CompletionResultType]::ParameterName, 'Go on to older ones, from a list''s next_cursor')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;principal;token-revoke' {
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only this agent''s')
            [CompletionResult]::new('--principal', '--principal', [CompletionResultType]::ParameterName, 'Only this principal''s, by name or ref')
            [CompletionResult]::new('--workspace', '--workspace', [CompletionResultType]::ParameterName, 'Only this workspace''s')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;hook' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the hook to a harness''s settings, keeping all else there')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Take the hook out again')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Judge one tool call; the harness runs this, with the call on stdin')
            break
        }
        'delegation;hook;install' {
            [CompletionResult]::new('--bearer-file', '--bearer-file', [CompletionResultType]::ParameterName, 'A file that holds a bearer, for an editor that you start yourself')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'For every project of yours, and not only this one')
            [CompletionResult]::new('--shared', '--shared', [CompletionResultType]::ParameterName, 'In the project''s committed settings, for everybody who works on it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;hook;uninstall' {
            [CompletionResult]::new('--bearer-file', '--bearer-file', [CompletionResultType]::ParameterName, 'A file that holds a bearer, for an editor that you start yourself')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'For every project of yours, and not only this one')
            [CompletionResult]::new('--shared', '--shared', [CompletionResultType]::ParameterName, 'In the project''s committed settings, for everybody who works on it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;hook;run' {
            [CompletionResult]::new('--bearer-file', '--bearer-file', [CompletionResultType]::ParameterName, 'Where to read the bearer when the environment has none')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--of-run', '--of-run', [CompletionResultType]::ParameterName, 'This is the hook that `start` handed to the harness, to which an installed one defers')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;classify' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--cwd', '--cwd', [CompletionResultType]::ParameterName, 'The folder that it would run in [default: this one]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Read one {"command", "cwd"} from each line of stdin, and print one result for each')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;doctor' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;serve' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--listen', '--listen', [CompletionResultType]::ParameterName, '127.0.0.1:PORT or unix:PATH')
            [CompletionResult]::new('--log-format', '--log-format', [CompletionResultType]::ParameterName, 'The form of the server''s own log, on stderr')
            [CompletionResult]::new('--log-level', '--log-level', [CompletionResultType]::ParameterName, 'What to log; debug adds each request [default: info, or warn with -q]')
            [CompletionResult]::new('--public-url', '--public-url', [CompletionResultType]::ParameterName, 'The address at which people reach this server')
            [CompletionResult]::new('--webhook-format', '--webhook-format', [CompletionResultType]::ParameterName, 'The form of what is posted to DELEGATION_WEBHOOK_URL [default: standard]')
            [CompletionResult]::new('--checkpoint-every', '--checkpoint-every', [CompletionResultType]::ParameterName, 'How often to publish a checkpoint [default: 1h]')
            [CompletionResult]::new('--checkpoint-file', '--checkpoint-file', [CompletionResultType]::ParameterName, 'Append each checkpoint to this file')
            [CompletionResult]::new('--checkpoint-command', '--checkpoint-command', [CompletionResultType]::ParameterName, 'Run this shell command with each checkpoint on its stdin')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--checkpoint-webhook', '--checkpoint-webhook', [CompletionResultType]::ParameterName, 'Post each checkpoint to the webhook')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;mcp' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('wrap', 'wrap', [CompletionResultType]::ParameterValue, 'Run another MCP server, and pass on only the tool calls that the bearer''s authority allows')
            break
        }
        'delegation;mcp;wrap' {
            [CompletionResult]::new('--name', '--name', [CompletionResultType]::ParameterName, 'The server''s name; a call of its tool is the action mcp.NAME.TOOL')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'If somebody has to approve a call, wait this long for them')
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;backup' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;restore' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--checkpoint', '--checkpoint', [CompletionResultType]::ParameterName, 'A checkpoint that the copy must hold; without one, a cut tail or a full rewrite passes')
            [CompletionResult]::new('--trust', '--trust', [CompletionResultType]::ParameterName, 'Require the first admin to be this public key')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--incomplete', '--incomplete', [CompletionResultType]::ParameterName, 'Take a copy whose -wal file is lost, without the entries that were in it')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;completions' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;monitor' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;standby' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;git-remote' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;detached' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;lent' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'delegation;man' {
            [CompletionResult]::new('--tenant', '--tenant', [CompletionResultType]::ParameterName, 'The ledger to use [default: DELEGATION_TENANT, else `default`]')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON document, on failure too')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print only the new id or secret')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
