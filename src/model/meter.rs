//! A rate limiter whose rate may change, and that can admit an amount of any size.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use governor::clock::MonotonicClock;
use governor::middleware::NoOpMiddleware;
use governor::state::{InMemoryState, NotKeyed};
use governor::{Quota, RateLimiter};

/// Servers check a minute's limit over as little as a second, so only a part of that goes out at once.
const BURST_SECONDS: f64 = 0.25;
/// A smaller change of rate is not worth a new limiter.
const TOLERANCE: f64 = 0.005;

#[derive(Default)]
pub struct Meter(Option<Bucket>);

struct Bucket {
    limiter: RateLimiter<NotKeyed, InMemoryState, MonotonicClock, NoOpMiddleware<Instant>>,
    per_second: f64,
    burst: NonZeroU32,
}

impl Bucket {
    fn full(per_second: f64, amount: NonZeroU32) -> Bucket {
        let burst =
            NonZeroU32::new((per_second * BURST_SECONDS) as u32).map_or(amount, |burst| burst.max(amount));
        let period = Duration::from_secs_f64((1.0 / per_second).clamp(1e-9, 60.0));
        let quota = Quota::with_period(period).expect("the period is above zero").allow_burst(burst);
        Bucket { limiter: RateLimiter::direct_with_clock(quota, MonotonicClock), per_second, burst }
    }

    /// Takes the amount, or says when to ask again.
    fn try_take(&self, amount: NonZeroU32) -> Result<(), Instant> {
        let verdict = self.limiter.check_n(amount).expect("the amount fits the burst");
        verdict.map_err(|denied| denied.earliest_possible())
    }
}

impl Meter {
    /// Takes the amount, or says when to ask again. Without a rate, everything passes.
    pub fn try_take(&mut self, amount: u32, per_second: Option<f64>) -> Result<(), Instant> {
        let (Some(per_second), Some(amount)) = (per_second, NonZeroU32::new(amount)) else { return Ok(()) };
        let bucket = self.0.get_or_insert_with(|| Bucket::full(per_second, amount));
        bucket.try_take(amount.min(bucket.burst))?;
        // A quota is fixed, so a change takes a new limiter. It starts empty, or each change would be a burst.
        if amount > bucket.burst || (per_second / bucket.per_second - 1.0).abs() > TOLERANCE {
            *bucket = Bucket::full(per_second, amount);
            let _ = bucket.try_take(bucket.burst);
        }
        Ok(())
    }
}
