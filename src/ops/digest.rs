//! What a run did, asked and was refused, as the log has it.

use super::{Access, Cx, Operation, grants::GrantView, leases::HeldLease, runs::RunView};
use crate::{
    decide::chain::Chain,
    model::{Destination, Disposition, Entry, Event, InRun, Proposal, Result, RunId, State, Tag},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct ShowDigest {
    /// The run's id
    pub run_id: RunId,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RunDigest {
    #[serde(flatten)]
    pub run: RunView,
    /// Each grant that it ran under, in order.
    pub authority: Vec<GrantView>,
    pub done: Vec<Tally>,
    pub asked: Vec<Tally>,
    pub refused: Vec<Tally>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub action: String,
    pub destination: Option<Destination>,
    /// How it ended, how its proposal stands, or why it was refused.
    pub result: String,
    pub count: u64,
}

type Tallies = BTreeMap<(String, Option<Destination>, String), u64>;

impl Operation for ShowDigest {
    type Output = RunDigest;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<RunDigest> {
        let id = &cx.run(&self.run_id)?.run_id;
        let (mut grants, mut begun, mut proposals) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        let [mut done, mut asked, mut refused] = [(); 3].map(|()| Tallies::new());
        let tally = |tallies: &mut Tallies, key| *tallies.entry(key).or_default() += 1;
        // Anybody's action can name a run as its ref, so only those that were charged to it count.
        let charged = |within: &InRun| within.ids().any(|run| run == id);
        cx.tx.each_tagged((Tag::Run, id), |line| {
            match Entry::read(line.as_bytes())?.event {
                Event::RunCreated {
                    grant_id, run_id, ..
                } if run_id == *id => grants.push(grant_id),
                Event::Approved { about, .. } => grants.extend(about.subject.grant_id),
                Event::Step { record, within, .. } if charged(&within) => {
                    tally(
                        &mut done,
                        (record.action.to_string(), None, "recorded".into()),
                    );
                }
                Event::StepRefused {
                    action,
                    code,
                    within,
                    ..
                } if charged(&within) => {
                    tally(
                        &mut refused,
                        (action.to_string(), None, code.as_str().into()),
                    );
                }
                Event::Finished {
                    intent_id, outcome, ..
                } => {
                    begun
                        .entry(intent_id)
                        .and_modify(|(_, _, result)| *result = outcome.to_string());
                }
                Event::Decided(decided) if charged(&decided.within) => {
                    let act = decided
                        .request
                        .acts
                        .iter()
                        .find(|act| act.action == decided.action);
                    let (action, destination) = (
                        decided.action.to_string(),
                        act.and_then(|act| act.destination.clone()),
                    );
                    match (decided.decision, decided.intent_id, decided.proposal_id) {
                        (Disposition::Allow, Some(intent), _) => {
                            drop(begun.insert(intent, (action, destination, "under way".into())))
                        }
                        (Disposition::Propose, _, Some(proposal)) => {
                            drop(proposals.insert(proposal, (action, destination)))
                        }
                        (Disposition::Deny, ..) => {
                            tally(&mut refused, (action, destination, decided.reason))
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        begun.into_values().for_each(|key| tally(&mut done, key));
        for (proposal, (action, destination)) in proposals {
            tally(
                &mut asked,
                (
                    action,
                    destination,
                    cx.tx.need::<Proposal>(&proposal)?.status.to_string(),
                ),
            );
        }
        grants.dedup();
        let [done, asked, refused] = [done, asked, refused].map(|tallies| {
            let each = tallies.into_iter();
            each.map(|((action, destination, result), count)| Tally {
                action,
                destination,
                result,
                count,
            })
            .collect()
        });
        let authority = grants
            .iter()
            .map(|grant| cx.grant_view(&Chain::load(cx.tx, grant)?))
            .collect::<Result<_>>()?;
        let run = RunView {
            schema: "delegation.run_digest/v1".into(),
            ..cx.run_view(id)?
        };
        Ok(RunDigest {
            run,
            authority,
            done,
            asked,
            refused,
        })
    }
}

/// The digest of the presented lease's run. A supervisor gets it even after the grant has died.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowLeasedDigest(pub HeldLease);

impl Operation for ShowLeasedDigest {
    type Output = RunDigest;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx) -> Result<RunDigest> {
        let (run, _) = cx.leased(&self.0)?;
        ShowDigest {
            run_id: run.run_id.clone(),
        }
        .run(cx)
    }
}
