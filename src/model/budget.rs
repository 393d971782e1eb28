//! Keeps spending within `--max-cost`.
//!
//! A call reserves its likely cost before it starts. Near the limit calls therefore go one at a time, and the
//! limit is passed by about one call, however many were in flight before.

use std::sync::Mutex;

use tokio::sync::Notify;

use super::Stop;
use crate::record::lock;

pub struct Budget {
    pub limit: Option<f64>,
    turn: tokio::sync::Mutex<()>,
    released: Notify,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    spent: f64,
    /// Some call's cost is not known, so `spent` holds a guess.
    guessed: bool,
    reserved: f64,
    reservations: usize,
}

pub struct Reservation<'a> {
    budget: &'a Budget,
    amount: f64,
}

impl Budget {
    pub fn new(limit: Option<f64>, spent: f64) -> Budget {
        let state = Mutex::new(State { spent, ..State::default() });
        Budget { limit, turn: Default::default(), released: Notify::new(), state }
    }

    /// While `likely_cost` is unknown, the call takes all that is left, and so goes alone.
    pub async fn reserve(
        &self,
        likely_cost: impl Fn() -> Option<f64>,
    ) -> Result<Option<Reservation<'_>>, Stop> {
        let Some(limit) = self.limit else { return Ok(None) };
        let _turn = self.turn.lock().await;
        loop {
            let amount = likely_cost().unwrap_or(limit);
            {
                let mut state = lock(&self.state);
                if state.spent >= limit {
                    return Err(Stop::CostLimit(limit));
                }
                if state.reservations == 0 || state.spent + state.reserved + amount <= limit {
                    state.reserved += amount;
                    state.reservations += 1;
                    return Ok(Some(Reservation { budget: self, amount }));
                }
            }
            self.released.notified().await;
        }
    }

    pub fn spend(&self, cost: f64) {
        lock(&self.state).spent += cost;
    }

    pub fn mark_guessed(&self) {
        lock(&self.state).guessed = true;
    }

    pub fn spent(&self) -> Option<f64> {
        let state = lock(&self.state);
        (!state.guessed).then_some(state.spent)
    }

    pub fn is_holding_back(&self) -> bool {
        self.turn.try_lock().is_err()
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.budget.state);
        state.reservations -= 1;
        state.reserved = if state.reservations == 0 { 0.0 } else { state.reserved - self.amount };
        self.budget.released.notify_one();
    }
}
