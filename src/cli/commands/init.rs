//! `init`: a new ledger, with the caller's key as its first admin.

use crate::{
    cli::invocation::{Exit, Invocation},
    host::{home, paths, policy_file::Starter, terminal},
    model::{Code, PrincipalRef, Result, Role, ShortText},
    ops::{
        Service,
        approvals::GetCheckpoint,
        policies,
        principals::{Add, Enrolment},
    },
    present::Card,
};
use serde_json::json;

#[derive(clap::Args)]
pub struct Init {
    /// Leave a new key unlocked, as CI needs; whatever can read it can then approve
    #[arg(long)]
    pub no_passphrase: bool,
    /// Start with this policy; with none, every action is denied
    #[arg(long)]
    pub policy: Option<Starter>,
    /// Your name, to show beside your ref [default: the key's comment, which for a new key is your login]
    #[arg(long, value_name = "NAME")]
    pub label: Option<ShortText>,
}

impl Init {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let home = invocation.client.home.clone();
        if home.has_ledger() {
            let cause = format!(
                "{} exists already, and was left as it is",
                home.ledger().display()
            );
            return Err(
                Code::Conflict.because(cause, "see `delegation status`, or pass another --tenant")
            );
        }
        let principal_ref = self.found_ledger(invocation)?;
        let ledger_id = invocation.client.call(GetCheckpoint {})?.ledger_id;
        let key = invocation.signer.path().to_owned();
        let result = json!({
            "schema": "delegation.init/v1",
            "vault_id": home.tenant,
            "ledger_id": ledger_id,
            "principal_ref": principal_ref,
        });
        invocation.show(&result, Some(&principal_ref), |names| {
            Card::new(format!("Made {ledger_id}, with you as its admin"))
                .line("Ledger", home.ledger().display())
                .line("Key", key.display())
                .line("You", names.of(&principal_ref))
        })?;
        invocation
            .output
            .next("delegation agent identity register --kind user_owned --approve");
        Ok(0)
    }

    /// Makes the key if there is none, and then the ledger, which appears only once it has its admin.
    pub(super) fn found_ledger(&self, invocation: &mut Invocation) -> Result<PrincipalRef> {
        invocation.client.require_local()?;
        home::check_gate_is_on()?;
        self.make_home_and_key(invocation)?;
        // A token in the environment belongs to some other ledger.
        invocation.client.token = None;
        Service::create(&invocation.client.home.clone(), |draft| {
            invocation.client.use_service(draft);
            let founded = self.enrol_and_set_policy(invocation);
            invocation.client.close();
            founded
        })
    }

    fn make_home_and_key(&self, Invocation { client, signer, .. }: &mut Invocation) -> Result<()> {
        if signer.path().exists() {
            return client.home.create();
        }
        // This is asked first, so that a person who breaks off leaves nothing behind.
        let passphrase = if self.no_passphrase {
            None
        } else {
            Some(terminal::ask_new_passphrase()?)
        };
        client.home.create()?;
        let owner = self
            .label
            .as_deref()
            .map_or_else(paths::login_name, str::to_owned);
        signer.generate(&owner, passphrase.as_deref())?;
        terminal::tell("new key", signer.path().display());
        Ok(())
    }

    fn enrol_and_set_policy(
        &self,
        Invocation { client, signer, .. }: &mut Invocation,
    ) -> Result<PrincipalRef> {
        let public_key = signer.key()?.public.clone();
        let enrolment = Enrolment {
            role: Some(Role::Admin),
            label: self.label.clone().or(signer.key()?.comment.clone()),
            ..Enrolment::default()
        };
        signer.file_and_approve(
            client,
            Add {
                public_key,
                enrolment,
            },
        )?;
        if let Some(starter) = self.policy {
            signer.file_and_approve(
                client,
                policies::Apply {
                    member: None,
                    policy: starter.policy()?,
                },
            )?;
        }
        signer.principal(client)
    }
}
