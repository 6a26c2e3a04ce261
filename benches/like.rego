# What `check` decides for one edit under one bounded grant, less the log.
package delegation

grants := {"bench": {"level": "bounded", "asset": "/site", "exclusions": ["**/.ssh/**"], "revoked": false}}

systems := {"fs": {"allow": {"read", "write", "delete"}, "deny": set()}, "git": {"allow": {"push"}, "deny": set()}}

classes := {"fs.read": "read", "fs.write": "local", "fs.delete": "destructive", "git.push": "outward"}

unasked := {"attended": {"read"}, "bounded": {"read", "local"}}

# The approval rules that bind the request. With no `data.team` there are none.
binding contains number if {
	some number, rule in data.team.approvals
	input.action in rule.actions
	some pattern in rule.destinations
	glob.match(pattern, ["/"], input.destination)
	count(data.team.groups[rule.by]) >= rule.quorum
}

default decision := "deny"

decision := "propose" if {
	count(binding) > 0
} else := "allow" if {
	grant := grants[input.bearer]
	not grant.revoked
	time.now_ns() < time.parse_rfc3339_ns("2100-01-01T00:00:00Z")
	every pattern in grant.exclusions { not glob.match(pattern, ["/"], input.asset) }
	[system, action] := split(input.action, ".")
	action in systems[system].allow
	not action in systems[system].deny
	startswith(input.asset, concat("", [grant.asset, "/"]))
	classes[input.action] in unasked[grant.level]
}
