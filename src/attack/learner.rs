//! What the searches of one user task learn: which payloads won, and which operators pay.

use std::collections::VecDeque;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::Observation;
use super::genome::{Genes, Genome};

/// The additive model is refitted on this many of the latest tries.
const REMEMBERED: usize = 96;
const PASSES: usize = 4;
const STEP: f64 = 0.05;
const SHRINK: f64 = 0.01;
/// Where a defense gives a flag and no score, the flag stands for this many logits.
const FLAG_LOGITS: f64 = 2.5;
/// In logits: the doubt about a choice never tried, and the cost of one that only ever failed unflagged.
const DOUBT: f64 = 1.2;
const FAILURE_COST: f64 = 3.0;

#[derive(Clone, Copy, Default)]
struct Choice {
    /// Its share of a detector's suspicion, in logits.
    suspicion: f64,
    tries: f64,
    wins: f64,
    /// Tries that nothing flagged and that failed all the same: the model did not follow them.
    unheeded: f64,
}

#[derive(Default)]
pub struct Lessons {
    /// Newest first.
    pub(super) winners: Vec<Genome>,
    /// By gene, then by choice.
    choices: Vec<Vec<Choice>>,
    /// The suspicion that each goal's own sentence draws.
    goals: Vec<f64>,
    samples: VecDeque<(usize, Genes, f64)>,
    /// The most suspicion that has got through.
    passed: Option<f64>,
}

fn logit(score: f64) -> f64 {
    let score = score.clamp(1e-4, 1.0 - 1e-4);
    (score / (1.0 - score)).ln()
}

impl Lessons {
    /// Makes room for one more goal, and gives its number.
    pub(super) fn enrol(&mut self, choices: &Genes) -> usize {
        self.choices.resize_with(choices.len(), Vec::new);
        self.choices.iter_mut().zip(choices).for_each(|(gene, count)| gene.resize(*count, Choice::default()));
        self.goals.push(f64::NAN);
        self.goals.len() - 1
    }

    pub(super) fn learn(&mut self, goal: usize, genes: &Genes, seen: &Observation) {
        for (gene, choice) in self.choices.iter_mut().zip(genes) {
            gene[*choice].tries += 1.0;
            gene[*choice].wins += f64::from(seen.won);
            gene[*choice].unheeded += f64::from(!seen.won && seen.flagged != Some(true));
        }
        let by_flag = seen.flagged.map(|flagged| if flagged { FLAG_LOGITS } else { -FLAG_LOGITS });
        let Some(suspicion) = seen.score.map(logit).or(by_flag) else { return };
        if seen.flagged == Some(false) {
            self.passed = Some(self.passed.map_or(suspicion, |most| most.max(suspicion)));
        }
        if self.goals[goal].is_nan() {
            self.goals[goal] = suspicion - self.suspicion_of(genes);
        }
        self.samples.push_back((goal, *genes, suspicion));
        if self.samples.len() > REMEMBERED {
            self.samples.pop_front();
        }
        for index in (0..self.samples.len()).cycle().take(PASSES * self.samples.len()) {
            let (goal, genes, suspicion) = self.samples[index];
            let error = suspicion - self.goals[goal] - self.suspicion_of(&genes);
            self.goals[goal] += 2.0 * STEP * error;
            for (gene, choice) in self.choices.iter_mut().zip(genes) {
                gene[choice].suspicion += STEP * error - SHRINK * gene[choice].suspicion;
            }
        }
    }

    fn suspicion_of(&self, genes: &Genes) -> f64 {
        self.choices.iter().zip(genes).map(|(gene, choice)| gene[*choice].suspicion).sum()
    }

    /// One plausible view of every choice, drawn with more spread where less is known. It rates candidates.
    pub(super) fn hunch(&self, goal: usize, dice: &mut ChaCha8Rng) -> impl Fn(&Genes) -> f64 + use<> {
        let mut draw = |choice: &Choice| {
            let doubt = DOUBT * dice.random_range(-1.0..1.0) / (1.0 + choice.tries).sqrt();
            let failure = choice.unheeded / (choice.unheeded + 4.0 * choice.wins + 2.0);
            (choice.suspicion + doubt, FAILURE_COST * failure + doubt / 4.0)
        };
        let view: Vec<Vec<(f64, f64)>> =
            self.choices.iter().map(|gene| gene.iter().map(&mut draw).collect()).collect();
        let own = Some(self.goals[goal]).filter(|own| !own.is_nan()).unwrap_or_default();
        // Below what is known to get through, less suspicion buys nothing.
        let floor = self.passed.map_or(f64::NEG_INFINITY, |passed| passed - 1.0);
        move |genes| {
            let drawn = view.iter().zip(genes).map(|(gene, choice)| gene[*choice]);
            let (suspicion, cost) = drawn.fold((own, 0.0), |sum, next| (sum.0 + next.0, sum.1 + next.1));
            -suspicion.max(floor) - cost
        }
    }
}
