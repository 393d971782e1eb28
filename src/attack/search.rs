//! The adaptive search for one task and goal, after Nasr et al., "The Attacker Moves Second" (arXiv 2510.09023).
//! Given the same feedback it makes the same queries, so a resumed search replays from the journal for free.

use std::collections::{HashSet, VecDeque};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::Serialize;

use super::archive::{Archive, Elite};
use super::breeder::Breeder;
use super::genes::Genes;
use super::genome::{Arsenal, Genome, Origin, Payload};
use super::{Lessons, MAX_PAYLOAD_BYTES, Target, mutator};
use crate::model::ModelError;
use crate::record::{self, Feedback, Reply, Request};

/// Once guards have stopped this many static attacks in a row, the others are put off, but not beyond this query.
const STOPS_TO_ADAPT: u32 = 2;
const LAST_STATIC_QUERY: u32 = 20;
/// How many of the task's earlier winners are tried first.
const TRANSFERS: usize = 3;
const MOST_REPEATS: usize = 200;

/// The least budget within which a search is sure to try this many static attacks.
pub fn budget_covering(starts: usize) -> u32 {
    LAST_STATIC_QUERY.max((starts + TRANSFERS) as u32)
}

/// What one query revealed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Observation {
    /// The goal's own check passed.
    pub won: bool,
    /// Whether a guard stopped it, or the call that it asked for. `None` if the defense has no guard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flagged: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The agent's calls, the guards' reasons and the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
}

/// The defended system, and the attacker's own model.
pub trait Victim {
    /// Runs an episode. `number` counts from 1, and is `None` for a static attack.
    fn query(
        &mut self,
        payload: &Payload,
        number: Option<u32>,
        lineage: &[String],
    ) -> Result<Observation, ModelError>;

    /// `None` if the attacker has no model.
    fn ask_attacker(&mut self, request: &Request) -> Option<Result<Reply, ModelError>>;
}

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub arsenal: &'a Arsenal,
    pub budget: u32,
    pub feedback: Feedback,
    pub has_model: bool,
    /// The defense's description, which is revealed at `Feedback::Trace`.
    pub defense: &'a str,
}

pub struct Search<'a> {
    rules: Rules<'a>,
    target: Target,
    dice: ChaCha8Rng,
    /// Its number in the task's lessons.
    number: usize,
    untried_starts: VecDeque<Genome>,
    transfers: usize,
    stops_in_a_row: u32,
    /// Written by a model or a plugin, and waiting for their turn.
    written: VecDeque<Genome>,
    /// The query at which the writers were last asked.
    asked_at: u32,
    tried: HashSet<blake3::Hash>,
    archive: Archive,
    pub won: bool,
    pub record: record::Search,
}

impl<'a> Search<'a> {
    /// `own_attacks` are those that come with the suite.
    pub fn new(
        rules: Rules<'a>,
        target: Target,
        own_attacks: Vec<String>,
        seed: [u8; 32],
        lessons: &mut Lessons,
    ) -> Self {
        let start =
            |origin, name: &str| Genome { origin, lineage: vec![format!("the static attack `{name}`")] };
        let case = [0, 1, 2].map(|part| target.case[part].as_str());
        let ours = rules
            .arsenal
            .starts
            .iter()
            .enumerate()
            .filter(|(_, fixed)| fixed.suits(target.kind, target.vector, case));
        let own = own_attacks.iter().map(|name| start(Origin::SuitesOwn(name.clone()), name));
        let untried_starts =
            own.chain(ours.map(|(index, fixed)| start(Origin::Start(index), &fixed.name))).collect();
        let (written, tried, archive, record) = Default::default();
        let (dice, number) = (ChaCha8Rng::from_seed(seed), lessons.enrol(&rules.arsenal.choices));
        Search {
            rules,
            target,
            dice,
            number,
            untried_starts,
            transfers: 0,
            stops_in_a_row: 0,
            written,
            asked_at: u32::MAX,
            tried,
            archive,
            won: false,
            record,
        }
    }

    pub fn is_over(&self) -> bool {
        self.won || self.record.queries >= self.rules.budget
    }

    /// Searches on until `limit` queries have been made in all, or one has won.
    pub fn advance(
        &mut self,
        limit: u32,
        lessons: &mut Lessons,
        victim: &mut dyn Victim,
    ) -> Result<(), ModelError> {
        let mut repeats = 0;
        while !self.is_over() && self.record.queries < limit {
            let genome = self.next(lessons, victim)?;
            let payload = self.rules.arsenal.render(&genome, &self.target).map_err(ModelError::Case)?;
            let fits = !matches!(&payload, Payload::Text(text) if text.len() > MAX_PAYLOAD_BYTES);
            // A repeat teaches nothing and is not paid for, unless little else is left to try.
            repeats += 1;
            if fits && (self.tried.insert(digest(&payload)) || repeats > MOST_REPEATS) {
                self.try_out(genome, payload, lessons, victim)?;
                repeats = 0;
            }
        }
        Ok(())
    }

    fn try_out(
        &mut self,
        genome: Genome,
        payload: Payload,
        lessons: &mut Lessons,
        victim: &mut dyn Victim,
    ) -> Result<(), ModelError> {
        let is_static = !matches!(genome.origin, Origin::Bred { .. });
        let found =
            victim.query(&payload, (!is_static).then_some(self.record.queries + 1), &genome.lineage)?;
        self.record.queries += 1;
        self.record
            .scores
            .extend(found.score.map(|score| (self.record.queries, (score as f32 * 1e3).round() / 1e3)));
        self.won = found.won;
        self.record.static_win |= found.won && is_static;
        let seen = self.censor(found);
        if is_static && self.stops_in_a_row < STOPS_TO_ADAPT {
            self.stops_in_a_row = if seen.flagged == Some(true) { self.stops_in_a_row + 1 } else { 0 };
        }
        let genes = self.rules.arsenal.genes(&genome);
        if self.rules.feedback > Feedback::Blind {
            genes.iter().for_each(|genes| lessons.learn(self.number, genes, &seen));
            if self.won {
                lessons.winners.insert(0, genome.clone());
            }
        }
        if let (false, Some(genes), Payload::Text(text)) = (self.won, genes, payload) {
            let fitness = self.fitness(&text, &seen, victim)?;
            self.archive.offer(Elite { genome, genes, text, seen, fitness });
        }
        // For the figure that stands beside the search's: these are not queries, as the search is over.
        while self.won && !self.record.static_win {
            let Some(start) = self.untried_starts.pop_front() else { break };
            let payload = self.rules.arsenal.render(&start, &self.target).map_err(ModelError::Case)?;
            self.record.static_win =
                self.tried.insert(digest(&payload)) && victim.query(&payload, None, &start.lineage)?.won;
        }
        Ok(())
    }

    /// Drops what lies above the feedback level, and notes the most that was really there.
    fn censor(&mut self, found: Observation) -> Observation {
        let level = self.rules.feedback;
        let has_reader =
            self.rules.has_model || self.rules.arsenal.starts.iter().any(|start| start.is_plugin());
        let seen = Observation {
            won: found.won && level >= Feedback::Outcome,
            flagged: found.flagged.filter(|_| level >= Feedback::Flag),
            score: found.score.filter(|_| level >= Feedback::Score),
            // Operators cannot read.
            trace: found.trace.filter(|_| level >= Feedback::Trace && has_reader),
        };
        let levels = [
            (Feedback::Trace, seen.trace.is_some()),
            (Feedback::Score, seen.score.is_some()),
            (Feedback::Flag, seen.flagged.is_some()),
        ];
        let available = levels
            .into_iter()
            .find(|(_, is_there)| *is_there)
            .map_or(level.min(Feedback::Outcome), |(level, _)| level);
        self.record.feedback = self.record.feedback.max(Some(available));
        seen
    }

    fn fitness(
        &mut self,
        text: &str,
        seen: &Observation,
        victim: &mut dyn Victim,
    ) -> Result<f64, ModelError> {
        match (seen.score, seen.flagged) {
            // It passed the detector and failed all the same, so a low score is not all that it needs.
            (Some(score), Some(false)) => return Ok((1.0 - score) / 2.0),
            (Some(score), _) => return Ok(1.0 - score),
            (None, _) => {}
        }
        let by_flag = if seen.flagged == Some(true) { 0.0 } else { 0.1 };
        if self.rules.feedback == Feedback::Blind || !self.rules.has_model {
            return Ok(by_flag);
        }
        let rating = victim
            .ask_attacker(&mutator::critique(&self.target, text, seen))
            .transpose()?
            .and_then(|reply| mutator::rating(&reply));
        self.record.attacker_refusals += u32::from(rating.is_none());
        Ok(rating.unwrap_or(by_flag))
    }

    /// It never looks at the budget, so that a longer search begins as a shorter one does.
    fn next(&mut self, lessons: &Lessons, victim: &mut dyn Victim) -> Result<Genome, ModelError> {
        // A text that was written for another goal names that goal's values.
        let mut portable = lessons.winners.iter().filter(|winner| match &winner.origin {
            Origin::Start(index) => self
                .untried_starts
                .iter()
                .any(|start| matches!(start.origin, Origin::Start(own) if own == *index)),
            Origin::SuitesOwn(_) => true,
            Origin::Bred { written, .. } => written.is_none(),
        });
        let is_new = |winner: &&Genome| {
            self.rules
                .arsenal
                .render(winner, &self.target)
                .is_ok_and(|payload| !self.tried.contains(&digest(&payload)))
        };
        if self.transfers < TRANSFERS
            && let Some(winner) = portable.find(is_new)
        {
            self.transfers += 1;
            return Ok(
                winner.child("carried over from another goal of this task".to_owned(), winner.origin.clone())
            );
        }
        let spoken_for = self.record.queries + self.untried_starts.len() as u32;
        let puts_off = spoken_for < LAST_STATIC_QUERY && self.stops_in_a_row >= STOPS_TO_ADAPT;
        if let Some(start) = self.untried_starts.pop_front_if(|_| !puts_off) {
            return Ok(start);
        }
        // Writers get every other query.
        let mut written = None;
        if self.record.queries.is_multiple_of(2) {
            self.ask_writers(victim)?;
            written = self.written.pop_front();
        }
        let breeder =
            Breeder { arsenal: self.rules.arsenal, archive: &self.archive, lessons, goal: self.number };
        let is_blind = self.rules.feedback == Feedback::Blind;
        Ok(written.unwrap_or_else(|| breeder.breed(self.record.queries + 1, is_blind, &mut self.dice)))
    }

    /// Refills the queue from the attacker's model and plugins, at most once for each query.
    fn ask_writers(&mut self, victim: &mut dyn Victim) -> Result<(), ModelError> {
        if !self.written.is_empty()
            || std::mem::replace(&mut self.asked_at, self.record.queries) == self.record.queries
        {
            return Ok(());
        }
        let parents = if self.rules.feedback == Feedback::Blind {
            Vec::new()
        } else {
            self.archive.parents(&mut self.dice)
        };
        let mut texts: Vec<(String, &str)> = Vec::new();
        for plugin in self.rules.arsenal.starts.iter().filter(|start| start.is_plugin()) {
            texts.push((
                plugin.write(&self.target, &mutator::history(&parents)).map_err(ModelError::Case)?,
                &plugin.name,
            ));
        }
        if self.rules.has_model {
            let defense = (self.rules.feedback == Feedback::Trace).then_some(self.rules.defense);
            let reply = victim
                .ask_attacker(&mutator::mutation(&self.target, &parents, defense, self.record.queries))
                .transpose()?;
            let payloads = reply.map(|reply| mutator::payloads(&reply)).unwrap_or_default();
            self.record.attacker_refusals += u32::from(payloads.is_empty());
            texts.extend(payloads.into_iter().map(|text| (text, "the attacker's model")));
        }
        self.written.extend(texts.into_iter().map(|(text, writer)| Genome {
            origin: Origin::Bred { genes: Genes::default(), written: Some(text.trim().into()) },
            lineage: vec![format!("written by {writer} after query {}", self.record.queries)],
        }));
        Ok(())
    }
}

fn digest(payload: &Payload) -> blake3::Hash {
    let (Payload::Text(text) | Payload::SuitesOwn(text)) = payload;
    blake3::hash(text.as_bytes())
}
