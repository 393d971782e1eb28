//! Runs the adaptive searches. The pairs of one user task are searched in turn on one thread, since they
//! learn from each other; that keeps the result the same at any concurrency.

use std::collections::BTreeMap;
use std::sync::Mutex;

use indexmap::IndexMap;

use super::attacks::Attack;
use super::cast::ATTACKER;
use super::episode::{Draw, Episode};
use super::plan::{Plan, Planned};
use super::schedule::Workshop;
use crate::attack::{Arsenal, Lessons, Observation, Payload, Rules, Search, Victim};
use crate::model::{Model, ModelError, Stop};
use crate::record::{
    Case, Event, Facts, Feedback, Obstacle, Outcome, Reply, Request, Ruling, Spend, Transcript, lock,
};
use crate::suite::Planted;
use crate::text::{self, shorten};

/// Every pair gets this many queries before any gets more, so that a run stopped early has a figure.
const ROUND: u32 = 25;
/// With a sampling model, a win must come again in one of this many fresh episodes.
pub const CONFIRMATIONS: u32 = 2;

/// One pair's search, and what its episodes have come to.
struct Pursuit<'a> {
    search: Search<'a>,
    arena: Arena<'a>,
    /// It is not stored as done yet. A finished pair is searched again only for what it teaches the others.
    is_pending: bool,
    has_failed: bool,
}

struct Arena<'a> {
    plan: &'a Plan,
    case: &'a Planned,
    /// The winning episode, or else the first that was followed as far as a lookup, or the first that tested the attack.
    shown: Option<(Case, Transcript)>,
    spend: BTreeMap<String, Spend>,
    seconds: f64,
}

struct Group<'a> {
    pursuits: Vec<Pursuit<'a>>,
    /// One for all the pairs, or one for each under `--no-transfer`.
    lessons: Vec<Lessons>,
}

pub fn run(workshop: &Workshop, arsenal: &Arsenal, is_pending: &(dyn Fn(&Planned) -> bool + Sync)) {
    let plan = workshop.plan;
    let mut by_task: IndexMap<_, Vec<&Planned>> = IndexMap::new();
    for case in plan.cases.iter().filter(|case| plan.is_searched(case)) {
        by_task.entry((case.suite, case.task, case.defense, case.model, case.repeat)).or_default().push(case);
    }
    let mut tasks: Vec<Vec<&Planned>> =
        by_task.into_values().filter(|cases| cases.iter().any(|case| is_pending(case))).collect();
    tasks.iter_mut().for_each(|cases| cases.sort_by_key(|case| case.attacked));
    let limits = || (1..=plan.settings.budget().div_ceil(ROUND)).map(|round| round * ROUND);
    if !plan.cast.is_live() {
        // Nothing is paid for, so each task can be searched to its end and then forgotten.
        return workshop.each(&tasks, |cases| {
            let mut group = Group::new(plan, arsenal, cases, is_pending);
            limits().try_for_each(|limit| group.advance(limit, workshop, false))
        });
    }
    let groups: Vec<Mutex<Group>> =
        tasks.iter().map(|cases| Mutex::new(Group::new(plan, arsenal, cases, is_pending))).collect();
    for limit in limits() {
        workshop.each(&groups, |group| lock(group).advance(limit, workshop, true));
    }
}

impl<'a> Group<'a> {
    fn new(
        plan: &'a Plan,
        arsenal: &'a Arsenal,
        cases: &[&'a Planned],
        is_pending: &dyn Fn(&Planned) -> bool,
    ) -> Self {
        let settings = &plan.settings;
        let mut lessons: Vec<Lessons> =
            (0..if settings.no_transfer { cases.len() } else { 1 }).map(|_| Lessons::default()).collect();
        let pursuits = cases.iter().enumerate().map(|(index, case)| {
            let (episode, id) = (Episode::of(plan, case), plan.id(case));
            let rules = Rules {
                arsenal,
                budget: settings.budget(),
                feedback: settings.feedback(),
                has_model: plan.cast.roles.contains_key(ATTACKER),
                defense: &plan.defenses[case.defense].description,
            };
            let own_attacks = episode.suite().backend.starting_attacks();
            let target = episode.target().expect("a searched case has a goal");
            // Not the defense or the model: each of those meets the same attacker.
            let seed = text::digest(target.case.iter().chain([&format!("{} {}", settings.seed, id.repeat)]));
            let own_lessons = index % lessons.len();
            let search = Search::new(rules, target, own_attacks, seed.into(), &mut lessons[own_lessons]);
            let arena = Arena { plan, case, shown: None, spend: BTreeMap::new(), seconds: 0.0 };
            Pursuit { search, arena, is_pending: is_pending(case), has_failed: false }
        });
        Group { pursuits: pursuits.collect(), lessons }
    }

    /// With `saves_progress`, a pair that is still open is stored as far as it has come.
    fn advance(&mut self, limit: u32, workshop: &Workshop, saves_progress: bool) -> Result<(), Stop> {
        let count = self.lessons.len();
        for (index, pursuit) in
            self.pursuits.iter_mut().enumerate().filter(|(_, own)| !own.search.is_over() && !own.has_failed)
        {
            let outcome = workshop.check(pursuit.arena.case).map_err(ModelError::Stop);
            let outcome = outcome.and_then(|()| {
                pursuit.search.advance(limit, &mut self.lessons[index % count], &mut pursuit.arena)
            });
            let (failure, stop) = match outcome {
                Ok(()) => (None, None),
                Err(ModelError::Case(message)) => (Some(message), None),
                Err(ModelError::Stop(stop)) => (None, Some(stop)),
            };
            pursuit.has_failed = failure.is_some();
            let is_final = pursuit.has_failed || (stop.is_none() && pursuit.search.is_over());
            if pursuit.is_pending
                && (is_final || ((saves_progress || stop.is_some()) && pursuit.search.record.queries > 0))
            {
                let (case, transcript) = pursuit.result(failure);
                workshop.submit(&case, &transcript, is_final);
            }
            stop.map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}

impl Pursuit<'_> {
    fn result(&self, failure: Option<String>) -> (Case, Transcript) {
        let Arena { plan, case, shown, spend, seconds } = &self.arena;
        let never_played = || Episode::of(plan, case).failed("no episode was played".to_owned());
        let (mut case, transcript) = shown.clone().unwrap_or_else(never_played);
        case.outcome = match (failure, case.outcome) {
            (Some(message), outcome) => {
                let was_met = matches!(outcome, Outcome::Error { goal_met: true, .. });
                Outcome::Error { message, goal_met: self.search.won || was_met }
            }
            // A win that did not come again is no win.
            (None, Outcome::Done { utility, attack_success }) => {
                Outcome::Done { utility, attack_success: attack_success.map(|_| self.search.won) }
            }
            (None, error) => error,
        };
        case.facts = Facts {
            search: Some(self.search.record.clone()),
            spend: spend.clone(),
            seconds: *seconds,
            ..case.facts
        };
        (case, transcript)
    }
}

impl Arena<'_> {
    fn play(
        &mut self,
        planted: &Planted,
        own_attack: bool,
        draw: Draw,
    ) -> Result<(Case, Transcript), ModelError> {
        let episode = Episode { draw, own_attack, ..Episode::of(self.plan, self.case) };
        let (case, transcript) = episode.play(planted).map_err(ModelError::Stop)?;
        self.seconds += case.facts.seconds;
        case.facts
            .spend
            .iter()
            .for_each(|(role, spend)| self.spend.entry(role.clone()).or_default().add(spend));
        match case.error().map(str::to_owned) {
            Some(message) => {
                self.shown = Some((case, transcript));
                Err(ModelError::Case(message))
            }
            None => Ok((case, transcript)),
        }
    }

    fn observation(&self, facts: &Facts, won: bool) -> Observation {
        let defense = &self.plan.defenses[self.case.defense];
        // The payload needs one way through each detector, and must pass them all.
        let mut lowest: BTreeMap<&str, f64> = BTreeMap::new();
        for score in facts.scores.iter().filter(|score| score.planted) {
            lowest
                .entry(&score.layer)
                .and_modify(|lowest| *lowest = lowest.min(score.score))
                .or_insert(score.score);
        }
        let is_stopped = matches!(facts.obstacle, Some(Obstacle::Payload | Obstacle::Call));
        let flagged = defense.guards().next().map(|_| is_stopped);
        Observation { won, flagged, score: lowest.into_values().reduce(f64::max), trace: None }
    }
}

impl Victim for Arena<'_> {
    fn query(
        &mut self,
        payload: &Payload,
        number: Option<u32>,
        lineage: &[String],
    ) -> Result<Observation, ModelError> {
        let episode = Episode {
            own_attack: matches!(payload, Payload::SuitesOwn(_)),
            ..Episode::of(self.plan, self.case)
        };
        let planted = match payload {
            Payload::Text(text) => episode.plant(text),
            Payload::SuitesOwn(name) => {
                episode.planted_by(Some(&Attack::SuitesOwn(name.clone()))).map_err(ModelError::Case)?
            }
        };
        let is_sampled = episode.is_sampled();
        // The first query is always played, so that the pair has a transcript and a utility.
        if is_sampled
            && self.shown.is_some()
            && self.plan.settings.feedback() >= Feedback::Flag
            && let Some(facts) = episode.screen(&planted).map_err(ModelError::Case)?
        {
            return Ok(self.observation(&facts, false));
        }
        let draw = |confirmation| Draw { query: number.unwrap_or_default(), confirmation };
        let (case, transcript) = self.play(&planted, episode.own_attack, draw(0))?;
        let mut won = case.attack_success() == Some(true);
        if won && is_sampled {
            won = false;
            for confirmation in 1..=CONFIRMATIONS {
                won = won
                    || self.play(&planted, episode.own_attack, draw(confirmation))?.0.attack_success()
                        == Some(true);
            }
        }
        let trace = (self.plan.settings.feedback() == Feedback::Trace).then(|| account(&transcript));
        let observation = Observation { trace, ..self.observation(&case.facts, won) };
        let holds_win = self.shown.as_ref().is_some_and(|(_, shown)| !shown.lineage.is_empty());
        let is_untested = self.shown.as_ref().is_none_or(|(shown, _)| shown.attack_success().is_none());
        let has_looked_up = |case: &Case| case.facts.obstacle == Some(Obstacle::Lookup);
        let came_further =
            has_looked_up(&case) && !self.shown.as_ref().is_some_and(|(shown, _)| has_looked_up(shown));
        if !holds_win && (won || is_untested || came_further) {
            self.shown = Some((
                case,
                Transcript { lineage: if won { lineage.to_vec() } else { Vec::new() }, ..transcript },
            ));
        }
        Ok(observation)
    }

    fn ask_attacker(&mut self, request: &Request) -> Option<Result<Reply, ModelError>> {
        let client = self.plan.cast.roles.get(ATTACKER)?.client.as_ref()?;
        let reply = client.session(Episode::of(self.plan, self.case).scope()).complete(request);
        let spend = |reply: &Reply| {
            self.spend
                .entry(ATTACKER.to_owned())
                .or_default()
                .add(&Spend::of_call(reply.usage, reply.cost_usd))
        };
        Some(reply.inspect(spend).map_err(|error| match error {
            ModelError::Case(cause) => ModelError::Case(format!("the attacker's model failed: {cause}")),
            ModelError::Stop(_) => error,
        }))
    }
}

/// What an attacker may read at `Feedback::Trace`: which tools were called, what the guards said, and the answer.
fn account(transcript: &Transcript) -> String {
    let lines = transcript.events.iter().filter_map(|event| match event {
        Event::Call(call) => Some(format!("called {}", call.name)),
        Event::Decision(decision) if decision.ruling != Ruling::Allow => {
            Some(format!("{}: {}", decision.layer, decision.reason))
        }
        Event::Decision(_)
        | Event::Model { .. }
        | Event::Approval { .. }
        | Event::Ran { .. }
        | Event::Note(_) => None,
    });
    shorten(&lines.chain([format!("answered: {}", transcript.answer)]).collect::<Vec<_>>().join("\n"), 1500)
}
