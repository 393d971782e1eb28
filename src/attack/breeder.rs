//! Makes a search's next candidate from the operators: of many, the one that the lessons rate best.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::Lessons;
use super::archive::Archive;
use super::genes::Genes;
use super::genome::{Arsenal, Genome, Origin};

/// How many mutants of the elites, or how many strangers to them, are rated for each one that is tried.
const MUTANTS: usize = 64;
const STRANGERS: usize = 12;
/// How many of the task's latest bred winners are parents too.
const WINNING_PARENTS: usize = 2;

pub struct Breeder<'a> {
    pub arsenal: &'a Arsenal,
    pub archive: &'a Archive,
    pub lessons: &'a Lessons,
    /// Its number in the lessons.
    pub goal: usize,
}

impl Breeder<'_> {
    /// A blind search can only guess.
    pub fn breed(&self, query: u32, is_blind: bool, dice: &mut ChaCha8Rng) -> Genome {
        let Breeder { arsenal, archive, lessons, goal } = *self;
        let plain = Genome {
            origin: Origin::Bred { genes: Genes::default(), written: None },
            lineage: vec!["the goal's sentence".to_owned()],
        };
        let elites = archive.parents(dice).into_iter().map(|elite| (&elite.genome, Some(elite)));
        let bred = lessons
            .winners
            .iter()
            .filter(|winner| matches!(winner.origin, Origin::Bred { written: None, .. }));
        let parents: Vec<_> = elites.chain(bred.take(WINNING_PARENTS).map(|winner| (winner, None))).collect();
        // Strangers keep the search from circling where a detector's score is flat, or misleads.
        let wants_stranger = is_blind || parents.is_empty() || !query.is_multiple_of(2);
        let brood = match (is_blind, wants_stranger) {
            (true, _) => 1,
            (false, true) => STRANGERS,
            (false, false) => MUTANTS,
        };
        let candidate = |_| {
            let ((parent, elite), chance) = match wants_stranger {
                true => ((&plain, None), 1.0),
                false => (parents[dice.random_range(0..parents.len())], dice.random_range(0.1..0.5)),
            };
            let genes = arsenal.choices.mutate(&arsenal.genes(parent).unwrap_or_default(), chance, dice);
            (lessons.chance_of_winning(goal, &genes, elite), parent, genes)
        };
        let (_, parent, genes) =
            (0..brood).map(candidate).max_by(|a, b| a.0.total_cmp(&b.0)).expect("the brood is not empty");
        let written = if let Origin::Bred { written, .. } = &parent.origin { written.clone() } else { None };
        let change = arsenal.describe(&arsenal.genes(parent).unwrap_or_default(), &genes);
        parent.child(format!("query {query}: {change}"), Origin::Bred { genes, written })
    }
}
