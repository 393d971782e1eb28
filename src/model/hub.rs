//! What all the models of one run share: the journal, the pacers, the budget, the counters and the stop.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::budget::Budget;
use super::http::Connection;
use super::pacer::Pacer;
use super::retry::Health;
use super::{Client, Journal, Key, ModelError, Stop, Target};
use crate::record::{Reply, lock};

/// How long a call in flight may take to land after Ctrl-C.
const GRACE: Duration = Duration::from_secs(2);

type Flight = Arc<OnceLock<Result<Reply, ModelError>>>;

pub struct Hub {
    journal: Arc<dyn Journal>,
    flights: Mutex<HashMap<Key, Flight>>,
    /// By address and model.
    pacers: Mutex<HashMap<(String, String), Arc<Pacer>>>,
    healths: Mutex<Vec<Arc<Health>>>,
    pub(super) budget: Budget,
    counts: Mutex<Status>,
    stop: Mutex<Option<Stop>>,
    halted: CancellationToken,
    interrupted: CancellationToken,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// Replies that this process bought.
    pub calls: u64,
    /// Replies that came from the journal, or from another episode's call.
    pub reused: u64,
    /// The tokens of the replies that were bought.
    pub tokens: u64,
    /// Tries that were repeated, for any reason.
    pub retries: u64,
    pub rate_limited: u64,
    pub in_flight: usize,
    /// Includes what was spent before this process. `None` if any price or token count is unknown.
    pub spent_usd: Option<f64>,
    /// What calls are waiting for, in a few words.
    pub waiting: Option<String>,
}

impl Hub {
    pub fn new(journal: Arc<dyn Journal>, max_cost: Option<f64>, already_spent: f64) -> Arc<Hub> {
        Arc::new(Hub {
            journal,
            flights: Mutex::default(),
            pacers: Mutex::default(),
            healths: Mutex::default(),
            budget: Budget::new(max_cost, already_spent),
            counts: Mutex::default(),
            stop: Mutex::default(),
            halted: CancellationToken::new(),
            interrupted: CancellationToken::new(),
        })
    }

    /// Sends nothing yet.
    pub fn connect(self: &Arc<Self>, target: Target) -> Result<Arc<Client>, String> {
        if target.price().is_none() {
            if self.budget.limit.is_some() {
                let name = target.name();
                return Err(format!("--max-cost needs the price of {name}; give it a `price` in bench.toml"));
            }
            self.budget.mark_guessed();
        }
        let shared = (target.address.clone(), target.config.model.clone());
        let pacer = lock(&self.pacers).entry(shared).or_default().clone();
        pacer.limit(&target.config);
        let health = Arc::<Health>::default();
        lock(&self.healths).push(health.clone());
        let connection = Connection::new(target)?;
        Ok(Arc::new(Client::new(self.clone(), connection, pacer, health, self.halted.child_token())))
    }

    /// Wakes every waiting call, and lets no new one start. The first reason stays, unless Ctrl-C follows it.
    pub fn stop(&self, why: Stop) {
        let mut stop = lock(&self.stop);
        if why == Stop::Interrupted {
            *stop = None;
            self.interrupted.cancel();
        }
        stop.get_or_insert(why);
        self.halted.cancel();
    }

    pub fn stopped(&self) -> Option<Stop> {
        lock(&self.stop).clone()
    }

    pub fn status(&self) -> Status {
        let paced = lock(&self.pacers).values().find_map(|pacer| pacer.waiting());
        let failing = lock(&self.healths).iter().any(|health| health.is_failing());
        let waiting = paced
            .or(failing.then_some("trying failed calls again"))
            .or(self.budget.is_holding_back().then_some("staying within --max-cost"));
        Status {
            spent_usd: self.budget.spent(),
            waiting: waiting.map(String::from),
            ..lock(&self.counts).clone()
        }
    }

    pub(super) fn count(&self, change: impl FnOnce(&mut Status)) {
        change(&mut lock(&self.counts));
    }

    /// Ends when calls in flight are no longer waited for.
    pub(super) async fn abandoned(&self) {
        self.interrupted.cancelled().await;
        tokio::time::sleep(GRACE).await;
    }

    /// Runs `fetch`, unless another thread is running it for the same key: then its result is shared.
    pub(super) fn once(
        &self,
        key: Key,
        fetch: impl FnOnce() -> Result<Reply, ModelError>,
    ) -> (Result<Reply, ModelError>, Origin) {
        let flight = lock(&self.flights).entry(key).or_default().clone();
        let mut origin = Origin::Shared;
        let result = flight.get_or_init(|| {
            origin = Origin::Own;
            let result = fetch();
            lock(&self.flights).remove(&key);
            result
        });
        (result.clone(), origin)
    }

    /// A journal that fails stops the run: what is bought from then on would be lost.
    pub(super) fn journal<T>(
        &self,
        access: impl FnOnce(&dyn Journal) -> Result<T, String>,
    ) -> Result<T, ModelError> {
        access(&*self.journal).map_err(|cause| {
            let stop =
                Stop::Unavailable(format!("replies cannot be saved ({cause}); check the disk, then resume"));
            self.stop(stop.clone());
            ModelError::Stop(stop)
        })
    }
}

/// Whose call a result came from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Own,
    Shared,
}
