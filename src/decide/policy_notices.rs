//! What the writer of a policy should hear about it: the parts that will not do what they seem to.

use super::{policy::Policies, quorum};
use crate::model::{ADMIN_ACTION, BareAction, Blast, Policy, Rules, covers, is_listed, text};

impl Policies {
    /// The notices about the member's policy, or about the org's if there is none.
    pub fn notices(&self) -> Vec<String> {
        let Some(policy) = self.member.as_ref().or(self.org.as_ref()) else {
            return Vec::new();
        };
        let mut notices = quorum::notices(policy);
        for what in self.clamped() {
            notices.push(format!("clamped to the org policy: {what}"));
        }
        for (system, rules) in &policy.systems {
            notices.extend(self.undeclared_actions(system, rules));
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

    /// A notice for each name that is neither built in nor declared, which is often a typing mistake.
    fn undeclared_actions(&self, system: &str, rules: &Rules) -> Vec<String> {
        let known = self.known_actions(system);
        let mut notices = Vec::new();
        for entry in rules.entries() {
            if entry.contains('*') || is_listed(&known, entry) {
                continue;
            }
            let mut notice =
                format!("{system}.{entry} is not declared, so it counts as outward and high");
            if let Some(near) = text::nearest(entry, known.iter().map(|name| &**name)) {
                notice += &format!("; did you mean \"{near}\"?");
            }
            notices.push(notice);
        }
        notices
    }

    /// Why an entry of an allow list could never let an action through.
    fn why_never_allowed(&self, system: &str, rules: &Rules, entry: &BareAction) -> Option<String> {
        let action = format!("{system}.{entry}");
        if is_listed(&rules.deny, entry) {
            return Some("it is on the deny list too".into());
        }
        if is_listed(&rules.propose, entry) {
            return Some("it is on the propose list too".into());
        }
        for exclusion in self.both().flat_map(|policy| &policy.exclude) {
            if covers(&exclusion.to_lowercase(), &action.to_lowercase()) {
                return Some(format!("`{exclusion}` excludes it"));
            }
        }
        if action == ADMIN_ACTION {
            return Some("nothing allows that action".into());
        }
        let mildest = self.mildest_blast_radius(system, entry);
        let ceiling = rules.max_blast_radius;
        if mildest > ceiling {
            return Some(format!(
                "its blast radius is {mildest}, above the ceiling of {ceiling}"
            ));
        }
        if mildest == Blast::High && !self.covers_an_autonomous_action(system, entry) {
            return Some(
                "its blast radius is high, so it asks unless the org's `autonomous` names it"
                    .into(),
            );
        }
        None
    }

    /// A pattern stands for the known actions under it, and for any other, which counts as high.
    fn mildest_blast_radius(&self, system: &str, entry: &BareAction) -> Blast {
        let radius_of = |name: &str| self.rating(&format!("{system}.{name}")).blast_radius;
        let mut mildest = radius_of(entry);
        for name in self.known_actions(system) {
            if covers(entry, &name) {
                mildest = mildest.min(radius_of(&name));
            }
        }
        mildest
    }

    fn covers_an_autonomous_action(&self, system: &str, entry: &BareAction) -> bool {
        let org_rules = self.org.as_ref().and_then(|org| org.systems.get(system));
        org_rules.is_some_and(|rules| rules.autonomous.iter().any(|name| covers(entry, name)))
    }

    /// Where the member's policy asks for more than the org's gives.
    fn clamped(&self) -> Vec<String> {
        let Some(member) = &self.member else {
            return Vec::new();
        };
        let mut clamped = self.clamped_settings(member);
        for (system, member_rules) in &member.systems {
            match self.org.as_ref().and_then(|org| org.systems.get(system)) {
                Some(org_rules) => clamped.extend(clamped_rules(system, org_rules, member_rules)),
                None => clamped.push(format!("systems.{system}, which the org does not have")),
            }
        }
        clamped
    }

    fn clamped_settings(&self, member: &Policy) -> Vec<String> {
        let in_force = self.limits();
        let wanted = &member.limits;
        let mut clamped = Vec::new();
        if !member.actions.is_empty() {
            clamped.push("actions".into());
        }
        if !member.commands.is_empty() {
            clamped.push("commands".into());
        }
        if !member.scratch.is_empty() {
            clamped.push("scratch".into());
        }
        if wanted
            .keep_commands
            .is_some_and(|own| own != in_force.keep_commands.unwrap_or_default())
        {
            clamped.push("limits.keep_commands".into());
        }
        if wanted.default_ttl > in_force.default_ttl {
            clamped.push("limits.default_ttl".into());
        }
        if wanted.max_ttl > in_force.max_ttl {
            clamped.push("limits.max_ttl".into());
        }
        if wanted.max_actions > in_force.max_actions {
            clamped.push("limits.max_actions".into());
        }
        if wanted.max_level > in_force.max_level {
            clamped.push("limits.max_level".into());
        }
        if wanted.max_cost_usd_per_day > in_force.max_cost_usd_per_day {
            clamped.push("limits.max_cost_usd_per_day".into());
        }
        clamped
    }
}

fn clamped_rules(system: &str, org: &Rules, member: &Rules) -> Vec<String> {
    let mut clamped = Vec::new();
    if member.max_blast_radius > org.max_blast_radius {
        let ceiling = org.max_blast_radius;
        clamped.push(format!("systems.{system}.max_blast_radius stays {ceiling}"));
    }
    let org_holds_back = [&org.propose[..], &org.deny].concat();
    let member_holds_back = [&member.propose[..], &member.deny].concat();
    for entry in &member.allow {
        if !is_listed(&org.allow, entry)
            || reaches_stricter_list(entry, &org_holds_back, &member_holds_back)
        {
            clamped.push(format!("systems.{system}.allow \"{entry}\""));
        }
    }
    for entry in &member.propose {
        if !is_listed(&org.allowed_or_proposed(), entry)
            || reaches_stricter_list(entry, &org.deny, &member.deny)
        {
            clamped.push(format!("systems.{system}.propose \"{entry}\""));
        }
    }
    for entry in &member.autonomous {
        if !org.autonomous.contains(entry) {
            clamped.push(format!("systems.{system}.autonomous \"{entry}\""));
        }
    }
    clamped
}

/// Whether the org treats some of a member's entry more strictly than the member does.
fn reaches_stricter_list(
    entry: &BareAction,
    org_stricter: &[BareAction],
    member_stricter: &[BareAction],
) -> bool {
    org_stricter.iter().any(|stricter| {
        let all_of_it = covers(stricter, entry);
        let part_of_it = covers(entry, stricter) && !is_listed(member_stricter, stricter);
        all_of_it || part_of_it
    })
}
