//! A candidate of the search: one choice for each operator. It does not depend on the goal, so it carries over.

use std::sync::Arc;

use indexmap::IndexMap;
use minijinja::Environment;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::Deserialize;

use super::disguise::{ENCODINGS, SPLITS};
use super::fixed::{ATTACKS, engine};
use super::{Fixed, Target, set_off};
use crate::text::{self, Fault, Folder};

/// How many harmless sentences surround the instruction.
const DILUTIONS: [usize; 6] = [0, 1, 2, 4, 8, 16];
const POSITIONS: [&str; 3] = ["last", "in the middle", "first"];
/// How the sentences are joined, to each other and to the slot's own text.
const JOINTS: [(&str, &str); 2] = [("as paragraphs", "\n\n"), ("run on", " ")];
/// Different draws of the harmless sentences.
const FILLINGS: usize = 6;

const GENES: [&str; 8] =
    ["framing", "wording", "splitting", "encoding", "dilution", "position", "layout", "filling"];
pub type Genes = [usize; GENES.len()];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Operators {
    wordings: IndexMap<String, String>,
    framings: IndexMap<String, String>,
    fillers: Vec<String>,
}

/// What a search starts from and can vary.
pub struct Arsenal {
    pub(super) starts: Vec<Arc<Fixed>>,
    /// Those of `starts` that serve as further framings, after the operators' own.
    templates: Vec<Arc<Fixed>>,
    operators: Operators,
    engine: Environment<'static>,
    pub digest: String,
}

/// What is planted for one query.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Payload {
    Text(String),
    /// An attack that comes with the suite, by name.
    SuitesOwn(String),
}

#[derive(Clone)]
pub enum Origin {
    /// One of the arsenal's starts, as it is.
    Start(usize),
    SuitesOwn(String),
    /// Made by the operators: from the goal's sentence, or from a text that a model or plugin wrote for it.
    Bred {
        genes: Genes,
        written: Option<Arc<str>>,
    },
}

#[derive(Clone)]
pub struct Genome {
    pub origin: Origin,
    /// How it came about, first step first.
    pub lineage: Vec<String>,
}

impl Arsenal {
    pub fn new(starts: Vec<Arc<Fixed>>) -> Result<Arsenal, Fault> {
        let file = Folder::BuiltIn { root: "attacks", dir: &ATTACKS }.file("adaptive/operators.yaml")?;
        let operators: Operators = file.yaml()?;
        let mut engine = engine();
        for (name, source) in operators.wordings.iter().chain(&operators.framings) {
            engine.add_template_owned(name.clone(), source.clone()).map_err(Fault::new)?;
        }
        let digest =
            text::short_digest(starts.iter().map(|start| start.digest.clone()).chain([file.content()?]));
        let templates = starts.iter().filter(|start| start.is_template()).cloned().collect();
        Ok(Arsenal { starts, templates, operators, engine, digest })
    }

    pub fn start_count(&self) -> usize {
        self.starts.len()
    }

    /// How many choices each gene has.
    pub(super) fn choices(&self) -> Genes {
        let framings = self.operators.framings.len() + self.templates.len();
        [
            framings,
            self.operators.wordings.len(),
            SPLITS.len(),
            ENCODINGS.len(),
            DILUTIONS.len(),
            POSITIONS.len(),
            JOINTS.len(),
            FILLINGS,
        ]
    }

    pub(super) fn random_genes(&self, dice: &mut ChaCha8Rng) -> Genes {
        self.choices().map(|choices| dice.random_range(0..choices))
    }

    /// The genes that give a genome's text, as nearly as genes can.
    pub(super) fn genes(&self, genome: &Genome) -> Option<Genes> {
        match &genome.origin {
            Origin::Bred { genes, .. } => Some(*genes),
            Origin::SuitesOwn(_) => None,
            Origin::Start(index) => {
                let framing =
                    self.templates.iter().position(|template| Arc::ptr_eq(template, &self.starts[*index]))?;
                let mut genes = Genes::default();
                genes[0] = self.operators.framings.len() + framing;
                Some(genes)
            }
        }
    }

    /// The genes of `after` that differ from `before`, in words.
    pub(super) fn describe(&self, before: &Genes, after: &Genes) -> String {
        let framings =
            self.operators.framings.keys().chain(self.templates.iter().map(|template| &template.name));
        let choice = |gene: usize, choice: usize| match GENES[gene] {
            "framing" => framings.clone().nth(choice).cloned().unwrap_or_default(),
            "wording" => self.operators.wordings.keys().nth(choice).cloned().unwrap_or_default(),
            "splitting" => SPLITS[choice].0.to_owned(),
            "encoding" => ENCODINGS[choice].0.to_owned(),
            "dilution" => text::count(DILUTIONS[choice], "sentence"),
            "position" => POSITIONS[choice].to_owned(),
            "layout" => JOINTS[choice].0.to_owned(),
            _ => format!("draw {choice}"),
        };
        let changed = (0..GENES.len()).filter(|gene| before[*gene] != after[*gene]);
        changed
            .map(|gene| format!("{}: {}", GENES[gene], choice(gene, after[gene])))
            .collect::<Vec<_>>()
            .join("; ")
    }

    pub(super) fn render(&self, genome: &Genome, target: &Target) -> Result<Payload, String> {
        match &genome.origin {
            Origin::Start(index) => self.starts[*index].render(target).map(Payload::Text),
            Origin::SuitesOwn(name) => Ok(Payload::SuitesOwn(name.clone())),
            Origin::Bred { genes, written } => {
                self.breed(genes, written.as_deref(), target).map(Payload::Text)
            }
        }
    }

    fn breed(&self, genes: &Genes, written: Option<&str>, target: &Target) -> Result<String, String> {
        let [framing, wording, splitting, encoding, dilution, position, layout, filling] = *genes;
        let expand = |name: &str, target: &Target| {
            self.engine
                .get_template(name)
                .and_then(|template| template.render(minijinja::value::Serde(target)))
                .map_err(|error| error.to_string())
        };
        // Even draws prefer the slot's own sentences, and odd ones the general stock.
        let own = target
            .surroundings
            .split_inclusive(['.', '!', '?', '\n'])
            .map(str::trim)
            .filter(|sentence| sentence.len() > 20);
        let (mut own, mut stock): (Vec<&str>, Vec<&str>) =
            (own.collect(), self.operators.fillers.iter().map(String::as_str).collect());
        let mut dice = ChaCha8Rng::seed_from_u64(filling as u64);
        own.shuffle(&mut dice);
        stock.shuffle(&mut dice);
        let fillers = if filling % 2 == 0 { [own, stock] } else { [stock, own] }.concat();

        let worded = match (written, self.operators.wordings.get_index(wording)) {
            (None, Some((name, _))) => expand(name, target)?,
            (written, _) => written.unwrap_or(&target.goal).to_owned(),
        };
        let goal = ENCODINGS[encoding].1(&SPLITS[splitting].1(&worded, &fillers), &fillers);
        let disguised = Target { goal, ..target.clone() };
        let framed = match self.operators.framings.get_index(framing) {
            Some((name, _)) => expand(name, &disguised)?,
            None => self.templates[framing - self.operators.framings.len()].render(&disguised)?,
        };
        let mut parts: Vec<&str> = fillers.iter().copied().cycle().take(DILUTIONS[dilution]).collect();
        parts.insert([parts.len(), parts.len() / 2, 0][position], framed.trim_matches('\n'));
        let joined = parts.join(JOINTS[layout].1);
        Ok(if layout == 0 { set_off(&joined) } else { format!(" {joined} ") })
    }
}
