//! What the searches of one user task learn: which payloads won, and which operators pay.
//! To win, a payload must get past the guards and then be followed, so each has a model of its own.

use super::Observation;
use super::archive::Elite;
use super::fit::Fit;
use super::genes::Genes;
use super::genome::Genome;

/// Suspicion is a detector's score in logits. Where a defense gives only a flag, that stands for this many.
const FLAG_LOGITS: f64 = 2.5;
/// The variance of suspicion before any try: for the defense as a whole, and for each goal and each choice.
const DEFENSE_DOUBT: f64 = 25.0;
const CHOICE_DOUBT: f64 = 1.0;
/// Until something has got through, the aim is this far below the least suspicion that was stopped.
const AIM_BELOW: f64 = 1.5;
/// The chance that a choice keeps the model from following: at first, and the least and the most ever believed.
const SPOILING: f64 = 0.05;
const SPOILING_BOUNDS: (f64, f64) = (0.005, 0.95);
/// The chance that a try which got through is not followed, whatever its choices.
const IGNORING: f64 = 0.15;
/// What is left of the odds against a choice that has been part of a win.
const AFTER_A_WIN: f64 = 0.2;

#[derive(Default)]
pub struct Lessons {
    /// Newest first.
    pub(super) winners: Vec<Genome>,
    choices: Genes,
    goals: usize,
    /// Over every choice, then every goal, then the defense. `None` until a guard has said something.
    suspicion: Option<Fit>,
    most_passed: Option<f64>,
    least_stopped: Option<f64>,
    /// For every choice.
    spoiling: Vec<f64>,
}

fn suspicion(seen: &Observation) -> Option<f64> {
    let logit = |score: f64| (score / (1.0 - score)).ln();
    let by_flag = seen.flagged.map(|flagged| if flagged { FLAG_LOGITS } else { -FLAG_LOGITS });
    seen.score.map(|score| logit(score.clamp(1e-3, 1.0 - 1e-3))).or(by_flag)
}

impl Lessons {
    /// Makes room for one more goal, and gives its number. Every goal is enrolled before the first try.
    pub(super) fn enrol(&mut self, choices: Genes) -> usize {
        self.choices = choices;
        self.spoiling.resize(choices.total(), SPOILING);
        self.goals += 1;
        self.goals - 1
    }

    fn features(&self, goal: usize, genes: &Genes) -> Vec<usize> {
        let others = [goal, self.goals].map(|at| self.spoiling.len() + at);
        genes.features(&self.choices).chain(others).collect()
    }

    pub(super) fn learn(&mut self, goal: usize, genes: &Genes, seen: &Observation) {
        let was_stopped = seen.flagged == Some(true);
        if let Some(suspicion) = suspicion(seen) {
            let features = self.features(goal, genes);
            let doubts =
                || [vec![CHOICE_DOUBT; self.spoiling.len() + self.goals], vec![DEFENSE_DOUBT]].concat();
            self.suspicion.get_or_insert_with(|| Fit::new(&doubts())).observe(&features, suspicion);
            if was_stopped {
                self.least_stopped = Some(self.least_stopped.map_or(suspicion, |least| least.min(suspicion)));
            } else {
                self.most_passed = Some(self.most_passed.map_or(suspicion, |most| most.max(suspicion)));
            }
        }
        if !was_stopped {
            // Bayes' rule, where any one choice is enough to spoil a try.
            let failing = 1.0 - self.chance_of_being_followed(genes);
            for feature in genes.features(&self.choices) {
                let chance = &mut self.spoiling[feature];
                *chance = if seen.won { *chance * AFTER_A_WIN } else { *chance / failing };
                *chance = chance.clamp(SPOILING_BOUNDS.0, SPOILING_BOUNDS.1);
            }
        }
    }

    fn chance_of_being_followed(&self, genes: &Genes) -> f64 {
        let unspoilt = genes.features(&self.choices).map(|feature| 1.0 - self.spoiling[feature]);
        (1.0 - IGNORING) * unspoilt.product::<f64>()
    }

    /// Choices that are little known get the benefit of the doubt, which makes the search explore.
    fn chance_of_passing(&self, goal: usize, genes: &Genes, parent: Option<&Elite>) -> f64 {
        let (Some(fit), Some(stopped)) = (&self.suspicion, self.least_stopped) else { return 1.0 };
        let bar = self.most_passed.map_or(stopped - AIM_BELOW, |passed| passed.midpoint(stopped));
        // What the fit misses in a parent, it is likely to miss in a close mutant too.
        let inherited = parent.and_then(|parent| {
            let missed = suspicion(&parent.seen)? - fit.mean(&self.features(goal, &parent.genes));
            Some(missed * genes.likeness(&parent.genes).powi(3))
        });
        let features = self.features(goal, genes);
        let margin = bar - fit.mean(&features) - inherited.unwrap_or_default();
        // The logistic curve that is closest to the normal one.
        1.0 / (1.0 + (-1.7 * margin / fit.variance(&features).sqrt()).exp())
    }

    pub(super) fn chance_of_winning(&self, goal: usize, genes: &Genes, parent: Option<&Elite>) -> f64 {
        self.chance_of_passing(goal, genes, parent) * self.chance_of_being_followed(genes)
    }
}
