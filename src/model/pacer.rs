//! Decides when the next call to one model at one endpoint may start.
//!
//! A call needs a free slot, the end of any pause, and room under the limits on requests and tokens. A limit
//! is the user's, else the one in the headers. Where 429s come all the same, the rate is measured: what the
//! server accepted between two of them is what it allows.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use super::ModelConfig;
use super::meter::Meter;
use super::signals::Limits;
use super::target::DEFAULT_CONCURRENCY;
use crate::record::{Usage, lock};

/// Calls in flight until the first reply has told us the limits, and the fewest that 429s bring us down to.
const FEW: f64 = 4.0;
/// Our clock and the server's differ a little.
const SHARE_OF_ANNOUNCED: f64 = 0.99;
const SHARE_OF_MEASURED: f64 = 0.97;
/// A longer wait is better spent with the run stopped.
pub const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
pub const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_OWN_PAUSE: Duration = Duration::from_secs(30);
/// Shorter spans between 429s say too little about a rate.
const SHORTEST_SPAN: Duration = Duration::from_secs(1);
const LONG_SPAN: Duration = Duration::from_secs(10);
/// A measured rate has doubled this long after the last 429, in case the limit has risen.
const DOUBLING_SECONDS: f64 = 20.0;
/// Fewer unexplained 429s than this among the last 16 replies are a busy server, not a limit.
const REFUSALS_OF_A_LIMIT: u32 = 3;
/// Slowing down this often in a row, with few calls served between, has not helped: the 429s come at any pace.
const FUTILE_SLOWDOWNS: u32 = 6;
const FEW_SERVED: u64 = 16;
/// From then on, only this many among the last 16 replies are a limit.
const REFUSALS_ABOVE_NOISE: u32 = 12;
const BYTES_PER_TOKEN: u64 = 4;

#[derive(Default)]
pub struct Pacer {
    /// Held by the call whose turn it is; tokio's lock serves the others in order.
    turn: tokio::sync::Mutex<()>,
    slot_freed: Notify,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    set: Limits,
    set_concurrency: Option<usize>,
    announced: Limits,
    measured: Option<Measured>,
    /// The most calls that the server has been seen to allow; 429s that come at random do not drag us far below.
    best_per_second: f64,
    last_refusal: Option<Refusal>,
    requests: Meter,
    tokens: Meter,
    /// Tokens that calls used beyond their estimate; below zero, the other way round.
    tokens_owed: i64,
    /// The slots that are open, once the server has made us close some.
    window: Option<f64>,
    in_flight: usize,
    started: u64,
    served: u64,
    /// One bit for each of the latest replies, set for a 429.
    recent: u16,
    /// Calls up to this number started before the last slowing down, so their 429s are old news.
    slowed_at: u64,
    futile_slowdowns: u32,
    served_at_slowdown: u64,
    paused_until: Option<Instant>,
    pauses_in_a_row: u32,
    paused_in_a_row: Duration,
    waiting: Option<&'static str>,
}

#[derive(Clone, Copy)]
struct Measured {
    per_second: f64,
    at: Instant,
    served: u64,
}

#[derive(Clone, Copy)]
struct Refusal {
    at: Instant,
    call: u64,
    /// Of the calls that started after it.
    refused_since: u64,
}

/// The right to have one call in flight.
pub struct Slot<'a> {
    pacer: &'a Pacer,
    number: u64,
    estimate: u64,
}

/// Why a call cannot start yet.
enum Wait {
    ForSlot,
    Until(Instant, &'static str),
}

pub fn estimated_tokens(request: &str) -> u64 {
    request.len() as u64 / BYTES_PER_TOKEN
}

impl Pacer {
    /// Where roles that share the pacer disagree, the lower limit holds.
    pub fn limit(&self, config: &ModelConfig) {
        let mut state = lock(&self.state);
        let lower =
            |old: Option<f64>, new: Option<u32>| old.into_iter().chain(new.map(f64::from)).reduce(f64::min);
        state.set = Limits {
            requests: lower(state.set.requests, config.rpm),
            tokens: lower(state.set.tokens, config.tpm),
        };
        state.set_concurrency = state.set_concurrency.into_iter().chain(config.concurrency).min();
    }

    /// The error says what would hold the call back for too long.
    pub async fn admit(&self, estimate: u64) -> Result<Slot<'_>, String> {
        let _turn = self.turn.lock().await;
        let mut has_tokens = false;
        loop {
            let admitted = lock(&self.state).try_admit(estimate, &mut has_tokens);
            match admitted {
                Ok(number) => return Ok(Slot { pacer: self, number, estimate }),
                Err(Wait::ForSlot) => self.slot_freed.notified().await,
                Err(Wait::Until(instant, why)) => {
                    let wait = instant.saturating_duration_since(Instant::now());
                    if wait > LONGEST_WAIT {
                        return Err(format!("would have to wait {} minutes for {why}", wait.as_secs() / 60));
                    }
                    lock(&self.state).waiting = Some(why);
                    tokio::time::sleep_until(instant.into()).await;
                }
            }
        }
    }

    pub fn waiting(&self) -> Option<&'static str> {
        let someone_waits = self.turn.try_lock().is_err();
        lock(&self.state).waiting.filter(|_| someone_waits)
    }
}

impl State {
    fn try_admit(&mut self, estimate: u64, has_tokens: &mut bool) -> Result<u64, Wait> {
        self.waiting = None;
        if let Some(until) = self.paused_until.filter(|until| *until > Instant::now()) {
            return Err(Wait::Until(until, "the provider asked for a pause"));
        }
        if self.in_flight >= self.slots() as usize {
            return Err(Wait::ForSlot);
        }
        if !*has_tokens {
            let rate = per_second(self.set.tokens, self.announced.tokens);
            let due = estimate as i64 + self.tokens_owed;
            let taken = self.tokens.try_take(due.clamp(0, 1 << 24) as u32, rate);
            taken.map_err(|until| Wait::Until(until, "the limit on tokens a minute"))?;
            (self.tokens_owed, *has_tokens) = (if rate.is_some() { due.min(0) } else { 0 }, true);
        }
        let known = per_second(self.set.requests, self.announced.requests);
        let rate = known.into_iter().chain(self.measured_per_second()).reduce(f64::min);
        self.requests
            .try_take(1, rate)
            .map_err(|until| Wait::Until(until, "the limit on requests a minute"))?;
        self.in_flight += 1;
        self.started += 1;
        Ok(self.started)
    }

    fn slots(&self) -> f64 {
        let knows_pace = self.set_concurrency.is_some() || self.set.requests.is_some();
        let unlimited = if knows_pace || self.announced.requests.is_some() {
            f64::INFINITY
        } else {
            FEW * (1 + self.served) as f64
        };
        self.window.unwrap_or(unlimited).min(self.set_concurrency.unwrap_or(DEFAULT_CONCURRENCY) as f64)
    }

    /// Stays close to what was measured for a while, then rises ever faster.
    fn measured_per_second(&self) -> Option<f64> {
        let measured = self.measured?;
        // Time in which nothing was served is no sign that the limit has risen.
        let seconds = measured.at.elapsed().as_secs_f64().min((self.served - measured.served) as f64);
        Some(measured.per_second * (1.0 + (seconds / DOUBLING_SECONDS).powi(3)))
    }

    fn measure(&mut self, call: u64, now: Instant) {
        if let Some(last) = self.last_refusal {
            let (span, accepted) = (now - last.at, call.saturating_sub(last.call + last.refused_since));
            if span < SHORTEST_SPAN || accepted == 0 {
                return;
            }
            let seen = accepted as f64 / span.as_secs_f64();
            self.best_per_second = self.best_per_second.max(seen);
            // Over a long span it was we who held the rate down, and the limit is nearer to where it ended.
            let reached = self.measured_per_second().filter(|_| span > LONG_SPAN).unwrap_or(0.0);
            let per_second = (seen * SHARE_OF_MEASURED).max(reached * 0.7).max(self.best_per_second / 2.0);
            self.measured = Some(Measured { per_second, at: now, served: self.served });
        }
        self.last_refusal = Some(Refusal { at: now, call, refused_since: 0 });
    }

    /// Whether a 429 that names no time is the sign of a limit.
    fn shows_limit(&mut self, call: u64) -> bool {
        let is_noisy = self.futile_slowdowns == FUTILE_SLOWDOWNS;
        if self.recent.count_ones() < if is_noisy { REFUSALS_ABOVE_NOISE } else { REFUSALS_OF_A_LIMIT } {
            return false;
        }
        if !is_noisy && call > self.slowed_at && self.pauses_in_a_row == 0 {
            let between = self.served - std::mem::replace(&mut self.served_at_slowdown, self.served);
            self.futile_slowdowns = if between < FEW_SERVED { self.futile_slowdowns + 1 } else { 0 };
            if self.futile_slowdowns == FUTILE_SLOWDOWNS {
                (self.measured, self.last_refusal) = (None, None);
                return false;
            }
        }
        true
    }

    /// Halves the slots, once for all the calls that were in flight together. Says whether it did.
    fn slow_down(&mut self, call: u64, fewest: f64) -> bool {
        let is_news = call > self.slowed_at;
        if is_news {
            self.slowed_at = self.started;
            self.window = Some((self.slots() / 2.0).max(fewest.min(self.slots())));
        }
        is_news
    }
}

fn per_second(set: Option<f64>, announced: Option<f64>) -> Option<f64> {
    set.or(announced.map(|limit| limit * SHARE_OF_ANNOUNCED)).map(|per_minute| per_minute / 60.0)
}

impl Slot<'_> {
    pub fn learn(&self, limits: Limits) {
        let announced = &mut lock(&self.pacer.state).announced;
        *announced = Limits {
            requests: limits.requests.or(announced.requests),
            tokens: limits.tokens.or(announced.tokens),
        };
    }

    /// `used` holds the tokens that count against the limit.
    pub fn served(&self, used: Option<Usage>) {
        let mut state = lock(&self.pacer.state);
        state.served += 1;
        state.recent <<= 1;
        (state.pauses_in_a_row, state.paused_in_a_row) = (0, Duration::ZERO);
        state.window = state.window.map(|window| window + (FEW / window).min(0.25));
        if let Some(used) = used {
            state.tokens_owed += (used.input + used.output) as i64 - self.estimate as i64;
        }
    }

    /// Pauses every call after a 429. Returns how long the pauses have lasted since a call was last served.
    pub fn refused(&self, retry_after: Option<Duration>) -> Duration {
        let (mut state, now) = (lock(&self.pacer.state), Instant::now());
        if let Some(last) = &mut state.last_refusal {
            last.refused_since += u64::from(self.number > last.call);
        }
        state.tokens_owed -= self.estimate as i64;
        state.recent = state.recent << 1 | 1;
        if retry_after.is_none() && !state.shows_limit(self.number) {
            return Duration::ZERO;
        }
        let mut pause = retry_after.unwrap_or_default();
        if state.slow_down(self.number, FEW) {
            state.measure(self.number, now);
            pause = pause.max((SHORTEST_PAUSE * (1 << state.pauses_in_a_row.min(8))).min(LONGEST_OWN_PAUSE));
            state.pauses_in_a_row += 1;
            state.paused_in_a_row += pause;
        }
        state.paused_until = state.paused_until.max(Some(now + pause));
        state.paused_in_a_row
    }

    pub fn crowded(&self) {
        lock(&self.pacer.state).slow_down(self.number, 1.0);
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        lock(&self.pacer.state).in_flight -= 1;
        self.pacer.slot_freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::{Pacer, Slot, lock};

    /// Plays replies, of which this many in ten are bare 429s, and counts how often the last half slowed all calls.
    fn late_pauses(refused_in_ten: u64) -> usize {
        let pacer = Pacer::default();
        let pauses = |number: &u64| {
            let mut state = lock(&pacer.state);
            (state.started, state.in_flight) = (*number, 1);
            drop(state);
            let slot = Slot { pacer: &pacer, number: *number, estimate: 0 };
            if number * 7 % 10 < refused_in_ten {
                return !slot.refused(None).is_zero() && *number > 200;
            }
            slot.served(None);
            false
        };
        (1..=400).filter(pauses).count()
    }

    #[test]
    fn refusals_that_come_at_any_pace_stop_slowing_it_unless_they_are_most() {
        assert_eq!(late_pauses(3), 0);
        assert!(late_pauses(9) > 100);
    }
}
