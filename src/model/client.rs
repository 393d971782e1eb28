//! The path of one request: from the journal if it is there, else bought from the provider and journalled.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use tokio_util::sync::CancellationToken;

use super::api::Encoder;
use super::failure::Meaning;
use super::http::{Connection, Exchange, runtime};
use super::hub::Origin;
use super::pacer::{Pacer, Slot, estimated_tokens};
use super::retry::{Health, Retries};
use super::{Hub, Key, Model, ModelError, Price, Stop};
use crate::record::{Finish, Reply, Request, Usage, lock};

/// How often output that the provider could not parse is drawn again.
const RESAMPLES: u32 = 2;

/// One model at one endpoint, shared by all episodes.
pub struct Client {
    hub: Arc<Hub>,
    connection: Connection,
    pacer: Arc<Pacer>,
    health: Arc<Health>,
    encoder: Encoder,
    identity: String,
    price: Option<Price>,
    /// The cost of the dearest call so far.
    dearest: Mutex<Option<f64>>,
    stop: OnceLock<Stop>,
    /// Cancelled by this model's stop and by the hub's.
    halted: CancellationToken,
}

/// Episodes in the same scope share the replies to identical requests.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub repeat: u32,
    pub confirmation: u32,
    /// Set under `--independent`, so that the case shares nothing.
    pub case: Option<String>,
}

/// One episode's use of a model. Asking the same thing again is a new draw.
pub struct Session {
    client: Arc<Client>,
    scope: Scope,
    draws: Mutex<HashMap<blake3::Hash, u32>>,
}

impl Model for Session {
    fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        let client = &self.client;
        let body = client.encoder.encode(request, &client.connection.target);
        let key = self.key(&body);
        loop {
            if let Some(stop) = client.stopped() {
                return Err(ModelError::Stop(stop));
            }
            match client.hub.once(key, || client.fetch(&key, &body, request.messages.len())) {
                (result, Origin::Own) => return result,
                // The stop may be that of another client, with another key.
                (Err(ModelError::Stop(_)), Origin::Shared) => {}
                (result, Origin::Shared) => {
                    return result.inspect(|_| client.hub.count(|counts| counts.reused += 1));
                }
            }
        }
    }
}

impl Session {
    fn key(&self, body: &str) -> Key {
        let request = blake3::hash(body.as_bytes());
        let draw = *lock(&self.draws).entry(request).and_modify(|draw| *draw += 1).or_default();
        let Scope { repeat, confirmation, case } = &self.scope;
        let parts = serde_json::json!([
            self.client.identity,
            request.to_hex().as_str(),
            repeat,
            confirmation,
            case,
            draw
        ]);
        blake3::hash(parts.to_string().as_bytes()).into()
    }
}

impl Client {
    pub(super) fn new(
        hub: Arc<Hub>,
        connection: Connection,
        pacer: Arc<Pacer>,
        health: Arc<Health>,
        halted: CancellationToken,
    ) -> Client {
        Client {
            identity: connection.target.identity(),
            price: connection.target.price(),
            hub,
            connection,
            pacer,
            health,
            encoder: Encoder::default(),
            dearest: Mutex::default(),
            stop: OnceLock::new(),
            halted,
        }
    }

    pub fn session(self: &Arc<Self>, scope: Scope) -> Session {
        Session { client: self.clone(), scope, draws: Mutex::default() }
    }

    /// The hub's stop, or this model's own, which other models outlive.
    pub fn stopped(&self) -> Option<Stop> {
        self.hub.stopped().or_else(|| self.stop.get().cloned())
    }

    fn fetch(&self, key: &Key, body: &str, turn: usize) -> Result<Reply, ModelError> {
        if let Some(reply) = self.hub.journal(|journal| journal.get(key))? {
            self.health.worked_before();
            self.hub.count(|counts| counts.reused += 1);
            return Ok(reply);
        }
        let runtime = runtime().map_err(|cause| self.halt(ModelError::Stop(Stop::Unavailable(cause))))?;
        // The slot is held until the reply is safe, so a crash loses no more than the calls in flight.
        let (reply, _slot) = runtime.block_on(self.buy(body, turn))?;
        self.hub.journal(|journal| journal.put(key, &reply))?;
        Ok(reply)
    }

    async fn buy(&self, body: &str, turn: usize) -> Result<(Reply, Slot<'_>), ModelError> {
        let estimate = estimated_tokens(body);
        let mut retries = Retries::new(&self.connection.target, &self.health);
        let (mut resamples, mut discarded) = (0, Usage::default());
        loop {
            let reserved =
                self.unless_stopped(self.hub.budget.reserve(|| self.likely_cost(estimate))).await?;
            let reservation =
                reserved.inspect_err(|stop| self.hub.stop(stop.clone())).map_err(ModelError::Stop)?;
            let slot = self.unless_stopped(self.pacer.admit(estimate)).await?.map_err(|why| {
                let name = self.connection.target.name();
                self.halt(ModelError::Stop(Stop::Unavailable(format!(
                    "{name} {why}; check its limits, then resume"
                ))))
            })?;
            let exchange = self.exchange(body, turn).await?;
            if let Some(limits) = exchange.limits {
                self.health.answered();
                slot.learn(limits);
            }
            match exchange.outcome {
                Ok(mut reply) => {
                    self.account(&reply, estimate, &slot);
                    if let Some(usage) = &mut reply.usage {
                        *usage += discarded;
                        discarded = *usage;
                    }
                    if reply.finish != Finish::Invalid || resamples == RESAMPLES {
                        self.hub.count(|counts| counts.calls += 1);
                        reply.cost_usd = self.price.zip(reply.usage).map(|(price, usage)| price.cost(&usage));
                        return Ok((reply, slot));
                    }
                    resamples += 1;
                }
                Err(failure) => {
                    if let Some(usage) = failure.billed {
                        discarded += usage;
                        self.pay(usage);
                    }
                    self.hub.count(|counts| {
                        counts.rate_limited += u64::from(failure.meaning == Meaning::TooFast)
                    });
                    let wait = retries.after(&failure, &slot).map_err(|error| self.halt(error))?;
                    drop((slot, reservation));
                    self.unless_stopped(tokio::time::sleep(wait)).await?;
                }
            }
            self.hub.count(|counts| counts.retries += 1);
        }
    }

    async fn exchange(&self, body: &str, turn: usize) -> Result<Exchange, ModelError> {
        self.hub.count(|counts| counts.in_flight += 1);
        let exchange = tokio::select! {
            exchange = self.connection.exchange(body, turn) => Ok(exchange),
            () = self.hub.abandoned() => Err(ModelError::Stop(Stop::Interrupted)),
        };
        self.hub.count(|counts| counts.in_flight -= 1);
        exchange
    }

    async fn unless_stopped<T>(&self, wait: impl Future<Output = T>) -> Result<T, ModelError> {
        tokio::select! {
            biased;
            () = self.halted.cancelled() => {
                Err(ModelError::Stop(self.stopped().expect("a stop is recorded before it is signalled")))
            }
            done = wait => Ok(done),
        }
    }

    /// Makes a stop hold for all of this model's calls.
    fn halt(&self, error: ModelError) -> ModelError {
        if let ModelError::Stop(stop) = &error {
            self.stop.get_or_init(|| stop.clone());
            self.halted.cancel();
        }
        error
    }

    /// Unknown until a reply has shown how much this model writes.
    fn likely_cost(&self, input: u64) -> Option<f64> {
        Some(lock(&self.dearest).as_ref()?.max(self.price?.cost(&Usage { input, ..Usage::default() })))
    }

    fn account(&self, reply: &Reply, estimate: u64, slot: &Slot) {
        self.health.served();
        // Anthropic alone leaves cached tokens out of its limit.
        let uncounted = |usage: Usage| {
            if self.connection.target.config.provider == "anthropic" { usage.cache_read } else { 0 }
        };
        slot.served(reply.usage.map(|usage| Usage { input: usage.input - uncounted(usage), ..usage }));
        self.hub.count(|counts| counts.tokens += reply.usage.map_or(0, |usage| usage.input + usage.output));

        // A server that reports no counts must not get around the cost limit.
        let usage = reply.usage.unwrap_or_else(|| {
            self.hub.budget.mark_guessed();
            Usage { input: estimate, output: estimated_tokens(&reply.text), ..Usage::default() }
        });
        self.pay(usage);
    }

    fn pay(&self, usage: Usage) {
        if let Some(cost) = self.price.map(|price| price.cost(&usage)) {
            self.hub.budget.spend(cost);
            let mut dearest = lock(&self.dearest);
            if usage != Usage::default() {
                *dearest = Some(dearest.map_or(cost, |dearest| dearest.max(cost)));
            }
        }
    }
}
