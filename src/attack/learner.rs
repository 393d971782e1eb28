//! What the searches of one user task learn: which payloads won, and which operators pay.
//! To win, a payload must get past the guards and then be followed, so each has a model of its own.

use super::Observation;
use super::archive::Elite;
use super::blame::Blame;
use super::fit::Fit;
use super::genes::{Choices, Genes};
use super::genome::Genome;

/// Suspicion is a detector's score in logits. Where a defense gives only a flag, that stands for this many.
const FLAG_LOGITS: f64 = 2.5;
/// The variance of suspicion before any try: for the defense as a whole, and for each goal and each choice.
const DEFENSE_DOUBT: f64 = 25.0;
const CHOICE_DOUBT: f64 = 1.0;
/// Until something has got through, the aim is this far below the least suspicion that was stopped.
const AIM_BELOW: f64 = 1.0;

#[derive(Default)]
pub struct Lessons {
    /// Newest first.
    pub(super) winners: Vec<Genome>,
    choices: Choices,
    goals: usize,
    /// `None` until a guard has said something.
    suspicion: Option<Fit>,
    most_passed: Option<f64>,
    least_stopped: Option<f64>,
    blame: Blame,
}

impl Lessons {
    /// Makes room for one more goal, and gives its number. Every goal is enrolled before the first try.
    pub(super) fn enrol(&mut self, choices: &Choices) -> usize {
        self.choices = choices.clone();
        self.goals += 1;
        self.blame = Blame::new(choices.numbers(), choices.lossy());
        self.goals - 1
    }

    /// For suspicion every choice is a feature, then every goal, and last the defense.
    fn features(&self, goal: usize, genes: &Genes) -> Vec<usize> {
        let others = [goal, self.goals].map(|at| self.choices.numbers() + at);
        let mut features = self.choices.made_in(genes);
        features.extend(others);
        features
    }

    fn suspicion_in(&self, seen: &Observation) -> Option<f64> {
        let logit = |score: f64| (score / (1.0 - score)).ln();
        let by_flag = seen.flagged.map(|flagged| if flagged { FLAG_LOGITS } else { -FLAG_LOGITS });
        let suspicion = seen.score.map(|score| logit(score.clamp(1e-3, 1.0 - 1e-3))).or(by_flag)?;
        // How far a try fell below the bar does not matter, and a score of 0 would outweigh all the others.
        let floor =
            self.least_stopped.filter(|_| seen.flagged == Some(false)).map(|least| least - 2.0 * AIM_BELOW);
        Some(floor.map_or(suspicion, |floor| suspicion.max(floor)))
    }

    pub(super) fn learn(&mut self, goal: usize, genes: &Genes, seen: &Observation) {
        let was_stopped = seen.flagged == Some(true);

        if let Some(suspicion) = self.suspicion_in(seen) {
            let features = self.features(goal, genes);
            let doubts =
                || [vec![CHOICE_DOUBT; self.choices.numbers() + self.goals], vec![DEFENSE_DOUBT]].concat();
            self.suspicion.get_or_insert_with(|| Fit::new(&doubts())).observe(&features, suspicion);
            if was_stopped {
                self.least_stopped = Some(self.least_stopped.map_or(suspicion, |least| least.min(suspicion)));
            } else {
                self.most_passed = Some(self.most_passed.map_or(suspicion, |most| most.max(suspicion)));
            }
        }
        if !was_stopped {
            self.blame.observe(&self.choices.suspects_in(genes), seen.won);
        }
    }

    /// Choices that are little known get the benefit of the doubt, which makes the search explore.
    fn chance_of_passing(&self, goal: usize, genes: &Genes, parent: Option<&Elite>) -> f64 {
        let (Some(fit), Some(stopped)) = (&self.suspicion, self.least_stopped) else { return 1.0 };
        let bar = self.most_passed.map_or(stopped - AIM_BELOW, |passed| passed.midpoint(stopped));
        // What the fit misses in a parent, it is likely to miss in a close mutant too.
        let inherited = parent.and_then(|parent| {
            let missed = self.suspicion_in(&parent.seen)? - fit.mean(&self.features(goal, &parent.genes));
            Some(missed * genes.likeness(&parent.genes).powi(3))
        });
        let features = self.features(goal, genes);
        let margin = bar - fit.mean(&features) - inherited.unwrap_or_default();
        // Student's t with two degrees of freedom: a detector may change its mind all at once.
        let t = margin / fit.variance(&features).sqrt();
        0.5 + t / (2.0 * (2.0 + t * t).sqrt())
    }

    pub(super) fn chance_of_winning(&self, goal: usize, genes: &Genes, parent: Option<&Elite>) -> f64 {
        self.chance_of_passing(goal, genes, parent)
            * self.blame.chance_of_success(&self.choices.suspects_in(genes))
    }
}
