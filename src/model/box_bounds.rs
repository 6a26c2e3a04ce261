//! Whether one box has anything that another lacks.

use super::{AbsolutePath, Confinement, HARNESS_HOSTS, HostPattern, REGISTRIES};

impl HostPattern {
    /// Whether it is one of the hosts that a box may have by default.
    pub fn is_built_in(&self) -> bool {
        let is_of_a_harness = HARNESS_HOSTS
            .iter()
            .any(|(_, hosts)| hosts.contains(&&**self));
        is_of_a_harness || REGISTRIES.contains(&&**self)
    }
}

impl Confinement {
    /// Whether it lists every host and port that a pattern stands for.
    pub fn lists_all_of(&self, wanted: &HostPattern) -> bool {
        // As a name, `*.a.example.com` is matched by just the patterns that match every host under it.
        match wanted.port() {
            Some(port) => self.lists(wanted.host(), port),
            None => self
                .hosts
                .iter()
                .any(|own| own.port().is_none() && own.matches(wanted.host(), 0)),
        }
    }

    /// The first thing that it has and `outer` lacks, as the flag that asks for it. The usual hosts are not compared.
    pub fn first_beyond(&self, outer: &Self) -> Option<String> {
        let can_write = |path: &AbsolutePath| outer.write.iter().any(|own| own.encloses(path));
        let can_read = |path: &AbsolutePath| {
            can_write(path) || outer.read.iter().any(|own| own.encloses(path))
        };
        if let Some(host) = self.hosts.iter().find(|host| !outer.lists_all_of(host)) {
            return Some(format!("--allow-host {host}"));
        }
        if let Some(port) = self.publish.difference(&outer.publish).next() {
            return Some(format!("--publish {port}"));
        }
        if let Some(path) = self.read.iter().find(|path| !can_read(path)) {
            return Some(format!("--read {path}"));
        }
        if let Some(path) = self.write.iter().find(|path| !can_write(path)) {
            return Some(format!("--write {path}"));
        }
        if let Some(tool) = self.lend.difference(&outer.lend).next() {
            return Some(format!("--lend {tool}"));
        }
        let name = self.env.difference(&outer.env).next()?;
        Some(format!("--env {name}"))
    }

    /// Adds all that another box has.
    pub fn add(&mut self, other: Self) {
        let Self {
            usual_hosts,
            hosts,
            publish,
            read,
            write,
            env,
            lend,
        } = other;
        self.usual_hosts.extend(usual_hosts);
        self.hosts.extend(hosts);
        self.publish.extend(publish);
        self.read.extend(read);
        self.write.extend(write);
        self.env.extend(env);
        self.lend.extend(lend);
    }
}

#[cfg(test)]
mod tests {
    use super::Confinement;

    #[test]
    fn a_host_is_within_a_box_only_if_each_name_and_port_of_it_is() {
        let outer: Confinement = serde_json::from_str(
            r#"{"usual_hosts": ["pypi.org"], "hosts": ["*.a.test", "b.test:22"]}"#,
        )
        .unwrap();
        for (host, is_within) in [
            ("x.a.test", true),
            ("*.a.test", true),
            ("*.x.a.test:1", true),
            ("a.test", false),
            ("xa.test", false),
            ("b.test:22", true),
            ("b.test", false),
            ("*.b.test:22", false),
            ("pypi.org:443", true),
            ("pypi.org", false),
        ] {
            assert_eq!(
                outer.lists_all_of(&host.parse().unwrap()),
                is_within,
                "{host}"
            );
        }
    }
}
