//! Random lives of grants and runs, held after every step to a model and to the eight permanent invariants.

use crate::world::*;

struct Grant {
    holder: World,
    live: bool,
}

struct Run {
    id: String,
    grant: usize,
    /// The holder of each generation.
    workers: Vec<World>,
    active: bool,
    closed: bool,
}

struct Model {
    world: World,
    random: fastrand::Rng,
    grants: Vec<Grant>,
    runs: Vec<Run>,
    halted: bool,
    decisions: usize,
    allowed: usize,
}

impl Model {
    fn mint(&mut self, flags: &str) {
        let level = self
            .random
            .choice([
                "--level bounded",
                "--level full",
                "--level scoped --action fs.write",
            ])
            .unwrap();
        self.grants.push(Grant {
            holder: self.world.mint(&format!("{level} {flags}")),
            live: true,
        });
    }

    fn acquire(&mut self, grant: usize) {
        let (id, Grant { holder, live }) =
            (format!("run_{}", self.runs.len()), &self.grants[grant]);
        if self.halted || !live {
            return assert_ne!(holder.run("run create").exit, 0);
        }
        self.runs.push(Run {
            workers: vec![holder.leased(&id, "", "1h")],
            id,
            grant,
            active: true,
            closed: false,
        });
    }

    fn end(&mut self, grant: usize) {
        self.grants[grant].live = false;
        self.runs
            .iter_mut()
            .filter(|run| run.grant == grant)
            .for_each(|run| run.active = false);
    }

    fn step(&mut self) {
        let (grant, run) = (
            self.random.usize(..self.grants.len()),
            self.random.usize(..self.runs.len()),
        );
        let grant = if self.random.bool() {
            self.grants.len() - 1
        } else {
            grant
        };
        let (
            Run {
                id,
                workers,
                active,
                closed,
                ..
            },
            Grant { holder, live },
        ) = (&self.runs[run], &self.grants[grant]);
        match self.random.usize(..20) {
            0..=1 if !self.halted => self.mint(""),
            2..=3 => self.acquire(grant),
            4 => {
                holder.ok(&format!("grant revoke {}", holder.grant));
                self.end(grant);
            }
            5 if !self.halted => {
                self.mint("--ttl 3s");
                let brief = self.grants.len() - 1;
                self.acquire(brief);
                eventually(|| {
                    (self.grants[brief].holder.shown()["status"] == "expired").then_some(())
                });
                self.end(brief);
            }
            6 => {
                self.world.ok("stop");
                self.halted = true;
                self.runs.iter_mut().for_each(|run| run.active = false);
            }
            7..=9 if self.halted => self.halted = self.world.json("resume")["halted"] == true,
            10..=12 => {
                let ran = holder.run(&format!("run recover {id} --json"));
                assert_eq!(ran.exit == 0, *live && !self.halted && !closed, "{ran:?}");
                if ran.exit == 0 {
                    let run = &mut self.runs[run];
                    run.workers.push(self.world.holding(&ran.json()));
                    (run.grant, run.active) = (grant, true);
                }
            }
            13 => {
                let done = workers
                    .last()
                    .unwrap()
                    .run(&format!("run close {id} --evidence-refs test:passed"))
                    .exit
                    == 0;
                assert_eq!(done, *active);
                (self.runs[run].active, self.runs[run].closed) = (false, done || *closed);
            }
            _ => {
                let generation = if self.random.bool() {
                    workers.len() - 1
                } else {
                    self.random.usize(..workers.len())
                };
                let ran = workers[generation].run("exec --action fs.write -- sh -c 'exit 3'");
                let expected = *active && generation == workers.len() - 1;
                assert_eq!(
                    ran.exit == 3,
                    expected,
                    "leases, external_kill_switch: {ran:?}"
                );
                let elevated = workers[generation].shown()["terms"]["level"] != "bounded";
                assert_eq!(ran.err.contains("ELEVATED"), elevated, "visible_authority");
                (self.decisions, self.allowed) =
                    (self.decisions + 1, self.allowed + usize::from(expected));
            }
        }
    }

    fn check(&self) {
        let (status, runs) = (
            self.world.json("status"),
            self.world.json("run list")["runs"].clone(),
        );
        assert_eq!(status["halted"], self.halted, "external_kill_switch");
        let shown: std::collections::BTreeSet<_> = status["grants"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["grant"]["grant_id"].text())
            .collect();
        let live = self
            .grants
            .iter()
            .filter(|grant| grant.live)
            .map(|grant| grant.holder.grant.clone())
            .collect();
        assert_eq!(shown, live, "visible_authority");
        for (run, real) in self.runs.iter().zip(runs.as_array().unwrap()) {
            assert_eq!(
                real["state"] == "active",
                run.active,
                "faithful_failure: {real}"
            );
            assert_eq!(
                (
                    real["state"] == "complete",
                    real["evidence_refs"] != json!([])
                ),
                (run.closed, run.closed),
                "evidence_required"
            );
            assert_eq!(
                real["grant_id"], self.grants[run.grant].holder.grant,
                "run_ownership"
            );
            assert!(
                real["generation"] == run.workers.len()
                    && (!run.active || real["lease_expires_at"].is_string()),
                "leases"
            );
        }
        let log = self.world.log();
        let count =
            |wanted: &dyn Fn(&Value) -> bool| log.iter().filter(|entry| wanted(entry)).count();
        assert_eq!(
            count(&|entry| entry["type"] == "koder.admin.action"),
            self.decisions,
            "audit_log"
        );
        assert_eq!(
            count(&|entry| entry["outcome"] == "failed"),
            self.allowed,
            "faithful_failure"
        );
        let signed = count(&|entry| {
            entry["intent"] == "delegation_grant_mint" && entry["signature"].is_string()
        });
        assert_eq!(
            (signed, self.world.ok("grant list -q").lines().count()),
            (self.grants.len(), signed),
            "no_silent_elevation"
        );
        self.world.ok("audit verify");
    }
}

#[test]
fn the_invariants_hold_through_random_lives() {
    let life = |seed| {
        let (world, random) = (World::new(), fastrand::Rng::with_seed(seed));
        let mut model = Model {
            world,
            random,
            grants: vec![],
            runs: vec![],
            halted: false,
            decisions: 0,
            allowed: 0,
        };
        model.mint("");
        model.acquire(0);
        for _ in 0..25 {
            model.step();
            model.check();
        }
        model.allowed
    };
    let lives = std::env::var("LIVES").map_or(2, |lives| lives.parse().unwrap());
    assert!(
        (1..=lives).map(life).sum::<usize>() > 2,
        "the lives must include work that is allowed"
    );
}
