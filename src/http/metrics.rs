//! The server's counters, in Prometheus's text format. Every label's value comes from a fixed list.

use crate::{
    host::lock,
    model::Disposition,
    ops::{routes::Route, vitals::Vitals},
};
use std::{
    collections::BTreeMap,
    fmt::Display,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

pub const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

/// The upper bounds of the latency buckets, in seconds.
const BUCKETS: [f64; 10] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 4.0];

/// A number that any thread can change.
#[derive(Default)]
pub struct Number(AtomicU64);

impl Number {
    pub fn add_one(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    pub fn set(&self, value: u64) {
        self.0.store(value, Ordering::Relaxed);
    }

    fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

/// What has happened since the server started.
#[derive(Default)]
pub struct Metrics {
    /// By path and method. Only the thread that answers requests takes this lock.
    routes: Mutex<BTreeMap<(&'static str, &'static str), RouteCounts>>,
    allowed: Number,
    proposed: Number,
    denied: Number,
    pub webhook_backlog: Number,
    pub webhook_deliveries: Number,
    pub webhook_failures: Number,
    pub webhook_dropped: Number,
    pub checkpoint_failures: Number,
    pub log_lines_dropped: Number,
}

#[derive(Default)]
struct RouteCounts {
    by_status: BTreeMap<u16, u64>,
    /// How many took no longer than each bucket's bound.
    within: [u64; BUCKETS.len()],
    seconds: f64,
}

impl Metrics {
    pub fn count_request(
        &self,
        route: Route,
        status: u16,
        took: Duration,
        decision: Option<Disposition>,
    ) {
        match decision {
            Some(Disposition::Allow) => self.allowed.add_one(),
            Some(Disposition::Propose) => self.proposed.add_one(),
            Some(Disposition::Deny) => self.denied.add_one(),
            None => {}
        }
        let seconds = took.as_secs_f64();
        let mut routes = lock(&self.routes);
        let counts = routes.entry((route.path, route.method)).or_default();
        *counts.by_status.entry(status).or_default() += 1;
        counts.seconds += seconds;
        for (within, bound) in counts.within.iter_mut().zip(BUCKETS) {
            *within += u64::from(seconds <= bound);
        }
    }

    /// The whole page.
    pub fn render(&self, vitals: &Vitals, queue_depth: usize) -> String {
        let mut page = Page::default();
        page.family(
            "decisions_total",
            "counter",
            "Decisions that this server gave.",
        );
        for (result, count) in [
            ("allow", &self.allowed),
            ("propose", &self.proposed),
            ("deny", &self.denied),
        ] {
            page.sample(format_args!("{{result=\"{result}\"}}"), count.get());
        }
        self.render_requests(&mut page);

        page.gauge(
            "queue_depth",
            "Ordinary requests that wait for the ledger.",
            queue_depth as u64,
        );
        page.gauge(
            "waiting_proposals",
            "Proposals that wait for an answer.",
            vitals.waiting_proposals,
        );
        page.gauge(
            "live_grants",
            "Grants that have neither expired nor been revoked themselves.",
            vitals.live_grants,
        );
        page.gauge(
            "log_head",
            "The number of the log's last entry.",
            vitals.entries,
        );
        page.gauge(
            "halted",
            "1 while the kill switch or the clock stops all work.",
            vitals.halted.into(),
        );
        page.gauge(
            "webhook_backlog",
            "Notices that wait to be delivered.",
            self.webhook_backlog.get(),
        );
        page.counter(
            "webhook_deliveries_total",
            "Notices that were delivered.",
            &self.webhook_deliveries,
        );
        page.counter(
            "webhook_failures_total",
            "Attempts to deliver that failed.",
            &self.webhook_failures,
        );
        page.counter(
            "webhook_dropped_total",
            "Notices that the receiver refused for good.",
            &self.webhook_dropped,
        );
        page.counter(
            "checkpoint_failures_total",
            "Checkpoints that were not published.",
            &self.checkpoint_failures,
        );
        page.counter(
            "stderr_lines_dropped_total",
            "Lines that stderr was too slow for.",
            &self.log_lines_dropped,
        );
        page.text
    }

    fn render_requests(&self, page: &mut Page) {
        let routes = lock(&self.routes);
        let labels =
            |(path, method): &(&str, &str)| format!("method=\"{method}\",route=\"{path}\"");
        page.family("requests_total", "counter", "Requests that were answered.");
        for (route, counts) in routes.iter() {
            for (status, count) in &counts.by_status {
                page.sample(
                    format_args!("{{{},status=\"{status}\"}}", labels(route)),
                    count,
                );
            }
        }
        page.family(
            "request_duration_seconds",
            "histogram",
            "From a request's head to its answer.",
        );
        for (route, counts) in routes.iter() {
            let (labels, all) = (labels(route), counts.by_status.values().sum::<u64>());
            for (within, bound) in counts.within.iter().zip(BUCKETS) {
                page.sample(format_args!("_bucket{{{labels},le=\"{bound}\"}}"), within);
            }
            page.sample(format_args!("_bucket{{{labels},le=\"+Inf\"}}"), all);
            page.sample(format_args!("_sum{{{labels}}}"), counts.seconds);
            page.sample(format_args!("_count{{{labels}}}"), all);
        }
    }
}

#[derive(Default)]
struct Page {
    text: String,
    /// The family that samples are added to.
    name: String,
}

impl Page {
    fn family(&mut self, name: &str, kind: &str, help: &str) {
        self.name = format!("delegation_{name}");
        self.text += &format!("# HELP {0} {help}\n# TYPE {0} {kind}\n", self.name);
    }

    fn sample(&mut self, after_name: impl Display, value: impl Display) {
        self.text += &format!("{}{after_name} {value}\n", self.name);
    }

    fn gauge(&mut self, name: &str, help: &str, value: u64) {
        self.family(name, "gauge", help);
        self.sample("", value);
    }

    fn counter(&mut self, name: &str, help: &str, number: &Number) {
        self.family(name, "counter", help);
        self.sample("", number.get());
    }
}
