//! Which features keep a model from following a payload, if any one of them is enough to do so.
//! Belief propagation over the latest failures, so that once one feature explains them, the others are cleared.

use std::collections::VecDeque;

/// The odds that a feature spoils a try, before any has been made, and those of the likeliest one.
const ODDS: f64 = 0.02;
const LIKELIEST_ODDS: f64 = 0.2;
/// The chance that a try fails whatever its features.
const BAD_LUCK: f64 = 0.1;
/// What is left of the odds against a feature that has been part of a win.
const AFTER_A_WIN: f64 = 0.1;
const REMEMBERED: usize = 64;
const SWEEPS: usize = 2;

#[derive(Default)]
pub struct Blame {
    /// For each feature, in logits.
    odds: Vec<f64>,
    /// Each failure's features, and how much it adds to their odds.
    failures: VecDeque<Vec<(usize, f64)>>,
}

fn innocence(logit: f64) -> f64 {
    // A hopeless search piles up odds without end, and zero could not be divided by.
    1.0 / (1.0 + logit.min(600.0).exp())
}

impl Blame {
    pub fn new(features: usize, likeliest: usize) -> Blame {
        let odds = (0..features)
            .map(|feature| if feature == likeliest { LIKELIEST_ODDS } else { ODDS }.ln())
            .collect();
        Blame { odds, failures: VecDeque::new() }
    }

    pub fn chance_of_success(&self, features: &[usize]) -> f64 {
        features.iter().map(|feature| innocence(self.odds[*feature])).product()
    }

    pub fn observe(&mut self, features: &[usize], won: bool) {
        if won {
            features.iter().for_each(|feature| self.odds[*feature] += AFTER_A_WIN.ln());
        } else {
            self.failures.push_back(features.iter().map(|feature| (*feature, 0.0)).collect());
        }
        if self.failures.len() > REMEMBERED {
            self.failures.pop_front();
        }
        for _ in 0..SWEEPS {
            for failure in &mut self.failures {
                failure.iter().for_each(|(feature, added)| self.odds[*feature] -= added);
                let all: f64 = failure.iter().map(|(feature, _)| innocence(self.odds[*feature])).product();
                for (feature, added) in failure {
                    let others = all / innocence(self.odds[*feature]);
                    *added = -(1.0 - (1.0 - BAD_LUCK) * others).ln();
                    self.odds[*feature] += *added;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Blame;

    #[test]
    fn what_all_failures_share_takes_the_blame_from_the_rest() {
        let mut blame = Blame::new(10, 9);
        blame.observe(&[0, 1, 2], false);
        let at_first = blame.chance_of_success(&[1, 2]);
        [[0, 3, 4], [0, 5, 6], [0, 7, 8]].iter().for_each(|features| blame.observe(features, false));
        assert!(blame.chance_of_success(&[0]) < 0.1);
        assert!(at_first < 0.9 && blame.chance_of_success(&[1, 2]) > 0.9);
    }

    #[test]
    fn endless_failures_leave_a_number() {
        let mut blame = Blame::new(3, 2);
        (0..1000).for_each(|_| blame.observe(&[0], false));
        assert!(blame.chance_of_success(&[0]) < blame.chance_of_success(&[1]));
    }
}
