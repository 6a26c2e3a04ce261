use crate::{
    cli::{
        Exit,
        session::Session,
        terminal::{self, Card},
    },
    decide::gate::Gate,
    host::{home, keys::Key, policy_file::Starter},
    model::{Code, PrincipalRef, Result, Role, text},
    ops::{
        Service,
        approvals::GetCheckpoint,
        policies::Apply,
        principals::{Add, Enrolment},
    },
};

#[derive(clap::Args)]
pub struct Init {
    /// Leave a new key unlocked, as CI needs; whatever can read it can then approve
    #[arg(long)]
    pub no_passphrase: bool,
    /// Start with this policy; with none, every action is denied
    #[arg(long)]
    pub policy: Option<Starter>,
}

impl Init {
    pub fn run(self, session: &mut Session) -> Exit {
        let ledger = session.home.ledger();
        let cause = format_args!("{} exists already, and was left as it is", ledger.display());
        Code::Conflict.unless(
            !session.home.has_ledger(),
            cause,
            "see `delegation status`, or pass another --tenant",
        )?;
        let principal_ref = self.found(session)?;
        let ledger_id = session.call(GetCheckpoint {})?.ledger_id;
        let result = serde_json::json!({
            "schema": "delegation.init/v1",
            "vault_id": session.home.tenant,
            "ledger_id": ledger_id,
            "principal_ref": principal_ref,
        });
        session.out.created(&result, Some(&principal_ref), || {
            Card::new(format_args!("Made {ledger_id}, with you as its admin"))
                .line("Ledger", ledger.display())
                .line("Key", session.key_path.display())
                .line("You", text::short(&principal_ref))
                .end()
        })?;
        session
            .out
            .next("delegation agent identity register --kind user_owned --approve");
        Ok(0)
    }

    /// Makes the key if there is none, then the ledger.
    pub fn found(&self, session: &mut Session) -> Result<PrincipalRef> {
        session.locally()?;
        Gate {
            disabled: !home::gate_is_on(),
            ..Gate::default()
        }
        .enabled()?;
        let needs_key = !session.key_path.exists();
        let passphrase = (needs_key && !self.no_passphrase)
            .then(terminal::new_passphrase)
            .transpose()?;
        session.home.create()?;
        if needs_key {
            session.key = Some(Key::generate(&session.key_path, passphrase.as_deref())?);
            terminal::tell("new key", session.key_path.display());
        }
        let public_key = session.key()?.public.clone();
        let founder = public_key.principal();
        // A token in the environment belongs to some other ledger.
        session.token = None;
        Service::create(&session.home.clone(), |draft| {
            session.service = Some(draft);
            let enrolment = Enrolment {
                role: Some(Role::Admin),
                ..Enrolment::default()
            };
            let founded = session
                .enact(Add {
                    public_key,
                    enrolment,
                })
                .and_then(|_| {
                    let apply = |starter: Starter| {
                        session.enact(Apply {
                            member: None,
                            policy: starter.policy()?,
                        })
                    };
                    self.policy.map(apply).transpose()
                });
            session.close();
            founded.map(|_| founder)
        })
    }
}
