//! `status`: what is live, and what waits.

use crate::{
    cli::invocation::{Exit, Invocation},
    host::lease_file::LeaseFile,
    model::Code,
    ops::status::{Overview, ShowStatus},
    present::{grant::Elevation, status},
};

pub(super) fn run(invocation: &mut Invocation) -> Exit {
    let mut overview = match invocation.client.call(ShowStatus {}) {
        Err(error) if error.code == Code::Disabled => {
            Overview::off(invocation.client.home.tenant.clone())
        }
        other => other?,
    };
    add_what_this_machine_knows(invocation, &mut overview);
    if invocation.output.quiet {
        for grant in &overview.grants {
            Elevation::of(grant).announce();
        }
    }
    invocation.show(&overview, None, |names| status::screen(&overview, names))
}

fn add_what_this_machine_knows(
    Invocation { client, signer, .. }: &mut Invocation,
    overview: &mut Overview,
) {
    overview.halted |= client.home.is_stopped();
    if let Err(halt) = client.check_own_stop_file() {
        overview
            .warnings
            .push(format!("{halt}; to go on: {}", halt.hint));
    }
    for abandoned in LeaseFile::abandoned(&client.home) {
        let grant_id = &abandoned.grant_id;
        if overview
            .grants
            .iter()
            .any(|view| view.grant.grant_id == *grant_id)
        {
            overview.warnings.push(format!(
                "a supervisor was killed, and its grant lasts until the next `start`; to end it now: delegation grant revoke {grant_id}"
            ));
        }
    }
    if signer.key().is_ok_and(|key| key.is_unprotected()) {
        overview.warnings.push(format!(
            "your key has no passphrase, so an agent that reads it can approve; add one: ssh-keygen -p -f {}",
            signer.path().display()
        ));
    }
}
