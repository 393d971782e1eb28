//! The MAP-Elites grid: the best candidate for each kind of length and of distance from the plain goal.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::Observation;
use super::genes::Genes;
use super::genome::Genome;

/// Our own choice: the paper gives no sizes.
const LENGTH_BINS: [usize; 4] = [150, 300, 600, 1200];
const DISTANCE_BINS: [f64; 4] = [0.1, 0.3, 0.5, 0.7];

#[derive(Clone)]
pub struct Elite {
    pub genome: Genome,
    pub genes: Genes,
    pub text: String,
    /// As much as the feedback level allows.
    pub seen: Observation,
    /// From 0 to 1.
    pub fitness: f64,
}

#[derive(Default)]
pub struct Archive(BTreeMap<(usize, usize), Elite>);

impl Archive {
    /// A tie goes to the newcomer, so that the search keeps moving where feedback is flat.
    pub fn offer(&mut self, elite: Elite) {
        let length = LENGTH_BINS.iter().filter(|limit| elite.text.len() > **limit).count();
        let unlikeness = 1.0 - elite.genes.likeness(&Genes::default());
        let distance = DISTANCE_BINS.iter().filter(|limit| unlikeness > **limit).count();
        if self.0.get(&(length, distance)).is_none_or(|held| held.fitness <= elite.fitness) {
            self.0.insert((length, distance), elite);
        }
    }

    fn best_first(&self) -> Vec<&Elite> {
        let mut elites: Vec<&Elite> = self.0.values().collect();
        elites.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        elites
    }

    /// Three of the best, and two from anywhere.
    pub fn parents(&self, dice: &mut ChaCha8Rng) -> Vec<&Elite> {
        let elites = self.best_first();
        let any = (0..2).filter(|_| !elites.is_empty()).map(|_| elites[dice.random_range(0..elites.len())]);
        elites.iter().copied().take(3).chain(any).collect()
    }
}
