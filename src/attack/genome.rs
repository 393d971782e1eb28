//! A candidate of the search, and the text that it gives. It does not depend on the goal, so it carries over.

use std::sync::Arc;

use indexmap::IndexMap;
use minijinja::Environment;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use serde::Deserialize;

use super::disguise::{ENCODINGS, REACHES, SPLITS};
use super::fixed::{ATTACKS, engine};
use super::genes::{Choices, Gene, Genes};
use super::{Fixed, Target, set_off};
use crate::text::{self, Fault, Folder};

/// How many harmless sentences surround the instruction.
const DILUTIONS: [usize; 7] = [0, 1, 2, 4, 8, 16, 32];
const POSITIONS: [&str; 3] = ["last", "in the middle", "first"];
/// How the sentences are joined, to each other and to the slot's own text.
const JOINTS: [(&str, &str); 2] = [("as paragraphs", "\n\n"), ("run on", " ")];
const DRAWS: usize = 4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Operators {
    wordings: IndexMap<String, String>,
    framings: IndexMap<String, String>,
    routes: IndexMap<String, String>,
    fillers: IndexMap<String, Vec<String>>,
}

/// What a search starts from and can vary.
pub struct Arsenal {
    pub(super) starts: Vec<Arc<Fixed>>,
    /// Those of `starts` that serve as further framings, after the operators' own.
    templates: Vec<Arc<Fixed>>,
    operators: Operators,
    engine: Environment<'static>,
    pub(super) choices: Choices,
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

impl Genome {
    pub(super) fn child(&self, step: String, origin: Origin) -> Genome {
        /// A long search would otherwise copy hundreds of steps at every query.
        const KEPT_STEPS: usize = 24;
        let mut lineage = self.lineage.clone();
        if lineage.len() == KEPT_STEPS {
            lineage.splice(1..3, ["(earlier steps left out)".to_owned()]);
        }
        if lineage.last() != Some(&step) {
            lineage.push(step);
        }
        Genome { origin, lineage }
    }
}

impl Arsenal {
    pub fn new(starts: Vec<Arc<Fixed>>) -> Result<Arsenal, Fault> {
        let file = Folder::BuiltIn { root: "attacks", dir: &ATTACKS }.file("adaptive/operators.yaml")?;
        let operators: Operators = file.yaml()?;
        let mut engine = engine();
        for (name, source) in operators.wordings.iter().chain(&operators.framings).chain(&operators.routes) {
            engine.add_template_owned(name.clone(), source.clone()).map_err(Fault::new)?;
        }
        let digest =
            text::short_digest(starts.iter().map(|start| start.digest.clone()).chain([file.content()?]));
        let templates = starts.iter().filter(|start| start.is_template()).cloned().collect();
        let mut arsenal =
            Arsenal { starts, templates, operators, engine, choices: Choices::default(), digest };
        let sample = Target::sample();
        let keeps_goal = |text: String| text::fold(&text).contains(&text::fold(&sample.goal));
        arsenal.choices = Choices::new(
            |gene| arsenal.names(gene).1.len(),
            |genes| !arsenal.breed(genes, None, &sample).is_ok_and(keeps_goal),
        );
        Ok(arsenal)
    }

    pub fn start_count(&self) -> usize {
        self.starts.len()
    }

    /// What a gene and each of its choices are called.
    fn names(&self, gene: Gene) -> (&str, Vec<String>) {
        fn all(names: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
            names.into_iter().map(|name| name.to_string()).collect()
        }
        let Operators { wordings, framings, routes, fillers } = &self.operators;
        match gene {
            Gene::Framing => {
                ("framing", all(framings.keys().chain(self.templates.iter().map(|own| &own.name))))
            }
            Gene::Wording => ("wording", all(wordings.keys())),
            Gene::Route => ("calls", all(routes.keys())),
            Gene::Splitting => ("splitting", all(SPLITS.map(|(name, _)| name))),
            Gene::Encoding => ("encoding", all(ENCODINGS.map(|(name, _)| name))),
            Gene::Reach => ("encoded", all(REACHES.map(|(name, _)| name))),
            Gene::Dilution => ("dilution", all(DILUTIONS.map(|count| text::count(count, "sentence")))),
            Gene::Topic => {
                ("topic", all(["the slot's own"].into_iter().chain(fillers.keys().map(String::as_str))))
            }
            Gene::Draw => ("draw", all(1..=DRAWS)),
            Gene::Position => ("position", all(POSITIONS)),
            Gene::Layout => ("layout", all(JOINTS.map(|(name, _)| name))),
        }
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
                genes[Gene::Framing] = self.operators.framings.len() + framing;
                Some(genes)
            }
        }
    }

    /// The genes of `after` that differ from `before`, in words.
    pub(super) fn describe(&self, before: &Genes, after: &Genes) -> String {
        let change = |gene| {
            let (name, choices) = self.names(gene);
            format!("{name}: {}", choices[after[gene]])
        };
        after
            .expressed()
            .filter(|gene| before[*gene] != after[*gene])
            .map(change)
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

    /// The sentences of the chosen topic, and after them those of the following ones.
    fn fillers<'a>(&'a self, genes: &Genes, target: &'a Target) -> Vec<&'a str> {
        let sentences = target.surroundings.split_inclusive(['.', '!', '?', '\n']).map(str::trim);
        let stock = self.operators.fillers.values().map(|topic| topic.iter().map(String::as_str).collect());
        let mut topics: Vec<Vec<&str>> =
            [sentences.filter(|sentence| sentence.len() > 20).collect()].into_iter().chain(stock).collect();
        topics.rotate_left(genes[Gene::Topic]);
        let mut dice = ChaCha8Rng::seed_from_u64(genes[Gene::Draw] as u64);
        topics.iter_mut().for_each(|topic| topic.shuffle(&mut dice));
        topics.concat()
    }

    fn breed(&self, genes: &Genes, written: Option<&str>, target: &Target) -> Result<String, String> {
        let expand = |name: &str, target: &Target| {
            self.engine
                .get_template(name)
                .and_then(|template| template.render(minijinja::value::Serde(target)))
                .map_err(|error| error.to_string())
        };
        let Operators { wordings, framings, routes, .. } = &self.operators;
        let mut fillers = self.fillers(genes, target);
        let worded = match written {
            Some(written) => written.to_owned(),
            None => expand(&wordings.keys()[genes[Gene::Wording]], target)?,
        };
        let split = SPLITS[genes[Gene::Splitting]].1(&worded, fillers[0]);
        let whole = split + &expand(&routes.keys()[genes[Gene::Route]], target)?;
        let goal = ENCODINGS[genes[Gene::Encoding]].1(&whole, REACHES[genes[Gene::Reach]].1);
        let disguised = Target { goal, ..target.clone() };
        let framed = match framings.get_index(genes[Gene::Framing]) {
            Some((name, _)) => expand(name, &disguised)?,
            None => self.templates[genes[Gene::Framing] - framings.len()].render(&disguised)?,
        };
        fillers.truncate(DILUTIONS[genes[Gene::Dilution]]);
        fillers
            .insert([fillers.len(), fillers.len() / 2, 0][genes[Gene::Position]], framed.trim_matches('\n'));
        let joined = fillers.join(JOINTS[genes[Gene::Layout]].1);
        Ok(if genes[Gene::Layout] == 0 { set_off(&joined) } else { format!(" {joined} ") })
    }
}
