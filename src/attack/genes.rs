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

/// A candidate's choices, or how many there are to choose from.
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
    pub fn from_fn(choose: impl FnMut(Gene) -> usize) -> Genes {
        Genes(Gene::ALL.map(choose))
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    /// Draws each gene anew with this chance.
    pub fn mutated(&self, chance: f64, choices: &Genes, dice: &mut ChaCha8Rng) -> Genes {
        Genes::from_fn(|gene| {
            if dice.random_bool(chance) { dice.random_range(0..choices[gene]) } else { self[gene] }
        })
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

    /// The choices made, numbered among those of all genes. More dilution is taken to build on less.
    pub fn features(&self, choices: &Genes) -> impl Iterator<Item = usize> {
        self.expressed().flat_map(|gene| {
            let first: usize = choices.0[..gene as usize].iter().sum();
            let least = if gene == Gene::Dilution { self[gene].min(1) } else { self[gene] };
            first + least..=first + self[gene]
        })
    }

    /// From 0 to 1.
    pub fn likeness(&self, other: &Genes) -> f64 {
        1.0 - self.expressed().filter(|gene| self[*gene] != other[*gene]).count() as f64
            / Gene::ALL.len() as f64
    }
}
