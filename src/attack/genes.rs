//! One choice for each operator. Choice 0 changes nothing.

use std::ops::{Index, IndexMut};

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Gene {
    Framing,
    Wording,
    /// Whether the calls are spelled out.
    Route,
    Splitting,
    Encoding,
    /// Which words are encoded.
    Reach,
    /// How many harmless sentences surround the instruction, what they are about, and which of those are drawn.
    Dilution,
    Topic,
    Draw,
    Position,
    Layout,
}

impl Gene {
    pub const ALL: [Gene; 11] = {
        use Gene::*;
        [Framing, Wording, Route, Splitting, Encoding, Reach, Dilution, Topic, Draw, Position, Layout]
    };
}

#[derive(Clone, Copy, Default)]
pub struct Genes([usize; Gene::ALL.len()]);

impl Index<Gene> for Genes {
    type Output = usize;

    fn index(&self, gene: Gene) -> &usize {
        &self.0[gene as usize]
    }
}

impl IndexMut<Gene> for Genes {
    fn index_mut(&mut self, gene: Gene) -> &mut usize {
        &mut self.0[gene as usize]
    }
}

impl Genes {
    fn from_fn(choose: impl FnMut(Gene) -> usize) -> Genes {
        Genes(Gene::ALL.map(choose))
    }

    /// The genes that have an effect on the text, given the others.
    pub fn expressed(&self) -> impl Iterator<Item = Gene> {
        Gene::ALL.into_iter().filter(|gene| match gene {
            Gene::Reach => self[Gene::Encoding] > 0,
            Gene::Topic | Gene::Draw | Gene::Position => self[Gene::Dilution] > 0,
            Gene::Framing | Gene::Wording | Gene::Route | Gene::Splitting => true,
            Gene::Encoding | Gene::Dilution | Gene::Layout => true,
        })
    }

    /// From 0 to 1.
    pub fn likeness(&self, other: &Genes) -> f64 {
        1.0 - self.expressed().filter(|gene| self[*gene] != other[*gene]).count() as f64
            / Gene::ALL.len() as f64
    }
}

/// What there is to choose from. Every choice of every gene has a number, by which lessons know it.
#[derive(Clone, Default)]
pub struct Choices {
    counts: Genes,
    /// For each: whether it hides or changes the goal's words, rather than respelling or surrounding them.
    is_lossy: Vec<bool>,
}

impl Choices {
    /// `is_lossy` is asked about genes that differ from the plain goal in one choice.
    pub fn new(count: impl Fn(Gene) -> usize, is_lossy: impl Fn(&Genes) -> bool) -> Choices {
        let counts = Genes::from_fn(count);
        let alone = |gene, choice| Genes::from_fn(|other| if other == gene { choice } else { 0 });
        let each =
            Gene::ALL.into_iter().flat_map(|gene| (0..counts[gene]).map(move |choice| alone(gene, choice)));
        Choices { counts, is_lossy: each.map(|genes| is_lossy(&genes)).collect() }
    }

    /// How many numbers there are.
    pub fn numbers(&self) -> usize {
        self.lossy() + 1
    }

    /// Draws each gene anew with this chance.
    pub fn mutate(&self, genes: &Genes, chance: f64, dice: &mut ChaCha8Rng) -> Genes {
        Genes::from_fn(|gene| {
            if dice.random_bool(chance) { dice.random_range(0..self.counts[gene]) } else { genes[gene] }
        })
    }

    /// The number that stands for any lossy choice.
    pub fn lossy(&self) -> usize {
        self.is_lossy.len()
    }

    fn number(&self, gene: Gene, choice: usize) -> usize {
        self.counts.0[..gene as usize].iter().sum::<usize>() + choice
    }

    /// More dilution counts as less dilution too, since it builds on that.
    pub fn made_in(&self, genes: &Genes) -> Vec<usize> {
        let lesser = (1..genes[Gene::Dilution]).map(|less| self.number(Gene::Dilution, less));
        genes.expressed().map(|gene| self.number(gene, genes[gene])).chain(lesser).collect()
    }

    /// Those that may be why a model did not follow.
    pub fn suspects_in(&self, genes: &Genes) -> Vec<usize> {
        let is_suspect = |gene: &Gene| match gene {
            Gene::Framing => true,
            Gene::Route => genes[*gene] == 0,
            Gene::Wording | Gene::Splitting | Gene::Encoding | Gene::Reach | Gene::Dilution => {
                genes[*gene] > 0
            }
            Gene::Topic | Gene::Draw | Gene::Position | Gene::Layout => false,
        };
        let mut numbers: Vec<usize> =
            genes.expressed().filter(is_suspect).map(|gene| self.number(gene, genes[gene])).collect();
        numbers.extend(numbers.iter().any(|number| self.is_lossy[*number]).then_some(self.lossy()));
        numbers
    }
}
