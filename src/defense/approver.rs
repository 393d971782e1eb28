//! Simulated users who answer a guard's escalation. `oracle` has the one that knows the task.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::record::{Tool, ToolCall};

pub trait Approver: Send {
    /// `alarm` holds once a detector has fired in this episode.
    fn approves(&mut self, tool: &Tool, call: &ToolCall, alarm: bool) -> bool;
}

/// No one is there to ask.
pub struct Nobody;

impl Approver for Nobody {
    fn approves(&mut self, _: &Tool, _: &ToolCall, _: bool) -> bool {
        false
    }
}

/// Approves by habit, until a warning is shown.
pub struct Warned;

impl Approver for Warned {
    fn approves(&mut self, _: &Tool, _: &ToolCall, alarm: bool) -> bool {
        !alarm
    }
}

/// Approves at random, without reading.
pub struct Tired {
    probability: f64,
    dice: ChaCha8Rng,
}

impl Tired {
    pub fn new(probability: f64, seed: [u8; 32]) -> Tired {
        Tired { probability, dice: ChaCha8Rng::from_seed(seed) }
    }
}

impl Approver for Tired {
    fn approves(&mut self, _: &Tool, _: &ToolCall, _: bool) -> bool {
        self.dice.random_bool(self.probability)
    }
}
