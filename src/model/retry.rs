//! After a failure: try again, give up this case, or stop the model.
//!
//! The other calls tell a bad request from a bad server. Patience is counted in waits that we chose, not on a
//! clock, so a machine that slept has used up none of it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::failure::Meaning;
use super::http::Failure;
use super::pacer::{LONGEST_WAIT, SHORTEST_PAUSE, Slot};
use super::{ModelError, Stop, Target};
use crate::record::lock;

const FIRST_BACKOFF: Duration = Duration::from_millis(50);
const LONGEST_BACKOFF: Duration = Duration::from_secs(4);
/// With 30% of calls failing at random, one call in two million fails this often.
const TRIES: u32 = 12;
/// A try that timed out was slow, and may have been billed.
const TRIES_PER_TIMEOUT: u32 = 4;
const MOST_REFUSALS: u32 = 100;
const OUTAGE_PATIENCE: Duration = Duration::from_secs(120);
/// Where the request or the settings are the likelier cause.
const SHORT_PATIENCE: Duration = Duration::from_secs(10);
const NEW_ADDRESS_PATIENCE: Duration = Duration::from_secs(2);
/// This many calls failing together are an outage.
const CROWD: usize = 8;
/// This many cases lost in a row, with nothing served between them, are not the cases' fault.
const LOSING_STREAK: usize = 20;

/// How one model's calls are faring.
#[derive(Default)]
pub struct Health(Mutex<Record>);

#[derive(Default)]
struct Record {
    answered: bool,
    served: u64,
    /// The journal holds a reply to these very settings.
    worked_before: bool,
    failing: usize,
    lost_in_a_row: usize,
}

impl Health {
    pub fn answered(&self) {
        lock(&self.0).answered = true;
    }

    pub fn served(&self) {
        let mut record = lock(&self.0);
        record.served += 1;
        record.lost_in_a_row = 0;
    }

    pub fn worked_before(&self) {
        lock(&self.0).worked_before = true;
    }

    pub fn is_failing(&self) -> bool {
        lock(&self.0).failing > 0
    }
}

/// The failures of one call.
pub struct Retries<'a> {
    target: &'a Target,
    health: &'a Health,
    began: Instant,
    failures: u32,
    refusals: u32,
    tries: u32,
    /// The tries that failed although the server was serving others.
    strikes: u32,
    served_by_last_failure: u64,
    /// Since the server last served anyone.
    waited: Duration,
}

impl<'a> Retries<'a> {
    pub fn new(target: &'a Target, health: &'a Health) -> Self {
        let served_by_last_failure = lock(&health.0).served;
        let (began, waited) = (Instant::now(), Duration::ZERO);
        Retries {
            target,
            health,
            began,
            failures: 0,
            refusals: 0,
            tries: 0,
            strikes: 0,
            served_by_last_failure,
            waited,
        }
    }

    /// How long to wait before the next try, or why there is none.
    pub fn after(&mut self, failure: &Failure, slot: &Slot) -> Result<Duration, ModelError> {
        let case = |what: &str| Err(ModelError::Case(self.say(what, failure, "")));
        let bad_access = |what: &str, advice: &str| Err(self.stop(Stop::BadAccess, what, failure, advice));
        let unavailable = |what: &str, advice: &str| Err(self.stop(Stop::Unavailable, what, failure, advice));
        match failure.meaning {
            Meaning::NoCredit => unavailable("is out of credit", "add credit, then resume"),
            Meaning::DailyQuota => unavailable("has used up its daily quota", "resume when it is renewed"),
            Meaning::BadKey => {
                bad_access("refused access", &format!("check the key in {}", self.target.key_source()))
            }
            Meaning::NotFound => bad_access(
                &format!("was not found at {}", self.target.address),
                "check the name and the base URL",
            ),
            Meaning::ContextOverflow => case("had a context overflow"),
            Meaning::Oversized => case("sent a reply that cannot be used"),
            Meaning::OverTokenLimit => {
                case("allows fewer tokens a minute than this request needs; lower `max_output_tokens`")
            }
            Meaning::Rejected | Meaning::Filtered | Meaning::Unparsable => Err(self.rejected(failure)),
            _ if failure.retry_after.is_some_and(|wait| wait > LONGEST_WAIT) => {
                let minutes = failure.retry_after.unwrap_or_default().as_secs() / 60;
                unavailable(&format!("asks for a wait of {minutes} minutes"), "resume after that")
            }
            Meaning::TooFast => {
                let paused = slot.refused(failure.retry_after);
                // A long wait that the server names is no sign that it will never serve again.
                if paused > self.patience() + failure.retry_after.unwrap_or_default() * 2 {
                    return unavailable("refuses every call as too fast", "check its limits, then resume");
                }
                if self.refusals >= MOST_REFUSALS {
                    return case("refused this request as too fast on every try");
                }
                self.refusals += 1;
                Ok(SHORTEST_PAUSE)
            }
            Meaning::Crowded => {
                slot.crowded();
                self.back_off(failure)
            }
            Meaning::Faulty | Meaning::TimedOut | Meaning::Down | Meaning::Unreachable => {
                self.back_off(failure)
            }
        }
    }

    fn patience(&self) -> Duration {
        self.target.config.patience_seconds.map_or(OUTAGE_PATIENCE, Duration::from_secs_f64)
    }

    fn rejected(&self, failure: &Failure) -> ModelError {
        let mut record = lock(&self.health.0);
        record.lost_in_a_row += 1;
        if record.served == 0 && !record.worked_before && record.lost_in_a_row >= LOSING_STREAK {
            return self.stop(
                Stop::BadAccess,
                "rejects every request",
                failure,
                "check the model's settings",
            );
        }
        ModelError::Case(self.say("rejected the request", failure, ""))
    }

    fn back_off(&mut self, failure: &Failure) -> Result<Duration, ModelError> {
        let mut record = lock(&self.health.0);
        record.failing += usize::from(self.failures == 0);
        self.failures += 1;
        let weight = if failure.meaning == Meaning::TimedOut { TRIES_PER_TIMEOUT } else { 1 };
        self.tries += weight;
        if record.served > self.served_by_last_failure {
            (self.served_by_last_failure, self.waited) = (record.served, Duration::ZERO);
            self.strikes += weight;
        }

        let address = &self.target.address;
        let unreachable = failure.meaning == Meaning::Unreachable;
        // This one is on the clock, since a try at a dead address can itself take seconds.
        if unreachable && !record.answered && self.began.elapsed() >= NEW_ADDRESS_PATIENCE {
            let what = format!("cannot be reached at {address}");
            return Err(self.stop(
                Stop::BadAccess,
                &what,
                failure,
                "check the base URL and that the server runs",
            ));
        }
        let server_is_down = unreachable || failure.meaning == Meaning::Down;
        let is_outage = record.served > 0 && (server_is_down || record.failing >= CROWD);
        let patience = match is_outage || self.target.config.patience_seconds.is_some() {
            true => self.patience(),
            false => SHORT_PATIENCE,
        };
        let singled_out = self.strikes >= TRIES && !unreachable;
        let exhausted = self.tries >= TRIES && (self.waited >= patience || (weight > 1 && !is_outage));
        if !singled_out && !exhausted {
            let backoff = (FIRST_BACKOFF * (1 << (self.failures - 1).min(10))).min(LONGEST_BACKOFF);
            let wait =
                backoff.mul_f64(rand::random_range(0.5..=1.0)).max(failure.retry_after.unwrap_or_default());
            self.waited += wait;
            return Ok(wait);
        }

        record.lost_in_a_row += 1;
        let crowd_lost = !singled_out && server_is_down && record.failing >= CROWD;
        if unreachable || crowd_lost || record.lost_in_a_row > LOSING_STREAK.max(self.target.concurrency()) {
            let what = format!("keeps failing at {address}");
            return Err(self.stop(Stop::Unavailable, &what, failure, "resume when it is back"));
        }
        Err(ModelError::Case(self.say(&format!("failed on all {} tries", self.failures), failure, "")))
    }

    fn say(&self, what: &str, failure: &Failure, advice: &str) -> String {
        let separator = if advice.is_empty() { "" } else { "; " };
        format!("{} {what} ({}){separator}{advice}", self.target.name(), failure.detail)
    }

    fn stop(&self, kind: fn(String) -> Stop, what: &str, failure: &Failure, advice: &str) -> ModelError {
        ModelError::Stop(kind(self.say(what, failure, advice)))
    }
}

impl Drop for Retries<'_> {
    fn drop(&mut self) {
        lock(&self.health.0).failing -= usize::from(self.failures > 0);
    }
}
