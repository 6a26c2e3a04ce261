//! The org's policy and a member's, written out as one. Decisions do not use this: they ask each policy.

use super::policy::Policies;
use crate::model::{ADMIN_ACTION, BUILTINS, BareAction, Blast, Policy, Rules, covers, text};
use std::collections::BTreeSet;

impl Policies {
    pub fn effective(&self) -> Policy {
        let mut policy = self.org.as_deref().cloned().unwrap_or_default();
        let Some(member) = &self.member else {
            return policy;
        };
        policy.limits = self.limits();
        policy.exclude.extend(member.exclude.iter().cloned());
        for (system, rules) in &mut policy.systems {
            let Some(own) = member.systems.get(system) else {
                continue;
            };
            let known = self.known(system);
            // Where neither of two patterns covers the other, their overlap is spelled out in known actions.
            let shared = |one: &[BareAction], other: &[BareAction]| -> BTreeSet<BareAction> {
                let candidates = one
                    .iter()
                    .chain(other)
                    .chain(&known)
                    .filter(|name| on(one, name) && on(other, name));
                let (written, spelled): (Vec<_>, Vec<_>) = candidates
                    .cloned()
                    .partition(|name| one.contains(name) || other.contains(name));
                spelled
                    .into_iter()
                    .filter(|name| !on(&written, name))
                    .chain(written.clone())
                    .collect()
            };
            let proposed =
                &shared(&rules.propose, &listed(own)) | &shared(&listed(rules), &own.propose);
            rules.allow = shared(&rules.allow, &own.allow).into_iter().collect();
            rules.propose = proposed.into_iter().collect();
            rules.deny = rules
                .deny
                .iter()
                .chain(&own.deny)
                .cloned()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect();
            rules.max_blast_radius = rules.max_blast_radius.min(own.max_blast_radius);
            rules.conditions.extend(own.conditions.iter().cloned());
        }
        policy
    }

    /// A system's built-in and declared actions.
    pub(super) fn known(&self, system: &str) -> Vec<BareAction> {
        let declared = self
            .org
            .iter()
            .flat_map(|org| org.actions.keys())
            .map(|id| &**id);
        let ids = BUILTINS.iter().map(|builtin| builtin.id).chain(declared);
        ids.filter_map(|id| id.strip_prefix(system)?.strip_prefix('.')?.parse().ok())
            .collect()
    }

    /// What the writer of the member's policy, or else of the org's, should hear about it.
    pub fn notices(&self) -> Vec<String> {
        let Some(policy) = self.both().last() else {
            return Vec::new();
        };
        let mut notices: Vec<_> = self
            .clamps()
            .into_iter()
            .map(|what| format!("clamped to the org policy: {what}"))
            .collect();
        for (system, rules) in &policy.systems {
            let known = self.known(system);
            for entry in rules
                .entries()
                .filter(|entry| !entry.contains('*') && !on(&known, entry))
            {
                let near = text::nearest(entry, known.iter().map(|name| &**name));
                let near = near
                    .map(|name| format!("; did you mean \"{name}\"?"))
                    .unwrap_or_default();
                notices.push(format!(
                    "{system}.{entry} is not declared, so it counts as outward and high{near}"
                ));
            }
            for entry in &rules.allow {
                if let Some(why) = self.why_never_allowed(system, rules, entry) {
                    notices.push(format!(
                        "systems.{system}.allow \"{entry}\" can never apply: {why}"
                    ));
                }
            }
        }
        notices
    }

    /// Why an entry of an allow list could never let an action through.
    fn why_never_allowed(&self, system: &str, rules: &Rules, entry: &BareAction) -> Option<String> {
        let action = format!("{system}.{entry}");
        let mut exclusions = self.both().flat_map(|policy| &policy.exclude);
        if on(&rules.deny, entry) {
            return Some("it is on the deny list too".into());
        }
        if on(&rules.propose, entry) {
            return Some("it is on the propose list too".into());
        }
        if let Some(exclusion) =
            exclusions.find(|exclusion| covers(&exclusion.to_lowercase(), &action.to_lowercase()))
        {
            return Some(format!("`{exclusion}` excludes it"));
        }
        if action == ADMIN_ACTION {
            return Some("nothing allows that action".into());
        }
        // A pattern stands for the known actions under it, and for any other, which counts as high.
        let known = self.known(system);
        let covered = known
            .iter()
            .filter(|name| covers(entry, name))
            .chain([entry]);
        let mildest = covered
            .map(|name| self.rating(&format!("{system}.{name}")).blast_radius)
            .min()?;
        let org_rules = self.org.as_ref().and_then(|org| org.systems.get(system));
        let opted_in =
            org_rules.is_some_and(|org| org.autonomous.iter().any(|name| covers(entry, name)));
        if mildest > rules.max_blast_radius {
            Some(format!(
                "its blast radius is {mildest}, above the ceiling of {}",
                rules.max_blast_radius
            ))
        } else if mildest == Blast::High && !opted_in {
            Some(
                "its blast radius is high, so it asks unless the org's `autonomous` names it"
                    .into(),
            )
        } else {
            None
        }
    }

    /// Where the member's policy asks for more than the org's gives.
    fn clamps(&self) -> Vec<String> {
        let Some(member) = &self.member else {
            return Vec::new();
        };
        let (org, limits) = (self.org.clone().unwrap_or_default(), self.limits());
        let raised = [
            ("actions", !member.actions.is_empty()),
            ("commands", !member.commands.is_empty()),
            ("scratch", !member.scratch.is_empty()),
            (
                "limits.keep_commands",
                member
                    .limits
                    .keep_commands
                    .is_some_and(|own| own != limits.keep_commands.unwrap_or_default()),
            ),
            (
                "limits.default_ttl",
                member.limits.default_ttl > limits.default_ttl,
            ),
            ("limits.max_ttl", member.limits.max_ttl > limits.max_ttl),
            (
                "limits.max_actions",
                member.limits.max_actions > limits.max_actions,
            ),
        ];
        let mut clamps: Vec<String> = raised
            .into_iter()
            .filter(|(_, is)| *is)
            .map(|(name, _)| name.into())
            .collect();
        for (system, own) in &member.systems {
            let Some(rules) = org.systems.get(system) else {
                clamps.push(format!("systems.{system}, which the org does not have"));
                continue;
            };
            if own.max_blast_radius > rules.max_blast_radius {
                clamps.push(format!(
                    "systems.{system}.max_blast_radius stays {}",
                    rules.max_blast_radius
                ));
            }
            let stricter = [&rules.propose[..], &rules.deny].concat();
            let wider = |name: &BareAction,
                         given: &[BareAction],
                         held: &[BareAction],
                         own_held: &[BareAction]| {
                let reached = |held: &BareAction| {
                    covers(held, name) || (covers(name, held) && !on(own_held, held))
                };
                !on(given, name) || held.iter().any(reached)
            };
            let own_stricter = [&own.propose[..], &own.deny].concat();
            let allow = own
                .allow
                .iter()
                .filter(|name| wider(name, &rules.allow, &stricter, &own_stricter));
            let propose = own
                .propose
                .iter()
                .filter(|name| wider(name, &listed(rules), &rules.deny, &own.deny));
            let autonomous = own
                .autonomous
                .iter()
                .filter(|name| !rules.autonomous.contains(name));
            clamps.extend(allow.map(|name| format!("systems.{system}.allow \"{name}\"")));
            clamps.extend(propose.map(|name| format!("systems.{system}.propose \"{name}\"")));
            clamps.extend(autonomous.map(|name| format!("systems.{system}.autonomous \"{name}\"")));
        }
        clamps
    }
}

fn on(list: &[BareAction], name: &str) -> bool {
    list.iter().any(|pattern| covers(pattern, name))
}

fn listed(rules: &Rules) -> Vec<BareAction> {
    [&rules.allow[..], &rules.propose].concat()
}
